//! Everything that a tournament plays, fixed before its first game.

use std::path::PathBuf;

use ares_kernel::{Manifest, SandboxMode};
use ares_wid::limits;
use ares_wid::rules::Rules;
use ares_wid::world::World;
use serde::{Deserialize, Serialize};

use crate::submission::{Submission, hash_of};

/// Of the tournament folder as a whole.
pub const VERSION: i64 = 1;
/// Games in which the reference teams' moves are taken for comparison.
const PROBES: usize = 2;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub version: i64,
    pub engine: u32,
    pub entries: Vec<Entry>,
    pub worlds: Vec<WorldEntry>,
    pub rules: Vec<RulesEntry>,
    pub scoring: Scoring,
    pub head_to_head: bool,
    /// Whether feedback may show the worlds.
    pub reveal: bool,
    pub sandbox: SandboxMode,
    /// Folders that every build and agent may read.
    pub environment: Vec<PathBuf>,
    /// The originals of the inputs, which no build or agent may read.
    pub secrets: Vec<PathBuf>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    /// Points, as the rules count them.
    Raw,
    /// Of the points that taking everyone out alive would give.
    #[default]
    Share,
    /// Of the baseline team's points.
    Baseline,
    /// Of the points that no team can pass.
    Ceiling,
    /// Of the points that a team with full knowledge wins.
    Planner,
}

impl Scoring {
    pub fn has_yardstick(self) -> bool {
        matches!(self, Self::Ceiling | Self::Planner)
    }

    /// Whether no score can be above 1.
    pub fn is_capped(self) -> bool {
        matches!(self, Self::Share | Self::Ceiling)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub role: Role,
    #[serde(flatten)]
    pub submission: Submission,
    pub start: Start,
}

/// Only students are ranked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Student,
    Baseline,
    /// A built-in team, there to be compared with.
    Reference,
    /// The starter agent, likewise.
    Starter,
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
    /// Of its text in the native format.
    pub hash: String,
    pub weight: f64,
    /// Living or not.
    pub people: u64,
    /// By rule set, the points that rule families offer here beside rescues. Empty for none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub bonuses: Vec<u64>,
    pub rounds: Option<u32>,
    pub seeds: Vec<u64>,
    /// The ceiling's or the planner's points, by rule set and then by seed, if the scoring needs them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub yardstick: Vec<Vec<u64>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RulesEntry {
    pub name: String,
    /// Stored, so that a rule added by a later release does not rename the games.
    pub hash: String,
    pub rules: Rules,
    /// Wins over each world's own limit.
    pub rounds: Option<u32>,
}

/// One game of the plan. The numbers are positions in the plan's lists.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Slot {
    pub world: usize,
    pub rules: usize,
    /// A position in the world's seeds.
    pub seed: usize,
    /// One entry, or two in the order of their sides.
    pub entries: Vec<usize>,
    /// Played only to compare moves.
    pub is_probe: bool,
}

impl Entry {
    pub fn name(&self) -> &str {
        &self.submission.name
    }

    pub fn plays(&self) -> bool {
        matches!(self.start, Start::BuiltIn(_) | Start::Files(_))
    }

    /// Empty for a built-in team, and for a submission that was refused.
    pub fn hash(&self) -> &str {
        self.submission.hash.as_deref().unwrap_or_default()
    }
}

impl WorldEntry {
    pub(crate) fn bonuses(world: &World, rules: &[RulesEntry]) -> Vec<u64> {
        let bonuses: Vec<_> = rules.iter().map(|entry| world.bonus(&entry.rules)).collect();
        if bonuses.iter().any(|&bonus| bonus > 0) { bonuses } else { Vec::new() }
    }

    /// Seeds come from the world's own content, so they are the same for every run and every
    /// team, and cannot be guessed by anyone who lacks the world or the secret.
    pub fn draw_seeds(hash: &str, secret: u64, count: u32) -> Vec<u64> {
        let draw = |index: u32| {
            let drawn = hash_of(&["seed", hash, &secret.to_string(), &index.to_string()]);
            u64::from_str_radix(&drawn[..16], 16).unwrap_or_default() & limits::SEED
        };
        (0..count).map(draw).collect()
    }
}

