//! Each language's own way to fail, as a game and a tournament with hidden worlds tell of it.

use std::fs;

use serde_json::Value;

use super::language::Language;
use crate::common::{Desk, assert_says};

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
    for language @ Language { name, starter, .. } in Language::installed() {
        let [turns, bug, told, import] = edits(name);
        let edit = |team: &str, change: &dyn Fn(String) -> String| {
            desk.ares(&format!("new class/{team}-{name} --lang {name}")).succeeded();
            language.turn_optimising_off(&desk.path(&format!("class/{team}-{name}")));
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

const RUN: &str = "run village --team team --agents 1";

/// Agents whose first turn goes wrong in the way that the length of the game picks, so that one build serves all.
/// Each fault's line is marked.
fn faulty(language: &str) -> &'static str {
    match language {
        "python" => {
            r#"import copy, ares
def spin(n):
    while n >= 0: n = (n + 1) % 7  # loop
def nest(depth):
    return [nest(depth - 1)] if depth else (n for n in ())
game = ares.connect()
for turn in game.turns():
    if game.rules["game.rounds"] == 2: spin(0)
    copy.deepcopy(nest(40))  # crash
"#
        }
        "java" => {
            r#"import ares.*;
import java.util.stream.Stream;
class Agent {
    public static void main(String[] args) {
        Game game = Game.connect();
        for (Turn turn : game.turns()) {
            for (long n = 0; n >= 0 && game.rules().number("game.rounds") == 2; n++) {} // loop
            Stream<String> words = Stream.of("x");
            for (int i = 0; i < 40; i++) words = words.map(String::trim);
            words.map(Integer::valueOf).toList(); // crash
        }
    }
}
"#
        }
        "js" => {
            r#"import * as ares from "./ares.mjs";
import { deep } from "./node_modules/deep.mjs";
const game = await ares.connect();
for await (const turn of game.turns()) {
  if (game.rules.number("game.rounds") === 2) while (turn) {} // loop
  deep(40); // crash
}
"#
        }
        "rust" => {
            r#"fn main() {
    let mut game = ares::connect();
    while game.next_turn().is_some() {
        if game.rules.number("game.rounds") == 2 {
            loop { std::hint::black_box(0); } // loop
        }
        std::hint::black_box(Vec::<u64>::with_capacity(std::hint::black_box(usize::MAX))); // crash
    }
}
"#
        }
        _ => {
            r#"#include <string.h>
#include "ares.h"
char *volatile nowhere;
volatile size_t count;
int main(void) {
  ares_connect();
  while (ares_next_turn()) {
    if (ares_rule_number("game.rounds") == 2) for (;;) count++; // loop
    count = strlen(nowhere); // crash
  }
}
"#
        }
    }
}

fn first_agent(game: &Value) -> &Value {
    &game["teams"][0]["agents"][0]
}

#[test]
fn an_endless_loop_and_a_crash_deep_in_a_library_show_the_teams_own_line() {
    for Language { name, starter, .. } in Language::installed() {
        let (desk, source) = (Desk::new(), faulty(name));
        desk.ares(&format!("new team --lang {name}")).succeeded();
        desk.write(&format!("team/{starter}"), source).write(
            "team/node_modules/deep.mjs",
            "export const deep = (n) => (n ? [n - 1].map(deep) : n.no.such);",
        );
        let line = |mark| source.lines().position(|line| line.ends_with(mark)).unwrap() + 1;

        let game = desk.json(&format!("{RUN} --rounds 2 --set turn.bank_ms=300"));
        let unfinished = &first_agent(&game)["unfinished"];
        let wanted = serde_json::json!({ "file": starter, "line": line(" loop") });
        assert_eq!(
            (&unfinished["round"], &unfinished["place"][0]),
            (&1.into(), &wanted),
            "{game:#}"
        );

        let game = desk.json(&format!("{RUN} --rounds 3"));
        let reason = first_agent(&game)["reason"].as_str().expect(name);
        assert_says(reason, &format!("Its code was at {starter}, line {}", line(" crash")));
        let error = match *name {
            "python" => "| TypeError: cannot pickle",
            "java" => "java.lang.NumberFormatException",
            "js" => "| TypeError: Cannot read",
            "rust" => "| capacity overflow",
            _ => "SIGSEGV",
        };
        assert_says(reason, error);
        assert!(reason.lines().count() <= 14, "{reason}");
    }
}
