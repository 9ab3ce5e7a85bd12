//! Optional families of rules. `docs/maintaining.md` builds one step by step.
//!
//! A family is a [`Family`] that describes it and a [`Simulator`] that plays it. The kernel, the
//! SDKs, the world format, replays, the viewers and the builder work from those two alone.

#[cfg(test)]
pub mod aftershocks;
pub mod dungeon;
mod feature;
pub mod fire;
pub mod roles;
pub mod survey;
#[cfg(test)]
mod tests;
mod words;

use ares_protocol::{Action, AgentId, Dialect, Fact, Form};

pub use feature::{Feature, Paint, Shown, WALL};
pub use words::{People, Prize};

use crate::game::{Delivery, Game, Tracked};
use crate::generator::{Recipe, RecipeError};
use crate::limits;
use crate::rules::{FAMILIES, Rules};
use crate::world::advice::Advice;
use crate::world::{Census, World};

/// Why a command had no effect, such as `"tank_is_empty"`. Agents are told it, so it must not change.
pub type Why = &'static str;

pub struct Family {
    /// Its section of the rules file.
    pub name: &'static str,
    pub is_on: fn(&Rules) -> bool,
    /// Sets a game up before any agent joins. It may add to the world.
    pub start: fn(&mut Tracked<'_>) -> Box<dyn Simulator>,
    pub features: &'static [Feature],
    pub commands: &'static [Form],
    /// The facts of a turn that are told only once, so that a late agent must still get them.
    pub news: &'static [&'static str],
    /// A section of the student handout, as a template over the rules.
    pub handout: &'static str,
    /// The preset that turns it on, and the shipped world and built-in team that suit it.
    pub preset: &'static str,
    pub world: &'static str,
    pub team: &'static str,
    /// What a study varies unless it is told, each as `KEY=VALUE,VALUE`.
    pub varied: &'static [&'static str],
    /// Whether an agent that hears none of its lines, as a framed one, can still play the game.
    pub suits_old_clients: bool,
    /// The role of each agent of a team, in order. If there are any, they make the team's size.
    pub roles: fn(&Rules) -> Vec<&'static str>,
    /// The most points that it gives a team, rescues aside.
    pub points: fn(&World, &Rules) -> u64,
    /// What it gives those points for.
    pub prize: Option<Prize>,
    /// How reports speak of its people, if not as the classic rules do.
    pub people: Option<People>,
    pub advice: fn(&World, &Rules) -> Vec<Advice>,
    /// The features whose removal viewers list, each with the words for it.
    pub gone: &'static [(&'static str, &'static str)],
    /// Whether a badge shows that its agent carries a dead person.
    pub is_dead_load: fn(&Fact) -> bool,
    /// The usual rows, and columns, of a generated world.
    pub side: i32,
    /// Generates a world in place of the town.
    pub lay_out: Option<LayOut>,
    /// Adds its features to a generated world, whichever family laid that out.
    pub add_features: fn(&mut World, &Recipe, &Rules) -> Result<(), RecipeError>,
}

pub type LayOut = fn(&Recipe, &Rules) -> Result<World, RecipeError>;

