//! Timing whole commands, and comparing them fairly on a noisy machine.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;

use tempfile::TempDir;

pub const ARES: &str = env!("CARGO_BIN_EXE_ares");
const RUNS: usize = 5;

/// Rules under which a game lasts as long as it is told to.
const ENDLESS: &str = "game.stop_early = false\nenergy.upkeep = 0\nenergy.action = 0\n";

/// An `ares` program.
#[derive(Clone)]
pub struct Build {
    pub name: &'static str,
    program: PathBuf,
}

impl Build {
    pub fn this() -> Self {
        Self { name: "this", program: ARES.into() }
    }

    /// This one, and any other that `ARES_PEER` names.
    pub fn all() -> impl Iterator<Item = Self> {
        let peer = std::env::var_os("ARES_PEER").map(|path| fs::canonicalize(path).unwrap());
        [Self::this()].into_iter().chain(peer.map(|program| Self { name: "peer", program }))
    }

    /// Measures the builds in turn, and prints their medians. Less is better.
    pub fn compare(what: &str, unit: &str, runs: usize, measure: impl Fn(&Self) -> f64) {
        let run = |_| Vec::from_iter(Self::all().map(|build| measure(&build)));
        let runs = Vec::from_iter((0..runs).map(run));
        let of = |build: usize| median(runs.iter().map(|run| run[build]).collect());
        print!("{what}: {:.1} {unit}", of(0));
        if runs[0].len() > 1 {
            print!("; the peer takes {:.1}, which is {:.2} times that", of(1), of(1) / of(0));
        }
        println!();
    }
}

pub struct Bench(pub TempDir);

impl Bench {
    pub fn new() -> Self {
        let bench = Self(tempfile::tempdir().unwrap());
        bench.write("endless.toml", ENDLESS);
        bench
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// An open square with 100 survivors in one corner, who outlive any game.
    pub fn world(&self, side: usize) -> String {
        let mut file =
            format!("version = 1\nmap = '''\n{}'''\n", (".".repeat(side) + "\n").repeat(side));
        for (row, col) in (0..100).map(|index| (index / 10, index % 10)) {
            file += &format!(
                "[[stack]]\nat = [{row}, {col}]\nlayers = [{{ kind = 'survivor', energy = 9000000 }}]\n"
            );
        }
        let name = format!("square-{side}.toml");
        self.write(&name, file);
        name
    }

    pub fn ares(&self, arguments: &str) -> Command {
        self.command(&Build::this(), arguments)
    }

    pub fn command(&self, build: &Build, arguments: &str) -> Command {
        let mut command = Command::new(&build.program);
        // Cargo names the program's own folder there, which would make every agent start cold.
        command.env_remove("LD_LIBRARY_PATH");
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command.env("ARES_CACHE", self.0.path().join("cache"));
        command
    }

    /// Metered and sandboxed, with the WID in its own process, as every game is.
    pub fn game(&self, build: &Build, arguments: &str, agents: usize, rounds: usize) -> Command {
        self.command(build, &format!("run {arguments} --rules endless.toml --sandbox require --json --agents {agents} --rounds {rounds}"))
    }
}

/// The seconds that a command takes, and its output.
pub fn timed(command: &mut Command) -> (f64, Vec<u8>) {
    let began = Instant::now();
    let output = command.stdin(Stdio::null()).output().unwrap();
    let seconds = began.elapsed().as_secs_f64();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    (seconds, output.stdout)
}

/// The seconds that a game takes, after checking that every agent played every round.
pub fn timed_game(mut game: Command, rounds: usize) -> f64 {
    let (seconds, output) = timed(&mut game);
    let result: serde_json::Value = serde_json::from_slice(&output).unwrap();
    let played = |agent: &serde_json::Value| {
        agent["status"] == "alive" && agent["overruns"] == 0 && agent["stalls"] == 0
    };
    assert!(
        result["rounds"] == rounds
            && result["teams"][0]["agents"].as_array().unwrap().iter().all(played),
        "{result}"
    );
    seconds
}

/// The median of each measurement, taken in turn so that all meet the same noise.
pub fn medians<const N: usize>(measurements: [&dyn Fn() -> f64; N]) -> [f64; N] {
    let runs: Vec<_> = (0..RUNS).map(|_| measurements.map(|measure| measure())).collect();
    std::array::from_fn(|index| median(runs.iter().map(|run| run[index]).collect()))
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
