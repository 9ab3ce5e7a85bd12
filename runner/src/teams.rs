//! Opens the teams that a user names.

use ares_kernel::{Confinement, NamedSpec, Team, TeamSpec};
use ares_wid::rules::Rules;
use ares_wid::{Problem, Setting};

/// The built-in team that suits the rules.
pub fn default_for(rules: &Rules) -> TeamSpec {
    TeamSpec::BuiltIn(rules.leading_family().team.to_owned())
}

pub fn open(spec: &TeamSpec) -> Result<Team, Problem> {
    Team::open(spec, ares_teams::NAMES, &spec.to_string())
}

/// The teams get different names, and the course's environment.
pub fn open_all(specs: &[NamedSpec], confinement: &Confinement) -> Result<Vec<Team>, Problem> {
    let mut teams = Vec::new();
    for named in specs {
        let mut team = Team::open(&named.spec, ares_teams::NAMES, &Setting::Team.of(named))?;
        team.name = named.name.clone().unwrap_or(team.name);
        team.environment.clone_from(&confinement.environment);
        teams.push(team);
    }
    Team::tell_apart(&mut teams);
    Ok(teams)
}
