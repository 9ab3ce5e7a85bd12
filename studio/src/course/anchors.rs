//! Which built-in teams set a course's marks.

use ares_grader::plan::{Curve, FULL_MARK, Level};
use ares_grader::scoring::statistics::{mean, rounded};
use ares_kernel::TeamSpec;
use ares_teams::{CHEAPEST_PATH, FEWEST_STEPS};
use ares_wid::rules::Rules;
use serde::Serialize;

const STARTER: &str = "starter";
const SILENT: &str = "silent";
const CHAMPION: &str = "champion";
const STARTER_MARK: f64 = 20.0;
const SILENT_MARK: f64 = 50.0;
const FEWEST_STEPS_MARK: f64 = 50.0;
/// Two teams whose shares are closer than this are not told apart.
pub(super) const LEAST_GAP: f64 = 0.05;

/// The teams that may become anchors, from the weakest to the strongest.
pub(super) fn candidates(rules: &Rules) -> Vec<&'static str> {
    match rules.is_classic() {
        true if rules.is_path() => vec![FEWEST_STEPS, CHEAPEST_PATH],
        true => vec![STARTER, SILENT, CHAMPION],
        false => vec![STARTER, rules.leading_family().team],
    }
}

/// The candidates' mean shares, over one game on each world.
#[derive(Debug, Serialize)]
pub struct Trial {
    pub anchors: Vec<TriedTeam>,
    /// The share that `champion` wins over `silent`. `None` where they are no anchors.
    pub worth_of_talk: Option<f64>,
}

#[derive(Debug, Serialize)]
pub struct TriedTeam {
    pub name: String,
    pub score: f64,
    #[serde(skip)]
    team: &'static str,
}

impl Trial {
    /// Each of `worlds` has a share for each of `teams`.
    pub(super) fn new<'a>(
        teams: &[&'static str],
        worlds: impl Iterator<Item = &'a [f64]> + Clone,
    ) -> Self {
        let tried = |(index, &team): (usize, &&'static str)| TriedTeam {
            name: TeamSpec::BuiltIn(team.to_owned()).to_string(),
            score: rounded(mean(worlds.clone().map(|shares| shares[index]))),
            team,
        };
        let anchors = Vec::from_iter(teams.iter().enumerate().map(tried));
        let score = |team| anchors.iter().find(|it| it.team == team).map(|it| it.score);
        let worth = score(CHAMPION).zip(score(SILENT)).map(|(talks, silent)| talks - silent);
        Self { anchors, worth_of_talk: worth.map(rounded) }
    }

    /// The weakest candidate and the best, and `silent` if it is clearly between the two.
    pub(super) fn curve(&self) -> Curve {
        let (weakest, others) = self.anchors.split_first().expect("there are candidates");
        let best = others.iter().max_by(|one, other| one.score.total_cmp(&other.score));
        let best = best.expect("there are two candidates or more");
        let between = weakest.score + LEAST_GAP..=best.score - LEAST_GAP;
        let silent = others.iter().find(|it| it.team == SILENT && between.contains(&it.score));
        let mut points = vec![(Level::Score(0.0), 0.0)];
        let mark = if weakest.team == STARTER { STARTER_MARK } else { FEWEST_STEPS_MARK };
        // A team that scores nothing earns nothing, and needs no point of its own.
        points.extend((weakest.score > 0.0).then(|| (Level::team(weakest.team), mark)));
        points.extend(silent.map(|_| (Level::team(SILENT), SILENT_MARK)));
        points.push((Level::team(best.team), FULL_MARK));
        Curve::new(points).expect("its marks rise")
    }

    /// A warning, if marks would not depend on messages.
    pub(super) fn doubt(&self) -> Option<String> {
        self.worth_of_talk.filter(|&worth| worth < LEAST_GAP).map(|_| {
            "under these rules talk gains too little to measure, so a team that sends no message \
             can earn full marks"
                .to_owned()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_teams_that_are_told_apart_become_anchors() {
        for (shares, anchors, has_doubt) in [
            ([0.3, 0.5, 0.8], vec![STARTER, SILENT, CHAMPION], false),
            ([0.3, 0.32, 0.8], vec![STARTER, CHAMPION], false),
            ([0.3, 0.78, 0.8], vec![STARTER, CHAMPION], true),
            ([0.3, 0.9, 0.8], vec![STARTER, SILENT], true),
            ([0.0, 0.5, 0.8], vec![SILENT, CHAMPION], false),
        ] {
            let trial = Trial::new(&[STARTER, SILENT, CHAMPION], [&shares[..]].into_iter());
            let curve = trial.curve();
            let levels = curve.points()[1..].iter().map(|(level, _)| level.clone());
            assert!(levels.eq(anchors.into_iter().map(Level::team)), "{shares:?}");
            assert_eq!(trial.doubt().is_some(), has_doubt, "{shares:?}");
        }
    }
}
