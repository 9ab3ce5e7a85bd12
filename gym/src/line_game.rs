//! A game of one team whose agents speak the `json` dialect, for `ares_gym.testing`.
//!
//! It stands where the kernel does, and tells the agents the same lines. It has no CPU meter, so
//! every turn is told that its budget and bank are whole.

use ares_protocol::{AgentId, Command, Context, Dialect, Form, Notice, SyntaxError, Turn, Welcome};
use ares_wid::game::Dropped;
use ares_wid::replay::{DrawingBuffer, TurnRecord};
use ares_wid::{GameSpec, Session};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use serde_json::json;

use crate::games::Games;
use crate::recording;

/// The most of an agent's log that a round of the replay keeps.
const LOG_BYTES: usize = 2 << 10;

#[pyclass(module = "ares_gym._native")]
pub struct LineGame {
    spec: GameSpec,
    team: String,
    session: Session,
    forms: Vec<Form>,
    seats: Vec<Seat>,
    rounds: Vec<Vec<TurnRecord>>,
}

struct Seat {
    welcome: Welcome,
    is_connected: bool,
    /// `None` once the agent is dead or the game is over.
    turn: Option<Turn>,
    record: TurnRecord,
    drawings: DrawingBuffer,
    /// Lines that the agent has not been given yet.
    lines: Vec<u8>,
    notes: Vec<Dropped>,
}

#[pymethods]
impl LineGame {
    #[new]
    fn new(games: &Games, seed: Option<u64>, team: String) -> PyResult<Self> {
        // Without a seed, the world's own counts, as it does for `ares run`.
        let GameSpec { world_name, world, .. } =
            games.spec(seed.unwrap_or(GameSpec::DEFAULT_SEED))?;
        let spec = GameSpec::new(&world_name, world, &games.rules, seed);
        games.check_room_for(spec.rules.game.agents as usize)?;
        let mut session = Session::new(spec.clone());
        let welcomes = Vec::from_iter((0..spec.rules.game.agents).map(|_| session.join(&team)));
        let seats = welcomes.into_iter().zip(session.first_turns()).map(Seat::new).collect();
        Ok(Self { forms: spec.rules.forms(), spec, team, session, seats, rounds: Vec::new() })
    }

    #[getter]
    fn agents(&self) -> usize {
        self.seats.len()
    }

    fn agent_seed(&self, agent: u32) -> u32 {
        ares_wid::agent_seed(self.spec.seed, AgentId(agent))
    }

    fn role(&self, agent: u32) -> PyResult<Option<&'static str>> {
        Ok(self.spec.rules.roles().get(self.index(agent)?).copied())
    }

    fn has_turn(&self, agent: u32) -> PyResult<bool> {
        Ok(self.seats[self.index(agent)?].turn.is_some())
    }

    /// What the agent is to be told now.
    fn take_lines(&mut self, agent: u32) -> PyResult<Vec<u8>> {
        let index = self.index(agent)?;
        Ok(std::mem::take(&mut self.seats[index].lines))
    }

    /// What is to go into the agent's log.
    fn take_notes(&mut self, agent: u32) -> PyResult<Vec<String>> {
        let index = self.index(agent)?;
        Ok(self.seats[index].notes.drain(..).map(|note| note.to_string()).collect())
    }

    /// Takes one line from the agent, and says whether it ends the turn.
    fn hear(&mut self, agent: u32, line: &[u8]) -> PyResult<bool> {
        let index = self.index(agent)?;
        let commands = match self.read(index, line) {
            Ok(commands) => commands,
            Err(error) => {
                self.seats[index].notes.push(Dropped::Line(format!("no command ({error})")));
                self.tell(index, Notice::Unknown(&error));
                return Ok(false);
            }
        };
        let ends_turn = commands.contains(&Command::EndTurn);
        for command in commands {
            self.take(index, command);
        }
        Ok(ends_turn)
    }

    /// The agents' places and energies before the first round, as JSON.
    fn round_zero(&self) -> String {
        json!(self.session.header().start).to_string()
    }

    /// Plays a round, and returns its line of the replay. `logs` are by agent.
    fn play(&mut self, logs: Vec<String>) -> String {
        let turns = self.seats.iter_mut().zip(logs).map(|(seat, mut log)| {
            log.truncate(log.floor_char_boundary(LOG_BYTES));
            log.retain(|_| seat.turn.is_some());
            TurnRecord { log, ..std::mem::take(&mut seat.record) }
        });
        let played = self.session.play(turns.collect(), Vec::new());
        for (agent, note) in played.notes {
            self.seats[agent.index()].notes.push(note);
        }
        for (index, turn) in played.turns.into_iter().enumerate() {
            let had_turn = self.seats[index].turn.take().is_some();
            match turn {
                None if had_turn => self.tell(index, Notice::Death),
                None => {}
                Some(_) if self.session.is_over() => self.tell(index, Notice::Disconnect),
                Some(turn) => {
                    self.seats[index].turn = Some(turn);
                    self.tell_turn(index);
                }
            }
        }
        let line = json!(played.record).to_string();
        self.rounds.push(played.record.turns);
        line
    }

    /// As JSON.
    fn outcome(&self) -> String {
        json!(self.session.outcome()).to_string()
    }

    fn replay(&self) -> PyResult<Vec<u8>> {
        let teams = vec![self.team.clone(); self.seats.len()];
        recording::replay(&self.spec, &teams, &self.rounds)
    }
}

