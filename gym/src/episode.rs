//! One game, in which numbered actions move some agents and built-in teams the others.

use ares_protocol::{AgentId, TeamId, Turn};
use ares_teams::Agent;
use ares_wid::Session;
use ares_wid::game::{Event, Game};
use ares_wid::replay::TurnRecord;

use crate::actions::STAY;
use crate::error::Result;
use crate::observer::{Memory, Observer};
use crate::setup::Setup;

pub struct Episode {
    session: Session,
    /// The agents that the user plays.
    pub learners: Vec<Learner>,
    built_in: Vec<(AgentId, Box<dyn Agent>)>,
    /// By agent: its coming turn, or `None` once it has left the game.
    turns: Vec<Option<Turn>>,
    is_over: bool,
    /// Each round's turns, if they are kept for a replay.
    pub history: Option<Vec<Vec<TurnRecord>>>,
}

pub struct Learner {
    id: AgentId,
    team: TeamId,
    observer: Observer,
    pub status: Status,
    /// For the last step.
    pub reward: f64,
    /// The team's points that it has been rewarded for.
    points: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Playing,
    /// It died in the last step, or the game ended.
    Terminated,
    Gone,
}

impl Episode {
    pub fn new(setup: &Setup, seed: u64) -> Result<Self> {
        let mut session = Session::new(setup.games().spec(seed)?);
        let welcomes = Vec::from_iter(setup.team_names.iter().map(|team| session.join(team)));
        let (game, turns) = (session.game(), session.first_turns());
        let (mut learners, mut built_in) = (Vec::<Learner>::new(), Vec::new());
        let mut briefed: Option<Memory> = None;
        for ((welcome, factory), turn) in welcomes.iter().zip(&setup.built_in).zip(&turns) {
            let id = welcome.id;
            if let Some(factory) = factory {
                let own_seed = ares_wid::agent_seed(seed, id).into();
                built_in.push((id, factory(welcome, &session.briefing(id), own_seed)));
                continue;
            }
            let memory = match briefed {
                Some(shared) if game.rules().briefing.shared => shared,
                _ => Memory::new(&setup.layout, game.rules(), &game.map_for(id)),
            };
            let team = game.roster().team_of(id);
            let mut observer = Observer::new(game.rules(), welcome, team, memory.clone());
            observer.update(&setup.layout, turn.as_ref().expect("each agent has a first turn"));
            briefed = Some(memory);
            let (team, status) = (game.agent(id).member.team, Status::Playing);
            learners.push(Learner { id, team, observer, status, reward: 0.0, points: 0 });
        }
        Ok(Self { session, learners, built_in, turns, is_over: false, history: None })
    }

    pub fn game(&self) -> &Game {
        self.session.game()
    }

    pub fn is_over(&self) -> bool {
        self.is_over
    }

    pub fn score_of(&self, learner: &Learner) -> u64 {
        self.game().score(learner.team)
    }

    /// `actions` are by learner, and within the space for each that is playing.
    pub fn step(&mut self, setup: &Setup, actions: &[usize]) {
        let mut records = self.built_in_turns();
        for (learner, &action) in self.learners.iter_mut().zip(actions) {
            learner.reward = 0.0;
            if learner.status != Status::Playing {
                learner.status = Status::Gone;
                continue;
            }
            let orders = setup.actions.orders(action, &learner.observer);
            learner.reward += setup.shaping.message * orders.messages.len() as f64;
            records[learner.id.index()].orders = orders;
        }
        for event in &self.play(records) {
            let (agents, reward) = setup.shaping.reward_for(event);
            for id in agents {
                if let Ok(index) = self.learners.binary_search_by_key(id, |learner| learner.id) {
                    self.learners[index].reward += reward;
                }
            }
        }
        for learner in self.learners.iter_mut().filter(|it| it.status == Status::Playing) {
            match &self.turns[learner.id.index()] {
                Some(turn) => learner.take_turn(setup, turn),
                None => learner.status = Status::Terminated,
            }
        }
        // The team's score is not known until its built-in agents have played to the end.
        while !self.is_over && self.learners.iter().all(|it| it.status != Status::Playing) {
            let records = self.built_in_turns();
            self.play(records);
        }
        for learner in self.learners.iter_mut().filter(|it| it.status != Status::Gone) {
            let points = self.session.game().score(learner.team);
            learner.reward += points as f64 - std::mem::replace(&mut learner.points, points) as f64;
            if self.is_over {
                learner.status = Status::Terminated;
            }
        }
    }

    /// An agent that has died is told nothing, so its observation is blank.
    pub fn observe(&self, setup: &Setup, learner: &Learner, values: &mut [f32], mask: &mut [i8]) {
        if self.turns[learner.id.index()].is_some() {
            learner.observer.write(&setup.layout, values);
            setup.actions.write_mask(|act| learner.observer.is_useful(&setup.layout, act), mask);
        } else {
            values.fill(0.0);
            mask.fill(0);
            mask[STAY] = 1;
        }
    }

    /// By agent. Those of the learners are empty.
    fn built_in_turns(&mut self) -> Vec<TurnRecord> {
        let rules = &self.session.game().rules().communication;
        let mut records = Vec::new();
        records.resize_with(self.turns.len(), TurnRecord::default);
        for (id, agent) in &mut self.built_in {
            let Some(turn) = &self.turns[id.index()] else { continue };
            let (reply, orders) = (agent.turn(turn), &mut records[id.index()].orders);
            for message in reply.messages {
                orders.send(message, rules);
            }
            if let Some(action) = reply.action {
                orders.act(action, rules);
            }
        }
        records
    }

    fn play(&mut self, records: Vec<TurnRecord>) -> Vec<Event> {
        let played = self.session.play(records, Vec::new());
        (self.turns, self.is_over) = (played.turns, self.session.is_over());
        if let Some(history) = &mut self.history {
            history.push(played.record.turns);
        }
        played.record.events
    }
}

impl Learner {
    fn take_turn(&mut self, setup: &Setup, turn: &Turn) {
        let observer = &mut self.observer;
        let (from, lead, seen) = (observer.at, observer.lead(0), observer.memory.cells_seen);
        observer.update(&setup.layout, turn);
        let nearer = lead.map_or(0, |to| from.distance(to) as i32 - turn.at.distance(to) as i32);
        self.reward += setup.shaping.approach * f64::from(nearer)
            + setup.shaping.explore * f64::from(observer.memory.cells_seen - seen);
    }
}
