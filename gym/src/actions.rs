//! The numbered actions, and the commands that each stands for.

use ares_protocol::{Action, Address, Direction, Fact, Location, Message, Payload};
use ares_wid::game::Orders;
use ares_wid::rules::{CommunicationRules, MessageCost, Rules};

use crate::observer::{LEADS, Layout, Observer};

/// The number of `stay`.
pub const STAY: usize = Direction::AROUND.len();
/// The moves, `stay`, `dig`, `save`, `sleep` and observing each lead.
pub const CLASSIC_ACTS: usize = STAY + 4 + LEADS;

/// A `Location` here is an offset from the agent.
#[derive(Clone, Copy)]
pub enum Act {
    Move(Direction),
    Stay,
    Dig,
    Save,
    Sleep,
    ObserveLead(usize),
    Extinguish(Location),
    Refill,
    Load,
    Unload,
    Clear(Location),
    Attack(Location),
}

#[derive(Clone, Copy)]
enum Speech {
    Say(usize),
    Radio(usize),
}

pub struct Actions {
    acts: Vec<Act>,
    speeches: Vec<Speech>,
    communication: CommunicationRules,
}

impl Actions {
    pub fn new(rules: &Rules, words: usize) -> Self {
        let centre = Location::default();
        let neighbours = || centre.square(1).filter(|&at| at != centre);
        let mut acts = Vec::from(Direction::AROUND.map(Act::Move));
        acts.extend([Act::Stay, Act::Dig, Act::Save, Act::Sleep]);
        acts.extend((0..LEADS).map(Act::ObserveLead));
        if rules.has_feature("blaze") {
            acts.extend(centre.square(rules.fire.range).map(Act::Extinguish).chain([Act::Refill]));
        }
        let mut speeches = Vec::from_iter((1..=words).map(Speech::Say));
        if rules.roles.on {
            acts.extend([Act::Load, Act::Unload].into_iter().chain(neighbours().map(Act::Clear)));
            speeches.extend((1..=words).map(Speech::Radio));
        }
        if rules.dungeon.on {
            acts.extend(neighbours().map(Act::Attack));
        }
        Self { acts, speeches, communication: rules.communication.clone() }
    }

    pub fn count(&self) -> usize {
        match self.communication.cost {
            MessageCost::Action => self.acts.len() + self.speeches.len(),
            MessageCost::Free => self.acts.len() * (1 + self.speeches.len()),
        }
    }

    /// Says why `action` is not in the space.
    pub fn check(&self, action: i64) -> Result<usize, String> {
        let known = usize::try_from(action).ok().filter(|&action| action < self.count());
        known.ok_or_else(|| self.refusal(action))
    }

    pub fn refusal(&self, action: impl std::fmt::Display) -> String {
        format!("is {action}, but an action is a whole number from 0 to {}", self.count() - 1)
    }

    pub fn names(&self) -> Vec<String> {
        let name = |action| {
            let (act, speech) = self.split(action);
            let parts = [act.map(Act::name), speech.map(Speech::name)];
            Vec::from_iter(parts.into_iter().flatten()).join(" + ")
        };
        (0..self.count()).map(name).collect()
    }

    pub fn give(&self, action: usize, agent: &Observer, orders: &mut Orders) {
        let (act, speech) = self.split(action);
        if let Some(message) = speech.and_then(|speech| speech.message(agent)) {
            orders.send(message, &self.communication);
        }
        if let Some(act) = act {
            orders.act(act.action(agent), &self.communication);
        }
    }

    pub fn write_mask(&self, layout: &Layout, agent: &Observer, mask: &mut [i8]) {
        let (silent, speaking) = mask.split_at_mut(self.acts.len());
        let (classic, of_families) = silent.split_at_mut(CLASSIC_ACTS);
        classic.copy_from_slice(&agent.classic_mask(layout).map(i8::from));
        for (allowed, &act) in of_families.iter_mut().zip(&self.acts[CLASSIC_ACTS..]) {
            *allowed = agent.can_use(layout, act).into();
        }
        match self.communication.cost {
            MessageCost::Action => speaking.fill(1),
            MessageCost::Free => {
                speaking.chunks_mut(silent.len()).for_each(|copy| copy.copy_from_slice(silent));
            }
        }
    }

