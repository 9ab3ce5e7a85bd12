//! Whom each penalty and override is for, and what it does to a mark.

use std::collections::{BTreeMap, BTreeSet};

use ares_wid::{Problem, Setting};

use super::class::Class;
use super::curve::hundredths;
use super::policy::{Cut, Name, Policy, Ruling, Target};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Team(usize),
    Person(usize),
}

#[derive(Default)]
pub struct Rulings<'a> {
    penalties: BTreeMap<Subject, Vec<&'a Ruling<Cut>>>,
    overrides: BTreeMap<Subject, &'a Ruling<f64>>,
}

/// A mark while penalties are taken from it. Percentages are taken of `earned`.
#[derive(Clone, Copy)]
pub struct Tally {
    earned: f64,
    left: f64,
}

impl Tally {
    pub fn of(mark: f64) -> Self {
        Self { earned: mark, left: mark }
    }

    pub fn mark(self) -> f64 {
        hundredths(self.left.max(0.0))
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
                Target::Team(name) => Ok(vec![Subject::Team(class.team(name)?)]),
                Target::Late { except } => {
                    let excused: BTreeSet<_> =
                        except.iter().map(|it| class.team(it)).collect::<Result<_, _>>()?;
                    if class.teams.all.iter().all(|team| !team.late) {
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
                    None if has_sheet => Err(nobody(policy, name, "")),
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
        for ruling in &policy.overrides {
            for subject in subjects(&ruling.target)? {
                if let Some(earlier) = rulings.overrides.insert(subject, ruling)
                    && let Target::Team(name) | Target::Person(name) = &ruling.target
                {
                    let (who, line) = (name.get_ref(), earlier.line);
                    let cause = format!("{who} already has an override, on line {line}");
                    return Err(policy.problem(name, cause));
                }
            }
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
        reasons: &mut Vec<String>,
    ) -> Option<Tally> {
        let penalties = self.penalties.get(&subject).into_iter().flatten();
        if let Some(Ruling { effect, reason, line, .. }) = self.overrides.get(&subject) {
            reasons.push(format!("set to {effect}: {reason} (line {line})"));
            reasons.extend(
                penalties.map(|it| format!("the penalty on line {} is set aside", it.line)),
            );
            return Some(Tally::of(*effect));
        }
        let mut tally = tally?;
        for Ruling { effect, reason, line, .. } in penalties {
            let (taken, how) = match *effect {
                Cut::Points(points) => (points, points.to_string()),
                Cut::Percent(percent) => (
                    tally.earned * percent / 100.0,
                    format!("{percent}% of {}", hundredths(tally.earned)),
                ),
            };
            tally.left -= taken;
            reasons.push(format!("less {how}: {reason} (line {line})"));
        }
        Some(tally)
    }
}

fn nobody(policy: &Policy, name: &Name, hint: &str) -> Problem {
    policy.problem(name, format!("nobody is known as {:?}{hint}", name.get_ref()))
}
