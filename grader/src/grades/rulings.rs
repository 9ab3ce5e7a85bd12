//! Whom each penalty and override is for, and what it does to a mark.

use std::collections::{BTreeMap, BTreeSet};

use ares_wid::{Problem, Setting};

use super::class::Class;
use super::curve::hundredths;
use super::late_rules::Extension;
use super::lateness::{self, Arrival};
use super::policy::{Cut, Late, Name, Policy, Ruling, Target};
use crate::submission::System;
use crate::text::count;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Team(usize),
    Person(usize),
}

#[derive(Default)]
pub struct Rulings<'a> {
    penalties: BTreeMap<Subject, Vec<&'a Ruling<Cut>>>,
    overrides: BTreeMap<Subject, &'a Ruling<f64>>,
    late: Option<&'a Late>,
    extensions: BTreeMap<Subject, &'a Ruling<Extension>>,
    /// For each team, if there is a penalty by the day.
    arrivals: Vec<Arrival>,
}

/// Why a mark differs from the curve's, or from the team's.
#[derive(Default)]
pub struct Reasons {
    pub for_grader: Vec<String>,
    /// These name no line of the grades file, no other team and no cause of an extension.
    pub for_team: Vec<String>,
}

impl Reasons {
    pub fn tell_both(&mut self, reason: String) {
        self.for_grader.push(reason.clone());
        self.for_team.push(reason);
    }

    fn tell_ruling(&mut self, ruling: String, line: usize) {
        self.for_grader.push(format!("{ruling} (line {line})"));
        self.for_team.push(ruling);
    }
}

/// A mark while penalties are taken from it. Percentages are taken of `earned`.
#[derive(Clone, Copy)]
pub struct Tally {
    earned: f64,
    left: f64,
    /// The team whose lateness was counted, and the days for which it paid.
    late: Option<(usize, u32)>,
}

impl Tally {
    pub fn of(mark: f64) -> Self {
        Self { earned: mark, left: mark, late: None }
    }

    pub fn mark(self) -> f64 {
        hundredths(self.left.max(0.0))
    }

    /// The points that `cut` is worth so many `times`, and how a reason shows that.
    fn worth(self, cut: Cut, times: u32) -> (f64, String) {
        let times = f64::from(times);
        match cut {
            Cut::Points(points) => (points * times, shown(points * times)),
            Cut::Percent(percent) => (
                self.earned * percent * times / 100.0,
                format!("{}% of {}", shown(percent * times), hundredths(self.earned)),
            ),
        }
    }
}

impl<'a> Rulings<'a> {
    pub fn assign(
        policy: &'a Policy,
        class: &mut Class<'_>,
        has_sheet: bool,
    ) -> Result<Self, Problem> {
        let mut subjects = |target: &Target| -> Result<Vec<Subject>, Problem> {
            match target {
                Target::Team(name) => match (class.team(name), &class.left_out_of(name)[..]) {
                    (Err(_), members @ [_, ..]) => {
                        Ok(members.iter().copied().map(Subject::Person).collect())
                    }
                    (team, _) => Ok(vec![Subject::Team(team?)]),
                },
                Target::Late { except } => {
                    let excused: BTreeSet<_> =
                        except.iter().map(|it| class.team(it)).collect::<Result<_, _>>()?;
                    if class.teams.all.iter().all(|team| !team.late) {
                        let members = class.teams.all.iter().flat_map(|team| &team.members);
                        let mut systems = members.filter_map(|member| member.system);
                        if let Some(system) = systems.find(|&system| system != System::Canvas) {
                            return Err(policy.problem_without_line(format!(
                                "a download from {system:?} marks no team as late; in place of \
                                 the penalty with `late = true`, write [late] with `due`"
                            )));
                        }
                        let unused =
                            "the download marks no team as late, so that penalty takes nothing";
                        class.warnings.push(unused.to_owned());
                    }
                    let late =
                        |team: &usize| class.teams.all[*team].late && !excused.contains(team);
                    Ok((0..class.teams.all.len()).filter(late).map(Subject::Team).collect())
                }
                Target::Person(name) => match class.person(name)? {
                    Some(person) => Ok(vec![Subject::Person(person)]),
                    None if has_sheet || policy.roster_file.is_some() => {
                        Err(nobody(policy, name, ""))
                    }
                    None => {
                        let sheet = Setting::Sheet;
                        let hint = format!(", so this counts only with a {sheet} that has them");
                        class.warnings.push(nobody(policy, name, &hint).to_string());
                        Ok(Vec::new())
                    }
                },
            }
        };
        let mut rulings = Self::default();
        for penalty in &policy.penalties {
            for subject in subjects(&penalty.target)? {
                rulings.penalties.entry(subject).or_default().push(penalty);
            }
        }
        rulings.overrides = one_each(policy, &policy.overrides, "an override", &mut subjects)?;
        if let Some(late) = &policy.late {
            rulings.extensions = one_each(policy, &late.extensions, "an extension", &mut subjects)?;
            rulings.arrivals = lateness::arrivals(policy, late, class)?;
            rulings.late = Some(late);
        }
        Ok(rulings)
    }

