//! One game, in which numbered actions move some agents and built-in teams the others.

use ares_protocol::{AgentId, TeamId, Turn};
use ares_teams::Agent;
use ares_wid::Session;
use ares_wid::game::{Game, Orders, Played};

use crate::actions::STAY;
use crate::error::Result;
use crate::observer::{Memory, Observer};
use crate::setup::Setup;

pub struct Episode {
    session: Session,
    /// The agents that the user plays.
    pub learners: Vec<Learner>,
    built_in: Vec<BuiltIn>,
    /// By agent, for the coming round.
    orders: Vec<Orders>,
    is_over: bool,
    /// Each round's orders, if they are kept for a replay.
    pub history: Option<Vec<Vec<Orders>>>,
}

struct BuiltIn {
    id: AgentId,
    agent: Box<dyn Agent>,
    /// `None` once it has left the game.
    turn: Option<Turn>,
}

pub struct Learner {
    id: AgentId,
    team: TeamId,
    pub observer: Observer,
    pub status: Status,
    /// For the last step.
    pub reward: f64,
    /// Its team's points.
    pub score: u64,
    is_alive: bool,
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
        for ((welcome, factory), turn) in welcomes.iter().zip(&setup.built_in).zip(turns) {
            let id = welcome.id;
            if let Some(factory) = factory {
                let own_seed = ares_wid::agent_seed(seed, id).into();
                let agent = factory(welcome, &session.briefing(id), own_seed);
                built_in.push(BuiltIn { id, agent, turn });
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
            learners.push(Learner {
                id,
                team: game.agent(id).member.team,
                observer,
                status: Status::Playing,
                reward: 0.0,
                score: 0,
                is_alive: true,
            });
        }
        let orders = vec![Orders::default(); welcomes.len()];
        Ok(Self { session, learners, built_in, orders, is_over: false, history: None })
    }

    pub fn game(&self) -> &Game {
        self.session.game()
    }

    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// `actions` are by learner, and within the space for each that is playing.
    pub fn step(&mut self, setup: &Setup, actions: &[usize]) {
        for (learner, &action) in self.learners.iter_mut().zip(actions) {
            if learner.status != Status::Playing {
                (learner.status, learner.reward) = (Status::Gone, 0.0);
                continue;
            }
            let orders = &mut self.orders[learner.id.index()];
            setup.actions.give(action, &learner.observer, orders);
            learner.reward = setup.shaping.message * orders.messages.len() as f64;
        }
        let played = self.play();
        for event in &played.events {
            let (agents, reward) = setup.shaping.reward_for(event);
            for id in agents {
                if let Ok(index) = self.learners.binary_search_by_key(id, |learner| learner.id) {
                    self.learners[index].reward += reward;
                }
            }
        }
        for learner in self.learners.iter_mut().filter(|it| it.status == Status::Playing) {
            match &played.turns[learner.id.index()] {
                Some(turn) => learner.take_turn(setup, turn),
                None => (learner.status, learner.is_alive) = (Status::Terminated, false),
            }
        }
        // The team's score is not known until its built-in agents have played to the end.
        while !self.is_over && self.learners.iter().all(|it| it.status != Status::Playing) {
            self.play();
        }
        self.reward_points();
    }

    fn reward_points(&mut self) {
        for team in self.learners.chunk_by_mut(|one, next| one.team == next.team) {
            let score = self.session.game().score(team[0].team);
            for learner in team {
                let before = std::mem::replace(&mut learner.score, score);
                if learner.status != Status::Gone {
                    learner.reward += score as f64 - before as f64;
                    if self.is_over {
                        learner.status = Status::Terminated;
                    }
                }
            }
        }
    }

    fn ask_built_in_agents(&mut self) {
        let game = self.session.game();
        for BuiltIn { id, agent, turn } in &mut self.built_in {
            let Some(turn) = turn.take() else { continue };
            let (reply, orders) = (agent.turn(&turn), &mut self.orders[id.index()]);
            for message in reply.messages {
                orders.send(message, &game.rules().communication);
            }
            if let Some(action) = reply.action {
                orders.act(action, &game.rules().communication);
            }
        }
    }

    /// The built-in agents keep their turns, and the rest is returned.
    fn play(&mut self) -> Played {
        self.ask_built_in_agents();
        let mut played = self.session.play_unrecorded(&self.orders);
        self.is_over = self.session.is_over();
        for built_in in &mut self.built_in {
            built_in.turn = played.turns[built_in.id.index()].take();
        }
        if let Some(history) = &mut self.history {
            history.push(self.orders.clone());
        }
        for orders in &mut self.orders {
            orders.action = None;
            orders.messages.clear();
        }
        played
    }
}

impl Learner {
    /// An agent that has died is told nothing, so its observation is blank.
    pub fn observe(&self, setup: &Setup, values: &mut [f32], mask: &mut [i8]) {
        if self.is_alive {
            self.observer.write(&setup.layout, values);
            setup.actions.write_mask(&setup.layout, &self.observer, mask);
        } else {
            values.fill(0.0);
            mask.fill(0);
            mask[STAY] = 1;
        }
    }

    fn take_turn(&mut self, setup: &Setup, turn: &Turn) {
        let observer = &mut self.observer;
        let (from, lead, seen) = (observer.at, observer.lead(0), observer.memory.cells_seen);
        observer.update(&setup.layout, turn);
        let nearer = lead.map_or(0, |to| from.distance(to) as i32 - turn.at.distance(to) as i32);
        self.reward += setup.shaping.approach * f64::from(nearer)
            + setup.shaping.explore * f64::from(observer.memory.cells_seen - seen);
    }
}
