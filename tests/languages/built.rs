//! The starter, release 0.1.0's starter and the programs of `agents/`, compiled with today's SDK
//! once for all tests and without optimising.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use super::language::{LANGUAGES, Language};
use crate::common::{Desk, Ran, repo};

const PROGRAMS: [&str; 5] = ["chatter", "mistakes", "probe", "reporter", "tour"];

impl Language {
    /// Makes `team` a folder that runs `program` with no build, and gives its command.
    pub fn deploy(&self, program: &str, desk: &Desk, team: &str) -> String {
        let mut copy = Command::new("cp");
        Ran::from(copy.arg("-R").arg(self.built()).arg(desk.path(team)).output().unwrap())
            .succeeded();
        self.start_with(program, desk, team)
    }

    /// Makes `team` a folder that runs release 0.1.0's starter with that release's SDK.
    pub fn deploy_released_kit(&self, desk: &Desk, team: &str) {
        fs::rename(self.unpack_released_kit(desk), desk.path(team)).unwrap();
        self.set_aside("starter", &desk.path(team));
        self.compile(&["starter"], &desk.path(team));
        self.start_with("starter", desk, team);
    }

    fn unpack_released_kit(&self, desk: &Desk) -> PathBuf {
        let archive = repo("grader/src/copies/released/0.1.0.tar.gz");
        let mut unpack = desk.program("python3");
        unpack.args(["-m", "tarfile", "-e", &archive]).arg(desk.root());
        Ran::from(unpack.output().unwrap()).succeeded();
        desk.path("student-template").join(self.name)
    }

    fn start_with(&self, program: &str, desk: &Desk, team: &str) -> String {
        let run = self.recipe().1.replace("PROGRAM", program);
        desk.write(&format!("{team}/agent.toml"), format!("run = '{run}'"));
        run
    }

    /// A script that compiles each of `$programs` in a kit, and the command that runs one.
    fn recipe(&self) -> (&'static str, &'static str) {
        match self.name {
            "python" => ("", "python3 PROGRAM.py"),
            "js" => ("", "node PROGRAM.mjs"),
            // Each is the class Agent, so each gets a package.
            "java" => (
                r#"for it in $programs; do
                       mkdir $it; { printf "package $it;"; cat $it.java; } > $it/Agent.java
                   done
                   javac -J-XX:TieredStopAtLevel=1 -encoding UTF-8 -XDstringConcat=inline \
                       -d classes */*.java"#,
                "java -cp classes PROGRAM.Agent",
            ),
            "c" => (
                "cc -std=c11 -c ares*.c json.c
                 for it in $programs; do cc -std=c11 $it.c *.o -o $it -lm; done",
                "./PROGRAM",
            ),
            "rust" => (
                "rustc --edition 2021 --crate-type rlib --crate-name ares ares/lib.rs
                 for it in $programs; do
                     rustc --edition 2021 -C strip=symbols --extern ares=libares.rlib $it.rs
                 done",
                "./PROGRAM",
            ),
            other => panic!("there is no recipe for {other}"),
        }
    }

    fn built(&self) -> &'static Path {
        static BUILT: [OnceLock<(PathBuf, File)>; LANGUAGES.len()] =
            [const { OnceLock::new() }; LANGUAGES.len()];
        let index = LANGUAGES.iter().position(|language| language.name == self.name).unwrap();
        &BUILT[index].get_or_init(|| self.build()).0
    }

    /// A static is never dropped, so the folder has a fixed name. The lock keeps other runs out.
    fn build(&self) -> (PathBuf, File) {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("kit-{}", self.name));
        let lock = File::create(folder.with_extension("lock")).unwrap();
        lock.lock().unwrap();
        if folder.exists() {
            fs::remove_dir_all(&folder).unwrap();
        }
        let mut new = Desk::new().command(&format!("new --lang {}", self.name));
        Ran::from(new.arg(&folder).current_dir("/").output().unwrap()).succeeded();

        self.set_aside("starter", &folder);
        let desk = Desk::new();
        let released = self.unpack_released_kit(&desk).join(self.starter);
        fs::copy(released, folder.join(self.starter)).unwrap();
        self.set_aside("released", &folder);
        let mut programs = vec!["starter", "released"];
        // Rust's compiler refuses such mistakes.
        for program in PROGRAMS.into_iter().filter(|&it| (self.name, it) != ("rust", "mistakes")) {
            self.swap_in(program, &folder);
            self.set_aside(program, &folder);
            programs.push(program);
        }
        self.compile(&programs, &folder);
        (folder, lock)
    }

    /// Renames the file that is in the starter's place.
    fn set_aside(&self, program: &str, kit: &Path) {
        let starter = kit.join(self.starter);
        let source = kit.join(program).with_extension(starter.extension().unwrap());
        fs::rename(starter, source).unwrap();
    }

    fn compile(&self, programs: &[&str], kit: &Path) {
        let mut compile = Command::new("sh");
        compile.args(["-ec", self.recipe().0]).current_dir(kit);
        Ran::from(compile.env("programs", programs.join(" ")).output().unwrap()).succeeded();
    }
}
