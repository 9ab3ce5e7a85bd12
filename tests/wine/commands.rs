//! The commands of students and instructors, beside `ares run`.

use serde_json::Value;

use super::{Wine, desk};
use crate::common::{Desk, assert_says};
use crate::game::stage::LANE;
use crate::serve::class::{self, Class};

/// A student's folder: rules, one practice world, and the starter as `my team`.
pub fn course() -> Desk {
    let desk = desk();
    desk.write("world_rules.toml", "version = 1\r\ngame.rounds = 12\r\ngame.agents = 2\r\n");
    desk.write("worlds/lane.toml", LANE).windows("new 'my team'").succeeded();
    desk
}

#[test]
#[ignore = "needs Wine"]
fn a_student_checks_scores_and_compares_a_team() {
    let desk = course();
    let checked = desk.windows("check 'my team'").succeeded().stdout;
    assert_says(&checked, "The team passes.");
    assert_says(&checked, "Windows has no sandbox");
    for command in ["score 'my team'", "compare builtin:idle 'my team'"] {
        let figures = |text: String| {
            let lines =
                text.lines().filter(|line| !line.contains(".ares") && !line.contains("CPU"));
            Vec::from_iter(lines.map(str::to_owned))
        };
        let [on_linux, on_windows] = [Desk::ares, Desk::windows]
            .map(|run| run(&desk, &format!("{command} --seeds 2 --replays games")).succeeded());
        assert_eq!(figures(on_windows.stdout), figures(on_linux.stdout));
    }
}

#[test]
#[ignore = "needs Wine"]
fn a_replay_is_replaced_viewed_and_run_again() {
    let desk = course();
    desk.write("game.ares", "old").write("game.html", "old");
    let game = desk.windows_game(r"'worlds\lane.toml' --team '.\my team\' --replay game.ares");
    // No shell expands this pattern.
    assert_eq!(desk.windows_json("verify ga*.ares")["digest"], game["digest"]);
    desk.windows("view game.ares --html game.html").succeeded();
    assert_says(&desk.read("game.html"), "</script>");
    desk.windows("rerun game.ares --agent 2 --team 'my team'").succeeded();
    desk.windows("view game.ares --html GAME.ARES").refused(2, "own inputs");
}

#[test]
#[ignore = "needs Wine"]
fn an_instructor_gets_the_same_world_course_and_study() {
    let [linux, windows] = [desk(), desk()];
    let study = "study --rules path --seeds 1 --vary energy.upkeep=1 --html study.html";
    for command in [
        "world new town.toml --family town --seed 3",
        "course c --assignment path --secret 123456789012345",
        study,
    ] {
        linux.ares(command).succeeded();
        windows.windows(command).succeeded();
    }
    assert_eq!(windows.read("town.toml"), linux.read("town.toml"));
    assert_eq!(windows.read("study.html"), linux.read("study.html"));
    let differences = std::process::Command::new("diff")
        .arg("-r")
        .args([&linux, &windows].map(|desk| desk.path("c")))
        .output()
        .unwrap();
    assert!(differences.status.success(), "{}", String::from_utf8_lossy(&differences.stdout));
    windows.windows("world check town.toml").succeeded();
}

#[test]
#[ignore = "needs Wine"]
fn the_doctor_tries_the_meter_and_the_starters_and_says_that_there_is_no_sandbox() {
    let desk = desk();
    let checkup = desk.windows_json("doctor");
    // Wine keeps no account of a job's time.
    assert_eq!(checkup["meter"]["name"], "process-tree");
    assert_eq!(checkup["accuracy"]["meter_works"], true, "{checkup:#}");
    assert_says(checkup["sandbox"]["gaps"][0].as_str().unwrap(), "Windows has no sandbox");
    assert_eq!(checkup["fit_for_grading"], false);
    let starters = checkup["starters"].as_array().unwrap().iter();
    let unplayed = starters.filter(|it| it["state"] != "played").map(|it| &it["language"]);
    assert_eq!(Vec::from_iter(unplayed), [&Value::from("rust")], "{checkup:#}");
    desk.windows("run --sandbox require").refused(1, "Windows has no sandbox");
}

#[test]
#[ignore = "needs Wine"]
fn a_team_is_handed_in_to_a_server_on_linux_and_scored_there() {
    let (class, desk) = (Class::start(class::course()).unwrap(), desk());
    desk.windows("new 'my équipe'").succeeded();
    desk.write("my équipe/parts/empty.py", "");
    let link = &class.links["grace"];
    desk.windows(&format!("submit 'my équipe' --to '{link}'")).succeeded();
    class.settle();
    let listed = desk.windows_json(&format!("submit --to '{link}'"));
    assert_eq!(listed["submissions"][0]["state"], "scored", "{listed:#}");
    assert!(class.history("grace", "score")[0].as_f64().unwrap() > 0.0);
}
