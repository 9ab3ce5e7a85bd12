//! Keys and the mouse.

use std::path::Path;

use ares_protocol::{AgentId, Location};
use ares_wid::film::Moment;
use ratatui::crossterm::event::{
    Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::layout::Position;

use super::drops::droppable;
use super::footer::Question;
use super::panels::Panel;
use super::pilot::Request;
use super::{Player, Target};
use crate::camera;
use crate::prompt::{Answer, is_ctrl_c, read_location};
use crate::tiles::{self, View};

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
    ("click Enter", "inspect a cell"),
    ("i", "inspect by location"),
    ("a A", "next agent, previous"),
    ("m", "monitor an agent by id"),
    ("f", "follow that agent"),
    ("e", "see through its eyes"),
    ("Esc", "back to the map"),
    ("?", "these keys"),
    ("q Ctrl-C", "quit"),
];

pub fn quits(key: &KeyEvent) -> bool {
    key.code == KeyCode::Char('q') || is_ctrl_c(key)
}

impl Player {
    pub(super) fn take_input(&mut self, event: &Event) {
        match (event, &mut self.footer.prompt) {
            (Event::Key(key), Some(prompt)) => match (prompt.press(key), prompt.purpose) {
                (Answer::Pending, _) => {}
                (Answer::Cancelled, _) => self.footer.prompt = None,
                (Answer::Given(text), question) => {
                    self.footer.prompt = None;
                    self.footer.notice = self.answer(question, &text).transpose();
                }
            },
            (Event::Key(key), None) => self.route_key(key),
            (Event::Mouse(mouse), None) if !self.focus.camera.handle(event) => self.point(mouse),
            _ => {}
        }
    }

    /// A key goes to the first that takes it: the help, the pilot, the drawings, the camera.
    fn route_key(&mut self, key: &KeyEvent) {
        if self.footer.shows_help && key.modifiers != KeyModifiers::CONTROL {
            self.footer.shows_help = false;
            return;
        }
        self.footer.notice = None;
        let cursor = self.focus.camera.cursor;
        if let Some(request) = self.pilot.as_mut().and_then(|pilot| pilot.press(key, cursor)) {
            return self.grant(request);
        }
        let is_taken = self.panels.press(key.code, self.playback.film())
            || self.focus.camera.handle(&Event::Key(*key));
        if !is_taken {
            self.press(key);
        } else if self.focus.camera.cursor != cursor {
            self.focus.point_at(self.focus.camera.cursor);
        }
    }

    fn grant(&mut self, request: Request) {
        match request {
            Request::Nothing => {}
            Request::Resume => self.resume_playing(),
            Request::StopLooking => {
                self.panels.open(Panel::Agent);
                self.resume_playing();
            }
            Request::Ask(question, text) => self.footer.ask(question, &text, ""),
            Request::ToggleEyes => self.focus.toggle_eyes(&self.playback),
            Request::PointAt(at) if self.playback.frame().world.contains(at) => {
                self.focus.point_at(at)
            }
            Request::PointAt(_) => {}
        }
    }

    /// Goes back to the played agent and the present, from wherever the person was looking.
    pub(super) fn resume_playing(&mut self) {
        let Some(pilot) = &self.pilot else { return };
        self.playback.go_to(pilot.answered());
        self.focus.show_agent(pilot.agent(), &self.playback);
        self.focus.set_following(true, &self.playback);
    }

    fn press(&mut self, key: &KeyEvent) {
        let Self { playback, focus, panels, footer, .. } = self;
        let (round, agents) = (playback.frame().round, playback.frame().agents.len());
        let agent_after = |steps| AgentId::from_index((focus.agent().index() + steps) % agents);
        let (next, previous) = (agent_after(1), agent_after(agents - 1));
        match key.code {
            _ if quits(key) => self.is_done = true,
            KeyCode::Char(' ') => playback.toggle(),
            KeyCode::Char('.') => playback.go_to(playback.wanted().saturating_add(1)),
            KeyCode::Char('>') => playback.go_to(playback.wanted().saturating_add(10)),
            KeyCode::Char(',') => playback.go_to(round.saturating_sub(1)),
            KeyCode::Char('<') => playback.go_to(round.saturating_sub(10)),
            KeyCode::Home => playback.go_to(0),
            KeyCode::End => playback.go_to(u32::MAX),
            KeyCode::Char(']') => playback.change_speed(1),
            KeyCode::Char('[') => playback.change_speed(-1),
            KeyCode::Char(letter @ ('r' | 'R')) => self.jump(Moment::Rescue, "rescue", letter),
            KeyCode::Char(letter @ ('d' | 'D')) => self.jump(Moment::Death, "death", letter),
            KeyCode::Char(letter @ ('o' | 'O')) => self.jump(Moment::Overrun, "overrun", letter),
            KeyCode::Char('t') if panels.chosen() != Panel::Drawings => {
                panels.open(Panel::Drawings)
            }
            KeyCode::Char('t') | KeyCode::Esc => panels.open(Panel::Agent),
            KeyCode::Enter => self.inspect(self.focus.camera.cursor),
            KeyCode::Char('a') => self.show_agent(next),
            KeyCode::Char('A') => self.show_agent(previous),
            KeyCode::Char('f') => focus.set_following(!focus.follows(), playback),
            KeyCode::Char('e') => focus.toggle_eyes(playback),
            KeyCode::Char('h') => self.begin_drop(),
            KeyCode::Char('g') => footer.ask(Question::Round, "Go to round:", ""),
            KeyCode::Char('i') if playback.film().places().bottom_row.is_some() => {
                footer.ask(Question::Cell, "Inspect x, y:", "")
            }
            KeyCode::Char('i') => footer.ask(Question::Cell, "Inspect row, column:", ""),
            KeyCode::Char('m') => footer.ask(Question::Agent, "Monitor agent:", ""),
            KeyCode::Char('/') => {
                footer.ask(Question::Filter, "Show drawings whose names contain:", "")
            }
            KeyCode::Char('w') => footer.ask(
                Question::WorldFile,
                "Save the world as:",
                &format!("round-{round}.toml"),
            ),
            KeyCode::Char('?') => footer.shows_help = true,
            other => self.style.view = View::for_key(other).unwrap_or(self.style.view),
        }
    }

