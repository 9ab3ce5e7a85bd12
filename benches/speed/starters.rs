//! The starters on a town, in one game and in a tournament.

use std::fs;

use crate::common::needs;
use crate::harness::{Bench, Build, timed};

#[allow(dead_code)]
#[path = "../../tests/languages/language.rs"]
mod language;

use language::Language;

const TEAMS: usize = 10;
const SEEDS: usize = 5;

/// Each build makes its own starters, since its SDKs are a part of it.
fn with_a_town() -> Bench {
    let bench = Bench::new();
    timed(&mut bench.ares("world new town.toml --seed 1"));
    bench
}

pub fn one_game() {
    let bench = with_a_town();
    for Language { name, .. } in Language::installed() {
        let team = |build: &Build| format!("{}-{name}", build.name);
        let run = |build: &Build| {
            let run = format!("run town.toml --team {} --sandbox require", team(build));
            1e3 * timed(&mut bench.command(build, &run)).0
        };
        for build in Build::all() {
            timed(&mut bench.command(&build, &format!("new {} --lang {name}", team(&build))));
            run(&build);
        }
        Build::compare(name, "ms", 3, run);
    }
}

pub fn tournaments() {
    let bench = with_a_town();
    let has_numpy = needs::has_toolchain("numpy", "python3 -c 'import numpy'");
    let imports = [("python", "import ares")].into_iter();
    for (name, import) in imports.chain(has_numpy.then_some(("numpy", "import numpy\nimport ares")))
    {
        let class = |build: &Build| format!("{}-{name}", build.name);
        for (build, number) in Build::all().flat_map(|it| (1..=TEAMS).map(move |n| (it.clone(), n)))
        {
            let team = format!("{}/team-{number}", class(&build));
            timed(&mut bench.command(&build, &format!("new {team} --lang python")));
            // Teams with the same files would share their games.
            let starter = fs::read_to_string(bench.0.path().join(&team).join("agent.py")).unwrap();
            let own = starter.replace("import ares", import) + &format!("# {number}\n");
            bench.write(&format!("{team}/agent.py"), own);
        }
        Build::compare(name, "ms a game", 3, |build| {
            let _ = fs::remove_dir_all(bench.0.path().join("out"));
            let flags = format!("--worlds town.toml --seeds {SEEDS} --secret 1 --out out");
            let tournament = format!("tournament {} {flags}", class(build));
            let seconds = timed(&mut bench.command(build, &tournament)).0;
            let games = fs::read_to_string(bench.0.path().join("out/games.csv")).unwrap();
            let played_well = games.lines().filter(|row| row.ends_with(",0,0,0,false"));
            assert_eq!(played_well.count(), TEAMS * SEEDS, "{games}");
            1e3 * seconds / (TEAMS * SEEDS) as f64
        });
    }
}
