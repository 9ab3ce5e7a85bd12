//! The strongest team that never sends a message. What another team gains over it is due to talk.
//!
//! Agents work alone until a meeting whose place and time each can work out. From then on each crew
//! follows a guide, and the lead goes to whoever knows a site nearby.

mod crew;
mod figures;
mod knowledge;
mod meeting;
mod route;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use ares_protocol::json::Reply;
use ares_protocol::{
    Action, ActionResult, AgentId, Briefing, Direction, Energy, Layer, Location, Surroundings,
    TopLayer, Turn, Welcome,
};

use self::crew::Crew;
use self::knowledge::Knowledge;
use self::meeting::Meeting;
use self::route::{Planner, Route, way_to_charger};
use crate::Agent;

const LOOK: Action = Action::Move { direction: Direction::StayPut };
/// The energy that an agent is taken to spend in a round, beside upkeep.
const SPENDING: f32 = 2.6;
/// The most that an agent spends in a round before the meeting. One that spends more sleeps.
const EARLY_SPENDING: f32 = 2.6;
/// With up to this many sites in all, each is observed before the first is chosen.
const FEW_SITES: usize = 3;

const AHEAD: usize = 16;
const SPARE: u32 = 6;
const NAP: u32 = 10;
/// A guide hands over the lead if its next site is more moves away than this.
const FAR: f32 = 8.0;
/// The rounds after handing over in which a guide does not do so again.
const TERM: f32 = 6.0;
/// An agent that is alone observes a site first if it is more moves away than this.
const WORTH_OBSERVING: f32 = 2.0;
/// After this many rounds, what was seen of a site is worth checking.
const STALE: f32 = 15.0;
/// Digs in vain at one layer, after which the agent gives the site up.
const DIGS_IN_VAIN: u32 = 12;
/// A longer way is walked without planning again.
const LONG_WAY: usize = 30;

struct Silent {
    me: AgentId,
    at: Location,
    energy: u32,
    first_energy: u32,
    team: Vec<AgentId>,
    known: Knowledge,
    meeting: Meeting,
    crew: Crew,
    route: Route,
    /// The last look at the agent's own cell.
    view: Option<Surroundings>,
    last_turn: LastTurn,
    /// The round in which this agent last handed over the lead.
    handed_over: Option<u32>,
    digs_in_vain: u32,
}

/// What the last turn was, as far as it gives a meaning to what the guide did in it.
#[derive(Default)]
struct LastTurn {
    guide_was_free: bool,
    /// The top layer on the guide's cell.
    top: Option<TopLayer>,
    diggers: Vec<AgentId>,
    slept: bool,
    step: Option<Location>,
}

/// The work on the agent's own cell.
#[derive(Clone, Copy)]
struct Job {
    /// The diggers that the top layer takes, and what each pays. A person takes none.
    diggers: usize,
    energy: u32,
    /// Whether nobody is left after one more rescue, which can be made in this round.
    is_last: bool,
}

pub fn new_agent(welcome: &Welcome, briefing: &Briefing, _seed: u64) -> Box<dyn Agent> {
    let known = Knowledge::new(briefing);
    let &Welcome { id: me, at, energy: Energy(energy) } = welcome;
    Box::new(Silent {
        me,
        at,
        energy,
        first_energy: energy,
        team: briefing.team.clone(),
        meeting: Meeting::new(me, &briefing.team, &known),
        known,
        crew: Crew::new(me, [(me, at)].into(), Energy(energy)),
        route: Route::default(),
        view: None,
        last_turn: LastTurn::default(),
        handed_over: None,
        digs_in_vain: 0,
    })
}

impl Agent for Silent {
    fn turn(&mut self, turn: &Turn) -> Reply {
        self.learn(turn);

        let top = self.known.cells[self.crew.guide_at()].top;
        self.last_turn = LastTurn { top, ..LastTurn::default() };
        let wish = self.choose();
        Reply { action: Some(self.afford(wish)), ..Reply::default() }
    }

    fn set_team(&mut self, team: &[AgentId]) {
        self.team = team.to_vec();
        self.meeting = Meeting::new(self.me, team, &self.known);
    }
}

