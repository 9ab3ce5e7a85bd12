//! `grades.toml`: the instructor's curve, rosters, penalties and overrides.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use ares_files::{disk, load};
use ares_wid::{Problem, Source};
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use serde::Deserialize;
use toml::Spanned;

use super::late_rules::{self, Extension, WrittenExtension, WrittenLate};
use super::roster_file::RosterFile;
use crate::plan::Curve;
use crate::settings::Settings;

/// In the tournament's folder, unless another is named.
pub const POLICY: &str = "grades.toml";
/// Since version 2, a file without a curve has the course's.
const VERSION: i64 = 2;
const STARTER: &str = include_str!("starter.toml");
const DEFAULT_POINTS: f64 = 100.0;
const MOST_POINTS: f64 = 1e6;

pub struct Policy {
    lines: Lines,
    pub(super) curve: Option<Spanned<Curve>>,
    /// Whether the course's curve counts where the file has none.
    pub(super) follows_the_course: bool,
    pub(super) points: f64,
    pub(super) states_points: bool,
    pub(super) full_marks_for_best: bool,
    pub(super) rosters: Vec<Roster>,
    /// The roster file that it names, from the current folder.
    roster_path: Option<PathBuf>,
    pub(super) roster_file: Option<RosterFile>,
    pub(super) late: Option<Late>,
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

/// The penalty by the day.
pub(super) struct Late {
    pub due: Option<DateTime>,
    pub zone: Option<TimeZone>,
    pub per_day: Cut,
    pub grace_minutes: u16,
    /// Given by hand, for each team.
    pub days: BTreeMap<Name, u16>,
    pub extensions: Vec<Ruling<Extension>>,
    place: Problem,
}

impl Late {
    pub fn problem(&self, cause: String) -> Problem {
        Problem { cause, ..self.place.clone() }
    }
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
    version: i64,
    points: Option<Spanned<f64>>,
    curve: Option<Spanned<Curve>>,
    #[serde(default)]
    full_marks_for_best: bool,
    #[serde(default)]
    roster: Vec<Roster>,
    roster_file: Option<PathBuf>,
    late: Option<Spanned<WrittenLate>>,
    #[serde(default)]
    extension: Vec<Spanned<WrittenExtension>>,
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
    /// The named file, else the folder's own if it has one, else the course's, else the defaults.
    pub fn load(folder: &Path, named: Option<&Path>) -> Result<Self, Problem> {
        let own = folder.join(POLICY);
        Self::parse(match named {
            Some(path) => load::text(path)?,
            None if own.symlink_metadata().is_ok() => load::text(&own)?,
            None => {
                Self::of_course(folder)?.unwrap_or(Source::new(own.display(), STARTER.as_bytes()))
            }
        })
    }

    /// Reads the `named` roster file, or else the one that `roster_file` names.
    pub fn with_roster(mut self, named: Option<&Path>) -> Result<Self, Problem> {
        self.roster_file =
            named.or(self.roster_path.as_deref()).map(RosterFile::read).transpose()?;
        Ok(self)
    }

    /// A copy of the course's file, if the tournament in `folder` has one.
    pub fn write_starter(folder: &Path, path: &Path) -> anyhow::Result<()> {
        disk::write_new(path, Self::of_course(folder)?.map_or(STARTER.to_owned(), |it| it.text))
    }

    fn of_course(folder: &Path) -> Result<Option<Source>, Problem> {
        let file = Settings::load(folder).ok().and_then(|settings| settings.grades);
        file.map(|file| load::text(&file)).transpose()
    }

    fn parse(source: Source) -> Result<Self, Problem> {
        let written: Written = source.toml("grades file", VERSION)?;
        let states_points = written.points.is_some();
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
        if let Some(curve) = written.curve.as_ref().filter(|it| it.get_ref().top_mark() > points) {
            let cause = format!("the curve rises above the {points} points possible");
            return Err(source.problem_at(curve.span().start, cause));
        }
        let lines = Lines::of(&source);
        let flat = written.penalty.iter().find(|it| it.get_ref().late);
        if let Some(flat) = flat.filter(|_| written.late.is_some()) {
            let cause = "[late] takes a penalty for lateness already; keep one of the two";
            return Err(lines.problem_at(flat.span().start, cause));
        }
        Ok(Self {
            late: late(&lines, written.late, written.extension, points)?,
            roster_path: written.roster_file.map(|it| Path::new(&source.name).with_file_name(it)),
            roster_file: None,
            penalties: rulings(&lines, written.penalty, |it| penalty(it, points))?,
            overrides: rulings(&lines, written.r#override, |it| overriding(it, points))?,
            rosters: written.roster,
            full_marks_for_best: written.full_marks_for_best,
            curve: written.curve,
            follows_the_course: written.version >= 2,
            points,
            states_points,
            lines,
        })
    }

    pub(super) fn problem_without_line(&self, cause: String) -> Problem {
        Problem::new(&self.lines.file, cause)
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

fn late(
    lines: &Lines,
    written: Option<Spanned<WrittenLate>>,
    extensions: Vec<Spanned<WrittenExtension>>,
    possible: f64,
) -> Result<Option<Late>, Problem> {
    let Some(written) = written else {
        let cause = "an extension needs a [late] section; under a flat penalty, use `except`";
        return extensions
            .first()
            .map_or(Ok(None), |it| Err(lines.problem_at(it.span().start, cause)));
    };
    let (start, written) = (written.span().start, written.into_inner());
    let per_day = match (written.points_per_day, written.percent_per_day) {
        (Some(points), None) => up_to(possible, "points_per_day", points).map(Cut::Points),
        (None, Some(percent)) => up_to(100.0, "percent_per_day", percent).map(Cut::Percent),
        _ => Err("[late] needs one of `points_per_day` and `percent_per_day`".to_owned()),
    };
    let zone = written.time_zone.map(|name| {
        late_rules::zone(name.get_ref()).map_err(|cause| lines.problem_at(name.span().start, cause))
    });
    let zone = zone.transpose()?;
    let due = written.due.map(|due| {
        let time = late_rules::deadline(due.get_ref(), zone.as_ref());
        time.map_err(|cause| lines.problem_at(due.span().start, cause))
    });
    let due = due.transpose()?;
    let extension = |written: WrittenExtension| -> Checked<Extension> {
        let length = written.length(due, zone.as_ref())?;
        Ok((team_or_person(written.team, written.person, "an extension")?, length, written.reason))
    };
    Ok(Some(Late {
        extensions: rulings(lines, extensions, extension)?,
        per_day: per_day.map_err(|cause| lines.problem_at(start, cause))?,
        grace_minutes: written.grace_minutes,
        days: written.days,
        place: lines.problem_at(start, ""),
        due,
        zone,
    }))
}

fn team_or_person(team: Option<Name>, person: Option<Name>, what: &str) -> Result<Target, String> {
    match (team, person) {
        (Some(team), None) => Ok(Target::Team(team)),
        (None, Some(person)) => Ok(Target::Person(person)),
        _ => Err(format!("{what} needs one of `team` and `person`")),
    }
}

fn overriding(written: WrittenOverride, possible: f64) -> Checked<f64> {
    let target = team_or_person(written.team, written.person, "an override")?;
    Ok((target, up_to(possible, "mark", written.mark)?, written.reason))
}

fn up_to(most: f64, key: &str, value: f64) -> Result<f64, String> {
    if (0.0..=most).contains(&value) {
        Ok(value.abs())
    } else {
        Err(format!("`{key}` must be from 0 to {most}, not {value}"))
    }
}
