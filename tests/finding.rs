//! Which course a command finds, and how it names the rules in force.
#![cfg(target_os = "linux")]

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::common::{Desk, Ran, assert_says};
use serde_json::{Value, json};

const WORLD: &str = "version = 1\nmap = '..'\nstarts = [{ at = [0, 0] }]\n\
                     [[stack]]\nat = [0, 1]\nlayers = [{ kind = 'survivor', energy = 100 }]";
const IDLE: &str =
    "echo CONNECT; while read -r line; do [ \"$line\" = ROUND_START ] && echo END_TURN; done";
const SETTINGS: &str = "worlds = ['hidden']\nrules = ['students/world_rules.toml']\nseeds = 1\n\
                        secret = 77\nsandbox = 'auto'\n";
const SPRING: &str = "rules: spring/students/world_rules.toml\n";

fn rules(rounds: u32) -> String {
    format!("game = {{ agents = 1, rounds = {rounds}, stop_early = false }}")
}

/// Games last 3 rounds in `spring` and 4 in `autumn`. `subs` belongs to neither.
fn courses() -> Desk {
    let desk = Desk::new();
    for (course, rounds) in [("spring", 3), ("autumn", 4)] {
        for (name, text) in [
            ("tournament.toml", SETTINGS),
            ("hidden/exam.toml", WORLD),
            ("students/world_rules.toml", &rules(rounds)),
            ("students/worlds/lane.toml", WORLD),
            ("subs/one/agent.sh", IDLE),
        ] {
            desk.write(&format!("{course}/{name}"), text);
        }
    }
    desk.write("subs/one/agent.sh", IDLE);
    desk
}

fn inside(desk: &Desk, folder: &str, arguments: &str) -> Ran {
    desk.command(arguments).current_dir(desk.path(folder)).output().unwrap().into()
}

fn rounds_in(desk: &Desk, folder: &str, flags: &str) -> Value {
    inside(desk, folder, &format!("run {flags} --json")).json()["rounds"].clone()
}

fn plan(desk: &Desk, results: &str) -> Value {
    serde_json::from_str(&desk.read(&format!("{results}/plan.json"))).unwrap()
}

#[test]
fn every_command_names_the_rules_of_the_course_that_a_path_belongs_to() {
    let desk = courses();
    for command in [
        "run spring/hidden/exam.toml",
        "run --team red=spring/subs/one",
        "run --replay spring/game.ares",
        "check builtin:greedy --worlds spring/hidden",
        "compare builtin:idle spring/subs/one --seeds 1",
        "study --team builtin:idle --worlds spring/hidden --vary energy.charge=3 --seeds 1",
        "hunt --team builtin:greedy --tries 1 --out spring/hidden/trap.toml",
        "new spring/students/team",
        "world new spring/hidden/new.toml",
        "world check spring/hidden/exam.toml",
        "world show spring/hidden/exam.toml",
        "world convert village spring/hidden/village.toml",
        "rules handout --out spring/students/HANDOUT.md",
        "tournament subs --worlds spring/hidden/exam.toml --dry-run",
        "tournament spring/subs --dry-run",
        "tournament subs --config spring --dry-run",
    ] {
        assert_says(&desk.ares(command).succeeded().stderr, SPRING);
    }
    assert_says(&desk.ares("world edit spring/hidden/blank.toml").stderr, SPRING);
    for command in ["run --rounds 1", "rules show", "tournament subs --worlds village --dry-run"] {
        assert_says(&desk.ares(command).succeeded().stderr, "rules: the built-in defaults");
    }
}

#[test]
fn a_tournament_takes_the_rules_the_secret_and_the_worlds_of_its_course() {
    let desk = courses();
    desk.write("spring/hidden/other.toml", WORLD);
    desk.write("spring/tournament.toml", format!("{SETTINGS}weights.other = 2"));
    desk.ares("tournament subs --config spring --out named").succeeded();
    desk.ares("tournament subs --worlds spring/hidden/exam.toml --out one").succeeded();
    desk.ares("tournament subs --worlds spring/hidden/exam.toml --secret 9 --out own").succeeded();
    inside(&desk, "spring", "tournament ../subs --out here").succeeded();
    let [named, one, own, here] = ["named", "one", "own", "spring/here"].map(|it| plan(&desk, it));
    assert_eq!((&here["worlds"], &here["rules"]), (&named["worlds"], &named["rules"]));
    assert_eq!((&one["worlds"], &one["rules"]), (&json!([named["worlds"][0]]), &named["rules"]));
    assert_ne!(own["worlds"][0]["seeds"], one["worlds"][0]["seeds"]);
    assert_says(&desk.ares("tournament --out one").succeeded().stderr, "rules: world_rules");
    assert_says(&desk.read("one/report.html"), "game.rounds = 3");
    let feedback = format!("one/feedback/{}.html", ares_grader::text::slug("one"));
    assert_says(&desk.read(&feedback), "world_rules");
}

