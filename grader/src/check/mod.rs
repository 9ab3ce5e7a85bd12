//! `ares check`: builds a team, plays it in a few whole games, and says what to fix.

mod allowed;
mod diagnosis;
mod language;
mod portability;
mod remarks;
mod source;
mod spelling;
mod tryout;
mod usage;

use std::path::{Path, PathBuf};

use anyhow::Result;
use ares_files::load;
use ares_files::system::RealPath;
use ares_kernel::{
    BuildError, Config, Confinement, Failure, Machine, Sign, TeamSpec, WrittenFiles,
};
use ares_protocol::Dialect;
use ares_runner::RunOptions;
use ares_wid::GameSpec;
use ares_wid::link::Recording;
use ares_wid::remarks::DropCount;
use serde::Serialize;

use crate::course::languages::Languages;
use crate::course::{RulesInForce, private};
use crate::text::count;
pub(crate) use allowed::breach;
use language::Language;
use tryout::Tryout;

/// The opening of the first game is played twice.
const REPEATED_ROUNDS: u32 = 60;

/// The most handed-out worlds that are played, so that a check stays quick.
const COURSE_WORLDS: usize = 3;

/// What the team is tried against.
pub struct Terms<'a> {
    pub rules: &'a RulesInForce,
    /// With none, the course's or the shipped ones are played.
    pub worlds: &'a [PathBuf],
    pub dialect: Option<Dialect>,
    pub confinement: Confinement,
    /// A folder that keeps the replay of each game.
    pub replays: Option<&'a Path>,
    /// Whether the user's cache of builds may hold this team.
    pub keeps_build: bool,
}

#[derive(Debug, Default, Serialize)]
pub struct Report {
    pub version: u32,
    pub passed: bool,
    pub problems: Vec<Finding>,
    pub notes: Vec<Finding>,
    pub untested: Vec<String>,
    pub games: Vec<Game>,
    /// The commands that had no effect, in all those games.
    pub dropped: Vec<DropCount>,
    pub max_turn_cpu_ms: Option<f64>,
    pub peak_memory_mb: Option<u64>,
    /// It becomes a note only if there is a problem, as most folders have something to clean.
    #[serde(skip)]
    possible_cause: Option<Finding>,
    /// As a user would give it to `ares run`.
    #[serde(skip)]
    team: String,
}

#[derive(Debug, Serialize)]
pub struct Finding {
    pub kind: Kind,
    pub cause: String,
    pub cure: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    HandIn,
    Portability,
    Language,
    Package,
    Start,
    Build,
    Connect,
    Flush,
    Misspelt,
    StrayPrint,
    EndTurn,
    Crash,
    Cpu,
    Memory,
    Unrepeatable,
    LostMessage,
    LostAction,
    AfterLastTurn,
    Files,
    Death,
    Idle,
}

#[derive(Debug, Serialize)]
pub struct Game {
    pub world: String,
    pub seed: u64,
    pub rounds: u32,
    pub score: u64,
    pub dropped: Vec<DropCount>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replay: Option<String>,
}

impl Report {
    fn problem(&mut self, kind: Kind, cause: impl Into<String>, cure: impl Into<String>) {
        add_once(&mut self.problems, Finding { kind, cause: cause.into(), cure: cure.into() });
    }

    /// A problem whose cause quotes a process, which may show that the fault lies elsewhere.
    fn failure(&mut self, kind: Kind, start: &str, failure: &Failure, cure: impl Into<String>) {
        let cause = format!("{start} {failure}");
        if failure.sign == Some(Sign::MissingSdk) {
            let cure = "Hand in the team's whole folder, and not the agent's file alone.";
            return self.problem(Kind::HandIn, cause, cure);
        }
        self.problem(kind, cause, cure);
    }

    fn note(&mut self, kind: Kind, cause: impl Into<String>, cure: impl Into<String>) {
        add_once(&mut self.notes, Finding { kind, cause: cause.into(), cure: cure.into() });
    }

    fn has(&self, kind: Kind) -> bool {
        self.problems.iter().any(|problem| problem.kind == kind)
    }
}

/// Copies of one program go wrong in one way, which is told once.
fn add_once(findings: &mut Vec<Finding>, new: Finding) {
    if !findings.iter().any(|told| told.kind == new.kind && told.cure == new.cure) {
        findings.push(new);
    }
}

