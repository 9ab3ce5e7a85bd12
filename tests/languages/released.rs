//! Release 0.1.0's kits, in a game of today.

use serde_json::Value;

use super::language::Language;
use super::play::play;
use crate::common::Desk;

const GAME: &str = "village --agents 2 --rounds 40";

/// The starters have not changed their play since that release.
fn digest_of_the_starter() -> Value {
    let game = Desk::new().json(&format!("run --team team=builtin:starter {GAME}"));
    assert!(game["survivors"]["saved_alive"].as_u64().unwrap() > 0, "{game}");
    game["digest"].clone()
}

#[test]
fn a_team_with_an_older_sdk_goes_on_playing() {
    let digest = digest_of_the_starter();
    for language in Language::installed() {
        let desk = Desk::new();
        language.deploy_released_kit(&desk, "team");
        assert_eq!(play(&desk, GAME)["digest"], digest, "{}", language.name);
    }
}

#[test]
fn an_agent_written_for_an_older_sdk_runs_on_this_one() {
    let digest = digest_of_the_starter();
    for language in Language::installed() {
        let desk = Desk::new();
        language.deploy("released", &desk, "team");
        assert_eq!(play(&desk, GAME)["digest"], digest, "{}", language.name);
    }
}
