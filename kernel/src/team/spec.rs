//! Teams as the command line names them.

use std::path::Path;

use ares_wid::Problem;

use super::{Home, Manifest, Team, command_for, needs};

impl Team {
    /// The two parts of `[NAME=]SPEC`.
    pub fn split_name(argument: &str) -> (Option<&str>, &str) {
        let named = argument.split_once('=').filter(|(name, _)| {
            !name.is_empty() && !name.starts_with("cmd:") && !Path::new(argument).exists()
        });
        named.map_or((None, argument), |(name, spec)| (Some(name), spec))
    }

    /// Reads `[NAME=]SPEC`. `built_in` lists the names that `builtin:` takes.
    pub fn from_spec(argument: &str, built_in: &[&str]) -> Result<Self, Problem> {
        let (given_name, spec) = Self::split_name(argument);
        let problem = |cause: String| Problem::new(format!("--team {argument}"), cause);
        let mut team = if let Some(name) = spec.strip_prefix("builtin:") {
            if !built_in.contains(&name) {
                return Err(problem(format!("the built-in teams are {}", built_in.join(", "))));
            }
            let program = crate::program::running().map_err(|error| problem(error.to_string()))?;
            let command =
                [&program.to_string_lossy(), crate::INTERNAL, "agent", name].map(str::to_owned);
            Self::new(name, Home::BuiltIn, command.into())
        } else if let Some(script) = spec.strip_prefix("cmd:") {
            if script.trim().is_empty() {
                return Err(problem("the command line is empty".to_owned()));
            }
            let folder =
                Path::new(".").canonicalize().map_err(|error| problem(error.to_string()))?;
            let name = needs::name_of(script);
            Self::new(
                name.as_deref().unwrap_or("command"),
                Home::Current(folder),
                command_for(script),
            )
        } else {
            let path =
                Path::new(spec).canonicalize().map_err(|error| match built_in.contains(&spec) {
                    true => {
                        problem(format!("there is no such folder; did you mean builtin:{spec}?"))
                    }
                    false => problem(format!(
                        "{error}; give a folder, a file, builtin:NAME or cmd:COMMAND"
                    )),
                })?;
            Self::at(&path, &Manifest::read(&path)?.unwrap_or_default().completed(&path)?)
        };
        if let Some(name) = given_name {
            name.clone_into(&mut team.name);
        }
        Ok(team)
    }

    /// Numbers the teams that would otherwise share a name, and so become one.
    pub fn tell_apart(teams: &mut [Self]) {
        for index in 1..teams.len() {
            let earlier = teams[..index].iter().map(|team| &team.name);
            teams[index].name = crate::unused_name(&teams[index].name, earlier);
        }
    }
}
