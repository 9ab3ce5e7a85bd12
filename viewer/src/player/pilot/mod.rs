//! A person plays one agent by keyboard.

mod keys;
pub mod remote;
mod screen;

use std::collections::VecDeque;

use ares_kernel::HumanLink;
use ares_protocol::{
    Action, Address, AgentId, Command, Direction, Fact, Form, Location, Message, Turn, Value,
};
use ares_wid::families::Feature;
use ares_wid::film::Frame;
use ares_wid::game::Orders;
use ares_wid::rules::Rules;
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::footer::Question;
use crate::theme::listed;
use keys::{Binding, Effect};

pub struct Pilot {
    link: HumanLink,
    bindings: Vec<Binding>,
    mode: Mode,
    /// The latest turn, and whether it still needs an answer.
    turn: Turn,
    is_asked: bool,
    /// What was typed while the game was busy.
    queue: VecDeque<Intent>,
    /// The messages that go with the next action.
    outbox: Orders,
    /// The command whose figures are being asked for.
    draft: Option<Form>,
}

#[derive(Clone, PartialEq)]
enum Mode {
    Acting,
    /// A direction gives this command its place.
    Aiming(Fact),
    /// The cursor gives this command its place.
    Pointing(Fact),
    /// The viewer has its usual keys.
    Looking,
}

/// What the rest of the viewer is to do after the pilot has taken some input.
pub enum Request {
    Nothing,
    /// Show the played agent, in the present round.
    Resume,
    StopLooking,
    Ask(Question, String),
    ToggleEyes,
    PointAt(Location),
}

/// A direction becomes a place only in its turn, since earlier moves may still be on their way.
#[derive(Clone, PartialEq)]
enum Intent {
    Act(Action),
    Towards(Fact, Direction),
    Say(Message),
}

/// `observe` is aimed like a family's command.
fn aimed(command: Fact, at: Location) -> Action {
    if command.name == keys::OBSERVE.name {
        Action::Observe { at }
    } else {
        Fact { at: Some(at), ..command }.into()
    }
}

impl Pilot {
    pub fn new(link: HumanLink, rules: &Rules) -> Self {
        Self {
            link,
            bindings: keys::bind(&rules.forms()),
            mode: Mode::Acting,
            turn: Turn::default(),
            is_asked: false,
            queue: VecDeque::new(),
            outbox: Orders::default(),
            draft: None,
        }
    }

    pub fn agent(&self) -> AgentId {
        self.link.agent
    }

    /// The last round that has its orders.
    pub fn answered(&self) -> u32 {
        self.turn.round.saturating_sub(self.is_asked.into())
    }

    pub fn is_acting(&self) -> bool {
        self.mode == Mode::Acting
    }

    pub fn has_the_keys(&self) -> bool {
        self.mode != Mode::Looking
    }

    /// The features in sight that have figures, nearest first.
    pub fn neighbours(&self) -> impl Iterator<Item = &Fact> {
        let has_figures =
            |fact: &&Fact| !fact.values.is_empty() && Feature::named(&fact.name).is_some();
        let mut near: Vec<_> = self.turn.facts.iter().filter(has_figures).collect();
        near.sort_by_key(|fact| fact.at.map(|at| at.distance(self.turn.at)));
        near.into_iter()
    }

    /// What a family told the agent after the frame's round, beside badges and features.
    pub fn senses(&self, frame: &Frame) -> Vec<&Fact> {
        let badges = &frame.agents[self.agent().index()].badges;
        let is_sense = |fact: &&Fact| {
            let is_verdict = matches!(fact.name.as_ref(), "done" | "refused");
            !is_verdict && !badges.contains(fact) && Feature::named(&fact.name).is_none()
        };
        self.turn_after(frame.round).iter().flat_map(|turn| &turn.facts).filter(is_sense).collect()
    }

    pub fn turn_after(&self, round: u32) -> Option<&Turn> {
        (self.turn.round == round + 1).then_some(&self.turn)
    }

    /// Says whether a new turn has come.
    pub fn receive_turn(&mut self) -> bool {
        let Ok(turn) = self.link.turns.try_recv() else { return false };
        self.turn = turn;
        self.is_asked = true;
        true
    }

    /// Says whether there was both a turn and an answer to it.
    pub fn answer_turn(&mut self) -> bool {
        let Some(intent) = self.queue.pop_front_if(|_| self.is_asked) else { return false };
        let last = match intent {
            Intent::Act(action) => Command::Act(action),
            Intent::Towards(command, way) => Command::Act(aimed(command, self.turn.at.step(way))),
            Intent::Say(message) => Command::Send(message),
        };
        let mail = std::mem::take(&mut self.outbox.messages).into_iter().map(Command::Send);
        self.is_asked = self.link.answers.send(mail.chain([last]).collect()).is_err();
        true
    }

