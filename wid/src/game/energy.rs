//! Each team's use of energy, which decides its points under the rule `score.by_energy`.

use ares_protocol::{Energy, Location, TeamId};
use serde::{Deserialize, Serialize};

use super::{Event, Game};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EnergyUse {
    /// All that the team paid up to its last rescue, or up to now if it has made none. Energy that
    /// was won back by sleep still counts.
    pub spent: u64,
    /// The least with which a rescue can be made from its start. `None` if none can.
    pub least: Option<u64>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Account {
    paid: u64,
    paid_by_last_rescue: Option<u64>,
    least: Option<u64>,
}

impl Account {
    pub fn pay(&mut self, cost: Energy) {
        self.paid = self.paid.saturating_add(cost.0.into());
    }

    /// `points` times the least energy over the energy spent, rounded down. 0 without a rescue.
    pub fn scale(self, points: u64) -> u64 {
        match (self.paid_by_last_rescue, self.least) {
            (None, _) => 0,
            (Some(spent), Some(least)) if spent > least => {
                (u128::from(points) * u128::from(least) / u128::from(spent)) as u64
            }
            _ => points,
        }
    }
}

impl Game {
    /// `None` unless the rules score by energy.
    pub fn energy_use(&self, team: TeamId) -> Option<EnergyUse> {
        let Account { paid, paid_by_last_rescue, least } = self.accounts[team.index()];
        let spent = paid_by_last_rescue.unwrap_or(paid);
        self.rules.score.by_energy.then_some(EnergyUse { spent, least })
    }

    /// An agent of `team` starts at `at`.
    pub(super) fn open_account(&mut self, team: TeamId, at: Location) {
        self.accounts.resize(self.teams.len(), Account::default());
        if self.rules.score.by_energy {
            let own = self.world.cheapest_rescue(at, &self.rules).map(|it| it.effort.energy);
            let least = &mut self.accounts[team.index()].least;
            *least = least.iter().copied().chain(own).min();
        }
    }

    /// Call it once the round's upkeep is paid.
    pub(super) fn note_rescues(&mut self, events: &[Event]) {
        for event in events {
            let Event::Saved { alive, teams, .. } = event else { continue };
            for team in teams.iter().filter(|_| self.rules.score.rewards(*alive)) {
                let account = &mut self.accounts[team.index()];
                account.paid_by_last_rescue = Some(account.paid);
            }
        }
    }
}
