//! The kernel and the WID, with a trivial compiled agent that moves and so gets a full result.

use crate::bare;
use crate::harness::{Bench, medians, rate, timed_game};

pub const AGENT: &str = "agent-role";

pub fn trivial_agent() {
    println!("CONNECT");
    bare::answer(b"ROUND_START\n", b"MOVE ( STAY_PUT )\nEND_TURN\n");
}

/// A bench with the team `trivial`.
pub fn with_trivial_team() -> Bench {
    let bench = Bench::new();
    bench.write("trivial/agent.toml", format!("run = './agent {AGENT}'"));
    std::fs::copy(std::env::current_exe().unwrap(), bench.0.path().join("trivial/agent")).unwrap();
    bench
}

fn trivial_rate(bench: &Bench, arguments: &str, agents: usize, turns: usize) -> f64 {
    let game = |rounds| {
        timed_game(bench.game(&format!("{arguments} --team trivial"), agents, rounds), rounds)
    };
    rate(agents, turns / agents, game)
}

pub fn against_the_bare_loop() {
    let bench = with_trivial_team();
    let world = bench.world(50);
    for agents in [5, 50] {
        let turns = 100_000;
        let [floor, ours] = medians([&|| bare::rate(agents, turns / agents), &|| {
            trivial_rate(&bench, &world, agents, turns)
        }]);
        println!(
            "{agents} agents: {ours:.0} turns/s, {:.0}% of the bare loop's {floor:.0}",
            100.0 * ours / floor
        );
    }
}

pub fn cost_of_a_replay() {
    let bench = with_trivial_team();
    let world = bench.world(50);
    let recorded = format!("{world} --replay game.ares");
    for agents in [5, 50] {
        let [without, with] = medians([&|| trivial_rate(&bench, &world, agents, 100_000), &|| {
            trivial_rate(&bench, &recorded, agents, 100_000)
        }]);
        println!(
            "{agents} agents: a replay adds {:.0}% to the time of a round",
            100.0 * (without / with - 1.0)
        );
    }
}

pub fn cost_of_a_large_map() {
    let bench = with_trivial_team();
    let [small, large] = [50, 500].map(|side| bench.world(side));
    let [small, large] = medians([&|| trivial_rate(&bench, &small, 5, 100_000), &|| {
        trivial_rate(&bench, &large, 5, 100_000)
    }]);
    println!("a round on 500 x 500 costs {:.2} times one on 50 x 50", small / large);
}
