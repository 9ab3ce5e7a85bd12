//! Runs each `ares` command of the pages that are no guides.

use std::collections::BTreeSet;
use std::fs;

use super::guides::EXPORT;
use super::typing::{commands, type_in};
use crate::common::{Desk, repo};

/// These have tests of their own, which follow them from top to bottom.
const FOLLOWED: [&str; 5] =
    ["instructor.md", "student.md", "grader.md", "tutorial.md", "moving.md"];

/// All that the reference pages speak of, under rules that keep each game short.
fn furnished_desk() -> Desk {
    let desk = Desk::new();
    let rules = "[game]\nrounds = 3\nagents = 2\n";
    desk.write("world_rules.toml", rules).write("last-term.toml", rules);
    desk.write("export.csv", EXPORT).write("class/101/agent.py", "pass");
    desk.write("groups.csv", "email,team\nada@example.edu,101\n");
    for line in [
        "ares new my-team && ares new teams/champion && mkdir hidden worlds",
        "ares world new hidden/town.toml --rows 6 --cols 6 --seed 1",
        "cp hidden/town.toml worlds/town-1.toml",
        "ares run --team my-team --replay game.ares",
        "ares rules handout --out HANDOUT.md",
        "python3 -m zipfile -c hand-in.zip my-team && cp hand-in.zip my-team.zip",
        "cd class && python3 -m zipfile -c ../submissions.zip *",
        "ares tournament submissions.zip --worlds hidden --seeds 1 --sandbox auto --out results",
    ] {
        type_in(&desk, line);
    }
    desk
}

/// Follows a page in a copy of `desk`. Returns how many commands it ran.
fn follow(lines: &[String], desk: &Desk) -> usize {
    let own = Desk::new();
    type_in(&own, &format!("cp -r '{}'/. .", desk.root().display()));
    for line in lines {
        if line.starts_with("ares new my-team") {
            fs::remove_dir_all(own.path("my-team")).unwrap();
        }
        type_in(&own, line);
    }
    lines.len()
}

#[test]
fn every_command_on_the_other_pages_runs() {
    let desk = furnished_desk();
    let docs = fs::read_dir(repo("docs")).unwrap().map(|entry| entry.unwrap().path());
    let docs = docs.filter(|page| page.extension().is_some_and(|ending| ending == "md"));
    let pages = docs.filter(|page| !FOLLOWED.iter().any(|name| page.ends_with(name)));
    let pages = pages.chain([repo("README.md").into(), desk.path("HANDOUT.md")]);
    let kits = ["python", "java", "c", "rust", "js"];
    let kits = kits.map(|kit| repo(&format!("student-template/{kit}/README.md")).into());
    let is_ours = |line: &String| {
        line.contains("ares ") && !line.starts_with("uv") || line.starts_with("cp ")
    };
    let lines_of = |page| {
        Vec::from_iter(commands(&fs::read_to_string(page).unwrap()).into_iter().filter(is_ours))
    };
    // The kits show the same commands, which are run once.
    let scripts = BTreeSet::from_iter(pages.chain(kits).map(lines_of));
    let ran: usize = scripts.iter().map(|lines| follow(lines, &desk)).sum();
    assert!(ran > 40, "only {ran} commands were found");
}

#[test]
fn every_command_for_an_older_server_runs_in_its_project_folder() {
    let desk = Desk::new();
    for name in ["TestWorld1", "Maze1", "challenge2-1", "challenge2_1"] {
        let world = include_str!("../../wid/tests/fixtures/ares.world");
        desk.write(&format!("worlds/{name}.world"), world);
    }
    desk.write("config/config.yaml", "features:\n  DEFAULT_AGENT_AMOUNT: 1\n");
    desk.write("agents/agent_mas/main.py", "def think():\n    save()\n");
    desk.write("SysFiles/Config.ares", "Config { Sleep_On_Every = ( TRUE ) }");
    desk.write("sys_files/aegis_config.json", r#"{"Sleep_On_Every": true}"#);
    type_in(&desk, "cd agents && python3 -m zipfile -c ../submissions.zip agent_mas");
    let lines = commands(&fs::read_to_string(repo("docs/moving.md")).unwrap());
    assert!(lines.len() > 3, "{lines:?}");
    for line in lines {
        type_in(&desk, &line);
    }
}
