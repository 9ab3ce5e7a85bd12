//! Finds the program that a command names, though each system has its own name for it.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::{env, iter};

use super::words::{Surroundings, matching};
use crate::disk::entries;
use crate::team::portable::CLASS_PATH_FLAGS;
use crate::team::{entry, files};

/// Windows keeps a `python.exe` here that only opens the Microsoft Store.
const STORE_FOLDER: &str = "WindowsApps";
/// A Python that was really installed from the Store has a folder of its own in there.
const STORE_PYTHON: &str = "PythonSoftwareFoundation.";
const UNIX_FOLDERS: [&str; 4] = ["/bin/", "/usr/bin/", "/usr/local/bin/", "/opt/homebrew/bin/"];
/// With [`CLASS_PATH_FLAGS`], the options that take a list of paths.
const LIST_FLAGS: [&str; 4] = ["-sourcepath", "--source-path", "--module-path", "-processorpath"];

/// The program on the user's `PATH` that a team's command would mean by `name`.
pub fn find_program(name: &str) -> Option<PathBuf> {
    Surroundings::here().find(name)
}

/// A program of a course's environment, such as the `python3` of a venv.
pub fn find_program_in(environment: &Path, name: &str) -> Option<PathBuf> {
    let folder = std::path::absolute(environment).ok()?;
    Surroundings { folder, ..Surroundings::here() }.find(&format!("bin/{name}"))
}

