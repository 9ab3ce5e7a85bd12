//! Tries this machine with real processes, for `ares doctor`.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;

use anyhow::Result;
use ares_wid::disk;
use ares_wid::link::Setup;
use ares_wid::outcome::Protection;
use ares_wid::rules::Rules;
use ares_wid::world::World;
use serde::Serialize;

use crate::limits::Resources;
use crate::process::{Launcher, job};
use crate::{BuildFailure, Config, Machine, SandboxMode, Team};

const VERSION_COMMANDS: [&str; 7] = [
    "python3 --version",
    "java -version",
    "javac -version",
    "node --version",
    "cc --version",
    "c++ --version",
    "rustc --version",
];

#[derive(Debug, Serialize)]
pub struct Checkup {
    #[serde(flatten)]
    pub protection: Protection,
    pub features: BTreeMap<&'static str, bool>,
    pub accuracy: Accuracy,
    pub languages: Vec<Language>,
}

/// How well a spinning agent was held to its budget.
#[derive(Debug, Serialize)]
pub struct Accuracy {
    pub budget_ms: u32,
    pub rounds: u32,
    pub percent_of_budget: f64,
    pub max_turn_cpu_ms: f64,
}

#[derive(Debug, Serialize)]
pub struct Language {
    pub program: &'static str,
    pub works: bool,
    /// Its version, or why it does not work.
    pub detail: String,
}

impl Checkup {
    pub fn of_this_machine() -> Result<Self> {
        let machine = Machine::this_one()?;
        let sandbox = machine.sandbox_report(SandboxMode::Auto, false);
        let features = [
            ("landlock", machine.landlock),
            ("landlock-scopes", machine.landlock_scopes),
            ("seccomp", machine.seccomp),
            ("namespaces", machine.namespaces),
        ];
        Ok(Self {
            protection: Protection { sandbox, meter: machine.meter_report() },
            features: features.into(),
            accuracy: time_a_spinner()?,
            languages: VERSION_COMMANDS.into_iter().map(try_language).collect::<Result<_>>()?,
        })
    }
}

fn time_a_spinner() -> Result<Accuracy> {
    let (budget_ms, rounds) = (10, 50);
    let world = disk::temporary_file(&World::blank(1, 1).map_err(anyhow::Error::msg)?.to_toml())?;
    let mut rules = Rules::default();
    (rules.game.agents, rules.game.stop_early) = (1, false);
    (rules.turn.cpu_ms, rules.turn.bank_ms) = (budget_ms, 0);
    let setup = Setup {
        world: world.path().to_owned(),
        rules,
        seed: None,
        rounds: Some(rounds),
        replay: None,
        watched: false,
    };
    let spinner =
        Team::without_files("echo CONNECT; read welcome; read start; while :; do :; done");
    let outcome = crate::play(&Config::new(setup, vec![spinner]), &mut |_| ())?;
    let agent = &outcome.teams[0].agents[0];
    let percent_of_budget = 100.0 * agent.cpu_ms / f64::from(budget_ms * rounds);
    Ok(Accuracy { budget_ms, rounds, percent_of_budget, max_turn_cpu_ms: agent.max_turn_cpu_ms })
}

fn try_language(command: &'static str) -> Result<Language> {
    let program = command.split(' ').next().unwrap_or_default();
    if which::which(program).is_err() {
        return Ok(Language { program, works: false, detail: "not installed".to_owned() });
    }
    let (team, scratch) = (Team::without_files(command), disk::temporary_folder()?);
    let launcher = Launcher::new(&team, SandboxMode::Auto, Resources::BUILD, &[], &[])?;
    Ok(
        match job::run(
            &launcher.build_plan(command, scratch.path(), scratch.path()),
            "it",
            &AtomicBool::new(false),
        ) {
            Ok(lines) => Language {
                program,
                works: true,
                detail: lines.into_iter().next().unwrap_or_default(),
            },
            Err(error) => {
                Language { program, works: false, detail: error.downcast::<BuildFailure>()?.0 }
            }
        },
    )
}
