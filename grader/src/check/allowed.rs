//! Holds a team to the course's languages and packages.

use anyhow::Result;
use ares_files::system::{PIP_OF_VENV, PYTHON};
use ares_kernel::Team;
use ares_wid::Setting;
use itertools::Itertools;

use super::{Kind, Report, language};
use crate::course::languages::{Import, Language, Languages, Package, PythonReport};
use crate::text::some_of;

/// What a team uses that the course does not allow, in one line that follows "it".
pub(crate) fn breach(team: &Team, allowed: &Languages) -> Option<String> {
    let used = match language::Language::of(team).name {
        language if !allowed.languages.contains(&language) => {
            format!("is written in {}", language.name())
        }
        // Sources that Python cannot read must not stop a tournament. Their games show the fault.
        Language::Python => {
            let unlisted = ask_python(team, allowed).ok()??.unlisted;
            let place = |Import { module, file, line }| format!("{module} ({file}, line {line})");
            let imports = Vec::from_iter(unlisted.into_iter().map(place));
            (!imports.is_empty()).then(|| format!("imports {}", some_of(&imports)))?
        }
        _ => return None,
    };
    Some(format!("{used}, which this course does not allow"))
}

/// `None` for a team with no files.
fn ask_python(team: &Team, allowed: &Languages) -> Result<Option<PythonReport>> {
    let (entries, words) = (team.entries(), team.words_to_run());
    let folder = entries.first().and_then(|entry| entry.parent());
    folder.map(|it| allowed.ask_python(&team.environment, Some((it, &words)))).transpose()
}

/// Ask before the team is built.
pub fn examine(team: &Team, allowed: &Languages, report: &mut Report) -> Result<()> {
    if team.entries().is_empty() {
        return Ok(());
    }
    let language = language::Language::of(team).name;
    if !allowed.languages.contains(&language) {
        let (used, allowed) = (language.name(), allowed.in_words());
        let cause =
            format!("The team is written in {used}, but this course allows only {allowed}.");
        report.problem(Kind::Language, cause, format!("Write the team in {allowed}."));
    } else if language == Language::Python
        && let Some(found) = ask_python(team, allowed)?
    {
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
