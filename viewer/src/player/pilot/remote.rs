//! The pilot for a front end other than the terminal, which sends input and shows a [`PilotView`].

use ares_kernel::HumanLink;
use ares_protocol::{AgentId, Location};
use ares_wid::film::Film;
use ares_wid::game::Status;
use ratatui::crossterm::event::KeyCode;
use serde::{Deserialize, Serialize};

use super::keys::PADS;
use super::{Mode, Pilot, Request};
use crate::ReplayError;
use crate::player::footer::Question;
use crate::player::panels::monitor;

/// Keys that are no character, by the names that a browser gives them.
const NAMED_KEYS: [(&str, KeyCode); 12] = [
    ("ArrowUp", KeyCode::Up),
    ("ArrowDown", KeyCode::Down),
    ("ArrowLeft", KeyCode::Left),
    ("ArrowRight", KeyCode::Right),
    ("Home", KeyCode::Home),
    ("End", KeyCode::End),
    ("PageUp", KeyCode::PageUp),
    ("PageDown", KeyCode::PageDown),
    ("Clear", KeyCode::KeypadBegin),
    ("Escape", KeyCode::Esc),
    ("Enter", KeyCode::Enter),
    ("Tab", KeyCode::Tab),
];

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PilotInput {
    Key(String),
    /// A click on a cell.
    Pick(Location),
    /// To the question that is open. `None` cancels it.
    Answer(Option<String>),
}

pub struct RemotePilot {
    pilot: Pilot,
    cursor: Location,
    question: Option<(Question, String)>,
    refusal: Option<String>,
    sees_all: bool,
}

#[derive(Serialize)]
pub struct PilotView {
    agent: AgentId,
    /// The round to show.
    round: u32,
    pub is_alive: bool,
    is_asked: bool,
    mode: &'static str,
    /// The command that waits for its place.
    aimed: Option<String>,
    cursor: Location,
    question: Option<String>,
    refusal: Option<String>,
    sees_all: bool,
    /// The keys of the nine directions, row by row, in each block of keys.
    pads: [[&'static str; 3]; 2],
    commands: Vec<(char, &'static str)>,
    /// The other keys that the pilot takes in this mode.
    named_keys: Vec<&'static str>,
    /// What the agent knows as its turn starts: a label, and the rest of the line.
    told: Vec<(String, String)>,
}

impl RemotePilot {
    pub fn new(link: HumanLink, film: &Film) -> Self {
        let pilot = Pilot::new(link, &film.header().rules);
        Self { pilot, cursor: Location::default(), question: None, refusal: None, sees_all: false }
    }

    /// Takes and answers the agent's next turn. Says whether the view has changed.
    pub fn tick(&mut self) -> bool {
        self.pilot.receive_turn() | self.pilot.answer_turn()
    }

    pub fn take(&mut self, input: PilotInput, film: &Film) {
        if !matches!(self.pilot.mode, Mode::Pointing(_)) {
            self.cursor = self.pilot.turn.at;
        }
        let request = match input {
            PilotInput::Answer(text) => self.answer(text, film),
            _ if self.question.is_some() => return,
            PilotInput::Key(name) => {
                Ok(key_named(&name).and_then(|key| self.pilot.press(&key.into(), self.cursor)))
            }
            PilotInput::Pick(at) => Ok(self.pilot.aim_at(at)),
        };
        self.refusal = request.as_ref().err().cloned();
        match request {
            Ok(Some(Request::Ask(question, text))) => self.question = Some((question, text)),
            Ok(Some(Request::ToggleEyes)) => self.sees_all ^= true,
            Ok(Some(Request::PointAt(at))) if film.world().contains(at) => self.cursor = at,
            _ => {}
        }
    }

    fn answer(&mut self, text: Option<String>, film: &Film) -> Result<Option<Request>, String> {
        let header = film.header();
        match self.question.take().zip(text) {
            Some(((Question::Message, _), text)) => {
                self.pilot.say(text.trim(), header.agents.len(), &header.rules)
            }
            Some((_, text)) => self.pilot.give_figures(&text).map(Some),
            None => Ok(None),
        }
    }

    pub fn view(&self, film: &Film) -> Result<PilotView, ReplayError> {
        let (pilot, frame) = (&self.pilot, film.frame(film.rounds())?);
        let (mode, aimed, others): (_, _, &[_]) = match &pilot.mode {
            Mode::Acting => ("acting", None, &["Enter", "Tab"]),
            Mode::Aiming(command) => ("aiming", Some(command), &[]),
            Mode::Pointing(command) => ("pointing", Some(command), &["Tab"]),
            Mode::Looking => ("looking", None, &[]),
        };
        let is_taken = |name: &&str| {
            if pilot.has_the_keys() { !others.contains(name) } else { *name == "Escape" }
        };
        let lines = monitor::panel(film, &frame, pilot.agent(), Some(pilot)).1;
        let told = lines.iter().filter_map(|line| {
            let (label, rest) = line.spans.split_first()?;
            let rest = String::from_iter(rest.iter().map(|span| &*span.content));
            Some((label.content.trim().to_owned(), rest.trim().to_owned()))
        });
        Ok(PilotView {
            agent: pilot.agent(),
            round: frame.round,
            is_alive: matches!(frame.agents[pilot.agent().index()].status, Status::Alive),
            is_asked: pilot.is_asked,
            mode,
            aimed: aimed.map(|command| command.name.to_string()),
            cursor: self.cursor,
            question: self.question.as_ref().map(|(_, text)| text.clone()),
            refusal: self.refusal.clone(),
            sees_all: self.sees_all,
            pads: PADS,
            commands: pilot.bindings.iter().map(|binding| (binding.key, binding.name)).collect(),
            named_keys: NAMED_KEYS.map(|(name, _)| name).into_iter().filter(is_taken).collect(),
            told: told.collect(),
        })
    }
}

fn key_named(name: &str) -> Option<KeyCode> {
    let named = NAMED_KEYS.into_iter().find(|(known, _)| *known == name).map(|(_, key)| key);
    named.or_else(|| name.parse().ok().map(KeyCode::Char))
}
