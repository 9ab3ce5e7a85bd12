//! Penalties by the day, and extensions. Each team earns 20 before them.

use super::{CANVAS, filled, play, played, saving};
use crate::common::{Desk, assert_says};

fn late<'a>(desk: &'a Desk, keys: &str) -> &'a Desk {
    desk.write("out/grades.toml", format!("version = 1\npoints = 40\n[late]\n{keys}"))
}

#[test]
fn brightspace_times_with_extensions_for_a_team_and_a_person() {
    let desk = played(&[
        ("1-9 - Ada Lovelace - Nov 1, 2026 1204 AM/", 20),
        ("2-9 - Grace Hopper - Nov 2, 2026 900 AM/", 20),
        ("3-9 - Alan Turing - Nov 3, 2026 900 AM/", 20),
        ("mailed/", 20),
    ]);
    desk.write("out/grades.toml", include_str!("../fixtures/grades/grades-v1-late.toml"));
    desk.write("out/teams.csv", "name,email,team\nAlan Turing,,x\nEmmy Noether,emmy@example.edu,x");
    assert_eq!(filled(&desk, CANVAS).0, ["20", "18", "14", "18"]);
    let table = desk.ares("grades out").succeeded().stdout;
    assert_says(&table, "less 30% of 20: 3 days late, handed in 2026-11-03 09:00");
    assert_says(&table, "20% of 20 back for an extension: Travel (line 17)");

    let ran = late(&desk, "due = '2026-10-31'\npoints_per_day = 1").ares("grades out");
    assert_says(&ran.stderr, "mailed has no mark: nothing says when it was handed in");
    for (keys, cause) in [
        ("points_per_day = 1", "needs `due`"),
        ("due = '01/11/2026'\npoints_per_day = 1", "grades.toml:4: \"01/11/2026\" is no date"),
        ("time_zone = 'Toronto'\npoints_per_day = 1", "no time zone is named"),
    ] {
        late(&desk, keys).ares("grades out").refused(2, cause);
    }
}

#[test]
fn a_late_report_does_not_make_the_code_late() {
    let desk = Desk::new();
    let attempt = |who: &str, time: &str| format!("class/A1_{who}_attempt_2026-{time}_");
    desk.write(&(attempt("ada", "10-31-23-59-40") + "agent.sh"), saving(20));
    desk.write(&(attempt("ada", "11-05-10-00-00") + "report.pdf"), "%PDF");
    desk.write(&(attempt("grace", "10-30-10-00-00") + "agent.sh"), saving(5));
    desk.write(&(attempt("grace", "11-01-00-00-00") + "agent.sh"), saving(20));
    play(&desk, "class");
    late(&desk, "due = 'October 31, 2026 at 11:59 pm'\npoints_per_day = 3");
    assert_eq!(filled(&desk, CANVAS).0, ["20", "17", "", ""]);
}

#[test]
fn gradescopes_times_are_read_in_the_courses_zone() {
    let (desk, mut metadata) = (Desk::new(), String::new());
    // Toronto's clocks go back on 1 November, so that day has 25 hours.
    let times = ["10-31 20:59:30.5 -07:00", "11-02 04:30:00.0 Z", "11-02 05:00:00.0 Z"];
    for (login, time) in ["ada", "grace", "alan"].iter().zip(times) {
        desk.write(&format!("class/submission_{login}/agent.sh"), saving(20));
        metadata += &format!(
            "submission_{login}:\n  :submitters:\n  - :email: {login}\n  :created_at: 2026-{time}\n"
        );
    }
    play(desk.write("class/submission_metadata.yml", metadata), "class");
    let keys = "due = 2026-10-31\npoints_per_day = 1\n";
    late(&desk, keys).ares("grades out").refused(2, "needs the course's `time_zone`");
    late(&desk, &format!("{keys}time_zone = 'America/Toronto'"));
    assert_eq!(filled(&desk, CANVAS).0, ["20", "19", "18", ""]);
}

#[test]
fn moodles_times_come_from_its_sheet() {
    let folder = |who: &str| format!("{who}_assignsubmission_file/");
    let desk = played(&[(&folder("Ada_1"), 20), (&folder("Grace_2"), 20), (&folder("Alan_3"), 20)]);
    let sheet = "Identifier,Full name,Grade,Maximum grade,Last modified (submission)\n\
        Participant 1,Ada,@@,40,\"Saturday, 31 October 2026, 11:59 PM\"\n\
        Participant 2,Grace,@@,40,\"Monday, 2 November 2026, 12:10 AM\"\n\
        Participant 3,Alan,@@,40,02/11/26 10:00\n";
    let (marks, warnings) = filled(late(&desk, "due = 2026-10-31\npoints_per_day = 1"), sheet);
    assert_eq!(marks, ["20", "18", ""]);
    assert_says(&warnings, "Alan (3) has no mark: the sheet's \"02/11/26 10:00\" is no date");
}

