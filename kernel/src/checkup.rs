//! Tries this machine with real processes, for `ares doctor`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::{fs, thread};

use anyhow::Result;
use ares_wid::disk;
use ares_wid::link::Setup;
use ares_wid::outcome::{Fate, Protection};
use ares_wid::rules::Rules;
use ares_wid::world::World;
use serde::Serialize;

use crate::limits::Resources;
use crate::process::{Launcher, job};
use crate::{Config, Failure, Machine, Manifest, SandboxMode, Team, Toolchain};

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
    pub starters: Vec<Starter>,
    /// Whether the sandbox is complete, and every starter was built and played in it.
    pub fit_for_grading: bool,
}

/// The files of the starter in a language: each path, and its text.
type Kit = fn(&str) -> Vec<(PathBuf, &'static str)>;

#[derive(Debug, Serialize)]
pub struct Starter {
    /// As `ares new` calls it.
    pub language: &'static str,
    pub state: StarterState,
    /// What went wrong, with its cure. Empty if it played.
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum StarterState {
    Played,
    NotInstalled,
    TooOld,
    Failed,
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
    pub fn of_this_machine(kit: Kit) -> Result<Self> {
        let machine = Machine::this_one()?;
        let sandbox = machine.sandbox_report(SandboxMode::Auto);
        let features = [
            ("landlock", machine.landlock),
            ("landlock-scopes", machine.landlock_scopes),
            ("landlock-sockets", machine.landlock_sockets),
            ("users", machine.other_users),
            ("high-limits", !machine.has_low_limits),
            ("seccomp", machine.seccomp),
            ("namespaces", machine.namespaces),
        ];
        // The meter is timed first, before the builds load the machine.
        let accuracy = time_a_spinner()?;
        let starters = thread::scope(|scope| {
            let trials = Toolchain::ALL.iter().map(|it| scope.spawn(move || try_starter(it, kit)));
            let trials = Vec::from_iter(trials).into_iter().map(|trial| trial.join());
            let results =
                trials.map(|it| it.unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            results.collect::<Result<Vec<_>>>()
        })?;
        let all_played = starters.iter().all(|starter| starter.state == StarterState::Played);
        Ok(Self {
            fit_for_grading: sandbox.is_complete() && all_played && !machine.has_low_limits,
            starters,
            protection: Protection { sandbox, meter: machine.meter_report() },
            features: features.into(),
            accuracy,
            languages: VERSION_COMMANDS.into_iter().map(try_language).collect::<Result<_>>()?,
        })
    }
}

/// A game of one agent on a blank world, with the file of that world.
fn small_game(mut rules: Rules, rounds: u32) -> Result<(Setup, tempfile::NamedTempFile)> {
    let world = disk::temporary_file(&World::blank(1, 1).map_err(anyhow::Error::msg)?.to_toml())?;
    (rules.game.agents, rules.game.stop_early) = (1, false);
    let setup = Setup {
        world: world.path().to_owned(),
        rules,
        seed: None,
        rounds: Some(rounds),
        replay: None,
        watched: false,
    };
    Ok((setup, world))
}

fn try_starter(toolchain: &Toolchain, kit: Kit) -> Result<Starter> {
    let verdict = |state, detail| Ok(Starter { language: toolchain.starter, state, detail });
    if let Some(program) = toolchain.programs.iter().find(|it| which::which(it).is_err()) {
        let detail = format!("{program} is not installed; install {}", toolchain.wanted());
        return verdict(StarterState::NotInstalled, detail);
    }
    let folder = disk::temporary_folder()?;
    for (path, text) in kit(toolchain.starter) {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap_or(folder.path()))?;
        fs::write(path, text)?;
    }
    let team = Team::at(folder.path(), &Manifest::read(folder.path())?.unwrap_or_default());
    if let Some(cure) = team.outdated_language() {
        return verdict(StarterState::TooOld, cure);
    }
    match failure_of(team)? {
        Some(reason) => verdict(StarterState::Failed, reason),
        None => verdict(StarterState::Played, String::new()),
    }
}

/// Builds and plays a team. Returns why either failed.
fn failure_of(team: Team) -> Result<Option<String>> {
    let (setup, _world) = small_game(Rules::default(), 3)?;
    let mut config = Config::new(setup, vec![team]);
    if let Err(error) = config.build_team(0) {
        return Ok(Some(format!("{error:#}")));
    }
    let outcome = crate::play(&config, &mut |_| ())?;
    let agent = &outcome.teams[0].agents[0];
    let reason = || format!("its agent {}", agent.reason.as_deref().unwrap_or("failed"));
    Ok((agent.status == Fate::Failed).then(reason))
}

fn time_a_spinner() -> Result<Accuracy> {
    let (budget_ms, rounds) = (10, 50);
    let mut rules = Rules::default();
    (rules.turn.cpu_ms, rules.turn.bank_ms) = (budget_ms, 0);
    let (setup, _world) = small_game(rules, rounds)?;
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
                Language { program, works: false, detail: error.downcast::<Failure>()?.to_string() }
            }
        },
    )
}
