//! The pages of a finished tournament: a report for the instructor, and feedback for each team.

mod axis;
pub(crate) mod disclosure;
mod feedback;
mod given_marks;
mod highlights;
mod logs;
pub(crate) mod losses;
mod no_points;
mod overview;
mod pages;
pub(crate) mod refusals;
pub(crate) mod story;
mod templates;
mod wording;

use anyhow::Result;
use minijinja::context;

use crate::results::folder::REPORT;
use crate::results::{Results, TeamResult};
pub(crate) use feedback::ShownMark;
pub(crate) use given_marks::GivenMarks;
pub use highlights::{BestGame, best_games};
pub(crate) use logs::without_scratch;
use pages::Pages;
use templates::Templates;
pub use templates::escaping_environment;

pub(crate) fn write(results: &Results, marks: &GivenMarks) -> Result<()> {
    let (templates, teams) = (Templates::new(results.plan.scoring)?, results.teams());
    let highlights = highlights::choose(&results.plan, &teams);
    let pages = Pages::write(results, &highlights);
    write_feedback(results, &pages, marks)?;
    // The report goes last, so that none of its links is ever dead.
    let page = overview::page(results, &teams, &highlights, &pages);
    results.folder.write(REPORT, templates.render("report.html", page)?)
}

/// Writes each team's feedback again, with these marks.
pub(crate) fn write_marks(results: &Results, marks: &GivenMarks) -> Result<()> {
    marks.store(results)?;
    write_feedback(results, &Pages::find(results), marks)
}

/// A team's feedback with no rank, and no paths of files.
pub(crate) fn on_a_ladder(results: &Results, team: &TeamResult<'_>) -> Result<String> {
    let page = feedback::page(results, team, &Vec::new(), &Pages::find(results), None)?;
    let page = context! { on_ladder => true, ..page };
    Templates::new(results.plan.scoring)?.render("feedback.html", page)
}

fn write_feedback(results: &Results, pages: &Pages, marks: &GivenMarks) -> Result<()> {
    let (templates, teams) = (Templates::new(results.plan.scoring)?, results.teams());
    for (team, highlights) in teams.iter().zip(highlights::choose(&results.plan, &teams)) {
        let page =
            feedback::page(results, team, &highlights, pages, marks.of(&team.standing.name))?;
        results.folder.write(feedback::path(team), templates.render("feedback.html", page)?)?;
    }
    Ok(())
}
