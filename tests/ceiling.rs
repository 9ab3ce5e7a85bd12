//! The ceiling and the planner, in `ares world check` and in a tournament.
#![cfg(target_os = "linux")]

use crate::common::{Desk, assert_says};
use serde_json::{Value, json};

/// One agent can save the group of three or the two alone in time, and not all five.
const CHOICE: &str = r#"version = 1
map = "......."
rounds = 3
starts = [{ at = [0, 1] }]
[[stack]]
at = [0, 0]
layers = [{ kind = "survivor", energy = 90 }, { kind = "survivor", energy = 90 }]
[[stack]]
at = [0, 3]
layers = [{ kind = "group", count = 3, energy = 900 }]
"#;

/// It saves one person, where the planner saves both on that grid.
const AGENT: &str = "set -- 'MOVE ( WEST )' SAVE_SURV\necho CONNECT\nwhile read -r line; do\n\
                     [ \"$line\" = ROUND_START ] || continue\n\
                     printf '%s\\nEND_TURN\\n' \"${1:-SLEEP}\"\n[ $# = 0 ] || shift\ndone\n";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("choice.toml", CHOICE).write("class/one/agent.sh", AGENT);
    desk
}

#[test]
fn world_check_shows_both_figures_under_the_rules() {
    let desk = desk();
    for (flags, wanted) in [("", 3), ("--set game.rounds=2", 1), ("--set game.rounds=7", 5)] {
        let world = desk.json(&format!("world check choice.toml --set game.agents=1 {flags}"));
        assert_eq!([&world["ceiling"], &world["planner"]], [wanted, wanted], "{flags}");
    }
    assert_says(&desk.ares("world check choice.toml").succeeded().stdout, "more than 5");
}

#[test]
fn the_planners_replay_verifies_and_overwrites_no_world() {
    let desk = desk();
    desk.json("world check choice.toml --seed 9 --set game.rounds=7 --replay best.replay");
    assert_says(&desk.ares("verify best.replay").succeeded().stdout, "planner");
    desk.ares("world check choice.toml --replay choice.toml").refused(2, "overwrite");
    desk.ares("world check choice.toml --replay no/where").refused(2, "no/where: cannot write it");
    assert_eq!(desk.read("choice.toml"), CHOICE);
}

#[test]
fn a_class_is_scored_against_the_ceiling_or_the_planner() {
    let desk = desk();
    let tournament = "tournament class --worlds choice.toml --out out --seeds 2 --agents 1 --sandbox auto --secret 1";
    let plan = || serde_json::from_str::<Value>(&desk.read("out/plan.json")).unwrap();
    // In six rounds the planner saves four. The ceiling does not count the walk back over the start.
    for (score, points, share) in [("planner", 4, 0.25), ("ceiling", 5, 0.2)] {
        let standings = desk.json(&format!("{tournament} --rounds 6 --score {score}"));
        assert_eq!(standings["scoring"], score);
        assert_eq!(standings["teams"][0]["score"], share);
        assert_eq!(plan()["worlds"][0]["yardstick"], json!([[points, points]]));
        desk.ares("verify out").succeeded();
    }
    desk.ares(&format!("{tournament} --score ceiling --head-to-head")).refused(2, "a team alone");

    let mut damaged = plan();
    damaged["worlds"][0]["yardstick"] = json!([[5]]);
    desk.write("out/plan.json", damaged.to_string());
    desk.ares("grades out").refused(2, "the planner's points");
}
