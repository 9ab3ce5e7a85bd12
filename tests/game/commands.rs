//! `world`, `rules` and `doctor`, and bad input to any command.

use std::net::TcpListener;

use serde_json::json;

use super::stage::{LANE, RUN, desk};
use crate::common::{Desk, Ran, assert_says};

#[test]
fn world_show_counts_and_draws() {
    let desk = desk();
    let shown = desk.json("world show lane.toml");
    let figures = ["rows", "cols", "survivors", "rubble"].map(|key| &shown[key]);
    assert_eq!(figures, [&json!(1), &json!(3), &json!(2), &json!(1)]);
    assert_says(&desk.ares("world show lane.toml").succeeded().stdout, "   0  @  1  1\n");
}

#[test]
fn world_check_warns_of_rubble_that_the_team_cannot_lift() {
    let desk = desk();
    desk.write("heavy.toml", LANE.replace("agents = 1", "agents = 3"));
    let warnings = |agents| {
        desk.json(&format!("world check heavy.toml --set game.agents={agents}"))["warnings"].take()
    };
    assert_eq!(warnings(3), json!([]));
    assert_says(warnings(2)[0].as_str().unwrap(), "heavy.toml");
}

#[test]
fn the_users_energy_wins_over_the_worlds_and_that_over_the_rules_files() {
    let desk = crate::common::Desk::new();
    desk.write("weary.toml", "version = 1\nenergy = 20\nmap = '.'");
    desk.write("rules.toml", "version = 1\n[energy]\ninitial = 50");
    for (flags, left) in [("--rules rules.toml", 19), ("--set energy.initial=50", 49)] {
        let game =
            desk.json(&format!("run weary.toml --team builtin:idle --replay a.ares {flags}"));
        assert_eq!(game["teams"][0]["agents"][0]["energy"], left);
        assert_eq!(desk.json("verify a.ares")["digest"], game["digest"]);
    }
}

#[test]
fn a_converted_world_gives_the_same_game() {
    let desk = desk();
    desk.ares("world convert village copy.toml").succeeded();
    assert_eq!(desk.ares("world convert village").stdout, desk.read("copy.toml"));
    let digest = |world| desk.json(&format!("run {world} --rounds 20"))["digest"].take();
    assert_eq!(digest("copy.toml"), digest("village"));
}

#[test]
fn the_rules_file_at_the_root_is_the_defaults() {
    let shown = Desk::new().ares("rules show").succeeded().stdout;
    assert!(shown == include_str!("../../world_rules.toml"), "renew it with `ares rules show`");
}

#[test]
fn rules_come_from_the_folders_file_then_from_set() {
    let desk = desk();
    let preset = desk.json("rules show --rules ares-2014");
    assert_ne!(preset, desk.json("rules show"));
    desk.write("world_rules.toml", desk.ares("rules show --rules ares-2014").stdout);
    assert_eq!(desk.json("rules show"), preset);
    assert_eq!(desk.json("rules show --set game.agents=3")["game"]["agents"], 3);
}

#[cfg(target_os = "linux")]
#[test]
fn doctor_reports_what_a_game_would_get() {
    let desk = desk();
    // With only Python on its path, the doctor compiles no starter.
    desk.sh(&format!("mkdir bin; ln -s '{}' bin/python3", crate::common::PYTHON.display()));
    let without = |arguments: &str| {
        let mut command = desk.command(arguments);
        command.env("ARES_WITHOUT", "perf,cgroup,landlock,users").env("PATH", desk.path("bin"));
        Ran::from(command.output().unwrap())
    };
    let (doctor, game) = (
        without("doctor --json").json(),
        without(&format!("{RUN} --team builtin:idle --json")).json(),
    );
    assert_eq!(doctor["meter"]["name"], "process-tree");
    assert_eq!((&doctor["meter"], &doctor["sandbox"]), (&game["meter"], &game["sandbox"]));
    assert!(doctor["accuracy"]["percent_of_budget"].as_f64().unwrap() >= 95.0);
    assert_says(doctor["languages"][0]["detail"].as_str().unwrap(), "Python 3");
    assert_says(&without("doctor").succeeded().stdout, "files            NOT confined");
}

#[cfg(target_os = "linux")]
#[test]
fn bad_input_is_named_with_exit_status_2() {
    let desk = desk();
    desk.write("bad.toml", LANE.replace("[0, 2]", "[0, 9]"))
        .write("rules.toml", "[game]\nagnets = 2\n")
        .write("typo/agent.toml", "\nrnu = 'sh a.sh'")
        .write("future/agent.toml", "version = 2")
        .write("notes.txt", "notes");
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let listen = format!("run --listen {}", taken.local_addr().unwrap());
    for (arguments, saying) in [
        ("run nowhere.toml", "nowhere.toml"),
        ("run --world lane.toml", "give the world without a flag"),
        ("run --worlds=lane.toml", "give the world without a flag"),
        ("run bad.toml", "bad.toml:11"),
        ("world check bad.toml", "bad.toml:11"),
        ("run --rules rules.toml", "rules.toml:2"),
        ("run --set game.agents=0", "game.agents"),
        ("run --agents 0", "--agents"),
        ("run --agents 600 --team digger --team digger", "1200 agents"),
        ("run --team greedy", "did you mean builtin:greedy?"),
        ("run --team builtin:best", "the built-in teams are"),
        ("run --team cmd:", "empty"),
        ("run --team notes.txt", "neither a program nor a source file"),
        ("run --team typo", "agent.toml:2"),
        ("run --team future", "agent.toml:1: this agent.toml has version 2"),
        ("run --allow nowhere", "nowhere"),
        ("run --logs notes.txt", "notes.txt"),
        ("run --replay nowhere/game.ares", "nowhere/game.ares"),
        ("run lane.toml --replay lane.toml", "would overwrite"),
        ("world convert lane.toml ./lane.toml", "name another file"),
        ("verify notes.txt", "notes.txt"),
        ("verify nowhere.ares", "nowhere.ares"),
        (&listen, "--listen"),
    ] {
        desk.ares(arguments).refused(2, saying);
    }
    assert_eq!(desk.read("lane.toml"), LANE);
}