/// One family's part in one game. Whatever it does not implement, it leaves alone.
pub trait Simulator: dyn_clone::DynClone + Send + Sync {
    /// An agent has joined.
    fn equip(&mut self, _game: &mut Tracked<'_>, _agent: AgentId) {}

    /// Adds to the briefing. A whole team gets the same.
    fn brief(&self, _game: &Game, _agent: AgentId, _facts: &mut Vec<Fact>) {}

    /// Asked of every action as the round begins, other families' commands included.
    fn forbids(&self, _game: &Game, _agent: AgentId, _action: &Action) -> Option<Why> {
        None
    }

    /// Hears of each action that was not refused, before any family's command is carried out.
    fn notice(&mut self, _agent: AgentId, _action: &Action) {}

    /// A person drops in one of its features.
    fn drop_in(&mut self, game: &mut Tracked<'_>, feature: &Fact) {
        game.put(feature.clone());
    }

    /// Carries out one of its own commands, whose place may be off the map. The agent has paid
    /// `energy.action`, and the classic actions are done.
    fn obey(
        &mut self,
        _game: &mut Tracked<'_>,
        _agent: AgentId,
        _command: &Fact,
    ) -> Result<(), Why> {
        Ok(())
    }

    /// Runs the family's own processes, such as fire, once in each round after all commands.
    fn simulate(&mut self, _game: &mut Tracked<'_>) {}

    /// Adds to an agent's turn, beside its badges and the features in its sight.
    fn sense(&self, _game: &Game, _agent: AgentId, _facts: &mut Vec<Fact>) {}

    /// Strikes out those who do not hear a message. `notes` go to the agents' logs.
    fn sort_mail(
        &self,
        _game: &Game,
        _mail: &mut [Delivery<'_>],
        _notes: &mut Vec<(AgentId, String)>,
    ) {
    }

    /// The people that it has taken off the map and not yet rescued.
    fn carried(&self) -> Census {
        Census::default()
    }

    /// Whether a game with nobody left to rescue is still worth playing.
    fn offers_points(&self, _game: &Game) -> bool {
        false
    }
}

dyn_clone::clone_trait_object!(Simulator);

#[derive(Clone)]
struct NoSimulator;

impl Simulator for NoSimulator {}

impl Family {
    /// The values of the fields that a family leaves out: `..Family::DEFAULT`.
    pub const DEFAULT: Self = Self {
        name: "",
        is_on: |_| false,
        start: |_| Box::new(NoSimulator),
        features: &[],
        commands: &[],
        news: &[],
        handout: "",
        preset: "",
        world: "village",
        team: "greedy",
        // The four rules that the paper lets an instructor choose.
        varied: &[
            "communication.cost=action,free",
            "briefing.distortion_percent=5,40",
            "energy.recharge=anywhere,charging_grids",
            "rubble.max_lift=5,2",
        ],
        suits_old_clients: true,
        roles: |_| Vec::new(),
        points: |_, _| 0,
        prize: None,
        people: None,
        advice: |_, _| Vec::new(),
        gone: &[],
        is_dead_load: |_| false,
        side: 16,
        lay_out: None,
        add_features: |_, _, _| Ok(()),
    };

    /// What suits the classic game where it is scored by energy.
    const PATH: Self = Self {
        world: "terrain",
        team: "cheapest-path",
        varied: &["briefing.move_costs=true,false", "energy.upkeep=0,3"],
        ..Self::DEFAULT
    };

    pub fn feature(&self, name: &str) -> Option<&'static Feature> {
        self.features.iter().find(|feature| feature.form.name == name)
    }

    pub(crate) fn takes(&self, command: &Fact) -> bool {
        self.commands.iter().any(|form| form.name == command.name && form.check(command).is_ok())
    }
}

/// Whether this fact of a turn is not told again in the next.
pub fn is_news(fact: &Fact) -> bool {
    FAMILIES.iter().any(|family| family.news.contains(&fact.name.as_ref()))
}

impl Rules {
    /// The families that are on.
    pub fn families(&self) -> impl Iterator<Item = &'static Family> {
        FAMILIES.iter().copied().filter(|family| (family.is_on)(self))
    }

    /// Whether no family is on.
    pub fn is_classic(&self) -> bool {
        self.families().next().is_none()
    }

    /// The family whose world and team suit these rules.
    pub fn leading_family(&self) -> &'static Family {
        let classic = if self.is_path() { &Family::PATH } else { &Family::DEFAULT };
        let with_features = self.families().filter(|family| !family.features.is_empty());
        with_features.last().or(self.families().last()).unwrap_or(classic)
    }

    /// Whether the built-in team of this name is made for these rules.
    pub fn suit_team(&self, name: &str) -> bool {
        let is_its_own = |family: &Family| family.team == name;
        let is_for_families =
            name != Family::DEFAULT.team && FAMILIES.iter().copied().any(is_its_own);
        let can_play = self.families().all(|family| family.suits_old_clients) && !is_for_families;
        can_play || is_its_own(self.leading_family())
    }

    /// The commands that the families add.
    pub fn forms(&self) -> Vec<Form> {
        self.families().flat_map(|family| family.commands).copied().collect()
    }

    /// The kinds of feature that the families add.
    pub fn features(&self) -> impl Iterator<Item = &'static Feature> {
        Feature::all().filter(|kind| self.has_feature(kind.form.name))
    }

    pub fn has_feature(&self, name: &str) -> bool {
        self.families().any(|family| family.feature(name).is_some())
    }

    /// Why an agent that speaks this dialect cannot play.
    pub fn refusal_of(&self, dialect: Dialect) -> Option<String> {
        let family = self.families().find(|it| dialect.is_framed() && !it.suits_old_clients)?;
        Some(format!(
            "the {dialect} dialect has no words for the {} rules; use text or json",
            family.name
        ))
    }

    pub(crate) fn has_command(&self, command: &Fact) -> bool {
        self.families().any(|family| family.takes(command))
    }

    /// The role of each agent of a team, in order. Empty where all are alike.
    pub fn roles(&self) -> Vec<&'static str> {
        self.families().flat_map(|family| (family.roles)(self)).collect()
    }

    pub(crate) fn fixed_team_size(&self) -> Option<u32> {
        Some(limits::AGENTS.min(self.roles().len() as u32)).filter(|&agents| agents > 0)
    }
}
