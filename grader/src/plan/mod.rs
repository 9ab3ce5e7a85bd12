//! Everything that a tournament plays, fixed before its first game.

mod curve;
mod keys;
mod rules_hash;
mod scoring;
mod slots;
mod start;

use ares_kernel::{Confinement, Manifest};
use ares_runner::Hold;
use ares_wid::ChosenRules;
use ares_wid::replay::Reader;
use ares_wid::rules::Rules;
use ares_wid::world::World;
use serde::{Deserialize, Serialize};

use crate::hash::hash_of;
use crate::submission::{Submission, name_and_id};
pub(crate) use curve::sentences;
pub use curve::{CURVE_FILE, Curve, FULL_MARK, Level, built_in};
pub use keys::draw_seeds;
pub use scoring::Scoring;
pub use slots::Slot;
pub(crate) use start::StartOverrides;

/// The version of the tournament folder as a whole. Version 2 added checksums, backups, failures and holds.
pub const VERSION: i64 = 2;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub version: i64,
    pub engine: u32,
    pub entries: Vec<Entry>,
    pub worlds: Vec<WorldEntry>,
    pub rules: Vec<RulesEntry>,
    pub scoring: Scoring,
    /// The course's. Each team that it names is an entry.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub curve: Option<Curve>,
    pub head_to_head: bool,
    /// Whether feedback may show the worlds.
    pub reveal: bool,
    /// The teams that are not held when they fail, whatever the cause may be.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub count_failures: Vec<String>,
    /// It hides the originals of the inputs.
    #[serde(flatten)]
    pub confinement: Confinement,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    #[serde(rename = "role")]
    pub kind: EntryKind,
    #[serde(flatten)]
    pub submission: Submission,
    pub start: Start,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hold: Option<Hold>,
    /// What it uses that the course does not allow, in words that follow "it".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub breach: Option<String>,
}

