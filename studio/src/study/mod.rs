//! Teams against a sweep of rule values.

mod findings;
mod page;
mod sample;
mod sweep;

use anyhow::Result;
use ares_wid::rules::Rules;
use ares_wid::world::World;
use rayon::prelude::*;
use serde::Serialize;

pub use findings::{Figure, Findings};
pub use page::html;
pub use sample::Sample;
pub use sweep::Sweep;

use crate::contender::Contender;

/// Does not cooperate, so what a team gains over it is what cooperation is worth.
const LONER: &str = "greedy";
/// With fewer, the intervals are so wide that hardly any team is clearly beaten.
const FEWEST_GAMES: usize = 5;

/// The specs of the teams that take part: those named, or else the reference teams that suit the
/// rules, and then the loner and the winner.
pub fn lineup(mut specs: Vec<String>, winner: Option<&str>, rules: &Rules) -> Vec<String> {
    let built_in = |name: &str| format!("builtin:{name}");
    if specs.is_empty() {
        let references = ares_teams::NAMES.iter().copied().skip_while(|&name| name != LONER);
        specs.extend(references.filter(|name| rules.suit_team(name)).map(built_in));
    }
    for spec in [built_in(LONER)].into_iter().chain(winner.map(str::to_owned)) {
        if !specs.contains(&spec) {
            specs.push(spec);
        }
    }
    specs
}

#[derive(Debug, Serialize)]
pub struct Study {
    pub version: u32,
    pub teams: Vec<String>,
    pub findings: Vec<Findings>,
}

pub struct Design<'a> {
    pub teams: &'a [Contender],
    pub sweep: &'a Sweep,
    pub samples: &'a [Sample],
    /// The team whose lead is to be ended. Without one, whichever leads under the base rules.
    pub winner: Option<usize>,
}

impl Design<'_> {
    pub fn games(&self) -> usize {
        self.teams.len()
            * self.sweep.sets.len()
            * self.samples.iter().map(|sample| sample.games.len()).sum::<usize>()
    }

    /// Of too few games, and of each varied rule that a sample's worlds overrule.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if self.samples.iter().any(|sample| sample.games.len() < FEWEST_GAMES) {
            warnings.push(format!(
                "with fewer than {FEWEST_GAMES} games nearly any team counts as leading; raise --seeds"
            ));
        }
        for Sample { name, games } in self.samples {
            let any = |has: fn(&World) -> bool| games.iter().any(|(world, _)| has(world));
            for (rule, own, is_masked) in [
                ("game.rounds", "rounds", any(|world| world.rounds.is_some())),
                ("energy.initial", "energy", any(|world| world.energy.is_some())),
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

    pub fn run(&self, played: &(dyn Fn() + Sync)) -> Result<Study> {
        let findings = |sample| Ok(Findings::new(self, sample, &self.shares(sample, played)?));
        Ok(Study {
            version: 1,
            teams: self.teams.iter().map(|team| team.name().to_owned()).collect(),
            findings: self.samples.iter().map(findings).collect::<Result<_>>()?,
        })
    }

    /// By rule set, then team, then game: the share of the points that the world's people could give.
    fn shares(&self, sample: &Sample, played: &(dyn Fn() + Sync)) -> Result<Vec<Vec<Vec<f64>>>> {
        let of_set = |set: &sweep::RuleSet| {
            let of_team = |team: &Contender| {
                let of_game = |(world, seed): &(World, u64)| {
                    let score = team.play(world, &set.rules, *seed)?.score;
                    played();
                    Ok(score as f64 / world.most_points(&set.rules).max(1.0))
                };
                sample.games.par_iter().map(of_game).collect()
            };
            self.teams.par_iter().map(of_team).collect()
        };
        self.sweep.sets.par_iter().map(of_set).collect()
    }
}
