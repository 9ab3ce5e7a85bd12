//! The assignments that a course can set: their worlds, and the rules that they need.

use ares_wid::generator::{DISTRICT, PUZZLE_KINDS, TERRAIN, WORLD_KINDS};
use ares_wid::rules::{Rules, SurvivorFigure};
use ares_wid::{Problem, Setting};

/// The name of the teamwork assignment, and of its preset.
pub const TEAMWORK: &str = "teamwork";
const TOWN: &str = WORLD_KINDS[0];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Assignment {
    /// Districts, in which each agent knows what the others do not.
    #[default]
    Teamwork,
    /// Towns, and one of each puzzle.
    Puzzles,
    /// Terrains, on which one agent seeks the cheapest way to one survivor.
    Path,
    /// The same, with move costs that are hidden until they are seen.
    HiddenPath,
}

/// Each kind of world with how many there are of it. A course needs the first kind, and can do
/// without any other.
pub(super) type Kinds = Vec<(&'static str, u32)>;

pub(super) struct Contents {
    pub hidden: Kinds,
    pub practice: Kinds,
    /// The kinds that are handed out only to learn from.
    pub puzzles: Vec<&'static str>,
}

impl Assignment {
    pub const ALL: [Self; 4] = [Self::Teamwork, Self::Puzzles, Self::Path, Self::HiddenPath];

    pub fn name(self) -> &'static str {
        match self {
            Self::Teamwork => TEAMWORK,
            Self::Puzzles => "puzzles",
            Self::Path => "path",
            Self::HiddenPath => "hidden-path",
        }
    }

    /// The rules from which it starts, if those are not the built-in defaults.
    pub fn preset(self) -> Option<&'static str> {
        (self != Self::Puzzles).then_some(self.name())
    }

    /// The path assignment that these rules are made for, if they are made for one.
    pub fn path_of(rules: &Rules) -> Option<Self> {
        let form = if rules.briefing.move_costs { Self::Path } else { Self::HiddenPath };
        rules.is_path().then_some(form)
    }

    /// Whether it can take over these rules, and the curve that goes with them.
    pub fn suits(self, rules: &Rules) -> bool {
        Self::path_of(rules) == self.is_path().then_some(self)
    }

    fn is_path(self) -> bool {
        matches!(self, Self::Path | Self::HiddenPath)
    }

    /// Refuses rules under which nobody could do what it asks.
    pub(super) fn check(self, rules: &Rules) -> Result<(), Problem> {
        let Some(cause) = self.obstacle(rules) else { return Ok(()) };
        let cure = format!("change that rule, or choose another {}", Setting::Assignment);
        let cause =
            format!("the {} assignment is impossible under them: {cause}; {cure}", self.name());
        Err(Problem::new("the rules", cause))
    }

    fn obstacle(self, rules: &Rules) -> Option<&'static str> {
        let needs_talk = self == Self::Teamwork && rules.is_classic();
        Some(if !self.is_path() && rules.score.by_energy {
            "score.by_energy is on, which is for the path assignment"
        } else if needs_talk && rules.game.agents == 1 {
            "game.agents is 1, and a lone agent has nobody to work with"
        } else if needs_talk && rules.communication.max_bytes == 0 {
            "communication.max_bytes is 0, so agents cannot talk"
        } else if !self.is_path() {
            return None;
        } else if !rules.is_classic() {
            "a rule family is on"
        } else if !rules.score.by_energy {
            "score.by_energy is off, as they do not extend the preset path"
        } else if rules.game.agents > 1 {
            "game.agents is above 1, and it is for a lone agent"
        } else if rules.briefing.survivors == SurvivorFigure::Nothing {
            "briefing.survivors is \"nothing\", so the map does not show the goal"
        } else if self == Self::HiddenPath && rules.briefing.move_costs {
            "briefing.move_costs is on, so no cost is hidden"
        } else if !rules.briefing.move_costs && rules.energy.action.0 + rules.energy.upkeep.0 == 0 {
            "costs are hidden, but energy.action is 0, so an agent could observe them for nothing"
        } else {
            return None;
        })
    }

    pub(super) fn contents(self, rules: &Rules) -> Contents {
        let puzzles = PUZZLE_KINDS.iter().copied();
        let alike =
            |kinds: Kinds| Contents { hidden: kinds.clone(), practice: kinds, puzzles: Vec::new() };
        match self {
            // Only the town has the features of a rule family.
            _ if !rules.is_classic() => alike(vec![(TOWN, 6)]),
            Self::Puzzles => {
                alike([(TOWN, 3)].into_iter().chain(puzzles.map(|kind| (kind, 1))).collect())
            }
            Self::Path | Self::HiddenPath => Contents {
                hidden: vec![(TERRAIN, 10)],
                practice: vec![(TERRAIN, 6)],
                puzzles: Vec::new(),
            },
            Self::Teamwork => Contents {
                hidden: vec![(DISTRICT, 10)],
                practice: vec![(DISTRICT, 6)],
                puzzles: puzzles.collect(),
            },
        }
    }
}
