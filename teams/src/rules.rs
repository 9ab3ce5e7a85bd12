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
        }
    }

    /// Whether taking this layer out earns points.
    pub fn scores(&self, layer: Layer) -> bool {
        layer.is_alive() || (self.dead_score && layer.people() > 0)
    }

    pub fn recharges_on(&self, kind: GridKind) -> bool {
        kind == GridKind::Charging || (self.recharge_anywhere && !kind.is_deadly())
    }
}
