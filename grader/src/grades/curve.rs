//! The line from a score to a mark.

use serde::{Deserialize, Serialize};

/// Pairs of a score and its mark, joined by straight lines and level beyond both ends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Vec<f64>>")]
pub struct Curve(Vec<[f64; 2]>);

impl TryFrom<Vec<Vec<f64>>> for Curve {
    type Error = &'static str;

    fn try_from(pairs: Vec<Vec<f64>>) -> Result<Self, Self::Error> {
        let pairs: Result<Vec<[f64; 2]>, _> = pairs.into_iter().map(TryFrom::try_from).collect();
        let pairs = pairs.map_err(|_| "write each point as [score, mark], with decimal points")?;
        if pairs.len() < 2 {
            Err("a curve needs two points or more, such as [[0, 0], [1, 100]]")
        } else if pairs.iter().flatten().any(|number| !number.is_finite() || *number < 0.0) {
            Err("a curve's scores and marks must be numbers, not negative")
        } else if pairs.windows(2).any(|two| two[0][0] >= two[1][0] || two[0][1] > two[1][1]) {
            Err("along a curve, scores must rise and marks must not fall")
        } else {
            Ok(Self(pairs))
        }
    }
}

impl Curve {
    pub fn straight(top_score: f64, points: f64) -> Self {
        Self(vec![[0.0, 0.0], [top_score, points]])
    }

    pub fn top(&self) -> [f64; 2] {
        self.0[self.0.len() - 1]
    }

    pub fn mark(&self, score: f64) -> f64 {
        let Some(two) = self.0.windows(2).find(|two| score < two[1][0]) else {
            return self.top()[1];
        };
        let ([from, low], [to, high]) = (two[0], two[1]);
        low + (high - low) * (score - from).max(0.0) / (to - from)
    }

    pub fn in_words(&self) -> String {
        let step = |&[score, mark]: &[f64; 2]| {
            let beyond = match score {
                _ if score == self.top()[0] => " or more",
                _ if score == self.0[0][0] && score > 0.0 => " or less",
                _ => "",
            };
            format!("{score}{beyond} earns {mark}")
        };
        let steps: Vec<_> = self.0.iter().map(step).collect();
        format!("A score of {}, with straight lines between.", steps.join(", "))
    }
}

/// Marks have two decimals, as the course systems keep them.
pub fn hundredths(mark: f64) -> f64 {
    (mark * 100.0).round() / 100.0
}
