//! `ares.exe` under Wine, beside the program for Linux. `.ci/windows` sets Wine up and runs these.
//!
//! Wine gives zeros for some clocks, so each game here also asserts that its agents' clocks moved.
#![cfg(target_os = "linux")]

mod commands;
mod digests;
mod processes;
mod screens;

use std::process::Command;

use serde_json::Value;

use crate::common::{Desk, Ran, repo};

/// Each process that a desk's commands start inherits this variable, with the desk's folder.
const MARK: &str = "ARES_TEST_DESK";

trait Wine {
    /// As [`Desk::command`], for a Windows program.
    fn windows_program(&self, program: &str, arguments: &str) -> Command;

    fn windows_command(&self, arguments: &str) -> Command {
        self.windows_program(&repo("target/x86_64-pc-windows-gnu/debug/ares.exe"), arguments)
    }

    #[track_caller]
    fn windows(&self, arguments: &str) -> Ran {
        let ran = Ran::from(self.windows_command(arguments).output().unwrap());
        let said = format!("{}{}", ran.stdout, ran.stderr);
        assert!(!said.contains(r"\?\"), "a path is shown in its long form:\n{said}");
        ran
    }

    #[track_caller]
    fn windows_json(&self, arguments: &str) -> Value {
        self.windows(&format!("{arguments} --json")).json()
    }

    /// `ares run` with agents that ARES starts.
    #[track_caller]
    fn windows_game(&self, arguments: &str) -> Value {
        let game = self.windows_json(&format!("run {arguments}"));
        assert_clock_moved(&game);
        game
    }
}

impl Wine for Desk {
    fn windows_program(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new("wine");
        command.arg(program).args(shlex::split(arguments).unwrap());
        command.current_dir(self.root()).env(MARK, self.root());
        command
    }
}

#[track_caller]
fn assert_clock_moved(game: &Value) {
    let agents = game["teams"][0]["agents"].as_array().unwrap();
    let used = agents.iter().flat_map(|agent| [&agent["startup_cpu_ms"], &agent["cpu_ms"]]);
    assert!(used.filter_map(Value::as_f64).sum::<f64>() > 0.0, "no clock moved: {game:#}");
}

/// Its path has a space and accents, as many a user's has.
fn desk() -> Desk {
    Desk::named("Zoë Müller ")
}
