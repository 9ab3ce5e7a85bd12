//! The rescue on the agent's own cell. All who stand there see the same, so they agree on each part.

use std::cmp::Reverse;

use ares_protocol::{Action, AgentId, Layer};

use super::{LOOK, Silent};

/// The work on the agent's own cell.
#[derive(Clone, Copy)]
pub struct Job {
    /// The diggers that the top layer takes, and what each pays. A person takes none.
    diggers: usize,
    pub energy: u32,
    /// Whether nobody is left after one more rescue, which can be made in this round.
    is_last: bool,
}

impl Silent {
    /// The teammates on the agent's cell, of any crew, by id.
    fn present(&self) -> Vec<AgentId> {
        let seen = self.view.iter().flat_map(|view| &view.here.agents).copied();
        let crew = self.crew.places.iter().filter(|(_, at)| **at == self.at).map(|(&id, _)| id);
        let mut present = Vec::from_iter(seen.filter(|id| self.team.contains(id)).chain(crew));
        present.sort_unstable();
        present.dedup();
        present
    }

    /// The work here that those present can do, or the crew once it has arrived.
    pub(super) fn job(&self) -> Option<Job> {
        let (view, cell) = (self.view.as_ref()?, &self.known.cells[self.at]);
        let top = view.here.top.filter(|_| self.known.chance(cell) > 0.5)?.layer;
        let (diggers, energy) = match top {
            Layer::Rubble { agents, energy } => (agents as usize, energy.0),
            _ => (0, 0),
        };
        let mut below = view.signals.iter().skip(1 + diggers.min(1));
        let is_last = below.all(|signal| signal.0 == 0 && !self.known.rules.dead_score);
        let hands = self.present().len().max(self.crew.size());
        let is_possible =
            diggers <= hands && energy < self.known.rules.max_energy.0.max(self.energy);
        is_possible.then_some(Job { diggers, energy, is_last })
    }

    /// The agent's part in a job. `None` for a guide that is not needed, and may walk on.
    pub(super) fn work(&mut self, job: Job) -> Option<Action> {
        let mut hands = self.present();
        if hands.len() < job.diggers {
            return Some(self.observe().unwrap_or(LOOK));
        }
        let is_crew_alone = self.crew.is_together() && hands.len() == self.crew.size();
        if is_crew_alone && job.is_last && hands.len() >= job.diggers + 2 {
            self.last_turn.guide_was_free = true;
            self.known.give_up(self.at);
            if self.crew.guide == self.me {
                return None;
            }
            hands.retain(|&id| id != self.crew.guide);
        }
        if is_crew_alone {
            hands.sort_by_key(|id| Reverse(self.crew.energies.get(id).copied()));
        }
        if self.digs_in_vain == 0 || job.diggers == 0 {
            hands.truncate(job.diggers);
        }
        // Those who do not dig save whoever is uncovered.
        let action = if hands.contains(&self.me) { Action::Dig } else { Action::Save };
        self.last_turn.diggers = hands;
        Some(action)
    }
}
