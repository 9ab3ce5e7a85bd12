//! The things that a user can choose, as messages name them.
//!
//! A library cannot know whether its user types flags or fills in a form. So it names a [`Setting`],
//! and the front end says once how settings are spelt.

use std::fmt;
use std::sync::OnceLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Setting {
    Add,
    Agents,
    Assignment,
    Attach,
    Baseline,
    Column,
    Config,
    CountFailures,
    Decimal,
    Dialect,
    Drop,
    DryRun,
    Environment,
    Family,
    HeadToHead,
    Install,
    KeepFiles,
    Listen,
    Logs,
    Minutes,
    Out,
    Play,
    Rules,
    Run,
    Sandbox,
    Score,
    Secret,
    Seed,
    Seeds,
    Set,
    Setup,
    Sheet,
    Team,
    Vary,
    Weight,
    Worlds,
}

static SPELLING: OnceLock<fn(Setting) -> String> = OnceLock::new();

impl Setting {
    /// Only the first call counts.
    pub fn spell_with(spelling: fn(Self) -> String) {
        let _ = SPELLING.set(spelling);
    }

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The setting with a value, such as a seed of 7.
    pub fn of(self, value: impl fmt::Display) -> String {
        format!("{self} {value}")
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match SPELLING.get() {
            Some(spell) => f.write_str(&spell(*self)),
            None => write!(f, "the setting {}", self.name()),
        }
    }
}
