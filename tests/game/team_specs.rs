//! Every way to name a team, under the default sandbox.
#![cfg(target_os = "linux")]

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::Value;

use super::stage::{RUN, desk, first_agent, python_agent};
use crate::common::needs::{has, has_toolchain};
use crate::common::{Desk, Ran, assert_says};

/// Says a whole rescue at once. Each `END_TURN` holds back the rest until the next round.
const SCRIPT: &str =
    r#""CONNECT\nMOVE(EAST)\nEND_TURN\nTEAM_DIG\nEND_TURN\nSAVE_SURV\nEND_TURN\n""#;

#[track_caller]
fn assert_saves(desk: &Desk, team: &str) -> Value {
    let game = desk.json(&format!("{RUN} --rounds 3 --team {team}"));
    assert_eq!(game["teams"][0]["score"], 1, "{game:#}");
    game
}

#[test]
fn a_folder_a_file_and_a_command_each_give_a_named_team() {
    let desk = desk();
    fs::copy(desk.path("digger/agent.sh"), desk.path("it's a=b")).unwrap();
    for (team, name) in [
        ("digger", "digger"),
        ("digger/agent.sh", "agent"),
        ("red=digger", "red"),
        ("\"it's a=b\"", "it's a=b"),
        ("'cmd:A=1 sh digger/agent.sh'", "agent"),
        ("'red=cmd:cd digger && sh agent.sh'", "red"),
    ] {
        assert_eq!(assert_saves(&desk, team)["teams"][0]["name"], name);
    }
}

#[test]
fn a_team_that_plays_itself_is_told_apart() {
    let game = assert_saves(&desk(), "digger --team digger");
    assert_eq!(game["teams"][1]["name"], "digger-2");
    assert_eq!(game["teams"][1]["score"], 1);
}

#[test]
fn a_python_file_imports_its_neighbours() {
    let desk = desk();
    desk.write("plans/__init__.py", format!("SCRIPT = {SCRIPT}"));
    desk.write("helper.py", "from plans import SCRIPT");
    desk.write("mine.py", "import helper; print(helper.SCRIPT)");
    assert_saves(&desk, "mine.py");
}

#[test]
fn a_build_runs_in_a_copy() {
    let desk = desk();
    let manifest = "build = 'cp agent.sh made && chmod +x made'\r\nrun = ['./made']\r\n";
    desk.write("digger/agent.toml", format!("\u{feff}{manifest}"));
    assert_saves(&desk, "digger");
    assert_saves(&desk, "digger --team digger");
    assert!(!desk.path("digger/made").exists());
}

#[test]
fn a_failed_build_is_quoted() {
    let desk = desk();
    desk.write("digger/agent.toml", "build = 'echo line 3: oops; exit 4'");
    let wanted = "team digger: its build exited with status 4\n| line 3: oops";
    desk.ares(&format!("{RUN} --team digger")).refused(2, wanted);
}

#[test]
fn an_entry_point_is_never_guessed() {
    let desk = desk();
    desk.write("digger/helper.py", "");
    assert_saves(&desk, "digger");
    desk.write("digger/main.py", "");
    desk.ares(&format!("{RUN} --team digger")).refused(2, "which of agent.sh, main.py starts");
    desk.write("digger/run.sh", "exec sh agent.sh");
    assert_saves(&desk, "digger");
    desk.write("empty/notes.txt", "");
    desk.ares(&format!("{RUN} --team empty")).refused(2, "it has no program to start");
}

#[test]
fn c() {
    if has_toolchain("c", "cc --version") {
        let desk = desk();
        desk.write("c/main.c", "#include <stdio.h>\nextern char *s;\nint main() { puts(s); }");
        desk.write("c/script.c", format!("char *s = {SCRIPT};"));
        assert_saves(&desk, "c");
    }
}

#[test]
fn node() {
    if has_toolchain("js", "node --version") {
        let desk = desk();
        desk.write("js/agent.js", "console.log(require('./script.js')); process.stdin.resume()");
        desk.write("js/script.js", format!("module.exports = {SCRIPT}"));
        assert_saves(&desk, "js");
    }
}

#[test]
fn a_plain_java_agent_loses_no_turn() {
    if !has_toolchain("java", "javac -version && java -version") {
        return;
    }
    let desk = desk();
    let agent = r#"
        public class Agent {
            public static void main(String[] arguments) {
                var input = new java.util.Scanner(System.in);
                System.out.println("CONNECT");
                while (input.hasNextLine()) {
                    if (input.nextLine().split(" +")[0].equals("ROUND_START")) {
                        System.out.printf("MOVE ( %s )%nEND_TURN%n", "STAY_PUT");
                    }
                }
            }
        }"#;
    desk.write("java/Agent.java", agent);
    let game = desk.json(&format!("{RUN} --rounds 50 --team java"));
    let agent = first_agent(&game);
    assert_eq!(agent["energy"], 300 - 50 * 2, "{agent}");
    assert_eq!(game["depends_on_timing"], false);
}

#[test]
fn a_venv_brings_its_packages_however_it_is_named() {
    let desk = desk();
    let venv = desk.path("elsewhere/venv");
    let made = Command::new("python3").args(["-m", "venv", "--without-pip"]).arg(&venv).output();
    if !has("a python3 that can make a venv", made.unwrap().status.success()) {
        return;
    }
    let library = fs::read_dir(venv.join("lib")).unwrap().next().unwrap().unwrap().path();
    fs::write(library.join("site-packages/plans.py"), format!("SCRIPT = {SCRIPT}")).unwrap();
    let (agent, python) = ("import plans; print(plans.SCRIPT)", venv.join("bin/python"));

    desk.write("active/agent.py", agent);
    let path = format!("{}/bin:{}", venv.display(), std::env::var("PATH").unwrap());
    let mut command = desk.command(&format!("{RUN} --rounds 3 --team active --json"));
    let game = Ran::from(command.env("PATH", path).output().unwrap()).json();
    assert_eq!(game["teams"][0]["score"], 1, "{game:#}");

    desk.write("named/agent.py", agent);
    desk.write("named/agent.toml", format!("run = [{python:?}, 'agent.py']"));
    assert_saves(&desk, "named");

    desk.write("script/agent.py", format!("#!{}\n{agent}", python.display()));
    fs::set_permissions(desk.path("script/agent.py"), Permissions::from_mode(0o755)).unwrap();
    assert_saves(&desk, "script");

    desk.write("elsewhere/agent.py", agent);
    desk.write("elsewhere/agent.toml", "run = 'venv/bin/python agent.py'");
    assert_saves(&desk, "elsewhere");
}

#[test]
fn the_agents_seed_follows_the_games() {
    let desk = desk();
    desk.write("agent.py", python_agent("log(f\"{os.environ['ARES_SEED']} {hash('a')}\")"));
    let [first, again, other] = [1, 1, 2].map(|seed| {
        desk.json(&format!("{RUN} --team agent.py --logs logs --seed {seed}"));
        desk.read("logs/1.log")
    });
    assert_says(&first, "before it joined the game");
    assert_eq!(first, again);
    assert_ne!(first, other);
}