    pub fn is_overridden(&self, subject: Subject) -> bool {
        self.overrides.contains_key(&subject)
    }

    /// An override takes the place of the mark and of its subject's own penalties.
    pub fn apply(
        &self,
        subject: Subject,
        tally: Option<Tally>,
        reasons: &mut Reasons,
    ) -> Option<Tally> {
        let penalties = self.penalties.get(&subject).into_iter().flatten();
        if let Some(Ruling { effect, reason, line, .. }) = self.overrides.get(&subject) {
            reasons.tell_ruling(format!("set to {effect}: {reason}"), *line);
            reasons.for_grader.extend(
                penalties.map(|it| format!("the penalty on line {} is set aside", it.line)),
            );
            return Some(Tally::of(*effect));
        }
        let mut tally = match self.count_lateness(subject, tally?, reasons) {
            Ok(tally) => tally,
            Err(unknown) => {
                reasons.for_grader.push(unknown);
                return None;
            }
        };
        for Ruling { effect, reason, line, .. } in penalties {
            let (taken, how) = tally.worth(*effect, 1);
            tally.left -= taken;
            reasons.tell_ruling(format!("less {how}: {reason}"), *line);
        }
        Some(tally)
    }

    /// A team pays for its days. A member with an extension of their own gets some of them back.
    fn count_lateness(
        &self,
        subject: Subject,
        mut tally: Tally,
        reasons: &mut Reasons,
    ) -> Result<Tally, String> {
        let Some(late) = self.late.filter(|_| tally.earned > 0.0) else { return Ok(tally) };
        let extension = self.extensions.get(&subject);
        let days_of =
            |team: usize| self.arrivals[team].days_late(late, extension.map(|it| it.effect));
        let granted = extension.map(|it| format!("extension: {} (line {})", it.reason, it.line));
        match (subject, tally.late, granted) {
            (Subject::Team(team), _, granted) => {
                let days = days_of(team)?;
                reasons.for_team.extend(extension.map(|_| "your team had an extension".to_owned()));
                reasons.for_grader.extend(granted);
                if days > 0 {
                    let (taken, how) = tally.worth(late.per_day, days);
                    tally.left -= taken;
                    let when = self.arrivals[team].in_words();
                    reasons.tell_both(format!("less {how}: {} late{when}", count(days, "day")));
                }
                tally.late = Some((team, days));
            }
            (Subject::Person(_), Some((team, paid @ 1..)), Some(granted)) => {
                let (back, how) = tally.worth(late.per_day, paid.saturating_sub(days_of(team)?));
                tally.left += back;
                reasons.for_grader.push(format!("{how} back for an {granted}"));
            }
            (Subject::Person(_), ..) => {}
        }
        Ok(tally)
    }
}

/// Without the noise of binary fractions, as in 3 × 0.1.
fn shown(number: f64) -> String {
    ((number * 1e9).round() / 1e9).to_string()
}

/// `what` names the kind of ruling, of which nobody may have two.
fn one_each<'a, Effect>(
    policy: &Policy,
    rulings: &'a [Ruling<Effect>],
    what: &str,
    subjects: &mut impl FnMut(&Target) -> Result<Vec<Subject>, Problem>,
) -> Result<BTreeMap<Subject, &'a Ruling<Effect>>, Problem> {
    let mut assigned = BTreeMap::new();
    for ruling in rulings {
        for subject in subjects(&ruling.target)? {
            if let Some(earlier) = assigned.insert(subject, ruling)
                && let Target::Team(name) | Target::Person(name) = &ruling.target
            {
                let (who, line) = (name.get_ref(), earlier.line);
                let cause = format!("{who} already has {what}, on line {line}");
                return Err(policy.problem(name, cause));
            }
        }
    }
    Ok(assigned)
}

fn nobody(policy: &Policy, name: &Name, hint: &str) -> Problem {
    policy.problem(name, format!("nobody is known as {:?}{hint}", name.get_ref()))
}
