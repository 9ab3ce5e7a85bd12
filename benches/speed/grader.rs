//! How the grader scales.

use std::fs;
use std::process::Command;

use crate::footprint::peaks;
use crate::harness::{Bench, medians, timed};

/// Counts in the shell for some 10 ms a turn.
const BUSY_AGENT: &str = r#"echo CONNECT
while read -r line; do
    [ "$line" = ROUND_START ] || continue
    count=0; while [ $count -lt 5000 ]; do count=$((count + 1)); done
    echo END_TURN
done"#;

/// Into an empty folder, so that every game is played.
fn tournament(bench: &Bench, arguments: &str) -> Command {
    let _ = fs::remove_dir_all(bench.0.path().join("out"));
    bench.ares(&format!("tournament class --out out --secret 1 {arguments}"))
}

pub fn two_jobs_against_one() {
    let bench = Bench::new();
    (1..=4).for_each(|team| bench.write(&format!("class/{team}/agent.sh"), BUSY_AGENT));
    let seconds = |jobs| {
        timed(&mut tournament(
            &bench,
            &format!("--worlds village --agents 1 --rounds 20 --seeds 4 --jobs {jobs}"),
        ))
        .0
    };
    let [one, two] = medians([&|| seconds(1), &|| seconds(2)]);
    println!("--jobs 2 is {:.2} times as fast as --jobs 1", one / two);
}

pub fn many_games() {
    let bench = Bench::new();
    let world = bench.world(12);
    (1..=100).for_each(|team| {
        bench.write(
            &format!("class/{team}/agent.sh"),
            format!("# {team}\necho CONNECT; while read -r _; do echo END_TURN; done"),
        )
    });
    let per_game = [10, 100].map(|seeds| {
        let command =
            tournament(&bench, &format!("--worlds {world} --agents 1 --rounds 20 --seeds {seeds}"));
        let began = std::time::Instant::now();
        let megabytes = peaks(command)["own"];
        let milliseconds = 1000.0 * began.elapsed().as_secs_f64() / f64::from(100 * seeds);
        println!("{} games: {milliseconds:.1} ms each, {megabytes:.0} MB", 100 * seeds);
        milliseconds
    });
    println!("a game among 10,000 takes {:.2} times one among 1,000", per_game[1] / per_game[0]);
}
