//! Each team's and each person's mark, with the steps that led to it.

use itertools::Itertools;
use serde::Serialize;

use super::class::Class;
use super::curve::{self, AnchorMark};
use super::policy::{Cut, Policy};
use super::rulings::{Reasons, Rulings, Subject, Tally};
use super::sheet::Sheet;
use super::unfinished::Unfinished;
use super::warnings;
use crate::plan::Scoring;
use crate::results::{Results, TeamResult};
use crate::scoring::marking::Marking;
use crate::scoring::played::lasted_a_round;
use crate::scoring::standings::Standing;
use crate::text;

#[derive(Serialize)]
pub struct Marks {
    pub version: i64,
    pub points: f64,
    /// Pairs of a score and its mark.
    pub curve: Vec<[f64; 2]>,
    pub anchors: Vec<AnchorMark>,
    #[serde(skip)]
    pub in_words: String,
    /// Whether an override or a penalty is written in points.
    #[serde(skip)]
    pub(super) has_fixed_points: bool,
    #[serde(skip)]
    pub(super) states_points: bool,
    /// Whether the best score, and not the curve alone, decides what earns full marks.
    #[serde(skip)]
    pub(super) rewards_the_best: bool,
    /// Best first, and the held teams last.
    pub teams: Vec<TeamMark>,
    pub people: Vec<PersonMark>,
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
pub struct TeamMark {
    pub name: String,
    /// A held team has neither.
    pub rank: Option<usize>,
    pub score: Option<f64>,
    pub mark: Option<f64>,
    /// Whether some agent of it lasted through a round.
    pub played: bool,
    /// Whatever makes the mark differ from the curve's, and why it did not play.
    pub reasons: Vec<String>,
    /// What its score earns on the curve.
    #[serde(skip)]
    pub(super) earned: Option<f64>,
    /// The reasons as the team is told them.
    #[serde(skip)]
    pub(super) steps: Vec<String>,
}

#[derive(Serialize)]
pub struct PersonMark {
    pub name: String,
    pub team: Option<String>,
    pub mark: Option<f64>,
    /// Whatever makes the mark differ from the team's.
    pub reasons: Vec<String>,
    /// The person's line in the sheet.
    pub line: Option<usize>,
    /// The mark as it was written there, scaled to the column's maximum.
    pub in_sheet: Option<f64>,
}

impl Marks {
    pub fn work_out(
        results: &Results,
        policy: &Policy,
        sheet: Option<&Sheet>,
    ) -> anyhow::Result<Self> {
        let standings = &results.standings;
        let mut entrants = results.teams();
        entrants.sort_by_key(|team| team.standing.held);
        let submissions = entrants.iter().map(|team| &team.entry.submission).collect();
        let mut class = Class::gather(submissions, policy, sheet)?;
        let rulings = Rulings::assign(policy, &mut class, sheet.is_some())?;
        let (curve, anchors) = curve::marking(results, policy)?;
        let unfinished = Unfinished::reasons(results.folder.root())?;

        let (mut teams, mut tallies) = (Vec::new(), Vec::new());
        for (at, (team, rank)) in entrants.iter().zip(ranks(&entrants, &class)).enumerate() {
            let (subject, played) = (Subject::Team(at), team.agents().any(lasted_a_round));
            let (name, mut reasons) = (team.standing.name.clone(), Reasons::default());
            let earned = if let Some(&later) = class.replaced.get(&at) {
                reasons.for_grader.push(format!("replaced by {}", class.teams.all[later].name));
                None
            } else if let Some(&reason) = unfinished.get(&name) {
                reasons.for_grader.push(reason.to_owned());
                None
            } else {
                earned(team.standing, rank, policy, &curve, &mut reasons)
            };
            let absence = (earned.is_some() && !played).then(|| problems_in_short(team.standing));
            reasons.for_grader.extend(absence.iter().map(|why| format!("played no round: {why}")));
            let tally = rulings.apply(subject, earned.map(Tally::of), &mut reasons);
            let mark = tally.map(Tally::mark);
            if let Some((mark, why)) = mark.zip(absence)
                && (mark == 0.0 || !rulings.is_overridden(subject))
            {
                let warning = format!("{name} gets {mark} without having played a round: {why}");
                class.warnings.push(warning);
            }
            let score = rank.map(|_| team.standing.score);
            let earned = score.map(|score| curve.mark(score));
            let Reasons { for_grader: reasons, for_team: steps } = reasons;
            teams.push(TeamMark { name, rank, score, mark, played, reasons, earned, steps });
            tallies.push(tally);
        }
        let people = (0..class.people.all.len())
            .map(|person| person_mark(&class, &rulings, &tallies, person))
            .collect();
        let mut marks = Self {
            version: 1,
            points: policy.points,
            in_words: in_words(standings.scoring, policy.points, &curve),
            states_points: policy.states_points,
            has_fixed_points: !policy.overrides.is_empty()
                || policy.late.as_ref().is_some_and(|it| matches!(it.per_day, Cut::Points(_)))
                || policy.penalties.iter().any(|it| matches!(it.effect, Cut::Points(_))),
            rewards_the_best: policy.full_marks_for_best || standings.scoring == Scoring::Raw,
            curve: curve.pairs(),
            anchors,
            teams,
            people,
            warnings: std::mem::take(&mut class.warnings),
        };
        if policy.full_marks_for_best {
            marks.in_words += " The best team earns full marks.";
        }
        marks.warnings.extend(warnings::late_for_free(policy, &entrants));
        marks.warnings.extend(curve.warnings);
        marks.warnings.extend(standings.warnings.iter().cloned());
        let given = marks.teams.iter().filter_map(|team| Some((team.name.clone(), team.mark?)));
        let given = given.collect_vec();
        marks.warnings.extend(warnings::of_marks(results, &entrants, &given, marks.points));
        marks.warnings.extend(marks.unmarked_and_unmatched(&class, sheet.is_some()));
        Ok(marks)
    }