impl Silent {
    fn learn(&mut self, turn: &Turn) {
        (self.known.round, self.at, self.energy) = (turn.round, turn.at, turn.energy.0);
        if let Some(refused) = self.last_turn.step.filter(|&step| step != self.at) {
            self.known.cells[refused].is_open = false;
        }
        turn.result.iter().for_each(|result| self.known.learn(result));
        let places = match &turn.result {
            Some(ActionResult::Move(seen) | ActionResult::Dig(seen) | ActionResult::Save(seen)) => {
                self.view = Some(seen.clone());
                let cells = seen.around.iter().chain([&seen.here]);
                let agents = cells.flat_map(|cell| cell.agents.iter().map(|&id| (id, cell.at)));
                let mates = agents.filter(|(id, _)| self.meeting.members.contains(id));
                mates.chain([(self.me, self.at)]).collect()
            }
            // An agent only sleeps or observes when its crew is with it or about to arrive.
            _ => self.crew.places.keys().map(|&id| (id, self.at)).collect(),
        };
        self.follow_crew(places);
        if self.crew.size() == 1 {
            self.crew.energies.insert(self.me, turn.energy);
        }
    }

    /// Reads the moves of the crew, whose members now stand on `places`.
    fn follow_crew(&mut self, mut places: BTreeMap<AgentId, Location>) {
        let apart = |a: &Location| places.values().any(|b| a.distance(*b) > 1);
        let is_whole = places.len() == self.meeting.members.len() && !places.values().any(apart);
        if !is_whole && self.known.round <= self.meeting.last_round && self.crew.size() == 1 {
            places.retain(|&id, _| id == self.me);
        }
        if places.keys().any(|id| !self.crew.places.contains_key(id)) {
            self.crew = Crew::new(self.me, places, Energy(self.promised_energy()));
            return;
        }
        self.crew.keep(&places);
        let (was_at, was_together) = (self.crew.guide_at(), self.crew.is_together());
        let former = std::mem::replace(&mut self.crew.places, places);
        let (rules, last) = (self.known.rules, &self.last_turn);

        let has_moved = self.crew.guide_at() != was_at;
        let is_unchanged =
            self.known.cells[was_at].top.map(|top| top.id) == last.top.map(|top| top.id);
        let is_in_vain = !last.diggers.is_empty() && is_unchanged;
        self.digs_in_vain = if is_in_vain { self.digs_in_vain + 1 } else { 0 };
        for (id, energy) in &mut self.crew.energies {
            let at = self.crew.places[id];
            let has_dug = if was_together { last.diggers.contains(id) } else { at == was_at };
            match last.top.map(|top| top.layer) {
                _ if last.slept => *energy = (*energy + rules.charge).min(rules.max_energy),
                _ if at != former[id] => *energy -= Energy(self.known.cells[at].cost),
                Some(Layer::Rubble { energy: cost, .. }) if has_dug && !is_unchanged => {
                    *energy -= cost
                }
                _ => *energy -= rules.action,
            }
            *energy -= rules.upkeep;
        }
        if has_moved || last.slept {
            return;
        }
        let waited_for_nothing = !was_together && is_unchanged && self.job().is_none();
        if let Some((&id, _)) = self.crew.places.iter().find(|(_, at)| **at != was_at) {
            // The members disagree on who leads, and the one who walks on is right.
            self.crew.guide = if was_together { id } else { self.crew.guide };
        } else if (last.guide_was_free || waited_for_nothing) && !rules.map_is_shared {
            self.crew.hand_over();
        }
    }

    /// The energy that every agent keeps while it is alone, so that a new crew can count on it.
    fn promised_energy(&self) -> u32 {
        let each_round = EARLY_SPENDING + self.known.rules.upkeep.0 as f32;
        self.first_energy.saturating_sub((each_round * self.known.round as f32) as u32)
    }

    fn is_gathering(&self) -> bool {
        self.crew.size() == 1
            && self.known.round <= self.meeting.last_round
            && self.meeting.moves_from(self.at).is_some()
    }

    fn choose(&mut self) -> Action {
        let is_deadly = !self.known.cells[self.at].is_open;
        // Agents that start together find out in the first round, and hidden costs are seen.
        if self.view.is_none() && !is_deadly && self.known.rules.map_is_shared {
            return LOOK;
        }
        if self.crew.guide_at() != self.at {
            return self.step(self.crew.guide_at());
        }
        if self.crew.is_together() && self.known.round >= self.crew.wakes {
            self.crew.wakes = self.known.round + self.rounds_of_sleep();
        }
        if self.known.round < self.crew.wakes {
            self.last_turn.slept = true;
            return Action::Sleep;
        }
        if let Some(action) = self.job().and_then(|job| self.work(job)) {
            return action;
        }
        self.last_turn.guide_was_free = self.crew.is_together();
        if self.crew.guide == self.me { self.lead() } else { LOOK }
    }

