//! Known causes that show in a failed process's stderr.

use ares_wid::Setting;
use regex_lite::Regex;
use serde::{Deserialize, Serialize};

use super::traceback::Traceback;
use super::{Evidence, Stage, pattern};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sign {
    MissingSdk,
    /// A package, module, header or shared library, by name.
    MissingPackage(String),
    /// It was written or compiled for another version of its language, or for another system.
    OtherVersion,
    /// A child process was killed, or the machine refused memory, a process or a read.
    MachineTrouble,
    /// The sandbox cannot give `multiprocessing` what it needs.
    NoPools,
    /// It looked for the server of 2014 or of AEGIS.
    OldServer,
    ScratchFull,
    /// The sandbox refused something.
    Denied,
}

impl Sign {
    /// With a traceback, only its error counts: earlier lines may tell of errors that were caught.
    pub(super) fn find(
        stderr: &[String],
        traceback: Option<&Traceback>,
        stage: Stage,
        evidence: &Evidence<'_>,
    ) -> Option<Self> {
        let text = match traceback {
            Some(error) => format!("{}: {}", error.error_type, error.message),
            None => stderr.join("\n"),
        };
        let has = |file: &str| evidence.own_folders.iter().any(|own| own.join(file).exists());
        let shows = |pattern: &Regex| pattern.is_match(&text);
        let is_denied = evidence.is_sandboxed && shows(denied());
        let mut frames = traceback.iter().flat_map(|error| &error.frames);
        let is_in_a_pool = frames.any(|frame| {
            frame.file.contains("/multiprocessing/") || frame.file.ends_with("/futures/process.py")
        });
        // A forgotten import of the SDK reads the same as a missing SDK.
        let lacks_java_sdk = text.contains("symbol:   class Game\n") && !has("ares/Game.java");

        if shows(missing_sdk()) || lacks_java_sdk {
            Some(Self::MissingSdk)
        } else if shows(machine_trouble()) {
            Some(Self::MachineTrouble)
        } else if is_in_a_pool && (is_denied || shows(pattern!("^EOFError|synchronization"))) {
            Some(Self::NoPools)
        } else if let Some(name) = missing_package(&text) {
            // A part of a package that the team brought is the team's to bring.
            let top = name.split('.').next().filter(|top| !name.contains('/') && !top.is_empty());
            (!top.is_some_and(has)).then_some(Self::MissingPackage(name))
        } else if shows(other_version()) || lacks_a_name_of_its_language(&text, has) {
            Some(Self::OtherVersion)
        } else if stage == Stage::Starting && old_server().is_match(&stderr.join("\n")) {
            Some(Self::OldServer)
        } else if evidence.is_sandboxed && shows(pattern!("(?i)no space left|file too large")) {
            Some(Self::ScratchFull)
        } else {
            is_denied.then_some(Self::Denied)
        }
    }

    /// For the program's author.
    pub fn advice(&self) -> Option<String> {
        let advice = match self {
            Self::MissingSdk => {
                "The SDK is missing: the files that `ares new` wrote must lie beside the agent."
            }
            Self::MissingPackage(name) => {
                return Some(format!(
                    "It needs {name}, which is not among the team's files or the installed packages."
                ));
            }
            Self::OtherVersion => "It may need another version of its language or of a package.",
            Self::MachineTrouble => return None,
            Self::NoPools => {
                "The sandbox of this machine cannot keep an agent's shared memory or sockets from its \
                 teammates, so this part of multiprocessing is off. Threads work on every machine, and \
                 multiprocessing.get_context(\"fork\").Pool works wherever there are namespaces."
            }
            Self::OldServer => {
                "If this is an agent of the 2014 server or of AEGIS, name its dialect in agent.toml."
            }
            Self::ScratchFull => "The sandbox limits the size of the scratch folder.",
            Self::Denied => {
                "The sandbox may be the cause: an agent reads only its own files and its language's, \
                 writes only in its own folder, and has no network."
            }
        };
        Some(advice.to_owned())
    }

