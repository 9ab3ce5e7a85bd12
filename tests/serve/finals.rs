//! The deadline, the final, and what its release shows.

use serde_json::{Value, json};

use super::class::{Class, SERVE, SETTINGS, column, course, team, wait_for, zip};
use crate::common::assert_says;

const PAST: &str = "due=2001-01-01+12:00&zone=America/Toronto";

fn marks(class: &Class) -> Value {
    let marks = class.desk.json("grades course/server/results");
    let people = marks["people"].as_array().unwrap().iter();
    people
        .map(|it| (it["name"].as_str().unwrap().split(' ').next().unwrap(), it["mark"].clone()))
        .collect()
}

#[test]
fn the_final_standings_are_those_of_ares_tournament() {
    let desk = course();
    // The seed decides whether the agent starts on the one survivor.
    let lucky = "version = 1\nmap = \"..\"\n[[stack]]\nat = [0, 0]\nlayers = [{ kind = \"survivor\", energy = 90 }]\n";
    desk.write("course/hidden/lucky.toml", lucky);
    desk.write("course/students/curve.toml", "version = 1\ncurve = [[0, 0], [\"greedy\", 100]]\n");
    let Some(class) = Class::start(desk) else { return };
    let (red, blue, green) = (team(2), team(4), zip(&[("agent.py", "def broken(:\n")]));
    class.hand_in("ada", &red);
    class.hand_in("ada", team(5));
    class.post("ada", "/submissions/1/choice", "chosen=true").with(303);
    class.hand_in("grace", &blue);
    class.hand_in("grace", "no zip at all");
    class.hand_in("edsger", &green);
    class.play_the_final();

    let desk = class
        .desk
        .write("class/red.zip", red)
        .write("class/blue.zip", blue)
        .write("class/green.zip", green);
    let by_hand = desk.json("tournament class --config course --out by-hand");
    assert_eq!(column(&by_hand["teams"], "name"), json!(["blue", "red", "green"]));
    for file in ["standings.json", "games.csv"] {
        assert_eq!(
            desk.read(&format!("course/server/results/{file}")),
            desk.read(&format!("by-hand/{file}"))
        );
    }
    desk.ares("verify course/server/results").succeeded();
    assert_says(
        &class.post("ada", "/api/submissions", team(5)).with(403).text(),
        "the final has begun",
    );
    class.post("ada", "/submissions/2/choice", "chosen=true").with(403);
    class.order("/staff/reopen", "");
    class.hand_in("ada", team(5));
}

#[test]
fn without_a_late_rule_the_deadline_ends_handing_in_but_an_extension_outlasts_the_final() {
    let Some(class) = Class::start(course()) else { return };
    class.hand_in("ada", team(1));
    class.hand_in("grace", team(2));
    class.post("staff", "/staff/deadline", "due=03/04/2001&zone=UTC").with(400);
    class.post("staff", "/staff/deadline", "due=2001-01-01&zone=Toronto").with(400);
    class.order("/staff/deadline", PAST);
    assert_eq!(
        class.get("ada", "/api/submissions").json()["deadline"],
        "2001-01-01T12:00:59-05:00"
    );
    assert_says(
        &class.post("ada", "/api/submissions", team(5)).with(403).text(),
        "2001-01-01 12:00",
    );
    class.order("/staff/teams/2/extension", "until=2999-01-01");
    class.play_the_final();
    class.order("/staff/release", "");
    assert_says(&class.get("ada", "/").text(), "20 of 100");
    class.get("grace", "/final/feedback").with(404);

    assert_eq!(marks(&class)["Grace"], Value::Null, "its extension is running");

    class.hand_in("grace", team(4));
    let warnings = class.desk.ares("grades course/server/results").succeeded().stderr;
    assert_says(&warnings, "blue has no mark: its hand-in has changed since the final");
    class.order("/staff/teams/2/extension", "until=");
    assert_says(&class.get("staff", "/staff/final").text(), "has changed for <bdi>blue");
    class.order("/staff/release", "");
    class.get("grace", "/final/feedback").with(404);
    class.play_the_final();
    class.order("/staff/release", "");
    assert_says(&class.get("grace", "/").text(), "80 of 100");
}

