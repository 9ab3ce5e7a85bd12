//! The viewer through the binary, on a pseudo-terminal.

mod common;

use common::terminal::Sitting;
use common::{Desk, assert_says};
use nix::sys::signal::Signal;

/// Returns what was printed once the mouse and the screen were given back.
fn end(mut sitting: Sitting) -> String {
    let shown = sitting.end(0);
    assert_says(&shown, "\x1b[?1000l");
    shown.split_once("\x1b[?1049l").unwrap().1.to_owned()
}

const GAME: &str = "run village --agents 2 --rounds 12";

#[test]
fn the_terminal_is_given_back_after_a_key_or_a_signal() {
    let desk = Desk::new();
    desk.json(&format!("{GAME} --replay game.ares"));
    for keys in ["q", "\x03", ""] {
        let mut sitting = Sitting::start(&desk, "view game.ares");
        sitting.after("quit", keys);
        if keys.is_empty() {
            sitting.signal(Signal::SIGTERM);
        }
        end(sitting);
    }
    desk.ares("view game.ares").refused(2, "--html");
    desk.ares("run --watch").refused(2, "needs a terminal");
}

#[test]
fn a_watched_game_is_the_same_game() {
    let desk = Desk::new();
    let mut sitting = Sitting::start(&desk, &format!("{GAME} --watch --hold"));
    sitting.after("starts", "g12\r");
    sitting.after("■", "q");
    assert_says(&end(sitting), desk.json(GAME)["digest"].as_str().unwrap());
}

#[test]
fn agents_are_stopped_while_the_viewer_pauses() {
    let desk = Desk::new();
    desk.write("agent.sh", "echo CONNECT; echo $$ >pid\nwhile read -r line; do [ \"$line\" = ROUND_START ] && echo END_TURN; done");
    let game =
        "run village --team agent.sh --agents 1 --rounds 2 --sandbox off --set turn.idle_ms=100";
    let mut sitting = Sitting::start(&desk, &format!("{game} --watch --hold --replay game.ares"));
    sitting.after("starts", ".");
    sitting.after("command", "");
    std::thread::sleep(std::time::Duration::from_millis(300));
    let state = std::process::Command::new("ps")
        .args(["-o", "stat=", "-p", desk.read("pid").trim()])
        .output()
        .unwrap();
    sitting.after("", ".");
    sitting.after("■", "q");
    end(sitting);
    assert!(state.stdout.trim_ascii().starts_with(b"T"));
    assert_eq!(desk.json("verify game.ares")["depends_on_timing"], false);
}
