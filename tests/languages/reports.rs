//! What each SDK knows before round 1, its costs, and its reports, which all must read alike.

use super::language::Language;
use super::play::play;
use crate::common::{Desk, assert_says};

/// The reporters look round, send what they saw, observe (0, 3), and then merge `reports.txt`.
const WORLD: &str = r#"version = 1
rounds = 5
energy = 77
map = """
. X . . X
. X . . F
C . . . .
"""
costs = """
1 1 1 7 1
2 1 1 1 1
3 4 1 1 1
"""
starts = [{ at = [0, 0], team = 1, agent = 1 }, { at = [2, 1], team = 1, agent = 2 }]
stack = [
  { at = [2, 1], layers = [{ kind = "rubble", agents = 2, energy = 10 }] },
  { at = [2, 2], layers = [{ kind = "group", count = 4, energy = 300 }] },
  { at = [1, 0], layers = [{ kind = "survivor", energy = 90, damage = 2, mass = 70, mental = 1 }] },
]
"#;

const RULES: &str = r#"version = 1
game.agents = 2
energy.upkeep = 1
survivors.decay = 0
briefing.distortion_percent = 0
observe = { sight = 4, distortion_percent = 0 }
fire = { spread = "random", chance_percent = 0 }
"#;

/// Agent 1's lines, worked out from the world. Only the layers' ids come from a game.
const EXPECTED: [&str; 8] = [
    "start 0,0 77 input 0",
    "costs 0 -1 12 18 -1 3 -1 10 12 -1 7 8 10 12 14",
    "between 0 -1 12 18 -1 3 -1 10 12 -1 7 8 10 12 14",
    "distances 0 -1 4 4 -1 1 -1 3 4 -1 2 2 3 4 5",
    "1 map1:",
    "2 map1:0,0,2n1a1l 0,1,2k1 1,0,2n2s1280,90,2,70,1 1,1,2k1",
    "3 map1:0,0,2n1a1l 0,1,2k1 1,0,2n2s1280,90,2,70,1 1,1,2k1 1,2,2n1 2,0,2c3 \
     2,1,2n4r2816,2,10a2l0 2,2,2n1g3072,4,300",
    "chosen map1:0,3,4n~7l",
];

/// A reported cell, and what agent 1 then knows of that cell.
const MERGES: [(&str, &str); 12] = [
    // Only what is newer replaces a cell.
    ("1,2,1n1r9,1,1", "1,2,2n1"),
    ("1,2,2n1r9,1,1", "1,2,2n1"),
    ("1,2,4c1r9,1,1a2,3", "1,2,4c1r9,1,1a2,3"),
    // Signals belong to the layer that was on top.
    ("1,2,3n1r8,1,1l0,5", "1,2,4c1r9,1,1a2,3"),
    ("1,2,3n1r9,1,1l0,6", "1,2,4c1r9,1,1a2,3l0,6"),
    ("1,2,5n1r9,1,1", "1,2,5n1r9,1,1l0,6"),
    ("1,2,6n1", "1,2,6n1"),
    // An exact cost wins over one from afar, whichever is newer.
    ("0,3,1n8", "0,3,4n8l"),
    ("0,3,5n~9", "0,3,5n8l"),
    // The fire is in sight in round 4.
    ("1,4,3n1", "1,4,3f1"),
    ("1,4,5n1", "1,4,5n1"),
    ("1,4,2147483648f1 9,9,9n1 1,4,9x1 1,4,9n1r1,2", "1,4,5n1"),
];

/// Reports of ever later rounds, of which some have a letter changed, added or lost.
fn damaged_reports() -> Vec<String> {
    let mut state = 1_u64;
    let mut below = |limit: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % limit
    };
    let ends = ["n1", "c~2r7,2,10", "n3r7,2,10a1,2l0,87", "k~4s8,1,2,3,4l", "f5g9,2,2147483647a2"];
    let signs = Vec::from_iter("0,, ~-+alrsgn\té٣".chars());
    let report = |round| {
        let (row, col, end) = (below(3), below(5), ends[below(ends.len())]);
        let mut text = Vec::from_iter(format!("{row},{col},{}{end}", round + below(20)).chars());
        for _ in 0..below(3) {
            let at = below(text.len());
            text.splice(at..at + below(2), signs.get(below(signs.len() + 4)).copied());
        }
        format!("map1:{}", String::from_iter(text))
    };
    (1..=400).map(report).collect()
}

#[test]
fn all_sdks_find_the_same_costs_and_read_the_same_reports() {
    let mut lines = Vec::from_iter(MERGES.map(|(cell, _)| format!("map1:{cell}")));
    lines.extend(["help at 1,2".to_owned(), String::new()]);
    lines.extend(damaged_reports());
    let mut first = None;
    for language in Language::installed() {
        let (name, desk) = (language.name, Desk::new());
        desk.write("world.toml", WORLD).write("rules.toml", RULES);
        language.deploy("reporter", &desk, "team");
        desk.write("team/reports.txt", lines.join("\n") + "\n");
        play(&desk, "world.toml --rules rules.toml --logs logs");

        let log = desk.read("logs/1.log");
        let said = log.lines().filter_map(|line| line.strip_prefix("> "));
        let said = Vec::from_iter(said.map(str::to_owned));
        for line in EXPECTED {
            assert!(said.iter().any(|it| it == line), "{name} lacks {line:?}:\n{log:.3000}");
        }
        let merged = Vec::from_iter(said.iter().filter_map(|line| line.strip_prefix("merged ")));
        assert_eq!(merged.len(), lines.len(), "{name}");
        for ((told, known), map) in MERGES.iter().zip(&merged) {
            assert!(map.split([' ', ':']).any(|cell| cell == *known), "{name}, {told}: {map}");
        }
        for (line, map) in lines.iter().zip(merged) {
            assert_eq!(map.starts_with('1'), line.starts_with("map1:"), "{name}, {line}");
        }
        for (line, first_line) in said.iter().zip(&*first.get_or_insert_with(|| said.clone())) {
            assert_eq!(line, first_line, "{name}");
        }

        assert_says(&log, "a print before connecting");
        // The dig of round 1 gave way to a move, and the sleep of round 2 to a message.
        for action in ["dig", "sleep"] {
            let tells_of_it = |line: &str| line.starts_with("[ares") && line.contains(action);
            assert!(log.to_lowercase().lines().any(tells_of_it), "{name}, {action}:\n{log:.3000}");
        }
    }
}
