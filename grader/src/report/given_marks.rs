//! The marks that the feedback pages were last given. Each stays on its page for as long as the
//! results from which it came are unchanged.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::ShownMark;
use crate::hash::hash_of;
use crate::results::checksum::{self, Checksum};
use crate::results::{Results, TeamResult};

const FILE: &str = "backups/marks.json";
const VERSION: i64 = 1;

#[derive(Default, Serialize, Deserialize)]
pub struct GivenMarks {
    version: i64,
    /// The maximum of the sheet that these marks went into, if they did.
    pub sheet_maximum: Option<f64>,
    /// Whether a team's mark depends on the other teams' scores.
    compares_teams: bool,
    teams: BTreeMap<String, Given>,
}

#[derive(Serialize, Deserialize)]
struct Given {
    /// The hash of the results from which the mark came.
    basis: String,
    mark: ShownMark,
}

impl GivenMarks {
    pub fn new(
        results: &Results,
        sheet_maximum: Option<f64>,
        compares_teams: bool,
        mark_of: impl Fn(&str) -> Option<ShownMark>,
    ) -> Self {
        let basis = Basis::new(results, compares_teams);
        let given = |team: TeamResult<'_>| {
            let (name, basis) = (team.standing.name.clone(), basis.of(&team));
            mark_of(&name).map(|mark| (name, Given { basis, mark }))
        };
        let teams = results.teams().into_iter().filter_map(given).collect();
        Self { version: VERSION, sheet_maximum, compares_teams, teams }
    }

    /// Those that still hold, and the names of the teams whose results have changed since.
    pub fn load(results: &Results) -> (Self, Vec<String>) {
        let stored = || {
            let object: Value = results.folder.read_json(FILE)?;
            let stored: Self = serde_json::from_value(object.clone()).ok()?;
            let is_whole = checksum::check(object, FILE) == Checksum::Whole;
            (is_whole && stored.version == VERSION).then_some(stored)
        };
        let (mut marks, mut changed) = (stored().unwrap_or_default(), Vec::new());
        let (basis, mut all) =
            (Basis::new(results, marks.compares_teams), std::mem::take(&mut marks.teams));
        for team in results.teams() {
            match all.remove_entry(&team.standing.name) {
                Some((name, given)) if given.basis == basis.of(&team) => {
                    marks.teams.insert(name, given);
                }
                Some((name, _)) => changed.push(name),
                None => {}
            }
        }
        (marks, changed)
    }

    pub fn of(&self, team: &str) -> Option<&ShownMark> {
        self.teams.get(team).map(|given| &given.mark)
    }

    pub fn are_in_a_sheet(&self) -> bool {
        self.sheet_maximum.is_some() && !self.teams.is_empty()
    }

    pub(super) fn store(&self, results: &Results) -> Result<()> {
        results.folder.write(FILE, checksum::add(self, FILE)?.to_string())
    }
}

/// The hash of what counts for every team's mark.
struct Basis(String);

impl Basis {
    fn new(Results { plan, standings, .. }: &Results, compares_teams: bool) -> Self {
        let anchors = Vec::from_iter(standings.anchors.iter().map(|it| (&it.name, it.score)));
        let teams = standings.teams.iter().filter(|_| compares_teams);
        let teams = Vec::from_iter(teams.map(|it| (&it.name, it.score, it.rank, it.held)));
        Self(hash_of(&[json!([plan.scoring, plan.curve, anchors, teams]).to_string()]))
    }

    fn of(&self, TeamResult { standing, entry, games }: &TeamResult<'_>) -> String {
        let games = Vec::from_iter(games.iter().map(|game| &game.played.outcome.digest));
        let (late, handed_in) = (entry.submission.late, entry.submission.handed_in);
        let own = json!([standing.score, standing.held, entry.hash(), late, handed_in, games]);
        hash_of(&[&self.0, &own.to_string()])
    }
}