impl LineGame {
    fn index(&self, agent: u32) -> PyResult<usize> {
        let index = (agent as usize).checked_sub(1).filter(|&index| index < self.seats.len());
        index.ok_or_else(|| PyValueError::new_err(format!("there is no agent {agent}")))
    }

    fn context(&self) -> Context<'_> {
        let roster = self.session.game().roster();
        Context { rows: self.spec.size().0, roster, forms: &self.forms }
    }

    fn read(&self, index: usize, line: &[u8]) -> Result<Vec<Command>, SyntaxError> {
        let refusal = |cause: String| Err(SyntaxError { column: 1, cause });
        let limit = ares_wid::limits::line_bytes(&self.spec.rules);
        if line.len() > limit {
            return refusal(format!("the line is longer than the limit of {limit} bytes"));
        }
        let mut commands = Vec::new();
        Dialect::Json.read(line, self.context(), &mut commands)?;
        match (self.seats[index].is_connected, matches!(commands[..], [Command::Connect { .. }])) {
            (true, true) => refusal("the agent is already connected".into()),
            (false, false) => refusal("the agent has not connected yet".into()),
            _ => Ok(commands),
        }
    }

    fn take(&mut self, index: usize, command: Command) {
        let (seat, rules) = (&mut self.seats[index], &self.spec.rules.communication);
        let note = match command {
            Command::Connect { .. } => return self.greet(index),
            Command::Act(action) => seat.record.orders.act(action, rules),
            Command::Send(message) => seat.record.orders.send(message, rules),
            Command::ReportError => seat.record.orders.report_error(),
            Command::Draw(drawing) => return seat.drawings.draw(drawing),
            Command::Misdrawn(why) => Some(Dropped::Drawing(why)),
            Command::Replaced { action, by_message: true } => {
                Some(Dropped::ActionBeforeMessage(action.name()))
            }
            Command::Replaced { action, .. } => Some(Dropped::EarlierAction(action.name())),
            Command::EndTurn => {
                let (changed, refusal) = seat.drawings.swap();
                seat.record.drawings = changed;
                refusal.map(|why| Dropped::Drawing(why.to_string()))
            }
        };
        seat.notes.extend(note);
    }

    fn greet(&mut self, index: usize) {
        self.seats[index].is_connected = true;
        let welcome = self.seats[index].welcome;
        let briefing = Dialect::Json.briefing(&self.session.briefing(welcome.id));
        self.tell(index, Notice::Welcome { welcome: &welcome, briefing: &briefing, file: "" });
        self.tell_turn(index);
    }

    fn tell_turn(&mut self, index: usize) {
        let Some(turn) = self.seats[index].turn.clone() else { return };
        let budget = &self.spec.rules.turn;
        let cpu_left_ms = turn.cpu_left_ms.or(Some(budget.cpu_ms + budget.bank_ms));
        self.tell(index, Notice::Turn(&Turn { cpu_left_ms, ..turn }));
    }

    fn tell(&mut self, index: usize, notice: Notice<'_>) {
        let mut lines = std::mem::take(&mut self.seats[index].lines);
        Dialect::Json.write(notice, self.context(), &mut lines);
        self.seats[index].lines = lines;
    }
}

impl Seat {
    fn new((welcome, turn): (Welcome, Option<Turn>)) -> Self {
        Self {
            welcome,
            is_connected: false,
            turn,
            record: TurnRecord::default(),
            drawings: DrawingBuffer::default(),
            lines: Vec::new(),
            notes: Vec::new(),
        }
    }
}
