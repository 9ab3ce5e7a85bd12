//! The dungeon's team. Each claims the nearest goal or key that no teammate is nearer to, fights
//! when it can afford to, runs when it cannot, and sleeps to recover.

mod map;
mod route;

use std::collections::BTreeMap;

use ares_protocol::json::Reply;
use ares_protocol::{
    Action, ActionResult, AgentId, Briefing, Direction, Fact, Location, Message, Turn, Welcome,
};
use serde::{Deserialize, Serialize};

use crate::rules::Rules;
use crate::{Agent, facts, mail};
use map::{Discovery, DungeonMap, Hunter, Item};
use route::{ROUND, Route, routes};

/// A key makes work for the others, so it is worth a longer way than a goal.
const KEY_DETOUR: u64 = 8 * ROUND;
/// The highest price that it pays for the way to a weapon.
const WEAPON_DETOUR: u64 = 4 * ROUND;
/// It stays in a fight while it could take this many more blows from each foe.
const SAFE_BLOWS: u64 = 2;
/// In percent of its first energy: what a fight must leave, and where a rest begins and ends.
const RESERVE: u64 = 3;
const TIRED: u64 = 45;
const RESTED: u64 = 60;
/// The rounds for which a teammate's report counts, where speaking is free and where it is not.
const REPORT_ROUNDS: (u32, u32) = (1, 20);
/// The most news in one message.
const MOST_NEWS: usize = 16;

/// All that the team ever says.
#[derive(Clone, Serialize, Deserialize)]
struct Report {
    round: u32,
    at: Location,
    damage: u32,
    claim: Option<Claim>,
    news: Vec<Discovery>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Claim {
    item: Location,
    price: u64,
}

struct Adventurer {
    id: AgentId,
    team: Vec<AgentId>,
    rules: Rules,
    home: Location,
    map: DungeonMap,
    full_energy: u64,
    damage: u32,
    /// The latest report from each teammate.
    reports: BTreeMap<AgentId, Report>,
    claim: Option<Claim>,
    /// The item that its teammates last heard it claim.
    announced: Option<Location>,
    /// The teammates that it saw on and around its cell as it last moved.
    company: u32,
    /// The energy that it means to have before it goes on. It is 0 unless it needs a rest.
    wanted_energy: u64,
    has_waited: bool,
}

pub fn new_agent(welcome: &Welcome, briefing: &Briefing, _seed: u64) -> Box<dyn Agent> {
    let rules = Rules::of(briefing);
    Box::new(Adventurer {
        id: welcome.id,
        team: briefing.team.clone(),
        rules,
        home: welcome.at,
        map: DungeonMap::new(&briefing.map),
        full_energy: welcome.energy.min(rules.max_energy).0.into(),
        damage: 1,
        reports: BTreeMap::new(),
        claim: None,
        announced: None,
        company: 0,
        wanted_energy: 0,
        has_waited: false,
    })
}

impl Agent for Adventurer {
    fn turn(&mut self, turn: &Turn) -> Reply {
        self.learn(turn);
        let target = self.choose_target(turn);
        let action = self.fight(turn).or_else(|| self.rest(turn, target));
        let action = action.unwrap_or_else(|| self.travel(turn, target));
        let message = self.report(turn);
        self.rules.reply(action, message)
    }

    fn set_team(&mut self, team: &[AgentId]) {
        self.team = team.to_vec();
    }
}

impl Adventurer {
    fn learn(&mut self, turn: &Turn) {
        for (from, report) in mail::read::<Report>(turn, &self.team) {
            for &news in &report.news {
                self.map.hear(news);
            }
            self.reports.insert(from, report);
        }
        let trust = if self.rules.mail_is_free { REPORT_ROUNDS.0 } else { REPORT_ROUNDS.1 };
        self.reports.retain(|_, report| turn.round.saturating_sub(report.round) <= trust);
        self.map.look(turn, self.rules.sight);
        if let Some(ActionResult::Move(seen)) = &turn.result {
            let agents = seen.around.iter().chain([&seen.here]).flat_map(|view| &view.agents);
            self.company =
                agents.filter(|&id| *id != self.id && self.team.contains(id)).count() as u32;
        }
        self.damage = facts::badge(turn, "arms", "damage").max(1);
    }

