//! The pages of a finished tournament: a report for the instructor, and feedback for each team.

mod axis;
pub(crate) mod disclosure;
mod feedback;
mod highlights;
mod logs;
mod losses;
mod overview;
mod pages;
mod templates;

use anyhow::Result;

use crate::results::Results;
use crate::results::folder::REPORT;
use pages::Pages;
use templates::Templates;

pub fn write(results: &Results) -> Result<()> {
    let (templates, teams) = (Templates::new(results.plan.scoring)?, results.teams());
    let highlights = highlights::choose(&results.plan, &teams);
    let pages = Pages::write(results, &highlights);
    for (team, highlights) in teams.iter().zip(&highlights) {
        let page = feedback::page(results, team, highlights, &pages)?;
        results.folder.write(feedback::path(team), templates.render("feedback.html", page)?)?;
    }
    // The report goes last, so that none of its links is ever dead.
    let page = overview::page(results, &teams, &highlights, &pages);
    results.folder.write(REPORT, templates.render("report.html", page)?)
}
