//! Follows docs/tutorial.md, with the page's own files and commands.

mod common;

use std::collections::BTreeMap;
use std::fs;

use common::{Desk, repo};

#[test]
fn the_starter_saves_nobody_and_the_finished_agent_saves_everyone() {
    let page = fs::read_to_string(repo("docs/tutorial.md")).unwrap();
    let (desk, mut files, mut games) = (Desk::new(), BTreeMap::<_, String>::new(), Vec::new());
    for block in page.split("```").skip(1).step_by(2) {
        let (label, text) = block.split_once('\n').unwrap();
        if let Some((_, name)) = label.split_once(' ') {
            let file = files.entry(name).or_default();
            file.push_str(text);
            desk.write(name, file);
            continue;
        }
        for command in text.lines().map(|line| line.strip_prefix("ares ").unwrap()) {
            if command.starts_with("run ") {
                games.push(desk.json(command));
            } else {
                desk.ares(command).succeeded();
            }
        }
    }
    let outcomes: Vec<_> = games
        .iter()
        .map(|game| ["saved_alive", "buried_alive"].map(|key| &game["survivors"][key]))
        .collect();
    assert_eq!(outcomes, [[0, 2], [2, 0]], "{games:#?}");
    for agent in games.iter().flat_map(|game| game["teams"][0]["agents"].as_array().unwrap()) {
        assert_eq!(agent["status"], "alive", "{agent}");
    }
}
