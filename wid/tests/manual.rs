//! The manual's pages on rules, worlds and replays agree with the code.

use std::path::{Path, PathBuf};
use std::{env, fs};

use ares_protocol::RuleValue;
use ares_wid::rules::{KEYS, Rules};
use ares_wid::world::Loaded;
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

fn key_table() -> String {
    let cell = |value: &RuleValue| match value {
        RuleValue::Word(word) => format!("`{word:?}`"),
        other => other.to_string(),
    };
    let mut table = "\n| key | default | `ares-2014` | `aegis` | takes | meaning |\n".to_owned();
    table += "|---|---|---|---|---|---|\n";
    for key in KEYS {
        let default = (key.get)(&Rules::default());
        let [of_2014, of_aegis] = ["ares-2014", "aegis"]
            .map(|name| (key.get)(&preset(name, "")))
            .map(|value| if value == default { String::new() } else { cell(&value) });
        let takes = (key.allowed)().replace("a whole number from ", "");
        let meaning = key.doc.concat().trim().to_owned();
        let cells = [format!("`{}`", key.name), cell(&default), of_2014, of_aegis, takes, meaning];
        table += &format!("| {} |\n", cells.join(" | "));
    }
    table
}

#[test]
fn the_table_of_keys_is_current() {
    let page = read("rules.md");
    let (prose, table) = page.split_once(TABLE_MARK).unwrap();
    if env::var_os("UPDATE").is_some() {
        return fs::write(path("rules.md"), [prose, TABLE_MARK, &key_table()].concat()).unwrap();
    }
    assert!(
        table == key_table(),
        "docs/rules.md is stale: run UPDATE=1 cargo test -p ares-wid manual"
    );
}

#[test]
fn the_example_rules_load() {
    let expected = preset("ares-2014", "energy.recharge=anywhere rubble.max_lift=3");
    assert_eq!(rule_files::read(example("rules.md", "toml")), Ok(expected));
}

#[test]
fn the_example_worlds_load_without_a_warning() {
    for (label, people) in [("toml", 5), ("text", 1)] {
        let loaded = Loaded::from_bytes(label, example("worlds.md", label).as_bytes()).unwrap();
        assert_eq!(loaded.world.census().people(), people);
        assert_eq!(loaded.advice(&Rules::default()), []);
    }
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
