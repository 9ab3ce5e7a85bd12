//! A game is the same game on both systems, and each verifies the other's replay.

use super::{Wine, desk};
use crate::common::{Desk, Ran, repo};

#[track_caller]
fn assert_same_game(desk: &Desk, game: &str) {
    // Under Wine, an agent that waits long for a core looks idle.
    let game = format!("{game} --set turn.idle_ms=60000");
    let on_linux = desk.json(&format!("run {game} --replay linux.ares"));
    let on_windows = desk.windows_game(&format!("{game} --replay windows.ares"));
    assert_eq!(on_windows["digest"], on_linux["digest"], "{game}: {on_windows:#}");
    for team in on_windows["teams"].as_array().unwrap() {
        let agents = team["agents"].as_array().unwrap();
        assert!(agents.iter().all(|agent| agent["status"] != "failed"), "{game}: {team:#}");
    }
    assert_eq!(desk.json("verify windows.ares")["digest"], on_linux["digest"], "{game}");
    assert_eq!(desk.windows_json("verify linux.ares")["digest"], on_linux["digest"], "{game}");
}

#[test]
#[ignore = "needs Wine"]
fn each_built_in_team_plays_the_same_game() {
    let desk = desk();
    let refusal = desk.ares("run --team builtin:none").stderr;
    let teams = refusal.trim_end().split_once("the built-in teams are ").unwrap().1;
    let teams = Vec::from_iter(teams.split(", ").map(|name| format!("--team builtin:{name}")));
    assert!(teams.len() > 10, "{refusal}");
    for some in teams.chunks(4) {
        assert_same_game(&desk, &format!("village --agents 3 --rounds 40 {}", some.join(" ")));
    }
}

#[test]
#[ignore = "needs Wine"]
fn each_preset_and_so_each_family_gives_the_same_game() {
    let desk = desk();
    let presets = Vec::from_iter(std::fs::read_dir(repo("rules")).unwrap().flatten());
    assert!(presets.len() > 5);
    for preset in presets {
        let name = preset.path().file_stem().unwrap().to_str().unwrap().to_owned();
        assert_same_game(&desk, &format!("--rules {name} --rounds 60"));
    }
}

fn assert_starter_plays_the_same_game(language: &str) {
    let desk = desk();
    desk.windows(&format!("new 'my équipe' --lang {language}")).succeeded();
    assert_same_game(&desk, "village --team 'my équipe' --agents 3 --rounds 60");
}

#[test]
#[ignore = "needs Wine"]
fn the_python_starter_plays_the_same_game() {
    assert_starter_plays_the_same_game("python");
}

#[test]
#[ignore = "needs Wine"]
fn the_c_starter_plays_the_same_game() {
    assert_starter_plays_the_same_game("c");
}

#[test]
#[ignore = "needs Wine"]
fn the_java_starter_plays_the_same_game() {
    assert_starter_plays_the_same_game("java");
}

#[test]
#[ignore = "needs Wine"]
fn the_javascript_starter_plays_the_same_game() {
    assert_starter_plays_the_same_game("js");
}

#[test]
#[ignore = "needs Wine"]
fn an_episode_of_the_gym_verifies_on_linux() {
    let manual = include_str!("../../docs/gym.md");
    let example = manual.split("```python\n").nth(1).unwrap().split("```").next().unwrap();
    let desk = desk();
    desk.write("episode.py", example);
    Ran::from(desk.windows_program("python", "episode.py").output().unwrap()).succeeded();
    assert!(desk.json("verify episode.ares")["rounds"].as_u64().unwrap() > 10);
}
