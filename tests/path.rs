//! The path assignment, from `ares course` to the marks.
#![cfg(target_os = "linux")]

use crate::common::{Desk, assert_says};
use ares_grader::text::slug;
use serde_json::{Value, json};

const SECRET: &str = "--secret 918273645546372";
const SEEKER: &str = include_str!("path/seeker.py");

/// The course `a1`, and a class in which each team began with the course's stub.
fn course_and_class(assignment: &str) -> Desk {
    let desk = Desk::new();
    desk.ares(&format!("course a1 --assignment {assignment} {SECRET}")).succeeded();
    for team in ["stub", "fewest", "cheapest"] {
        desk.ares(&format!("new a1/class/{team}")).succeeded();
    }
    // Of all ways of fewest steps it takes the cheapest, so no other tie-breaking does better.
    desk.write("a1/class/fewest/agent.py", SEEKER.replace("PRICE = 0", "PRICE = 10**6"));
    desk.write("a1/class/cheapest/agent.py", SEEKER);
    desk
}

fn grades(desk: &Desk) -> Value {
    desk.ares("tournament a1/class --out a1/results --seeds 1 --sandbox auto").succeeded();
    desk.json("grades a1/results")
}

fn team<'a>(grades: &'a Value, name: &str) -> &'a Value {
    grades["teams"].as_array().unwrap().iter().find(|team| team["name"] == name).unwrap()
}

#[test]
fn the_stub_earns_0_fewest_steps_50_and_the_cheapest_path_100() {
    let desk = course_and_class("path");
    let grades = grades(&desk);
    let marks = ["stub", "fewest", "cheapest"].map(|name| &team(&grades, name)["mark"]);
    assert_eq!(marks, [0.0, 50.0, 100.0]);
    assert_eq!(team(&grades, "cheapest")["score"], 1.0);
    assert!(team(&grades, "fewest")["score"].as_f64().unwrap() <= 0.7);
    assert!(!grades["warnings"].to_string().contains("path finder"), "{grades}");
    assert_says(&grades["warnings"].to_string(), "for keeping the starter agent, stub gets 0");

    let feedback = desk.read(&format!("a1/results/feedback/{}.html", slug("fewest")));
    assert_says(&feedback, "and the cheapest rescue takes");

    let expected = desk.json("score a1/class/fewest --seeds 1 --replays games");
    assert_eq!(expected["mark"], 50.0);
    let game = &expected["games"][0];
    let played = &desk.json(&format!("verify {}", game["replay"]))["teams"][0];
    assert_eq!(game["energy"], played["energy"]);
    let [least, spent] = ["least", "spent"].map(|key| played["energy"][key].as_u64().unwrap());
    assert_eq!(game["points"], 10_000 * least / spent);
}

#[test]
fn with_hidden_costs_an_agent_that_looks_and_plans_again_earns_100() {
    let grades = grades(&course_and_class("hidden-path"));
    assert_eq!([&team(&grades, "stub")["mark"], &team(&grades, "cheapest")["mark"]], [0.0, 100.0]);
    assert!(team(&grades, "fewest")["mark"].as_f64().unwrap() <= 70.0, "{grades}");
}

#[test]
fn the_full_sdks_path_finder_fails_the_check_and_is_reported_as_a_copy() {
    let desk = Desk::new();
    desk.ares("new full").succeeded();
    desk.write("a1/world_rules.toml", "version = 1\nextends = 'path'");
    desk.ares("world new a1/terrain-1.toml --seed 1").succeeded();
    for team in ["honest", "borrower"] {
        desk.ares(&format!("new a1/class/{team}")).succeeded();
        desk.write(&format!("a1/class/{team}/agent.py"), SEEKER);
    }
    desk.write("a1/class/borrower/tools.py", desk.read("full/ares.py").replace("frontier", "todo"));
    assert_eq!(desk.json("check a1/class/honest")["problems"], json!([]));
    let checked = desk.ares("check a1/class/borrower");
    assert_eq!(checked.code, Some(1));
    assert_says(&checked.stdout, "path finder");
    assert_says(&checked.stdout, "of tools.py");

    let world = "--worlds a1/terrain-1.toml --seeds 1 --sandbox auto";
    desk.ares(&format!("tournament a1/class --out a1/results {world}")).succeeded();
    let warnings = desk.json("grades a1/results")["warnings"].to_string();
    assert_says(&warnings, "borrower handed in a copy of the full SDK's path finder");
    assert!(!warnings.contains("honest handed in a copy"), "{warnings}");
    assert_says(&desk.read("a1/results/report.html"), "a copy of the full SDK’s path finder");
}

