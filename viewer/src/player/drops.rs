//! Dropping features into a live game.

use std::sync::Arc;

use ares_kernel::LiveControls;
use ares_protocol::{Fact, Location};
use ares_wid::families::Feature;
use ares_wid::film::Film;
use ares_wid::game::Status;

use super::Player;
use super::controls::Question;

#[derive(Default)]
pub struct Drops {
    pub chute: Arc<LiveControls>,
    /// Those that no round has shown yet, each with its last chance once the kernel has taken it.
    falling: Vec<(Fact, Option<u32>)>,
    /// The last round that was searched for them.
    searched: u32,
}

impl Drops {
    pub fn falling_on(&self, at: Location) -> Option<&'static Feature> {
        let (fact, _) = self.falling.iter().find(|(fact, _)| fact.at == Some(at))?;
        Feature::named(&fact.name)
    }

    pub fn are_taken(&self) -> bool {
        self.chute.drops().is_empty()
    }

    /// News of those that have landed or were ignored. `taken` was asked before `film` last grew,
    /// so the round that took them is at most the next.
    pub fn review(&mut self, film: &Film, taken: bool) -> Option<Result<String, String>> {
        let rounds = std::mem::replace(&mut self.searched, film.rounds()) + 1..=film.rounds();
        if self.falling.is_empty() {
            return None;
        }
        let mut news = None;
        for record in rounds.filter_map(|round| film.record(round).ok()?) {
            let has_landed = |(fact, _): &mut (Fact, _)| record.interventions.contains(fact);
            for (fact, _) in self.falling.extract_if(.., has_landed) {
                news = Some(Ok(format!("Round {} brought the {fact}.", record.round)));
            }
        }
        for (_, last_chance) in &mut self.falling {
            *last_chance = last_chance.or(taken.then_some(film.rounds() + 1));
        }
        let is_lost = |(_, last_chance): &mut (_, Option<u32>)| {
            film.outcome().is_some() || last_chance.is_some_and(|last| last <= film.rounds())
        };
        for (fact, _) in self.falling.extract_if(.., is_lost) {
            news = Some(Err(format!("The {fact} came too late, and was left out.")));
        }
        news
    }
}

impl Player {
    pub(super) fn droppable(&self) -> Vec<&'static str> {
        let kinds = self.film.header().rules.features().filter(|kind| kind.droppable);
        kinds.map(|kind| kind.form.name).collect()
    }

    pub(super) fn begin_drop(&mut self) {
        match self.droppable().as_slice() {
            [] => self.message = Some(Err("These rules have nothing to drop in.".to_owned())),
            [only] => self.message = Some(self.drop_in(only)),
            several => {
                let question = format!("Drop in ({}):", several.join(", "));
                self.ask(Question::Drop, &question, several[0].to_owned());
            }
        }
    }

    pub(super) fn drop_in(&mut self, name: &str) -> Result<String, String> {
        let (names, at) = (self.droppable(), self.camera.cursor);
        let name = *names
            .iter()
            .find(|known| **known == name)
            .ok_or_else(|| format!("Choose from {}.", names.join(", ")))?;
        if !self.playback.is_live {
            return Err(format!("A {name} can be dropped only into a live game."));
        }
        // The viewer may have stepped back, and the game has not.
        let now = self.film.frame(self.film.rounds())?;
        let standing = now.agents.iter().find(|it| it.at == at && it.status == Status::Alive);
        let objection = if let Some(agent) = standing {
            format!("agent {} stands there", agent.id)
        } else if let Some(obstacle) = now.world.features.obstacle(at) {
            format!("a {} is there", obstacle.name)
        } else if let Some(other) = self.drops.falling_on(at) {
            format!("a {} is on its way there", other.form.name)
        } else if !now.world.is_open(at) {
            "the grid is deadly".to_owned()
        } else {
            let feature = Fact::placed(name, at);
            self.drops.chute.drops().push(feature.clone());
            self.drops.falling.push((feature, None));
            return Ok(format!("A {name} drops in at {at} with the next round."));
        };
        Err(format!("No {name} fits at {at}: {objection}."))
    }
}
