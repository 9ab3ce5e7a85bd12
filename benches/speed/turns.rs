//! The kernel and the WID, with a trivial C agent that moves and so gets a full result.

use std::process::Command;

use crate::bare;
use crate::harness::{Bench, Build, medians, timed, timed_game};

const TURNS: usize = 100_000;

/// A bench with the team `trivial`, which needs no build.
pub fn with_trivial_team() -> Bench {
    let bench = Bench::new();
    bench.write("trivial.c", include_str!("trivial.c"));
    bench.write("trivial/agent.toml", "run = './agent'");
    let compile = ["-O2", "trivial.c", "-o", "trivial/agent"];
    timed(Command::new("cc").args(compile).current_dir(bench.0.path()));
    bench
}

/// Agent-turns a second, over the whole command.
fn rate(bench: &Bench, build: &Build, arguments: &str, agents: usize) -> f64 {
    let (arguments, rounds) = (format!("{arguments} --team trivial"), TURNS / agents);
    TURNS as f64 / timed_game(bench.game(build, &arguments, agents, rounds), rounds)
}

pub fn against_the_bare_loop() {
    let bench = with_trivial_team();
    let world = bench.world(50);
    for agents in [5, 50] {
        for build in Build::all() {
            let [floor, ours] = medians([&|| bare::rate(agents, TURNS / agents), &|| {
                rate(&bench, &build, &world, agents)
            }]);
            println!(
                "{agents} agents, {} build: {ours:.0} turns/s, {:.0}% of the bare loop's {floor:.0}",
                build.name,
                100.0 * ours / floor
            );
        }
    }
}

pub fn cost_of_a_replay() {
    let (bench, build) = (with_trivial_team(), Build::this());
    let world = bench.world(50);
    let recorded = format!("{world} --replay game.ares");
    for agents in [5, 50] {
        let [without, with] = medians([&|| rate(&bench, &build, &world, agents), &|| {
            rate(&bench, &build, &recorded, agents)
        }]);
        println!("{agents} agents: a replay adds {:.0}%", 100.0 * (without / with - 1.0));
    }
}
