//! The viewer through the binary, on a pseudo-terminal.
#![cfg(target_os = "linux")]

use crate::common::terminal::Sitting;
use crate::common::{Desk, assert_says};
use ares_files::load;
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

const CORRIDOR: &str = r#"version = 1
map = """
. K D G . . . .
. . # . . . F .
"""
starts = [{ at = [0, 0], agent = 1 }, { at = [1, 0], agent = 2 }]
"#;
const DUNGEON: &str = "run corridor.toml --rules dungeon --team builtin:idle --replay game.ares \
                       --set dungeon.hunters=0 --set dungeon.traps=0 --json";

fn result(sitting: Sitting) -> serde_json::Value {
    let shown = end(sitting);
    serde_json::from_str(&shown[shown.find('{').unwrap()..]).unwrap()
}

#[test]
fn a_person_wins_a_dungeon_by_keyboard_and_the_replay_verifies() {
    let desk = Desk::new();
    desk.write("corridor.toml", CORRIDOR);
    let mut sitting = Sitting::start(&desk, &format!("{DUNGEON} --agents 2 --play 1"));
    sitting.after("attack", "lk6z\x1b[C").after("■", "q");
    let game = result(sitting);
    let team = &game["teams"][0];
    assert_eq!((&game["rounds"], &team["score"]), (&5.into(), &6.into()));
    assert_eq!([0, 1].map(|index| team["agents"][index]["metered"].clone()), [false, true]);
    assert_eq!(game["sandbox"], desk.json("run village --rounds 1")["sandbox"]);
    assert_eq!(desk.json("verify game.ares")["digest"], game["digest"]);
}

#[test]
fn the_game_goes_on_when_the_played_agent_dies() {
    let desk = Desk::new();
    desk.write("pit.toml", CORRIDOR.replace(". K D", ". X D"));
    let game = DUNGEON.replace("corridor", "pit");
    let mut sitting = Sitting::start(&desk, &format!("{game} --agents 2 --rounds 3 --play 1"));
    sitting.after("attack", "l").after("■", "q");
    let game = result(sitting);
    assert_eq!((&game["rounds"], &game["teams"][0]["agents"][0]["round"]), (&3.into(), &1.into()));
}

#[test]
fn only_a_teams_agent_can_be_played_and_a_person_can_walk_away() {
    let desk = Desk::new();
    desk.ares("run --play 1").refused(2, "needs a terminal");
    for (flags, why) in [("--play 3", "agents are 1 to 2"), ("--play 1 --attach 1", "too")] {
        assert_says(&Sitting::start(&desk, &format!("{GAME} {flags}")).end(2), why);
    }
    let mut sitting = Sitting::start(&desk, &format!("{GAME} --play 2"));
    assert_says(&sitting.after("observe", "q").end(1), "you left the game after round 0");
}

#[test]
fn a_dropped_hunter_is_recorded_and_the_replay_verifies() {
    let desk = Desk::new();
    desk.write("corridor.toml", CORRIDOR);
    let game = format!("{DUNGEON} --agents 1 --rounds 4");
    let undisturbed = desk.ares(&game).json();
    let mut sitting = Sitting::start(&desk, &format!("{game} --watch --hold"));
    sitting.after("starts", "i1 1\rhg4\r").after("■", "q");
    let game = result(sitting);
    assert_ne!(game["digest"], undisturbed["digest"]);
    assert_eq!(desk.json("verify game.ares")["digest"], game["digest"]);
    let film = load::film(&desk.path("game.ares")).unwrap();
    let dropped = film.record(1).unwrap().unwrap().interventions;
    assert_eq!(dropped[0].to_string(), "hunter at (1,1)");
}
