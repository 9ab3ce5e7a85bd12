//! A game of the folder `team`, sandboxed where the machine allows.

use std::sync::LazyLock;

use serde_json::Value;

use crate::common::Desk;

/// Time is ample, so that a loaded machine plays the same game.
const PATIENT: &str = "--set turn.cpu_ms=10000 --set turn.idle_ms=60000";

static SANDBOX: LazyLock<&str> = LazyLock::new(|| {
    let probe = Desk::new().ares("run --team builtin:idle --rounds 1 --sandbox require");
    if probe.code == Some(0) { "require" } else { "auto" }
});

pub fn play_with_failures(desk: &Desk, flags: &str) -> Value {
    desk.json(&format!("run --team team --sandbox {} {PATIENT} {flags}", *SANDBOX))
}

pub fn play(desk: &Desk, flags: &str) -> Value {
    let game = play_with_failures(desk, flags);
    for agent in game["teams"][0]["agents"].as_array().unwrap() {
        assert_ne!(agent["status"], "failed", "{agent}");
    }
    game
}
