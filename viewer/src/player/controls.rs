//! Keys and the mouse.

use std::path::Path;

use ares_protocol::{AgentId, Location};
use ares_wid::film::Moment;
use ratatui::crossterm::event::{
    Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::layout::Position;

use super::panels::Panel;
use super::{Player, Target};
use crate::prompt::{Answer, Prompt, read_location};
use crate::tiles::{self, View};
use crate::{camera, theme};

pub const KEYS: [(&str, &str); 29] = [
    ("Space", "play or pause"),
    (". ,", "step forwards, back"),
    ("> <", "ten rounds at a step"),
    ("] [", "faster, slower"),
    ("Home End", "first round, last"),
    ("g", "go to a round"),
    ("r R", "next rescue, previous"),
    ("d D", "next death, previous"),
    ("o O", "next overrun, previous"),
    ("Tab", "next panel"),
    ("PgDn PgUp", "scroll the panel"),
    ("t", "drawings: Enter toggles"),
    ("/", "filter the drawings"),
    ("w", "save the world as it is"),
    ("h", "drop in a feature, live"),
    camera::KEYS[0],
    camera::KEYS[1],
    camera::KEYS[2],
    camera::KEYS[3],
    tiles::KEY,
    ("click Enter", "inspect a grid"),
    ("i", "inspect by location"),
    ("a A", "next agent, previous"),
    ("m", "monitor an agent by id"),
    ("f", "follow that agent"),
    ("e", "see through its eyes"),
    ("Esc", "back to the map"),
    ("?", "these keys"),
    ("q Ctrl-C", "quit"),
];

#[derive(Clone, Copy)]
pub enum Question {
    Round,
    Grid,
    Agent,
    Filter,
    WorldFile,
    Drop,
    Message,
    Figures,
}

pub fn quits(key: &KeyEvent) -> bool {
    key.code == KeyCode::Char('q')
        || (key.code == KeyCode::Char('c') && key.modifiers.contains(KeyModifiers::CONTROL))
}

impl Player {
    pub(super) fn obey(&mut self, event: &Event) {
        match (event, &mut self.prompt) {
            (Event::Key(key), Some(prompt)) => match (prompt.press(key), prompt.purpose) {
                (Answer::Pending, _) => {}
                (Answer::Cancelled, _) => self.prompt = None,
                (Answer::Given(text), question) => {
                    self.prompt = None;
                    self.message = self.answer(question, &text).transpose();
                }
            },
            (Event::Key(key), None)
                if self.shows_help && key.modifiers != KeyModifiers::CONTROL =>
            {
                self.shows_help = false
            }
            (Event::Key(key), None) => {
                self.message = None;
                if self.steer(key) {
                    return;
                }
                let in_sets =
                    self.panel == Panel::Drawings && self.sets.press(key.code, &self.film);
                let cursor = self.camera.cursor;
                if in_sets || self.camera.handle(event) {
                    self.follows &= self.camera.cursor == cursor;
                } else {
                    self.press(key);
                }
            }
            (Event::Mouse(mouse), None) if !self.camera.handle(event) => self.point(mouse),
            _ => {}
        }
    }

    fn press(&mut self, key: &KeyEvent) {
        let (round, agents) = (self.frame.round, self.frame.agents.len());
        match key.code {
            _ if quits(key) => self.is_done = true,
            KeyCode::Char(' ') => self.playback.toggle(&self.film),
            KeyCode::Char('.') => self.playback.go_to(self.playback.wanted().saturating_add(1)),
            KeyCode::Char('>') => self.playback.go_to(self.playback.wanted().saturating_add(10)),
            KeyCode::Char(',') => self.playback.go_to(round.saturating_sub(1)),
            KeyCode::Char('<') => self.playback.go_to(round.saturating_sub(10)),
            KeyCode::Home => self.playback.go_to(0),
            KeyCode::End => self.playback.go_to(u32::MAX),
            KeyCode::Char(']') => self.playback.change_speed(1),
            KeyCode::Char('[') => self.playback.change_speed(-1),
            KeyCode::Char(letter @ ('r' | 'R')) => self.jump(Moment::Rescue, "rescue", letter),
            KeyCode::Char(letter @ ('d' | 'D')) => self.jump(Moment::Death, "death", letter),
            KeyCode::Char(letter @ ('o' | 'O')) => self.jump(Moment::Overrun, "overrun", letter),
            KeyCode::Tab => self.open(self.panel.after(1)),
            KeyCode::BackTab => self.open(self.panel.after(Panel::ALL.len() - 1)),
            KeyCode::PageDown => self.scroll = self.scroll.saturating_add(5),
            KeyCode::PageUp => self.scroll = self.scroll.saturating_sub(5),
            KeyCode::Char('t') if self.panel != Panel::Drawings => self.open(Panel::Drawings),
            KeyCode::Char('t') | KeyCode::Esc => self.open(Panel::Agent),
            KeyCode::Enter => self.inspect(self.camera.cursor),
            KeyCode::Char('a') => {
                self.show_agent(AgentId::from_index((self.agent.index() + 1) % agents))
            }
            KeyCode::Char('A') => {
                self.show_agent(AgentId::from_index((self.agent.index() + agents - 1) % agents))
            }
            KeyCode::Char('f') => {
                self.follows ^= true;
                self.monitor(self.agent);
            }
            KeyCode::Char('e') => self.toggle_eyes(),
            KeyCode::Char('h') => self.begin_drop(),
            KeyCode::Char('g') => self.ask(Question::Round, "Go to round:", String::new()),
            KeyCode::Char('i') => self.ask(Question::Grid, "Inspect row, column:", String::new()),
            KeyCode::Char('m') => self.ask(Question::Agent, "Monitor agent:", String::new()),
            KeyCode::Char('/') => {
                self.ask(Question::Filter, "Show drawings whose names contain:", String::new())
            }
            KeyCode::Char('w') => {
                self.ask(Question::WorldFile, "Save the world as:", format!("round-{round}.toml"))
            }
            KeyCode::Char('?') => self.shows_help = true,
            other => self.view = View::for_key(other).unwrap_or(self.view),
        }
    }

    fn point(&mut self, mouse: &MouseEvent) {
        let target = self
            .targets
            .iter()
            .find(|(area, _)| area.contains(Position::new(mouse.column, mouse.row)))
            .copied();
        match (mouse.kind, target) {
            (
                MouseEventKind::Down(MouseButton::Left) | MouseEventKind::Drag(MouseButton::Left),
                Some((bar, Target::Timeline)),
            ) => {
                let share = f64::from(mouse.column - bar.x) / f64::from(bar.width.max(2) - 1);
                self.playback.go_to((share * f64::from(self.last_round())).round() as u32);
            }
            (MouseEventKind::Down(MouseButton::Left), Some((area, Target::Panel(panel)))) => {
                if panel == Panel::Drawings && self.panel == panel {
                    self.sets.click(mouse.row.checked_sub(area.y + 1), &self.film);
                }
                self.open(panel);
            }
            (MouseEventKind::ScrollDown, Some((_, Target::Panel(_)))) => {
                self.scroll = self.scroll.saturating_add(1)
            }
            (MouseEventKind::ScrollUp, Some((_, Target::Panel(_)))) => {
                self.scroll = self.scroll.saturating_sub(1)
            }
            (MouseEventKind::Down(MouseButton::Left), target) => {
                let shift = if let Some((_, Target::Eyes(shift))) = target { shift } else { 0 };
                if let Some(at) = self.camera.grid_at(mouse.column + shift, mouse.row)
                    && !self.aim_at(at)
                {
                    self.inspect(at);
                }
            }
            _ => {}
        }
    }

    pub(super) fn ask(&mut self, question: Question, text: &str, suggestion: String) {
        self.prompt = Some(Prompt::new(question, text, suggestion));
    }

    fn answer(&mut self, question: Question, text: &str) -> Result<Option<String>, String> {
        let (world, agents) = (&self.frame.world, self.frame.agents.len());
        match question {
            Question::Round => {
                let round = text.parse().ok().filter(|&round| round <= self.last_round());
                self.playback.go_to(
                    round.ok_or_else(|| format!("The rounds are 0 to {}.", self.last_round()))?,
                );
            }
            Question::Grid => {
                let refusal = || {
                    format!(
                        "Give a row from 0 to {} and a column from 0 to {}.",
                        world.rows() - 1,
                        world.cols() - 1
                    )
                };
                self.inspect(
                    read_location(text).filter(|&at| world.contains(at)).ok_or_else(refusal)?,
                );
            }
            Question::Agent => {
                let agent = text.parse().ok().map(AgentId).filter(|agent| agent.index() < agents);
                self.show_agent(agent.ok_or_else(|| format!("The agents are 1 to {agents}."))?);
            }
            Question::Filter => {
                self.sets.filter_by(text);
                self.open(Panel::Drawings);
            }
            Question::Drop => return self.drop_in(text).map(Some),
            Question::Message => return self.say(text),
            Question::Figures => self.give_figures(text)?,
            Question::WorldFile => {
                let world = self.frame.to_world(&self.film).to_toml();
                ares_files::disk::write_new(Path::new(text), world)
                    .map_err(|error| theme::inline(&error.to_string()))?;
                let lost = match self.frame.carried {
                    0 => String::new(),
                    carried => format!(", without the {carried} being carried"),
                };
                return Ok(Some(format!("Saved {}{lost}.", theme::inline(text))));
            }
        }
        Ok(None)
    }

    fn jump(&mut self, moment: Moment, name: &str, letter: char) {
        let forwards = letter.is_lowercase();
        if !self.playback.jump(moment, forwards, &self.film) {
            self.message = Some(Ok(format!(
                "There is no {} {name}.",
                if forwards { "later" } else { "earlier" }
            )));
        } else if moment != Moment::Rescue && self.catch_up() {
            let round = self.frame.round;
            let concerned = self.frame.agents.iter().find(|agent| match moment {
                Moment::Death => agent.played_in(round) && !agent.played_in(round + 1),
                _ => agent.turn.lapse.is_some(),
            });
            concerned.map(|agent| agent.id).into_iter().for_each(|agent| self.show_agent(agent));
        }
    }

    pub(super) fn open(&mut self, panel: Panel) {
        (self.panel, self.scroll) = (panel, 0);
    }

    fn show_agent(&mut self, agent: AgentId) {
        self.monitor(agent);
        self.camera.cursor = self.frame.agents[agent.index()].at;
        self.open(Panel::Agent);
    }

    fn inspect(&mut self, at: Location) {
        (self.camera.cursor, self.follows) = (at, false);
        let standing: Vec<_> = self.agents_at(at).map(|agent| agent.id).collect();
        if let Some(&agent) =
            standing.first().filter(|_| !standing.contains(&self.agent) && self.eyes.is_none())
        {
            self.monitor(agent);
        }
        self.open(Panel::Grid);
    }
}
