//! Runs each `ares` command that the manual shows, and walks a semester through its three guides.
#![cfg(target_os = "linux")]

mod common;
#[path = "manual/pages.rs"]
mod pages;

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use common::terminal::Sitting;
use common::{ARES, Desk, assert_says, repo};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

/// These have tests of their own, which follow them from top to bottom.
const GUIDES: [&str; 4] = ["instructor.md", "student.md", "grader.md", "tutorial.md"];
/// What stands in for what a reader has, and what keeps a command quick.
const STAND_INS: [(&str, &str); 14] = [
    ("ares ui", "ares ui --no-open --port 0"),
    ("--listen 6001", "--listen 0"),
    ("--team FOLDER", "--team my-team"),
    // The Slurm tests submit real jobs.
    ("--slurm", "--dry-run --slurm"),
    ("| less", "| tail -1"),
    ("--seeds 30", "--seeds 1"),
    ("--seeds 20", "--seeds 1"),
    ("--rounds 100", "--rounds 2"),
    ("check agents/agent_mas", "check agents/agent_mas --set game.rounds=2"),
    ("--out aegis-results", "--seeds 1 --out aegis-results"),
    ("ares compare before", "ares compare --seeds 2 before"),
    ("ares study --rules spring", "ares study --seeds 1 --rules spring"),
    ("ares study --set", "ares study --seeds 1 --set"),
    ("ares study --rules last", "ares study --seeds 1 --rules last"),
];

const HIDE_CURSOR: &str = "\x1b[?25l";

/// The lines of a page's `sh` blocks, and those after a `$` in its `console` blocks.
fn commands(page: &str) -> Vec<String> {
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
        STAND_INS.iter().fold(line, |line, (shown, quick)| line.replace(shown, quick))
    };
    lines.filter(|line| !line.is_empty()).map(command).collect()
}

fn guide(name: &str) -> Vec<String> {
    commands(&fs::read_to_string(repo(&format!("docs/{name}"))).unwrap())
}

fn shell(desk: &Desk, line: &str) -> Command {
    let bin = Path::new(ARES).parent().unwrap().display().to_string();
    let mut shell = Command::new("sh");
    let path = format!("{bin}:{}", *common::SEARCH_PATH);
    shell.args(["-c", line]).env("PATH", path).current_dir(desk.root());
    shell
}

/// Types a line as a reader would. One that opens a screen is quit, and one that waits for agents
/// is stopped once it does.
fn type_in(desk: &Desk, line: &str) -> String {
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
    let ran = common::Ran::from(shell(desk, line).output().unwrap());
    assert_eq!(ran.code, Some(0), "{line}\n{}{}", ran.stdout, ran.stderr);
    ran.stdout
}

fn sandbox_is_whole() -> bool {
    let sandbox = Desk::new().json("run --rounds 1 --agents 1")["sandbox"].take();
    let is_whole = ["files", "network", "signals"].iter().all(|guard| sandbox[guard] == true);
    common::needs::has("a whole sandbox", is_whole)
}

/// A tournament refuses a machine that cannot confine agents, unless it is told not to.
fn on_this_machine(line: &str) -> String {
    let needs_it = line.starts_with("ares tournament") || line.contains("--sandbox require");
    match needs_it && !sandbox_is_whole() {
        true => line.replace(" --sandbox require", "") + " --sandbox auto",
        false => line.to_owned(),
    }
}

fn first_replay(desk: &Desk) -> String {
    let mut games = csv::Reader::from_path(desk.path("results/games.csv")).unwrap();
    let game: std::collections::BTreeMap<String, String> =
        games.deserialize().next().unwrap().unwrap();
    game["replay"].clone()
}

#[test]
fn a_semester_goes_from_the_rules_to_the_gradebook() {
    let (office, home) = (Desk::new(), Desk::new());
    let edit = |file: &str, old: &str, new: &str| {
        assert_says(&office.read(file), old);
        office.write(file, office.read(file).replace(old, new));
    };
    for line in guide("instructor.md") {
        type_in(&office, &line);
        if line.starts_with("ares course") {
            edit("spring/students/world_rules.toml", "\nrounds = 50", "\nrounds = 25");
            edit("spring/students/world_rules.toml", "\nagents = 5", "\nagents = 2");
            edit("spring/tournament.toml", "seeds = 5", "seeds = 1");
            type_in(&office, "find spring -name '*-[0-9]*.toml' ! -name district-1.toml -delete");
        }
    }
    let handout = office.read("spring/students/HANDOUT.md");
    for rule in ["at most 25 rounds", "Talk is free"] {
        assert_says(&handout, rule);
    }

    type_in(&home, &format!("cp -r '{}'/. .", office.path("spring/students").display()));
    let said: String = guide("student.md").iter().map(|line| type_in(&home, line)).collect();
    assert_says(&said, "the same");

    fs::create_dir(office.path("canvas")).unwrap();
    fs::copy(home.path("my-team.zip"), office.path("canvas/lovelaceada_101_7_my-team.zip"))
        .unwrap();
    office.write("canvas/hoppergrace_103_8_agent.py", "raise SystemExit('not today')");
    office.write("export.csv", EXPORT);
    type_in(&office, "cd canvas && python3 -m zipfile -c ../submissions.zip *");
    for line in guide("grader.md") {
        if line.contains("--team my-team") {
            fs::copy(office.path("appeal.percepts"), home.path("appeal.percepts")).unwrap();
            assert_says(&type_in(&home, &line), "acts as it did in the game");
        } else if line.contains("REPLAY") {
            let games = office.read("results/games.csv");
            let row = games.lines().find(|row| row.starts_with("lovelaceada")).unwrap();
            let replay = row.split(',').find(|cell| cell.ends_with(".ares")).unwrap();
            type_in(&office, &line.replace("REPLAY", replay));
        } else {
            type_in(&office, &on_this_machine(&line));
        }
    }
    let marked = office.read("export-marked.csv");
    let mark = |id: &str| -> f64 {
        let row = marked.lines().find(|row| row.contains(id)).unwrap();
        row.rsplit(',').next().unwrap().parse().unwrap()
    };
    let share = office.json("grades results");
    assert!(mark(",101,") > 0.0 && mark(",103,") == 0.0, "{marked}{share}");
}