    fn split(&self, action: usize) -> (Option<Act>, Option<Speech>) {
        let acts = self.acts.len();
        match self.communication.cost {
            _ if action < acts => (Some(self.acts[action]), None),
            MessageCost::Action => (None, Some(self.speeches[action - acts])),
            MessageCost::Free => {
                (Some(self.acts[action % acts]), Some(self.speeches[action / acts - 1]))
            }
        }
    }
}

impl Act {
    fn name(self) -> String {
        match self {
            Self::Move(direction) => direction.word().to_lowercase(),
            Self::Stay => "stay".to_owned(),
            Self::Dig => "dig".to_owned(),
            Self::Save => "save".to_owned(),
            Self::Sleep => "sleep".to_owned(),
            Self::ObserveLead(rank) => format!("observe lead_{}", rank + 1),
            Self::Extinguish(by) => format!("extinguish {},{}", by.row, by.col),
            Self::Refill => "refill".to_owned(),
            Self::Load => "load".to_owned(),
            Self::Unload => "unload".to_owned(),
            Self::Clear(by) => format!("clear {},{}", by.row, by.col),
            Self::Attack(by) => format!("attack {},{}", by.row, by.col),
        }
    }

    fn action(self, agent: &Observer) -> Action {
        match self {
            Self::Move(direction) => Action::Move { direction },
            Self::Stay => Action::Move { direction: Direction::StayPut },
            Self::Dig => Action::Dig,
            Self::Save => Action::Save,
            Self::Sleep => Action::Sleep,
            Self::ObserveLead(rank) => Action::Observe { at: agent.lead(rank).unwrap_or(agent.at) },
            Self::Extinguish(by) => Fact::placed("extinguish", agent.beside(by)).into(),
            Self::Refill => Fact::new("refill").into(),
            Self::Load => Fact::new("load").into(),
            Self::Unload => Fact::new("unload").into(),
            Self::Clear(by) => Fact::placed("clear", agent.beside(by)).into(),
            Self::Attack(by) => Fact::placed("attack", agent.beside(by)).into(),
        }
    }
}

impl Speech {
    fn name(self) -> String {
        match self {
            Self::Say(word) => format!("say {word}"),
            Self::Radio(word) => format!("radio {word}"),
        }
    }

    /// `None` for radio in a team of one, since a message to nobody would be a broadcast.
    fn message(self, agent: &Observer) -> Option<Message> {
        let (word, to) = match self {
            Self::Say(word) => (word, Vec::new()),
            Self::Radio(word) => {
                let to = Vec::from_iter(agent.teammates().map(Address::Agent));
                (word, Some(to).filter(|to| !to.is_empty())?)
            }
        };
        let text = format!("gym {word} {} {}", agent.at.row, agent.at.col);
        Some(Message { to, payload: Payload(text.into_bytes()) })
    }
}

/// The word and the place in a message, if it has the form that agents send here.
pub fn read_speech(payload: &Payload) -> Option<(usize, Location)> {
    let number = |digits: &[u8]| {
        let add = |sum: i32, digit: &u8| {
            sum.checked_mul(10)?.checked_add(char::from(*digit).to_digit(10)? as i32)
        };
        digits.iter().try_fold(0, add).filter(|_| !digits.is_empty())
    };
    let mut parts = payload.0.strip_prefix(b"gym ")?.split(|&byte| byte == b' ').map(number);
    let (word, row, col) = (parts.next()??, parts.next()??, parts.next()??);
    parts.next().is_none().then_some((word as usize, Location::new(row, col)))
}