#[test]
fn a_submission_never_sets_the_rules() {
    let desk = courses();
    for team in ["subs/one", "spring/subs/one"] {
        desk.write(&format!("{team}/world_rules.toml"), rules(9));
        desk.write(&format!("{team}/tournament.toml"), "set = ['game.rounds=9']");
        desk.write(&format!("{team}/own.toml"), WORLD);
    }
    let said = |folder, flags| {
        inside(&desk, folder, &format!("tournament {flags} --dry-run")).succeeded().stderr
    };
    let defaults = "rules: the built-in defaults\n";
    assert_says(&said(".", "subs --worlds subs/one/own.toml"), defaults);
    assert_says(&said("subs/one", ".. --worlds village"), defaults);
    assert_says(&said(".", "spring/subs --worlds spring/subs/one/own.toml"), SPRING);
    assert_eq!(rounds_in(&desk, ".", "subs/one/../../spring/hidden/exam.toml --team subs/one"), 3);
    assert_says(&desk.ares("run --team spring/subs/one").succeeded().stderr, SPRING);
}

#[test]
fn courses_with_different_rules_stop_a_command_until_one_is_chosen() {
    let desk = courses();
    let mixed = "spring/hidden/exam.toml --team autumn/subs/one";
    desk.ares(&format!("run {mixed}")).refused(2, "choose the rules with --rules");
    desk.ares("tournament subs --worlds spring/hidden autumn/hidden --dry-run")
        .refused(2, "--config");
    let ran = desk.ares(&format!("run {mixed} --rules autumn/students/world_rules.toml --json"));
    assert_says(&ran.stderr, "exam.toml belongs to the course in ./spring, which has other rules");
    assert_eq!(ran.json()["rounds"], 4);
    let ran = desk.ares("tournament subs --config autumn --worlds spring/hidden --dry-run");
    assert_says(&ran.succeeded().stderr, "which has other rules");

    assert_eq!(rounds_in(&desk, "autumn", "../spring/hidden/exam.toml"), 3);
    assert_eq!(rounds_in(&desk, "autumn", "hidden/exam.toml --team ../spring/subs/one"), 4);
    desk.write("autumn/students/world_rules.toml", rules(3));
    assert_eq!(rounds_in(&desk, ".", mixed), 3);
    desk.ares("tournament autumn/subs --out spring/results").refused(2, "could both be meant");
}

#[test]
fn the_changes_and_rule_sets_of_the_settings_count() {
    let desk = courses();
    let settings = SETTINGS.replace("rules.toml'", "rules.toml', 'ares-2002'");
    desk.write("spring/tournament.toml", settings + "set = ['game.rounds=2']");
    desk.write("spring/hidden/long.toml", format!("rounds = 7\n{WORLD}"));
    let ran = desk.ares("run spring/hidden/long.toml --json");
    assert_says(&ran.stderr, "with game.rounds=2, the first of 2 rule sets");
    assert_eq!(ran.json()["rounds"], 2);
    assert_eq!(rounds_in(&desk, "spring/students", "worlds/lane.toml"), 2);
    assert_eq!(rounds_in(&desk, "spring", "hidden/long.toml --set game.rounds=1"), 1);
    let said = desk.ares("tournament spring/subs --dry-run").succeeded().stderr;
    assert_says(&said, "rules: ares-2002 with game.rounds=2");
    assert!(!said.contains("other rules"), "{said}");

    desk.write("spring/tournament.toml", "set = ['game.ronds=2']");
    desk.ares("run spring/hidden/exam.toml").refused(2, "spring/tournament.toml: \"game.ronds=2\"");
}

#[test]
fn a_team_is_checked_from_inside_on_the_worlds_that_were_handed_out() {
    let desk = courses();
    desk.write("copy/world_rules.toml", rules(5)).write("copy/worlds/yard.toml", WORLD);
    desk.write("copy/team/agent.sh", IDLE);
    for (folder, world, rounds) in [("copy/team", "yard", 5), ("spring/subs/one", "lane", 3)] {
        let report: Value =
            serde_json::from_str(&inside(&desk, folder, "check . --json").stdout).unwrap();
        assert_eq!(report["games"].as_array().unwrap().len(), 1);
        assert_eq!(report["games"][0]["world"], world);
        assert_eq!(report["games"][0]["rounds"], rounds);
    }
    let study = "study --team builtin:idle --vary energy.charge=3 --seeds 1 --json";
    assert_eq!(inside(&desk, "spring", study).json()["findings"][0]["name"], "exam");
}

