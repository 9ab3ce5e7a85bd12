//! The teams, worlds and rules that a request may name: what ARES ships, and what is in the folder.

use std::path::{Path, PathBuf};

use anyhow::Result;
use ares_grader::course::{RulesInForce, Search};
use ares_kernel::{Confinement, TeamSpec};
use ares_runner::RunOptions;
use ares_wid::rules::Rules;
use serde::Deserialize;

use crate::App;
use crate::folder::Folder;
use crate::reply::{Refusal, Reply};

/// As a request names them. What is left out has the default of the command line.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Choices {
    pub teams: Vec<String>,
    pub world: Option<String>,
    pub rules: Option<String>,
}

/// Choices whose paths are known to be in the folder.
pub struct Chosen {
    pub teams: Vec<TeamSpec>,
    pub world: Option<PathBuf>,
    pub rules: Option<PathBuf>,
}

impl Choices {
    pub fn within(&self, folder: &Folder) -> Reply<Chosen> {
        let world = |name| shipped_or_file(folder, name, ares_wid::world::shipped());
        let rules = |name| shipped_or_file(folder, name, Rules::presets());
        Ok(Chosen {
            teams: self.teams.iter().map(|name| team(folder, name)).collect::<Reply<_>>()?,
            world: self.world.as_deref().map(world).transpose()?,
            rules: self.rules.as_deref().map(rules).transpose()?,
        })
    }
}

impl Chosen {
    /// Finds the rules as every command does, and names them.
    pub fn terms(
        &self,
        app: &App,
        options: &RunOptions<'_>,
    ) -> Result<(RulesInForce, Confinement)> {
        let search = Search::default().worlds(&self.world).teams(&self.teams);
        let rules = RulesInForce::find(&search, self.rules.as_deref(), &[])?;
        rules.announce(options);
        let confinement = rules.confine(app.sandboxing.clone(), &search);
        Ok((rules, confinement))
    }
}

fn team(folder: &Folder, name: &str) -> Reply<TeamSpec> {
    match TeamSpec::from(name) {
        TeamSpec::Command(_) => Err(Refusal::forbidden("The app runs no command line.")),
        TeamSpec::Path(_) => Ok(TeamSpec::Path(folder.existing(name)?)),
        built_in => Ok(built_in),
    }
}

/// As on the command line, a file wins over what is shipped under the same name.
fn shipped_or_file(
    folder: &Folder,
    name: &str,
    mut shipped: impl Iterator<Item = &'static str>,
) -> Reply<PathBuf> {
    let is_shipped = shipped.any(|known| known == name) && !Path::new(name).is_file();
    if is_shipped { Ok(name.into()) } else { folder.file(name) }
}
