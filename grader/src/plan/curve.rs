//! A curve as it is written: which score, or which team's score, earns which mark.

use std::path::Path;

use ares_files::load;
use ares_kernel::TeamSpec;
use ares_wid::Problem;
use ares_wid::rules::DEFAULT_FILE;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Scoring;

/// A course's curve lies beside the rules file that is handed out, so that students can read it.
pub const CURVE_FILE: &str = "curve.toml";
/// The top of a course's curve. A `grades.toml` may scale it.
pub const FULL_MARK: f64 = 100.0;
const VERSION: i64 = 1;

/// Each level with its mark. The marks never fall.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Vec<Level>>")]
pub struct Curve(Vec<(Level, f64)>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "write a score as a number, and a team's name in quotes")]
pub enum Level {
    Score(f64),
    /// An anchor: whatever this team scores, under the name that it has in a tournament.
    Team(String),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    #[serde(rename = "version")]
    _version: i64,
    curve: Curve,
}

impl Level {
    /// A built-in team's bare name means that team, even if a student's team has it too.
    pub fn team(name: &str) -> Self {
        Self::Team(match ares_teams::NAMES.contains(&name) {
            true => TeamSpec::BuiltIn(name.to_owned()).to_string(),
            false => name.to_owned(),
        })
    }
}

impl TryFrom<Vec<Vec<Level>>> for Curve {
    type Error = &'static str;

    fn try_from(pairs: Vec<Vec<Level>>) -> Result<Self, Self::Error> {
        let point = |pair: Vec<Level>| match pair[..] {
            [Level::Score(score), Level::Score(mark)] => Ok((Level::Score(score), mark)),
            [Level::Team(ref name), Level::Score(mark)] => Ok((Level::team(name), mark)),
            _ => Err("write each point as [score, mark] or [\"team\", mark], with decimal points"),
        };
        Self::new(pairs.into_iter().map(point).try_collect()?)
    }
}

impl Curve {
    pub fn new(points: Vec<(Level, f64)>) -> Result<Self, &'static str> {
        let curve = Self(points);
        let marks = || curve.0.iter().map(|&(_, mark)| mark);
        if curve.0.len() < 2 {
            Err("a curve needs two points or more, such as [[0, 0], [1, 100]]")
        } else if curve.scores().chain(marks()).any(|number| !number.is_finite() || number < 0.0) {
            Err("a curve's scores and marks must be numbers, not negative")
        } else if !curve.scores().is_sorted_by(|low, high| low < high) || !marks().is_sorted() {
            Err("along a curve, scores must rise and marks must not fall")
        } else if !curve.teams().all_unique() {
            Err("a curve can name each team only once")
        } else {
            Ok(curve)
        }
    }

    /// Marks in proportion to the score.
    pub fn straight(top_score: f64, top_mark: f64) -> Self {
        Self(vec![(Level::Score(0.0), 0.0), (Level::Score(top_score), top_mark)])
    }

    /// The curve that was handed out with a rules file, if there is one.
    pub fn beside(rules: &Path) -> Result<Option<Self>, Problem> {
        let file = rules.with_file_name(CURVE_FILE);
        if !rules.ends_with(DEFAULT_FILE) || !file.exists() {
            return Ok(None);
        }
        let source = load::text(&file)?;
        let Written { curve, .. } = source.toml("curve file", VERSION)?;
        curve.check_for_a_course().map_err(|cause| source.problem(cause))?;
        Ok(Some(curve))
    }

    /// Students must be able to play a course's anchors, so these are built-in teams.
    pub(crate) fn check_for_a_course(&self) -> Result<(), String> {
        if self.top_mark() > FULL_MARK {
            return Err(format!("a course's curve gives marks out of {FULL_MARK}"));
        }
        match self.teams().find(|name| built_in(name).is_none()) {
            Some(name) => Err(format!(
                "the curve names {name:?}, which is no built-in team; choose from {}",
                ares_teams::NAMES.join(", ")
            )),
            None => Ok(()),
        }
    }

    /// A curve that is written in percent, for scores that are shares, would fail the whole class.
    pub(crate) fn check_scale(&self, scoring: Scoring) -> Result<(), String> {
        match self.scores().last().filter(|&top| scoring.is_capped() && top > 1.0) {
            Some(top) => Err(format!(
                "the curve runs to a score of {top}, but a share is at most 1; write 80% as 0.8"
            )),
            None => Ok(()),
        }
    }

    /// The text of a [`CURVE_FILE`].
    pub fn to_toml(&self) -> String {
        let line = |(level, mark): &(Level, f64)| match level {
            Level::Score(score) => format!("    [{score}, {mark}],\n"),
            Level::Team(name) => format!("    [{}, {mark}],\n", toml::Value::from(name.as_str())),
        };
        format!(
            "# How a score becomes a mark, out of {FULL_MARK}. Each pair is [score, mark] or [\"team\", mark].\n\
             # A team stands for the score that it gets on the same worlds and seeds as yours.\n\
             version = {VERSION}\ncurve = [\n{}]\n",
            String::from_iter(self.0.iter().map(line))
        )
    }

    pub fn points(&self) -> &[(Level, f64)] {
        &self.0
    }

    pub fn scores(&self) -> impl Iterator<Item = f64> {
        self.0.iter().filter_map(|(level, _)| match level {
            Level::Score(score) => Some(*score),
            Level::Team(_) => None,
        })
    }

    /// Each team that it names, with its mark.
    pub fn anchors(&self) -> impl Iterator<Item = (&str, f64)> {
        self.0.iter().filter_map(|(level, mark)| match level {
            Level::Team(name) => Some((name.as_str(), *mark)),
            Level::Score(_) => None,
        })
    }

    pub fn teams(&self) -> impl Iterator<Item = &str> {
        self.anchors().map(|(name, _)| name)
    }

    pub fn top_mark(&self) -> f64 {
        self.0[self.0.len() - 1].1
    }

    /// A course's curve, for marks out of `points`.
    pub fn out_of(&self, points: f64) -> Self {
        let scaled = |(level, mark): &(Level, f64)| (level.clone(), mark * points / FULL_MARK);
        Self(self.0.iter().map(scaled).collect())
    }

    /// For a handout, where scores are shares and no game is played yet.
    pub fn in_words(&self) -> String {
        let level = |level: &Level| match level {
            Level::Score(score) => format!("A score of {}%", (score * 1e4).round() / 100.0),
            Level::Team(name) => format!("Scoring as much as `{name}`"),
        };
        sentences(&self.0.iter().map(|(it, mark)| (level(it), *mark)).collect_vec())
    }
}