    /// For whoever runs ARES.
    pub(super) fn options(&self) -> Option<String> {
        match self {
            Self::OldServer => Some(format!("Or name it with {}.", Setting::Dialect)),
            Self::Denied => Some(format!(
                "Let it read a path with {} PATH, or try {} off.",
                Setting::Environment,
                Setting::Sandbox
            )),
            _ => None,
        }
    }
}

fn missing_sdk() -> &'static Regex {
    pattern!(
        r"(?x)No\ module\ named\ 'ares' | package\ ares\ does\ not\ exist | ares[/\\]\*\.java
        | ares\.h:\ No\ such\ file | 'ares\.h'\ file\ not\ found | (import|crate|module)\ `ares`
        | Cannot\ find\ module\ '(.*[/\\])?ares\.mjs'"
    )
}

/// What shells, compilers, cargo, Java and Python print when the machine fails them.
fn machine_trouble() -> &'static Regex {
    pattern!(
        r"(?mx)^(Killed|Terminated|Hangup)$ | \d+\ (Killed|Terminated|Hangup)\ {2} | \]\ Killed$
        | (Killed|Terminated)\ signal\ terminated | Killed\ \(program | terminated\ with\ signal\ (9|15)\b
        | unable\ to\ execute\ command:\ Killed | signal:\ 9,\ SIGKILL | Signals\.SIGKILL
        | Input/output\ error | Stale\ file\ handle | Disk\ quota\ exceeded
        | Too\ many\ open\ files\ in\ system | Cannot\ fork | fork:\ .*Resource\ temporarily"
    )
}

fn missing_package(text: &str) -> Option<String> {
    let found = pattern!(
        r#"(?x)No\ module\ named\ '([^']+)' | Cannot\ find\ (?:package|module)\ '([^'./][^'.]*|[^'./][^']*/[^']*)'
        | error:\ package\ (\S+\.\S+)\ does\ not\ exist | (?:NoClassDefFoundError|ClassNotFoundException):\ (\w+[./]\S+)
        | fatal\ error:\ (\S+):\ No\ such\ file.*\n.*\#\s*include\s*< | cannot\ find\ -l([^\s:]+)
        | (\S+):\ cannot\ open\ shared\ object | no\ matching\ package\ named\ `([^`]+)`
        | failed\ to\ (?:download|get)\ `([^`\s]+)"#
    )
    .captures(text)?;
    Some(found.iter().skip(1).flatten().next()?.as_str().to_owned())
}

fn other_version() -> &'static Regex {
    pattern!(
        r"(?x)UnsupportedClassVersionError | class\ file\ has\ wrong\ version | preview\ feature
        | not\ supported\ in\ -source | release\ version\ \d+\ not\ supported | invalid\ (source|target)\ release
        | requires\ rustc | error\[E0658\] | feature\ `edition\d+`\ is\ required | lock\ file\ version
        | unrecognized\ command.line\ option | version\ `GLIBC | Exec\ format\ error
        | cannot\ import\ name\ '\w+'\ from\ '[\w.]+'\ \((/|unknown)
        | requested\ module\ 'node:\S+\ does\ not\ provide"
    )
}

/// Python suggests a name if it takes the missing one for a typing mistake.
fn lacks_a_name_of_its_language(text: &str, has: impl Fn(&str) -> bool) -> bool {
    let found = pattern!(r"^AttributeError: module '(\w+)[\w.]*' has no attribute").captures(text);
    found.is_some_and(|found| {
        let module = &found[1];
        !has(module) && !has(&format!("{module}.py")) && !text.contains("Did you mean")
    })
}

fn old_server() -> &'static Regex {
    pattern!("(?i)6001|to aegis|to ares|connection refused")
}

fn denied() -> &'static Regex {
    pattern!("(?i)permission|not permitted|eacces|accessdenied|function not implemented")
}
