//! A person plays one agent by keyboard.

mod keys;
mod screen;

use std::collections::VecDeque;

use ares_kernel::HumanLink;
use ares_protocol::{
    Action, Address, AgentId, Command, Direction, Fact, Location, Message, Turn, Value,
};
use ares_wid::families::Feature;
use ares_wid::game::{Orders, Status};
use ares_wid::rules::MessageCost;

use super::Player;
use keys::{Binding, Mode};

pub struct Pilot {
    reins: HumanLink,
    bindings: Vec<Binding>,
    mode: Mode,
    /// The latest, and whether it still wants an answer.
    turn: Turn,
    is_asked: bool,
    /// Typed while the game was busy.
    queue: VecDeque<Intent>,
    /// Where messages are free, they go with the next action.
    outbox: Orders,
    /// The command whose figures are being asked for, and then whose place is.
    draft: Option<Fact>,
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
    pub fn agent(&self) -> AgentId {
        self.reins.agent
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

    /// The features in sight that have figures to tell, nearest first.
    pub fn neighbours(&self) -> Vec<&Fact> {
        let has_figures =
            |fact: &&Fact| !fact.values.is_empty() && Feature::named(&fact.name).is_some();
        let mut near: Vec<_> = self.turn.facts.iter().filter(has_figures).collect();
        near.sort_by_key(|fact| fact.at.map(|at| at.distance(self.turn.at)));
        near
    }

    /// What a family told it after `round`, beyond what the film shows.
    pub fn senses(&self, round: u32, badges: &[Fact]) -> Vec<&Fact> {
        let is_news = |fact: &&Fact| {
            let is_verdict = matches!(fact.name.as_ref(), "done" | "refused");
            !is_verdict && !badges.contains(fact) && Feature::named(&fact.name).is_none()
        };
        self.turn.facts.iter().filter(|_| self.turn.round == round + 1).filter(is_news).collect()
    }

    pub fn fresh_turn(&self, round: u32) -> Option<&Turn> {
        (self.turn.round == round + 1).then_some(&self.turn)
    }
}

impl Player {
    pub(super) fn take_reins(&mut self, reins: HumanLink) {
        let agent = reins.agent;
        self.pilot = Some(Pilot {
            reins,
            bindings: keys::bind(&self.film.header().rules.forms()),
            mode: Mode::Acting,
            turn: Turn::default(),
            is_asked: false,
            queue: VecDeque::new(),
            outbox: Orders::default(),
            draft: None,
        });
        (self.follows, self.eyes) = (true, Some(self.film.eyes(agent, 0)));
        self.monitor(agent);
    }

    /// Takes the next turn and answers it if it can. Says whether the screen has changed.
    pub(super) fn tend_pilot(&mut self) -> bool {
        let Some(pilot) = &mut self.pilot else { return false };
        let agent = &self.frame.agents[pilot.agent().index()];
        let farewell = match &agent.status {
            _ if !self.playback.is_live => "The game is over.".to_owned(),
            Status::Dead { cause, .. } => format!("Agent {} {cause}. The game goes on.", agent.id),
            Status::Alive | Status::Failed { .. } => {
                let turn = pilot.reins.turns.try_recv().ok();
                let is_new = turn.is_some();
                turn.into_iter().for_each(|turn| (pilot.turn, pilot.is_asked) = (turn, true));
                self.answer_turn();
                return is_new;
            }
        };
        (self.pilot, self.eyes, self.follows, self.prompt) = (None, None, false, None);
        self.playback.is_playing = self.playback.is_live;
        self.message = Some(Ok(farewell));
        true
    }

    fn intend(&mut self, intent: Intent) {
        let Some(pilot) = &mut self.pilot else { return };
        pilot.mode = Mode::Acting;
        // A held key must not build up moves that go on after it is let go.
        if pilot.queue.back() != Some(&intent) {
            pilot.queue.push_back(intent);
        }
        self.resume_playing();
        self.answer_turn();
    }

    fn answer_turn(&mut self) {
        let Some(pilot) = self.pilot.as_mut().filter(|pilot| pilot.is_asked) else { return };
        let Some(intent) = pilot.queue.pop_front() else { return };
        let last = match intent {
            Intent::Act(action) => Command::Act(action),
            Intent::Towards(command, way) => Command::Act(aimed(command, pilot.turn.at.step(way))),
            Intent::Say(message) => Command::Send(message),
        };
        let mail = std::mem::take(&mut pilot.outbox.messages).into_iter().map(Command::Send);
        pilot.is_asked = pilot.reins.answers.send(mail.chain([last]).collect()).is_err();
        self.playback.go_to(pilot.turn.round);
    }

    /// Back to the agent and the present, from wherever the person was looking.
    pub(super) fn resume_playing(&mut self) {
        let Some(pilot) = &mut self.pilot else { return };
        (pilot.mode, self.follows) = (Mode::Acting, true);
        self.playback.go_to(pilot.answered());
        let agent = pilot.agent();
        self.monitor(agent);
    }

    /// `@2 @3 text` is for those agents, and plain text for all.
    pub(super) fn say(&mut self, mut text: &str) -> Result<Option<String>, String> {
        let (mut to, agents) = (Vec::new(), self.frame.agents.len());
        while let Some(rest) = text.strip_prefix('@') {
            let (id, rest) = rest.split_once(' ').unwrap_or((rest, ""));
            let id = id.parse().ok().map(AgentId).filter(|id| id.index() < agents);
            to.push(Address::Agent(id.ok_or_else(|| format!("The agents are @1 to @{agents}."))?));
            text = rest.trim_start();
        }
        let Some(pilot) = self.pilot.as_mut().filter(|_| !text.is_empty()) else {
            return Err("Nothing was sent: the message is empty.".to_owned());
        };
        let (message, rules) =
            (Message { to, payload: text.into() }, &self.film.header().rules.communication);
        if let Some(note) = pilot.outbox.send(message.clone(), rules) {
            return Err(format!("Nothing was sent: {note}."));
        }
        if rules.cost == MessageCost::Free {
            return Ok(Some("The message goes with your next action.".to_owned()));
        }
        pilot.outbox = Orders::default();
        self.intend(Intent::Say(message));
        Ok(None)
    }

    /// Completes a command that takes keys, from `key value key value`.
    pub(super) fn give_figures(&mut self, text: &str) -> Result<(), String> {
        let Some(mut command) = self.pilot.as_mut().and_then(|pilot| pilot.draft.take()) else {
            return Ok(());
        };
        let mut words = text.split([' ', ',']).filter(|word| !word.is_empty());
        while let Some(key) = words.next() {
            let value = words.next().ok_or_else(|| format!("{key} needs a value."))?;
            let word = |_| Value::Word(value.to_owned().into());
            command = command.with(key.to_owned(), value.parse().map_or_else(word, Value::Number));
        }
        let forms = self.film.header().rules.forms();
        let Some(form) = forms.iter().find(|form| form.name == command.name) else { return Ok(()) };
        form.check(&Fact { at: form.placed.then(Location::default), ..command.clone() })?;
        self.begin(command, form.placed);
        Ok(())
    }

    fn begin(&mut self, command: Fact, is_placed: bool) {
        match &mut self.pilot {
            Some(pilot) if is_placed => {
                let is_far = command.name == keys::OBSERVE.name;
                pilot.mode = if is_far { Mode::Pointing(command) } else { Mode::Aiming(command) };
            }
            _ => self.intend(Intent::Act(command.into())),
        }
    }
}
