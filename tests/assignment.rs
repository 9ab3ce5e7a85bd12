//! `ares course`, the anchors of its curve, and `ares score`.
#![cfg(target_os = "linux")]

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::common::{Desk, assert_says};
use serde_json::{Value, json};

const SECRET: &str = "--secret 918273645546372";
const ANCHORS: [&str; 3] = ["builtin:starter", "builtin:silent", "builtin:champion"];
const TOURNAMENT: &str = "tournament class --config spring --out results --seeds 1 --sandbox auto";

/// Two people lie under the start.
const CELLAR: &str = r#"version = 1
rounds = 6
map = ".."
starts = [{ at = [0, 0] }]
[[stack]]
at = [0, 0]
layers = [{ kind = "survivor", energy = 90 }, { kind = "survivor", energy = 90 }]
"#;

const SAVES_ONE: &str = "set -- SAVE_SURV\necho CONNECT\nwhile read -r line; do\n\
    [ \"$line\" = ROUND_START ] || continue\nprintf '%s\\nEND_TURN\\n' \"${1:-SLEEP}\"\nset --\ndone\n";

fn files(desk: &Desk, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(desk.path(folder)).unwrap();
    let mut names =
        Vec::from_iter(entries.map(|it| it.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

fn column<'a>(list: &'a Value, key: &str) -> Vec<&'a Value> {
    list.as_array().unwrap().iter().map(|it| &it[key]).collect()
}

/// A course whose curve gives `greedy`, which saves both people, the mark 80. The class saves one.
fn tiny_course() -> Desk {
    let desk = Desk::new();
    desk.write("spring/students/world_rules.toml", "version = 1\n[game]\nagents = 1\n")
        .write("spring/students/curve.toml", include_str!("fixtures/grades/curve-v1.toml"))
        .write("spring/students/worlds/cellar.toml", CELLAR)
        .write("spring/hidden/vault.toml", CELLAR)
        .write(
            "spring/tournament.toml",
            "worlds = [\"hidden\"]\nrules = [\"students/world_rules.toml\"]\n",
        )
        .write("class/half/agent.sh", SAVES_ONE);
    desk
}

#[test]
fn the_default_course_is_teamwork_and_its_starter_earns_20_under_any_scoring() {
    let desk = Desk::new();
    let made = desk.json(&format!("course spring {SECRET}"));
    assert_eq!(column(&made["anchors"], "name"), ANCHORS);
    let score = |at: usize| made["anchors"][at]["score"].as_f64().unwrap();
    assert!((made["worth_of_talk"].as_f64().unwrap() - (score(2) - score(1))).abs() < 1e-6);
    assert_eq!(
        desk.json("rules show --rules spring/students/world_rules.toml"),
        desk.json("rules show --rules teamwork")
    );
    for (folder, count) in [("spring/hidden", 10), ("spring/students/worlds", 6)] {
        let names = files(&desk, folder);
        assert!(names.len() == count && names.iter().all(|name| name.starts_with("district-")));
    }
    assert!(files(&desk, "spring/students/puzzles").contains(&"fire-ring-1.toml".to_owned()));
    let mode = |name| fs::metadata(desk.path(name)).unwrap().permissions().mode() & 0o777;
    assert_eq!([mode("spring/tournament.toml"), mode("spring/hidden")], [0o600, 0o700]);

    desk.ares("new class/untouched").succeeded();
    for scoring in ["", "--baseline builtin:greedy"] {
        let worlds = "--worlds spring/hidden/district-1.toml";
        let standings = desk.json(&format!("{TOURNAMENT} {worlds} {scoring}"));
        assert_eq!(column(&standings["teams"], "name"), ["untouched"]);
        assert_eq!(standings["anchors"][0]["score"], standings["teams"][0]["score"]);
        assert_eq!(desk.json("grades results")["teams"][0]["mark"], 20.0);
    }
    let world = "--worlds spring/students/worlds/district-1.toml";
    let expected = desk.json(&format!("score class/untouched {world} --seeds 1 --replays games"));
    assert_eq!(expected["mark"], 20.0);

    let study = "study --rules spring/students/world_rules.toml --team builtin:idle --seeds 1";
    let study = desk.json(&format!("{study} --vary game.agents=2"));
    assert_eq!(column(&study["findings"], "name"), ["district"]);
}

#[test]
fn the_secret_alone_decides_the_hidden_worlds_and_a_guessable_one_is_replaced() {
    let desk = Desk::new();
    let course = |name: &str| desk.ares(&format!("course --rules dungeon {name}"));
    assert!(!course("spring").succeeded().stderr.contains("could guess"));
    assert_says(&course("guess --secret 2025").succeeded().stderr, "could guess");
    assert!(!desk.read("guess/tournament.toml").contains("secret = 2025\n"));
    course("spring").refused(2, "nothing was written");
    let settings = desk.read("spring/tournament.toml");
    let secret = settings.split_once("secret = ").unwrap().1.lines().next().unwrap();
    course(&format!("again --secret {secret}")).succeeded();

    let town = |folder: &str| desk.read(&format!("{folder}/town-1.toml"));
    assert_eq!(town("spring/hidden"), town("again/hidden"));
    assert_ne!(town("spring/hidden"), town("guess/hidden"));
    assert_eq!(town("spring/students/worlds"), town("guess/students/worlds"));
    let hidden = town("guess/hidden");
    let seed = hidden.split_once("from seed ").unwrap().1.split_once('.').unwrap().0;
    assert!(seed.parse::<u64>().unwrap() > 1 << 32, "{seed} could give the secret away");
}

#[test]
fn rules_under_which_the_assignment_is_impossible_are_refused() {
    let desk = Desk::new();
    for (rule, cause) in [
        ("game.agents=1", "nobody to work with"),
        ("communication.max_bytes=0", "cannot talk"),
        ("score.alive=0", "nobody can score"),
    ] {
        desk.ares(&format!("course spring --set {rule}")).refused(2, cause);
        assert!(!desk.path("spring").exists());
    }
}

#[test]
fn no_world_of_a_course_warns_of_its_rules_or_has_nothing_to_win() {
    for rule in ["rubble.max_lift=2", "game.agents=1"] {
        let desk = Desk::new();
        let rules = format!("--set {rule} --set game.rounds=80");
        desk.ares(&format!("course spring --assignment puzzles {rules} {SECRET}")).succeeded();
        for folder in ["spring/hidden", "spring/students/worlds"] {
            let ran = desk.ares(&format!(
                "score builtin:idle --worlds {folder} --seeds 1 --replays games --json"
            ));
            assert!(!ran.stderr.contains("rubble at"), "{}", ran.stderr);
            let anchors = ran.json()["anchors"].take();
            let best = &anchors.as_array().unwrap().last().unwrap()["by_world"];
            assert!(
                best.as_array().unwrap().iter().all(|score| score.as_f64() > Some(0.0)),
                "{best}"
            );
        }
    }
}

#[test]
fn under_a_rule_family_its_own_team_earns_full_marks() {
    let desk = Desk::new();
    let made = desk.json(&format!("course spring --rules dungeon {SECRET}"));
    assert_eq!(made["worth_of_talk"], Value::Null);
    assert_says(&desk.read("spring/students/curve.toml"), "[\"builtin:adventurers\", 100]");
    assert!(files(&desk, "spring/hidden").iter().all(|name| name.starts_with("town-")));
}

#[test]
fn anchors_play_take_no_rank_and_set_the_marks() {
    let desk = tiny_course();
    let standings = desk.json(TOURNAMENT);
    assert_eq!(column(&standings["teams"], "rank"), [1]);
    let anchor = &standings["anchors"][0];
    assert_eq!(
        json!([anchor["name"], anchor["score"], anchor["mark"]]),
        json!(["builtin:greedy", 1.0, 80.0])
    );
    assert_eq!(desk.read("results/games.csv").lines().count(), 2);
    for page in ["report.html", &format!("feedback/{}", files(&desk, "results/feedback")[0])] {
        assert_says(&desk.read(&format!("results/{page}")), "builtin:greedy");
    }
    assert_eq!(desk.json("verify results")["anchors"], standings["anchors"]);
    let said = desk.ares("grades results").succeeded().stdout;
    assert_says(&said, "Scoring as much as builtin:greedy (100.0%) earns the mark 80");

    // The folder keeps the curve that it was played with, and the baseline's games serve twice.
    fs::remove_file(desk.path("spring/students/curve.toml")).unwrap();
    let again = desk.ares("tournament --out results --baseline builtin:greedy").succeeded();
    assert_says(&again.stderr, "2 games, 0 to play");
    assert_eq!(desk.json("grades results")["teams"][0]["mark"], 40.0);
}

#[test]
fn a_grades_file_scales_or_replaces_the_course_curve_and_an_old_one_keeps_its_meaning() {
    let desk = tiny_course();
    desk.ares(TOURNAMENT).succeeded();
    desk.ares("grades results --init").succeeded();
    assert_eq!(desk.json("grades results")["teams"][0]["mark"], 40.0);
    for (file, mark, warning) in [
        (include_str!("fixtures/grades/grades-v2.toml"), 4.0, ""),
        ("version = 1", 50.0, "write `version = 2`"),
        ("version = 2\ncurve = [[0, 0], [\"half\", 70], [\"greedy\", 100]]", 70.0, ""),
        (
            "version = 2\ncurve = [[\"idle\", 10], [\"greedy\", 100]]",
            55.0,
            "builtin:idle did not play",
        ),
    ] {
        let marks = desk.write("results/grades.toml", file).json("grades results");
        assert_eq!(marks["teams"][0]["mark"], mark, "{file}");
        assert_says(&marks["warnings"].to_string(), warning);
    }
    desk.write("results/grades.toml", "version = 2\ncurve = [[0, 0], [\"gredy\", 100]]");
    desk.ares("grades results").refused(2, "grades.toml:2: the curve names \"gredy\"");
}

#[test]
fn a_student_gets_the_expected_mark_and_the_replays_from_the_handed_out_folder_alone() {
    let desk = tiny_course();
    fs::rename(desk.path("spring/students"), desk.path("home")).unwrap();
    fs::remove_dir_all(desk.path("spring")).unwrap();
    desk.write("home/mine/agent.sh", SAVES_ONE);
    let at_home = |arguments: &str| {
        let mut command = desk.command(arguments);
        command.current_dir(desk.path("home")).env("TMPDIR", desk.root());
        crate::common::Ran::from(command.output().unwrap()).succeeded()
    };
    let expected = at_home("score mine --seeds 2 --json").json();
    assert_eq!(json!([expected["score"], expected["mark"]]), json!([0.5, 40.0]));
    assert_eq!(expected["mark_interval"], json!([40.0, 40.0]));
    assert_eq!(column(&expected["games"], "world"), ["cellar"; 2]);
    for game in expected["games"].as_array().unwrap() {
        assert_eq!(game["score"], 0.5);
        let replay = at_home(&format!("verify {} --json", game["replay"])).json();
        assert_eq!(replay["seed"], game["seed"]);
    }
    assert_says(&at_home("score mine --set energy.upkeep=2").stderr, "not the course's rules");
    let said = at_home("score mine").stdout;
    for part in ["builtin:greedy", "Expected mark: 40.0 of 100", "ares view "] {
        assert_says(&said, part);
    }
}

#[test]
fn a_tournament_estimates_its_time_from_the_games_played() {
    let said = tiny_course()
        .ares("tournament class --config spring --out results --jobs 1 --sandbox auto");
    assert_says(&said.succeeded().stderr, "at the pace of the first 2 games");
    let said = tiny_course().ares("tournament class --config spring --dry-run --sandbox auto");
    assert_says(&said.succeeded().stderr, "if every team is as quick as builtin:greedy");
}