    /// Claims the best item that is free. With none left, it backs up the nearest claim.
    fn choose_target(&mut self, turn: &Turn) -> Option<Route> {
        let (mut best, mut escort) = (None::<(u64, Route)>, None);
        for route in routes(&self.map, turn.at) {
            if self.map.items.is_empty() || best.is_some_and(|(rank, _)| route.price >= rank) {
                break;
            }
            let rank = match self.map.items.get(&route.to) {
                Some(Item::Goal) => route.price + KEY_DETOUR,
                Some(&Item::Key { lock }) if self.map.has_door(lock) => route.price,
                Some(Item::Weapon) if route.price <= WEAPON_DETOUR => route.price,
                _ => continue,
            };
            if self.is_outbid(route) {
                escort.get_or_insert(route);
            } else if best.is_none_or(|(known, _)| rank < known) {
                best = Some((rank, route));
            }
        }
        let best = best.map(|(_, route)| route);
        self.claim = best.map(|route| Claim { item: route.to, price: route.price });
        best.or(escort)
    }

    /// Two that claimed one item compare what they both said, and so agree on who keeps it.
    fn is_outbid(&self, route: Route) -> bool {
        let said = self.claim.filter(|claim| claim.item == route.to);
        let own = (said.map_or(route.price + 2 * ROUND, |claim| claim.price), self.id);
        self.reports.iter().any(|(&id, report)| {
            report.claim.is_some_and(|claim| claim.item == route.to && (claim.price, id) < own)
        })
    }

    fn threats(&self, at: Location) -> impl Iterator<Item = &Hunter> {
        self.map.hunters.iter().filter(move |it| it.is_awake || it.at.distance(at) == 1)
    }

    fn fight(&mut self, turn: &Turn) -> Option<Action> {
        let has_waited = std::mem::take(&mut self.has_waited);
        let mut foes: Vec<_> = self.threats(turn.at).copied().collect();
        foes.sort_by_key(|foe| (foe.at.distance(turn.at), foe.health, foe.at));
        let first = *foes.first()?;
        let needed = self.energy_to_face(&foes, turn.at);
        if u64::from(turn.energy.0) < needed {
            // Without more energy it would come back, find the same foes and run again, for ever.
            self.wanted_energy = self.wanted_energy.max(needed + u64::from(first.damage));
            // Hunters stay in their scene, and the way that it came has been cleared.
            let home = routes(&self.map, turn.at).find(|route| route.to == self.home);
            if home.is_some_and(|home| home.moves > 0) {
                self.claim = None;
                return Some(self.travel(turn, home));
            }
        }
        match first.at.distance(turn.at) {
            1 => Some(Fact::placed("attack", first.at).into()),
            // Whoever closes the gap takes the first blow.
            2 if !first.is_attacking && !has_waited => {
                self.has_waited = true;
                Some(Action::Sleep)
            }
            _ if first.is_attacking => {
                let mut near = routes(&self.map, turn.at).take(50);
                let help =
                    near.find(|route| route.to.distance(first.at) == 1 && route.moves <= 2)?;
                Some(self.step(turn, help.first))
            }
            _ => None,
        }
    }

