//! What all field agents have in common: looking, listening, searching and getting about.

use std::collections::{BTreeMap, BTreeSet};

use ares_protocol::{
    Action, AgentId, Briefing, Direction, Energy, GridKind, Location, Turn, Welcome,
};

use super::board::{Board, Report, Topic};
use super::radio::{Job, Radio, RadioMessage};
use super::town::{CLOSED, Route, Town};
use crate::dice::Dice;
use crate::facts::places;
use crate::rules::{Rules, number};

/// A plan is made again after this many rounds.
const REPLAN_ROUNDS: u32 = 4;
/// A colleague's job lapses if it is not heard of for this long.
const JOB_TIMEOUT: u32 = 12;
/// After this long, a fire may have burnt out and a blockade been cleared, with nobody to say so.
const STALE: u32 = 30;
/// Prices and delays are in rounds. This is added for a district that has been searched.
const SEARCHED: u32 = 60;
/// Each agent adds a random price below this to each district, so that the agents spread out.
const JITTER: usize = 6;
const TIRED: Energy = Energy(60);
const RESTED: Energy = Energy(200);

pub struct Unit {
    pub id: AgentId,
    pub at: Location,
    pub round: u32,
    pub rules: Rules,
    pub town: Town,
    pub board: Board,
    pub job: Option<Job>,
    pub has_radio: bool,
    /// Each colleague's job, with the round in which it was heard of.
    jobs: BTreeMap<AgentId, (Job, u32)>,
    route: Option<Route>,
    planned: u32,
    has_police: bool,
    earshot: u32,
    districts: Districts,
    /// Smoke, and obstacles other than blockades, as last seen.
    avoided: BTreeSet<Location>,
    is_resting: bool,
}

/// Squares so small that from any of their cells one hears every call in them.
struct Districts {
    side: i32,
    across: i32,
    /// The last round in which somebody was there, or 0.
    visited: Vec<u32>,
    jitter: Vec<u32>,
}

impl Districts {
    fn new(briefing: &Briefing, earshot: u32, seed: u64) -> Self {
        let (map, side, mut dice) = (&briefing.map, earshot as i32 + 1, Dice::new(seed));
        let across = (map.cols - 1) / side + 1;
        let count = (across * ((map.rows - 1) / side + 1)) as usize;
        let jitter = (0..count).map(|_| dice.below(JITTER) as u32).collect();
        // Where the map shows survivors, the rest can wait.
        let hinted = Vec::from_iter(map.located().filter(|(_, cell)| cell.survivors > 0));
        let mut districts =
            Self { side, across, visited: vec![u32::from(!hinted.is_empty()); count], jitter };
        for (at, _) in hinted {
            districts.visit(at, 0);
        }
        districts
    }

    fn index(&self, at: Location) -> usize {
        (at.row / self.side * self.across + at.col / self.side) as usize
    }

    fn visit(&mut self, at: Location, round: u32) {
        let index = self.index(at);
        self.visited[index] = round;
    }
}

impl Unit {
    pub fn new(welcome: &Welcome, briefing: &Briefing, radio: &Radio, seed: u64) -> Self {
        let (town, earshot) = (Town::new(briefing), number(briefing, "roles.earshot"));
        let mut board = Board::default();
        for (at, _) in briefing
            .map
            .located()
            .filter(|(_, cell)| cell.kind == GridKind::Fire && town.fire_changes)
        {
            board.store(Report { topic: Topic::Fire, at, figure: 1, round: 0 });
        }
        Self {
            id: welcome.id,
            at: welcome.at,
            round: 0,
            rules: Rules::of(briefing),
            town,
            board,
            job: None,
            has_radio: radio.works(),
            jobs: BTreeMap::new(),
            route: None,
            planned: 0,
            has_police: number(briefing, "roles.police") > 0,
            earshot,
            districts: Districts::new(briefing, earshot, seed),
            avoided: BTreeSet::new(),
            is_resting: false,
        }
    }

