//! The starter and the programs of `agents/`, compiled once for all tests and without optimising.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use crate::common::{Desk, Ran};
use crate::language::{LANGUAGES, Language};

const PROGRAMS: [&str; 3] = ["chatter", "probe", "tour"];

impl Language {
    /// Makes `team` a folder that runs `program` with no build, and gives its command.
    pub fn deploy(&self, program: &str, desk: &Desk, team: &str) -> String {
        let mut copy = Command::new("cp");
        Ran::from(copy.arg("-R").arg(self.built()).arg(desk.path(team)).output().unwrap())
            .succeeded();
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
                       mkdir $it; { echo "package $it;"; cat $it.java; } > $it/Agent.java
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

        let starter = folder.join(self.starter);
        let set_aside = |program: &str| {
            let source = folder.join(program).with_extension(starter.extension().unwrap());
            fs::rename(&starter, source).unwrap();
        };
        set_aside("starter");
        for program in PROGRAMS {
            self.swap_in(program, &folder);
            set_aside(program);
        }
        let mut compile = Command::new("sh");
        compile.args(["-ec", self.recipe().0]).current_dir(&folder);
        compile.env("programs", format!("starter {}", PROGRAMS.join(" ")));
        Ran::from(compile.output().unwrap()).succeeded();
        (folder, lock)
    }
}
