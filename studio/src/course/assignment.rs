//! The assignments that a course can set: their worlds, and the rules that they need.

use ares_wid::generator::{DISTRICT, PUZZLE_KINDS, WORLD_KINDS};
use ares_wid::rules::Rules;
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
    pub const ALL: [Self; 2] = [Self::Teamwork, Self::Puzzles];

    pub fn name(self) -> &'static str {
        match self {
            Self::Teamwork => TEAMWORK,
            Self::Puzzles => "puzzles",
        }
    }

    /// The rules from which it starts, if those are not the built-in defaults.
    pub fn preset(self) -> Option<&'static str> {
        (self == Self::Teamwork).then_some(TEAMWORK)
    }

    /// Refuses rules under which nobody could do what it asks.
    pub(super) fn check(self, rules: &Rules) -> Result<(), Problem> {
        if self != Self::Teamwork || !rules.is_classic() {
            return Ok(());
        }
        let cause = match (rules.game.agents, rules.communication.max_bytes) {
            (1, _) => "game.agents is 1, and a lone agent has nobody to work with",
            (_, 0) => "communication.max_bytes is 0, so agents cannot talk",
            _ => return Ok(()),
        };
        let cure = format!("change that rule, or choose another {}", Setting::Assignment);
        let cause = format!("the teamwork assignment is impossible under them: {cause}; {cure}");
        Err(Problem::new("the rules", cause))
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
            Self::Teamwork => Contents {
                hidden: vec![(DISTRICT, 10)],
                practice: vec![(DISTRICT, 6)],
                puzzles: puzzles.collect(),
            },
        }
    }
}
