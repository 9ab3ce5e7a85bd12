//! The team's fault counts. The machine's is tried again, and the set-up's holds the team.

use serde_json::Value;

use super::{SMALL, class, script, team};
use crate::common::{Desk, Ran, assert_says};

fn play(desk: &Desk, flags: &str) -> Value {
    desk.json(&format!(
        "tournament class --worlds hidden/heap.toml --seeds 1 --out out {SMALL} {flags}"
    ))
}

fn feedback(desk: &Desk, name: &str) -> String {
    let pages = std::fs::read_dir(desk.path("out/feedback")).unwrap().flatten();
    let mut own = pages.filter(|page| page.file_name().to_string_lossy().starts_with(name));
    std::fs::read_to_string(own.next().unwrap().path()).unwrap()
}

#[track_caller]
fn assert_held(standings: &Value, name: &str, cure: &str) {
    let team = team(standings, name);
    assert_eq!(team["held"], true, "{team}");
    assert_says(team["problems"][0].as_str().unwrap(), cure);
}

#[track_caller]
fn assert_scores(standings: &Value, name: &str, score: f64) {
    let team = team(standings, name);
    assert_eq!((&team["held"], &team["score"]), (&false.into(), &score.into()), "{team}");
}

/// A shell command that kills its own process, the first time that it runs.
fn killed_once(desk: &Desk, name: &str) -> String {
    format!("sh -c '! mkdir {} 2>/dev/null || kill -9 $$'", desk.path(name).display())
}

#[test]
fn a_kill_under_a_launch_script_or_in_a_build_is_tried_again() {
    let desk = class(&[("wrapped", "SAVE_SURV"), ("quiet", "SAVE_SURV"), ("built", "SAVE_SURV")]);
    let wrapper = format!("{} && sh agent.sh\necho finished >&2", killed_once(&desk, "a"));
    desk.write("class/wrapped/run.sh", wrapper)
        .write("class/wrapped/agent.toml", "run = 'sh run.sh'");
    // Here nothing tells of the kill, which comes after the agent has connected.
    let dying = format!(
        "echo CONNECT; read -r line; ! mkdir {} 2>/dev/null || kill -9 $$",
        desk.path("b").display()
    );
    desk.write("class/quiet/agent.sh", script("SAVE_SURV").replace("echo CONNECT", &dying))
        .write("class/quiet/run.py", "import subprocess; subprocess.run(['sh', 'agent.sh'])")
        .write("class/quiet/agent.toml", "run = 'python3 run.py'");
    let build = format!("({}) 2>/dev/null || exit 1", killed_once(&desk, "c"));
    desk.write("class/built/agent.toml", format!("run = 'sh agent.sh'\nbuild = {build:?}"));

    let flags = "--worlds hidden/heap.toml --seeds 1 --out out --agents 1 --rounds 4 --sandbox off";
    let standings = desk.json(&format!("tournament class {flags}"));
    for (name, mark) in [("wrapped", "a"), ("quiet", "b"), ("built", "c")] {
        assert!(desk.path(mark).exists(), "{name} was never killed");
        assert_scores(&standings, name, 0.25);
    }
}

#[test]
fn a_team_that_is_killed_every_time_is_held() {
    let desk = class(&[("fine", "SAVE_SURV"), ("built", "SAVE_SURV")]);
    desk.write("class/killed/agent.sh", "echo CONNECT; read -r line; kill -9 $$");
    desk.write("class/built/agent.toml", "run = 'sh agent.sh'\nbuild = 'kill -9 $$'");
    let standings = play(&desk, "");
    assert_held(&standings, "killed", "short of memory");
    assert_held(&standings, "built", "short of memory");
    assert_scores(&standings, "fine", 0.25);
}

#[test]
fn a_missing_package_holds_a_team_until_it_is_installed_or_the_grader_counts_it() {
    let desk = class(&[]);
    let agent = "import os, digging_kit\nos.execvp('sh', ['sh', 'play.sh'])";
    desk.write("class/needy/agent.py", agent).write("class/needy/play.sh", script("SAVE_SURV"));
    desk.write("class/buggy/agent.py", "print('CONNECT', flush=True)\ninput()\n[][0]");
    let standings = play(&desk, "");
    assert_held(&standings, "needy", "install digging_kit");
    assert_scores(&standings, "buggy", 0.0);
    assert!(desk.ares("grades out").stderr.contains("needy"));

    desk.write("library/digging_kit.py", "");
    let mut resume = desk.command("tournament --out out --json");
    let resumed = Ran::from(resume.env("PYTHONPATH", desk.path("library")).output().unwrap());
    assert_scores(&resumed.json(), "needy", 0.25);

    assert_held(&desk.json("tournament --out out --seeds 2"), "needy", "install digging_kit");
    assert_scores(&desk.json("tournament --out out --count-failures needy"), "needy", 0.125);
}

#[test]
fn hidden_feedback_gives_the_error_and_its_line_and_nothing_that_an_agent_copied() {
    let desk = class(&[]);
    let start =
        "import sys\nprint('CONNECT', flush=True)\nseen = input().split()[0].lower()[::-1]\n";
    for (name, end) in [
        ("printer", "print(seen, file=sys.stderr); print(seen, flush=True)\nraise KeyError(seen)"),
        ("namer", "raise type(seen, (Exception,), {})()"),
        ("filer", "exec(compile('1 / 0', seen + '.py', 'exec'))"),
        ("importer", "__import__(seen)"),
    ] {
        desk.write(&format!("class/{name}/agent.py"), format!("{start}{end}"));
    }
    play(&desk, "");
    let copied = "ko_tcennoc";
    for (name, told) in [
        ("printer", "stopped with KeyError at agent.py, line 5"),
        ("namer", "stopped with an error at agent.py, line 4"),
        ("filer", "stopped with ZeroDivisionError at agent.py, line 4"),
        ("importer", "stopped with ModuleNotFoundError at agent.py, line 4"),
    ] {
        let page = feedback(&desk, name);
        assert_says(&page, told);
        assert!(!page.contains(copied), "{page}");
    }
    play(&desk, "--reveal");
    assert_says(&feedback(&desk, "printer"), copied);
}
