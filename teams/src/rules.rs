//! The rules that the teams adapt to, read from the briefing.

use ares_protocol::json::Reply;
use ares_protocol::{Action, Briefing, Energy, GridKind, Layer, Message, RuleValue};

#[derive(Clone, Copy, Debug, Default)]
pub struct Rules {
    pub max_energy: Energy,
    pub upkeep: Energy,
    pub action: Energy,
    pub charge: Energy,
    pub recharge_anywhere: bool,
    pub dead_score: bool,
    pub distortion_percent: u32,
    /// Whether the map gives a percentage for each cell, and not its life energy.
    pub map_shows_chance: bool,
    pub map_is_shared: bool,
    pub sight: u32,
    pub rounds: u32,
    pub decay: u32,
    pub max_lift: u32,
    pub mail_is_free: bool,
    pub max_bytes: usize,
}

impl Rules {
    pub fn of(briefing: &Briefing) -> Self {
        let number = |key| number(briefing, key);
        let is = |key, word: &str| *value(briefing, key) == RuleValue::Word(word.into());
        Self {
            max_energy: Energy(number("energy.max")),
            upkeep: Energy(number("energy.upkeep")),
            action: Energy(number("energy.action")),
            charge: Energy(number("energy.charge")),
            recharge_anywhere: is("energy.recharge", "anywhere"),
            dead_score: number("score.dead") > 0,
            distortion_percent: number("briefing.distortion_percent"),
            map_shows_chance: is("briefing.survivors", "chance")
                || is("briefing.survivors", "presence"),
            map_is_shared: switch(briefing, "briefing.shared"),
            sight: number("observe.sight"),
            rounds: number("game.rounds"),
            decay: number("survivors.decay"),
            max_lift: Some(number("rubble.max_lift")).filter(|&most| most > 0).unwrap_or(u32::MAX),
            mail_is_free: is("communication.cost", "free"),
            max_bytes: number("communication.max_bytes") as usize,
        }
    }

    /// Where a message costs the turn, it takes the place of the action.
    pub fn reply(&self, action: Action, messages: impl IntoIterator<Item = Message>) -> Reply {
        let messages = Vec::from_iter(messages);
        Reply { action: (messages.is_empty() || self.mail_is_free).then_some(action), messages }
    }

    /// Whether taking this layer out earns points.
    pub fn scores(&self, layer: Layer) -> bool {
        layer.is_alive() || (self.dead_score && layer.people() > 0)
    }

    /// What a round of sleep gains, after upkeep.
    pub fn net_charge(&self) -> u32 {
        (self.charge - self.upkeep).0
    }

    /// What a round is worth in energy, for comparing a fast path with a cheap one.
    pub fn round_price(&self) -> Energy {
        Energy(self.charge.0.clamp(4, 1000))
    }

    pub fn recharges_on(&self, kind: GridKind) -> bool {
        kind == GridKind::Charging || (self.recharge_anywhere && !kind.is_deadly())
    }
}

/// 0 for a limit that is turned off with a word, as `rubble.max_lift` can be.
pub fn number(briefing: &Briefing, key: &str) -> u32 {
    match value(briefing, key) {
        &RuleValue::Number(number) => u32::try_from(number).unwrap_or_default(),
        _ => 0,
    }
}

pub fn switch(briefing: &Briefing, key: &str) -> bool {
    let &RuleValue::Switch(is_on) = value(briefing, key) else { panic!("{key} is no switch") };
    is_on
}

/// A briefing lists every rule, so a missing key is misspelt. Teams read their keys as an agent is
/// made, so every test of that team then fails.
fn value<'a>(briefing: &'a Briefing, key: &str) -> &'a RuleValue {
    briefing.rules.get(key).unwrap_or_else(|| panic!("there is no rule {key}"))
}
