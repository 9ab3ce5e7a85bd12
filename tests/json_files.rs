//! `--json` on the commands that only make files.

use crate::common::Desk;
use serde_json::json;

#[test]
fn a_new_folder_lists_its_files() {
    let desk = Desk::new();
    for (command, one) in [
        ("new team", "team/agent.py"),
        ("course term --set game.agents=2 --set game.rounds=30", "term/students/HANDOUT.md"),
    ] {
        let receipt = desk.json(command);
        let files = receipt["files"].as_array().unwrap();
        assert!(files.contains(&json!(one)), "{receipt}");
        assert!(files.iter().all(|file| desk.path(file.as_str().unwrap()).is_file()), "{receipt}");
    }
}

#[test]
fn a_single_file_is_named_or_else_given_whole() {
    for command in ["world new --seed 1", "world convert village", "rules handout"] {
        let desk = Desk::new();
        let flag = if command == "rules handout" { "--out" } else { "" };
        let named = desk.json(&format!("{command} {flag} made"));
        assert_eq!(named, json!({ "version": 1, "file": "made" }));
        assert_eq!(desk.json(command), json!({ "version": 1, "text": desk.read("made") }));
    }
}

#[test]
fn the_viewer_has_a_result_only_as_a_page() {
    let desk = Desk::new();
    desk.ares("run --rounds 1 --replay game.ares").succeeded();
    assert_eq!(desk.json("view game.ares --html page")["file"], "page");
    desk.ares("view game.ares --json").refused(2, "--html");
}
