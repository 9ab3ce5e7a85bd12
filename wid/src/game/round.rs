//! The round, stage by stage, as the manual lists it.

use std::collections::BTreeMap;

use ares_protocol::{Action, AgentId, Energy, GridKind, Layer, Location, Name, TeamId, Turn};

use super::{Agent, Cause, Dropped, Event, Game, Orders, Outbox, Status, hooks, mail, percepts};
use crate::luck::Purpose;
use crate::rules::{Credit, Crews, Pay, Recharge, Tie};

type Stage = fn(&mut Game, &mut Round<'_>);

const STAGES: [Stage; 13] = [
    hooks::screen,
    dig,
    save,
    travel,
    sleep,
    observe,
    upkeep,
    weaken,
    hooks::simulate,
    errors,
    percepts::perceive,
    mail::send,
    deaths,
];

/// What came of a round.
#[derive(Debug, Default)]
pub struct Played {
    pub events: Vec<Event>,
    /// By agent: its next turn, or `None` once it has left the game.
    pub turns: Vec<Option<Turn>>,
    /// For the agents' logs.
    pub notes: Vec<(AgentId, Dropped)>,
}

#[derive(Default)]
pub(super) struct Round<'a> {
    /// Of the agents that were alive as the round began, by id.
    pub orders: Vec<(AgentId, &'a Orders)>,
    /// The agents whose action a rule family refused, and why.
    pub refused: BTreeMap<AgentId, Name>,
    /// The agents that a rule family hurt.
    pub wounded: Vec<AgentId>,
    pub played: Played,
    pub outbox: Outbox,
}

impl<'a> Round<'a> {
    /// The actions that no rule family has refused.
    pub fn actions(&self) -> impl Iterator<Item = (AgentId, &'a Action)> {
        let allowed = self.orders.iter().filter(|(id, _)| !self.refused.contains_key(id));
        allowed.filter_map(|&(id, orders)| Some((id, orders.action.as_ref()?)))
    }

    pub fn note(&mut self, agents: &[AgentId], dropped: Dropped) {
        self.played.notes.extend(agents.iter().map(|&id| (id, dropped.clone())));
    }
}

impl Game {
    /// Plays one round. `orders` has an entry for each agent, by id.
    pub fn play<'a>(&mut self, orders: impl IntoIterator<Item = &'a Orders>) -> Played {
        let (mut played, outbox) = self.play_holding_mail(orders);
        outbox.deliver(&mut played.turns);
        played
    }

    pub(crate) fn play_holding_mail<'a>(
        &mut self,
        orders: impl IntoIterator<Item = &'a Orders>,
    ) -> (Played, Outbox) {
        let round = self.play_stages(orders);
        self.digest.add_round(&round, &self.agents, &self.roster);
        (round.played, round.outbox)
    }

    /// Plays the same round as [`Self::play`], but leaves it out of the digest.
    pub(crate) fn play_without_digest(&mut self, orders: &[Orders]) -> Played {
        let Round { mut played, outbox, .. } = self.play_stages(orders);
        outbox.deliver(&mut played.turns);
        played
    }

    fn play_stages<'a>(&mut self, orders: impl IntoIterator<Item = &'a Orders>) -> Round<'a> {
        self.round += 1;
        let everyone = (0..).map(AgentId::from_index).zip(orders).zip(&self.agents);
        let mut orders = Vec::with_capacity(self.agents.len());
        orders.extend(everyone.filter(|(_, agent)| agent.is_alive()).map(|(orders, _)| orders));
        let mut round = Round { orders, ..Round::default() };
        for stage in STAGES {
            stage(self, &mut round);
        }
        self.note_rescues(&round.played.events);
        round
    }

    /// What a living agent dies of as this round ends, if it does. Ask once all have acted.
    pub(crate) fn fatal_cause(&self, id: AgentId) -> Option<Cause> {
        let agent = self.agent(id);
        match self.world[agent.at].kind {
            GridKind::Fire => Some(Cause::Fire),
            GridKind::Killer => Some(Cause::Killer),
            _ => (agent.energy == Energy::ZERO).then_some(Cause::Exhaustion),
        }
    }

    /// The agents that chose `action`, by cell. The cells come in order of their first agent.
    fn crews(&self, round: &Round<'_>, action: Action) -> Vec<(Location, Vec<AgentId>)> {
        let mut members = Vec::new();
        for (id, _) in round.actions().filter(|&(_, chosen)| *chosen == action) {
            members.push((self.agents[id.index()].at, id));
        }
        if members.is_empty() {
            return Vec::new();
        }
        members.sort_unstable();
        let crew =
            |crew: &[(Location, AgentId)]| (crew[0].0, Vec::from_iter(crew.iter().map(|it| it.1)));
        let mut crews = Vec::from_iter(members.chunk_by(|one, next| one.0 == next.0).map(crew));
        crews.sort_by_key(|(_, crew)| crew[0]);
        crews
    }

    /// For a cost that the rules set. One of 0 is no spending.
    pub(super) fn charge(&mut self, crew: &[AgentId], cost: Energy) {
        if cost > Energy::ZERO {
            self.spend(crew, cost);
        }
    }

    fn spend(&mut self, crew: &[AgentId], cost: Energy) {
        for id in crew {
            let agent = &mut self.agents[id.index()];
            agent.energy -= cost;
            if self.rules.energy.capped {
                agent.energy = agent.energy.min(self.rules.energy.max);
            }
            self.accounts[agent.member.team.index()].pay(cost);
        }
    }

    /// The members of `crew` on each team, in order of team.
    fn by_team(&self, crew: &[AgentId]) -> BTreeMap<TeamId, Vec<AgentId>> {
        let mut teams = BTreeMap::<_, Vec<_>>::new();
        for &id in crew {
            teams.entry(self.agent(id).member.team).or_default().push(id);
        }
        teams
    }

    /// How many of `crew` lift together.
    fn strength(&self, crew: &[AgentId]) -> u32 {
        match self.rules.rubble.crews {
            Crews::Mixed => crew.len() as u32,
            Crews::OneTeam => self.by_team(crew).values().map(Vec::len).max().unwrap_or(0) as u32,
        }
    }

    fn remove_top(&mut self, at: Location) {
        self.world[at].stack.pop();
        self.cell_state_mut(at).layers_removed += 1;
    }

    pub(super) fn recharges_at(&self, at: Location) -> bool {
        self.rules.energy.recharge == Recharge::Anywhere
            || self.world[at].kind == GridKind::Charging
    }

    /// Counts `layer`, which has left the map, as rescued. It has `life` left as the round ends.
    pub(super) fn credit(
        &mut self,
        at: Location,
        by: Vec<AgentId>,
        layer: Layer,
        life: Energy,
        events: &mut Vec<Event>,
    ) {
        let savers = self.by_team(&by);
        let (people, alive, teams) = (layer.people(), layer.is_alive(), self.credited(at, &savers));
        let points = life.0.saturating_mul(self.rules.score.life);
        self.saved.add(people, alive);
        events.push(Event::Saved { at, by, people, alive, teams: teams.clone() });
        for team in teams {
            self.teams[team.index()].add(people, alive);
            if points > 0 {
                self.teams[team.index()].bonus += u64::from(points);
                events.push(Event::Scored { agent: savers[&team][0], points });
            }
        }
    }

    fn credited(&self, at: Location, savers: &BTreeMap<TeamId, Vec<AgentId>>) -> Vec<TeamId> {
        let (score, most) = (&self.rules.score, savers.values().map(Vec::len).max());
        let counts = |own: &[AgentId]| score.credit != Credit::Majority || Some(own.len()) == most;
        let teams = Vec::from_iter(savers.iter().filter(|(_, own)| counts(own)).map(|it| *it.0));
        match (score.credit, score.tie) {
            (Credit::All, _) | (Credit::Majority, Tie::All) => teams,
            _ => Vec::from_iter(self.luck(Purpose::Credit).at(at).pick(&teams)),
        }
    }
}