    pub fn read(&mut self, from: AgentId, message: RadioMessage) {
        match message.job.filter(|job| self.town.kinds.contains(job.at)) {
            Some(job) => self.jobs.insert(from, (job, self.round)),
            None => self.jobs.remove(&from),
        };
        for report in
            message.reports.into_iter().filter(|report| self.town.kinds.contains(report.at))
        {
            if self.board.store(report) && report.topic == Topic::Searched {
                self.districts.visit(report.at, report.round);
            }
        }
    }

    pub fn look(&mut self, turn: &Turn) {
        (self.at, self.round) = (turn.at, turn.round);
        self.jobs.retain(|_, (_, heard)| *heard + JOB_TIMEOUT >= turn.round);
        self.compare_with_board(turn, Topic::Blockade, "blockade", self.rules.sight);
        self.compare_with_board(turn, Topic::Fire, "blaze", self.rules.sight);
        self.compare_with_board(turn, Topic::Call, "call", self.earshot);
        self.avoided.retain(|at| at.distance(turn.at) > self.rules.sight);
        let is_avoided = |name: &str| {
            name == "smoke"
                || (name != "blockade" && self.town.obstacles.iter().any(|kind| kind == name))
        };
        self.avoided.extend(
            turn.facts.iter().filter(|fact| is_avoided(&fact.name)).filter_map(|fact| fact.at),
        );
        let side = self.districts.side;
        self.observe(
            Topic::Searched,
            Location::new(self.at.row / side * side, self.at.col / side * side),
            1,
        );
        self.districts.visit(self.at, self.round);
    }

    /// The turn lists all that is within `reach`, so whatever else the board has there is gone.
    fn compare_with_board(&mut self, turn: &Turn, topic: Topic, name: &str, reach: u32) {
        let found = Vec::from_iter(places(&turn.facts, &[name]));
        let expected = self
            .board
            .all(topic)
            .map(|report| report.at)
            .filter(|at| at.distance(turn.at) <= reach);
        for at in Vec::from_iter(expected.filter(|at| !found.contains(at))) {
            self.observe(topic, at, 0);
        }
        for at in found {
            self.observe(topic, at, 1);
        }
    }

    pub fn observe(&mut self, topic: Topic, at: Location, figure: u32) {
        self.board.observe(Report { topic, at, figure, round: self.round });
    }

    pub fn knows(&self, topic: Topic, at: Location) -> bool {
        self.board.figure(topic, at).is_some()
    }

    /// The colleagues who mean to work at `at`, each as its arrival and id.
    pub fn others_at(&self, at: Location) -> impl Iterator<Item = (u32, AgentId)> {
        self.other_jobs().filter(move |(_, job)| job.at == at).map(|(id, job)| (job.arrival, id))
    }

    pub fn other_jobs(&self) -> impl Iterator<Item = (AgentId, Job)> {
        self.jobs.iter().map(|(&id, &(job, _))| (id, job))
    }

    /// How many colleagues have a better claim to the job at `at`.
    pub fn ahead_at(&self, at: Location) -> u32 {
        let mine = self.job.filter(|job| job.at == at).map_or(u32::MAX, |job| job.arrival);
        self.others_at(at).filter(|&claim| claim < (mine, self.id)).count() as u32
    }

    fn is_safe(&self, at: Location) -> bool {
        self.town.is_open(at) && !self.avoided.contains(&at) && !self.knows(Topic::Fire, at)
    }

    /// A step off a cell that is about to burn.
    pub fn escape(&mut self) -> Option<Action> {
        if self.is_safe(self.at) {
            return None;
        }
        self.route = None;
        let is_free = |at| self.is_safe(at) && !self.knows(Topic::Blockade, at);
        let room =
            |at: Location| Direction::AROUND.iter().filter(|&&way| is_free(at.step(way))).count();
        let ways = Direction::AROUND.into_iter().filter(|&way| is_free(self.at.step(way)));
        ways.max_by_key(|&way| room(self.at.step(way))).map(|direction| Action::Move { direction })
    }

    /// Sleeps when it is tired, under rules where sleep gains energy.
    pub fn rest(&mut self, turn: &Turn) -> Option<Action> {
        let enough = if self.is_resting { RESTED } else { TIRED };
        let can_rest =
            self.rules.net_charge() > 0 && self.rules.recharges_on(self.town.kinds[self.at]);
        self.is_resting = can_rest && turn.energy < enough.min(self.rules.max_energy);
        self.is_resting.then_some(Action::Sleep)
    }

