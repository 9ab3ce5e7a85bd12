//! Every command with a full disk, a read-only folder, a closed pipe and awkward paths,
//! and the limits that keep memory in bounds.
#![cfg(target_os = "linux")]

use std::collections::BTreeMap;
use std::fs::{self, File, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::common::{ARES, Desk, Ran, assert_says};

const HOME: &str = "Zoë's cours d'été";
const TEMPORARY: &str = "à jeter";
const OUT: &str = "mes résultats";
const TARGET: &str = "mes résultats/le but";

/// Commands that make the file or folder `@`, which must not exist.
const MAKERS: [&str; 6] = [
    "new @",
    "course @ --rules firestorm",
    "world new @ --rows 3 --cols 3",
    "grades 'la fin' --init --config @",
    "hunt --team builtin:idle --seed 1 --tries 20 --set game.rounds=30 --out @",
    "tournament 'la classe' --worlds 'un é.toml' --seeds 1 --sandbox off --out @",
];

/// Commands that write the file `@` in one go, over any older one.
const REPLACERS: [&str; 6] = [
    "world convert 'un é.toml' @",
    "world check 'un é.toml' --replay @",
    "view 'un é.ares' --html @",
    "rerun 'un é.ares' --agent 1 --export @",
    "grades 'la fin' --sheet 'un é.csv' --out @",
    "study --team builtin:idle --worlds 'un é.toml' --seeds 2 --vary energy.charge=5 --html @",
];

/// Commands that write `@` as the game goes.
const RECORDERS: [&str; 3] = [
    "run 'un é.toml' --team builtin:idle --replay @",
    "run 'un é.toml' --team 'cmd:echo oh >&2' --logs @",
    "rerun 'un é.ares' --agent 1 --team 'cmd:echo oh >&2' --logs @",
];

/// Commands that need a temporary folder.
const PLAYERS: [&str; 8] = [
    "run 'un é.toml' --team 'la classe/é b'",
    "rerun 'un é.ares' --agent 1 --team 'la classe/é b'",
    "check 'la classe/é b'",
    "compare builtin:idle 'la classe/é b' --worlds 'un é.toml' --seeds 1 --replays .",
    "score 'la classe/é b' --worlds 'un é.toml' --seeds 1 --replays .",
    "study --team 'la classe/é b' --worlds 'un é.toml' --seeds 2 --vary energy.charge=5",
    "hunt --team 'la classe/é b' --tries 1",
    "tournament 'la classe' --worlds 'un é.toml' --sandbox off --dry-run",
];

/// Commands that only print.
const PRINTERS: [&str; 13] = [
    "--help",
    "--version",
    "completions bash",
    "rules show",
    "rules handout",
    "rules schema",
    "world new",
    "world show 'un é.toml'",
    "world check 'un é.toml' --json",
    "world convert 'un é.toml'",
    "verify 'un é.ares'",
    "verify 'la fin'",
    "grades 'la fin' --csv",
];

/// Slow where it works, so it is tried only where it must fail.
const DOCTOR: &str = "doctor";

/// A working folder with an input for every command, and a space and an accent in every path.
struct Course {
    desk: Desk,
    home: PathBuf,
}

impl Course {
    fn new() -> Self {
        let desk = Desk::new();
        let course = Self { home: desk.path(HOME), desk };
        let sheet =
            "Student,ID,SIS Login ID,Section,Project (1)\nPoints Possible,,,,100\nB,1,é b,a,\n";
        for (name, text) in [
            ("world_rules.toml", "version = 1\ngame.rounds = 2\ngame.agents = 1\n"),
            ("la classe/é b/agent.toml", "run = 'sh agent.sh'\n"),
            ("la classe/é b/agent.sh", AGENT),
            ("un é.csv", sheet),
        ] {
            course.desk.write(&format!("{HOME}/{name}"), text);
        }
        for folder in [TEMPORARY, OUT] {
            fs::create_dir(course.home.join(folder)).unwrap();
        }
        for arguments in [
            "world new 'un é.toml' --rows 3 --cols 3 --max-lift 1 --seed 1",
            "run 'un é.toml' --team 'la classe/é b' --replay 'un é.ares'",
            "tournament 'la classe' --worlds 'un é.toml' --seeds 1 --sandbox off --out 'la fin'",
        ] {
            ran(&mut course.ares(arguments)).succeeded();
        }
        course
    }

    fn start(&self, mut command: Command, arguments: &str) -> Command {
        command.args(shlex::split(&arguments.replace('@', &format!("'{TARGET}'"))).unwrap());
        command.current_dir(&self.home).env("TMPDIR", self.home.join(TEMPORARY));
        command
    }

    fn ares(&self, arguments: &str) -> Command {
        self.start(self.desk.program(ARES), arguments)
    }

    /// Files can be made, but not a byte fits. Unlike a small mount, this needs no privilege.
    fn without_room(&self, arguments: &str) -> Command {
        let mut shell = Command::new("sh");
        shell.args(["-c", r#"trap '' XFSZ; ulimit -S -f 0; exec "$0" "$@""#, ARES]);
        self.start(shell, arguments)
    }

    /// Modes do not bind root, who therefore acts as nobody, with a program that nobody can reach.
    fn unprivileged(&self, arguments: &str) -> Command {
        if !nix::unistd::geteuid().is_root() {
            return self.ares(arguments);
        }
        let program = self.desk.path("ares");
        if !program.exists() {
            if fs::hard_link(ARES, &program).is_err() {
                ran(Command::new("cp").arg(ARES).arg(&program)).succeeded();
            }
            ran(Command::new("chown").args(["-R", "65534"]).arg(&self.home)).succeeded();
            set_mode(self.desk.root(), 0o755);
        }
        let mut command = Command::new(program);
        command.uid(65534).gid(65534);
        self.start(command, arguments)
    }

    /// Empties the output folder, and returns the files that were in it.
    fn sweep(&self) -> BTreeMap<String, Vec<u8>> {
        let (mut files, mut waiting) = (BTreeMap::new(), vec![self.home.join(OUT)]);
        while let Some(path) = waiting.pop() {
            if let Ok(entries) = fs::read_dir(&path) {
                waiting.extend(entries.map(|entry| entry.unwrap().path()));
            } else {
                let name = path.strip_prefix(&self.home).unwrap().display().to_string();
                files.insert(name, fs::read(path).unwrap());
            }
        }
        fs::remove_dir_all(self.home.join(OUT)).unwrap();
        fs::create_dir(self.home.join(OUT)).unwrap();
        files
    }
}

const AGENT: &str = r#"echo CONNECT
while read -r line; do
  case $line in
    ROUND_START) echo SLEEP; echo END_TURN ;;
    DEATH_CARD | DISCONNECT) exit ;;
  esac
done
"#;

fn ran(command: &mut Command) -> Ran {
    command.output().unwrap().into()
}

fn set_mode(path: &Path, mode: u32) {
    fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
}

#[track_caller]
fn assert_fails(command: &mut Command, code: i32, naming: [&str; 2]) {
    let Ran { code: found, stderr, .. } = ran(command);
    let error = stderr.lines().last().unwrap_or_default();
    let is_clear = error.starts_with("error: ") && naming.iter().all(|word| error.contains(word));
    assert!(found == Some(code) && is_clear, "{command:?} gave {found:?}:\n{stderr}");
}

fn writers() -> impl Iterator<Item = &'static str> {
    MAKERS.into_iter().chain(REPLACERS).chain(RECORDERS)
}

