//! The rules that the teams adapt to, read from the briefing.

use ares_protocol::{Briefing, Energy, GridKind, Layer, RuleValue};

#[derive(Clone, Copy, Debug)]
pub struct Rules {
    pub max_energy: Energy,
    pub upkeep: Energy,
    pub action: Energy,
    pub charge: Energy,
    pub recharge_anywhere: bool,
    pub dead_score: bool,
    pub distortion_percent: u32,
    /// Whether the map gives a percentage for each grid, and not its life energy.
    pub map_shows_chance: bool,
    pub map_is_shared: bool,
    pub rounds: u32,
    pub decay: u32,
    pub max_lift: u32,
    pub mail_is_free: bool,
    pub max_bytes: usize,
}

impl Rules {
    pub fn of(briefing: &Briefing) -> Self {
        let number = |key| match briefing.rules.get(key) {
            Some(&RuleValue::Number(number)) => u32::try_from(number).unwrap_or_default(),
            _ => 0,
        };
        let is = |key, word: &str| briefing.rules.get(key) == Some(&RuleValue::Word(word.into()));
        Self {
            max_energy: Energy(number("energy.max")),
            upkeep: Energy(number("energy.upkeep")),
            action: Energy(number("energy.action")),
            charge: Energy(number("energy.charge")),
            recharge_anywhere: is("energy.recharge", "anywhere"),
            dead_score: number("score.dead") > 0,
            distortion_percent: number("briefing.distortion_percent"),
            map_shows_chance: is("briefing.survivors", "chance"),
            map_is_shared: briefing.rules.get("briefing.shared") != Some(&RuleValue::Switch(false)),
            rounds: number("game.rounds"),
            decay: number("survivors.decay"),
            max_lift: Some(number("rubble.max_lift")).filter(|&most| most > 0).unwrap_or(u32::MAX),
            mail_is_free: is("communication.cost", "free"),
            max_bytes: number("communication.max_bytes") as usize,
        }
    }

    /// Whether taking this layer out earns points.
    pub fn scores(&self, layer: Layer) -> bool {
        layer.is_alive() || (self.dead_score && layer.people() > 0)
    }

    /// What a round of sleep gains, after upkeep.
    pub fn net_charge(&self) -> u32 {
        (self.charge - self.upkeep).0
    }

    /// What a round is worth in energy, where haste is weighed against thrift.
    pub fn round_price(&self) -> Energy {
        Energy(self.charge.0.clamp(4, 1000))
    }

    pub fn recharges_on(&self, kind: GridKind) -> bool {
        kind == GridKind::Charging || (self.recharge_anywhere && !kind.is_deadly())
    }
}
