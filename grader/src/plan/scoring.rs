//! What a team's points are measured against.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    /// Points, as the rules count them.
    Raw,
    /// A share of the points that taking everyone out alive would give.
    #[default]
    Share,
    /// A share of the baseline team's points.
    Baseline,
    /// A share of the points that no team can pass.
    Ceiling,
    /// A share of the points that a team with full knowledge wins.
    Planner,
}

impl Scoring {
    pub fn has_reference_points(self) -> bool {
        matches!(self, Self::Ceiling | Self::Planner)
    }

    /// Whether no score can be above 1.
    pub fn is_capped(self) -> bool {
        matches!(self, Self::Share | Self::Ceiling)
    }

    /// A score as people read it.
    pub fn show(self, score: f64) -> String {
        match self {
            Self::Raw => format!("{score:.2}"),
            _ => format!("{:.1}%", 100.0 * score),
        }
    }

    pub fn in_words(self) -> &'static str {
        match self {
            Self::Raw => "the mean points of a game",
            Self::Share => "the share won of the points that a world offers",
            Self::Baseline => "the team's points over the baseline team's",
            Self::Ceiling => "the team's points over a ceiling that no team can pass",
            Self::Planner => "the team's points over those of a planner that knows the whole world",
        }
    }
}
