//! What a second run of an unchanged team costs beyond its game.

use std::process::Command;

use crate::harness::{Bench, medians, timed};

/// Short games are noisy, so each measurement is of several.
const GAMES: u32 = 10;

pub fn a_second_run_against_its_game() {
    let bench = Bench::new();
    for language in ["java", "c", "rust"] {
        // The second team is built here, and has no build line, so its run is the game alone.
        let built = format!("{language}-built");
        for team in [language, &built] {
            timed(&mut bench.ares(&format!("new {team} --lang {language}")));
        }
        let folder = bench.0.path().join(&built);
        let manifest = std::fs::read_to_string(folder.join("agent.toml")).unwrap();
        let build = manifest.lines().find(|line| line.starts_with("build = ")).unwrap();
        let line = build["build = ".len()..].trim_matches('"');
        timed(Command::new("sh").args(["-c", line]).current_dir(&folder));
        bench.write(&format!("{built}/agent.toml"), manifest.replace(build, ""));

        let run = |team: &str| timed(&mut bench.ares(&format!("run --team {team} --json"))).0;
        let mean = |team: &str| (0..GAMES).map(|_| run(team)).sum::<f64>() / f64::from(GAMES);
        let first = run(language);
        let [second, alone] = medians([&|| mean(language), &|| mean(&built)]);
        println!(
            "{language}: a second run takes {:.0} ms, {:.2} times its game's {:.0}; the first took {:.0}",
            second * 1e3,
            second / alone,
            alone * 1e3,
            first * 1e3
        );
    }
}
