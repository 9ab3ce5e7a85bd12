//! Tells a program that this machine lacks from a mistake in a team's own files.

use std::fs;
use std::path::Path;

use ares_files::system::RealPath;

use super::{Team, Toolchain, entry, files, line, portable};

/// A path elsewhere is one on the student's own computer.
const SYSTEM_FOLDERS: [&str; 3] = ["/bin", "/usr", "/opt"];
const WRAPPERS: [&str; 3] = ["exec", "env", "/usr/bin/env"];
const HARMLESS_BUILT_INS: &str =
    ": ! [ cd echo export false printf pwd read set shift test trap true ulimit umask unset wait";
/// After one of these, only running the script would tell what it starts.
const DETOURS: &str =
    ". [[ alias case command declare eval exit for function if source time type until while";

impl Team {
    /// A program that its commands start and that this machine lacks. Ask before it is built.
    pub fn missing_program(&self) -> Option<String> {
        self.missing_from(self.build.as_deref().unwrap_or_default()).or(self.missing_to_run())
    }

    /// Leaves out the build, whose compiler a machine that only plays need not have.
    pub fn missing_to_run(&self) -> Option<String> {
        self.commands().find_map(|run| self.missing_from(run))
    }

    /// The words of each command that starts an agent, after those of the launch script behind it.
    pub fn words_to_run(&self) -> Vec<String> {
        let words = |run: &String| {
            let behind = commands(run).0.into_iter().flat_map(|words| self.behind(&words));
            behind.chain(shlex::split(run)).flatten()
        };
        self.commands().flat_map(words).collect()
    }

    fn missing_from(&self, script: &str) -> Option<String> {
        let written = commands(script).0.into_iter();
        let started = written.flat_map(|words| self.behind(&words).into_iter().chain([words]));
        let foreign = started.filter(|words| !self.is_own(words)).map(|words| words[0].clone());
        let words = shlex::split(script).unwrap_or_default();
        // A language's program counts wherever a command names it, as in `nice java Agent`.
        let usual = words.into_iter().filter(|name| Toolchain::all_programs().any(|it| it == name));
        usual.chain(foreign).find(|name| self.find_all([name.as_str()]).is_empty())
    }

    /// What starting a script of the team's starts in turn: its interpreter and its last command.
    fn behind(&self, words: &[String]) -> Vec<Vec<String>> {
        let is_shell = |word: &str| word.rsplit('/').next().is_some_and(|it| it.ends_with("sh"));
        let own_file = |name: &str| {
            let (folder, file) = (self.folder()?, self.folder()?.join(name).real_path().ok()?);
            (file.starts_with(folder) && file.is_file()).then_some(file)
        };
        let mut started = Vec::new();
        let script = match (own_file(&words[0]), words.get(1)) {
            (Some(file), _) if words[0].contains('/') => {
                started = commands(&self.mended(&entry::interpreter(&file).unwrap_or_default())).0;
                started.iter_mut().for_each(|interpreter| interpreter.push(words[0].clone()));
                started.first().is_some_and(|words| is_shell(&words[0])).then_some(file)
            }
            (_, Some(name)) if is_shell(&words[0]) => own_file(name),
            _ => None,
        };
        let text = script.and_then(|file| fs::read(file).ok()).unwrap_or_default();
        if let (mut all, true) = commands(&self.mended(&files::decode(&text))) {
            started.extend(all.pop());
        }
        started
    }

    /// A script as it will be in the team's built copy.
    fn mended(&self, script: &str) -> String {
        let Some(team) = self.places().next().filter(|_| !script.is_empty()) else {
            return script.to_owned();
        };
        let build = self.build.as_deref().unwrap_or_default();
        portable::Mender::new(team, &portable::list(team), build).command(script)
    }

    /// Whether a command is the shell's, or means a file that the team should have brought or built.
    fn is_own(&self, words: &[String]) -> bool {
        let (name, path) = (words[0].as_str(), Path::new(&words[0]));
        if name.contains('/') {
            return !SYSTEM_FOLDERS.iter().any(|folder| path.starts_with(folder));
        }
        let is_program_name = name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_+.".contains(c))
            && name.rsplit_once('.').is_none_or(|(_, end)| end.starts_with(char::is_numeric));
        let built = commands(self.build.as_deref().unwrap_or_default()).0;
        // With arguments it may be a tool beside its settings, as `go` is beside `go.mod`.
        let is_named_like_a_file = words.len() == 1
            && self.entries().iter().any(|file| file.file_stem().is_some_and(|stem| stem == name));
        !is_program_name
            || is_among(HARMLESS_BUILT_INS, name)
            || line::OWN_COMMANDS.contains(&name)
            || entry::OBVIOUS.contains(&name)
            || is_named_like_a_file
            || built.iter().any(|words| words.windows(2).any(|pair| pair == ["-o", name]))
    }
}

