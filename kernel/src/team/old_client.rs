//! Knows a team of an older server by the client library that it brings, which shows its dialect.

use std::collections::BTreeSet;
use std::fs;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use ares_protocol::Dialect;

use super::entry::{Commands, NoStart};
use super::files::{self, File};
use super::{SDK_FILES, java};
use crate::failure::pattern;

/// How a compiled client of 2014 calls its parser.
const COMPILED_PARSER: &str = "Parsers/AresParser.class";
/// A jar lists its files at its end.
const JAR_INDEX_BYTES: u64 = 4 << 20;
/// The server's address and a team's name, which an agent of 2014 takes as its arguments.
const ARGUMENTS_OF_2014: &str = "127.0.0.1 Test";

pub struct OldClient {
    pub dialect: Dialect,
    /// The file that shows it.
    pub file: String,
}

impl OldClient {
    /// The client that `commands` would start. `files` lie in `folder`.
    pub fn among(files: &[File], folder: &Path, commands: &str) -> Option<Self> {
        let has_port = || files.iter().any(|file| file.text.contains("6001"));
        let of = |file: &File| {
            let is_compiled = file.path.ends_with(COMPILED_PARSER)
                || (file.has_ending(&["jar"])
                    && (commands.contains(file.name()) || commands.contains('*'))
                    && holds_parser(&folder.join(&file.stored_path)));
            let written = || dialect_of(&file.text).filter(|_| has_port());
            let dialect = if is_compiled { Dialect::Ares2014 } else { written()? };
            Some(Self { dialect, file: file.path.clone() })
        };
        let mut found = Vec::from_iter(files.iter().filter_map(of));
        if found.is_empty() || files.iter().any(talks_on_pipes) {
            return None;
        }
        // A folder may hold the work of several terms. Then the commands name the right one.
        let named_depth = |client: &Self| {
            let folders = client.file.match_indices('/').map(|(slash, _)| &client.file[..slash]);
            folders.filter(|folder| commands.contains(folder)).count()
        };
        let deepest = found.iter().map(named_depth).max()?;
        found.retain(|client| named_depth(client) == deepest);
        let first = found.swap_remove(0);
        found.iter().all(|other| other.dialect == first.dialect).then_some(first)
    }

    /// For a command line that runs in `folder`, which may hold anything else as well.
    pub fn of_command(line: &str, folder: &Path) -> Option<Self> {
        let words = shlex::split(line)?;
        let names = words.iter().flat_map(|word| word.split(['=', ':']));
        let names = BTreeSet::from_iter(names.filter(|name| !name.is_empty()));
        names.into_iter().find_map(|name| {
            let named = folder.join(name.trim_end_matches('*'));
            // The script of an AEGIS agent lies in `agents/NAME`, two folders below its library.
            let library =
                named.ancestors().find(|it| it.ends_with("agents")).and_then(Path::parent);
            let place = library.filter(|_| name.contains("agents")).unwrap_or(&named);
            let is_code = place.is_dir() || ["py", "jar"].contains(&&*files::ending(name));
            let top = if place.is_dir() { place } else { place.parent()? };
            let is_named = is_code && place.exists() && place.parent().is_some();
            Self::among(&is_named.then(|| files::list(place))?, top, line)
        })
    }
}

/// Whether it belongs to a team that has moved on, whatever old files still lie beside it.
fn talks_on_pipes(file: &File) -> bool {
    let reads_input = || pattern!(r"\b(sys\.stdin|System\.in)\b").is_match(&file.text);
    SDK_FILES.iter().any(|sdk| Path::new(&file.path).ends_with(sdk))
        || (file.text.contains("CONNECT") && reads_input())
        || file.text.contains("aegis_game")
}

