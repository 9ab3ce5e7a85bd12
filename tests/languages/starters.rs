//! Each kit as a team of its own, built and run as a student's would be. The tests of failures
//! build each with its optimising on.

use std::sync::LazyLock;

use serde_json::Value;

use super::language::Language;
use super::play::play;
use crate::common::needs::has_toolchain;
use crate::common::{Desk, assert_says, repo};

const GAME: &str = "village --agents 3";

static PYTHON_GAME: LazyLock<Value> = LazyLock::new(|| play(&kit("python"), GAME));

fn kit(name: &str) -> Desk {
    let desk = Desk::new();
    desk.ares(&format!("new team --lang {name}")).succeeded();
    Language::named(name).turn_optimising_off(&desk.path("team"));
    desk
}

#[test]
fn all_starters_save_survivors_in_the_same_game() {
    let reference = &*PYTHON_GAME;
    assert!(reference["survivors"]["saved_alive"].as_u64().unwrap() > 0, "{reference}");
    for language in Language::installed().iter().filter(|language| language.name != "python") {
        let game = play(&kit(language.name), GAME);
        assert_eq!(game["digest"], reference["digest"], "{}: {game}", language.name);
    }
}

/// Marks are anchored on the built-in team, so it must not drift from what students are given.
#[test]
fn the_built_in_starter_plays_the_same_games_as_the_kits() {
    let desk = kit("python");
    for game in [
        "village",
        "mine --rules ares-2014 --rounds 120 --set energy.initial=120",
        "harbour --rounds 60 --set briefing.shared=false --set briefing.distortion_percent=30",
        "firewall --rules firestorm",
        "crossroads --rules robocup",
        "four-scenes --rules dungeon",
    ] {
        let built_in = desk.json(&format!("run --team team=builtin:starter {game}"));
        assert_eq!(built_in["digest"], play(&desk, game)["digest"], "{game}");
    }
}

#[test]
fn the_c_kit_plays_the_same_game_as_cpp() {
    if !has_toolchain("c++", "c++ --version") {
        return;
    }
    let desk = kit("c");
    desk.write("team/agent.toml", "build = 'c++ -x c++ -o agent *.c'\nrun = './agent'");
    assert_eq!(play(&desk, GAME)["digest"], PYTHON_GAME["digest"]);
}

#[test]
fn every_sdk_gets_through_its_tour() {
    for language in Language::installed() {
        let desk = Desk::new();
        language.deploy("tour", &desk, "team");
        play(&desk, "village --agents 2 --rounds 30 --logs logs");
        let log = desk.read("logs/1.log");
        assert_says(&format!("{}:\n{log}", language.name), "tour done");
        // A tour digs, saves and sleeps wherever it stands.
        let is_in_vain = |line: &str| line.contains("did nothing") || line.contains("no energy");
        let remark = log.lines().find(|line| line.contains("[ares") && !is_in_vain(line));
        assert_eq!(remark, None, "{}:\n{log}", language.name);
    }
}

#[test]
fn a_starter_that_is_uploaded_without_its_sdk_gets_the_starters_score() {
    let desk = Desk::new();
    let mut teams = 0;
    // Rust's is the one whose folders are lost in an upload. The intake's tests have the others.
    for language in Language::installed().iter().filter(|it| ["python", "rust"].contains(&it.name))
    {
        desk.ares(&format!("new {0} --lang {0}", language.name)).succeeded();
        language.turn_optimising_off(&desk.path(language.name));
        teams += 1;
        for file in [language.starter, "Cargo.toml"] {
            if let Ok(text) = std::fs::read(desk.path(language.name).join(file)) {
                let name = file.trim_start_matches("src/");
                desk.write(&format!("class/{}_{teams}_9{teams}_{name}", language.name), text);
            }
        }
    }
    let flags = "--worlds village --seeds 1 --agents 2 --rounds 60 --baseline builtin:starter";
    let standings = desk.json(&format!("tournament class --out out --sandbox auto {flags}"));
    let scores = standings["teams"].as_array().unwrap().iter().map(|team| &team["score"]);
    assert_eq!(Vec::from_iter(scores), vec![1.0; teams], "{standings}");
    assert_says(&desk.read("out/report.html"), "added the SDK");
}

#[test]
fn the_sdk_that_is_added_in_a_path_course_has_no_path_finder() {
    let desk = Desk::new();
    desk.write("team/agent.py", std::fs::read(repo("student-template/python/agent.py")).unwrap());
    let check = |rules| desk.ares(&format!("check team --set game.rounds=5 {rules}"));
    check("--worlds village --set game.agents=1").succeeded();
    assert_says(&check("--rules path").stdout, "has no attribute 'cheapest_path'");
    assert_says(&desk.ares("run --team team --agents 1").stdout, "The SDK is missing");
}
