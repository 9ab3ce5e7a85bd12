//! A tournament's standings, for the terminal.

use std::fmt::Write;

use anyhow::Result;
use ares_grader::folder;
use ares_grader::plan::Scoring;
use ares_grader::results::Results;

use crate::output;

pub fn print(Results { standings, folder, .. }: &Results, json: bool) -> Result<()> {
    standings.warnings.iter().for_each(output::warn);
    if json {
        return output::json(standings);
    }
    let shown = |score: f64| match standings.scoring {
        Scoring::Raw => format!("{score:.2}"),
        Scoring::Share | Scoring::Baseline => format!("{:.1}%", 100.0 * score),
    };
    let mut text = format!("rank  {:>8}  {:^19}  team\n", "score", "95% interval");
    for team in &standings.teams {
        let (level, [low, high]) =
            (if team.level_with_next { '~' } else { ' ' }, team.interval.map(shown));
        let score = if team.held { "held".to_owned() } else { shown(team.score) };
        writeln!(
            text,
            "{:>4}{level} {score:>8}  {low:>8} - {high:<8}  {}",
            team.rank,
            output::name(&team.name)
        )?;
        for problem in &team.problems {
            writeln!(text, "{:39}{}", "", problem.lines().next().unwrap_or_default())?;
        }
    }
    if standings.teams.iter().any(|team| team.level_with_next) {
        writeln!(text, "\n~ cannot be told apart from the next team on these seeds")?;
    }
    writeln!(text, "\nThe report is {}", folder.path(folder::REPORT).display())?;
    output::text(&text)
}
