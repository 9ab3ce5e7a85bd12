//! What one game is: a world, rules and a seed, with every choice among them already made.

use std::ops::Deref;

use borsh::{BorshDeserialize, BorshSerialize};

use crate::Problem;
use crate::link::Json;
use crate::rules::Rules;
use crate::world::World;

#[derive(Clone, Debug)]
pub struct GameSpec {
    pub world_name: String,
    pub world: World,
    /// With the game's round limit and initial energy in place.
    pub rules: Rules,
    pub seed: u64,
}

/// Rules as a user chose them, before a world's own round limit and energy apply.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ChosenRules {
    pub rules: Rules,
    /// Whether the user changed `game.rounds`, which then wins over a world's own limit.
    pub fixes_rounds: bool,
    /// The same for `energy.initial`, and a world's own energy.
    pub fixes_energy: bool,
}

impl GameSpec {
    pub const DEFAULT_SEED: u64 = 1;

    /// A `seed` wins over the world's own.
    pub fn new(world_name: &str, world: World, chosen: &ChosenRules, seed: Option<u64>) -> Self {
        Self {
            world_name: world_name.to_owned(),
            rules: chosen.on(&world),
            seed: seed.or(world.seed).unwrap_or(Self::DEFAULT_SEED),
            world,
        }
    }

    /// For a world that comes from no file, under rules that leave it its own round limit and energy.
    pub fn unnamed(world: &World, rules: &Rules, seed: u64) -> Self {
        Self::new("world", world.clone(), &rules.clone().into(), Some(seed))
    }

    /// Rows and columns.
    pub fn size(&self) -> (i32, i32) {
        (self.world.rows(), self.world.cols())
    }
}

impl ChosenRules {
    /// Applies one `KEY=VALUE`.
    pub fn change(&mut self, assignment: &str) -> Result<(), Problem> {
        self.rules.assign(assignment)?;
        let key = assignment.split('=').next().unwrap_or_default();
        self.fixes_rounds |= key.trim().eq_ignore_ascii_case("game.rounds");
        self.fixes_energy |= key.trim().eq_ignore_ascii_case("energy.initial");
        Ok(())
    }

    /// The round limit on a world that has `own` as its own.
    pub fn rounds_on(&self, own: Option<u32>) -> u32 {
        own.filter(|_| !self.fixes_rounds).unwrap_or(self.game.rounds)
    }

    /// The rules of a game on `world`.
    pub fn on(&self, world: &World) -> Rules {
        let mut rules = self.rules.clone();
        rules.game.rounds = self.rounds_on(world.rounds);
        let own_energy = world.energy.filter(|_| !self.fixes_energy);
        rules.energy.initial = own_energy.unwrap_or(rules.energy.initial);
        rules
    }
}

impl From<Rules> for ChosenRules {
    fn from(rules: Rules) -> Self {
        Self { rules, fixes_rounds: false, fixes_energy: false }
    }
}

impl Deref for ChosenRules {
    type Target = Rules;

    fn deref(&self) -> &Rules {
        &self.rules
    }
}

impl BorshSerialize for GameSpec {
    fn serialize<W: std::io::Write>(&self, to: &mut W) -> std::io::Result<()> {
        (&self.world_name, &self.world, Json(&self.rules), self.seed).serialize(to)
    }
}

impl BorshDeserialize for GameSpec {
    fn deserialize_reader<R: std::io::Read>(from: &mut R) -> std::io::Result<Self> {
        let (world_name, world, Json(rules), seed) = BorshDeserialize::deserialize_reader(from)?;
        Ok(Self { world_name, world, rules, seed })
    }
}