#[test]
fn the_tables_have_every_command() {
    let desk = Desk::new();
    let tried = Vec::from_iter(writers().chain(PLAYERS).chain(PRINTERS).chain([DOCTOR]));
    for group in ["", "world ", "rules "] {
        let help = desk.ares(&format!("{group}--help")).succeeded().stdout;
        let names = crate::common::subcommands(&help);
        assert!(!names.is_empty(), "{help}");
        // These run until they are stopped, or need a server, so their own tests try them.
        for name in
            names.into_iter().filter(|name| !["edit", "ui", "serve", "submit"].contains(name))
        {
            let command = format!("{group}{name}");
            assert!(tried.iter().any(|line| line.starts_with(&command)), "{command}");
        }
    }
}

#[test]
fn the_job_is_done_in_awkward_paths_though_nobody_listens() {
    let course = Course::new();
    for arguments in writers().chain(PLAYERS).chain(PRINTERS) {
        let (_, closed) = std::io::pipe().unwrap();
        let mut command = course.ares(arguments);
        command.stdout(closed.try_clone().unwrap()).stderr(closed);
        // This agent prints and leaves, so it differs from the recorded one.
        let code = i32::from(arguments.starts_with("rerun") && arguments.contains("cmd:"));
        assert_eq!(ran(&mut command).code, Some(code), "{arguments}");
        let written = course.sweep().into_values().any(|content| !content.is_empty());
        assert_eq!(written, arguments.contains('@'), "{arguments}");
        assert_eq!(fs::read_dir(course.home.join(TEMPORARY)).unwrap().count(), 0, "{arguments}");
    }
}

