//! Finds the commands on a page, and types them as a reader would.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::common::terminal::Sitting;
use crate::common::{self, ARES, Desk};

/// What stands in for what a reader has, and what keeps a command quick.
const STAND_INS: [(&str, &str); 9] = [
    ("ares ui", "ares ui --no-open --port 0"),
    ("--listen 6001", "--listen 0"),
    ("--team FOLDER", "--team my-team"),
    // The Slurm tests submit real jobs.
    ("--slurm", "--dry-run --slurm"),
    // A hunt soon finds a world on which this team fails.
    ("hunt --team my-team", "hunt --team builtin:idle"),
    ("| less", "| tail -1"),
    ("--seeds 30", "--seeds 1"),
    ("--seeds 20", "--seeds 1"),
    ("--rounds 100", "--rounds 2"),
];
/// The flag that keeps a command quick, and its value. It is added where a line lacks it.
const LIMITS: [(&str, &str, &str); 6] = [
    ("ares run", "--rounds", "2"),
    ("ares check", "--set", "game.rounds=3"),
    ("ares score", "--seeds", "1"),
    ("ares compare", "--seeds", "1"),
    ("ares study", "--seeds", "1"),
    ("ares tournament", "--seeds", "1"),
];

const HIDE_CURSOR: &str = "\x1b[?25l";

/// The lines of a page's `sh` blocks, and those after a `$` in its `console` blocks.
pub fn commands(page: &str) -> Vec<String> {
    let page = page.replace("\\\n", "");
    let blocks = page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    let lines = blocks.flat_map(|(label, text)| {
        text.lines().map(str::trim).filter_map(move |line| match label {
            "sh" => Some(line),
            "console" => line.strip_prefix("$ "),
            _ => None,
        })
    });
    let command = |line: &str| {
        let line = line.split(" #").next().unwrap().trim_end().to_owned();
        let line = STAND_INS.iter().fold(line, |line, (shown, quick)| line.replace(shown, quick));
        match LIMITS.iter().find(|(start, flag, _)| line.starts_with(start) && !line.contains(flag))
        {
            Some((start, flag, value)) => {
                line.replacen(start, &format!("{start} {flag} {value}"), 1)
            }
            None => line,
        }
    };
    lines.filter(|line| !line.is_empty()).map(command).collect()
}

fn shell(desk: &Desk, line: &str) -> Command {
    let bin = Path::new(ARES).parent().unwrap().display().to_string();
    let mut shell = desk.program("sh");
    let path = format!("{bin}:{}", *common::SEARCH_PATH);
    shell.args(["-c", line]).env("PATH", path);
    shell
}

/// Types a line as a reader would. One that opens a screen is quit, and one that waits for agents
/// is stopped once it does.
pub fn type_in(desk: &Desk, line: &str) -> String {
    let has = |words: &[&str]| words.iter().any(|word| line.contains(word));
    if has(&["--watch", "--play", "world edit"]) || (has(&["ares view"]) && !has(&["--html"])) {
        let mut sitting = Sitting::start(desk, line.strip_prefix("ares ").unwrap());
        let (code, shown) = sitting.after(HIDE_CURSOR, "q").leave();
        assert!(code == Some(0) || shown.contains("you left the game"), "{line}: {shown}");
        assert!(!shown.contains("error:"), "{line}: {shown}");
        return String::new();
    }
    if has(&["--listen", "--attach", "ares ui"]) {
        let mut host = shell(desk, &format!("exec {line}"))
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut said = BufReader::new(host.stderr.take().unwrap()).lines().map(Result::unwrap);
        assert!(said.any(|said| said.starts_with("listening on")), "{line}");
        kill(Pid::from_raw(host.id() as i32), Signal::SIGINT).unwrap();
        host.wait().unwrap();
        return said.collect();
    }
    // With no compiler on its path, the doctor builds no starter. It has tests of its own.
    let line = &on_this_machine(line).replace("ares doctor", &format!("PATH= '{ARES}' doctor"));
    let ran = common::Ran::from(shell(desk, line).output().unwrap());
    assert_eq!(ran.code, Some(0), "{line}\n{}{}", ran.stdout, ran.stderr);
    ran.stdout
}

fn sandbox_is_whole() -> bool {
    static IS_WHOLE: LazyLock<bool> = LazyLock::new(|| {
        let sandbox = Desk::new().json("run --rounds 1 --agents 1")["sandbox"].take();
        ["files", "network", "signals"].iter().all(|guard| sandbox[guard] == true)
    });
    common::needs::has("a whole sandbox", *IS_WHOLE)
}

/// A tournament refuses a machine that cannot confine agents, unless it is told not to.
fn on_this_machine(line: &str) -> String {
    let needs_it = (line.starts_with("ares tournament") && !line.contains("--sandbox auto"))
        || line.contains("--sandbox require");
    match needs_it && !sandbox_is_whole() {
        true => line.replace(" --sandbox require", "") + " --sandbox auto",
        false => line.to_owned(),
    }
}

/// The replay of a team's first game, as `games.csv` in `results` names it.
pub fn first_replay(desk: &Desk, results: &str, team: &str) -> String {
    let games = csv::Reader::from_path(desk.path(&format!("{results}/games.csv"))).unwrap();
    let mut games = games.into_deserialize::<BTreeMap<String, String>>().map(Result::unwrap);
    games.find(|game| game["team"].starts_with(team)).unwrap()["replay"].clone()
}
