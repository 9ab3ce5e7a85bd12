use std::fs::File;
use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::MultiGzDecoder;
use flate2::write::GzEncoder;

use super::stage::{RUN, desk};
use crate::common::{Desk, repo};

fn copy_with(desk: &Desk, change: impl Fn(&str) -> String) {
    let mut text = String::new();
    MultiGzDecoder::new(File::open(desk.path("game.ares")).unwrap())
        .read_to_string(&mut text)
        .unwrap();
    let mut copy = GzEncoder::new(Vec::new(), Compression::fast());
    copy.write_all(change(&text).as_bytes()).unwrap();
    desk.write("copy.ares", copy.finish().unwrap());
}

#[test]
fn the_starter_team_saves_people_and_its_replay_gives_the_same_result() {
    let desk = desk();
    let team = repo("student-template/python");
    let game = desk.json(&format!("run village --rounds 40 --team '{team}' --replay game.ares"));
    assert_ne!(game["teams"][0]["saved_alive"], 0);
    assert_eq!(desk.json("verify game.ares"), game);
}

#[cfg(target_os = "linux")]
#[test]
fn a_replay_with_a_failure_and_an_overrun_verifies() {
    let desk = desk();
    let teams = "--team digger --team cmd:false --team 'cmd:echo CONNECT; while :; do :; done'";
    let limits = "--set turn.cpu_ms=20 --set turn.bank_ms=0 --set turn.startup_ms=100";
    let game = desk.json(&format!("{RUN} {teams} {limits} --replay game.ares"));
    assert_eq!(game["depends_on_timing"], true);
    assert_eq!(desk.json("verify game.ares"), game);
}

#[cfg(target_os = "linux")]
#[test]
fn an_altered_command_or_score_is_refused() {
    let desk = desk();
    desk.json(&format!("{RUN} --team digger --replay game.ares"));
    copy_with(&desk, str::to_owned);
    desk.json("verify copy.ares");
    for (old, new) in [(r#""east""#, r#""west""#), (r#""score":2"#, r#""score":3"#)] {
        copy_with(&desk, |text| text.replacen(old, new, 1));
        desk.ares("verify copy.ares").refused(1, "copy.ares");
    }
}

#[test]
fn a_replay_never_overwrites_a_world() {
    let desk = desk();
    std::fs::hard_link(desk.path("lane.toml"), desk.path("link.ares")).unwrap();
    for replay in ["lane.toml", "link.ares"] {
        desk.ares(&format!("{RUN} --replay {replay}")).refused(2, "would overwrite");
    }
    for command in ["run", "world check village"] {
        desk.ares(&format!("{command} --replay lane.toml")).refused(2, "is no replay");
    }
    assert_eq!(desk.read("lane.toml"), super::stage::LANE);
    for _ in 0..2 {
        desk.ares(&format!("{RUN} --replay game")).succeeded();
    }
}

#[cfg(target_os = "linux")]
#[test]
fn each_printed_line_is_recorded_in_its_own_round() {
    let desk = desk();
    desk.write("agent.sh", super::stage::shell_agent("echo $turn >&2; echo END_TURN"));
    desk.ares(&format!("{RUN} --team agent.sh --set survivors.decay=0 --replay game.ares"))
        .succeeded();
    let mut replay = ares_files::load::replay(&desk.path("game.ares")).unwrap();
    let mut rounds = 0;
    while let Some(ares_wid::replay::Entry::Round(record)) = replay.next_entry().unwrap() {
        assert_eq!(record.turns[0].log, format!("{}\n", record.round));
        rounds += 1;
    }
    assert_eq!(rounds, 200);
}

#[test]
fn a_replay_that_is_cut_short_does_not_verify() {
    let desk = desk();
    desk.json("run village --rounds 3 --team builtin:idle --replay game.ares");
    copy_with(&desk, |text| format!("{}\n", text.trim_end().rsplit_once('\n').unwrap().0));
    desk.ares("verify copy.ares")
        .refused(1, "cut short; it proves only the standing after round 3");
}
