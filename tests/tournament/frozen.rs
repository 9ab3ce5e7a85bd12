//! Results folders that each version wrote. Each archive has `class`, `hidden` and `results`.

use std::fs;
use std::process::Command;

use serde_json::Value;

use super::damage::{edit, find, flip_a_bit, lose_run_bits};
use super::{games, team};
use crate::common::{Desk, Ran, assert_says, repo};

const VERSIONS: [u32; 2] = [1, 2];
const FULL_COMMAND: &str =
    "tournament class --worlds hidden --agents 1 --rounds 3 --sandbox auto --out results";

fn archive(version: u32) -> String {
    repo(&format!("tests/tournament/fixtures/class-{version}.tar.gz"))
}

fn tar(desk: &Desk, arguments: &[&str]) {
    let output = Command::new("tar").args(arguments).current_dir(desk.root()).output();
    Ran::from(output.unwrap()).succeeded();
}

fn unpacked(version: u32) -> Desk {
    let desk = Desk::new();
    tar(&desk, &["-xzf", &archive(version)]);
    desk
}

#[track_caller]
fn assert_scores(standings: &Value) {
    let score = |name| team(standings, name)["score"].as_f64().unwrap();
    assert_eq!(["built", "plain", "broken", "crashing"].map(score), [1.0, 0.25, 0.0, 0.0]);
    assert_eq!(team(standings, "held")["held"], true);
}

#[test]
fn each_version_is_verified_graded_and_given_more_seeds() {
    for version in VERSIONS {
        for more in ["tournament --out results", FULL_COMMAND] {
            let desk = unpacked(version);
            lose_run_bits(&desk.path("results"));
            let before = games(&desk, "results");
            assert_scores(&desk.json("verify results"));
            let marks = desk.json("grades results");
            assert_eq!(
                ["built", "plain"].map(|it| team(&marks, it)["mark"].clone()),
                [100.0, 25.0]
            );

            let ran = desk.ares(&format!("{more} --seeds 3")).succeeded();
            assert_says(&ran.stderr, "9 games, 6 to play");
            let after = games(&desk, "results");
            assert!(
                before.iter().all(|old| after.iter().any(|new| new["replay"] == old["replay"]))
            );
            assert_scores(&desk.json("verify results"));
        }
        let desk = unpacked(version);
        assert_says(
            &desk.ares("tournament --out results").succeeded().stderr,
            "3 games, 0 to play",
        );
        assert_scores(&desk.json("verify results"));
    }
}

#[test]
fn version_1_has_no_checksums_and_is_still_checked() {
    let plan = "results/plan.json";
    let cases = [
        ("games", "a.json", "\"score\":1", "\"score\":4", "3622d7fae92cbae46602276a", true),
        ("worlds", "heap.toml", "90", "80", "heap.toml is missing or was changed", true),
        ("submissions", "source", "SAVE_SURV", "SLEEP", "the stored submission of built", false),
        ("", plan, "\"people\": 4", "\"people\": 2", "plan.json was changed", false),
        ("", plan, "\"decay\": 1", "\"decay\": 2", "plan.json was changed", false),
        ("", plan, "\"share\"", "\"raw\"", "plan.json was changed", false),
        ("", plan, "\"hidden\": [", "", "plan.json:", false),
    ];
    for (folder, ending, from, to, refusal, mends_itself) in cases {
        let desk = unpacked(1);
        edit(&find(&desk, &format!("results/{folder}"), ending), from, to);
        let ran = desk.ares("grades results");
        assert_ne!(ran.code, Some(0), "{to}");
        assert_says(&ran.stderr, refusal);
        assert_eq!(desk.ares("tournament --out results").code == Some(0), mends_itself, "{to}");
        assert_scores(&desk.json(&format!("{FULL_COMMAND} --seeds 1")));
        assert_eq!(games(&desk, "results")[0]["seed"], "4727316483211300");
    }
    let desk = unpacked(1);
    flip_a_bit(&find(&desk, "results/games", ".ares"));
    desk.ares("grades results").refused(2, "the file is damaged");
    assert_says(&desk.ares("tournament --out results").succeeded().stderr, "3 games, 1 to play");
}

