//! Each SDK under the rule families.

use serde_json::Value;

use super::language::Language;
use super::play::play;
use crate::common::{Desk, assert_says};

/// The probes do as follows, one step a round, and then walk east: move into the wall, put out the
/// fire, refill, load, move to the refuge, unload, clear the blockade, and attack twice.
const WORLD: &str = r#"version = 1
rounds = 14
map = """
Y # # # # # # # #
. . R B K . . D G
. . H # # # # # #
F W W W # . . . .
"""
starts = [{ at = [1, 1] }]
features = [
  { kind = "blockade", at = [1, 3], work = 1 },
  { kind = "hunter", at = [2, 2], health = 30, damage = 1 },
]
stack = [
  { at = [1, 1], layers = [{ kind = "survivor", energy = 900 }] },
  { at = [1, 5], layers = [{ kind = "survivor", energy = 900 }] },
]
"#;

const RULES: &str = r#"version = 1
observe.sight = 2
briefing.distortion_percent = 0
fire = { spread = "random", chance_percent = 100, range = 2, tank = 90000, jet = 80000 }
roles = { on = true, ambulances = 1, brigades = 1, police = 1, centres = 0, earshot = 2 }
dungeon = { on = true, traps = 0, weapons = 0, damage = 10 }
"#;

const AMBULANCE: usize = 0;
const BRIGADE: usize = 1;
const POLICE: usize = 2;

/// Worked out from the world and the rules. Each line starts with its round.
const EXPECTED: &[(usize, &str)] = &[
    (POLICE, "0 role police range 2"),
    (POLICE, "0 brigade 2"),
    (POLICE, "0 centre"),
    (POLICE, "1 badges 10 police"),
    (POLICE, "2 refused blocked_by_wall"),
    (POLICE, "2 result some"),
    // The fire is two moves away, so only facts tell of it.
    (BRIGADE, "1 burning (3,0)"),
    (BRIGADE, "2 shed [smoke(3,1)][wood(3,1)]"),
    (BRIGADE, "2 smoke [smoke(3,1)] path none approach (2,0)(3,1)"),
    (BRIGADE, "3 burning (3,1)"),
    (BRIGADE, "3 doused [doused(3,0)] path (2,0)(3,0) approach (2,0)(3,0)"),
    (BRIGADE, "3 result none"),
    (BRIGADE, "3 refused no"),
    (BRIGADE, "3 water 10000"),
    (BRIGADE, "4 water 90000"),
    (POLICE, "3 refused not_a_brigade"),
    (AMBULANCE, "4 calls (1,1)"),
    (AMBULANCE, "4 carrying 0"),
    (AMBULANCE, "5 carrying 1"),
    (AMBULANCE, "5 calls"),
    (AMBULANCE, "6 refuge [refuge(1,2)] path  approach"),
    (AMBULANCE, "7 carrying 0"),
    (POLICE, "1 blockade [blockade(1,3) work=1] path none approach (1,2)(1,3)"),
    (POLICE, "7 blockade [blockade(1,3) work=1] path none approach (1,3)"),
    (POLICE, "8 blockade  path none approach none"),
    (POLICE, "8 hunter [hunter(2,2) damage=1 health=30 state=attack] path none approach (2,2)"),
    (POLICE, "9 hunter  path none approach none"),
    (POLICE, "10 refused no_hunter"),
    // The key has opened the door, which is still out of sight.
    (POLICE, "12 door [door(1,7) lock=1] path none approach (1,5)(1,6)(1,7)"),
    (POLICE, "12 goal [goal(1,8)] path none approach none"),
    (POLICE, "13 goal [goal(1,8)] path (1,6)(1,7)(1,8) approach (1,6)(1,7)(1,8)"),
];

/// The game under all three families, and each agent's log.
fn play_all_families(language: &Language, program: &str) -> (Value, [String; 3]) {
    let desk = Desk::new();
    language.deploy(program, desk.write("world.toml", WORLD).write("rules.toml", RULES), "team");
    let game = play(&desk, "world.toml --rules rules.toml --logs logs");
    (game, [1, 2, 3].map(|id| desk.read(&format!("logs/{id}.log"))))
}

fn observations(log: &str) -> Vec<&str> {
    log.lines().filter_map(|line| line.strip_prefix("> ")).map(str::trim_end).collect()
}

#[test]
fn all_sdks_see_and_do_the_same_under_all_families() {
    let mut first = None;
    for language in Language::installed() {
        let (name, (game, logs)) = (language.name, play_all_families(language, "probe"));
        assert_eq!(game["survivors"]["saved_alive"], 1, "{name}: {game}");
        for &(agent, line) in EXPECTED {
            let log = &logs[agent];
            assert!(observations(log).contains(&line), "{name} lacks {line:?}:\n{log}");
        }
        let (first_game, first_logs) = first.get_or_insert_with(|| (game.clone(), logs.clone()));
        assert_eq!(game["digest"], first_game["digest"], "{name}");
        for (log, first_log) in logs.iter().zip(first_logs) {
            assert_eq!(observations(log), observations(first_log), "{name}");
        }
    }
}

#[test]
fn all_starters_give_up_refused_work_and_keep_off_a_blockade() {
    let mut digest = None;
    for language in Language::installed() {
        let (name, (game, logs)) = (language.name, play_all_families(language, "starter"));
        for log in logs {
            assert_says(&log, "refused: load instead");
            assert_eq!(log.matches("refused").count(), 1, "{name}:\n{log}");
        }
        assert_eq!(&game["digest"], digest.get_or_insert(game["digest"].clone()), "{name}");
    }
}

#[test]
fn a_starter_plays_each_preset_without_walking_into_anything() {
    let small_team = "--set roles.ambulances=1 --set roles.brigades=0 --set roles.police=0 \
                      --set roles.centres=0 --set game.agents=1";
    let desk = Desk::new();
    desk.ares("new team --lang python").succeeded();
    for preset in ["firestorm", "robocup", "dungeon"] {
        play(&desk, &format!("--rules {preset} {small_team} --rounds 60 --logs {preset}-logs"));
        let log = desk.read(&format!("{preset}-logs/1.log"));
        assert!(!log.contains("blocked by"), "{preset}:\n{log}");
    }
}
