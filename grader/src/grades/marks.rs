//! Each team's and each person's mark, with the steps that led to it.

use ares_wid::Problem;
use serde::Serialize;

use super::anchors;
use super::class::Class;
use super::curve::Curve;
use super::policy::{Cut, Policy};
use super::rulings::{Rulings, Subject, Tally};
use super::sheet::Sheet;
use crate::plain;
use crate::plan::Scoring;
use crate::results::{Results, Standing};

#[derive(Serialize)]
pub struct Marks {
    pub version: i64,
    pub points: f64,
    pub curve: Curve,
    #[serde(skip)]
    pub in_words: String,
    /// Whether an override or a penalty is written in points.
    #[serde(skip)]
    pub(super) has_fixed_points: bool,
    /// Best first.
    pub teams: Vec<TeamMark>,
    pub people: Vec<PersonMark>,
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
pub struct TeamMark {
    pub name: String,
    pub rank: usize,
    pub score: f64,
    pub mark: Option<f64>,
    /// Whatever makes the mark differ from the curve's.
    pub reasons: Vec<String>,
}

#[derive(Serialize)]
pub struct PersonMark {
    pub name: String,
    pub team: Option<String>,
    pub mark: Option<f64>,
    /// Whatever makes the mark differ from the team's.
    pub reasons: Vec<String>,
    /// In the sheet.
    pub line: Option<usize>,
    /// The mark as it was written there, scaled to the column's maximum.
    pub in_sheet: Option<f64>,
}

impl Marks {
    pub fn work_out(
        results: &Results,
        policy: &Policy,
        sheet: Option<&Sheet>,
    ) -> Result<Self, Problem> {
        let standings = &results.standings;
        let submission = |team| &results.plan.entries[results.entry_of(team)].submission;
        let mut class =
            Class::gather(standings.teams.iter().map(submission).collect(), policy, sheet)?;
        let rulings = Rulings::assign(policy, &mut class, sheet.is_some())?;
        let curve = policy.curve(standings);

        let (mut teams, mut tallies) = (Vec::new(), Vec::new());
        for (team, standing) in standings.teams.iter().enumerate() {
            let mut reasons = Vec::new();
            let earned = earned(standing, policy, &curve, &mut reasons);
            let tally = rulings.apply(Subject::Team(team), earned.map(Tally::of), &mut reasons);
            let Standing { rank, score, .. } = *standing;
            let mark = tally.map(Tally::mark);
            teams.push(TeamMark { name: standing.name.clone(), rank, score, mark, reasons });
            tallies.push(tally);
        }
        let people = (0..class.people.all.len())
            .map(|person| person_mark(&class, &rulings, &tallies, person))
            .collect();
        let mut marks = Self {
            version: 1,
            points: policy.points,
            in_words: in_words(standings.scoring, policy.points, &curve),
            has_fixed_points: !policy.overrides.is_empty()
                || policy.penalties.iter().any(|it| matches!(it.effect, Cut::Points(_))),
            curve,
            teams,
            people,
            warnings: class.warnings,
        };
        if policy.full_marks_for_best {
            marks.in_words += " The best team earns full marks.";
        }
        marks.warnings.extend(standings.warnings.iter().cloned());
        marks.warnings.extend(anchors::warnings(results, &marks));
        marks.warnings.extend(policy.doubt(standings.scoring).iter().map(Problem::to_string));
        marks.warnings.extend(marks.loose_ends(sheet.is_some()));
        Ok(marks)
    }

    pub fn members<'a>(&'a self, team: &'a TeamMark) -> impl Iterator<Item = &'a PersonMark> {
        self.people.iter().filter(|person| person.team.as_ref() == Some(&team.name))
    }

    /// A row for each person, and for each team that has nobody.
    pub fn to_csv(&self) -> anyhow::Result<String> {
        let mut table = csv::Writer::from_writer(Vec::new());
        table.write_record(["person", "team", "score", "mark", "reasons"])?;
        let mut row = |person: Option<&PersonMark>, team: Option<&TeamMark>| {
            let number = |it: Option<f64>| it.map(|it| it.to_string()).unwrap_or_default();
            let reasons = [team.map(|it| &it.reasons), person.map(|it| &it.reasons)];
            let reasons: Vec<_> = reasons.into_iter().flatten().flatten().cloned().collect();
            table.write_record([
                plain::cell(person.map_or("", |person| &person.name)),
                plain::cell(team.map_or("", |team| &team.name)),
                number(team.map(|team| team.score)),
                number(person.map_or(team.and_then(|team| team.mark), |person| person.mark)),
                plain::cell(&reasons.join("; ")),
            ])
        };
        for team in &self.teams {
            if self.members(team).next().is_none() {
                row(None, Some(team))?;
            }
            self.members(team).try_for_each(|person| row(Some(person), Some(team)))?;
        }
        self.teamless().try_for_each(|person| row(Some(person), None))?;
        Ok(String::from_utf8(table.into_inner()?)?)
    }

    pub fn teamless(&self) -> impl Iterator<Item = &PersonMark> {
        self.people.iter().filter(|person| person.team.is_none())
    }

    fn loose_ends(&self, has_sheet: bool) -> Vec<String> {
        let mut ends = Vec::new();
        for team in &self.teams {
            if team.mark.is_none() {
                ends.push(format!("{} has no mark: {}", team.name, team.reasons.join("; ")));
            }
            if has_sheet && self.members(team).all(|person| person.line.is_none()) {
                ends.push(format!("the mark of {} goes to nobody in the sheet", team.name));
            }
        }
        for PersonMark { name, team, mark, reasons, line, .. } in &self.people {
            if has_sheet && line.is_none() {
                ends.push(format!("{name} is not in the sheet"));
            } else if team.is_none() && mark.is_none() {
                ends.push(format!("{name} has no mark: {}", reasons.join("; ")));
            }
        }
        ends
    }
}

pub(super) fn in_words(scoring: Scoring, points: f64, curve: &Curve) -> String {
    let score = scoring.in_words();
    format!("Marks are out of {points}. A score is {score}. {}", curve.in_words())
}

fn earned(
    team: &Standing,
    policy: &Policy,
    curve: &Curve,
    reasons: &mut Vec<String>,
) -> Option<f64> {
    if team.held {
        reasons.push(format!("held, because {}", team.problems.join("; ")));
        None
    } else if policy.full_marks_for_best && team.rank == 1 && team.score > 0.0 {
        reasons.push("full marks as the best team".to_owned());
        Some(policy.points)
    } else {
        Some(curve.mark(team.score))
    }
}

fn person_mark(
    class: &Class<'_>,
    rulings: &Rulings<'_>,
    tallies: &[Option<Tally>],
    person: usize,
) -> PersonMark {
    let mut reasons =
        Vec::from_iter(class.roster_reason(person).map(|it| format!("rostered: {it}")));
    let name_of = |&team: &usize| class.teams[team].name.clone();
    let team = match &class.teams_of(person)[..] {
        &[team] => Some(team),
        [] => {
            reasons.push("in no team".to_owned());
            None
        }
        several => {
            let several = several.iter().map(name_of).collect::<Vec<_>>().join(" and ");
            reasons.push(format!("in {several}, so a [[roster]] must choose"));
            None
        }
    };
    let tally =
        rulings.apply(Subject::Person(person), team.and_then(|it| tallies[it]), &mut reasons);
    let person = &class.people.all[person];
    let (team, mark) = (team.as_ref().map(name_of), tally.map(Tally::mark));
    PersonMark { name: person.label(), team, mark, reasons, line: person.line, in_sheet: None }
}