/// An error is in the command line or the machine. What is wrong with the team is in the report.
pub fn run(spec: &TeamSpec, terms: &Terms<'_>, options: &RunOptions<'_>) -> Result<Report> {
    let mut games = Vec::new();
    let all_worlds = terms.rules.practice_worlds(terms.worlds, usize::MAX, &RunOptions::quiet())?;
    for file in terms.rules.practice_worlds(terms.worlds, COURSE_WORLDS, options)? {
        let world = load::world(&file)?;
        let seed = Some(GameSpec::DEFAULT_SEED);
        games.push((file, GameSpec::new(&world.name(), world.world, &terms.rules.rules, seed)));
    }
    let languages = terms.rules.file.as_deref().map(Languages::beside).transpose()?.flatten();
    options.note(format!("checking {spec}"));
    let mut report = Report { version: 1, team: team_to_run(spec), ..Report::default() };
    let scratch = ares_files::disk::temporary_folder()?;
    if let Some(team) = source::find(spec, &scratch.path().real_path()?, terms, &mut report)? {
        if let Some(languages) = &languages {
            allowed::examine(&team, languages, &mut report)?;
        }
        let private = private::in_copies(scratch.path());
        let worlds = games.iter().map(|(file, _)| file);
        let config = Config {
            teams: vec![team],
            confinement: terms.confinement.clone().hiding(private).hiding(worlds),
            recording: Recording { file: None, is_watched: true },
            written_files: WrittenFiles::Named,
            interrupted: options.interrupted.clone(),
            ..Config::default()
        };
        if !report.has(Kind::Language) && !report.has(Kind::Package) {
            try_out(config, &games, terms, &mut report, options)?;
        }
    }
    if let more @ 1.. = all_worlds.len().saturating_sub(games.len())
        && report.problems.is_empty()
    {
        let others = count(more as u64, "other practice world");
        report.untested.push(format!("{others}; `ares score` plays them all"));
    }
    if terms.rules.are_a_guess() {
        let what = "your course's rules and worlds: no course was found, so run this in the folder \
                    that your instructor handed out";
        report.untested.push(what.to_owned());
    }
    let sandbox = Machine::this_one()?.sandbox_report(terms.confinement.sandbox);
    if !sandbox.is_complete() {
        let gap = &sandbox.gaps[0];
        report.untested.push(format!("whether it works in the grader's sandbox: here {gap}"));
    }
    report.passed = report.problems.is_empty();
    if !report.passed {
        report.notes.extend(report.possible_cause.take());
        report.untested.push("whatever these problems hide: fix them, and check again".to_owned());
    }
    Ok(report)
}

fn team_to_run(spec: &TeamSpec) -> String {
    match spec {
        TeamSpec::Path(path) if crate::intake::is_archive(path) => "my-team".to_owned(),
        _ => ares_files::system::quoted(&spec.to_string()),
    }
}

fn try_out(
    mut config: Config,
    games: &[(PathBuf, GameSpec)],
    terms: &Terms<'_>,
    report: &mut Report,
    options: &RunOptions<'_>,
) -> Result<()> {
    let language = Language::of(&config.teams[0]);
    let built = if terms.keeps_build { config.build_teams() } else { config.build_teams_afresh() };
    if let Err(error) = built {
        report.failure(
            Kind::Build,
            "The team does not build:",
            &error.downcast::<BuildError>()?.failure,
            "Correct the first error, or the `build` line of agent.toml. A build runs in a copy \
             of the folder, with no network.",
        );
        return Ok(());
    }

    let mut tryouts = Vec::new();
    for game @ (_, spec) in games {
        options.note(format!("playing {}", spec.world_name));
        let name = format!("game-{}.ares", tryouts.len() + 1);
        config.recording.file = terms.replays.map(|folder| folder.join(name));
        let tryout = Tryout::play(game, &config, u32::MAX)?;
        config.recording.file = None;
        diagnosis::examine(&tryout, &spec.rules, language, report);
        if tryouts.is_empty() && report.problems.is_empty() {
            let again = Tryout::play(game, &config, tryout.outcome.rounds.min(REPEATED_ROUNDS))?;
            diagnosis::examine(&again, &spec.rules, language, report);
            diagnosis::compare(&tryout, &again, language, report);
        }
        tryouts.push(tryout);
        if !report.problems.is_empty() {
            break;
        }
    }
    if report.problems.is_empty() {
        diagnosis::require_action(&tryouts, report);
    }
    usage::sum_up(&tryouts, report);
    Ok(())
}