    /// Each team with its members.
    pub fn by_team(&self) -> impl Iterator<Item = (&TeamMark, Vec<&PersonMark>)> {
        let mut members = self.people.iter().into_group_map_by(|person| person.team.as_ref());
        self.teams.iter().map(move |it| (it, members.remove(&Some(&it.name)).unwrap_or_default()))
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
                text::cell(person.map_or("", |person| &person.name)),
                text::cell(team.map_or("", |team| &team.name)),
                number(team.and_then(|team| team.score)),
                number(person.map_or(team.and_then(|team| team.mark), |person| person.mark)),
                text::cell(&reasons.join("; ")),
            ])
        };
        for (team, members) in self.by_team() {
            if members.is_empty() {
                row(None, Some(team))?;
            }
            members.into_iter().try_for_each(|person| row(Some(person), Some(team)))?;
        }
        self.teamless().try_for_each(|person| row(Some(person), None))?;
        Ok(String::from_utf8(table.into_inner()?)?)
    }

    pub fn teamless(&self) -> impl Iterator<Item = &PersonMark> {
        self.people.iter().filter(|person| person.team.is_none())
    }

    fn unmarked_and_unmatched(&self, class: &Class<'_>, has_sheet: bool) -> Vec<String> {
        let mut ends = Vec::new();
        for (at, (team, members)) in self.by_team().enumerate() {
            if team.mark.is_none() {
                ends.push(format!("{} has no mark: {}", team.name, team.reasons.join("; ")));
            }
            let is_explained = class.anonymous.contains(&at) || class.replaced.contains_key(&at);
            if has_sheet && !is_explained && members.iter().all(|person| person.line.is_none()) {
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

pub(super) fn in_words(scoring: Scoring, points: f64, curve: &Marking) -> String {
    let score = scoring.in_words();
    format!("Marks are out of {points}. A score is {score}. {}", curve.in_words())
}

/// Leaves out what a compiler printed, which the team's feedback has.
fn problems_in_short(team: &Standing) -> String {
    let causes = team.problems.iter().filter_map(|problem| problem.lines().next());
    causes.map(|cause| cause.trim_end_matches(':')).join("; ")
}

/// Teams that are held or replaced take no place from the others.
fn ranks(teams: &[TeamResult<'_>], class: &Class<'_>) -> Vec<Option<usize>> {
    let (mut ranked, mut last) = (0, (0, 0));
    let rank = |(at, team): (usize, &Standing)| {
        (!team.held && !class.replaced.contains_key(&at)).then(|| {
            ranked += 1;
            if team.rank != last.0 {
                last = (team.rank, ranked);
            }
            last.1
        })
    };
    teams.iter().map(|team| team.standing).enumerate().map(rank).collect()
}

fn earned(
    team: &Standing,
    rank: Option<usize>,
    policy: &Policy,
    curve: &Marking,
    reasons: &mut Reasons,
) -> Option<f64> {
    if team.held {
        reasons.for_grader.push(format!("held, because {}", problems_in_short(team)));
        None
    } else if policy.full_marks_for_best && rank == Some(1) && team.score > 0.0 {
        reasons.tell_both("full marks as the best team".to_owned());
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
    let name_of = |&team: &usize| class.teams.all[team].name.clone();
    let team = match &class.teams_of(person)[..] {
        &[team] => Some(team),
        [] => {
            reasons.push(match class.left_out.get(&person) {
                Some(group) => format!("no hand-in was found for their team {group}"),
                None => "in no team".to_owned(),
            });
            None
        }
        several => {
            let several = several.iter().map(name_of).join(" and ");
            reasons.push(format!("in {several}, so a [[roster]] must choose"));
            None
        }
    };
    let mut reasons = Reasons { for_grader: reasons, ..Reasons::default() };
    let tally =
        rulings.apply(Subject::Person(person), team.and_then(|it| tallies[it]), &mut reasons);
    let reasons = reasons.for_grader;
    let person = &class.people.all[person];
    let (team, mark) = (team.as_ref().map(name_of), tally.map(Tally::mark));
    PersonMark { name: person.label(), team, mark, reasons, line: person.line, in_sheet: None }
}
