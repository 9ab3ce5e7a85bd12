//! The worlds of a course's ladder: like its hidden ones, but others.

use anyhow::Result;
use ares_grader::course::RulesInForce;
use ares_runner::RunOptions;
use ares_wid::Problem;
use ares_wid::rules::Starts;

use super::assignment::Assignment;
use super::worlds::{Drawer, Source};
use super::{anchors, like};

/// Each world's name and text. `secret` must not be the course's own.
pub fn draw(
    course: &RulesInForce,
    secret: u64,
    options: &RunOptions<'_>,
) -> Result<Vec<(String, String)>> {
    let rules = &course.rules.rules;
    let assignment = like::assignment(course).unwrap_or(Assignment::Puzzles);
    let drawer = Drawer { rules, teams: &anchors::candidates(rules), options };
    let kinds = assignment.contents(rules).practice;
    // In the long games of AEGIS every built-in team wins all, so trials would refuse each draw.
    let drawn = match rules.game.starts {
        Starts::Aegis => Ok(drawer.untried(&kinds, Source::Secret(secret))),
        Starts::Luck => drawer.draw(&kinds, Source::Secret(secret)),
    };
    let worlds = match drawn {
        // A course that was made by hand may have rules under which no world tells teams apart.
        Err(error) if error.is::<Problem>() => {
            let worlds = drawer.untried(&kinds[..1], Source::Secret(secret));
            if worlds.is_empty() { return Err(error) } else { worlds }
        }
        drawn => drawn?,
    };
    Ok(worlds.into_iter().map(|drawn| (drawn.name, drawn.world.to_toml())).collect())
}
