//! Holds a team to the course's languages and packages.

use anyhow::Result;
use ares_files::system::{PIP_OF_VENV, PYTHON};
use ares_kernel::Team;
use ares_wid::Setting;
use itertools::Itertools;

use super::{Kind, Report, language};
use crate::course::languages::{Import, Language, Languages, Package};

/// Ask before the team is built.
pub fn examine(team: &Team, allowed: &Languages, report: &mut Report) -> Result<()> {
    let entries = team.entries();
    let Some(folder) = entries.first().and_then(|entry| entry.parent()) else { return Ok(()) };
    let language = language::Language::of(team).name;
    if !allowed.languages.contains(&language) {
        let (used, allowed) = (language.name(), allowed.in_words());
        let cause =
            format!("The team is written in {used}, but this course allows only {allowed}.");
        report.problem(Kind::Language, cause, format!("Write the team in {allowed}."));
    } else if language == Language::Python {
        let found = allowed.ask_python(&team.environment, Some((folder, &team.words_to_run())))?;
        if !found.missing.is_empty() {
            report.note(
                Kind::Package,
                format!("This Python lacks the course's {}.", found.missing.join(", ")),
                format!(
                    "If the team uses that, run `{PYTHON} -m venv venv` and `{PIP_OF_VENV} install {}`, \
                     and add {} venv.",
                    found.missing.join(" "),
                    Setting::Environment
                ),
            );
        }
        if !found.unlisted.is_empty() {
            let shown =
                |Import { module, file, line }: &Import| format!("\n| {file}:{line}: {module}");
            let imports = String::from_iter(found.unlisted.iter().map(shown));
            let packages = allowed.python_packages.iter().map(Package::as_str);
            let usable = ["Python's standard library"].into_iter().chain(packages).join(", ");
            report.problem(
                Kind::Package,
                format!(
                    "The team imports what is neither one of its files nor listed in {}:{imports}",
                    Languages::FILE
                ),
                format!(
                    "If it is your own file, add it to what you hand in. If it is a package, do \
                     without it, or ask your instructor to list it. You may use: {usable}."
                ),
            );
        }
    }
    Ok(())
}