/// The name of the built-in team that a curve calls `name`.
pub fn built_in(name: &str) -> Option<&'static str> {
    let TeamSpec::BuiltIn(name) = TeamSpec::from(name) else { return None };
    ares_teams::NAMES.iter().copied().find(|known| *known == name)
}

/// Each point has its level in words, such as "A score of 50%", and its mark.
pub(crate) fn sentences(points: &[(String, f64)]) -> String {
    let mut text = String::new();
    for (index, (level, mark)) in points.iter().enumerate() {
        let beyond = match index {
            _ if index + 1 == points.len() => ", and so does any higher score",
            0 if *mark > 0.0 => ", and so does any lower score",
            _ => "",
        };
        text += &format!("{level} earns the mark {}{beyond}. ", (mark * 100.0).round() / 100.0);
    }
    text + "In between, the mark rises evenly with the score."
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(curve: &str) -> Result<Curve, String> {
        let written = toml::from_str::<Written>(&format!("version = 1\ncurve = {curve}"));
        written.map(|it| it.curve).map_err(|error| error.message().to_owned())
    }

    #[test]
    fn a_curve_is_read_back_as_it_was_written() {
        let curve =
            parse(r#"[[0, 0], ["idle", 20], [0.5, 60.5], ["builtin:greedy", 100]]"#).unwrap();
        assert_eq!(Vec::from_iter(curve.teams()), ["builtin:idle", "builtin:greedy"]);
        assert_eq!(toml::from_str::<Written>(&curve.to_toml()).unwrap().curve, curve);
        let json = serde_json::to_string(&curve).unwrap();
        assert_eq!(serde_json::from_str::<Curve>(&json).unwrap(), curve);
    }

    #[test]
    fn a_wrong_curve_is_refused_with_its_cause() {
        for (curve, cause) in [
            (r#"[["idle", 20], ["builtin:idle", 50]]"#, "only once"),
            (r#"[["idle", 50], ["greedy", 20]]"#, "must not fall"),
            (r#"[[0.5, 0], ["idle", 20], [0.4, 50]]"#, "must rise"),
            (r#"[[0, 0], [100, "greedy"]]"#, "write each point"),
            ("[[0, 0], [true, 1]]", "in quotes"),
        ] {
            assert!(parse(curve).unwrap_err().contains(cause), "{curve}");
        }
    }
}
