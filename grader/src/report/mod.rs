//! The pages of a finished tournament: a report for the instructor, and feedback for each team.

mod axis;
pub(crate) mod disclosure;
mod feedback;
pub(crate) mod games_csv;
mod highlights;
mod logs;
mod overview;
mod pages;
mod templates;

use anyhow::Result;
use ares_wid::outcome::{AgentOutcome, Fate};

use crate::plan::Entry;
use crate::results::folder::{FEEDBACK, Folder, REPORT};
use crate::results::{Played, Results, Standing};
use crate::text;
use highlights::{ClassMeans, Highlight};
use pages::Pages;
use templates::Templates;

pub fn write(results: &Results) -> Result<()> {
    let templates = Templates::new(results.plan.scoring)?;
    let class = ClassMeans::new(results);
    let teams: Vec<_> = results
        .standings
        .teams
        .iter()
        .map(|standing| Team::new(results, standing, &class))
        .collect();
    let pages = Pages::write(results, &teams);
    for team in &teams {
        let page = templates.render("feedback.html", feedback::page(results, team, &pages)?)?;
        results.folder.write(team.feedback_path(), page)?;
    }
    // The report goes last, so that none of its links is ever dead.
    results
        .folder
        .write(REPORT, templates.render("report.html", overview::page(results, &teams, &pages))?)
}

/// A student team, with the games that count for it.
struct Team<'a> {
    standing: &'a Standing,
    entry: &'a Entry,
    games: Vec<Game<'a>>,
    highlights: Vec<(Highlight, Game<'a>)>,
}

/// A game from one team's side.
#[derive(Clone, Copy)]
struct Game<'a> {
    played: &'a Played,
    side: usize,
}

impl<'a> Team<'a> {
    fn new(results: &'a Results, standing: &'a Standing, class: &ClassMeans) -> Self {
        let index = results.entry_of(standing);
        let games = results.games_in_order(index).into_iter();
        let games = Vec::from_iter(games.map(|(played, side)| Game { played, side }));
        let highlights = highlights::choose(&results.plan, class, &games);
        Self { standing, entry: &results.plan.entries[index], games, highlights }
    }

    fn feedback_path(&self) -> String {
        format!("{FEEDBACK}/{}.html", text::slug(&self.standing.name))
    }

    fn total(&self, of: impl Fn(Game<'a>) -> u64) -> u64 {
        self.games.iter().copied().map(of).sum()
    }
}

impl<'a> Game<'a> {
    fn points(self) -> u64 {
        self.played.outcome.teams[self.side].score
    }

    fn agents(self) -> impl Iterator<Item = &'a AgentOutcome> {
        self.played.outcome.teams[self.side].agents.iter()
    }

    fn agents_that_are(self, fate: Fate) -> impl Iterator<Item = &'a AgentOutcome> {
        self.agents().filter(move |agent| agent.status == fate)
    }

    fn deaths(self) -> u64 {
        self.agents_that_are(Fate::Dead).count() as u64
    }

    fn crashes(self) -> u64 {
        self.agents_that_are(Fate::Failed).count() as u64
    }

    fn overruns(self) -> u64 {
        self.agents().map(|agent| u64::from(agent.overruns)).sum()
    }

    fn stalls(self) -> u64 {
        self.agents().map(|agent| u64::from(agent.stalls)).sum()
    }

    fn replay(self, results: &Results) -> String {
        Folder::replay(&results.plan, &self.played.slot).display().to_string()
    }
}