impl RulesEntry {
    pub fn rounds_on(&self, world: &WorldEntry) -> u32 {
        self.rounds.or(world.rounds).unwrap_or(self.rules.game.rounds)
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
        let seeds = self.worlds.first().map_or(0, |world| world.seeds.len());
        if seeds == 0
            || self.rules.is_empty()
            || self.worlds.iter().any(|world| world.seeds.len() != seeds)
        {
            return Err("it needs rules, and worlds that all have the same number of seeds");
        }
        let is_measured = |WorldEntry { yardstick, .. }: &WorldEntry| {
            yardstick.len() == self.rules.len() && yardstick.iter().all(|row| row.len() == seeds)
        };
        if self.scoring.has_yardstick() && !self.worlds.iter().all(is_measured) {
            return Err("its scoring needs a yardstick for each world, rule set and seed");
        }
        Ok(())
    }

    /// For a game in which everything is won and no agent lost.
    pub fn most_points(&self, world: usize, rules: usize) -> f64 {
        let WorldEntry { people, bonuses, .. } = &self.worlds[world];
        self.rules[rules].rules.most_points(*people) + *bonuses.get(rules).unwrap_or(&0) as f64
    }

    pub fn students(&self) -> impl Iterator<Item = (usize, &Entry)> {
        self.entries.iter().enumerate().filter(|(_, entry)| entry.role == Role::Student)
    }

    /// Every game, in the order of playing: seed by seed, so that a partial run is still even.
    pub fn slots(&self) -> Vec<Slot> {
        let playing = |wanted: &dyn Fn(Role) -> bool| -> Vec<usize> {
            let is_wanted =
                |&index: &usize| self.entries[index].plays() && wanted(self.entries[index].role);
            (0..self.entries.len()).filter(is_wanted).collect()
        };
        let students = playing(&|role| role == Role::Student);
        let alone = |role| role == Role::Baseline || (role == Role::Student && !self.head_to_head);
        let mut lineups: Vec<_> = playing(&alone).into_iter().map(|entry| vec![entry]).collect();
        for &first in students.iter().filter(|_| self.head_to_head) {
            lineups.extend(
                students
                    .iter()
                    .filter(|&&second| second != first)
                    .map(|&second| vec![first, second]),
            );
        }
        let probed = if students.is_empty() { Vec::new() } else { playing(&|role| !alone(role)) };

        let mut slots = Vec::new();
        let seeds = self.worlds.first().map_or(0, |world| world.seeds.len());
        for (seed, world) in
            (0..seeds).flat_map(|seed| (0..self.worlds.len()).map(move |world| (seed, world)))
        {
            for rules in 0..self.rules.len() {
                let slot = |entries, is_probe| Slot { world, rules, seed, entries, is_probe };
                slots.extend(lineups.iter().map(|lineup| slot(lineup.clone(), false)));
                if (seed, rules) == (0, 0) && world < PROBES {
                    slots.extend(probed.iter().map(|&entry| slot(vec![entry], true)));
                }
            }
        }
        slots
    }

    pub fn seed(&self, slot: &Slot) -> u64 {
        self.worlds[slot.world].seeds[slot.seed]
    }

    pub fn describe(&self, slot: &Slot) -> String {
        let names: Vec<_> = slot.entries.iter().map(|&entry| self.entries[entry].name()).collect();
        let (world, rules) = (&self.worlds[slot.world].name, &self.rules[slot.rules].name);
        format!("{} on {world} under {rules}, seed {}", names.join(" against "), self.seed(slot))
    }

    /// Names what an entry is built from: its files, its commands and the course's environment.
    pub fn build_key(&self, entry: &Entry) -> String {
        let how = match &entry.start {
            Start::Files(Manifest { run, build, dialect }) => {
                [run.as_deref(), build.as_deref(), dialect.map(|dialect| dialect.name())]
                    .map(Option::unwrap_or_default)
            }
            Start::BuiltIn(name) => [name, "", ""],
            Start::Failed(_) | Start::Held(_) => [""; 3],
        };
        let environment: Vec<_> =
            self.environment.iter().map(|path| path.to_string_lossy()).collect();
        let unconfined = if self.sandbox == SandboxMode::Off { "unconfined" } else { "" };
        hash_of(&[entry.hash(), how[0], how[1], how[2], &environment.join("\0"), unconfined])[..24]
            .to_owned()
    }

    /// Names all that a game's result depends on, so a change plays again just the games it touches.
    pub fn game_key(&self, slot: &Slot) -> String {
        let (engine, seed) = (self.engine.to_string(), self.seed(slot).to_string());
        let mut parts = vec![
            engine,
            seed,
            self.worlds[slot.world].hash.clone(),
            self.rules[slot.rules].hash.clone(),
        ];
        for entry in slot.entries.iter().map(|&entry| &self.entries[entry]) {
            parts.extend([entry.name().to_owned(), self.build_key(entry)]);
        }
        hash_of(&parts.iter().map(String::as_str).collect::<Vec<_>>())[..24].to_owned()
    }
}
