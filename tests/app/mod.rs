//! `ares ui`: its server over HTTP, and its screens in browsers.
#![cfg(target_os = "linux")]

mod build;
mod firefox;
mod games;
mod guards;
mod screens;
pub mod served;
pub mod tab;

use crate::common::Desk;
use served::Served;

/// A team of two on this world can save one survivor by walking east.
const YARD: &str = r#"
version = 1
starts = [{ at = [0, 0] }]
map = """
...
...
"""

[[stack]]
at = [0, 2]
layers = [{ kind = "survivor", energy = 500 }]
"#;

const RULES: &str = "version = 1\ngame.rounds = 30\ngame.agents = 2\ngame.stop_early = false\n";

/// A student's folder: rules, one practice world, and the starter as `mine`.
fn course() -> Desk {
    let desk = Desk::new();
    desk.write("world_rules.toml", RULES).write("worlds/yard.toml", YARD);
    desk.ares("new mine").succeeded();
    desk
}

/// Makes `statement` the first thing that the starter does in each turn, and returns its line.
fn begin_turns_with(desk: &Desk, statement: &str) -> usize {
    let source = desk.read("mine/agent.py");
    let mut lines = Vec::from_iter(source.lines().map(str::to_owned));
    let place = lines.iter().position(|line| line.contains("def think(")).unwrap() + 1;
    lines.insert(place, format!("        {statement}"));
    desk.write("mine/agent.py", lines.join("\n") + "\n");
    place + 1
}

fn serve(desk: &Desk) -> Served {
    Served::start(desk.command("ui --no-open --port 0"))
}
