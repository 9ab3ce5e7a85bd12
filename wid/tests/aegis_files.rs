//! The settings and worlds of today's AEGIS.

use ares_protocol::Location;
use ares_wid::rules::Rules;
use ares_wid::{Problem, Source};
use proptest::prelude::*;

use crate::rule_files::preset;
use crate::scene::world;

const USUAL: &str = "\
# The second assignment
features:
  ALLOW_AGENT_PREDICTIONS: false
  ALLOW_DRONE_SCAN: true # for now
  DEFAULT_AGENT_AMOUNT: 7
client:
  CONFIG_TYPE: \"mas-assignment\"
";

fn read(text: &str) -> Result<Rules, Problem> {
    Rules::from_source(&Source::new("config.yaml", text.as_bytes()))
}

#[test]
fn each_setting_changes_its_rules() {
    let with_decay = "survivors.decay=2 score.alive=0 score.dead=0 score.life=1";
    for (text, changes) in [
        (USUAL.to_owned(), ""),
        (format!("\u{feff}{}", USUAL.replace('\n', "\r\n").to_lowercase()), ""),
        (USUAL.replace('\n', "\r"), ""),
        (USUAL.replace("true", "No"), "survey.scan_rounds=0"),
        ("features: { HIDDEN_MOVE_COSTS: off }".to_owned(), "game.agents=1 survey.scan_rounds=0"),
        (
            format!("{USUAL}competition_specific:\n  HIDDEN_MOVE_COSTS: yes"),
            "briefing.move_costs=false",
        ),
        (USUAL.replace("client", "  SURV_HEALTH_DECAY_RATE: 2\nclient"), with_decay),
    ] {
        assert_eq!(read(&text), Ok(preset("aegis-game", changes)), "{text}");
    }
}

#[test]
fn a_refusal_names_its_line() {
    for (from, to, line, cause) in [
        ("PREDICTIONS: false", "PREDICTIONS: true", 3, "ARES has no predictions"),
        ("PREDICTIONS: false", "TYPES: True", 3, "ARES has no agent types and no spawn_agent"),
        ("DRONE_SCAN", "DRONE_SCANS", 4, "AEGIS has no setting ALLOW_DRONE_SCANS; did you mean"),
        ("true", "[a]", 4, "ALLOW_DRONE_SCAN must be true or false, not a list"),
        ("7", "0", 5, "DEFAULT_AGENT_AMOUNT must be a whole number from 1"),
        ("  DEFAULT", "DEFAULT", 5, "DEFAULT_AGENT_AMOUNT must stand under"),
        ("7", "7: 8", 5, "this is not YAML"),
    ] {
        let problem = read(&USUAL.replace(from, to)).unwrap_err();
        assert!(problem.line == Some(line) && problem.cause.starts_with(cause), "{problem}");
    }
    let pasted = read(&USUAL.replace("PREDICTIONS: ", "PREDICTIONS:\u{a0}")).unwrap_err();
    assert!(pasted.line == Some(3) && pasted.cause.contains("no-break"), "{pasted}");
    assert!(read("name: site").unwrap_err().cause.starts_with("this is no config.yaml"));
}

proptest! {
    #![proptest_config(crate::properties::seeded(256))]
    #[test]
    fn a_damaged_file_never_panics(at in 0..USUAL.len(), noise in "[-:&*!|>?{}\\[\\]'\"#\t\n a1]{0,6}") {
        let _ = read(&[&USUAL[..at], &noise, &USUAL[at..]].concat());
    }
}

#[test]
fn spawn_cells_and_layer_ids_outlive_a_conversion() {
    let cell = |x: u8, kind: u8, layer: &[u8]| {
        let fields = [&[0x0a, 2, 0x08, x, 0x10, 1, 0x18, kind], layer].concat();
        [vec![0x2a, fields.len() as u8], fields].concat()
    };
    let survivor_41 = [0x2a, 6, 0x0a, 4, 0x08, 41, 0x10, 9];
    let start_on_the_left = vec![0x3a, 2, 0x0a, 0];
    let size = vec![0x08, 2, 0x10, 1];
    let read = world([size, cell(0, 0, &survivor_41), cell(1, 1, &[]), start_on_the_left].concat());
    let (left, right) = (Location::new(0, 0), Location::new(0, 1));
    assert_eq!((read.spawn_cells(), read.layer_id(left, 0)), (vec![right], 41));
    assert_eq!(world(read.to_toml()), read);
}