    /// `foes` are the nearest first. Each strikes from its arrival until the round in which it falls.
    fn energy_to_face(&self, foes: &[Hunter], at: Location) -> u64 {
        let first = foes[0].at;
        let allies = self.reports.values().filter(|ally| ally.at.distance(first) <= 2);
        let blow = allies.fold(self.damage, |sum, ally| sum.saturating_add(ally.damage));
        let unheard = if self.reports.is_empty() { self.company } else { 0 };
        let blow = blow.saturating_mul(1 + unheard);
        let (mut rounds, mut loss, mut damage_per_round) = (0, 0_u64, 0);
        for foe in foes {
            rounds += u64::from(foe.health.div_ceil(blow));
            let late = foe.at.distance(at) - first.distance(at);
            let blows = rounds.saturating_sub(1 + u64::from(late));
            loss = loss.saturating_add(blows.saturating_mul(foe.damage.into()));
            damage_per_round += u64::from(foe.damage);
        }
        let effort = u64::from((self.rules.action + self.rules.upkeep).0);
        // A hunter never heals, so a fight that is broken off in time is not wasted.
        match loss.min(SAFE_BLOWS * damage_per_round) {
            0 => 0,
            loss => loss + SAFE_BLOWS * effort + self.percent(RESERVE),
        }
    }

    fn rest(&mut self, turn: &Turn, target: Option<Route>) -> Option<Action> {
        let energy = u64::from(turn.energy.0);
        if energy < self.percent(TIRED) {
            self.wanted_energy = self.wanted_energy.max(self.percent(RESTED));
        } else if energy >= self.wanted_energy.min(self.full_energy) {
            self.wanted_energy = 0;
        }
        let rounds_left = self.rules.rounds.saturating_sub(turn.round);
        let has_time = target.is_none_or(|route| rounds_left > 2 * route.moves + 2);
        let can_rest = has_time && self.rules.net_charge() > 0;
        if self.wanted_energy == 0 || !can_rest || self.threats(turn.at).next().is_some() {
            return None;
        }
        let recharges =
            |at| self.map.cells.get(at).is_some_and(|it| self.rules.recharges_on(it.kind));
        let charger = routes(&self.map, turn.at).find(|route| recharges(route.to))?;
        // A teammate that is not resting will reach the item sooner.
        self.claim = None;
        Some(self.step(turn, charger.first))
    }

    fn travel(&self, turn: &Turn, target: Option<Route>) -> Action {
        let is_safe = |direction| {
            let loss = route::loss(&self.map, turn.at.step(direction), 1)?;
            (loss + u64::from(self.rules.upkeep.0) < u64::from(turn.energy.0)).then_some(loss)
        };
        let wish = target.map(|route| route.first).filter(|&way| is_safe(way).is_some());
        let is_in_danger = self.threats(turn.at).next().is_some()
            || self.map.cells.get(turn.at).is_some_and(|cell| cell.kind.is_deadly());
        let flee = || {
            let ways = Direction::AROUND.into_iter().filter(|_| is_in_danger);
            ways.filter_map(|way| Some((is_safe(way)?, way))).min_by_key(|&(loss, _)| loss)
        };
        self.step(turn, wish.or_else(|| flee().map(|(_, way)| way)).unwrap_or(Direction::StayPut))
    }

    fn step(&self, turn: &Turn, direction: Direction) -> Action {
        match self.map.hunter(turn.at.step(direction)) {
            Some(hunter) => Fact::placed("attack", hunter.at).into(),
            None if direction == Direction::StayPut => Action::Sleep,
            None => Action::Move { direction },
        }
    }

    /// Where a message costs the turn, it speaks only of a new claim, and never in a fight.
    fn report(&mut self, turn: &Turn) -> Option<Message> {
        let item = self.claim.map(|claim| claim.item);
        let is_worth_a_turn =
            item.is_some() && item != self.announced && self.threats(turn.at).next().is_none();
        let mut teammates = self.team.iter().copied().filter(|&id| id != self.id).peekable();
        if teammates.peek().is_none() || !(self.rules.mail_is_free || is_worth_a_turn) {
            return None;
        }
        let told = self.map.news.len().min(MOST_NEWS);
        let (news, claim) = (self.map.news.drain(..told).collect(), self.claim);
        let report = Report { round: turn.round, at: turn.at, damage: self.damage, claim, news };
        self.announced = item;
        mail::write(&report, teammates, &self.rules)
    }

    fn percent(&self, percent: u64) -> u64 {
        self.full_energy * percent / 100
    }
}