fn dig(game: &mut Game, round: &mut Round<'_>) {
    let (action, always_pays) = (game.rules.energy.action, game.rules.rubble.pay == Pay::Always);
    for (at, mut crew) in game.crews(round, Action::Dig) {
        let Some(Layer::Rubble { agents: needed, energy }) = game.world[at].top() else {
            game.charge(&crew, action);
            round.note(&crew, Dropped::NothingToDig);
            continue;
        };
        if always_pays {
            let weak = Vec::from_iter(crew.extract_if(.., |id| game.agent(*id).energy < energy));
            game.charge(&weak, action);
            round.note(&weak, Dropped::Refused("too_little_energy_to_dig".into()));
        }
        let present = game.strength(&crew);
        let is_lifted = present >= needed.max(1);
        if is_lifted || always_pays {
            game.spend(&crew, energy);
        } else {
            game.charge(&crew, action);
        }
        if is_lifted {
            game.remove_top(at);
            game.buried.rubble -= 1;
            round.played.events.push(Event::Dug { at, by: crew });
        } else {
            round.note(&crew, Dropped::TooFewDiggers { needed, present });
        }
    }
}

fn save(game: &mut Game, round: &mut Round<'_>) {
    for (at, crew) in game.crews(round, Action::Save) {
        game.charge(&crew, game.rules.energy.action);
        let is_dug_here = |event: &Event| matches!(event, Event::Dug { at: dug, .. } if *dug == at);
        let must_wait =
            !game.rules.survivors.saved_at_once && round.played.events.iter().any(is_dug_here);
        let Some(layer @ (Layer::Survivor { .. } | Layer::Group { .. })) =
            game.world[at].top().filter(|_| !must_wait)
        else {
            round.note(&crew, Dropped::NothingToSave);
            continue;
        };
        for savers in game.by_team(&crew).values() {
            game.charge(&savers[..1], game.rules.energy.rescue);
        }
        game.remove_top(at);
        let (people, alive) = (layer.people(), layer.is_alive());
        *if alive { &mut game.buried.alive } else { &mut game.buried.dead } -= u64::from(people);
        let life = layer.life_after(game.rules.survivors.decay);
        game.credit(at, crew, layer, life, &mut round.played.events);
    }
}

