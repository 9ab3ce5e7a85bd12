//! Dropping features into a live game.

use std::sync::Arc;

use ares_kernel::LiveControls;
use ares_protocol::{Fact, Location};
use ares_wid::families::Feature;
use ares_wid::film::Film;

use super::playback::Playback;

#[derive(Default)]
pub struct Drops {
    pub controls: Arc<LiveControls>,
    /// The drops that no round has shown yet, each with the last round that can still bring it.
    pending: Vec<(Fact, Option<u32>)>,
    /// The last round that was searched for them.
    searched: u32,
}

impl Drops {
    pub fn pending_at(&self, at: Location) -> Option<&'static Feature> {
        let (fact, _) = self.pending.iter().find(|(fact, _)| fact.at == Some(at))?;
        Feature::named(&fact.name)
    }

    /// Tells of a drop that has arrived or was left out. `taken` says whether the kernel had taken
    /// all drops before `film` last grew, so that they arrive in the next round at the latest.
    pub fn review(&mut self, film: &Film, taken: bool) -> Option<Result<String, String>> {
        let rounds = std::mem::replace(&mut self.searched, film.rounds()) + 1..=film.rounds();
        if self.pending.is_empty() {
            return None;
        }
        let mut notice = None;
        for record in rounds.filter_map(|round| film.record(round).ok()?) {
            let has_landed = |(fact, _): &mut (Fact, _)| record.interventions.contains(fact);
            for (fact, _) in self.pending.extract_if(.., has_landed) {
                notice = Some(Ok(format!("Round {} brought the {fact}.", record.round)));
            }
        }
        for (_, deadline) in &mut self.pending {
            *deadline = deadline.or(taken.then_some(film.rounds() + 1));
        }
        let is_lost = |(_, deadline): &mut (_, Option<u32>)| {
            film.outcome().is_some() || deadline.is_some_and(|last| last <= film.rounds())
        };
        for (fact, _) in self.pending.extract_if(.., is_lost) {
            notice = Some(Err(format!("The {fact} came too late, and was left out.")));
        }
        notice
    }

    pub fn drop_in(
        &mut self,
        name: &str,
        at: Location,
        playback: &Playback,
    ) -> Result<String, String> {
        let (film, names) = (playback.film(), droppable(playback.film()));
        let Some(&name) = names.iter().find(|known| **known == name) else {
            return Err(format!("Choose from {}.", names.join(", ")));
        };
        if !playback.is_live {
            return Err(format!("A {name} can be dropped only into a live game."));
        }
        // The latest round counts, also when an earlier one is shown.
        let now = film.frame(film.rounds()).map_err(|damage| damage.to_string())?;
        let other = self.pending_at(at).map(|it| format!("a {} is on its way there", it.form.name));
        let place = film.places().name(at);
        if let Some(objection) = now.objection_to_drop(at).or(other) {
            return Err(format!("No {name} fits at {place}: {objection}."));
        }
        self.controls.drops().push(Fact::placed(name, at));
        self.pending.push((Fact::placed(name, at), None));
        Ok(format!("A {name} drops in at {place} with the next round."))
    }
}

pub fn droppable(film: &Film) -> Vec<&'static str> {
    let kinds = film.header().rules.features().filter(|kind| kind.droppable);
    kinds.map(|kind| kind.form.name).collect()
}
