//! Teams against a sweep of rule values.

mod findings;
mod page;
mod sample;
mod sweep;

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::Result;
use ares_files::load;
use ares_grader::course::{Course, RulesInForce, announce_worlds};
use ares_kernel::{Confinement, NamedSpec, Team, TeamSpec};
use ares_runner::{GameRunner, RunOptions};
use ares_wid::generator::{DISTRICT, TERRAIN, WORLD_KINDS};
use ares_wid::rules::Rules;
use ares_wid::world::World;
use ares_wid::{ChosenRules, GameSpec, Setting};
use serde::Serialize;

use crate::course::TEAMWORK;
pub use findings::{Figure, Findings};
pub use page::html;
use sample::Sample;
use sweep::Sweep;

/// Does not cooperate, so what a team gains over it is what cooperation is worth.
const LONER: &str = "greedy";
/// With fewer, the intervals are so wide that hardly any team is clearly beaten.
const FEWEST_GAMES: usize = 5;

/// A study as a user asks for it.
pub struct Request {
    pub teams: Vec<NamedSpec>,
    /// The team whose lead is to be ended. Without one, whichever leads under the base rules.
    pub winner: Option<NamedSpec>,
    /// Each is `KEY=VALUE,VALUE`.
    pub vary: Vec<String>,
    /// With no kinds and no worlds, the course's worlds are studied, or else generated ones.
    pub kinds: Vec<String>,
    pub worlds: Vec<PathBuf>,
    pub seeds: Range<u64>,
}

impl Request {
    /// The files of the worlds that will be studied.
    pub fn world_files(&self, rules: &RulesInForce) -> Result<Vec<PathBuf>> {
        Ok(load::world_files(&if self.names_worlds() {
            self.worlds.clone()
        } else {
            rules.tournament_worlds()
        })?)
    }

    fn names_worlds(&self) -> bool {
        !self.worlds.is_empty() || !self.kinds.is_empty()
    }

    pub fn run(
        self,
        rules: &RulesInForce,
        confinement: Confinement,
        options: &RunOptions<'_>,
    ) -> Result<Study> {
        let (sweep, worlds) = (Sweep::new(&rules.rules, &self.vary)?, self.world_files(rules)?);
        if !self.names_worlds() {
            announce_worlds(&worlds, options);
        }
        // A course's districts or terrains are all of one kind, which fresh ones show better than each alone.
        let kind = if rules.rules.is_path() { TERRAIN } else { DISTRICT };
        let (generated, own): (Vec<_>, Vec<_>) = worlds
            .iter()
            .partition(|world| !self.names_worlds() && Course::is_of_kind(world, kind));
        let is_teamwork = rules.file.as_deref() == Some(Path::new(TEAMWORK));
        let default = match self.kinds.is_empty() && worlds.is_empty() {
            true if kind == TERRAIN || (is_teamwork && rules.rules.is_classic()) => Some(kind),
            true => Some(WORLD_KINDS[0]),
            false => generated.first().map(|_| kind),
        };
        let kinds = self.kinds.iter().map(String::as_str).chain(default);
        let generated = kinds.map(|kind| Sample::generate(kind, self.seeds.clone(), &rules.rules));
        let given = own.into_iter().map(|world| Sample::open(world, self.seeds.clone()));
        let samples = generated.chain(given).collect::<Result<Vec<_>, _>>()?;

        let specs = lineup(self.teams, self.winner.as_ref(), &rules.rules);
        let runner = GameRunner { confinement: confinement.hiding(worlds), options };
        let design = Design {
            teams: runner.prepare(&specs)?,
            winner: specs.iter().position(|spec| Some(spec) == self.winner.as_ref()),
            base: rules.rules.clone(),
            sweep,
            samples,
        };
        design.run(rules, &runner)
    }
}

/// The specs of the teams that take part: those named, or else the reference teams that suit the
/// rules, and then the loner and the winner.
fn lineup(mut specs: Vec<NamedSpec>, winner: Option<&NamedSpec>, rules: &Rules) -> Vec<NamedSpec> {
    let built_in = |name: &str| TeamSpec::BuiltIn(name.to_owned()).into();
    if specs.is_empty() && rules.is_path() {
        specs.extend([ares_teams::FEWEST_STEPS, ares_teams::CHEAPEST_PATH].map(built_in));
    } else if specs.is_empty() {
        let references = ares_teams::NAMES.iter().copied().skip_while(|&name| name != LONER);
        specs.extend(references.filter(|name| rules.suit_team(name)).map(built_in));
    }
    for spec in [built_in(LONER)].into_iter().chain(winner.cloned()) {
        if !specs.contains(&spec) {
            specs.push(spec);
        }
    }
    specs
}

