//! A tiny world, small agents, and a game that runs while the test looks on.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::common::{Desk, Ran};

/// An agent that walks east saves both people in five rounds.
pub const LANE: &str = r#"
version = 1
map = ". . ."
starts = [{ at = [0, 0] }]

[[stack]]
at = [0, 1]
layers = [{ kind = "rubble", agents = 1, energy = 4 }, { kind = "survivor", energy = 100 }]

[[stack]]
at = [0, 2]
layers = [{ kind = "survivor", energy = 100 }]
"#;

pub const RUN: &str = "run lane.toml --agents 1";
/// Far longer than anything takes, even on a loaded machine.
pub const PATIENCE: Duration = Duration::from_secs(120);

/// Has `lane.toml`, and the manual's shell agent as the team `digger`.
pub fn desk() -> Desk {
    let manual = include_str!("../../docs/protocol.md");
    let agent = manual.split("```sh\n").nth(1).unwrap().split("```").next().unwrap();
    let desk = Desk::new();
    desk.write("lane.toml", LANE).write("digger/agent.sh", agent);
    desk
}

/// A shell agent that runs `turn` at each `ROUND_START`, with the count of them in `$turn`.
pub fn shell_agent(turn: &str) -> String {
    format!(
        "echo CONNECT; turn=0\n\
         while read -r line; do [ \"$line\" = ROUND_START ] || continue; turn=$((turn + 1))\n\
         {turn}\ndone\n"
    )
}

/// A Python agent: `code` after the helpers in `prelude.py`.
pub fn python_agent(code: &str) -> String {
    format!("{}\n{code}\n", include_str!("prelude.py"))
}

pub fn first_agent(game: &Value) -> &Value {
    &game["teams"][0]["agents"][0]
}

pub fn reason(game: &Value) -> &str {
    first_agent(game)["reason"].as_str().unwrap_or_else(|| panic!("it did not fail: {game:#}"))
}

#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < PATIENCE, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// Killed if the test fails.
pub struct Running(pub Child);

impl Running {
    pub fn start(command: &mut Command) -> Self {
        Self(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap())
    }

    pub fn stderr_line(&mut self) -> String {
        let mut line = String::new();
        BufReader::with_capacity(1, self.0.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
        line.trim_end().to_owned()
    }

    pub fn finish(mut self) -> Ran {
        let (mut stdout, mut stderr) = (String::new(), String::new());
        self.0.stdout.take().unwrap().read_to_string(&mut stdout).unwrap();
        self.0.stderr.take().unwrap().read_to_string(&mut stderr).unwrap();
        Ran { code: self.0.wait().unwrap().code(), stdout, stderr }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