/// Only students are ranked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum EntryKind {
    Student,
    Baseline,
    /// A built-in team that the curve names, unless it is the baseline too.
    Anchor,
    /// Plans of release 0.1.0 also list the built-in teams and the starter. These never play.
    #[serde(alias = "starter")]
    Reference,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Start {
    BuiltIn(String),
    Files(Manifest),
    /// It cannot play, through its own fault, and scores 0.
    Failed(String),
    /// It cannot play on this machine, through no fault of its own, and gets no mark.
    Held(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WorldEntry {
    pub name: String,
    /// The hash of its name and its text in the native format.
    pub hash: String,
    pub weight: f64,
    /// How many people the world has, living or not.
    pub people: u64,
    /// By rule set, the points that rule families offer here beside rescues. Empty for none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub bonuses: Vec<u64>,
    pub rounds: Option<u32>,
    pub seeds: Vec<u64>,
    /// The ceiling's or the planner's points, by rule set and then by seed, if the scoring needs them.
    #[serde(default, skip_serializing_if = "Vec::is_empty", rename = "yardstick")]
    pub reference_points: Vec<Vec<u64>>,
    /// Stored, so that a later release's advice changes no old standings.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RulesEntry {
    pub name: String,
    /// Part of the name of each game that is played under them.
    pub hash: String,
    pub rules: Rules,
    /// Wins over each world's own limit.
    pub rounds: Option<u32>,
    /// Whether `energy.initial` wins over each world's own energy.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub fixes_energy: bool,
}

impl Entry {
    pub fn name(&self) -> &str {
        &self.submission.name
    }

    /// Whether that is its name, with or without the id that a course system adds.
    pub(crate) fn is_called(&self, name: &str) -> bool {
        self.name() == name || name_and_id(self.name()).is_some_and(|(short, _)| short == name)
    }

    /// Why it cannot play, if it cannot.
    pub fn why_absent(&self) -> Option<&str> {
        match &self.start {
            Start::Failed(reason) | Start::Held(reason) => Some(reason),
            Start::BuiltIn(_) | Start::Files(_) => self.hold.as_ref().map(|hold| &*hold.reason),
        }
    }

    pub fn plays(&self) -> bool {
        self.why_absent().is_none()
    }

    pub(crate) fn needs_build(&self) -> bool {
        matches!(self.start, Start::Files(Manifest { build: Some(_), .. }))
    }

    /// Whether the folder keeps its files, under their hash.
    pub(crate) fn has_copy(&self) -> bool {
        self.kind != EntryKind::Reference && !self.hash().is_empty()
    }

    pub fn is_held(&self) -> bool {
        matches!(self.start, Start::Held(_)) || self.hold.is_some()
    }

    /// Empty for a built-in team, and for a submission that was refused.
    pub fn hash(&self) -> &str {
        self.submission.hash.as_deref().unwrap_or_default()
    }
}

impl WorldEntry {
    /// Whether `text` is this world in the native format.
    pub(crate) fn has_text(&self, text: &str) -> bool {
        hash_of(&[&self.name, text]) == self.hash
    }

    pub(crate) fn bonuses(world: &World, rules: &[RulesEntry]) -> Vec<u64> {
        let bonuses: Vec<_> = rules.iter().map(|entry| world.bonus(&entry.rules)).collect();
        if bonuses.iter().any(|&bonus| bonus > 0) { bonuses } else { Vec::new() }
    }
}

impl RulesEntry {
    pub fn chosen(&self) -> ChosenRules {
        let (fixes_rounds, fixes_energy) = (self.rounds.is_some(), self.fixes_energy);
        ChosenRules { rules: self.rules.clone(), fixes_rounds, fixes_energy }
    }

    pub(crate) fn were_played_in(&self, replay: &Reader) -> bool {
        replay.header.rules == self.chosen().on(&replay.world)
    }

    pub fn rounds_on(&self, world: &WorldEntry) -> u32 {
        self.chosen().rounds_on(world.rounds)
    }

    /// All the CPU that one team may use in one game.
    pub fn most_cpu_ms(&self, world: &WorldEntry) -> f64 {
        let Rules { game, turn, .. } = &self.rules;
        let turns = f64::from(self.rounds_on(world)) * f64::from(turn.cpu_ms);
        f64::from(game.agents) * (f64::from(turn.startup_ms + turn.bank_ms) + turns)
    }
}

impl Plan {
    /// What the rest of the grader relies on in a plan that was read from a file.
    pub(crate) fn check(&self) -> Result<(), &'static str> {
        let seeds = self.seeds_per_world();
        if seeds == 0
            || self.rules.is_empty()
            || self.worlds.iter().any(|world| world.seeds.len() != seeds)
        {
            return Err("it needs rules, and worlds that all have the same number of seeds");
        }
        let is_hex = |hash: &str| hash.bytes().all(|byte| byte.is_ascii_hexdigit());
        if self.worlds.iter().any(|world| world.name.contains('/') || !is_hex(&world.hash))
            || self.entries.iter().any(|entry| !is_hex(entry.hash()))
        {
            return Err("one of its hashes or names of worlds is no name of a file");
        }
        let is_measured = |WorldEntry { reference_points, .. }: &WorldEntry| {
            reference_points.len() == self.rules.len()
                && reference_points.iter().all(|row| row.len() == seeds)
        };
        if self.scoring.has_reference_points() && !self.worlds.iter().all(is_measured) {
            return Err(
                "its scoring needs the ceiling's or the planner's points for each world, rule set and seed",
            );
        }
        Ok(())
    }

    pub(crate) fn counts_failures_of(&self, entry: &Entry) -> bool {
        self.count_failures.iter().any(|name| entry.is_called(name))
    }

    /// A warning for each team that uses what the course does not allow.
    pub(crate) fn breaches(&self) -> impl Iterator<Item = String> {
        self.students().filter_map(|(_, entry)| {
            let (name, breach) = (entry.name(), entry.breach.as_ref()?);
            Some(format!("{name} {breach}; no mark is changed for that, so judge it yourself"))
        })
    }

    /// Each run begins with this, so that it tries the held teams again.
    pub(crate) fn release_holds(&mut self) {
        for entry in &mut self.entries {
            entry.hold = None;
        }
    }

    pub fn seeds_per_world(&self) -> usize {
        self.worlds.first().map_or(0, |world| world.seeds.len())
    }

    pub fn baseline(&self) -> Option<usize> {
        self.entries.iter().position(|entry| entry.kind == EntryKind::Baseline)
    }

    /// The entry of each team that the curve names, with its mark.
    pub fn anchors(&self) -> impl Iterator<Item = (usize, f64)> {
        self.curve.iter().flat_map(Curve::anchors).filter_map(|(name, mark)| {
            let is_it = |entry: &Entry| entry.kind != EntryKind::Student && entry.name() == name;
            Some((self.entries.iter().position(is_it)?, mark))
        })
    }

    /// The points of a game in which everything is won and no agent lost.
    pub fn most_points(&self, world: usize, rules: usize) -> f64 {
        let WorldEntry { people, bonuses, .. } = &self.worlds[world];
        self.rules[rules].rules.most_points(*people) + *bonuses.get(rules).unwrap_or(&0) as f64
    }

    pub fn students(&self) -> impl Iterator<Item = (usize, &Entry)> {
        self.entries.iter().enumerate().filter(|(_, entry)| entry.kind == EntryKind::Student)
    }
}
