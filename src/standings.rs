//! A tournament's standings, for the terminal.

use std::fmt::Write;

use anyhow::Result;
use ares_grader::plan::Scoring;
use ares_grader::results::folder;
use ares_grader::results::{Results, Standing};

use crate::output;

pub fn print(Results { standings, folder, .. }: &Results, json: bool) -> Result<()> {
    standings.warnings.iter().for_each(output::warn);
    if json {
        return output::json(standings);
    }
    let shown = |score: f64| match standings.scoring {
        Scoring::Raw => format!("{score:.2}"),
        _ => format!("{:.1}%", 100.0 * score),
    };
    let has_intervals = standings.seeds > 1;
    let column = |text: &str| if has_intervals { format!("{text:^19}  ") } else { String::new() };
    let mut text = format!("rank  {:>8}  {}team\n", "score", column("95% interval"));
    let is_level = |team: &Standing| has_intervals && team.level_with_next && team.games > 0;
    for team in &standings.teams {
        let [low, high] = team.interval.map(shown);
        let interval = if team.games > 0 { format!("{low:>8} - {high:<8}") } else { String::new() };
        let (rank, score) = match team.held {
            true => (String::new(), "held".to_owned()),
            false => (team.rank.to_string(), shown(team.score)),
        };
        let level = if is_level(team) { '~' } else { ' ' };
        let figures = format!("{rank:>4}{level} {score:>8}  {}", column(&interval));
        writeln!(text, "{figures}{}", output::name(&team.name))?;
        // What a build printed is left for the report.
        let lines = team.problems.iter().flat_map(|problem| problem.lines());
        for line in lines.filter(|line| !line.starts_with('|')) {
            writeln!(text, "{}  {line}", " ".repeat(figures.len()))?;
        }
    }
    if standings.teams.iter().any(is_level) {
        writeln!(text, "\n~ cannot be told apart from the next team on these seeds")?;
    }
    writeln!(text, "\nThe report is {}", folder.path(folder::REPORT).display())?;
    output::text(&text)
}