impl Surroundings<'_> {
    pub fn find(&self, name: &str) -> Option<PathBuf> {
        if !self.conventions.has_program_endings() {
            return which::which_in(name, self.variable("PATH"), &self.folder).ok();
        }
        let name = UNIX_FOLDERS.iter().find_map(|it| name.strip_prefix(it)).unwrap_or(name);
        if name.contains(['/', '\\']) {
            // A virtual environment calls its `bin` folder `Scripts`.
            let in_scripts = name.rsplit_once("bin/").map(|(venv, program)| {
                self.find_in(&self.folder.join(venv).join("Scripts"), program)
            });
            let path = self.folder.join(name.trim_start_matches("./"));
            let plain = || Some(path.clone()).filter(|path| path.is_file());
            return self.with_ending(&path).or_else(plain).or(in_scripts.flatten());
        }
        let mut folders = env::split_paths(self.variable("PATH").unwrap_or_default());
        let is_python = matches!(name.trim_end_matches(".exe"), "python" | "python3");
        folders
            .find_map(|folder| self.find_in(&self.folder.join(folder), name))
            // Windows users start `run.cmd` or `agent.exe` by its bare name.
            .or_else(|| self.is_program(name.as_ref()).then(|| self.find_in(&self.folder, name))?)
            .or_else(|| is_python.then(|| self.python_off_the_path())?)
    }

    /// All names are tried in each folder, so that an active virtual environment comes first.
    fn find_in(&self, folder: &Path, name: &str) -> Option<PathBuf> {
        let others = self.conventions.other_names.iter().find(|(usual, _)| *usual == name);
        let names = others.map_or(std::slice::from_ref(&name), |(_, names)| names);
        let is_store = folder.file_name().is_some_and(|it| it.eq_ignore_ascii_case(STORE_FOLDER));
        let mut folders = vec![folder.to_owned()];
        if is_store && name.starts_with("python") {
            let is_python = |it: &PathBuf| it.to_string_lossy().contains(STORE_PYTHON);
            folders = newest_first(entries(folder).filter(is_python));
        }
        let mut paths = folders.iter().flat_map(|it| names.iter().map(|name| it.join(name)));
        paths.find_map(|path| self.with_ending(&path))
    }

    fn with_ending(&self, path: &Path) -> Option<PathBuf> {
        let endings = self.conventions.program_endings;
        // The Store's programs are links of a kind that cannot be followed.
        let exists = |path: &PathBuf| path.symlink_metadata().is_ok_and(|found| !found.is_dir());
        let written = Some(path.to_owned()).filter(|path| self.is_program(path));
        let longer = endings.iter().map(|ending| path.with_added_extension(ending));
        written.into_iter().chain(longer).find(exists)
    }

    fn is_program(&self, path: &Path) -> bool {
        let ending = path.extension().unwrap_or_default();
        self.conventions.program_endings.iter().any(|it| ending.eq_ignore_ascii_case(it))
    }

    /// Python's installer leaves the `PATH` alone unless it is asked, but adds the launcher `py`.
    fn python_off_the_path(&self) -> Option<PathBuf> {
        static LAUNCHED: OnceLock<Option<PathBuf>> = OnceLock::new();
        let launched = |py: PathBuf| LAUNCHED.get_or_init(|| python_of_launcher(&py)).clone();
        self.find("py").and_then(launched).or_else(|| {
            self.conventions.python_places.iter().find_map(|(variable, pattern)| {
                let top = Path::new(self.variable(variable)?);
                let found = matching(pattern, top).into_iter().map(|it| top.join(it));
                newest_first(found).into_iter().next()
            })
        })
    }

    /// What the system must be given to start `words`. `None` if there is no such program.
    pub fn command(&self, words: &[String]) -> Option<Vec<String>> {
        let (name, arguments) = words.split_first()?;
        if !self.conventions.has_program_endings() {
            // A path is followed when it starts, in the agent's own copy of its team.
            return (name.contains('/') || self.find(name).is_some()).then(|| words.to_vec());
        }
        let mut program = self.find(name)?;
        let mut first = Vec::new();
        if let Some(line) = entry::interpreter(&program).filter(|_| !self.is_program(&program)) {
            let is_wrapper = |word: &&str| files::name(word) == "env" || word.starts_with('-');
            let mut words = line.split_whitespace().skip_while(is_wrapper);
            program = self.find(files::name(words.next()?))?;
            first = words.chain([name.as_str()]).map(str::to_owned).collect();
        }
        let respelt = iter::zip(words, arguments).map(|(flag, it)| self.argument(flag, it));
        let program = program.to_string_lossy().into_owned();
        Some(iter::once(program).chain(first).chain(respelt).collect())
    }

    fn argument(&self, previous: &str, argument: &str) -> String {
        let takes_list = |flag| CLASS_PATH_FLAGS.contains(&flag) || LIST_FLAGS.contains(&flag);
        if let Some((flag, paths)) = argument.split_once('=').filter(|(flag, _)| takes_list(flag)) {
            return format!("{flag}={}", self.list(paths));
        }
        if !takes_list(previous) {
            return argument.to_owned();
        }
        let (paths, separator) = (self.list(argument), self.conventions.list_separator);
        // Java on Windows takes a lone `lib/*` for a pattern, and makes many arguments of it.
        match paths.ends_with('*') && !paths.contains(separator) {
            true => format!("{paths}{separator}{paths}"),
            false => paths,
        }
    }
}

/// By the numbers in them, so that 3.13 comes before 3.9.
fn newest_first(paths: impl Iterator<Item = PathBuf>) -> Vec<PathBuf> {
    let numbers = |path: &PathBuf| -> Vec<u64> {
        let text = path.to_string_lossy();
        text.split(|c: char| !c.is_ascii_digit()).filter_map(|it| it.parse().ok()).collect()
    };
    let mut paths = Vec::from_iter(paths);
    paths.sort_by_cached_key(|path| std::cmp::Reverse(numbers(path)));
    paths
}

fn python_of_launcher(launcher: &Path) -> Option<PathBuf> {
    let question = ["-3", "-I", "-X", "utf8", "-c", "import sys; print(sys.executable)"];
    let said = Command::new(launcher).args(question).stdin(Stdio::null()).output().ok()?;
    Some(PathBuf::from(str::from_utf8(&said.stdout).ok()?.trim())).filter(|path| path.is_file())
}

