//! The line from a score to a mark, once the scores of a curve's anchors are known.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::plan::{Curve, Level, Scoring, sentences};

/// Points of rising score, joined by straight lines and level beyond both ends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Marking {
    scoring: Scoring,
    points: Vec<Point>,
    /// Of anchors that scored in another order than the curve has them.
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Point {
    team: Option<String>,
    score: f64,
    mark: f64,
}

impl Marking {
    /// A point that scores no more than the one before it is left out. The last point has the top
    /// mark, so those before it give way, down to the first anchor: matching that never earns more.
    pub fn new<Error>(
        curve: &Curve,
        scoring: Scoring,
        mut score_of: impl FnMut(&str) -> Result<f64, Error>,
    ) -> Result<Self, Error> {
        let mut points = Vec::new();
        for (level, mark) in curve.points().iter().cloned() {
            points.push(match level {
                Level::Score(score) => Point { team: None, score, mark },
                Level::Team(name) => Point { score: score_of(&name)?, team: Some(name), mark },
            });
        }
        let top = points.pop().expect("a curve has two points or more");
        let mut marking = Self { scoring, points: Vec::new(), warnings: Vec::new() };
        let first_anchor = points.iter().find(|point| point.team.is_some());
        let floor = first_anchor.unwrap_or(&points[0]).score;
        let top = if top.score > floor { top } else { marking.raised(top, floor) };
        for point in points {
            let rises = marking.points.last().is_none_or(|last| point.score > last.score);
            if rises && (point.score < top.score || point.score <= floor) {
                marking.points.push(point);
            } else {
                let (name, mark) = (marking.name(&point), point.mark);
                let cause = "its score is not between those of its neighbours";
                marking.warnings.push(format!("the curve leaves out {name} for {mark}: {cause}"));
            }
        }
        if marking.points.last().is_none_or(|last| top.score > last.score) {
            marking.points.push(top);
        }
        Ok(marking)
    }

    /// The last point, where it scored no more than the first anchor.
    fn raised(&mut self, top: Point, floor: f64) -> Point {
        let score = if self.scoring.is_capped() { 1.0 } else { (2.0 * floor).max(1.0) };
        self.warnings.push(format!(
            "these worlds do not tell the curve's teams apart: {} is no higher than its first \
             anchor, so the mark {} needs a score of {}",
            self.name(&top),
            top.mark,
            self.scoring.show(score)
        ));
        Point { team: None, score, mark: top.mark }
    }

    fn name(&self, point: &Point) -> String {
        let score = self.scoring.show(point.score);
        point.team.as_ref().map_or(format!("the score {score}"), |team| format!("{team} ({score})"))
    }

    pub fn mark(&self, score: f64) -> f64 {
        let Some(two) = self.points.windows(2).find(|two| score < two[1].score) else {
            return self.points[self.points.len() - 1].mark;
        };
        let (low, high) = (&two[0], &two[1]);
        low.mark + (high.mark - low.mark) * (score - low.score).max(0.0) / (high.score - low.score)
    }

    /// Each score with its mark.
    pub fn pairs(&self) -> Vec<[f64; 2]> {
        self.points.iter().map(|point| [point.score, point.mark]).collect()
    }

    pub fn in_words(&self) -> String {
        let level = |point: &Point| match point.team {
            Some(_) => format!("Scoring as much as {}", self.name(point)),
            None => format!("A score of {}", self.scoring.show(point.score)),
        };
        match &self.points[..] {
            [Point { score: 0.0, mark: 0.0, .. }, top @ Point { team: None, .. }] => {
                let (level, mark) = (level(top), top.mark);
                format!(
                    "The mark is in proportion to the score. {level} earns the top mark, {mark}."
                )
            }
            points => sentences(&points.iter().map(|it| (level(it), it.mark)).collect_vec()),
        }
    }
}

/// Marks have two decimals, as the course systems keep them.
pub fn hundredths(mark: f64) -> f64 {
    (mark * 100.0).round() / 100.0
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// The teams `a`, `b` and `c` earn 20, 50 and 100.
    fn marking(scores: [f64; 3]) -> Marking {
        let anchors = [("a", 20.0), ("b", 50.0), ("c", 100.0)];
        let points = anchors.map(|(name, mark)| (Level::team(name), mark));
        let curve = Curve::new([&[(Level::Score(0.0), 0.0)], &points[..]].concat()).unwrap();
        let score_of = |name: &str| curve.teams().position(|it| it == name).map(|at| scores[at]);
        Marking::new(&curve, Scoring::Share, |name| score_of(name).ok_or(())).unwrap()
    }

    #[test]
    fn a_score_between_two_anchors_earns_a_mark_between_theirs() {
        let marking = marking([0.25, 0.5, 0.75]);
        let marks = [0.0, 0.125, 0.25, 0.5, 0.625, 0.75, 1.0].map(|score| marking.mark(score));
        assert_eq!(marks, [0.0, 10.0, 20.0, 50.0, 75.0, 100.0, 100.0]);
        assert!(marking.warnings.is_empty());
    }

    #[test]
    fn anchors_out_of_order_give_way_with_a_warning() {
        for (scores, pairs) in [
            ([0.4, 0.3, 0.8], vec![[0.0, 0.0], [0.4, 20.0], [0.8, 100.0]]),
            ([0.4, 0.9, 0.8], vec![[0.0, 0.0], [0.4, 20.0], [0.8, 100.0]]),
            ([0.4, 0.4, 0.4], vec![[0.0, 0.0], [0.4, 20.0], [1.0, 100.0]]),
            ([0.0, 0.5, 0.8], vec![[0.0, 0.0], [0.5, 50.0], [0.8, 100.0]]),
        ] {
            assert_eq!(marking(scores).pairs(), pairs);
            assert!(!marking(scores).warnings.is_empty());
        }
    }

    proptest! {
        #[test]
        fn marks_never_fall_and_the_first_anchor_never_earns_more_than_its_own(
            tenths in prop::array::uniform3(0..=10_u8),
        ) {
            let scores = tenths.map(|it| f64::from(it) / 10.0);
            let marking = marking(scores);
            prop_assert!(marking.mark(scores[0]) <= 20.0);
            prop_assert!((0..=20).map(|it| marking.mark(f64::from(it) / 20.0)).is_sorted());
        }
    }
}
