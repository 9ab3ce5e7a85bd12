//! Rosters from a CSV file.

use super::{CANVAS, filled, played};
use crate::common::{Desk, assert_says};

const GROUPS: &str = include_str!("../fixtures/grades/canvas-groups.csv");

fn under(desk: &Desk, roster: &str) -> (Vec<String>, String) {
    desk.write("out/grades.toml", "version = 1\nroster_file = 'teams.csv'");
    filled(desk.write("out/teams.csv", roster), CANVAS)
}

#[test]
fn canvas_groups_need_no_typing() {
    let class =
        [("nightowls_4101_90008_", 5), ("nightowls_4102_90108_", 9), ("team_3_4103_90200_", 7)];
    let desk = played(&class);
    assert_eq!(under(&desk, GROUPS).0, ["9", "9", "7", ""]);
    assert_eq!(under(&desk, &GROUPS.replacen("name", "Nom", 1)).0, ["9", "9", "7", ""]);

    desk.write("out/grades.toml", "version = 1\npoints = 40").write("groups.csv", GROUPS);
    let marks = desk.ares("grades out --roster groups.csv --csv").succeeded().stdout;
    assert_says(&marks, "\"Lovelace, Ada (4101)\",nightowls (4102),0.225,9,");
}

#[test]
fn a_plain_roster_is_read_however_it_was_saved() {
    let desk = played(&[("red/", 5), ("Alan Turing/", 7)]);
    let plain = "name,email,team\nAda Lovelace,a@example.edu,red\nGrace Hopper,g@example.edu,red\n\
                 Alan Turing,t@example.edu,blue\nEmmy Noether,e@example.edu,blue\n";
    let saved = "\u{feff}Teams of the fall\r\n\r\nTEAM;Notes;E-mail;Name\r\nRed ;;;Lovelace, Ada\r\n\
                 red;\"a; b\";;grace hopper\r\n;;;\r\nblue;;;Alan Turing\r\nBlue;;;Emmy Noether\r\n";
    for roster in [plain, saved] {
        assert_eq!(under(&desk, roster).0, ["5", "5", "7", "7"], "{roster}");
    }
    let moved = "roster = [{ team = 'red', members = ['e@example.edu'] }]";
    desk.write("out/grades.toml", format!("version = 1\nroster_file = 'teams.csv'\n{moved}"));
    assert_eq!(filled(desk.write("out/teams.csv", plain), CANVAS).0, ["5", "5", "7", "5"]);
    let penalty = "points = 40\npenalty = [{ team = 'Blue', points = 1, reason = 'No report' }]";
    desk.write("out/grades.toml", format!("version = 1\nroster_file = 'teams.csv'\n{penalty}"));
    assert_eq!(
        filled(&desk, CANVAS).0,
        ["5", "5", "6", "6"],
        "a team goes by the roster's name too"
    );
}

#[test]
fn no_mark_goes_to_anyone_on_a_guess() {
    let desk = played(&[("lovelaceada_4101_90008_", 5), ("hoppergrace_4102_90108_", 9)]);
    for (rows, warning) in [
        (
            ",ada,red\n,grace,red\n,alan,red",
            "teams.csv:2: the team red is left out: its hand-in could",
        ),
        (",ada,red\nAlan Turing,emmy,red", "teams.csv:3: Alan Turing (emmy) could be Noether"),
        (",ada,red\nAlan Turing,a1,red\nAlan Turing,a2,blue", "and two have it"),
        (",ada,red\n,alan,lovelaceada", "the team lovelaceada is left out"),
    ] {
        let (marks, warnings) = under(&desk, &format!("name,login,team\n{rows}"));
        assert_eq!(marks, ["5", "9", "", ""], "{rows}");
        assert_says(&warnings, warning);
    }
    for (roster, cause) in [
        ("login,team\nada,red\nada,blue", "bad.csv:3: ada is already in red, on line 2"),
        ("name,team\nLovelace, Ada,red", "bad.csv:2: this row has more cells"),
        ("name,email\nAda,a@example.edu", "needs a header with `team`"),
    ] {
        desk.write("bad.csv", roster).ares("grades out --roster bad.csv").refused(2, cause);
    }
}
