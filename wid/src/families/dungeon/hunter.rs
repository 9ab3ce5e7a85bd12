//! One hunter: its figures and its state chart. A dead one leaves the map.

use ares_protocol::{Fact, Location};

use super::between;
use crate::game::Game;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Asleep,
    Chase,
    Attack,
}

/// What a hunter does with its round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HunterAction {
    Nothing,
    Step,
    Strike,
}

#[derive(Clone, Copy, Debug)]
pub struct Hunter {
    pub health: u32,
    pub damage: u32,
    pub state: State,
}

impl State {
    pub const WORDS: [&str; 3] = ["asleep", "chase", "attack"];

    /// The state chart. `moves` lead to the nearest agent, if the hunter notices one.
    pub fn next(self, moves: Option<u32>) -> (Self, HunterAction) {
        match (self, moves) {
            (_, None) => (Self::Asleep, HunterAction::Nothing),
            (Self::Asleep, Some(_)) => (Self::Chase, HunterAction::Nothing),
            (Self::Chase | Self::Attack, Some(2..)) => (Self::Chase, HunterAction::Step),
            (Self::Chase | Self::Attack, Some(..2)) => (Self::Attack, HunterAction::Strike),
        }
    }
}

impl Hunter {
    /// Draws the figures that `fact` leaves out. As in the paper, none is 0.
    pub fn complete(game: &Game, fact: &Fact, at: Location) -> Self {
        let rules = &game.rules().dungeon;
        let figure = |key, purpose, least, most| {
            let draw = || game.luck_for(purpose).with(game.round()).at(at);
            fact.number(key).unwrap_or_else(|| draw().within(between(least, most))).max(1)
        };
        let (weakest, strongest) = (rules.hunter_health_min, rules.hunter_health_max);
        let (mildest, fiercest) = (rules.hunter_damage_min, rules.hunter_damage_max);
        Self {
            health: figure("health", "dungeon.hunter_health", weakest, strongest),
            damage: figure("damage", "dungeon.hunter_damage", mildest, fiercest),
            state: match fact.word("state") {
                Some("chase") => State::Chase,
                Some("attack") => State::Attack,
                _ => State::Asleep,
            },
        }
    }

    pub fn on(game: &Game, at: Location) -> Option<Self> {
        game.world().features.get(at, "hunter").map(|fact| Self::complete(game, fact, at))
    }

    pub fn fact(self, at: Location) -> Fact {
        let fact = Fact::placed("hunter", at).with("state", State::WORDS[self.state as usize]);
        fact.with("health", self.health).with("damage", self.damage)
    }
}
