//! What an agent tells its team. The field names are short, since messages have a size limit.

use ares_protocol::{Action, ActionResult, Energy, GridView, Layer, Location, Turn};
use serde::{Deserialize, Serialize};

use crate::rules::Rules;

#[derive(Clone, Serialize, Deserialize)]
pub struct Report {
    pub at: Location,
    #[serde(rename = "e")]
    pub energy: u32,
    /// What the agent does in the round in which it sends this.
    #[serde(rename = "do")]
    pub deed: Deed,
    #[serde(rename = "saw")]
    pub sights: Vec<Sight>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub map: Option<MapCopy>,
}

/// An action, with the cell that a move leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Deed {
    Enter(Location),
    Observe(Location),
    Look,
    Dig,
    Save,
    Sleep,
    /// The message took the turn.
    Speak,
}

impl Deed {
    pub fn action(self, from: Location) -> Action {
        match self {
            Self::Enter(to) => {
                from.towards(to).map_or(Action::Sleep, |direction| Action::Move { direction })
            }
            Self::Observe(at) => Action::Observe { at },
            Self::Look => crate::safety::LOOK,
            Self::Dig => Action::Dig,
            Self::Save => Action::Save,
            Self::Sleep | Self::Speak => Action::Sleep,
        }
    }
}

/// One agent's briefing, or as much of it as fits a message.
#[derive(Clone, Serialize, Deserialize)]
pub struct MapCopy {
    /// Each cell's number in reading order, and its figure for survivors. The highest come first.
    pub figures: Vec<(u32, u32)>,
    /// No cell that is left out has a higher figure.
    pub rest: u32,
    /// In reading order. Empty if they are hidden or do not fit.
    pub costs: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Top {
    /// The agents that it takes, and the energy that each pays.
    #[serde(rename = "r")]
    Rubble(u32, u32),
    /// Their number, and their life energy together.
    #[serde(rename = "p")]
    People(u32, u32),
}

/// One cell, as it was at the start of a round.
#[derive(Clone, Serialize, Deserialize)]
pub struct Sight {
    pub at: Location,
    #[serde(rename = "r")]
    pub round: u32,
    #[serde(rename = "c")]
    pub cost: u32,
    #[serde(rename = "t", default, skip_serializing_if = "Option::is_none")]
    pub top: Option<Top>,
    /// `None` for a cell that was seen from beside it.
    #[serde(rename = "s", default, skip_serializing_if = "Option::is_none")]
    pub signals: Option<Vec<u32>>,
    /// The percentage by which the figures may be off.
    #[serde(rename = "b")]
    pub blur: u32,
}

impl Sight {
    /// All that the result of the last action shows.
    pub fn all_of(turn: &Turn, blur_per_move: u32) -> Vec<Self> {
        let sight = |view: &GridView, signals: Option<&[Energy]>, blur| Self {
            at: view.at,
            round: turn.round,
            cost: view.move_cost.0,
            top: view.top.map(|top| match top.layer {
                Layer::Rubble { agents, energy } => Top::Rubble(agents.max(1), energy.0),
                people => Top::People(people.people(), people.life().0),
            }),
            signals: signals.map(|all| all.iter().map(|it| it.0).collect()),
            blur,
        };
        match &turn.result {
            Some(ActionResult::Move(seen) | ActionResult::Dig(seen) | ActionResult::Save(seen)) => {
                let around = seen.around.iter().map(|view| sight(view, None, 0));
                around.chain([sight(&seen.here, Some(&seen.signals), 0)]).collect()
            }
            Some(ActionResult::Observe { grid: Some(view), signals }) => {
                vec![sight(view, Some(signals), blur_per_move * turn.at.distance(view.at))]
            }
            _ => Vec::new(),
        }
    }
}

impl Report {
    /// Drops what matters least, which comes last in each list, until the report fits a message.
    pub fn shorten(&mut self, rules: &Rules) {
        while serde_json::to_vec(self).is_ok_and(|text| text.len() > rules.max_bytes) {
            match &mut self.map {
                Some(map) if !map.costs.is_empty() => map.costs.clear(),
                Some(map) if !map.figures.is_empty() && self.sights.len() <= 1 => {
                    let kept = map.figures.len() * 3 / 4;
                    map.rest = map.figures[kept].1;
                    map.figures.truncate(kept);
                }
                _ if self.sights.is_empty() => return,
                _ => self.sights.truncate(self.sights.len() * 3 / 4),
            }
        }
    }
}