#[test]
fn a_link_belongs_where_it_lies_or_else_where_it_leads() {
    let desk = courses();
    for link in ["link.toml", "autumn/hidden/link.toml"] {
        symlink(desk.path("spring/hidden/exam.toml"), desk.path(link)).unwrap();
    }
    symlink(desk.path("spring/hidden"), desk.path("exams")).unwrap();
    for (world, rounds) in [
        ("link.toml", 3),
        ("exams/exam.toml", 3),
        ("autumn/hidden/link.toml", 4),
        ("autumn/../link.toml", 3),
    ] {
        assert_eq!(rounds_in(&desk, ".", world), rounds, "{world}");
    }
}

#[test]
fn a_world_in_a_results_folder_has_the_rules_of_that_tournament() {
    let desk = courses();
    desk.ares("tournament spring/subs --rounds 2 --out spring/results").succeeded();
    let stored = fs::read_dir(desk.path("spring/results/worlds")).unwrap().next().unwrap().unwrap();
    assert_eq!(rounds_in(&desk, ".", &format!("{}/exam.toml", stored.path().display())), 2);
}

#[test]
fn a_stray_file_far_above_is_not_used() {
    let desk = Desk::new();
    desk.write("top/world_rules.toml", rules(3)).write("top/work/notes", "");
    let show = |folder: &str, home: &str| {
        let mut command = desk.command("rules show");
        command.current_dir(desk.path(folder)).env("HOME", desk.path(home));
        Ran::from(command.output().unwrap()).succeeded().stderr
    };
    assert_says(&show("top/work", "."), "rules: ../world_rules.toml");
    assert_says(&show("top/work", "top"), "is not used, because it lies in your home folder");
    assert_says(&show("top", "top"), "rules: ./world_rules.toml");
    desk.write("top/worlds/lane.toml", WORLD);
    assert_says(&show("top/work", "top"), "rules: ../world_rules.toml");
    // Only root can give a file away.
    if std::os::unix::fs::chown(desk.path("top/world_rules.toml"), Some(4321), None).is_ok() {
        assert_says(&show("top/work", "."), "another user put it there");
    }
    fs::set_permissions(desk.path("top"), fs::Permissions::from_mode(0o1777)).unwrap();
    let said = show("top/work", ".");
    assert_says(&said, "rules: the built-in defaults");
    assert_says(&said, "shared by all users");
}

#[test]
fn the_source_of_ares_is_no_course() {
    let village =
        format!("'{}' --team spring/subs/one", crate::common::repo("worlds/village.toml"));
    assert_says(&courses().ares(&format!("run {village} --rounds 1")).succeeded().stderr, SPRING);
}

#[test]
fn a_file_in_windows_1252_opens_only_if_its_accents_are_in_comments() {
    let desk = Desk::new();
    let files = [
        ("w.toml", WORLD, "description = 'café'", "world show w.toml"),
        ("r.toml", "version = 1", "extends = 'é'", "rules show --rules r.toml"),
        (
            "a/t.toml",
            "seeds = 1",
            "run = 'é'",
            "tournament subs --config a/t.toml --worlds village --dry-run",
        ),
        (
            "subs/a/agent.toml",
            "run = 'sh agent.sh'",
            "build = 'echo é'",
            "run --team subs/a --rounds 1",
        ),
    ];
    desk.write("subs/a/agent.sh", IDLE);
    let narrow = |text: String| Vec::from_iter(text.chars().map(|it| it as u8));
    for (name, clean, value, command) in files {
        desk.write(name, narrow(format!("# é\n{value}\n{clean}")));
        desk.ares(command).refused(2, &format!("{name}:2: this line is not UTF-8"));
        desk.write(name, narrow(format!("# é\n{clean} # à la carte")));
        desk.ares(command).succeeded();
    }
}

#[test]
fn a_course_gives_the_world_to_play_and_the_kind_to_make() {
    let desk = courses();
    assert_eq!(inside(&desk, "spring/students", "run --json").json()["world"], "lane");
    desk.write("autumn/students/worlds/district-1.toml", WORLD);
    let made = |flags: &str| {
        inside(&desk, "autumn", &format!("world new --seed 1 {flags}")).succeeded().stdout
    };
    assert_eq!(made(""), made("--family district"));
    assert_eq!(made("--rows 5"), made("--rows 5 --family town"));
}
