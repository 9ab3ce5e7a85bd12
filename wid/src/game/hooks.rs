//! Every point at which a game calls the rule families that are on.

use ares_protocol::{Action, AgentId, Energy, Fact, Name};

use super::round::Round;
use super::{Delivery, Dropped, Event, Game, Orders, Played, Tracked};
use crate::families::{Feature, Shown, Simulator};

/// Strikes out the actions that an obstacle or a family forbids.
pub(super) fn screen(game: &mut Game, round: &mut Round<'_>) {
    if game.simulators.is_empty() {
        return;
    }
    let refusal = |(id, action)| Some((id, game.objection(id, action)?));
    for (id, why) in round.actions().filter_map(refusal).collect::<Vec<_>>() {
        game.charge(&[id], game.rules.energy.action);
        round.refuse(id, why);
    }
}

/// What a person dropped in, then the families' commands by agent, then each family's simulator.
pub(super) fn simulate(game: &mut Game, round: &mut Round<'_>) {
    if game.simulators.is_empty() {
        return;
    }
    let mut commands = Vec::new();
    for (id, action) in round.actions() {
        game.simulators.iter_mut().for_each(|simulator| simulator.notice(id, action));
        if let Action::Family(command) = action {
            game.charge(&[id], game.rules.energy.action);
            commands.push((id, command));
        }
    }
    let (families, dropped) =
        (Vec::from_iter(game.rules.families()), std::mem::take(&mut game.interventions));
    let mut refusals = Vec::new();
    round.wounded = game.with_simulators(&mut round.played.events, |simulators, game| {
        for feature in dropped {
            let owner = families.iter().position(|family| family.feature(&feature.name).is_some());
            if let Some(owner) = owner {
                simulators[owner].drop_in(game, &feature);
            }
        }
        for (id, command) in commands {
            let owner = families.iter().position(|family| family.takes(command));
            let done = owner.map_or(Err("unknown"), |it| simulators[it].obey(game, id, command));
            refusals.extend(done.err().map(|why| (id, why)));
        }
        simulators.iter_mut().for_each(|simulator| simulator.simulate(game));
    });
    refusals.into_iter().for_each(|(id, why)| round.refuse(id, why.into()));
}

impl Round<'_> {
    fn refuse(&mut self, agent: AgentId, why: Name) {
        self.note(&[agent], Dropped::Refused(why.clone()));
        self.played.events.push(Event::Refused { agent, why: why.clone() });
        self.refused.insert(agent, why);
    }

    /// The first fact of an agent's turn, after a family's command or any refused one.
    pub(super) fn verdict(&self, agent: AgentId, orders: &Orders, energy: Energy) -> Option<Fact> {
        let verdict = match (self.refused.get(&agent), &orders.action) {
            (Some(why), _) => {
                Fact::new("refused").with("why", ares_protocol::Value::Word(why.clone()))
            }
            (None, Some(Action::Family(_))) => Fact::new("done"),
            _ => return None,
        };
        Some(verdict.with("energy", energy.0))
    }
}

impl Game {
    /// Whether a person may drop this feature in now.
    pub fn admits(&self, feature: &Fact) -> bool {
        let fits = |kind: &Feature| kind.droppable && kind.form.check(feature).is_ok();
        self.rules.features().any(|kind| kind.form.name == feature.name && fits(kind))
            && feature.at.is_some_and(|at| self.world.is_open(at) && self.agents_at(at).is_empty())
    }

    /// The features, which it [admits](Self::admits), arrive in the next round.
    pub fn intervene(&mut self, features: &[Fact]) {
        self.interventions.extend_from_slice(features);
    }

    pub(super) fn start_families(&mut self) {
        let mut events = Vec::new();
        for family in Vec::from_iter(self.rules.families()) {
            self.with_simulators(&mut events, |simulators, game| {
                simulators.push((family.start)(game))
            });
        }
        self.setup.extend(events);
    }

    pub(super) fn equip(&mut self, agent: AgentId) {
        let mut events = Vec::new();
        self.with_simulators(&mut events, |simulators, game| {
            simulators.iter_mut().for_each(|simulator| simulator.equip(game, agent))
        });
        self.setup.extend(events);
    }

    pub(super) fn briefed_facts(&self, agent: AgentId) -> Vec<Fact> {
        let legend = |kind: &Feature| {
            let (fixed, blocks) = (kind.shown == Shown::Fixed, kind.blocks);
            let legend = Fact::new("feature").with("kind", kind.form.name);
            legend.with("blocks", u32::from(blocks)).with("fixed", u32::from(fixed))
        };
        let mut facts: Vec<_> = self.rules.features().map(legend).collect();
        let briefed = self.world.features.iter().filter(|(_, fact)| Shown::of(fact).is_briefed());
        facts.extend(briefed.map(|(_, fact)| fact.clone()));
        self.simulators.iter().for_each(|simulator| simulator.brief(self, agent, &mut facts));
        facts
    }

    pub(super) fn sensed_facts(&self, id: AgentId) -> Vec<Fact> {
        if self.simulators.is_empty() {
            return Vec::new();
        }
        let agent = self.agent(id);
        let near = self.world.features.near(agent.at, self.rules.observe.sight);
        let seen = near.map(|(_, fact)| fact).filter(|fact| Shown::of(fact) != Shown::Fixed);
        let mut facts = agent.badges.iter().chain(seen).cloned().collect();
        self.simulators.iter().for_each(|simulator| simulator.sense(self, id, &mut facts));
        facts
    }

    pub(super) fn filter_mail(&self, mail: &mut [Delivery<'_>], played: &mut Played) {
        if self.simulators.is_empty() {
            return;
        }
        let addressed: Vec<_> = mail.iter().map(|delivery| delivery.to.len()).collect();
        let mut notes = Vec::new();
        for simulator in &self.simulators {
            simulator.sort_mail(self, mail, &mut notes);
        }
        played.notes.extend(notes.into_iter().map(|(id, note)| (id, Dropped::Message(note))));
        for (Delivery { from, index, to, .. }, addressed) in mail.iter().zip(addressed) {
            if to.len() != addressed {
                played.events.push(Event::Heard { from: *from, message: *index, by: to.clone() });
            }
        }
    }

    fn objection(&self, id: AgentId, action: &Action) -> Option<Name> {
        let forbidden = self.simulators.iter().find_map(|family| family.forbids(self, id, action));
        forbidden.map(Name::from).or_else(|| {
            let Action::Move { direction } = *action else { return None };
            let (from, to) = (self.agent(id).at, self.agent(id).at.step(direction));
            let obstacle = self.world.features.obstacle(to).filter(|_| to != from)?;
            Some(format!("blocked_by_{}", obstacle.name).into())
        })
    }

    /// Lets the simulators change the game that holds them. Returns whom they wounded.
    fn with_simulators(
        &mut self,
        events: &mut Vec<Event>,
        work: impl FnOnce(&mut Vec<Box<dyn Simulator>>, &mut Tracked<'_>),
    ) -> Vec<AgentId> {
        let mut simulators = std::mem::take(&mut self.simulators);
        let mut game = Tracked::new(self, events);
        work(&mut simulators, &mut game);
        let wounded = game.finish();
        self.simulators = simulators;
        wounded
    }
}