#[test]
fn late_work_costs_what_the_courses_rule_says_here_and_in_ares_grades() {
    let desk = course();
    let rule = "version = 2\n[late]\ndue = \"2001-01-01\"\ntime_zone = \"Asia/Tokyo\"\npoints_per_day = 0.001\n\
                [[extension]]\nteam = \"green\"\nuntil = \"2001-01-03\"\nreason = \"Illness\"\n";
    desk.write("course/grades.toml", rule.replace("time_zone", "# time_zone"));
    desk.ares(SERVE).refused(2, "needs the course's `time_zone`");
    desk.write("course/grades.toml", rule);
    let Some(class) = Class::start(desk) else { return };
    class.order("/staff/teams/2/extension", "until=2999-01-01");
    let receipts = ["ada", "grace"].map(|who| class.hand_in(who, team(5)));
    assert_eq!(column(&json!(receipts), "late"), json!([true, false]));
    class.post("staff", "/api/teams/3/submissions?received=2001-01-02", team(5)).with(201);
    let day = receipts[0]["received"].as_str().unwrap();
    assert!(day.ends_with("+09:00"), "{day}");
    class.play_the_final();
    let late = marks(&class)["Ada"].as_f64().unwrap();
    assert!((1.0..91.0).contains(&late), "more than 9,000 days are late, but the mark is {late}");
    assert_eq!(marks(&class), json!({ "Ada": late, "Alan": late, "Grace": null, "Edsger": 100.0 }));

    let file = "course/server/results/grades.toml";
    let overriding =
        "[[override]]\nperson = \"alan@example.edu\"\nmark = 55\nreason = \"Appeal\"\n";
    class.desk.write(file, class.desk.read(file) + overriding);
    class.order("/staff/teams/2/extension", "until=");
    class.play_the_final();
    assert_eq!(marks(&class), json!({ "Ada": late, "Alan": 55.0, "Grace": late, "Edsger": 100.0 }));
    class.order("/staff/release", "");
    assert_says(&class.get("ada", "/").text(), &format!("{late} of 100"));
    assert_says(&class.get("alan", "/").text(), "55 of 100");
    let for_staff = class.get("staff", "/staff/final").text();
    assert_says(&for_staff, "55 of 100 <span class=\"quiet small\"><bdi>Alan");
    for page in ["/", "/final/feedback"].map(|path| class.get("ada", path).with(200).text()) {
        assert!(!page.contains("55 of") && !page.contains("Appeal"), "{page}");
    }
}

#[test]
fn a_release_shows_no_hidden_world_unless_the_course_reveals_them() {
    let Some(class) = Class::start(course()) else { return };
    class.hand_in("ada", team(2));
    class.hand_in("grace", team(3));
    class.play_the_final();
    class.get("ada", "/final/feedback").with(404);
    let watchable = |who: &str| {
        let pages = std::fs::read_dir(class.desk.path("course/server/results/watch")).unwrap();
        let pages = Vec::from_iter(
            pages.map(|page| format!("/watch/{}", page.unwrap().file_name().display())),
        );
        assert_eq!(pages.len(), 2);
        Vec::from_iter(pages.into_iter().filter(|page| class.get(who, page).status == 200))
    };
    class.order("/staff/release", "");
    let feedback = class.get("ada", "/final/feedback").with(200).text();
    assert_says(&feedback, "40 of 100");
    for secret in ["vault", "I save", ">blue<", "424242424242"] {
        assert!(!feedback.contains(secret), "{secret}");
    }
    assert!(watchable("ada").is_empty());

    class.desk.write("course/tournament.toml", format!("{SETTINGS}reveal = true\n"));
    class.play_the_final();
    assert!(watchable("ada").is_empty());
    class.order("/staff/release", "");
    assert_says(&class.get("ada", "/final/feedback").text(), "vault");
    let (red, blue) = (watchable("ada"), watchable("grace"));
    assert!(red.len() == 1 && blue.len() == 1 && red != blue, "{red:?} {blue:?}");
    class.order("/staff/reopen", "");
    assert!(watchable("ada").is_empty());
}

