//! Makes sure, before any game, that this machine has what the course promised its students.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use ares_kernel::{Team, Toolchain, find_program, find_program_in};
use ares_runner::RunOptions;
use ares_wid::{Problem, Setting};

use crate::course::languages::{Language, Languages, Package};
use crate::course::shown;
use crate::settings::Settings;

/// The course's own Python environment, beside its `tournament.toml`.
const VENV: &str = "venv";

/// Adds the course's venv to the `settings`, if there is one. `install` makes it.
pub fn languages(settings: &mut Settings, install: bool, options: &RunOptions<'_>) -> Result<()> {
    let rules = settings.rules.first().map(|file| shown(file));
    let Some(stated) = rules.as_deref().map(Languages::beside).transpose()?.flatten() else {
        let cause = format!("no {} lies beside the rules", Languages::FILE);
        return if install { Err(Problem::new(Setting::Install, cause).into()) } else { Ok(()) };
    };
    if !stated.python_packages.is_empty() {
        let venv = settings.file.as_ref().unwrap_or(&settings.rules[0]).with_file_name(VENV);
        if install {
            options.note(format!("installing the course's packages in {}", shown(&venv).display()));
            make_venv(&venv, &stated.python_packages)?;
        }
        let has_python =
            settings.environment.iter().any(|it| find_program_in(it, "python3").is_some());
        if (install || !has_python) && venv.join("pyvenv.cfg").is_file() {
            settings.environment.retain(|folder| *folder != venv);
            settings.environment.insert(0, venv);
        }
        let missing = stated.ask_python(&settings.environment, None)?.missing;
        if !missing.is_empty() {
            let cause = format!(
                "the course allows {}, which the agents' Python lacks; add {} to get that with \
                 pip, or name a venv that has it with {}",
                missing.join(", "),
                Setting::Install,
                Setting::Environment
            );
            bail!(Problem::new(Languages::FILE, cause));
        }
    }
    // Only a warning, since a class may not use every language, and a team that does is held.
    let lacks = stated.languages.iter().filter_map(|&language| {
        let (name, lack) = (language.name(), lack(language, settings)?);
        Some(format!("the course allows {name}, but {lack}"))
    });
    options.warn(lacks);
    Ok(())
}

fn lack(language: Language, settings: &Settings) -> Option<String> {
    let mut user = Team::without_files(&language.programs().join("; "));
    user.environment.clone_from(&settings.environment);
    let Some(program) = user.missing_program() else { return user.outdated_language() };
    let toolchain = Toolchain::ALL.into_iter().find(|it| Some(it.starter) == language.starter());
    let wanted = toolchain.map_or(language.name().to_owned(), |it| it.wanted());
    Some(format!("this machine lacks {program}; install {wanted}"))
}

fn make_venv(venv: &Path, packages: &[Package]) -> Result<()> {
    if find_program_in(venv, "pip").is_none() {
        let python =
            find_program("python3").context("cannot start python3: it is not installed")?;
        run(Command::new(python).args(["-I", "-m", "venv"]).arg(venv))?;
    }
    let python = find_program_in(venv, "python3");
    let mut pip =
        Command::new(python.with_context(|| format!("{} has no Python", venv.display()))?);
    run(pip.args(["-I", "-m", "pip", "install"]).args(packages.iter().map(Package::as_str)))
}

fn run(command: &mut Command) -> Result<()> {
    let said = command.stdin(Stdio::null()).output().context("cannot start python3")?;
    // `venv` tells of a missing `ensurepip` on standard output.
    let errors = if said.stderr.is_empty() { &said.stdout } else { &said.stderr };
    let errors = String::from_utf8_lossy(errors);
    ensure!(said.status.success(), "cannot install the course's packages:\n{}", errors.trim());
    Ok(())
}
