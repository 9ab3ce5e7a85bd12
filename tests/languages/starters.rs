//! Each kit as a team of its own, built and run as a student's would be.

use std::sync::LazyLock;

use serde_json::Value;

use crate::common::{Desk, assert_says};
use crate::language::{Language, has_toolchain};

/// Time is ample, so that a loaded machine plays the same game.
const PATIENT: &str = "--set turn.cpu_ms=10000 --set turn.idle_ms=60000";

static SANDBOX: LazyLock<&str> = LazyLock::new(|| {
    let probe = Desk::new().ares("run --team builtin:idle --rounds 1 --sandbox require");
    if probe.code == Some(0) { "require" } else { "auto" }
});

static PYTHON_GAME: LazyLock<Value> = LazyLock::new(|| play(&kit("python"), "village"));

fn kit(name: &str) -> Desk {
    let desk = Desk::new();
    desk.ares(&format!("new team --lang {name}")).succeeded();
    desk
}

fn play(desk: &Desk, flags: &str) -> Value {
    let game = desk.json(&format!("run --team team --sandbox {} {PATIENT} {flags}", *SANDBOX));
    for agent in game["teams"][0]["agents"].as_array().unwrap() {
        assert_ne!(agent["status"], "failed", "{agent}");
    }
    game
}

#[test]
fn all_starters_save_survivors_in_the_same_game() {
    let reference = &*PYTHON_GAME;
    assert!(reference["survivors"]["saved_alive"].as_u64().unwrap() > 0, "{reference}");
    for language in Language::installed().iter().filter(|language| language.name != "python") {
        let game = play(&kit(language.name), "village");
        assert_eq!(game["digest"], reference["digest"], "{}: {game}", language.name);
    }
}

#[test]
fn the_c_kit_plays_the_same_game_as_cpp() {
    if !has_toolchain("c++", "c++ --version") {
        return;
    }
    let desk = kit("c");
    desk.write("team/agent.toml", "build = 'c++ -x c++ -o agent *.c'\nrun = './agent'");
    assert_eq!(play(&desk, "village")["digest"], PYTHON_GAME["digest"]);
}

#[test]
fn every_sdk_gets_through_its_tour() {
    for language in Language::installed() {
        let desk = kit(language.name);
        language.swap_in("tour", &desk.path("team"));
        play(&desk, "village --agents 2 --rounds 30 --logs logs");
        let log = desk.read("logs/1.log");
        assert_says(&format!("{}:\n{log}", language.name), "tour done");
        assert!(!log.contains("[ares"), "the kernel had remarks on {}:\n{log}", language.name);
    }
}
