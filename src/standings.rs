//! A tournament's standings, for the terminal.

use std::fmt::Write;

use anyhow::Result;
use ares_grader::results::Results;
use ares_grader::results::folder;
use ares_grader::scoring::standings::Standing;

use crate::output;

pub fn print(Results { standings, folder, .. }: &Results, json: bool) -> Result<()> {
    standings.warnings.iter().for_each(output::warn);
    if json {
        return output::json(standings);
    }
    let shown = |score: f64| standings.scoring.show(score);
    let has_intervals = standings.seeds > 1;
    let is_level = |team: &Standing| has_intervals && team.level_with_next && team.games > 0;
    let mut rows = vec![["rank", "score", "95% interval", "team"].map(str::to_owned)];
    for team in &standings.teams {
        let interval =
            if team.games > 0 { team.interval.map(shown).join(" - ") } else { String::new() };
        let level = if is_level(team) { '~' } else { ' ' };
        let (rank, score) = match team.held {
            true => (String::new(), "held".to_owned()),
            false => (format!("{}{level}", team.rank), shown(team.score)),
        };
        // What a build printed is left for the report.
        let lines = team.problems.iter().flat_map(|problem| problem.lines());
        let problems =
            lines.filter(|line| !line.starts_with('|')).map(|line| format!("\n  {line}"));
        rows.push([rank, score, interval, output::name(&team.name) + &String::from_iter(problems)]);
    }
    for anchor in &standings.anchors {
        let team = format!("{}, the anchor for the mark {}", anchor.name, anchor.mark);
        rows.push([
            String::new(),
            shown(anchor.score),
            anchor.interval.map(shown).join(" - "),
            team,
        ]);
    }
    let mut text = output::table(rows.into_iter().map(|[rank, score, interval, team]| {
        if has_intervals { vec![rank, score, interval, team] } else { vec![rank, score, team] }
    }));
    if standings.teams.iter().any(is_level) {
        writeln!(text, "\n~ cannot be told apart from the next team on these seeds")?;
    }
    writeln!(text, "\nThe report is {}", folder.path(folder::REPORT).display())?;
    output::text(&text)
}