/// For a program that [`Surroundings::command`] did not find.
pub fn not_found(name: &str) -> String {
    let advice = match files::name(name) {
        "python" | "python3" => {
            "install Python from python.org. The python.exe that comes with Windows only opens the \
             Microsoft Store"
        }
        plain if ["sh", "bash"].contains(&plain) || plain.ends_with(".sh") => {
            "Windows cannot run a shell script. In agent.toml, give the command that the script \
             runs, such as: run = \"python3 agent.py\""
        }
        "cc" | "gcc" | "c++" | "g++" => "install MinGW-w64, and put its bin folder on the PATH",
        _ if name.contains('/') => "the team has no such program, and its build made none",
        _ => "install it, or put its folder on the PATH",
    };
    format!("{name}: not found; {advice}")
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::system::Conventions;

    /// What starts `line` on a Windows machine that has these files, and the folders `a` and `b` on its `PATH`.
    fn on_windows(files: &[&str], line: &str) -> Option<String> {
        let disk = tempfile::tempdir().unwrap();
        for file in files {
            let (file, text) = file.split_once(' ').unwrap_or((file, "MZ"));
            fs::create_dir_all(disk.path().join(file).parent().unwrap()).unwrap();
            fs::write(disk.path().join(file), text).unwrap();
        }
        let path = env::join_paths(["a", STORE_FOLDER, "b"].map(|it| disk.path().join(it)));
        let surroundings = Surroundings {
            conventions: &Conventions::WINDOWS,
            folder: disk.path().join("team"),
            variables: vec![
                ("Path".into(), path.unwrap()),
                ("LOCALAPPDATA".into(), disk.path().into()),
            ],
        };
        let mut command = surroundings.command(&shlex::split(line).unwrap())?;
        let program = Path::new(&command[0]).strip_prefix(disk.path()).unwrap();
        command[0] = program.to_string_lossy().replace('\\', "/");
        Some(command.join(" "))
    }

    #[test]
    fn python_is_the_students_and_never_the_stub() {
        let stubs = ["WindowsApps/python3.exe", "WindowsApps/python.exe"];
        let store = |version| format!("WindowsApps/{STORE_PYTHON}Python.{version}_q5/python3.exe");
        let installed = |version| format!("Programs/Python/Python{version}/python.exe");
        for (files, wanted) in [
            (vec![], None),
            (vec!["b/python.exe".to_owned()], Some(0)),
            (vec!["a/python.exe".to_owned(), "b/python3.exe".to_owned()], Some(0)),
            (vec![store("3.9"), store("3.13"), "b/python.exe".to_owned()], Some(1)),
            (vec![installed("39"), installed("312")], Some(1)),
            (vec![installed("312"), "b/python.bat".to_owned()], Some(1)),
        ] {
            let all = Vec::from_iter(files.iter().map(String::as_str).chain(stubs));
            for name in ["python3", "python", "/usr/bin/python3"] {
                assert_eq!(on_windows(&all, name), wanted.map(|index| files[index].clone()));
            }
        }
    }

    #[test]
    fn a_program_is_found_under_its_name_on_windows() {
        let files = [
            "a/npx #!/bin/sh",
            "a/npx.cmd",
            "b/gcc.exe",
            "b/java.exe",
            "b/python.exe",
            "team/agent ELF",
            "team/agent.exe",
            "team/agent.bin",
            "team/bot #!/usr/bin/env -S python3 -u",
            "team/run.sh #!/bin/sh",
            "team/env/Scripts/python.exe",
        ];
        for (line, wanted) in [
            ("npx tsc", Some("a/npx.cmd tsc")),
            ("cc a.c", Some("b/gcc.exe a.c")),
            ("./agent 1", Some("team/agent.exe 1")),
            ("./agent.exe", Some("team/agent.exe")),
            ("agent.exe", Some("team/agent.exe")),
            ("./agent.bin", Some("team/agent.bin")),
            ("./bot x", Some("b/python.exe -u ./bot x")),
            ("env/bin/python3", Some("team/env/Scripts/python.exe")),
            ("java -cp 'a:.:C:/x;D:\\y' A a:b", Some("b/java.exe -cp a;.;C:/x;D:\\y A a:b")),
            ("java --class-path=out:lib/* A", Some("b/java.exe --class-path=out;lib/* A")),
            ("java -cp lib/* A", Some("b/java.exe -cp lib/*;lib/* A")),
            ("./run.sh", None),
            ("agent", None),
        ] {
            assert_eq!(on_windows(&files, line).as_deref(), wanted, "{line}");
        }
    }
}