    /// The teammates on the agent's cell, of any crew, by id.
    fn present(&self) -> Vec<AgentId> {
        let seen = self.view.iter().flat_map(|view| &view.here.agents).copied();
        let crew = self.crew.places.iter().filter(|(_, at)| **at == self.at).map(|(&id, _)| id);
        let mut present = Vec::from_iter(seen.filter(|id| self.team.contains(id)).chain(crew));
        present.sort_unstable();
        present.dedup();
        present
    }

    /// The work here that those present can do, or the crew once it has arrived.
    fn job(&self) -> Option<Job> {
        let (view, cell) = (self.view.as_ref()?, &self.known.cells[self.at]);
        let top = view.here.top.filter(|_| self.known.chance(cell) > 0.5)?.layer;
        let (diggers, energy) = match top {
            Layer::Rubble { agents, energy } => (agents as usize, energy.0),
            _ => (0, 0),
        };
        let mut below = view.signals.iter().skip(1 + diggers.min(1));
        let is_last = below.all(|signal| signal.0 == 0 && !self.known.rules.dead_score);
        let hands = self.present().len().max(self.crew.size());
        let is_possible =
            diggers <= hands && energy < self.known.rules.max_energy.0.max(self.energy);
        (is_possible && self.digs_in_vain < DIGS_IN_VAIN).then_some(Job {
            diggers,
            energy,
            is_last,
        })
    }

    /// The agent's part in a job. `None` for a guide that is not needed, and may walk on.
    fn work(&mut self, job: Job) -> Option<Action> {
        let mut hands = self.present();
        if hands.len() < job.diggers {
            return Some(self.observe().unwrap_or(LOOK));
        }
        let is_crew_alone = self.crew.is_together() && hands.len() == self.crew.size();
        if is_crew_alone && job.is_last && hands.len() >= job.diggers + 2 {
            self.last_turn.guide_was_free = true;
            self.known.give_up(self.at);
            if self.crew.guide == self.me {
                return None;
            }
            hands.retain(|&id| id != self.crew.guide);
        }
        if is_crew_alone {
            hands.sort_by_key(|id| Reverse(self.crew.energies.get(id).copied()));
        }
        if self.digs_in_vain == 0 || job.diggers == 0 {
            hands.truncate(job.diggers);
        }
        // Those who do not dig save whoever is uncovered.
        let action = if hands.contains(&self.me) { Action::Dig } else { Action::Save };
        self.last_turn.diggers = hands;
        Some(action)
    }

    fn lead(&mut self) -> Action {
        if self.digs_in_vain >= DIGS_IN_VAIN {
            self.known.give_up(self.at);
        }
        if !self.crew.is_together() && self.rounds_of_sleep() > 0 {
            return self.observe().unwrap_or(LOOK);
        }
        if let Some(step) = self.step_to_charger() {
            return self.step(step);
        }
        self.plan();
        let moves = self.route.steps.len() as f32;
        let unheard = self.route.choices.iter().find(|&&site| !self.known.cells[site].is_heard);
        let is_choosing = (2..=FEW_SITES).contains(&self.route.choices.len());
        if let Some(&at) = unheard
            .filter(|_| is_choosing && self.known.rules.map_is_shared && !self.is_gathering())
        {
            return Action::Observe { at };
        }
        if self.crew.size() == 1 {
            let unseen = self.route.sites.first().filter(|&&site| self.is_unsure(site));
            if let Some(&at) = unseen.filter(|_| moves > WORTH_OBSERVING) {
                return Action::Observe { at };
            }
        } else if (moves > FAR || self.route.sites.is_empty()) && self.may_hand_over() {
            self.handed_over = Some(self.known.round);
            return self.observe().unwrap_or(LOOK);
        }
        match self.route.steps.pop().or_else(|| self.step_to_meeting()) {
            Some(step) => self.step(step),
            None => LOOK,
        }
    }

    fn plan(&mut self) {
        let next = self.route.steps.last().filter(|&&next| self.known.cells[next].is_open);
        if self.route.steps.len() > LONG_WAY && next.is_some_and(|next| next.distance(self.at) == 1)
        {
            return;
        }
        let planner = Planner {
            known: &self.known,
            meeting: &self.meeting,
            from: self.at,
            crew_size: self.crew.size(),
            is_gathering: self.is_gathering(),
            former_goal: self.route.sites.first().copied(),
        };
        self.route = planner.plan();
    }

    /// Whether a crew mate may know a nearer site. With one map for all, that is rare.
    fn may_hand_over(&self) -> bool {
        if self.known.rules.map_is_shared {
            return false;
        }
        let term = TERM;
        let since = |round| (self.known.round - round) as f32;
        self.crew.is_together() && self.handed_over.is_none_or(|round| since(round) > term)
            || self.route.sites.is_empty()
                && self.handed_over.is_none_or(|round| since(round) > 2.0 * term)
    }

