//! What each SDK adds to the CPU time of a turn, with an agent that stays put.

#[path = "../../tests/languages/language.rs"]
mod language;

use language::Language;

use crate::common::needs;
use crate::harness::{Bench, medians, timed};
use crate::turns::with_trivial_team;

/// The short game is subtracted from the long one, and is long enough to warm a JIT compiler.
const SHORT: u32 = 10_000;
const LONG: u32 = 30_000;

/// An agent's CPU milliseconds in a whole game, by the kernel's own meter.
fn game_ms(bench: &Bench, arguments: &str, rounds: u32) -> f64 {
    let (_, output) = timed(&mut bench.game(arguments, 1, rounds as usize));
    let result: serde_json::Value = serde_json::from_slice(&output).unwrap();
    let agent = &result["teams"][0]["agents"][0];
    assert!(result["rounds"] == rounds && agent["status"] == "alive", "{result}");
    agent["cpu_ms"].as_f64().unwrap()
}

pub fn cpu_per_turn() {
    let bench = with_trivial_team();
    let world = bench.world(50);
    let turn_ms = |team: &str| {
        let ms = |rounds| game_ms(&bench, &format!("{world} --team {team}"), rounds);
        (ms(LONG) - ms(SHORT)) / f64::from(LONG - SHORT)
    };
    for language in Language::installed() {
        let name = language.name;
        timed(&mut bench.ares(&format!("new {name} --lang {name}")));
        language.swap_in("still", &bench.0.path().join(name));
        let [trivial, sdk] = medians([&|| turn_ms("trivial"), &|| turn_ms(name)]);
        println!(
            "{name}: {sdk:.3} ms of CPU a turn, {:.1} times the trivial agent's {trivial:.3}, so it adds {:.3}",
            sdk / trivial,
            sdk - trivial
        );
    }
}
