//! Tries this machine with real processes, for `ares doctor`.

use std::collections::BTreeMap;
use std::io::{self, BufRead, Write};
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::Result;
use ares_files::disk;
use ares_wid::GameSpec;
use ares_wid::outcome::{Fate, Protection};
use ares_wid::rules::Rules;
use ares_wid::world::World;
use serde::Serialize;

use ares_kernel::{
    BuildError, Config, Failure, Machine, Manifest, SandboxMode, Team, TeamSpec, Toolchain,
    find_program,
};

/// The name under which the program plays [`spin`], as if it were a built-in team.
pub const SPINNER: &str = "spinner";
/// A meter that stands still would never stop the spinner.
const LONGEST_SPIN: Duration = Duration::from_secs(60);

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
    /// Whether the meter moved, and stopped the agent for most of the game.
    pub meter_works: bool,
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
        let sandbox = machine.sandbox_report(SandboxMode::Auto);
        let features = [
            ("landlock", machine.landlock),
            ("landlock-scopes", machine.landlock_scopes),
            ("landlock-sockets", machine.landlock_sockets),
            ("users", machine.other_users),
            ("high-limits", !machine.has_low_limits),
            ("seccomp", machine.seccomp),
            ("namespaces", machine.namespaces),
            ("warm-starts", machine.warm_starts),
        ];
        // The meter is timed first, before the builds load the machine.
        let accuracy = time_a_spinner()?;
        let starters = thread::scope(|scope| {
            let trials = Toolchain::ALL.iter().map(|it| scope.spawn(move || try_starter(it)));
            let trials = Vec::from_iter(trials).into_iter().map(|trial| trial.join());
            let results =
                trials.map(|it| it.unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            results.collect::<Result<Vec<_>>>()
        })?;
        let all_played = starters.iter().all(|starter| starter.state == StarterState::Played);
        Ok(Self {
            fit_for_grading: sandbox.is_complete()
                && accuracy.meter_works
                && all_played
                && !machine.has_low_limits,
            starters,
            protection: Protection { sandbox, meter: machine.meter_report() },
            features: features.into(),
            accuracy,
            languages: VERSION_COMMANDS.into_iter().map(try_language).collect::<Result<_>>()?,
        })
    }
}

/// A game of one agent on a world of one cell.
fn small_game(mut rules: Rules, rounds: u32) -> GameSpec {
    (rules.game.agents, rules.game.rounds, rules.game.stop_early) = (1, rounds, false);
    GameSpec::unnamed(&World::blank(1, 1).expect("one cell is within the limits"), &rules, 1)
}

fn try_starter(toolchain: &Toolchain) -> Result<Starter> {
    let verdict = |state, detail| Ok(Starter { language: toolchain.starter, state, detail });
    if let Some(program) = toolchain.programs.iter().find(|it| find_program(it).is_none()) {
        let detail = format!("{program} is not installed; install {}", toolchain.wanted());
        return verdict(StarterState::NotInstalled, detail);
    }
    let folder = disk::temporary_folder()?;
    for (path, text) in ares_teams::kit::files(toolchain.starter) {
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
fn failure_of(mut team: Team) -> Result<Option<String>> {
    let mut config = Config::default();
    if let Err(error) = team.build_afresh(&config.confinement, &config.interrupted) {
        return Ok(Some(error.downcast::<BuildError>()?.failure.to_string()));
    }
    config.teams.push(team);
    let outcome = ares_kernel::play(&small_game(Rules::default(), 3), &config, &mut |_| ())?;
    let agent = &outcome.teams[0].agents[0];
    let reason = || format!("its agent {}", agent.reason.as_deref().unwrap_or("failed"));
    Ok((agent.status == Fate::Failed).then(reason))
}

/// An agent that joins the game, and never ends its first turn.
pub fn spin(input: impl BufRead, mut output: impl Write) -> io::Result<()> {
    output.write_all(b"CONNECT\n")?;
    // The welcome, and the start of the first turn.
    input.lines().take(2).try_for_each(|line| line.map(drop))?;
    let began = Instant::now();
    while began.elapsed() < LONGEST_SPIN {}
    Ok(())
}

fn time_a_spinner() -> Result<Accuracy> {
    let (budget_ms, rounds) = (10, 50);
    let mut rules = Rules::default();
    (rules.turn.cpu_ms, rules.turn.bank_ms) = (budget_ms, 0);
    let spinner = Team::open(&TeamSpec::BuiltIn(SPINNER.to_owned()), &[SPINNER], SPINNER)?;
    let outcome = ares_kernel::play(
        &small_game(rules, rounds),
        &Config { teams: vec![spinner], ..Config::default() },
        &mut |_| (),
    )?;
    let agent = &outcome.teams[0].agents[0];
    let percent_of_budget = 100.0 * agent.cpu_ms / f64::from(budget_ms * rounds);
    let meter_works = percent_of_budget >= 50.0 && agent.overruns >= rounds / 2;
    Ok(Accuracy {
        meter_works,
        budget_ms,
        rounds,
        percent_of_budget,
        max_turn_cpu_ms: agent.max_turn_cpu_ms,
    })
}

fn try_language(command: &'static str) -> Result<Language> {
    let program = command.split(' ').next().unwrap_or_default();
    if find_program(program).is_none() {
        return Ok(Language { program, works: false, detail: "not installed".to_owned() });
    }
    let (works, detail) = match ares_kernel::try_command(command) {
        Ok(lines) => (true, lines.into_iter().next().unwrap_or_default()),
        Err(error) => (false, error.downcast::<Failure>()?.to_string()),
    };
    Ok(Language { program, works, detail })
}
