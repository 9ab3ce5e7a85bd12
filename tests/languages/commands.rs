//! `ares new` and `ares completions`, which need no toolchain.

use std::fs;

use super::language::LANGUAGES;
use crate::common::{Desk, assert_says};

#[test]
fn every_kit_has_a_readme_and_a_starter_under_100_lines() {
    assert_eq!(LANGUAGES.map(|language| language.name), ares_teams::kit::LANGUAGES);
    let desk = Desk::new();
    for language in &LANGUAGES {
        let name = language.name;
        desk.ares(&format!("new {name} --lang {name}")).succeeded();
        let lines = desk.read(&format!("{name}/{}", language.starter)).lines().count();
        assert!(lines < 100, "the {name} starter has {lines} lines");
        assert_says(&desk.read(&format!("{name}/README.md")), "ares run");
    }
}

#[test]
fn new_overwrites_nothing_and_writes_no_half_team() {
    for language in &LANGUAGES {
        for taken in [language.starter, "README.md", "agent.toml"] {
            let (desk, path) = (Desk::new(), format!("team/{taken}"));
            desk.write(&path, "a month's work");
            desk.ares(&format!("new team --lang {}", language.name)).refused(2, &path);
            assert_eq!(desk.read(&path), "a month's work");
            assert_eq!(fs::read_dir(desk.path("team")).unwrap().count(), 1);
        }
    }
}

#[test]
fn completions_offer_public_commands_and_no_hidden_one() {
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let script = Desk::new().ares(&format!("completions {shell}")).succeeded().stdout;
        assert_says(&script, "tournament");
        assert_says(&script, "head-to-head");
        assert!(!script.contains(ares_kernel::INTERNAL), "{shell} offers a hidden command");
    }
}
