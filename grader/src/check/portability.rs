//! Warns of what works on the student's computer and not on the grader's, which runs Linux.

use std::path::Path;

use ares_kernel::Unportable;

use super::{Kind, Report};

pub fn examine(team: &Path, report: &mut Report) {
    for found in Unportable::find_in(team) {
        let (cause, cure) = wording(&found);
        // The others may lie in code that never runs.
        match found {
            Unportable::WindowsProgram { .. } => report.problem(Kind::Portability, cause, cure),
            _ => report.note(Kind::Portability, cause, cure),
        }
    }
}

fn wording(found: &Unportable) -> (String, &'static str) {
    match found {
        Unportable::Misspelt { place, written, right } => (
            format!("{place} names {written}, but on the Linux grader that file is {right}."),
            "ARES corrects this name. To be safe, write each path with / and in the file's own \
             letter case.",
        ),
        Unportable::Misnamed { stored, wanted } => (
            format!("The file {stored} is needed as {wanted}. On the Linux grader, these differ."),
            "ARES corrects this name. To be safe, rename the file, and mind the letter case.",
        ),
        Unportable::MisspeltPart { place, written, right } => (
            format!("{place} names {written}, but the team has {right}."),
            "If that is part of a path, write it in the same letter case. Otherwise the Linux \
             grader will not find the file.",
        ),
        Unportable::Backslash { place } => (
            format!("{place} has a path with \\, which the Linux grader will not find."),
            "Write / between folders. It works on Windows too.",
        ),
        Unportable::OwnComputer { place, path } => (
            format!("{place} names {path}, which the Linux grader does not have."),
            "Put the file in the team's folder, and name it from there.",
        ),
        Unportable::WindowsOnly { place, name } => (
            format!("{place} uses {name}, which only Windows has."),
            "Do without it, because the grader runs Linux.",
        ),
        Unportable::ForeignLibrary { file } => (
            format!(
                "{file} was compiled for Windows or macOS, so the Linux grader cannot load it."
            ),
            "If the team needs it, hand in its sources with a build command.",
        ),
        Unportable::WindowsProgram { program } => (
            format!(
                "{program} runs only on Windows, so the Linux grader would not start this team."
            ),
            "In agent.toml, give the commands that build and start the sources, such as: run = \
             \"python3 agent.py\"",
        ),
    }
}
