//! The worlds and the rules that a user chose, and the game that each seed gives.

use std::path::{Path, PathBuf};

use ares_files::load;
use ares_grader::course::{RulesInForce, Search};
use ares_kernel::TeamSpec;
use ares_protocol::AgentId;
use ares_wid::generator::{self, Recipe, WORLD_KINDS};
use ares_wid::rules::Rules;
use ares_wid::world::{ParsedWorld, World};
use ares_wid::{ChosenRules, GameSpec, limits};
use pyo3::prelude::*;

use crate::error::{Error, Result};

const TOWN: &str = WORLD_KINDS[0];

/// One entry of the option `world`.
#[derive(FromPyObject)]
pub enum WorldChoice {
    /// A world's text, a path or a name.
    Written(String),
    Kind(Kind),
}

/// The Python class of this name.
#[derive(Default, FromPyObject)]
pub struct Kind {
    name: String,
    rows: Option<i32>,
    cols: Option<i32>,
    survivors: Option<u32>,
    fire: Option<u32>,
    killer: Option<u32>,
    charging: Option<u32>,
    max_lift: Option<u32>,
}

enum WorldSource {
    Fixed { name: String, world: World },
    Town(Recipe),
    Generated(String),
}

#[pyclass(frozen, module = "ares_gym._native")]
pub struct Games {
    sources: Vec<WorldSource>,
    pub rules: ChosenRules,
    /// What `ares run` would warn of.
    #[pyo3(get)]
    warnings: Vec<String>,
}

#[pymethods]
impl Games {
    /// Takes the same defaults as `ares run`: the rules of the course that the worlds, the `team`
    /// or the current folder belong to, and its first practice world. Each of `set` is `KEY=VALUE`.
    #[new]
    #[pyo3(signature = (worlds, rules, set, team))]
    pub fn new(
        mut worlds: Vec<WorldChoice>,
        rules: Option<PathBuf>,
        set: Vec<String>,
        team: Option<PathBuf>,
    ) -> Result<Self> {
        let paths = worlds.iter().filter_map(|world| match world {
            WorldChoice::Written(text) if !text.contains('\n') => Some(text),
            _ => None,
        });
        let search = Search::default().worlds(paths).teams(&team.map(TeamSpec::Path));
        let found = RulesInForce::find(&search, rules.as_deref(), &set)?;
        let mut games = Self { sources: Vec::new(), rules: found.rules, warnings: found.warnings };
        if worlds.is_empty() {
            let first = found.course.and_then(|course| course.practice_worlds().into_iter().next());
            worlds.extend(first.map(|file| WorldChoice::Written(file.display().to_string())));
        }
        if worlds.is_empty() {
            let suited = ParsedWorld::shipped(games.rules.leading_family().world);
            games.add_parsed(suited.expect("each family names a shipped world"));
        }
        for world in worlds {
            match world {
                WorldChoice::Written(text) => games.add_written(text)?,
                WorldChoice::Kind(kind) => games.add_kind(kind)?,
            }
        }
        Ok(games)
    }
}

impl Games {
    pub fn spec(&self, seed: u64) -> Result<GameSpec> {
        // No agent has the id 0, so this draw is like no other in the game.
        let draw = ares_wid::agent_seed(seed, AgentId(0)) as usize;
        let (name, world) = self.sources[draw % self.sources.len()].world(seed, &self.rules)?;
        Ok(GameSpec::new(name, world, &self.rules, Some(seed)))
    }

    /// The most rows, and the most columns, of any of the worlds.
    pub fn largest_size(&self) -> (i32, i32) {
        let sizes = self.sources.iter().map(|source| source.largest_size(&self.rules));
        sizes.fold((0, 0), |most, size| (most.0.max(size.0), most.1.max(size.1)))
    }

    pub fn check_room_for(&self, agents: usize) -> Result<()> {
        if agents > limits::AGENTS as usize {
            let cause = format!("{agents} agents are more than the limit of {}", limits::AGENTS);
            return Err(Error::Invalid(cause));
        }
        for (rows, cols) in self.sources.iter().map(|source| source.largest_size(&self.rules)) {
            limits::check_briefings(agents as u64, rows, cols)?;
        }
        Ok(())
    }

    fn add_written(&mut self, text: String) -> Result<()> {
        if text.contains('\n') {
            self.add_parsed(ParsedWorld::from_bytes("world", text.as_bytes())?);
            return Ok(());
        }
        let is_taken = Path::new(&text).exists() || ParsedWorld::shipped(&text).is_some();
        if !is_taken && WORLD_KINDS.contains(&text.as_str()) {
            return self.add_kind(Kind { name: text, ..Kind::default() });
        }
        for file in load::world_files(&[text.into()])? {
            let parsed = load::world(&file).map_err(|mut problem| {
                if !file.exists() {
                    problem.cause += "; town and district are generated afresh";
                }
                problem
            })?;
            self.add_parsed(parsed);
        }
        Ok(())
    }

    fn add_parsed(&mut self, parsed: ParsedWorld) {
        self.warnings.extend(parsed.advice_under(&self.rules).iter().map(ToString::to_string));
        self.sources.push(WorldSource::Fixed { name: parsed.name(), world: parsed.world });
    }

    fn add_kind(&mut self, kind: Kind) -> Result<()> {
        let usual = Recipe::suiting(&self.rules);
        let recipe = Recipe {
            rows: kind.rows.unwrap_or(usual.rows),
            cols: kind.cols.unwrap_or(usual.cols),
            fire: kind.fire,
            killer: kind.killer,
            charging: kind.charging,
            survivors: kind.survivors,
            max_lift: kind.max_lift.unwrap_or(usual.max_lift),
            seed: usual.seed,
        };
        let is_shaped = recipe != usual;
        let source = match kind.name.as_str() {
            TOWN => WorldSource::Town(recipe),
            name if is_shaped && WORLD_KINDS.contains(&name) => {
                let cause = format!("only a town takes a size and amounts, and {name} takes none");
                return Err(Error::Invalid(cause));
            }
            _ => WorldSource::Generated(kind.name),
        };
        // A mistake should show now, and not at some later reset.
        source.world(GameSpec::DEFAULT_SEED, &self.rules)?;
        self.sources.push(source);
        Ok(())
    }
}

impl WorldSource {
    fn world(&self, seed: u64, rules: &Rules) -> Result<(&str, World)> {
        Ok(match self {
            Self::Fixed { name, world } => (name, world.clone()),
            Self::Town(recipe) => {
                (TOWN, generator::generate_for(&Recipe { seed, ..*recipe }, rules)?)
            }
            Self::Generated(kind) => (kind, generator::of_kind(kind, seed, rules)?),
        })
    }

    fn largest_size(&self, rules: &Rules) -> (i32, i32) {
        match self {
            Self::Fixed { world, .. } => (world.rows(), world.cols()),
            Self::Town(recipe) => (recipe.rows, recipe.cols),
            Self::Generated(kind) => {
                let side = generator::longest_side(kind, rules);
                (side, side)
            }
        }
    }
}

/// The seed of the episode after the one with `seed`. The steps visit every seed before one repeats.
pub fn next_seed(seed: u64) -> u64 {
    seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407)
        & limits::SEED
}
