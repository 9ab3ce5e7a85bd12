//! Follows docs/tutorial.md in a default course, with the page's own files and commands.
#![cfg(target_os = "linux")]

use std::collections::BTreeMap;
use std::fs;

use crate::common::{Desk, Ran, repo};
use serde_json::Value;

const STUDENTS: &str = "demo/students";
const NO_ANCHORS: &str = "version = 1\ncurve = [[0, 0], [1, 100]]";

/// What each `ares score` of the page says.
fn follow(page: &str, desk: &Desk) -> Vec<Value> {
    let ares = |arguments: &str| {
        Ran::from(desk.command(arguments).current_dir(desk.path(STUDENTS)).output().unwrap())
    };
    let (mut files, mut scores) = (BTreeMap::<_, String>::new(), Vec::new());
    let curve_file = format!("{STUDENTS}/curve.toml");
    let curve = desk.read(&curve_file);
    for block in page.split("```").skip(1).step_by(2) {
        let (label, text) = block.split_once('\n').unwrap();
        if let Some((language, name)) = label.split_once(' ') {
            // The reader adds to a Python file, and replaces any other.
            let file = files.entry(name).or_default();
            if language != "python" {
                file.clear();
            }
            file.push_str(text);
            desk.write(&format!("{STUDENTS}/{name}"), file);
            continue;
        }
        for command in text.lines().map(|line| line.strip_prefix("ares ").unwrap()) {
            if command.starts_with("score ") {
                // The anchors take most of the time, and only the third team's mark is looked at.
                desk.write(&curve_file, if scores.len() == 2 { &curve } else { NO_ANCHORS });
                scores.push(ares(&format!("{command} --seeds 1 --json")).json());
            } else {
                ares(command).succeeded();
            }
        }
    }
    scores
}

#[test]
fn each_step_gains_and_the_gain_comes_from_talk() {
    let desk = Desk::new();
    desk.ares("course demo --secret 123456789012345").succeeded();
    let scores = follow(&fs::read_to_string(repo("docs/tutorial.md")).unwrap(), &desk);
    let each = |key: &str| -> [f64; 4] {
        let figures = scores.iter().map(|score| score[key].as_f64().unwrap());
        Vec::from_iter(figures).try_into().unwrap()
    };
    let shares @ [starter, scout, teammate, cut_off] = each("score");
    assert!(starter < scout && scout < teammate, "{shares:?}");
    assert!(teammate > starter + 0.1 && teammate > cut_off + 0.1, "{shares:?}");
    assert!(each("mark")[2] > 25.0, "the starter earns 20: {}", scores[2]);
}
