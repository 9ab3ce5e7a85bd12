//! The languages and packages that a course states.

use std::io::Write;
use std::process::Command;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::saving;
use crate::common::{Desk, Ran, SEARCH_PATH, assert_says, needs};

/// A package whose module has another name.
const TOY_GRID: [(&str, &str); 4] = [
    ("toys.py", ""),
    (
        "toy_grid-1.0.0.dist-info/METADATA",
        "Metadata-Version: 2.1\nName: toy-grid\nVersion: 1.0.0\n",
    ),
    ("toy_grid-1.0.0.dist-info/RECORD", "toys.py,,\n"),
    ("toy_grid-1.0.0.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n"),
];
const PLAY: &str = "tournament class --worlds village --out out --seeds 1 --sandbox auto";

/// With a team `class/red` that imports the course's package.
fn course() -> Desk {
    let desk = Desk::new();
    desk.write("world_rules.toml", "version = 1\n[game]\nagents = 1\nrounds = 5");
    desk.write("languages.toml", include_str!("../fixtures/languages-v1.toml"));
    desk.ares("new class/red").succeeded();
    desk.write(
        "class/red/agent.py",
        desk.read("class/red/agent.py").replacen("\nimport ares", "\nimport ares, plan", 1),
    );
    desk.write("class/red/plan.py", "import json\nimport toys\n");
    desk.write("class/red/plots.py", "import matplotlib");
    desk
}

fn python(desk: &Desk, program: &str, words: &[&str]) -> Ran {
    let mut command = Command::new(program);
    command.args(words).current_dir(desk.root()).env("PATH", &*SEARCH_PATH).output().unwrap().into()
}

#[test]
fn a_team_is_held_to_the_list_even_in_a_venv_that_has_more() {
    let desk = course();
    python(&desk, "python3", &["-m", "venv", "--without-pip", "mine"]).succeeded();
    let ask = "import site; print(site.getsitepackages()[0], end='')";
    let site = python(&desk, desk.path("mine/bin/python3").to_str().unwrap(), &["-c", ask]).stdout;
    for (name, text) in TOY_GRID.into_iter().chain([("extra.py", "")]) {
        desk.write(&format!("{site}/{name}"), text);
    }
    let check = "check class/red --environment mine --worlds village";
    desk.ares(check).succeeded();
    desk.ares(&format!("{PLAY} --environment mine")).succeeded();

    let ran = desk.write("class/red/plan.py", "import toys\nfrom extra import *").ares(check);
    assert_eq!(ran.code, Some(1));
    assert_says(&ran.stdout, "| plan.py:2: extra\n  cure: If it is your own file");

    let ran = desk.write("shell/agent.sh", saving(1)).ares("check shell --worlds village");
    assert_says(&ran.stdout, "this course allows only Python or C++");
    assert_says(&desk.ares("rules handout").stdout, "`toy-grid==1.0`");
}

#[test]
fn the_grader_names_a_missing_package_before_any_game_and_installs_it_if_asked() {
    let desk = course();
    desk.ares(PLAY).refused(2, "the course allows toy-grid==1.0, which the agents' Python lacks");
    assert!(!desk.path("out").exists());
    if !needs::has("pip", python(&desk, "python3", &["-c", "import ensurepip"]).code == Some(0)) {
        return;
    }
    let wheel = std::fs::File::create(desk.path("toy_grid-1.0.0-py3-none-any.whl")).unwrap();
    let mut wheel = ZipWriter::new(wheel);
    for (name, text) in TOY_GRID {
        wheel.start_file(name, SimpleFileOptions::default()).unwrap();
        wheel.write_all(text.as_bytes()).unwrap();
    }
    wheel.finish().unwrap();
    let mut install = desk.command(&format!("{PLAY} --install"));
    install.env("PIP_NO_INDEX", "1").env("PIP_FIND_LINKS", desk.root());
    Ran::from(install.output().unwrap()).succeeded();
    assert_eq!(desk.json(PLAY)["teams"][0]["problems"], serde_json::json!([]));
}

#[test]
fn a_tournament_names_each_team_that_uses_what_the_course_does_not_allow() {
    let desk = course();
    desk.write("languages.toml", "version = 1\nlanguages = ['python']");
    let starter = desk.read("class/red/agent.py").replace(", plan", "");
    desk.sh("rm -r class");
    desk.write("class/fair_1_11_agent.py", &starter)
        .write(
            "class/needy_2_12_agent.py",
            starter.replace("\nimport ares", "\nimport ares, shovel"),
        )
        .write("class/shy_3_13_agent.py", format!("{starter}\ndef never():\n    import spade"))
        .write("class/shell_4_14_agent.sh", saving(1));
    let standings = desk.json(PLAY);
    let mut teams = standings["teams"].as_array().unwrap().iter();
    let held = teams.find(|team| team["held"] == true).unwrap()["problems"].to_string();
    assert_says(&held, "imports shovel (agent.py, line 5), which this course does not allow");
    assert!(!held.contains("install shovel"), "{held}");

    desk.ares("tournament --out out --count-failures needy").succeeded();
    let marks = desk.json("grades out");
    assert!(marks["teams"].as_array().unwrap().iter().all(|team| team["mark"].is_number()));
    let warnings = marks["warnings"].to_string();
    for breach in ["needy (2) imports shovel", "shy (3) imports spade", "shell (4) is written in"] {
        assert_says(&warnings, breach);
    }
    assert_eq!(warnings.matches("does not allow").count(), 3, "{warnings}");
}
