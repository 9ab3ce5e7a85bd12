//! Each language's own way to fail, as a tournament with hidden worlds tells of it.

use std::fs;

use crate::common::{Desk, assert_says};
use crate::language::Language;

/// For each starter: the start of its loop over turns, a bug to put in its place, what feedback
/// says of that, and a first line that needs a package called `shovel`.
fn edits(language: &str) -> [&'static str; 4] {
    match language {
        "python" => [
            "for turn in game.turns():",
            "for turn in {}[str(game.map)]:",
            "stopped with KeyError at agent.py",
            "import shovel",
        ],
        "java" => [
            "for (Turn turn : agent.game.turns())",
            "Integer.parseInt(\"\" + agent.game); for (Turn turn : agent.game.turns())",
            "stopped with NumberFormatException at Agent.java",
            "import org.shovel.Spade;",
        ],
        "js" => [
            "for await (const turn of game.turns())",
            "game.nothing.here; for await (const turn of game.turns())",
            "stopped with TypeError at agent.mjs",
            "import 'shovel';",
        ],
        "rust" => [
            "while let Some(turn) = agent.game.next_turn()",
            "while let Some(turn) = agent.game.next_turn().filter(|_| panic!())",
            "stopped with panic at src/main.rs",
            "",
        ],
        _ => [
            "while ((turn = ares_next_turn()))",
            "assert(!game); while ((turn = ares_next_turn()))",
            "stopped with assertion at agent.c",
            "#include <shovel.h>",
        ],
    }
}

#[test]
fn a_bug_counts_with_its_line_and_a_missing_package_holds_the_team() {
    let desk = Desk::new();
    let mut lines = Vec::new();
    for Language { name, starter, .. } in Language::installed() {
        let [turns, bug, told, import] = edits(name);
        let edit = |team: &str, change: &dyn Fn(String) -> String| {
            desk.ares(&format!("new class/{team}-{name} --lang {name}")).succeeded();
            let file = format!("class/{team}-{name}/{starter}");
            desk.write(&file, change(desk.read(&file))).read(&file)
        };
        let header = if *name == "c" { "#include <assert.h>\n" } else { "" };
        let source = edit("buggy", &|text| format!("{header}{}", text.replace(turns, bug)));
        let line = source.lines().position(|line| line.contains(bug)).unwrap() + 1;
        lines.push((format!("buggy-{name}"), format!("{told}, line {line}")));
        edit("needy", &|text| format!("{import}\n{}", text.replace("from __future__", "# ")));
        if *name == "rust" {
            let file = "class/needy-rust/Cargo.toml";
            desk.write(file, desk.read(file) + "\n[dependencies.shovel]\nversion = '1'\n");
        }
    }
    let standings = desk.json(
        "tournament class --worlds village --seeds 1 --agents 1 --rounds 2 --sandbox auto --out out",
    );
    for team in standings["teams"].as_array().unwrap() {
        let is_needy = team["name"].as_str().unwrap().starts_with("needy");
        assert_eq!(team["held"], is_needy, "{team}");
        assert_eq!(team["problems"].to_string().contains("shovel"), is_needy, "{team}");
    }
    for (team, told) in lines {
        let mut pages = fs::read_dir(desk.path("out/feedback")).unwrap().flatten();
        let page = pages.find(|page| page.file_name().to_string_lossy().starts_with(&team));
        let page = fs::read_to_string(page.unwrap().path()).unwrap();
        assert_says(&page.replace("&#x2f;", "/"), &told);
    }
}
