//! `grades.toml`: the instructor's curve, rosters, penalties and overrides.

use std::fmt::Display;
use std::path::Path;

use ares_files::{disk, load};
use ares_wid::{Problem, Source};
use serde::Deserialize;
use toml::Spanned;

use super::curve::Curve;
use crate::plan::Scoring;
use crate::scoring::standings::Standings;

/// In the tournament's folder, unless another is named.
pub const POLICY: &str = "grades.toml";
const VERSION: i64 = 1;
const STARTER: &str = include_str!("starter.toml");
const DEFAULT_POINTS: f64 = 100.0;
const MOST_POINTS: f64 = 1e6;

pub struct Policy {
    lines: Lines,
    curve: Option<Spanned<Curve>>,
    pub(super) points: f64,
    pub(super) full_marks_for_best: bool,
    pub(super) rosters: Vec<Roster>,
    pub(super) penalties: Vec<Ruling<Cut>>,
    pub(super) overrides: Vec<Ruling<f64>>,
}

pub(super) type Name = Spanned<String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Roster {
    pub team: Name,
    pub members: Vec<Name>,
    pub reason: Option<String>,
}

pub(super) struct Ruling<Effect> {
    pub target: Target,
    pub effect: Effect,
    pub reason: String,
    pub line: usize,
}

pub(super) enum Target {
    Team(Name),
    Person(Name),
    Late { except: Vec<Name> },
}

#[derive(Clone, Copy)]
pub(super) enum Cut {
    Points(f64),
    /// Percent of the mark before any penalty, so that the order of penalties does not matter.
    Percent(f64),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    #[serde(rename = "version")]
    _version: i64,
    points: Option<Spanned<f64>>,
    curve: Option<Spanned<Curve>>,
    #[serde(default)]
    full_marks_for_best: bool,
    #[serde(default)]
    roster: Vec<Roster>,
    #[serde(default)]
    penalty: Vec<Spanned<WrittenPenalty>>,
    #[serde(default)]
    r#override: Vec<Spanned<WrittenOverride>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenPenalty {
    team: Option<Name>,
    person: Option<Name>,
    #[serde(default)]
    late: bool,
    except: Option<Vec<Name>>,
    points: Option<f64>,
    percent: Option<f64>,
    reason: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenOverride {
    team: Option<Name>,
    person: Option<Name>,
    mark: f64,
    reason: String,
}

impl Policy {
    /// The named file, else the folder's own if it has one, else the defaults.
    pub fn load(folder: &Path, named: Option<&Path>) -> Result<Self, Problem> {
        let own = folder.join(POLICY);
        Self::parse(match named {
            Some(path) => load::text(path)?,
            None if own.symlink_metadata().is_ok() => load::text(&own)?,
            None => Source::new(own.display(), STARTER.as_bytes()),
        })
    }

    pub fn write_starter(path: &Path) -> anyhow::Result<()> {
        disk::write_new(path, STARTER)
    }