/// By the words that a client's parser expects.
fn dialect_of(source: &str) -> Option<Dialect> {
    let expects =
        |word: &str| ['"', '\''].iter().any(|it| source.contains(&format!("{it}{word}{it}")));
    if !source.contains("CURR_") || !expects("GID") {
        return None;
    }
    Some(match (expects("CURR_GRID"), expects("CURR_CELL")) {
        (true, false) if expects("ROW_ID") => Dialect::Ares2014,
        (true, false) => Dialect::AegisSeptember2024,
        (false, true) if expects("NO_LAYERS") => Dialect::AegisOctober2024,
        (false, true) if source.contains("FWD_MESSAGE") => Dialect::AegisNovember2024,
        (false, true) if !expects("ON_FIRE") => Dialect::Aegis2025,
        (false, true) if expects("True") => Dialect::AegisDecember2024,
        (false, true) => Dialect::Aegis2024,
        _ => return None,
    })
}

fn holds_parser(jar: &Path) -> bool {
    let mut index = Vec::new();
    let read = fs::File::open(jar).and_then(|mut file| {
        file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(JAR_INDEX_BYTES)))?;
        file.read_to_end(&mut index)
    });
    read.is_ok() && memchr::memmem::find(&index, COMPILED_PARSER.as_bytes()).is_some()
}

/// How a folder starts that is laid out as its old server had it. The scripts at its top start
/// that server. `None` for any other folder.
pub fn entry(files: &[File], folder: &Path) -> Option<Result<Commands, NoStart>> {
    let is_agent = |file: &File| file.text.contains("BaseAgent");
    if !files.iter().any(is_agent) || files.iter().any(talks_on_pipes) {
        return None;
    }
    let project = java::Project::of(files);
    let of_aegis = files.iter().filter_map(|file| Some((file, aegis_commands(file)?)));
    let mains = project.units.iter().filter(|unit| unit.is_main() && is_agent(unit.file));
    let of_2014 = mains.filter_map(|main| Some((main.file, java_commands(main, files)?)));
    let mut agents = Vec::from_iter(of_aegis.chain(of_2014).filter(|(file, commands)| {
        is_agent(file) && OldClient::among(files, folder, &commands.run).is_some()
    }));
    // Each server came with an example, which most teams edited and some kept beside their own.
    let is_example = |file: &File| file.folder().to_lowercase().contains("example");
    if !agents.iter().all(|(file, _)| is_example(file)) {
        agents.retain(|(file, _)| !is_example(file));
    }
    if let [(_, first), _, ..] = &agents[..] {
        let names = Vec::from_iter(agents.iter().take(8).map(|(file, _)| &*file.path)).join(", ");
        return Some(Err(NoStart::Unclear(format!(
            "it is not clear which of {names} starts the agent; add an agent.toml with a line \
             such as: run = {:?}",
            first.run
        ))));
    }
    agents.pop().map(|(_, commands)| Ok(commands))
}

/// A team that changed the client library has it among its sources. The original, which may lie
/// elsewhere in the folder or in the server's jar, would then clash with it.
fn java_commands(main: &java::Unit<'_>, files: &[File]) -> Option<Commands> {
    let is_near = |file: &&File| Path::new(&file.path).starts_with(main.source_root());
    let near = Vec::from_iter(files.iter().filter(is_near).cloned());
    let has_library = near.iter().any(|file| dialect_of(&file.text).is_some());
    let project = java::Project::of(if has_library { &near } else { files });
    let main = project.units.iter().find(|unit| unit.file.path == main.file.path)?;
    let run = format!("exec java {} {ARGUMENTS_OF_2014}", project.arguments(main));
    Some(Commands { run, build: Some(project.build(main)) })
}

