//! Finds how to start a team that has no `run` command. Where two ways are plausible, it says so.

use std::io::Read;
use std::path::Path;
use std::{fs, slice};

use super::files::{self, File, HEADERS};
use super::{c, cargo, java};

const INTERPRETERS: [(&str, &str); 6] = [
    ("py", "python3"),
    ("sh", "sh"),
    ("js", "node"),
    ("mjs", "node"),
    ("cjs", "node"),
    ("jar", "java -jar"),
];
/// Names that mark an entry point, whatever the ending.
pub const OBVIOUS: [&str; 3] = ["run", "agent", "main"];
/// Scripts that build a team and do not start it.
const BUILD_SCRIPTS: [&str; 3] = ["gradlew", "mvnw", "configure"];
const SDKS: [&str; 2] = ["ares.py", "ares.mjs"];
/// The endings of files that are surely no program.
const DOCUMENTS: [&str; 17] = [
    "", "pdf", "doc", "docx", "odt", "rtf", "txt", "md", "tex", "html", "pptx", "png", "jpg",
    "jpeg", "csv", "toml", "ares",
];
const CURE: &str = "add an agent.toml with a line such as: run = \"python3 agent.py\"";

/// Why nothing starts a team, with the cure.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoStart {
    #[error("it has no program to start; {CURE}")]
    NoProgram,
    /// It may well work, once somebody says how it starts.
    #[error("{0}")]
    Unclear(String),
}

pub struct Commands {
    pub run: String,
    pub build: Option<String>,
}

pub fn is_source(file: &Path) -> bool {
    let ending = files::ending(&file.to_string_lossy());
    ending == "jar" || (files::is_source_ending(&ending) && !HEADERS.contains(&&*ending))
}

/// What follows `#!` on a script's first line.
pub fn interpreter(file: &Path) -> Option<String> {
    let mut start = Vec::new();
    fs::File::open(file).ok()?.take(256).read_to_end(&mut start).ok()?;
    Some(files::decode(&start).lines().next()?.strip_prefix("#!")?.trim().to_owned())
}

/// `files` are those of the folder or the single file `team`.
pub fn find(team: &Path, files: &[File]) -> Result<Commands, NoStart> {
    let java = java::Project::of(files);
    if !team.is_dir() {
        let unknown = "it is neither a program nor a source file that ARES knows; use cmd:COMMAND or an agent.toml";
        let file = files.iter().find(|file| team.file_name() == Some(file.stored_path.as_ref()));
        let commands = file.and_then(|file| commands(file, slice::from_ref(file), &java));
        return commands.ok_or(NoStart::Unclear(unknown.to_owned()));
    }
    let is_script = |file: &&File| {
        let is_bare =
            !file.name().contains('.') && (file.is_executable || file.text.starts_with("#!"));
        let is_known = interpreter_for(file).is_some() || file.has_ending(&["rs"]) || is_bare;
        let is_in_sight =
            file.folder().is_empty() || (file.folder() == "src" && is_named(file, &OBVIOUS));
        is_known && is_in_sight && !BUILD_SCRIPTS.contains(&file.name())
    };
    let mut programs = Vec::from_iter(files.iter().filter(is_script));
    programs.extend(java.mains().iter().map(|unit| unit.file).chain(c::mains(files)));
    programs.sort_by_key(|file| &file.path);
    if programs.len() > 1 {
        programs.retain(|file| !SDKS.contains(&file.name()));
    }
    // What was built from a source is no rival to it, and may be stale.
    let is_compiled = |file: &&File| file.has_ending(&["java", "rs"]) || c::is_source(file);
    let sources = Vec::from_iter(programs.iter().copied().filter(is_compiled));
    programs.retain(|file| {
        let is_binary = file.text.is_empty() && !file.name().contains('.');
        !is_binary || !sources.iter().any(|source| source.stem().eq_ignore_ascii_case(file.name()))
    });

    let those = |test: &dyn Fn(&File) -> bool| -> Vec<_> {
        programs.iter().copied().filter(|file| test(file)).collect()
    };
    let at_top = those(&|file| file.folder().is_empty());
    let named_at_top = |stems| those(&|file| file.folder().is_empty() && is_named(file, stems));
    if named_at_top(&OBVIOUS[..]).iter().all(|file| file.has_ending(&["rs"]))
        && let Some((run, build)) = cargo::commands(files)
    {
        return Ok(Commands { run, build: Some(build) });
    }
    let is_main_code = |file: &File| at_top.is_empty() || file.path.starts_with("src/");
    let tiers = [
        // A launch script is there to start one of the others.
        named_at_top(&OBVIOUS[..1]),
        named_at_top(&OBVIOUS[..]),
        those(&|file| is_main_code(file) && is_named(file, &OBVIOUS)),
        those(&|file| is_main_code(file) || file.folder().is_empty()),
    ];
    let unclear = |cause: &str| NoStart::Unclear(format!("{cause}; {CURE}"));
    match tiers.into_iter().find(|tier| !tier.is_empty()).as_deref() {
        Some([file]) => commands(file, files, &java).ok_or(NoStart::NoProgram),
        Some(several) => {
            let names = Vec::from_iter(several.iter().take(8).map(|file| &*file.path)).join(", ");
            Err(unclear(&format!("it is not clear which of {names} starts the agent")))
        }
        None => Err(match files.iter().find(|file| !file.has_ending(&DOCUMENTS)) {
            Some(file) => unclear(&format!("it is not clear how to start {}", file.path)),
            None => NoStart::NoProgram,
        }),
    }
}

fn is_named(file: &File, stems: &[&str]) -> bool {
    stems.iter().any(|stem| file.stem().eq_ignore_ascii_case(stem))
}

fn interpreter_for(file: &File) -> Option<&'static str> {
    INTERPRETERS.iter().find(|(ending, _)| file.has_ending(&[ending])).map(|(_, program)| *program)
}

/// `with` are the files that may be compiled with it.
fn commands(file: &File, with: &[File], java: &java::Project<'_>) -> Option<Commands> {
    let (name, program) = (file.argument(), format!("./{}", c::PROGRAM));
    let first_line = file.text.lines().next().and_then(|line| line.strip_prefix("#!"));
    let obeys_first_line =
        file.is_executable || file.has_ending(&["sh"]) || interpreter_for(file).is_none();
    let (run, build) = if let Some(unit) = java.units.iter().find(|it| it.file.path == file.path) {
        (format!("exec java {}", java.arguments(unit)), Some(java.build(unit)))
    } else if c::is_source(file) {
        (program, Some(c::build(file, with)))
    } else if file.has_ending(&["rs"]) {
        (program, Some(format!("rustc -O -C debuginfo=1 --edition 2021 -o {} {name}", c::PROGRAM)))
    } else if let Some(interpreter) =
        first_line.filter(|_| obeys_first_line).or(interpreter_for(file))
    {
        (format!("{} {name}", interpreter.trim()), None)
    } else if file.is_executable {
        (name, None)
    } else {
        return None;
    };
    Some(Commands { run, build })
}