    fn point(&mut self, mouse: &MouseEvent) {
        use MouseButton::Left;
        use MouseEventKind::{Down, Drag, ScrollDown, ScrollUp};
        let position = Position::new(mouse.column, mouse.row);
        match (mouse.kind, self.targets.iter().find(|(area, _)| area.contains(position)).copied()) {
            (Down(Left) | Drag(Left), Some((bar, Target::Timeline))) => {
                let share = f64::from(mouse.column - bar.x) / f64::from(bar.width.max(2) - 1);
                self.playback.go_to((share * f64::from(self.playback.last_round())).round() as u32);
            }
            (Down(Left), Some((area, Target::Panel(panel)))) => {
                self.panels.click(panel, mouse.row - area.y, self.playback.film())
            }
            (ScrollDown, Some((_, Target::Panel(_)))) => self.panels.scroll_by(1),
            (ScrollUp, Some((_, Target::Panel(_)))) => self.panels.scroll_by(-1),
            (Down(Left), target) => {
                let shift = if let Some((_, Target::Eyes(shift))) = target { shift } else { 0 };
                let Some(at) = self.focus.camera.cell_at(mouse.column + shift, mouse.row) else {
                    return;
                };
                match self.pilot.as_mut().and_then(|pilot| pilot.aim_at(at)) {
                    Some(request) => self.grant(request),
                    None => self.inspect(at),
                }
            }
            _ => {}
        }
    }

    /// Returns what to tell the user, if anything.
    fn answer(&mut self, question: Question, text: &str) -> Result<Option<String>, String> {
        let (film, frame) = (self.playback.film(), self.playback.frame());
        let (rules, agents) = (&film.header().rules, frame.agents.len());
        match (question, &mut self.pilot) {
            (Question::Round, _) => {
                let last = self.playback.last_round();
                let round = text.parse().ok().filter(|&round| round <= last);
                self.playback.go_to(round.ok_or(format!("The rounds are 0 to {last}."))?);
            }
            (Question::Cell, _) => {
                let (row, col) = (frame.world.rows() - 1, frame.world.cols() - 1);
                let places = self.playback.film().places();
                let refusal = match places.bottom_row {
                    Some(_) => format!("Give x from 0 to {col} and y from 0 to {row}."),
                    None => format!("Give a row from 0 to {row} and a column from 0 to {col}."),
                };
                self.inspect(read_location(text, &frame.world, places).ok_or(refusal)?);
            }
            (Question::Agent, _) => {
                let agent = text.parse().ok().map(AgentId).filter(|agent| agent.index() < agents);
                self.show_agent(agent.ok_or(format!("The agents are 1 to {agents}."))?);
            }
            (Question::Filter, _) => {
                self.panels.drawings.filter_by(text);
                self.panels.open(Panel::Drawings);
            }
            (Question::Drop, _) => {
                return self
                    .drops
                    .drop_in(text, self.focus.camera.cursor, &self.playback)
                    .map(Some);
            }
            (Question::WorldFile, _) => {
                let world = frame.to_world(film).to_toml();
                ares_files::disk::write_new(Path::new(text), world).map_err(|it| it.to_string())?;
                return Ok(Some(match frame.carried {
                    0 => format!("Saved {text}."),
                    carried => format!("Saved {text}, without the {carried} being carried."),
                }));
            }
            (Question::Message, Some(pilot)) => match pilot.say(text, agents, rules)? {
                Some(request) => self.grant(request),
                None => return Ok(Some("The message goes with your next action.".to_owned())),
            },
            (Question::Figures, Some(pilot)) => {
                let request = pilot.give_figures(text)?;
                self.grant(request);
            }
            (Question::Message | Question::Figures, None) => {}
        }
        Ok(None)
    }

    fn begin_drop(&mut self) {
        match droppable(self.playback.film()).as_slice() {
            [] => self.footer.report(Err("These rules have nothing to drop in.".to_owned())),
            [only] => self.footer.notice = self.answer(Question::Drop, only).transpose(),
            all => {
                self.footer.ask(Question::Drop, &format!("Drop in ({}):", all.join(", ")), all[0])
            }
        }
    }

    fn jump(&mut self, moment: Moment, name: &str, letter: char) {
        let forwards = letter.is_lowercase();
        if !self.playback.jump(moment, forwards) {
            let side = if forwards { "later" } else { "earlier" };
            self.footer.report(Ok(format!("There is no {side} {name}.")));
        } else if moment != Moment::Rescue && self.catch_up() {
            let round = self.playback.frame().round;
            let concerned = self.playback.frame().agents.iter().find(|agent| match moment {
                Moment::Death => agent.played_in(round) && !agent.played_in(round + 1),
                _ => agent.turn.lapse.is_some(),
            });
            if let Some(agent) = concerned {
                self.show_agent(agent.id);
            }
        }
    }

    fn show_agent(&mut self, agent: AgentId) {
        self.focus.show_agent(agent, &self.playback);
        self.panels.open(Panel::Agent);
    }

    fn inspect(&mut self, at: Location) {
        self.focus.inspect(at, &self.playback);
        self.panels.open(Panel::Cell);
    }
}