    /// `None` if the key is not the pilot's.
    pub fn press(&mut self, key: &KeyEvent, cursor: Location) -> Option<Request> {
        let is_passed_on = key.code.as_char().is_some_and(|key| keys::PASSED_ON.contains(key));
        if is_passed_on || key.modifiers.contains(KeyModifiers::CONTROL) {
            return None;
        }
        Some(match (self.mode.clone(), key.code, keys::direction(key.code)) {
            (Mode::Looking, KeyCode::Esc, _) => self.enter(Mode::Acting, Request::StopLooking),
            (Mode::Looking, ..) | (Mode::Acting, KeyCode::Tab | KeyCode::BackTab, _) => {
                return None;
            }
            (Mode::Acting, KeyCode::Esc, _) => self.enter(Mode::Looking, Request::Nothing),
            (_, KeyCode::Esc, _) => self.enter(Mode::Acting, Request::Resume),
            (Mode::Acting, _, Some(direction)) => {
                self.intend(Intent::Act(Action::Move { direction }))
            }
            (Mode::Acting, code, None) => self.perform(code),
            (Mode::Aiming(command), _, Some(way)) => self.intend(Intent::Towards(command, way)),
            (Mode::Aiming(it), KeyCode::Tab, _) => self.enter(Mode::Pointing(it), Request::Nothing),
            (Mode::Pointing(_), _, Some(way)) => Request::PointAt(cursor.step(way)),
            (_, KeyCode::Enter, _) => self.aim_at(cursor)?,
            _ => Request::Nothing,
        })
    }

    /// `None` unless a command was waiting for its place.
    pub fn aim_at(&mut self, at: Location) -> Option<Request> {
        let (Mode::Aiming(command) | Mode::Pointing(command)) = &self.mode else { return None };
        Some(self.intend(Intent::Act(aimed(command.clone(), at))))
    }

    fn enter(&mut self, mode: Mode, request: Request) -> Request {
        self.mode = mode;
        request
    }

    fn perform(&mut self, key: KeyCode) -> Request {
        let binding = self.bindings.iter().find(|binding| Some(binding.key) == key.as_char());
        match binding.map(|binding| binding.effect.clone()) {
            None => Request::Nothing,
            Some(Effect::Act(action)) => self.intend(Intent::Act(action)),
            Some(Effect::Say) => {
                Request::Ask(Question::Message, "Say (@2 first for agent 2 alone):".to_owned())
            }
            Some(Effect::ToggleEyes) => Request::ToggleEyes,
            Some(Effect::Command(Form { name, placed, keys: [] })) => {
                self.begin(Fact::new(name), placed)
            }
            Some(Effect::Command(form)) => {
                self.draft = Some(form);
                let keys = form.keys.iter().map(|key| match key.words {
                    [] => format!("{} N", key.name),
                    words => format!("{} {}", key.name, words.join("|")),
                });
                Request::Ask(Question::Figures, format!("{} with ({}):", form.name, listed(keys)))
            }
        }
    }

    fn intend(&mut self, intent: Intent) -> Request {
        // A held key must not build up moves that go on after it is let go.
        if self.queue.back() != Some(&intent) {
            self.queue.push_back(intent);
        }
        self.answer_turn();
        self.enter(Mode::Acting, Request::Resume)
    }

    /// `@2 @3 text` is for those agents, and plain text for all. `None` if the turn goes on.
    pub fn say(
        &mut self,
        mut text: &str,
        agents: usize,
        rules: &Rules,
    ) -> Result<Option<Request>, String> {
        let mut to = Vec::new();
        while let Some(rest) = text.strip_prefix('@') {
            let (id, rest) = rest.split_once(' ').unwrap_or((rest, ""));
            let id = id.parse().ok().map(AgentId).filter(|id| id.index() < agents);
            to.push(Address::Agent(id.ok_or_else(|| format!("The agents are @1 to @{agents}."))?));
            text = rest.trim_start();
        }
        if text.is_empty() {
            return Err("Nothing was sent: the message is empty.".to_owned());
        }
        let message = Message { to, payload: text.into() };
        if let Some(note) = self.outbox.send(message.clone(), &rules.communication) {
            return Err(format!("Nothing was sent: {note}."));
        }
        if !self.outbox.use_the_turn(&rules.communication) {
            return Ok(None);
        }
        self.outbox = Orders::default();
        Ok(Some(self.intend(Intent::Say(message))))
    }

    /// Completes a command that takes keys, from `key value key value`.
    pub fn give_figures(&mut self, text: &str) -> Result<Request, String> {
        let Some(form) = self.draft.take() else { return Ok(Request::Nothing) };
        let mut command = Fact::new(form.name);
        let mut words = text.split([' ', ',']).filter(|word| !word.is_empty());
        while let Some(key) = words.next() {
            let value = words.next().ok_or_else(|| format!("{key} needs a value."))?;
            let word = |_| Value::Word(value.to_owned().into());
            command = command.with(key.to_owned(), value.parse().map_or_else(word, Value::Number));
        }
        form.check(&Fact { at: form.placed.then(Location::default), ..command.clone() })?;
        Ok(self.begin(command, form.placed))
    }

    fn begin(&mut self, command: Fact, is_placed: bool) -> Request {
        if !is_placed {
            return self.intend(Intent::Act(command.into()));
        }
        let is_far = command.name == keys::OBSERVE.name;
        self.mode = if is_far { Mode::Pointing(command) } else { Mode::Aiming(command) };
        Request::Nothing
    }
}
