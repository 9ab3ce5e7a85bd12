//! Whether a team may start warm, and with what. If in doubt, it starts cold.
//!
//! A fork server runs outside the sandbox, so nothing of the team's may decide what it runs.

use std::collections::BTreeMap;
use std::env::split_paths;
use std::path::{Component, Path, PathBuf};

use ares_files::system::RealPath;

use super::imports;
use crate::Team;
use crate::process::environment;
use crate::system::{Grant, ProcessSpec, WarmStart};
use crate::team::AEGIS_PACKAGE;

/// Python's options that change nothing about where it finds code.
const HARMLESS_OPTIONS: [&str; 3] = ["-u", "-B", "-O"];
/// With one of these, a team chooses its own version of Python.
const VERSION_FILES: [&str; 2] = [".python-version", ".tool-versions"];
/// Code is loaded from these before the server can check anything.
const CODE_PATHS: [&str; 3] = ["PYTHONPATH", "PYTHONHOME", "LD_LIBRARY_PATH"];
/// Stands for the scratch folder in a variable's value, which can hold no NUL itself.
pub const SCRATCH: &str = "\0";

/// All that makes one fork server differ from another.
#[derive(PartialEq, Eq)]
pub struct Recipe {
    pub(super) command: Vec<String>,
    pub(super) environment: BTreeMap<String, String>,
    pub(super) libraries: Vec<&'static str>,
    /// What the agents may read, but for their own files. The server loads only from there.
    pub(super) readable: Vec<PathBuf>,
}

impl Recipe {
    /// `None` if the agent of `spec` must start cold.
    pub fn of(team: &Team, spec: &ProcessSpec) -> Option<Self> {
        let copy =
            spec.copy.as_ref().filter(|_| spec.machine.warm_starts && spec.talks_on_pipes)?;
        let arguments = arguments_of_python(&spec.command)?;
        if copy.paths().any(|path| VERSION_FILES.iter().any(|name| path.ends_with(name))) {
            return None;
        }
        let mut own = Vec::from_iter(team.places().chain(team.folder()));
        own.extend(spec.agent_dir.as_deref());
        let is_apart = |path: &Path| !own.iter().any(|own| path.starts_with(own));
        let readable = spec.grants.iter().flatten().filter_map(|grant| match grant {
            Grant::Read(path) if is_apart(path) => Some(path.clone()),
            _ => None,
        });
        let recipe = Self {
            command: spec.command.clone(),
            environment: usual_variables(team, spec)?,
            libraries: imports::libraries(copy, arguments),
            readable: readable.filter(|it| !own.iter().any(|own| own.starts_with(it))).collect(),
        };
        recipe.runs_only_installed_code(is_apart).then_some(recipe)
    }

    fn runs_only_installed_code(&self, is_apart: impl Fn(&Path) -> bool) -> bool {
        let real = |path: &Path| path.real_path().unwrap_or_else(|_| path.to_owned());
        let is_readable = |path: &Path| {
            let real = real(path);
            self.readable.iter().any(|it| real.starts_with(it))
                || path.is_absolute() && !path.exists()
        };
        let places = |name: &str| self.environment.get(name).into_iter().flat_map(split_paths);
        let python = which::which_in(&self.command[0], self.environment.get("PATH"), "/");
        places("PATH").all(|folder| folder.is_absolute() && is_apart(&real(&folder)))
            && CODE_PATHS.into_iter().flat_map(places).all(|place| is_readable(&place))
            && python.is_ok_and(|python| is_readable(&python))
    }
}

/// The script or module and what follows it, if the command is plainly one of Python.
fn arguments_of_python(command: &[String]) -> Option<&[String]> {
    let (program, rest) = command.split_first()?;
    let version = program.strip_prefix("python")?;
    let options = rest.iter().take_while(|word| HARMLESS_OPTIONS.contains(&word.as_str())).count();
    let arguments = &rest[options..];
    let starts_a_team = match arguments {
        [flag, module, ..] if flag == "-m" => module == AEGIS_PACKAGE,
        [script, ..] => script.ends_with(".py") && !script.starts_with('-'),
        [] => false,
    };
    // The server's folder is empty, so such a path leads to no file.
    let stays_inside = |word: &String| {
        Path::new(word)
            .components()
            .all(|it| matches!(it, Component::Normal(_) | Component::CurDir))
    };
    let is_plain = version.chars().all(|c| c.is_ascii_digit() || c == '.');
    (is_plain && starts_a_team && arguments.iter().all(stays_inside)).then_some(arguments)
}

/// Those that the server gets. `None` if the team's command sets one of its own.
fn usual_variables(team: &Team, spec: &ProcessSpec) -> Option<BTreeMap<String, String>> {
    let usual = environment::for_agent(team, &spec.scratch, true, &spec.resources);
    let scratch = spec.scratch.to_str()?;
    let mut variables = BTreeMap::new();
    for variable @ (name, value) in &spec.environment {
        let (text_name, value) = (name.to_str()?, value.to_str()?);
        if !WarmStart::sets_late(name) {
            usual.contains(variable).then_some(())?;
            variables.insert(text_name.to_owned(), value.replace(scratch, SCRATCH));
        }
    }
    Some(variables)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_command_of_python_starts_warm() {
        for (line, is_warm) in [
            ("python3 agent.py", true),
            ("python3.12 -u src/agent.py --fast", true),
            ("python3 -m ares_aegis main.py", true),
            ("python3", false),
            ("python3 -S agent.py", false),
            ("python3 -cprint(1)#.py", false),
            ("python3 -m pip install x.py", false),
            ("python3 /class/team/agent.py", false),
            ("python3 agent.py ../other/file", false),
            ("python3-config agent.py", false),
            ("./python3 agent.py", false),
        ] {
            let command = Vec::from_iter(line.split(' ').map(str::to_owned));
            assert_eq!(arguments_of_python(&command).is_some(), is_warm, "{line}");
        }
    }
}