#[test]
fn the_next_course_keeps_the_form_or_takes_the_rules_of_its_own_assignment() {
    let desk = Desk::new();
    let rules = |of: &str| desk.json(&format!("rules show --rules {of}"));
    desk.ares("course a1 --assignment hidden-path").succeeded();
    desk.ares("course again --like a1").succeeded();
    assert_eq!(rules("again/students/world_rules.toml"), rules("hidden-path"));
    assert_ne!(desk.read("again/hidden/terrain-1.toml"), desk.read("a1/hidden/terrain-1.toml"));

    let ran = desk.ares("course a2 --like a1 --assignment puzzles").succeeded();
    assert_says(&ran.stderr, "the rules and the curve are not carried over");
    assert_eq!(rules("a2/students/world_rules.toml"), rules("ares-2002"));
    assert!(!desk.read("a2/students/curve.toml").contains("cheapest-path"));
    desk.ares("course a3 --like a2 --assignment path").succeeded();
    assert_eq!(rules("a3/students/world_rules.toml"), rules("path"));

    let handout = desk.read("a3/students/HANDOUT.md");
    assert_says(&handout, "the least energy over the energy that your agent spent");
    assert!(!handout.contains("Talking") && !handout.contains("tutorial"), "{handout}");
}

#[test]
fn rules_that_would_spoil_the_assignment_are_refused() {
    let desk = Desk::new();
    for (flags, cause) in [
        ("--assignment path --set game.agents=2", "for a lone agent"),
        ("--assignment path --rules aegis", "score.by_energy is off"),
        ("--assignment path --set score.alive=1", "points are whole numbers"),
        ("--assignment path --set energy.initial=10", "the agent starts with 10"),
        ("--assignment hidden-path --set energy.action=0", "observe them for nothing"),
        ("--assignment puzzles --rules path", "score.by_energy is on"),
    ] {
        desk.ares(&format!("course a1 {flags}")).refused(2, cause);
        assert!(!desk.path("a1").exists());
    }
}

#[test]
fn a_folder_that_is_taken_is_refused_before_the_rules_are_tried() {
    let desk = Desk::new();
    desk.write("a1/tournament.toml", "").write("file", "");
    for folder in ["a1", "file", "file/a1"] {
        desk.ares(&format!("course {folder} --set game.agents=1")).refused(2, "already there");
    }
}

#[test]
fn world_check_gives_the_least_energy_and_warns_of_a_world_where_nobody_can_score() {
    let desk = Desk::new();
    desk.write(
        "far.toml",
        "version = 1\nmap = '. . .'\ncosts = '1 4 2'\nstarts = [{ at = [0, 0] }]\n\
         [[stack]]\nat = [0, 2]\nlayers = [{ kind = 'survivor', energy = 2 }]\n",
    );
    let checked = desk.json("world check far.toml --rules path");
    assert_eq!([&checked["least_energy"], &checked["warnings"]], [&json!(6), &json!([])]);
    let ran = desk.ares("world check far.toml").succeeded();
    assert_says(&ran.stdout, "nobody can score, with 1 warning");
    assert_says(&ran.stderr, "no team can score here");
}

#[test]
fn under_its_rules_a_game_and_a_study_default_to_terrains_and_its_teams() {
    let desk = Desk::new();
    let ran = desk.ares("run --rules path").succeeded();
    assert_says(&ran.stdout, "terrain, seed 1");
    assert_says(&ran.stdout, "Team cheapest-path scored 10000");
    assert_says(&ran.stdout, "the least possible for the rescue is");
    let study = desk.json("study --rules path --seeds 1 --vary energy.upkeep=1");
    assert_eq!(study["findings"][0]["name"], "terrain");
    assert_says(&study["teams"].to_string(), "fewest-steps");
}

#[test]
fn the_warning_of_too_little_energy_goes_by_the_energy_that_the_game_will_have() {
    let desk = Desk::new();
    desk.ares("world new land.toml --rules path --seed 1").succeeded();
    desk.write("poor.toml", format!("energy = 3\n{}", desk.read("land.toml")));
    let warns = |world_and_flags: &str| {
        let ran = desk.ares(&format!("world check {world_and_flags} --rules path"));
        (ran.stdout + &ran.stderr).contains("the agent starts with 3")
    };
    assert!(warns("poor.toml") && warns("land.toml --set energy.initial=3"));
    assert!(!warns("poor.toml --set energy.initial=1000"));
}
