//! Rewards beside the team's points.

use std::collections::BTreeMap;

use ares_protocol::AgentId;
use ares_wid::game::Event;

use crate::error::{Error, Result};

/// The weight of each thing that an agent can do.
#[derive(Default)]
pub struct Shaping {
    rubble: f64,
    rescue: f64,
    death: f64,
    pub approach: f64,
    pub explore: f64,
    pub message: f64,
}

impl Shaping {
    pub fn new(weights: BTreeMap<String, f64>) -> Result<Self> {
        let mut shaping = Self::default();
        let Self { rubble, rescue, death, approach, explore, message } = &mut shaping;
        let mut known = BTreeMap::from([
            ("rubble", rubble),
            ("rescue", rescue),
            ("death", death),
            ("approach", approach),
            ("explore", explore),
            ("message", message),
        ]);
        for (key, weight) in weights {
            let Some(slot) = known.get_mut(key.as_str()) else {
                let keys = Vec::from_iter(known.into_keys()).join(", ");
                return Err(Error::Invalid(format!("shaping has no {key:?}; choose from {keys}")));
            };
            if !weight.is_finite() {
                let cause = format!("the shaping of {key} is {weight}, which is no finite number");
                return Err(Error::Invalid(cause));
            }
            **slot = weight;
        }
        Ok(shaping)
    }

    /// The agents that an event rewards, and what each gets.
    pub fn reward_for<'a>(&self, event: &'a Event) -> (&'a [AgentId], f64) {
        match event {
            Event::Dug { by, .. } => (by, self.rubble),
            Event::Saved { by, people, alive: true, .. } => (by, self.rescue * f64::from(*people)),
            Event::Died { agent, .. } => (std::slice::from_ref(agent), self.death),
            _ => (&[], 0.0),
        }
    }
}