const EXPORT: &str = "\
Student,ID,SIS User ID,SIS Login ID,Section,Rescue (77)
    Points Possible,,,,,20.00
\"Lovelace, Ada\",101,30001,ada@example.edu,L01,
\"Hopper, Grace\",103,30003,grace@example.edu,L02,
";

/// All that the reference pages speak of, under rules that keep each game short.
fn furnished_desk() -> Desk {
    let desk = Desk::new();
    let rules = "[game]\nrounds = 3\nagents = 2\n";
    desk.write("world_rules.toml", rules).write("last-term.toml", rules);
    desk.write("export.csv", EXPORT).write("class/101/agent.py", "pass");
    desk.write("groups.csv", "email,team\nada@example.edu,101\n");
    for name in ["TestWorld1", "Maze1", "challenge2-1"] {
        desk.write(
            &format!("worlds/{name}.world"),
            include_str!("../wid/tests/fixtures/ares.world"),
        );
    }
    desk.write("worlds/challenge2_1.world", include_str!("../wid/tests/fixtures/ares.world"));
    desk.write("config/config.yaml", "features:\n  DEFAULT_AGENT_AMOUNT: 2\n");
    desk.write("agents/agent_mas/main.py", "def think():\n    save()\n");
    desk.write("SysFiles/Config.ares", "Config { Sleep_On_Every = ( TRUE ) }");
    desk.write("sys_files/aegis_config.json", r#"{"Sleep_On_Every": true}"#);
    for line in [
        "ares new my-team && ares new teams/champion && mkdir hidden",
        "ares world new hidden/town.toml --rows 6 --cols 6 --seed 1",
        "cp hidden/town.toml worlds/town-1.toml",
        "ares run --team my-team --replay game.ares",
        "ares rules handout --out HANDOUT.md",
        "python3 -m zipfile -c hand-in.zip my-team && cp hand-in.zip my-team.zip",
        "cd class && python3 -m zipfile -c ../submissions.zip *",
        "ares tournament submissions.zip --worlds hidden --seeds 1 --sandbox auto --out results",
    ] {
        type_in(&desk, line);
    }
    desk
}

/// Follows a page in a copy of `desk`. Returns how many commands it ran.
fn follow(lines: &[String], desk: &Desk) -> usize {
    let own = Desk::new();
    type_in(&own, &format!("cp -r '{}'/. .", desk.root().display()));
    for line in lines {
        if line.starts_with("ares new my-team") {
            fs::remove_dir_all(own.path("my-team")).unwrap();
        }
        if line.contains("--rules config/config.yaml") {
            // An AEGIS project has no other rules.
            fs::remove_file(own.path("world_rules.toml")).unwrap();
        }
        let line = if line.contains("REPLAY") {
            &line.replace("REPLAY", &first_replay(&own))
        } else {
            line
        };
        type_in(&own, &on_this_machine(line));
    }
    lines.len()
}

#[test]
fn every_command_on_the_other_pages_runs() {
    let desk = furnished_desk();
    let docs = fs::read_dir(repo("docs")).unwrap().map(|entry| entry.unwrap().path());
    let docs = docs.filter(|page| page.extension().is_some_and(|ending| ending == "md"));
    let pages = docs.filter(|page| !GUIDES.iter().any(|guide| page.ends_with(guide)));
    let pages = pages.chain([repo("README.md").into(), desk.path("HANDOUT.md")]);
    let kits = ["python", "java", "c", "rust", "js"];
    let kits = kits.map(|kit| repo(&format!("student-template/{kit}/README.md")).into());
    let is_ours = |line: &String| {
        line.contains("ares ") && !line.starts_with("uv") || line.starts_with("cp ")
    };
    let lines_of = |page| {
        Vec::from_iter(commands(&fs::read_to_string(page).unwrap()).into_iter().filter(is_ours))
    };
    // The kits show the same commands, which are run once.
    let scripts = std::collections::BTreeSet::from_iter(pages.chain(kits).map(lines_of));
    let ran: usize = scripts.iter().map(|lines| follow(lines, &desk)).sum();
    assert!(ran > 50, "only {ran} commands were found");
}
