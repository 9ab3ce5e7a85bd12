//! The app in Chromium, and the viewer and the builder on a console.

use super::commands::course;
use super::{Wine, assert_clock_moved};
use crate::app::served::Served;
use crate::app::tab::Tab;
use crate::common::assert_says;
use crate::common::terminal::Sitting;

#[test]
#[ignore = "needs Wine"]
fn the_app_plays_a_game_to_a_browser_and_again_when_a_file_is_saved() {
    let desk = course();
    let app = Served::start(desk.windows_command("ui --no-open --port 0"));
    let Some(mut tab) = Tab::showing(app, "run") else { return };
    tab.choose("#run [name=world]", "worlds/lane.toml");
    tab.enter("#run .primary");
    let game = "worlds/lane.toml --team 'my team'";
    assert_eq!(tab.digest("#run .stage"), desk.json(&format!("run {game}"))["digest"]);
    assert_eq!(tab.digest("#run .stage"), desk.windows_game(game)["digest"]);

    desk.write("my team/agent.py", "import json\njson.loads('{')\n");
    tab.wait_for_text("#run .trouble summary", "my team/agent.py:2");
}

#[test]
#[ignore = "needs Wine"]
fn a_person_watches_a_game_and_plays_in_one() {
    let desk = course();
    let game = "run worlds/lane.toml --team 'my team' --rounds 3 --replay game.ares";
    let digest = desk.json(game)["digest"].clone();
    for (flags, sign, keys) in [("--watch --hold", "starts", " "), ("--play 1", "observe", "zsz")] {
        let mut sitting = Sitting::of(desk.windows_command(&format!("{game} {flags}")));
        let (status, shown) = sitting.after(sign, keys).after("■", "q").leave();
        assert_eq!(status, Some(0), "{shown}");
        let played = desk.json("verify game.ares");
        assert_clock_moved(&played);
        assert_eq!(played["rounds"], 3);
        assert_eq!(played["digest"] == digest, flags.contains("watch"));
    }
    let mut sitting = Sitting::of(desk.windows_command("view game.ares"));
    assert_eq!(sitting.after("quit", "q").leave().0, Some(0));
}

#[test]
#[ignore = "needs Wine"]
fn a_world_is_edited_by_keys() {
    let desk = course();
    desk.write("w.toml", "version = 1\nmap = '. .'\n");
    let mut sitting = Sitting::of(desk.windows_command("world edit w.toml"));
    assert_eq!(sitting.after("quit", "c sq").leave().0, Some(0));
    assert_says(&desk.read("w.toml"), "'C .'");
}
