//! Walks a term through the three guides: with a course system's download, and with the class server.

use std::fs;
use std::io::Write;
use std::process::Stdio;

use super::typing::{commands, first_replay, type_in};
use crate::common::{Desk, Ran, assert_says, repo};
use crate::serve::class::{Class, ROSTER, heap};

pub const EXPORT: &str = "\
Student,ID,SIS User ID,SIS Login ID,Section,Rescue (77)
    Points Possible,,,,,20.00
\"Lovelace, Ada\",101,30001,ada@example.edu,L01,
\"Hopper, Grace\",103,30003,grace@example.edu,L02,
";

const SMALL_COURSE: &str = "--secret 123456789012345 --set game.agents=2 --set game.rounds=30";
const RULES: &str = "course/students/world_rules.toml";

/// The course is named `course`, which is where [`Class`] looks for it.
fn guide(name: &str) -> Vec<String> {
    commands(
        &fs::read_to_string(repo(&format!("docs/{name}"))).unwrap().replace("spring", "course"),
    )
}

/// Follows the instructor's guide, and returns the commands that it has for the server.
fn make_the_course(office: &Desk) -> Vec<String> {
    let edit = |file: &str, old: &str, new: &str| {
        assert_says(&office.read(file), old);
        office.write(file, office.read(file).replace(old, new));
    };
    let (serving, others): (Vec<_>, Vec<_>) =
        guide("instructor.md").into_iter().partition(|line| line.starts_with("ares serve"));
    for line in others {
        if line == "ares course course" {
            type_in(office, &format!("{line} {SMALL_COURSE}"));
            edit(RULES, "\nrounds = 30", "\nrounds = 25");
            edit("course/tournament.toml", "seeds = 5", "seeds = 1");
            type_in(office, "find course -name '*-[0-9]*.toml' ! -name district-1.toml -delete");
        } else {
            type_in(office, &line);
        }
    }
    assert_says(&office.read("course/students/HANDOUT.md"), "at most 25 rounds");
    assert_says(&office.read("first/students/world_rules.toml"), "by_energy = true");
    assert_says(&office.read("autumn/students/world_rules.toml"), "\nrounds = 25");
    serving
}

/// Follows the student's guide, and returns the commands that it has for the server.
fn write_a_team(home: &Desk) -> Vec<String> {
    let (submitting, others): (Vec<_>, Vec<_>) =
        guide("student.md").into_iter().partition(|line| line.starts_with("ares submit"));
    let mut said = String::new();
    for line in others {
        if line.ends_with("my-team.zip") {
            type_in(home, "python3 -m zipfile -c my-team.zip my-team");
        }
        said += &type_in(home, &line);
    }
    assert_says(&said, "the same");
    assert_says(&said, "Expected mark");
    submitting
}

/// Types the grader's `lines` for a results folder, and lets Ada's `team` appeal.
fn grade(office: &Desk, home: &Desk, lines: &[String], results: &str, team: &str) {
    for line in lines.iter().map(|line| line.replace("results", results)) {
        if line.contains("--team my-team") {
            fs::rename(office.path("appeal.percepts"), home.path("appeal.percepts")).unwrap();
            assert_says(&type_in(home, &line), "acts as it did in the game");
        } else if line.contains("REPLAY") {
            type_in(office, &line.replace("REPLAY", &first_replay(office, results, team)));
        } else {
            type_in(office, &line);
        }
    }
}

/// The last cell of Ada's and of Grace's row in the filled sheet, which is then deleted.
fn take_marks(office: &Desk) -> [Option<f64>; 2] {
    let sheet = office.read("export-marked.csv");
    fs::remove_file(office.path("export-marked.csv")).unwrap();
    [",101,", ",103,"].map(|id| {
        sheet.lines().find(|row| row.contains(id)).unwrap().rsplit(',').next()?.parse().ok()
    })
}

#[test]
fn a_term_goes_from_the_rules_to_the_gradebook() {
    let (office, home) = (Desk::new(), Desk::new());
    let serving = make_the_course(&office);
    type_in(&home, &format!("cp -r '{}'/. .", office.path("course/students").display()));
    let submitting = write_a_team(&home);

    let zip = fs::read(home.path("my-team.zip")).unwrap();
    office.write("canvas/lovelaceada_101_7_my-team.zip", zip);
    office.write("canvas/hoppergrace_103_8_agent.py", "raise SystemExit('not today')");
    office.write("export.csv", EXPORT).write("roster.csv", ROSTER);
    type_in(&office, "cd canvas && python3 -m zipfile -c ../submissions.zip *");
    let mut grading = guide("grader.md");
    grade(&office, &home, &grading, "results", "lovelaceada");
    // The untouched starter earns 20%, and the column is out of 20.
    assert_eq!(take_marks(&office), [Some(4.0), Some(0.0)]);

    let ([serve, staff_link], [submit]) = (&serving[..], &submitting[..]) else {
        panic!("{serving:?} {submitting:?}");
    };
    let command = |desk: &Desk, line: &str| desk.command(line.strip_prefix("ares ").unwrap());
    // Without a world of its own, the server would draw and try ten for the ladder.
    office.write("course/ladder/rung.toml", heap(4));
    let server = command(&office, &format!("{serve} --port 0"));
    let Some(mut class) = Class::start_with(office, server) else { return };
    let link = type_in(&class.desk, staff_link).trim().to_owned();
    class.links.insert("staff".to_owned(), link);

    let mut asking =
        command(&home, submit).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    writeln!(asking.stdin.take().unwrap(), "{}", class.links["ada"]).unwrap();
    assert_says(&Ran::from(asking.wait_with_output().unwrap()).succeeded().stdout, "Receipt");

    class.play_the_final();
    grading.retain(|line| !line.starts_with("ares tournament") && !line.ends_with("--init"));
    grade(&class.desk, &home, &grading, "course/server/results", "red");
    assert_eq!(take_marks(&class.desk)[0], Some(4.0));
    class.order("/staff/release", "");
    assert_says(&class.get("ada", "/final/feedback").text(), "4 of 20");
}

/// PowerShell reads such a line as `sh` does, and has `cp -r` too.
#[test]
fn the_students_commands_are_plain_words() {
    let lines = guide("student.md");
    assert!(lines.len() > 5, "{lines:?}");
    for line in lines {
        assert!(line.starts_with("ares ") || line.starts_with("cp -r "), "{line}");
        assert!(line.chars().all(|c| c.is_ascii_alphanumeric() || " -./=".contains(c)), "{line}");
    }
}