fn travel(game: &mut Game, round: &mut Round<'_>) {
    let mut at_the_edge = Vec::new();
    for (id, action) in round.actions() {
        let Action::Move { direction } = *action else { continue };
        let from = game.agents[id.index()].at;
        let to = from.step(direction);
        if to == from || !game.world.contains(to) {
            game.charge(&[id], game.rules.energy.action);
            at_the_edge.extend((to != from).then_some(id));
            continue;
        }
        game.spend(&[id], game.world[to].move_cost);
        game.leave_grid(id);
        game.cell_state_mut(to).agents.push(id);
        game.agents[id.index()].at = to;
    }
    round.note(&at_the_edge, Dropped::OffTheMap("move".into()));
}

fn sleep(game: &mut Game, round: &mut Round<'_>) {
    let mut uncharged = Vec::new();
    for (id, _) in round.actions().filter(|&(_, action)| *action == Action::Sleep) {
        let Agent { at, energy, .. } = game.agents[id.index()];
        if game.recharges_at(at) {
            let rules = &game.rules.energy;
            let most = if rules.capped { rules.max } else { rules.max.max(energy) };
            game.agents[id.index()].energy = (energy + rules.charge).min(most);
        } else {
            uncharged.push(id);
        }
    }
    round.note(&uncharged, Dropped::NoCharge);
}

fn observe(game: &mut Game, round: &mut Round<'_>) {
    let mut looked_outside = Vec::new();
    for (id, action) in round.actions() {
        if let Action::Observe { at } = *action {
            game.charge(&[id], game.rules.energy.action);
            looked_outside.extend((!game.world.contains(at)).then_some(id));
        }
    }
    round.note(&looked_outside, Dropped::OffTheMap("observe".into()));
}

fn upkeep(game: &mut Game, round: &mut Round<'_>) {
    for &(id, _) in &round.orders {
        game.charge(&[id], game.rules.energy.upkeep);
    }
}

fn weaken(game: &mut Game, round: &mut Round<'_>) {
    let each = game.rules.survivors.decay;
    if each == Energy::ZERO || game.buried.alive == 0 {
        return;
    }
    round.played.events.push(Event::Weakened { each });
    game.inhabited.retain(|&at| {
        let (people, is_inhabited) = game.world[at].weaken_and_check(each);
        if people > 0 {
            game.buried.alive -= people;
            game.buried.dead += people;
            round.played.events.push(Event::Perished { at, people });
        }
        is_inhabited
    });
}

fn errors(game: &mut Game, round: &mut Round<'_>) {
    for &(id, _) in round.orders.iter().filter(|(_, orders)| orders.has_error) {
        game.charge(&[id], game.rules.energy.error);
    }
}

fn deaths(game: &mut Game, round: &mut Round<'_>) {
    for &(id, orders) in &round.orders {
        let cause = match game.fatal_cause(id) {
            Some(Cause::Exhaustion) if round.wounded.contains(&id) => Some(Cause::Wounds),
            cause => cause,
        };
        let (status, event) = match (&orders.failure, cause) {
            (Some(reason), _) => (
                Status::Failed { round: game.round, reason: reason.clone() },
                Event::Failed { agent: id },
            ),
            (None, Some(cause)) => {
                (Status::Dead { round: game.round, cause }, Event::Died { agent: id, cause })
            }
            (None, None) => continue,
        };
        game.agents[id.index()].status = status;
        game.leave_grid(id);
        round.played.turns[id.index()] = None;
        round.played.events.push(event);
    }
}
