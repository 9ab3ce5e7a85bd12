//! The strongest team that never sends a message. What another team gains over it is due to talk.
//!
//! Agents work alone until a meeting whose place and time each can work out. From then on each crew
//! follows a guide, and the lead goes to whoever knows a site nearby.

mod crew;
mod energy;
mod figures;
mod following;
mod guiding;
mod knowledge;
mod meeting;
mod route;
mod work;

use ares_protocol::json::Reply;
use ares_protocol::{
    Action, ActionResult, AgentId, Briefing, Direction, Energy, Location, Surroundings, TopLayer,
    Turn, Welcome,
};

use self::crew::Crew;
use self::knowledge::Knowledge;
use self::meeting::Meeting;
use self::route::Route;
use crate::Agent;

const LOOK: Action = Action::Move { direction: Direction::StayPut };
/// Digs in vain at one layer, after which the agent gives the site up.
const DIGS_IN_VAIN: u32 = 12;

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

pub fn new_agent(welcome: &Welcome, briefing: &Briefing, _seed: u64) -> Box<dyn Agent> {
    let known = Knowledge::new(briefing);
    let &Welcome { id: me, at, energy: Energy(energy) } = welcome;
    Box::new(Silent {
        me,
        at,
        energy,
        first_energy: energy,
        team: briefing.team.clone(),
        meeting: Meeting::new(me, at, &briefing.team, &known),
        known,
        crew: Crew::new(me, [(me, at)].into(), Energy(energy)),
        route: Route::default(),
        view: None,
        last_turn: LastTurn::default(),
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
        self.meeting = Meeting::new(self.me, self.at, team, &self.known);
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

    fn is_gathering(&self) -> bool {
        self.crew.size() == 1
            && self.known.round <= self.meeting.last_round
            && self.meeting.moves_from(self.at).is_some()
    }

    fn choose(&mut self) -> Action {
        let is_deadly = !self.known.cells[self.at].is_open;
        // Agents that start together find out in the first round, and hidden costs are seen.
        let looks_first = self.known.rules.map_is_shared || !self.known.map_shows_costs;
        if self.view.is_none() && !is_deadly && looks_first {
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
        if self.digs_in_vain >= DIGS_IN_VAIN {
            self.known.give_up(self.at);
        }
        if let Some(action) = self.job().and_then(|job| self.work(job)) {
            return action;
        }
        self.last_turn.guide_was_free = self.crew.is_together();
        if self.crew.guide == self.me { self.lead() } else { LOOK }
    }

    fn step(&mut self, to: Location) -> Action {
        self.last_turn.step = Some(to);
        self.at.towards(to).map_or(LOOK, |direction| Action::Move { direction })
    }
}
