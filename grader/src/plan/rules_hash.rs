//! The hash of a rule set, which names its games. A rule that is added later does not change it.

use ares_wid::ChosenRules;
use ares_wid::rules::Rules;

use super::{Plan, RulesEntry};
use crate::hash::hash_of;

/// The keys of the first release, which every hash holds. This list never changes.
const FIRST_KEYS: &str = "
    game.rounds game.agents game.stop_early turn.cpu_ms turn.bank_ms turn.startup_ms
    turn.idle_ms turn.memory_mb protocol.framed communication.cost communication.reach
    communication.max_bytes briefing.distortion_percent briefing.shared briefing.move_costs
    briefing.survivors energy.initial energy.max energy.upkeep energy.action energy.recharge
    energy.charge rubble.max_lift survivors.decay observe.distortion_percent observe.sight
    score.alive score.dead score.agent_alive score.credit score.tie fire.spread
    fire.chance_percent fire.seconds fire.fuel fire.harm fire.range fire.tank fire.jet roles.on
    roles.ambulances roles.brigades roles.police roles.centres roles.earshot roles.max_sent
    roles.max_heard roles.blockade_work roles.blockade_percent roles.refuges roles.civilians
    dungeon.on dungeon.scenes dungeon.goals dungeon.hunters dungeon.traps dungeon.weapons
    dungeon.goal_points dungeon.bonus dungeon.damage dungeon.weapon_percent
    dungeon.hunter_health_min dungeon.hunter_health_max dungeon.hunter_damage_min
    dungeon.hunter_damage_max dungeon.hunter_range dungeon.trap_damage_min
    dungeon.trap_damage_max";

impl RulesEntry {
    pub(crate) fn new(name: String, chosen: ChosenRules) -> Self {
        let ChosenRules { rules, fixes_rounds, fixes_energy } = chosen;
        let rounds = fixes_rounds.then_some(rules.game.rounds);
        let entry = Self { name, hash: String::new(), rules, rounds, fixes_energy };
        Self { hash: entry.hashed(), ..entry }
    }

    /// A later key counts only where it differs from its default, which gives the game as it was.
    fn hashed(&self) -> String {
        let (defaults, held) = (Rules::default().by_key(), FIRST_KEYS.split_whitespace());
        let mut keys = self.rules.by_key();
        keys.retain(|key, value| defaults[key] != *value || held.clone().any(|it| it == key));
        let mut parts = vec![self.name.clone(), self.rounds.is_some().to_string()];
        parts.extend(keys.iter().map(|(key, value)| format!("{key}={value}")));
        parts.extend(self.fixes_energy.then(|| "fixes_energy".to_owned()));
        hash_of(&parts)
    }
}

impl Plan {
    /// Release 0.1.0 let a world's own energy win over `set`. A folder that began so goes on so.
    pub(crate) fn keep_energy_of(&mut self, old: &Self) {
        if old.rules.iter().all(|stored| !stored.fixes_energy) {
            for entry in &mut self.rules {
                entry.fixes_energy = false;
                entry.hash = entry.hashed();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Stored folders have this figure.
    #[test]
    fn a_later_key_changes_the_hash_only_away_from_its_default() {
        let entry = |change| {
            let mut rules = ChosenRules::default();
            for assignment in ["game.agents=1", "game.rounds=3", change] {
                rules.change(assignment).unwrap();
            }
            RulesEntry::new("default".to_owned(), rules)
        };
        let usual = entry("energy.error=0");
        assert!(usual.hash.starts_with("52100aeb69955939"));
        assert_ne!(entry("energy.error=1").hash, usual.hash);
    }
}