/// For `src/agents/NAME/main.py`, which reads its settings from the folder above `src`.
fn aegis_commands(file: &File) -> Option<Commands> {
    let found = pattern!(r"^(?:(.+)/)?(src/agents/[^/]+/main\.py)$").captures(&file.path)?;
    let enter = found.get(1).map(|top| format!("cd {} && ", files::quoted(top.as_str())));
    let script = files::quoted(&found[2]);
    let run = format!("{}PYTHONPATH=src exec python3 {script}", enter.unwrap_or_default());
    Some(Commands { run, build: None })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Manifest;

    const OF_2024: &str = "6001 'GID' 'CURR_CELL' 'ON_FIRE'";
    const OF_2025: &str = "6001 'GID' 'CURR_CELL' 'True'";
    const MAIN: &str = "BaseAgent.start()";

    fn fitted(files: &[(&str, &str)]) -> Result<String, String> {
        let team = tempfile::tempdir().unwrap();
        for (path, text) in files {
            fs::create_dir_all(team.path().join(path).parent().unwrap()).unwrap();
            fs::write(team.path().join(path), text).unwrap();
        }
        let written = Manifest::read(team.path()).unwrap().unwrap_or_default();
        let found = written.fitted_to(team.path()).map_err(|refusal| refusal.to_string())?;
        Ok(format!("{}: {}", found.dialect.map_or("none", Dialect::name), found.run.unwrap()))
    }

    #[test]
    fn a_parsers_words_give_its_dialect() {
        for (words, wanted) in [
            ("'CURR_GRID' 'ROW_ID' 'ON_FIRE' FWD_MESSAGE", Some("ares-2014")),
            ("'CURR_GRID' 'ON_FIRE' 'NO_LAYERS' FWD_MESSAGE", Some("aegis-2024-09")),
            ("'CURR_CELL' 'ON_FIRE' 'NO_LAYERS' FWD_MESSAGE", Some("aegis-2024-10")),
            ("'CURR_CELL' 'ON_FIRE' FWD_MESSAGE", Some("aegis-2024-11")),
            ("'CURR_CELL' 'ON_FIRE'", Some("aegis-2024")),
            ("'CURR_CELL' 'ON_FIRE' 'True'", Some("aegis-2024-12")),
            ("'CURR_CELL' 'True'", Some("aegis-2025")),
            ("'CURR_CELL' 'CURR_GRID'", None),
        ] {
            assert_eq!(dialect_of(&format!("\"GID\" {words}")).map(Dialect::name), wanted);
        }
        assert_eq!(dialect_of("'CURR_GRID' 'ROW_ID'"), None, "that is the text dialect");
    }

    #[test]
    fn an_old_folder_needs_no_agent_toml() {
        let own = [
            ("run_agents.py", ""),
            ("a3/src/aegis/parser.py", OF_2024),
            ("a3/src/agents/example_agent/main.py", MAIN),
            ("a3/src/agents/digger/main.py", MAIN),
            ("a1/src/mas/parser.py", OF_2025),
        ];
        let wanted = "aegis-2024: cd a3 && PYTHONPATH=src exec python3 src/agents/digger/main.py";
        assert_eq!(fitted(&own).unwrap(), wanted);
        let two = [&own[..], &[("a1/src/agents/walker/main.py", MAIN)]].concat();
        assert!(fitted(&two).unwrap_err().contains("which of a1/src/agents/walker/main.py, a3/"));

        let main = "class Main { static void main(String[] a) { BaseAgent.start(); } }";
        let java = [("Main.java", main), ("Ares-System.jar", COMPILED_PARSER), ("run.sh", "")];
        let found = fitted(&java).unwrap();
        assert!(
            found.starts_with("ares-2014: exec java") && found.ends_with("Main 127.0.0.1 Test")
        );
    }

    #[test]
    fn a_team_that_has_moved_on_is_not_old() {
        for moved in [("ares.py", ""), ("link.py", "print('CONNECT'); sys.stdin")] {
            let files = [("agent.py", ""), ("old/parser.py", OF_2025), moved];
            assert_eq!(fitted(&files).unwrap(), "none: python3 ./agent.py");
        }
        let named = [("agent.py", OF_2025), ("agent.toml", "dialect = 'text'")];
        assert_eq!(fitted(&named).unwrap(), "text: python3 ./agent.py");
    }
}
