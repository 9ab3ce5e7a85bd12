//! `ares tournament` and `ares verify FOLDER`, on classes of shell agents.
#![cfg(target_os = "linux")]

mod blame;
mod damage;
mod families;
mod frozen;
mod late;
mod resuming;
mod scoring;
mod secrets;
mod slurm;
mod slurm_mock;
mod starting;
mod verifying;

use std::collections::BTreeMap;

use crate::common::Desk;
use serde_json::Value;

/// Four people lie on the start grid: a group of three under one alone.
const HEAP: &str = r#"version = 1
map = ".."
starts = [{ at = [0, 0] }]
[[stack]]
at = [0, 0]
layers = [{ kind = "survivor", energy = 90 }, { kind = "group", count = 3, energy = 900 }]
"#;

/// The seed decides who starts on the one survivor.
const LUCKY: &str = r#"version = 1
map = ".."
[[stack]]
at = [0, 0]
layers = [{ kind = "survivor", energy = 90 }]
"#;

const SMALL: &str = "--agents 1 --rounds 4 --sandbox auto --secret 1";

/// An agent that gives these commands, one a turn, and then sleeps.
fn script(commands: &str) -> String {
    format!(
        "set -- {commands}\necho CONNECT\nwhile read -r line; do\n[ \"$line\" = ROUND_START ] || continue\n\
         printf '%s\\nEND_TURN\\n' \"${{1:-SLEEP}}\"\n[ $# = 0 ] || shift\ndone\n"
    )
}

fn class(teams: &[(&str, &str)]) -> Desk {
    let desk = Desk::new();
    desk.write("hidden/heap.toml", HEAP).write("hidden/lucky.toml", LUCKY);
    for (name, commands) in teams {
        desk.write(&format!("class/{name}/agent.sh"), script(commands));
    }
    desk
}

fn usual_class() -> Desk {
    class(&[("all", "SAVE_SURV SAVE_SURV"), ("one", "SAVE_SURV"), ("none", "")])
}

fn games(desk: &Desk, out: &str) -> Vec<BTreeMap<String, String>> {
    csv::Reader::from_path(desk.path(out).join("games.csv"))
        .unwrap()
        .deserialize()
        .map(Result::unwrap)
        .collect()
}

fn team<'a>(standings: &'a Value, name: &str) -> &'a Value {
    let found = standings["teams"].as_array().unwrap().iter().find(|team| team["name"] == name);
    found.unwrap_or_else(|| panic!("{name} is not in {standings}"))
}

#[track_caller]
fn assert_same_results(desk: &Desk, first: &str, second: &str) {
    for file in ["games.csv", "standings.json"] {
        assert_eq!(desk.read(&format!("{first}/{file}")), desk.read(&format!("{second}/{file}")));
    }
}

fn records(desk: &Desk, out: &str) -> usize {
    let shelves = std::fs::read_dir(desk.path(out).join("games")).into_iter().flatten().flatten();
    let files = shelves.flat_map(|shelf| std::fs::read_dir(shelf.path()).unwrap()).flatten();
    files.filter(|file| file.path().extension().is_some_and(|ending| ending == "json")).count()
}

fn wait_until(mut done: impl FnMut() -> bool) {
    for _ in 0..60_000 {
        if done() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    panic!("it never happened");
}