#[test]
fn a_closed_pipe_is_not_remarked_on_but_a_full_one_is() {
    let course = Course::new();
    for arguments in PRINTERS {
        let (_, closed) = std::io::pipe().unwrap();
        let stderr = ran(course.ares(arguments).stdout(closed)).succeeded().stderr;
        assert!(!stderr.contains("error") && !stderr.contains("pipe"), "{arguments}: {stderr}");

        let file = File::create(course.home.join(TARGET)).unwrap();
        assert_fails(course.without_room(arguments).stdout(file), 1, ["the output", "too large"]);
    }
}

#[test]
fn a_full_disk_is_named_and_leaves_no_stump() {
    let course = Course::new();
    for arguments in writers() {
        assert_fails(&mut course.without_room(arguments), 1, [TARGET, "too large"]);
        // A tournament goes on from its folder, and a record is worth having as far as it got.
        if !arguments.starts_with("tournament") && !RECORDERS.contains(&arguments) {
            assert_eq!(fs::read_dir(course.home.join(OUT)).unwrap().count(), 0, "{arguments}");
        }
        assert!(course.sweep().values().all(Vec::is_empty), "{arguments}");
    }
    // It starts as a replay does, since a replay replaces nothing else.
    let older = b"\x1f\x8b older";
    for arguments in REPLACERS {
        fs::write(course.home.join(TARGET), older).unwrap();
        assert_fails(&mut course.without_room(arguments), 1, [TARGET, "too large"]);
        assert_eq!(course.sweep(), [(TARGET.into(), older.to_vec())].into(), "{arguments}");
    }
    // A plain game keeps nothing there, and a rerun neither.
    for arguments in PLAYERS.into_iter().skip(2).chain([DOCTOR]) {
        assert_fails(&mut course.without_room(arguments), 1, [TEMPORARY, "too large"]);
    }
}

#[test]
fn a_read_only_folder_is_named() {
    let course = Course::new();
    set_mode(&course.home.join(OUT), 0o555);
    for arguments in writers() {
        assert_fails(&mut course.unprivileged(arguments), 2, [TARGET, "Permission denied"]);
    }
    set_mode(&course.home.join(TEMPORARY), 0o555);
    for arguments in PLAYERS.into_iter().chain([DOCTOR]) {
        assert_fails(&mut course.unprivileged(arguments), 1, ["TMPDIR", "Permission denied"]);
    }
}

#[test]
fn replacing_a_file_respects_its_link_and_its_mode() {
    let course = Course::new();
    let (convert, real) = (REPLACERS[0], course.home.join("real"));
    fs::write(&real, "older").unwrap();
    symlink(&real, course.home.join(TARGET)).unwrap();
    set_mode(&real, 0o440);
    assert_fails(&mut course.unprivileged(convert), 2, [TARGET, "Permission denied"]);

    set_mode(&real, 0o640);
    ran(&mut course.unprivileged(convert)).succeeded();
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    let piped = ran(&mut course.ares("world convert 'un é.toml' /dev/stdout")).succeeded();
    assert_says(&piped.stdout, "version = 1");
    assert_eq!(fs::read_to_string(real).unwrap(), piped.stdout);
}

#[test]
fn a_command_that_is_refused_costs_no_older_file() {
    let course = Course::new();
    for (file, arguments) in [
        ("un é.ares", "run 'un é.toml' --replay 'un é.ares' --logs 'un é.csv/logs'"),
        ("un é.toml", "study --worlds 'un é.toml' --html 'un é.toml'"),
    ] {
        let older = fs::read(course.home.join(file)).unwrap();
        ran(&mut course.ares(arguments)).refused(2, "un é.");
        assert_eq!(fs::read(course.home.join(file)).unwrap(), older, "{arguments}");
    }
}

#[test]
fn what_would_exhaust_memory_is_refused_by_its_limit() {
    let desk = Desk::new();
    let padded = |text: &str, bytes: usize| format!("{text}{}", "\n".repeat(bytes - text.len()));
    desk.write("rules.toml", padded("version = 1", 1 << 20))
        .ares("rules show --rules rules.toml")
        .succeeded();
    desk.write("rules.toml", padded("version = 1", (1 << 20) + 1));
    desk.write("team/agent.toml", padded("run = 'true'", (1 << 20) + 1));
    desk.write("world.toml", format!("version = 1\ndescription = '{}'", "x".repeat(48 << 20)));
    desk.ares("world new wide.toml --blank --rows 33 --cols 1024").succeeded();
    for (arguments, saying) in [
        ("rules show --rules rules.toml", "larger than the limit of 1 MiB"),
        ("run --team team", "larger than the limit of 1 MiB"),
        ("world show world.toml", "larger than the limit of 48 MiB"),
        ("run wide.toml --agents 993", "993 agents are more than the limit of 992 on 33 x 1024"),
    ] {
        desk.ares(arguments).refused(2, saying);
    }
}