#[test]
fn staff_hand_in_for_a_team_and_a_release_after_a_sheet_shows_the_present_marks() {
    let Some(class) = Class::start(course()) else { return };
    class.order("/staff/deadline", PAST);
    let upload = |time: &str| {
        class.post("staff", &format!("/api/teams/1/submissions?received={time}"), team(2))
    };
    assert_says(&upload("").with(400).text(), "say when the team sent it");
    assert_says(&upload("2999-01-01").with(400).text(), "has not come yet");
    let receipt = upload("2001-01-01+11:30").with(201).json();
    assert_eq!(receipt["received"], "2001-01-01T11:30:00-05:00");
    assert_eq!((&receipt["late"], &receipt["counts"]), (&json!(false), &json!(true)));
    assert_says(&class.get("staff", "/staff/term").text(), "handed in submission 1 for red");

    class.play_the_final();
    let export = "Student,ID,SIS Login ID,A1 (77)\nPoints Possible,,,50\nAda,1,ada@example.edu,\n";
    class.desk.write("export.csv", export);
    class.desk.ares("grades course/server/results --sheet export.csv").succeeded();
    let released_as = |mark: &str| {
        class.order("/staff/release", "");
        for page in ["/", "/final/feedback"] {
            assert_says(&class.get("ada", page).text(), mark);
        }
    };
    released_as("20 of 50");
    let file = "course/server/results/grades.toml";
    let appeal = "[[override]]\nteam = 'red'\nmark = 90\nreason = 'Appeal'\n";
    class.desk.write(file, class.desk.read(file) + appeal);
    assert_says(&class.post("staff", "/staff/release", "").with(409).text(), "points = 50");
    assert_says(&class.get("ada", "/").text(), "20 of 50");
    class.desk.write(file, format!("points = 100\n{}", class.desk.read(file)));
    released_as("45 of 50");
    for part in ["has old marks, or none, for red", "45 of 50"] {
        assert_says(&class.get("staff", "/staff/final").text(), part);
    }
}

#[test]
fn an_override_for_a_team_that_handed_in_nothing_reaches_its_members() {
    let Some(class) = Class::start(course()) else { return };
    class.hand_in("grace", team(2));
    class.play_the_final();
    let warnings = class.desk.ares("grades course/server/results").succeeded().stderr;
    assert_says(&warnings, "has no mark: no hand-in was found for their team red");

    let file = "course/server/results/grades.toml";
    let ruling = "[[override]]\nteam = 'Red'\nmark = 7\nreason = 'Oral exam'\n";
    class.desk.write(file, class.desk.read(file) + ruling);
    assert_eq!(marks(&class), json!({ "Ada": 7.0, "Alan": 7.0, "Grace": 40.0, "Edsger": null }));
    class.order("/staff/release", "");
    for (who, page) in [("ada", "/"), ("staff", "/staff/final"), ("staff", "/staff/teams/1")] {
        assert_says(&class.get(who, page).text(), "7 of 100");
    }
    for who in ["grace", "edsger"] {
        assert!(!class.get(who, "/").text().contains("7 of 100"));
    }
}

#[test]
fn only_the_last_two_ladders_keep_their_games() {
    let Some(class) = Class::start(course()) else { return };
    class.hand_in("ada", team(1));
    class.settle();
    class.hand_in("ada", team(2));
    for _ in 0..2 {
        class.settle();
        class.order("/staff/ladder", "");
    }
    class.settle();
    let is_kept = |ladder: u8| class.desk.path(&format!("course/server/ladders/{ladder}")).exists();
    wait_for(|| (!is_kept(1)).then_some(()));
    assert!(is_kept(2) && is_kept(3));
    let page = class.get("ada", "/submissions/1").text();
    assert_says(&page, "score on an earlier ladder");
    assert_says(&page, "no longer has the games");
}