#[test]
fn canvas_days_are_given_by_hand_and_never_guessed() {
    let desk = played(&[
        ("lovelaceada_4101_90008_", 20),
        ("hoppergrace_LATE_4102_90108_", 20),
        ("turingalan_LATE_4103_90208_", 20),
    ]);
    let warnings = desk.ares("grades out").succeeded().stderr;
    assert_says(&warnings, "has no rule for it: hoppergrace (4102), turingalan (4103)");
    late(&desk, "percent_per_day = 10\n[late.days]\nhoppergrace = 2");
    let (marks, warnings) = filled(&desk, CANVAS);
    assert_eq!(marks, ["20", "16", "", ""]);
    assert_says(&warnings, "turingalan (4103) has no mark: the download says that it is late, but");
}

#[test]
fn the_same_code_again_with_a_report_is_not_late() {
    let desk = Desk::new();
    let attempt = |who: &str, time: &str| format!("class/A1_{who}_attempt_2026-{time}-10-00-00_");
    for (who, again) in [("ada", 20), ("grace", 21)] {
        desk.write(&(attempt(who, "10-31") + "agent.sh"), saving(20));
        desk.write(&(attempt(who, "11-01") + "agent.sh"), saving(again));
        desk.write(&(attempt(who, "11-01") + "report.pdf"), "%PDF");
    }
    play(&desk, "class");
    late(&desk, "due = 2026-10-31\npoints_per_day = 3");
    assert_eq!(filled(&desk, CANVAS).0, ["20", "18", "", ""]);
}

#[test]
fn moodles_one_time_costs_nothing_until_it_is_known_to_be_the_codes() {
    let folder = |who: &str| format!("class/{who}_assignsubmission_file/");
    let desk = Desk::new();
    for who in ["Ada_1", "Grace_2", "Alan_3"] {
        desk.write(&(folder(who) + "agent.sh"), saving(20));
    }
    desk.write(&(folder("Ada_1") + "report.pdf"), "%PDF");
    desk.write(&(folder("Grace_2") + "report.pdf"), "%PDF");
    desk.write("class/Alan_3_assignsubmission_onlinetext/onlinetext.html", "Sorry");
    play(&desk, "class");
    let sheet = "Identifier,Full name,Grade,Maximum grade,Last modified (submission)\n\
        Participant 1,Ada,@@,40,31 October 2026 11:59 PM\n\
        Participant 2,Grace,@@,40,2 November 2026 9:00 AM\n\
        Participant 3,Alan,@@,40,2 November 2026 9:00 AM\n";
    let rule = "due = 2026-10-31\npoints_per_day = 1";
    let (marks, warnings) = filled(late(&desk, rule), sheet);
    assert_eq!(marks, ["20", "", ""]);
    assert_says(&warnings, "Grace (2) has no mark: its last upload is 2 days late, but that may");
    late(&desk, &format!("{rule}\ndays = {{ Grace = 0, Alan = 2 }}"));
    assert_eq!(filled(&desk, sheet).0, ["20", "20", "18"]);

    desk.write("out/grades.toml", FLAT);
    desk.ares("grades out").refused(2, "Moodle marks no team as late");
}

const FLAT: &str =
    "version = 2\npoints = 40\npenalty = [{ late = true, points = 5, reason = 'Late' }]";

#[test]
fn a_new_canvas_download_keeps_what_the_earlier_one_showed() {
    let early = ["lovelaceada_4101_90008_", "hoppergrace_4102_90108_", "turingalan_4103_90208_"];
    let desk = played(&early.map(|prefix| (prefix, 20)));
    desk.write("again/lovelaceada_LATE_4101_91008_report.pdf", "%PDF");
    desk.write("again/hoppergrace_LATE_4102_91108_agent.sh", saving(20));
    desk.write("again/hoppergrace_LATE_4102_91109_report.pdf", "%PDF");
    desk.write("again/turingalan_LATE_4103_91208_agent.sh", saving(21));
    desk.write("out/grades.toml", FLAT);
    for _ in 0..2 {
        play(&desk, "again");
        assert_eq!(filled(&desk, CANVAS).0, ["20", "20", "16", ""]);
    }
}
