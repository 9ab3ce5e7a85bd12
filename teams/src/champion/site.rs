//! What the team knows of one cell and its stack.

use ares_protocol::GridKind;

use super::maps::Hint;
use super::report::{Sight, Top};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stratum {
    /// It takes from `least` to `most` agents. They differ for rubble that was observed from afar.
    Rubble {
        least: u32,
        most: u32,
        energy: u32,
    },
    People {
        count: u32,
        life: u32,
        round: u32,
    },
    /// A covered layer with a life signal.
    Heard {
        life: u32,
        round: u32,
    },
    /// A covered layer with no signal from this depth: most likely rubble.
    Quiet {
        depth: u32,
    },
}

#[derive(Clone)]
pub struct Site {
    pub kind: GridKind,
    pub cost: u32,
    pub hint: Hint,
    /// The round of the latest sight.
    pub seen: Option<u32>,
    /// From the top. Without life signals it holds the top layer alone.
    pub stack: Vec<Stratum>,
    /// The blur of the life signals, once there are any.
    pub signal_blur: Option<u32>,
    /// The last round in which somebody observed it.
    pub observed: Option<u32>,
}

impl Site {
    pub fn see(&mut self, sight: &Sight) {
        let is_stale = self.seen.is_some_and(|round| round > sight.round);
        let is_vaguer = self.signal_blur.is_some_and(|blur| blur < sight.blur);
        if is_vaguer || (is_stale && (self.signal_blur.is_some() || self.stack.is_empty())) {
            return;
        }
        let known_top = self.stack.first().copied().filter(|_| sight.blur > 0);
        let top = sight.top.map(|top| match (top, known_top) {
            (Top::Rubble(..), Some(known @ Stratum::Rubble { least, most, .. }))
                if least == most =>
            {
                known
            }
            (Top::Rubble(lift, energy), _) => {
                let fits =
                    |real: &u32| real.abs_diff(lift) <= real.saturating_mul(sight.blur) / 100;
                let mut lifts = (lift / 2..=lift.saturating_add(8)).take(64).filter(fits);
                let least = lifts.next().unwrap_or(lift);
                Stratum::Rubble { least, most: lifts.last().unwrap_or(least), energy }
            }
            (Top::People(count, life), _) => Stratum::People { count, life, round: sight.round },
        });
        if sight.blur == 0 {
            self.cost = sight.cost;
        }
        self.seen = self.seen.max(Some(sight.round));
        match (top, &sight.signals) {
            (None, _) => (self.stack, self.signal_blur) = (Vec::new(), Some(0)),
            (Some(top), Some(signals)) => {
                let below = (0..).zip(signals).skip(1).map(|(depth, &signal)| match signal {
                    0 => Stratum::Quiet { depth },
                    // A signal loses about this much on its way up.
                    _ => Stratum::Heard { life: signal + 4 * depth - 2, round: sight.round },
                });
                self.stack = std::iter::once(top).chain(below).collect();
                self.signal_blur = Some(sight.blur);
            }
            (Some(top), None) => match self.stack.first_mut() {
                Some(first) => *first = top,
                None => self.stack.push(top),
            },
        }
    }

    /// Whether a sight from beside the cell would tell the team nothing.
    pub fn agrees_with(&self, sight: &Sight) -> bool {
        let is_same_top = match (self.stack.first(), sight.top) {
            (None, None) => true,
            (Some(&Stratum::Rubble { least, most, energy }), Some(Top::Rubble(lift, cost))) => {
                (least, most, energy) == (lift, lift, cost)
            }
            _ => false,
        };
        self.seen.is_some() && self.cost == sight.cost && is_same_top
    }

    /// The agents that the top layer takes and the energy that each pays, if it is known rubble.
    pub fn rubble(&self) -> Option<(u32, u32)> {
        match self.stack.first() {
            Some(&Stratum::Rubble { least, most, energy }) if least == most => {
                Some((least, energy))
            }
            _ => None,
        }
    }

    pub fn has_people_on_top(&self) -> bool {
        matches!(self.stack.first(), Some(Stratum::People { .. } | Stratum::Heard { .. }))
    }
}