    /// Whether the route is old, used up, blocked or missing.
    pub fn needs_plan(&self) -> bool {
        let is_cut = |route: &Route| {
            route
                .steps
                .last()
                .is_none_or(|&next| !self.is_safe(next) || self.knows(Topic::Blockade, next))
        };
        self.round >= self.planned + REPLAN_ROUNDS || self.route.as_ref().is_none_or(is_cut)
    }

    /// What a blockade costs an agent that has to wait for the police.
    pub fn wait_at_blockade(&self) -> u8 {
        match (self.has_police, self.has_radio) {
            (false, _) => CLOSED,
            (true, true) => 14,
            (true, false) => 40,
        }
    }

    /// Sets out for the best of `goals`, or to search a district if `searching` prices that lower.
    pub fn plan(&mut self, goals: &[(Location, u32)], searching: Option<u32>, blockade: u8) {
        let is_stale = |report: &Report| report.round + STALE < self.round;
        let delay = |report, fresh: u8, may_go| {
            if may_go && is_stale(report) { fresh.min(8) } else { fresh }
        };
        let blockades = self
            .board
            .all(Topic::Blockade)
            .map(|it| (it.at, delay(it, blockade, self.has_police && !self.has_radio)));
        let fires = self.board.all(Topic::Fire).map(|it| (it.at, delay(it, CLOSED, true)));
        let avoided = self
            .avoided
            .iter()
            .map(|&at| (at, if at.distance(self.at) > self.rules.sight { 8 } else { CLOSED }));
        let obstructions = Vec::from_iter(blockades.chain(fires).chain(avoided));

        let districts = &self.districts;
        let taken = Vec::from_iter(
            self.other_jobs()
                .filter(|(id, _)| *id < self.id)
                .map(|(_, job)| districts.index(job.at)),
        );
        let extra = |at| {
            let index = districts.index(at);
            let known = match districts.visited[index] {
                0 if taken.contains(&index) => SEARCHED / 4,
                0 => 0,
                round => SEARCHED + SEARCHED.saturating_sub(self.round.saturating_sub(round)),
            };
            known + districts.jitter[index]
        };
        (self.route, self.planned) =
            (self.town.best_route(self.at, &obstructions, goals, searching, extra), self.round);
        self.job = self.route.as_ref().map(|route| match self.job {
            // Whoever has arrived keeps its place in the queue.
            Some(job)
                if job.at == route.goal && job.arrival <= self.round && route.steps.len() <= 1 =>
            {
                job
            }
            _ => Job { at: route.goal, arrival: self.round + route.length },
        });
    }

    /// Puts the blockades on its route on the police's list.
    pub fn ask_for_way(&mut self) {
        let steps = self.route.iter().flat_map(|route| route.steps.iter().copied());
        for at in Vec::from_iter(steps.filter(|&at| self.knows(Topic::Blockade, at))) {
            self.observe(Topic::Wanted, at, 1);
        }
    }

    pub fn next_step(&self) -> Option<Location> {
        self.route.as_ref()?.steps.last().copied()
    }

    /// One step along the route, or a wait where that is barred.
    pub fn walk(&mut self) -> Action {
        let Some(next) =
            self.next_step().filter(|&at| self.is_safe(at) && !self.knows(Topic::Blockade, at))
        else {
            return Action::Sleep;
        };
        if next.distance(self.at) == 1 {
            self.route.as_mut().and_then(|route| route.steps.pop());
        } else {
            self.route = None;
        }
        Action::Move { direction: self.at.towards(next).unwrap_or(Direction::StayPut) }
    }

    /// Makes its job the place where it firing_places.
    pub fn stay(&mut self) {
        let arrival = self.job.map_or(self.round, |job| job.arrival.min(self.round));
        (self.job, self.route) = (Some(Job { at: self.at, arrival }), None);
    }

    pub fn drop_plan(&mut self) {
        self.route = None;
    }
}