#[derive(Debug, Serialize)]
pub struct Study {
    pub version: u32,
    /// The base rules, in words.
    pub rules: String,
    /// Each base rule that is varied, or is not the built-in default, as `KEY=VALUE`.
    pub settings: Vec<String>,
    pub teams: Vec<String>,
    pub findings: Vec<Findings>,
    pub warnings: Vec<String>,
}

struct Design {
    teams: Vec<Team>,
    sweep: Sweep,
    samples: Vec<Sample>,
    winner: Option<usize>,
    /// Says whether each rule set wins over the worlds' own round limits and energy.
    base: ChosenRules,
}

impl Design {
    /// Of too few games, and of each varied rule that a sample's worlds overrule.
    fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if self.samples.iter().any(|sample| sample.games.len() < FEWEST_GAMES) {
            warnings.push(format!(
                "with fewer than {FEWEST_GAMES} games nearly any team counts as leading; raise {}",
                Setting::Seeds
            ));
        }
        for Sample { name, games } in &self.samples {
            let any = |has: fn(&World) -> bool| games.iter().any(|(world, _)| has(world));
            for (rule, own, is_masked) in [
                (
                    "game.rounds",
                    "rounds",
                    !self.base.fixes_rounds && any(|world| world.rounds.is_some()),
                ),
                (
                    "energy.initial",
                    "energy",
                    !self.base.fixes_energy && any(|world| world.energy.is_some()),
                ),
            ] {
                if is_masked && self.sweep.keys.iter().any(|key| key == rule) {
                    warnings.push(format!(
                        "varying {rule} changes nothing on {name}, which sets its own `{own}`"
                    ));
                }
            }
        }
        warnings
    }

    /// See [`Study::settings`].
    fn settings(&self, base: &Rules) -> Vec<String> {
        let defaults = Rules::default().by_key();
        let told = base.by_key().into_iter().filter(|(key, value)| {
            defaults[key] != *value || self.sweep.keys.iter().any(|varied| varied == key)
        });
        told.map(|(key, value)| format!("{key}={}", value.to_string().trim_matches('"'))).collect()
    }

    fn run(&self, base: &RulesInForce, runner: &GameRunner<'_>) -> Result<Study> {
        let (rules, settings) = (base.describe(), self.settings(&base.rules.rules));
        let mut warnings = self.warnings();
        if !base.rules.rules.suit_team(LONER) {
            warnings.push(format!(
                "{LONER} does not know these rules, so a gain over it does not measure cooperation"
            ));
        }
        runner.options.warn(&warnings);
        let teams = Vec::from_iter(self.teams.iter().map(|team| team.name.clone()));
        let findings = |sample| Ok(Findings::new(self, sample, &self.play(sample, runner)?));
        let findings: Vec<_> = self.samples.iter().map(findings).collect::<Result<_>>()?;
        let crashes = Vec::from_iter(findings.iter().flat_map(|found| found.crashes(&teams)));
        runner.options.warn(&crashes);
        warnings.extend(crashes);
        Ok(Study { version: 1, rules, settings, teams, findings, warnings })
    }

    /// By rule set, then team.
    fn play(&self, sample: &Sample, runner: &GameRunner<'_>) -> Result<Vec<Vec<Played>>> {
        let mut games = Vec::new();
        for set in &self.sweep.sets {
            for team in self.teams.chunks(1) {
                games.extend(sample.games.iter().map(|game| (&set.rules, team, game)));
            }
        }
        let games = runner.options.stage("playing", &games, |&(rules, team, (world, seed))| {
            let chosen = ChosenRules { rules: rules.clone(), ..self.base };
            let spec = GameSpec::new(&sample.name, world.clone(), &chosen, Some(*seed));
            let result = runner.play(&spec, team, None)?;
            let share = result.outcome.teams[0].score as f64 / world.most_points(rules).max(1.0);
            Ok((share, !result.failures.is_empty()))
        })?;
        let by_team = Vec::from_iter(games.chunks(sample.games.len()).map(|games| Played {
            shares: games.iter().map(|&(share, _)| share).collect(),
            crashes: games.iter().filter(|&&(_, crashed)| crashed).count(),
        }));
        Ok(by_team.chunks(self.teams.len()).map(<[_]>::to_vec).collect())
    }
}

/// One team's games on one sample, under one rule set.
#[derive(Clone)]
struct Played {
    /// For each game, of the points that its world could give.
    shares: Vec<f64>,
    /// The games in which an agent crashed.
    crashes: usize,
}
