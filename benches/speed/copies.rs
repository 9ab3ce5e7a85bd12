//! How the search for copies scales with the class.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::harness::{Bench, medians, timed};

/// A Python program of 300 lines, which is the same for the same `seed`.
fn program(seed: u32) -> String {
    let line = |line: u32| {
        let mut hasher = DefaultHasher::new();
        (seed, line).hash(&mut hasher);
        let term = |byte: u8| {
            let sign = ["+", "-", "*", "<", "and", "or", "==", "%"][usize::from(byte % 8)];
            format!(" {sign} v{}", byte / 32)
        };
        format!("v0 = v1{}\n", String::from_iter(hasher.finish().to_le_bytes().map(term)))
    };
    (0..300).map(line).collect()
}

/// `ares grades` compares the code, and plays nothing. One team in ten is a copy with one more line.
pub fn ten_times_the_class() {
    let bench = Bench::new();
    for teams in [100, 1000] {
        for team in 0..teams {
            let code = program(team - u32::from(team % 10 == 9)) + &format!("team = {team}\n");
            bench.write(&format!("class{teams}/{team}/agent.py"), &code);
        }
        let game = "--worlds village --agents 1 --rounds 1 --seeds 1 --run true";
        timed(&mut bench.ares(&format!("tournament class{teams} --out out{teams} {game}")));
    }
    let seconds = |teams: u32| timed(&mut bench.ares(&format!("grades out{teams}"))).0;
    let [few, many] = medians([&|| seconds(100), &|| seconds(1000)]);
    println!("1,000 teams take {:.1} times as long as 100, and {many:.1} s", many / few);
}
