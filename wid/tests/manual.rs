//! The manual's pages on rules, worlds and replays agree with the code.

use std::path::{Path, PathBuf};
use std::{env, fs};

use ares_protocol::RuleValue;
use ares_wid::rules::{FAMILIES, KEYS, Rules};
use ares_wid::world::ParsedWorld;
use serde_json::{Map, Value};

use crate::kernel::{Kernel, unzipped};
use crate::rule_files::{self, preset};

const TABLE_MARK: &str = "<!-- keys -->\n";

fn path(page: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs").join(page)
}

fn read(page: &str) -> String {
    fs::read_to_string(path(page)).unwrap()
}

/// The page's first fenced block with this label.
fn example(page: &str, label: &str) -> String {
    let page = read(page);
    let (_, rest) = page.split_once(&format!("```{label}\n")).unwrap();
    rest.split_once("```").unwrap().0.to_owned()
}

/// Of the keys in the sections that are `wanted`, with a column for each of these presets.
fn key_table(presets: &[&str], wanted: impl Fn(&str) -> bool) -> String {
    let cell = |value: &RuleValue| match value {
        RuleValue::Word(word) => format!("`{word:?}`"),
        other => other.to_string(),
    };
    let columns: String = presets.iter().map(|name| format!(" `{name}` |")).collect();
    let mut table = format!("\n| key | default |{columns} takes | meaning |\n");
    table += &format!("{}|\n", "|---".repeat(presets.len() + 4));
    for key in KEYS.iter().filter(|key| wanted(key.parts().0)) {
        let default = (key.get)(&Rules::default());
        let mut cells = vec![format!("`{}`", key.name), cell(&default)];
        let values = presets.iter().map(|name| (key.get)(&preset(name, "")));
        cells.extend(
            values.map(|value| if value == default { String::new() } else { cell(&value) }),
        );
        cells.push((key.allowed)().replace("a whole number from ", ""));
        cells.push(key.doc.concat().trim().to_owned());
        table += &format!("| {} |\n", cells.join(" | "));
    }
    table
}

fn check_table(page: &str, current: &str) {
    let text = read(page);
    let (prose, table) = text.split_once(TABLE_MARK).unwrap();
    if env::var_os("UPDATE").is_some() {
        return fs::write(path(page), [prose, TABLE_MARK, current].concat()).unwrap();
    }
    assert!(table == current, "docs/{page} is stale: run UPDATE=1 cargo test -p ares-wid manual");
}

#[test]
fn the_table_of_keys_is_current() {
    let is_classic = |section: &str| FAMILIES.iter().all(|family| family.name != section);
    check_table("rules.md", &key_table(&["ares-2014", "aegis", "aegis-game"], is_classic));
}

#[test]
fn each_family_has_a_page_with_its_keys_commands_and_features() {
    for family in FAMILIES {
        let page = format!("{}.md", family.name);
        check_table(&page, &key_table(&[family.preset], |section| section == family.name));
        let features = family.features.iter().map(|feature| &feature.form);
        for form in family.commands.iter().chain(features) {
            assert!(read(&page).to_lowercase().contains(&format!("`{}", form.name)), "{form:?}");
        }
    }
}

#[test]
fn the_example_rules_load() {
    let expected = preset("ares-2014", "energy.recharge=anywhere rubble.max_lift=3");
    assert_eq!(rule_files::read(example("rules.md", "toml")), Ok(expected));
}

#[test]
fn the_example_worlds_load_without_a_warning() {
    for (label, people) in [("toml", 5), ("text", 1)] {
        let loaded =
            ParsedWorld::from_bytes(label, example("worlds.md", label).as_bytes()).unwrap();
        assert_eq!(loaded.world.census().people(), people);
        assert_eq!(loaded.advice(&Rules::default()), []);
    }
}

#[test]
fn the_example_of_features_loads_without_a_warning() {
    let loaded =
        ParsedWorld::from_bytes("w", example("worlds.md", "toml features").as_bytes()).unwrap();
    assert_eq!(loaded.world.features.iter().count(), 4);
    assert_eq!(loaded.advice(&preset("dungeon", "")), []);
}

#[test]
fn the_protocol_page_has_the_default_times() {
    let page = read("protocol.md");
    for key in KEYS.iter().filter(|key| key.name.ends_with("_ms")) {
        let row = format!("| `{}` | {} |", key.name, (key.get)(&Rules::default()));
        assert!(page.contains(&row), "{row}");
    }
}

#[test]
fn the_replay_page_names_every_key_of_every_line() {
    let (kernel, page) = (Kernel::new(), read("replays.md"));
    kernel.play(1);
    for line in unzipped(&kernel.replay()).lines() {
        for key in serde_json::from_str::<Map<String, Value>>(line).unwrap().keys() {
            assert!(page.contains(&format!("`{key}`")), "{key}");
        }
    }
}
