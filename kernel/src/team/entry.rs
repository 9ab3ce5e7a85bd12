//! Finds how to start a team that has no `agent.toml`. Where two ways are plausible, it says so.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

struct Language {
    /// Of an entry point first, then of what it may import.
    endings: &'static [&'static str],
    /// `{}` stands for the file's name.
    run: &'static str,
    build: Option<&'static str>,
}

const LANGUAGES: [Language; 9] = [
    Language { endings: &["py"], run: "python3 {}", build: None },
    Language { endings: &["sh"], run: "sh {}", build: None },
    Language { endings: &["js", "mjs", "cjs"], run: "node {}", build: None },
    Language { endings: &["mjs", "js", "cjs"], run: "node {}", build: None },
    Language { endings: &["jar"], run: "java -jar {}", build: None },
    Language {
        endings: &["java"],
        run: "java {class}",
        build: Some("javac -encoding UTF-8 -d . -sourcepath . {}"),
    },
    Language {
        endings: &["c", "h"],
        run: "./agent.bin",
        build: Some("cc -O2 -o agent.bin {all} -lm"),
    },
    Language {
        endings: &["cpp", "hpp", "h"],
        run: "./agent.bin",
        build: Some("c++ -O2 -o agent.bin {all}"),
    },
    Language {
        endings: &["rs"],
        run: "./agent.bin",
        build: Some("rustc -O --edition 2021 -o agent.bin {}"),
    },
];

/// Names that mark an entry point, whatever the ending.
pub const OBVIOUS: [&str; 3] = ["run", "agent", "main"];

fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(ending))
}

fn language(file: &Path) -> Option<&'static Language> {
    LANGUAGES.iter().find(|language| has_ending(file, language.endings[0]))
}

pub fn is_source(file: &Path) -> bool {
    language(file).is_some()
}

fn is_executable(file: &Path) -> bool {
    file.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o100 != 0)
}

/// What follows `#!` on a script's first line.
pub fn interpreter(file: &Path) -> Option<String> {
    let mut line = String::new();
    BufReader::new(File::open(file).ok()?.take(256)).read_line(&mut line).ok()?;
    Some(line.strip_prefix("#!")?.trim().to_owned())
}

/// Whether `path`, which lies beside the program `file`, is part of it.
pub fn belongs_with(path: &Path, file: &Path) -> bool {
    let endings = language(file).map_or(&[][..], |language| language.endings);
    path == file
        || endings.iter().any(|ending| has_ending(path, ending))
        || (has_ending(file, "py") && path.join("__init__.py").is_file())
}

/// The commands that run and build the team in a folder or a file.
pub fn find(path: &Path) -> Result<(String, Option<String>), String> {
    if !path.is_dir() {
        return commands(path, false);
    }
    let listing = fs::read_dir(path).map_err(|error| format!("cannot read it: {error}"))?;
    let name = |file: &PathBuf| file.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let mut programs: Vec<_> = listing.flatten().map(|entry| entry.path()).collect();
    programs.retain(|file| {
        let could_run =
            language(file).is_some() || (file.extension().is_none() && is_executable(file));
        file.is_file() && could_run && !name(file).starts_with('.')
    });
    programs.sort();
    let named = |stems: &[&str]| -> Vec<_> {
        let is_named = |file: &&PathBuf| {
            file.file_stem()
                .is_some_and(|stem| stems.iter().any(|name| stem.eq_ignore_ascii_case(name)))
        };
        programs.iter().filter(is_named).collect()
    };
    if named(&OBVIOUS).iter().all(|file| has_ending(file, "rs"))
        && let Some(commands) = super::cargo::commands(path)
    {
        return Ok(commands);
    }
    // A launch script is there to start one of the others.
    let tiers = [named(&OBVIOUS[..1]), named(&OBVIOUS), programs.iter().collect()];
    let cure = "add an agent.toml with a line such as: run = \"python3 agent.py\"";
    match tiers.into_iter().find(|tier| !tier.is_empty()).as_deref() {
        Some([file]) => commands(file, true),
        Some(several) => {
            let names: Vec<_> = several.iter().take(8).map(|file| name(file)).collect();
            Err(format!("it is not clear which of {} starts the agent; {cure}", names.join(", ")))
        }
        None => Err(format!("it has no program to start; {cure}")),
    }
}

fn commands(file: &Path, whole_folder: bool) -> Result<(String, Option<String>), String> {
    let quoted =
        |text: String| shlex::try_quote(&text).map(Into::into).map_err(|error| error.to_string());
    let name: String =
        quoted(format!("./{}", file.file_name().unwrap_or_default().to_string_lossy()))?;
    let language = language(file);
    if let Some(interpreter) = interpreter(file)
        .filter(|_| language.is_none() || has_ending(file, "sh") || is_executable(file))
    {
        return Ok((format!("{interpreter} {name}"), None));
    }
    let Some(language) = language else {
        let unknown = "it is neither a program nor a source file that ARES knows; use cmd:COMMAND or an agent.toml";
        return if is_executable(file) { Ok((name, None)) } else { Err(unknown.to_owned()) };
    };
    let all = if whole_folder { format!("./*.{}", language.endings[0]) } else { name.clone() };
    let class: String =
        quoted(file.file_stem().unwrap_or_default().to_string_lossy().into_owned())?;
    let fill = |template: &str| match template {
        _ if template.contains("{all}") => template.replace("{all}", &all),
        _ if template.contains("{class}") => template.replace("{class}", &class),
        _ => template.replace("{}", &name),
    };
    Ok((fill(language.run), language.build.map(fill)))
}
