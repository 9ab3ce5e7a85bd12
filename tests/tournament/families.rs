//! A tournament under the rule families.

use super::{class, games, team};
use crate::common::assert_says;

/// A survivor lies under the start, and the one goal is beside it.
const YARD: &str = r#"version = 1
map = ". G . . . . . ."
starts = [{ at = [0, 0] }]
features = [{ kind = "refuge", at = [0, 0] }]
[[stack]]
at = [0, 0]
layers = [{ kind = "survivor", energy = 90 }]
"#;

const ALL: &str = "tournament class --worlds yard.toml --rounds 4 --seeds 2 --secret 1 --sandbox auto --out out \
                   --rules ares-2002 --rules firestorm --rules robocup --rules dungeon \
                   --set roles.brigades=0 --set roles.police=0 --set dungeon.hunters=0";

#[test]
fn all_presets_and_the_classic_rules_run_verify_and_report() {
    let desk = class(&[("able", "SAVE_SURV LOAD UNLOAD 'MOVE(EAST)'"), ("classic", "SAVE_SURV")]);
    desk.write("yard.toml", YARD);
    let standings = desk.json(ALL);
    assert_eq!(team(&standings, "able")["score"], 1.0, "{standings:#}");
    let games = games(&desk, "out");
    assert_eq!(games.len(), 2 * 4 * 2);
    for game in games.iter().filter(|game| game["team"] == "classic") {
        assert_eq!(game["score"] == "0", game["rules"] == "robocup", "{game:?}");
    }
    desk.ares("verify out").succeeded();
    let report = desk.read("out/report.html");
    assert_says(&report, "<details><summary>More warnings: ");
    for rules in ["ares-2002", "firestorm", "robocup", "dungeon"] {
        assert_says(&report, rules);
    }
    for told in [report, standings["warnings"].to_string(), desk.ares("grades out").stderr] {
        assert_says(&told, "yard under ares-2002: these rules ignore the ");
    }
}

#[test]
fn the_ceiling_is_all_that_is_on_offer_and_the_planner_does_not_apply() {
    let desk = class(&[("one", "SAVE_SURV")]);
    desk.write("yard.toml", YARD);
    let checked = desk.json("world check yard.toml --rules robocup");
    assert_eq!((checked["ceiling"].as_u64(), checked["planner"].is_null()), (Some(1), true));
    desk.ares(&format!("{ALL} --score planner"))
        .refused(2, "it does not apply under the fire rules");
}