    fn parse(source: Source) -> Result<Self, Problem> {
        let written: Written = source.toml("grades file", VERSION)?;
        let points = match written.points {
            None => DEFAULT_POINTS,
            Some(points) if *points.get_ref() > 0.0 && *points.get_ref() <= MOST_POINTS => {
                points.into_inner()
            }
            Some(points) => {
                let cause = format!("points must be above 0 and at most {MOST_POINTS}");
                return Err(source.problem_at(points.span().start, cause));
            }
        };
        if let Some(curve) = written.curve.as_ref().filter(|it| it.get_ref().top()[1] > points) {
            let cause = format!("the curve rises above the {points} points possible");
            return Err(source.problem_at(curve.span().start, cause));
        }
        let lines = Lines::of(&source);
        Ok(Self {
            penalties: rulings(&lines, written.penalty, |it| penalty(it, points))?,
            overrides: rulings(&lines, written.r#override, |it| overriding(it, points))?,
            rosters: written.roster,
            full_marks_for_best: written.full_marks_for_best,
            curve: written.curve,
            points,
            lines,
        })
    }

    /// Raw scores have no natural top, so the default curve ends at the best of them.
    pub(super) fn curve(&self, standings: &Standings) -> Curve {
        let best = standings.teams.iter().find(|team| !team.held).map(|team| team.score);
        let top = best.filter(|&best| standings.scoring == Scoring::Raw && best > 0.0);
        let stated = self.curve.clone().map(Spanned::into_inner);
        stated.unwrap_or_else(|| Curve::straight(top.unwrap_or(1.0), self.points))
    }

    /// A curve written in percent for scores that are shares would fail the whole class.
    pub(super) fn doubt(&self, scoring: Scoring) -> Option<Problem> {
        let curve = self.curve.as_ref()?;
        let top = curve.get_ref().top()[0];
        let cause = format!("the curve runs to a score of {top}, but a share is at most 1");
        (scoring.is_capped() && top > 1.0).then(|| self.problem(curve, cause))
    }

    pub(super) fn problem<T>(&self, at: &Spanned<T>, cause: String) -> Problem {
        self.lines.problem_at(at.span().start, cause)
    }
}

/// Each entry needs its line, and counting from the top for each would be slow in a long file.
struct Lines {
    file: String,
    ends: Vec<usize>,
}

impl Lines {
    fn of(source: &Source) -> Self {
        let ends = source.text.match_indices('\n').map(|(at, _)| at).collect();
        Self { file: source.name.clone(), ends }
    }

    fn problem_at(&self, offset: usize, cause: impl Display) -> Problem {
        Problem::new(&self.file, cause).on_line(self.ends.partition_point(|&end| end < offset) + 1)
    }
}

type Checked<Effect> = Result<(Target, Effect, String), String>;

fn rulings<Entry, Effect>(
    lines: &Lines,
    entries: Vec<Spanned<Entry>>,
    check: impl Fn(Entry) -> Checked<Effect>,
) -> Result<Vec<Ruling<Effect>>, Problem> {
    let ruling = |entry: Spanned<Entry>| {
        let place = lines.problem_at(entry.span().start, "a reason cannot be empty");
        match check(entry.into_inner()) {
            Ok((.., reason)) if reason.trim().is_empty() => Err(place),
            Ok((target, effect, reason)) => {
                Ok(Ruling { target, effect, reason, line: place.line.unwrap_or(1) })
            }
            Err(cause) => Err(Problem { cause, ..place }),
        }
    };
    entries.into_iter().map(ruling).collect()
}

fn penalty(written: WrittenPenalty, possible: f64) -> Checked<Cut> {
    let target = match (written.team, written.person, written.late, written.except) {
        (Some(team), None, false, None) => Target::Team(team),
        (None, Some(person), false, None) => Target::Person(person),
        (None, None, true, except) => Target::Late { except: except.unwrap_or_default() },
        (.., false, Some(_)) => return Err("`except` goes only with `late = true`".to_owned()),
        _ => return Err("a penalty needs one of `team`, `person` and `late = true`".to_owned()),
    };
    let cut = match (written.points, written.percent) {
        (Some(points), None) => Cut::Points(up_to(possible, "points", points)?),
        (None, Some(percent)) => Cut::Percent(up_to(100.0, "percent", percent)?),
        _ => return Err("a penalty needs one of `points` and `percent`".to_owned()),
    };
    Ok((target, cut, written.reason))
}

fn overriding(written: WrittenOverride, possible: f64) -> Checked<f64> {
    let target = match (written.team, written.person) {
        (Some(team), None) => Target::Team(team),
        (None, Some(person)) => Target::Person(person),
        _ => return Err("an override needs one of `team` and `person`".to_owned()),
    };
    Ok((target, up_to(possible, "mark", written.mark)?, written.reason))
}

fn up_to(most: f64, key: &str, value: f64) -> Result<f64, String> {
    if (0.0..=most).contains(&value) {
        Ok(value.abs())
    } else {
        Err(format!("`{key}` must be from 0 to {most}, not {value}"))
    }
}
