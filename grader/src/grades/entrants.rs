//! All that a tournament says of each team, gathered in one pass.

use std::collections::HashMap;

use ares_wid::outcome::{AgentOutcome, Fate};

use crate::intake::submission::Submission;
use crate::results::record::games_by_entry;
use crate::results::{Played, Results, Standing};

pub struct Entrant<'a> {
    pub standing: &'a Standing,
    pub submission: &'a Submission,
    /// Each with the side that it played on.
    pub games: Vec<(&'a Played, usize)>,
}

/// Best first, and the held teams last.
pub fn of(results: &Results) -> Vec<Entrant<'_>> {
    let entries = results.plan.students().map(|(at, entry)| (entry.name(), (at, entry)));
    let entries = HashMap::<_, _>::from_iter(entries);
    let mut games = games_by_entry(&results.plan, &results.games);
    let mut entrants = Vec::from_iter(results.standings.teams.iter().map(|standing| {
        let (at, entry) = entries[standing.name.as_str()];
        Entrant { standing, submission: &entry.submission, games: std::mem::take(&mut games[at]) }
    }));
    entrants.sort_by_key(|team| team.standing.held);
    entrants
}

impl Entrant<'_> {
    /// Whether any of its agents lasted through a round.
    pub fn has_played(&self) -> bool {
        let lasted = |agent: &AgentOutcome| agent.status != Fate::Failed || agent.round > Some(1);
        self.games.iter().any(|&(game, side)| game.outcome.teams[side].agents.iter().any(lasted))
    }

    /// Without what a compiler printed, which the team's feedback has.
    pub fn problems_in_short(&self) -> String {
        let causes = self.standing.problems.iter().filter_map(|problem| problem.lines().next());
        Vec::from_iter(causes.map(|cause| cause.trim_end_matches(':'))).join("; ")
    }
}
