//! A replay is watched without being verified, so the film must refuse what no game could record.

use std::io::Cursor;

use ares_wid::Problem;
use ares_wid::film::Film;
use ares_wid::replay::Reader;

use crate::frozen::{REPLAY, REPLAY_2};
use crate::kernel::zipped;

/// What the film says to the frozen replay's first round with `new` put in before `sign`.
fn verdict(sign: &str, new: &str) -> Result<(), String> {
    let lines: Vec<_> = REPLAY.lines().collect();
    assert!(lines[1].contains(sign));
    let mut film = Film::begin(lines[0].as_bytes())?;
    film.push(lines[1].replacen(sign, &format!("{new},{sign}"), 1).as_bytes())?;
    film.frame(1).map(drop)
}

fn with_event(event: &str) -> Result<(), String> {
    verdict(r#"{"type":"weakened""#, event)
}

#[test]
fn an_event_names_only_what_the_game_has() {
    for event in [
        r#"{"type":"turned","at":[9,0],"kind":"fire"}"#,
        r#"{"type":"restacked","at":[0,-1],"layers":[]}"#,
        r#"{"type":"put","feature":{"type":"wall"}}"#,
        r#"{"type":"put","feature":{"type":"moat","at":[0,0]}}"#,
        r#"{"type":"scored","agent":0,"points":1}"#,
        r#"{"type":"heard","from":1,"message":0,"by":[5]}"#,
        r#"{"type":"saved","at":[0,0],"by":[1],"people":1,"alive":true,"teams":[3]}"#,
    ] {
        assert!(with_event(event).unwrap_err().contains("does not have"), "{event}");
    }
}

#[test]
fn badges_reasons_and_sets_have_only_such_names_as_a_game_gives() {
    let badge = |badge| with_event(&format!(r#"{{"type":"pinned","agent":1,"badge":{badge}}}"#));
    let reason = |why| with_event(&format!(r#"{{"type":"refused","agent":1,"why":"{why}"}}"#));
    let set = |name: &str| verdict(r#""cpu_us""#, &format!(r#""drawings":{{"{name}":[]}}"#));
    for fair in
        [badge(r#"{"type":"role","name":"centre"}"#), reason("out_of_range"), set("plan.A-1")]
    {
        assert_eq!(fair, Ok(()));
    }
    for forged in [
        badge(r#"{"type":""}"#),
        badge(r#"{"type":"role","\u001b[2J":1}"#),
        badge(r#"{"type":"role","name":"\u202e"}"#),
        reason(r"\u009b2J"),
        set(&["a"; 100].join(".")),
    ] {
        assert!(forged.unwrap_err().contains("a name that no game gives"));
    }
}

fn film(replay: &str) -> Result<Film, Problem> {
    Film::read(Reader::new("replay", Cursor::new(zipped(replay)))?)
}

#[test]
fn version_1_is_migrated_to_what_version_2_records() {
    let (old, new) = (film(REPLAY).unwrap(), film(REPLAY_2).unwrap());
    assert_eq!((old.header().version, new.header().version), (1, 2));
    assert_eq!(old.header().start, new.header().start);
    for round in 1..=6 {
        assert_eq!(old.record(round).unwrap(), new.record(round).unwrap());
    }
}

#[test]
fn the_film_shows_the_recorded_start_and_scores_whatever_the_rules_give() {
    let other_rules = REPLAY_2.replacen(r#""alive":10"#, r#""alive":11"#, 1).replacen(
        "energy = 60",
        "energy = 61",
        1,
    );
    assert!(other_rules.contains("energy = 61") && other_rules.contains(r#""alive":11"#));
    let shown = |replay| {
        let film = film(replay).unwrap();
        (film.frame(0).unwrap().agents[0].energy, film.frame(6).unwrap().teams[0].score)
    };
    assert_eq!(shown(&other_rules), shown(REPLAY_2));
}

#[test]
fn round_0_names_only_what_the_game_has() {
    let off_the_map = r#""start":{"events":[{"type":"turned","at":[9,0],"kind":"fire"}],"agents""#;
    let (before, start) = REPLAY_2.split_once(r#""start":"#).unwrap();
    let replay = [before, off_the_map, start.split_once(r#"],"agents""#).unwrap().1].concat();
    assert!(film(&replay).err().unwrap().cause.contains("does not have"));
}