#[test]
fn games_of_version_1_that_an_edited_copy_may_have_played_are_played_again() {
    let desk = unpacked(1);
    edit(&find(&desk, "results/submissions", "source"), "SAVE_SURV", "SLEEP");
    let ran = desk.ares(&format!("{FULL_COMMAND} --seeds 1")).succeeded();
    assert_says(&ran.stderr, "3 games, 1 to play");
}

/// Its team reaches the survivor with the 50 energy of `--set`, and not with the world's own 3.
#[test]
fn a_folder_in_which_the_worlds_energy_won_goes_on_so() {
    let desk = Desk::new();
    tar(&desk, &["-xzf", &repo("tests/tournament/fixtures/class-1-energy.tar.gz")]);
    let command = "tournament class --worlds hidden --agents 1 --rounds 4 --sandbox auto \
                   --set energy.initial=50";
    for (out, score) in [("results", 0.0), ("fresh", 1.0)] {
        for seeds in [1, 2] {
            let standings = desk.json(&format!("{command} --seeds {seeds} --out {out}"));
            assert_eq!(team(&standings, "walker")["score"], score, "{out}");
        }
        assert_eq!(team(&desk.json(&format!("verify {out}")), "walker")["score"], score);
    }
}

/// The archive has a course, a class server's download, their results with grades and compared
/// code, a world with each newer key and its replay, and what the release printed of these.
#[test]
fn a_course_of_release_0_2_0_gives_the_marks_that_it_gave() {
    let desk = Desk::new();
    tar(&desk, &["-xzf", &repo("tests/tournament/fixtures/course-0.2.0.tar.gz")]);
    let printed = |file| serde_json::from_str::<Value>(&desk.read(file)).unwrap();
    let marks = |grades: Value| ["early", "late"].map(|name| team(&grades, name)["mark"].clone());
    let given = marks(printed("marks.json"));
    assert!(given[0].as_f64() > given[1].as_f64(), "the late team lost points: {given:?}");

    desk.ares("verify results").succeeded();
    assert_eq!(marks(desk.json("grades results")), given);
    let again = "tournament class --config course --earlier earlier --sandbox auto --out results";
    assert_says(&desk.ares(again).succeeded().stderr, ", 0 to play");
    assert_eq!(marks(desk.json("grades results")), given);

    for game in ["verify game.ares", "run world.toml --rules rules.toml --team builtin:idle"] {
        assert_eq!(desk.json(game)["digest"], printed("game.json")["digest"], "{game}");
    }
}

/// Run it by name, with `--ignored`. Then add the version to `VERSIONS`.
#[test]
#[ignore = "writes the fixture of the present version"]
fn freeze_the_present_version() {
    let (desk, version) = (unpacked(1), ares_grader::plan::VERSION as u32);
    if VERSIONS.contains(&version) {
        return eprintln!("version {version} is frozen, and stays as it is");
    }
    fs::remove_dir_all(desk.path("results")).unwrap();
    assert_scores(&desk.json(&format!("{FULL_COMMAND} --seeds 1")));
    let pages = ["--exclude=*.html", "--exclude=feedback", "--exclude=watch"];
    let contents = ["-czf", &archive(version), "class", "hidden", "results"];
    tar(&desk, &[&["--owner=0", "--group=0", "--numeric-owner"], &pages[..], &contents].concat());
}

#[test]
fn the_stored_marks_and_a_servers_unfinished_teams_are_read() {
    let desk = unpacked(2);
    let fixture =
        |name: &str| fs::read(repo(&format!("tests/tournament/fixtures/{name}"))).unwrap();
    desk.write("results/backups/marks.json", fixture("marks-1.json"));
    desk.ares("tournament --out results").succeeded();
    let page = format!("results/feedback/{}.html", ares_grader::text::slug("plain"));
    assert_says(&desk.read(&page), "25 of 100");

    let marks =
        desk.write("results/unfinished.json", fixture("unfinished-1.json")).json("grades results");
    let mark = |name| team(&marks, name)["mark"].as_f64();
    assert_eq!(["built", "plain", "broken"].map(mark), [None, None, Some(0.0)]);
}