    fn is_unsure(&self, site: Location) -> bool {
        let cell = &self.known.cells[site];
        cell.seen.is_none_or(|round| (self.known.round - round) as f32 > STALE)
    }

    /// A use for a round in which the guide stands still: a check of a site that it means to visit.
    fn observe(&mut self) -> Option<Action> {
        self.plan();
        let mut sites = self.route.sites.iter().copied().take(AHEAD);
        let at = sites.find(|&site| self.is_unsure(site)).or(self.route.best_try)?;
        Some(Action::Observe { at })
    }

    fn step_to_meeting(&self) -> Option<Location> {
        let moves = self.meeting.moves_from(self.at).filter(|_| self.is_gathering())?;
        let nearer = |at: &Location| self.meeting.moves_from(*at).is_some_and(|from| from < moves);
        let open = self.at.square(1).filter(nearer).filter(|&at| self.known.cells[at].is_open);
        open.min_by_key(|&at| self.known.cells[at].cost)
    }

    fn step(&mut self, to: Location) -> Action {
        self.last_turn.step = Some(to);
        self.at.towards(to).map_or(LOOK, |direction| Action::Move { direction })
    }

    /// The energy that the rest of the game is expected to take.
    fn energy_to_finish(&self) -> u32 {
        let rules = &self.known.rules;
        let left = (rules.rounds + 1).saturating_sub(self.known.round);
        (left as f32 * (SPENDING + rules.upkeep.0 as f32)) as u32
    }

    /// The energy below which the next action or two may be too much.
    fn margin(&self) -> u32 {
        let rules = &self.known.rules;
        let around = self.view.iter().flat_map(|view| &view.around);
        let costs =
            around.map(|cell| cell.move_cost.0).filter(|&cost| cost < rules.max_energy.0 / 8);
        let next = costs.chain(self.job().map(|job| job.energy)).max().unwrap_or(0);
        let spare = (rules.action + rules.upkeep).0.saturating_mul(SPARE);
        next.saturating_add(spare.min(self.energy_to_finish()))
    }

    /// How long the crew sleeps if it is together on this cell. All members find the same.
    fn rounds_of_sleep(&self) -> u32 {
        let (rules, energy) = (&self.known.rules, self.crew.energy());
        let gain = rules.net_charge();
        if gain == 0 || !rules.recharges_on(self.known.cells[self.at].kind) {
            return 0;
        }
        let full = (rules.max_energy - rules.upkeep).0;
        let (low, longest) = match rules.recharge_anywhere {
            true if self.is_gathering() => {
                (self.margin().max(self.promised_energy().saturating_sub(rules.charge.0)), 1)
            }
            true => (self.margin(), if self.crew.size() == 1 { 1 } else { NAP }),
            false => (self.margin().max(self.energy_to_finish().min(full) / 3), 80),
        };
        if energy > low {
            return 0;
        }
        // Each round of sleep also shortens the time that the energy has to last.
        let wanted = self.energy_to_finish().saturating_sub(energy) / gain.saturating_add(3);
        wanted.clamp(1, longest).min(full.saturating_sub(energy).div_ceil(gain))
    }

    /// The next step to a charging cell, once the crew has little more than the way takes.
    fn step_to_charger(&self) -> Option<Location> {
        let (rules, energy) = (&self.known.rules, self.crew.energy().min(self.energy));
        if rules.recharge_anywhere || rules.net_charge() == 0 || energy > self.energy_to_finish() {
            return None;
        }
        let (step, way) = way_to_charger(&self.known, self.at)?;
        step.filter(|_| {
            energy <= way.saturating_add(self.margin()).saturating_add(rules.max_energy.0 / 20)
        })
    }

    /// `wish`, unless the agent would die of it.
    fn afford(&mut self, wish: Action) -> Action {
        let (rules, here) = (self.known.rules, &self.known.cells[self.at]);
        let cost = match (&wish, self.last_turn.step, here.top.map(|top| top.layer)) {
            (_, Some(step), _) => self.known.cells[step].cost,
            (Action::Dig, _, Some(Layer::Rubble { energy, .. })) => energy.0,
            _ => rules.action.0,
        };
        if self.energy > cost.saturating_add(rules.upkeep.0) || !here.is_open {
            return wish;
        }
        self.last_turn.step = None;
        if rules.recharges_on(here.kind) {
            return Action::Sleep;
        }
        match way_to_charger(&self.known, self.at) {
            Some((Some(step), _)) if self.known.cells[step].cost < self.energy => self.step(step),
            _ => Action::Sleep,
        }
    }
}