/// What to call a command line: its script, or else its program.
pub fn name_of(script: &str) -> Option<String> {
    let all = commands(script).0;
    let words = all.iter().find(|words| !is_among(HARMLESS_BUILT_INS, &words[0])).or(all.first())?;
    let may_interpret = !words[0].contains('/');
    let is_script = |word: &&Path| entry::is_source(word) || (may_interpret && word.is_file());
    let mut paths = words.iter().map(Path::new);
    let named = paths.find(is_script).unwrap_or(Path::new(&words[0]));
    Some(named.file_stem()?.to_string_lossy().into_owned())
}

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// The words of each command that `script` is sure to reach, and whether those are all it has.
fn commands(script: &str) -> (Vec<Vec<String>>, bool) {
    let mut found = Vec::new();
    let lines = script.lines().filter(|line| !line.trim_start().starts_with('#'));
    for command in lines.flat_map(|line| line.split("&&")).flat_map(|chain| chain.split(';')) {
        let is_plain = !["||", "(", "`", "<<"].iter().any(|sign| command.contains(sign));
        let Some(mut words) = shlex::split(command).filter(|_| is_plain) else {
            return (found, false);
        };
        if words.iter().any(|word| word.starts_with("PATH="))
            || words.first().is_some_and(|word| is_among(DETOURS, word))
        {
            return (found, false);
        }
        let is_prefix = |word: &&String| word.contains('=') || WRAPPERS.contains(&word.as_str());
        words.drain(..words.iter().take_while(is_prefix).count());
        found.extend(Some(words).filter(|words| !words.is_empty()));
    }
    (found, true)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Manifest;

    #[test]
    fn a_command_line_is_named_after_its_script_or_program() {
        for (script, name) in [
            ("python3 -u src/digger.py --fast", Some("digger")),
            ("cd red && A=1 exec venv/bin/python 'my bot.py'", Some("my bot")),
            ("java -cp team.jar Agent.Main 127.0.0.1", Some("team")),
            ("nolang Cargo.toml", Some("Cargo")),
            ("./bot Cargo.toml", Some("bot")),
            ("false", Some("false")),
            ("while :; do :; done", None),
        ] {
            assert_eq!(name_of(script).as_deref(), name, "{script}");
        }
    }

    #[test]
    fn only_a_program_of_the_machine_counts_as_missing() {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in [
            ("bot.c", ""),
            ("nolang.mod", ""),
            ("direct", "#!/usr/bin/env nolang\n"),
            ("start.sh", "#!/bin/sh\n# Starts it (once).\nnotool\nexec nolang bot.nl\n"),
            ("loop.sh", "notool\nwhile read -r line; do :; done\n"),
        ] {
            fs::write(folder.path().join(name), text).unwrap();
        }
        for (build, run, missing) in [
            ("", "nolang bot.nl", Some("nolang")),
            ("", "nolang3.12 bot.nl", Some("nolang3.12")),
            ("", "/usr/bin/nolang bot.nl", Some("/usr/bin/nolang")),
            ("", "cd src && DEBUG=1 exec nolang 'a bot.nl'", Some("nolang")),
            ("nolang build", "./bot", Some("nolang")),
            ("", "./direct", Some("nolang")),
            ("", "./start.sh", Some("nolang")),
            ("", "sh start.sh", Some("nolang")),
            ("", "sh loop.sh", None),
            ("", "sh strat.sh", None),
            ("", "./agnet", None),
            ("", "agnet.py", None),
            ("", "bot", None),
            ("true -o digger", "digger --fast", None),
            ("", "/Users/ada/venv/bin/python bot.py", None),
            ("", "nolang bot.nl || sh loop.sh", None),
            ("", "PATH=bin digger", None),
            ("", "echo 'one; two three'", None),
        ] {
            let manifest = Manifest {
                run: Some(run.into()),
                build: Some(build.into()),
                ..Manifest::default()
            };
            let team = Team::at(&folder.path().real_path().unwrap(), &manifest);
            assert_eq!(team.missing_program().as_deref(), missing, "{build} / {run}");
        }
    }
}
