//! Rules files in three formats, presets and `--set`.

use std::path::Path;

use ares_files::load;
use ares_wid::rules::Rules;
use ares_wid::{Problem, Source};

use crate::scene::changed;
use crate::world_formats::windows_forms;

pub const NATIVE: &str = include_str!("fixtures/rules-v1.toml");

pub const CONFIG_ARES: &str = "Config
{
  Send_Message = ( FALSE , SINGLE_GROUP );
  Sleep_On_Every = ( TRUE );
  Save_Surv = ( COUNT , C_RANDOM );
}";

pub const AEGIS_CONFIG: &str = r#"{
  "Save_Surv": { "strategy": "RANDOM" },
  "Send_Message": { "enabled": true, "target": "SINGLE_GROUP" },
  "Enable_Move_Cost": false, "Predictions": false, "Sleep_On_Every": true
}"#;

pub fn read(file: impl AsRef<[u8]>) -> Result<Rules, Problem> {
    Rules::from_source(&Source::new("r", file.as_ref()))
}

pub fn preset(name: &str, assignments: &str) -> Rules {
    changed(Rules::preset(name).unwrap(), assignments)
}

#[test]
fn the_defaults_are_the_course_of_2002() {
    assert_eq!(read("version = 1"), Ok(Rules::default()));
    assert_eq!(load::rules(Path::new("ares-2002")), Ok(Rules::default()));
}

#[test]
fn the_presets_differ_from_the_defaults_as_their_servers_did() {
    let of_2014 = "game.rounds=500 game.agents=7 game.stop_early=false turn.cpu_ms=1250 \
        communication.cost=free communication.reach=all communication.max_bytes=1048576 \
        briefing.move_costs=false briefing.survivors=chance energy.upkeep=0 energy.charge=5 \
        energy.recharge=charging_grids rubble.max_lift=none survivors.decay=0 \
        observe.distortion_percent=0 score.credit=all energy.initial=500";
    assert_eq!(preset("ares-2014", ""), changed(Rules::default(), of_2014));
    let of_aegis = "protocol.framed=aegis-2025 briefing.move_costs=true game.stop_early=true \
        briefing.distortion_percent=0 score.alive=100 score.dead=100";
    assert_eq!(preset("aegis", ""), preset("ares-2014", of_aegis));
}

#[test]
fn only_a_toml_file_may_be_empty() {
    let empty = |name| Rules::from_source(&Source::new(name, b"\n"));
    assert_eq!(empty("world_rules.toml"), Ok(Rules::default()));
    assert_eq!(
        empty("Config.ares").unwrap_err().to_string(),
        "Config.ares:1: the file holds no rules"
    );
}

#[test]
fn a_no_break_space_is_read_or_named() {
    assert_eq!(read(CONFIG_ARES.replace(' ', "\u{a0}")).unwrap(), read(CONFIG_ARES).unwrap());
    let refusal = read("version = 1\ngame.agents =\u{a0}2").unwrap_err().to_string();
    assert!(refusal.starts_with("r:2: ") && refusal.contains("a no-break"), "{refusal}");
}

#[test]
fn a_key_wins_over_the_preset_wherever_it_stands() {
    assert_eq!(read("game.agents = 2\nextends = 'aegis'"), Ok(preset("aegis", "game.agents=2")));
}

#[test]
fn config_ares_changes_the_preset_of_2014() {
    let changes = "communication.cost=action communication.reach=team energy.recharge=anywhere \
                   score.credit=majority score.tie=random";
    assert_eq!(read(CONFIG_ARES), Ok(preset("ares-2014", changes)));
}

#[test]
fn aegis_config_changes_the_aegis_preset() {
    let changes = "score.credit=random communication.reach=team briefing.move_costs=false \
                   energy.recharge=anywhere";
    assert_eq!(read(AEGIS_CONFIG), Ok(preset("aegis", changes)));
}

#[test]
fn files_saved_on_windows_give_the_same_rules() {
    for file in [NATIVE, CONFIG_ARES, AEGIS_CONFIG] {
        for form in windows_forms(file) {
            assert_eq!(read(form).unwrap(), read(file).unwrap());
        }
    }
}

#[test]
fn a_fault_is_refused_with_its_line_and_cause() {
    for (file, expected) in [
        ("[turn]\ncpu = 5", "r:2: there is no rule turn.cpu; did you mean turn.cpu_ms?"),
        ("\nmax_lift = 5", "r:2: there is no rule max_lift; did you mean rubble.max_lift?"),
        ("game.agents = 1025", "r:1: game.agents must be a whole number from 1 to 1024, not 1025"),
        ("game.rounds = 1e3", "r:1: game.rounds must be a whole number from 1 to 1000000, not 1e3"),
        ("score.tie = 'coin'", "r:1: score.tie must be \"all\" or \"random\", not coin"),
        ("game.agents = 2\nGame.Agents = 3", "r:2: game.agents is set twice"),
        ("\n\n[game", "r:3: unclosed table"),
        (
            "extends = 'ares'",
            "r:1: no preset is called \"ares\"; the presets are aegis, aegis-game, ares-2002",
        ),
        ("[score]\nextends = 'aegis'", "r:2: extends stands under [score]; move it above"),
        ("flood.depth = 1\nversion = 2", "r:2: this rules file has version 2, and this release"),
        (&CONFIG_ARES.replace("TRUE", "YES"), "r:4: expected TRUE or FALSE, found YES"),
        (&CONFIG_ARES.replace("C_RANDOM", "COIN"), "r:5: expected C_ALL or C_RANDOM, found COIN"),
        (&AEGIS_CONFIG.replace("target", "goal"), "r:3: unknown field `goal`"),
    ] {
        let refusal = read(file).unwrap_err().to_string();
        assert!(refusal.starts_with(expected), "{refusal}\nshould start with\n{expected}");
    }
}

#[test]
fn set_takes_values_as_a_shell_passes_them() {
    let mut rules = Rules::default();
    for assignment in ["score.tie=\"random\"", "game.stop_early = False", "rubble.max_lift=NONE"] {
        rules.assign(assignment).unwrap();
    }
    let file = "score.tie = 'random'\ngame.stop_early = false\nrubble.max_lift = 'none'";
    assert_eq!(read(file), Ok(rules));
}

#[test]
fn a_faulty_set_or_rules_argument_is_refused_by_name() {
    let refusal = |assignment| Rules::default().assign(assignment).unwrap_err().to_string();
    assert!(
        refusal("game.rounds").starts_with("the setting set game.rounds: write it as KEY=VALUE")
    );
    assert!(
        refusal("game.rounds=-1")
            .starts_with("the setting set game.rounds=-1: game.rounds must be")
    );
    let missing = load::rules(Path::new("nowhere")).unwrap_err().to_string();
    assert!(missing.starts_with("nowhere: there is no such file, and no preset is called"));
}
