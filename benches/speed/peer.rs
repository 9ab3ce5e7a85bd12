//! The Python SDK against AEGIS, on one world file, with agents that stay put.

use std::process::Command;

use crate::harness::{Bench, medians, rate, timed, timed_game};

const AGENTS: usize = 20;
const ROUNDS: usize = 1000;

const OUR_AGENT: &str = "
import ares
game = ares.connect()
for turn in game.turns():
    game.move(ares.Direction.STAY_PUT)
";

const AEGIS_AGENT: &str = "
from aegis_game.stub import *
def think() -> None:
    move(Direction.CENTER)
";

const AEGIS_SETTINGS: &str = "features:\n  ALLOW_CUSTOM_AGENT_COUNT: true\n";

/// A protobuf field of fewer than 128 bytes.
fn field(number: u8, content: &[u8]) -> Vec<u8> {
    [&[number << 3 | 2, content.len() as u8], content].concat()
}

/// 15 x 15 and empty, but for a start place in the middle and one survivor in a corner.
fn world() -> Vec<u8> {
    let place = |x: u8, y: u8| field(1, &[0x08, x, 0x10, y]);
    let mut file = vec![0x08, 15, 0x10, 15, 0x18, 1, 0x20, 0xff, 0x7f, 0x30, 1];
    for (y, x) in (0..15).flat_map(|y| (0..15).map(move |x| (y, x))) {
        let mut cell = [place(x, y), vec![0x10, 1, 0x18, ((x, y) == (7, 7)).into()]].concat();
        if (x, y) == (0, 0) {
            cell.extend(field(5, &field(1, &[0x10, 100])));
        }
        file.extend(field(5, &cell));
    }
    [file, field(7, &[place(7, 7), vec![0x10, 1]].concat())].concat()
}

pub fn python_against_aegis() {
    let bench = Bench::new();
    bench.write("worlds/open.world", world());
    bench.write("python/ares.py", include_str!("../../student-template/python/ares.py"));
    bench.write("python/agent.py", OUR_AGENT);
    bench.write("agents/still/main.py", AEGIS_AGENT);
    bench.write("config/config.yaml", AEGIS_SETTINGS);

    let game =
        |rounds| timed_game(bench.game("worlds/open.world --team python", AGENTS, rounds), rounds);
    let ours = || rate(AGENTS, ROUNDS, game);
    if Command::new("aegis").arg("--help").output().is_err() {
        let [ours] = medians([&ours]);
        return println!(
            "{ours:.0} turns/s; for the ratio, put AEGIS on the PATH (pip install aegis-game)"
        );
    }
    let aegis_game = |rounds: usize| {
        let launch =
            format!("launch --world open --agent still --amount {AGENTS} --rounds {rounds}");
        timed(Command::new("aegis").args(launch.split(' ')).current_dir(bench.0.path())).0
    };
    let [ours, theirs] = medians([&ours, &|| rate(AGENTS, ROUNDS, aegis_game)]);
    println!(
        "{AGENTS} agents: {ours:.0} turns/s, {:.2} times the {theirs:.0} of AEGIS",
        ours / theirs
    );
}
