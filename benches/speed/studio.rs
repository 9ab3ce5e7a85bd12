//! Built-in teams in-process, and a whole study.

use std::time::Instant;

use ares_wid::generator::of_kind;
use ares_wid::rules::Rules;

use crate::harness::{Bench, medians, timed};

const TEAM: &str = "market";

pub fn in_process_and_a_study() {
    let (bench, world, seeds) =
        (Bench::new(), of_kind("town", 1, &Default::default()).unwrap(), 1..=10);
    bench.write("town.toml", world.to_toml());
    let game = |seed| {
        timed(&mut bench.ares(&format!("run town.toml --team builtin:{TEAM} --seed {seed}"))).0
    };
    let in_process = || {
        let began = Instant::now();
        for seed in seeds.clone() {
            let game = ares_wid::GameSpec::unnamed(&world, &Rules::default(), seed);
            ares_runner::in_process::play(&game, TEAM, ares_teams::factory(TEAM).unwrap());
        }
        began.elapsed().as_secs_f64()
    };
    let [through_the_kernel, in_process] =
        medians([&|| seeds.clone().map(game).sum(), &in_process]);
    println!(
        "{TEAM} plays {:.1} times as fast in-process as through the kernel",
        through_the_kernel / in_process
    );
    println!(
        "a study of 7 teams, 16 rule sets and 20 worlds takes {:.1} s",
        timed(&mut bench.ares("study")).0
    );
}
