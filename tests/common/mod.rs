//! Runs the real binary in a folder of its own.

pub mod needs;
#[cfg(target_os = "linux")]
pub mod terminal;

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

use serde_json::Value;
use tempfile::TempDir;

pub const ARES: &str = env!("CARGO_BIN_EXE_ares");

/// A Python that starts quickly, since the tests start thousands. A shim such as pyenv's, or a
/// package that loads itself at each start, would take several times as long as Python itself.
pub static PYTHON: LazyLock<PathBuf> = LazyLock::new(|| {
    let mut python = Command::new(ares_kernel::find_program("python3").unwrap());
    let mut ask = |words: &[&str]| Ran::from(python.args(words).output().unwrap()).succeeded();
    // On Windows, a venv's Python is itself a shim.
    if cfg!(windows) {
        return ask(&["-c", "import sys; print(sys.executable, end='')"]).stdout.into();
    }
    let venv = concat!(env!("CARGO_TARGET_TMPDIR"), "/python");
    let empty = Path::new(venv).join("bin/python3");
    if !empty.exists() {
        ask(&["-m", "venv", "--clear", "--without-pip", venv]);
    }
    empty
});

/// The user's `PATH`, after the folder of [`PYTHON`].
pub static SEARCH_PATH: LazyLock<String> = LazyLock::new(|| {
    let mut folders = vec![PYTHON.parent().unwrap().to_owned()];
    folders.extend(std::env::split_paths(&std::env::var("PATH").unwrap()));
    std::env::join_paths(folders).unwrap().into_string().unwrap()
});

/// Whether this machine can confine agents; see [`needs::has`].
#[track_caller]
pub fn has_sandbox() -> bool {
    static IS_CONFINED: LazyLock<bool> = LazyLock::new(|| {
        let game = Desk::new().json("run --team builtin:idle --agents 1 --rounds 1");
        game["sandbox"]["files"] == true
    });
    needs::has("a sandbox", *IS_CONFINED)
}

/// A path in the repository.
pub fn repo(path: &str) -> String {
    format!("{}/{path}", ares_files::system::with_slashes(env!("CARGO_MANIFEST_DIR").as_ref()))
}

/// The commands that a help text lists.
pub fn subcommands(help: &str) -> Vec<&str> {
    let lists =
        help.split("\n\n").filter(|it| it.starts_with("Commands:") || it.starts_with("For "));
    let rows = lists.flat_map(str::lines).filter_map(|line| line.strip_prefix("  "));
    // A description that goes on from the line above starts with a space.
    rows.filter_map(|row| row.split(' ').next())
        .filter(|name| !["", "help"].contains(name))
        .collect()
}

/// A user's working folder.
pub struct Desk(TempDir);

pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// The name of its folder starts with `prefix`.
    pub fn named(prefix: &str) -> Self {
        Self(TempDir::with_prefix(prefix).unwrap())
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        let bytes = fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"));
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// `ares` with arguments split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        self.command_of(shlex::split(arguments).unwrap())
    }

    pub fn command_of(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
        let mut command = self.program(ARES);
        command.args(arguments);
        command
    }

    /// A script for `sh`, which stops at its first error. In it, `$0` is `ares`.
    pub fn shell(&self, script: &str) -> Command {
        let mut shell = self.program("sh");
        shell.args(["-ec", script, ARES]);
        shell
    }

    /// Runs a [script](Self::shell), and expects success.
    #[track_caller]
    pub fn sh(&self, script: &str) -> Ran {
        Ran::from(self.shell(script).output().unwrap()).succeeded()
    }

    /// Any program, in this folder and with the variables that keep `ares` quick.
    pub fn program(&self, name: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(name);
        command.current_dir(self.root()).env("PATH", &*SEARCH_PATH);
        // All tests share their builds, apart from the user's own.
        command.env("ARES_CACHE", std::env::temp_dir());
        // Cargo names the program's own folder there, which would make every agent start cold.
        command.env_remove("LD_LIBRARY_PATH");
        command
    }

    pub fn ares(&self, arguments: &str) -> Ran {
        self.command(arguments).output().unwrap().into()
    }

    /// Adds `--json`, and expects success.
    pub fn json(&self, arguments: &str) -> Value {
        self.ares(&format!("{arguments} --json")).json()
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            code: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }
}

impl Ran {
    #[track_caller]
    pub fn succeeded(self) -> Self {
        assert_eq!(self.code, Some(0), "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.succeeded().stdout).unwrap()
    }

    #[track_caller]
    pub fn refused(self, code: i32, saying: &str) {
        assert_eq!(self.code, Some(code), "{}{}", self.stdout, self.stderr);
        assert_says(&self.stderr, saying);
    }
}

#[track_caller]
pub fn assert_says(text: &str, wanted: &str) {
    assert!(text.contains(wanted), "{wanted:?} is not in:\n{text}");
}

/// The page's content security policy allows its one style sheet, and it needs no other.
#[track_caller]
pub fn assert_style_is_allowed(page: &str) {
    let style = page.split_once("<style>").unwrap().1.split_once("</style>").unwrap().0;
    assert_says(page, &format!("style-src {}", ares_viewer::page::fingerprint(style)));
    assert!(!page.contains("unsafe-inline") && !page.contains(" style="), "{page}");
}
