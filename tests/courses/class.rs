//! A class of 30 working teams with every usual mishap. Team N saves N people, so each mark shows
//! whose it is.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{PEOPLE, filled, play, saving};
use crate::common::Desk;
use crate::common::needs::has_toolchain;

const TEAMS: usize = 30;

type Files = Vec<(String, Vec<u8>)>;

const AGENT: &str = r#"import sys
from plan import LEFT
print("CONNECT", flush=True)
for line in sys.stdin:
    if line.strip() == "ROUND_START":
        print("SAVE_SURV\nEND_TURN" if LEFT > 0 else "END_TURN", flush=True)
        LEFT -= 1
"#;
const JAVA: &str = r#"package edu.example; // Zoë
public class Main {
    public static void main(String[] words) {
        System.out.println("CONNECT");
        java.util.Scanner in = new java.util.Scanner(System.in);
        for (int left = LEFT; in.hasNextLine();)
            if (in.nextLine().equals("ROUND_START"))
                System.out.println(left-- > 0 ? "SAVE_SURV\nEND_TURN" : "END_TURN");
    }
}
"#;
const CPP: &str = r#"#include <cstdio>
#include <cstring>
int main() {
    static char line[1 << 16];
    std::setbuf(stdout, nullptr);
    std::puts("CONNECT");
    for (int left = LEFT; std::fgets(line, sizeof line, stdin);)
        if (!std::strcmp(line, "ROUND_START\n")) std::puts(left-- > 0 ? "SAVE_SURV\nEND_TURN" : "END_TURN");
}
"#;

fn file(name: &str, content: impl AsRef<[u8]>) -> Files {
    vec![(name.to_owned(), content.as_ref().to_vec())]
}

fn python(people: usize) -> Files {
    [file("agent.py", AGENT), file("plan.py", format!("LEFT = {people}\n"))].concat()
}

fn renamed(files: Files, rename: impl Fn(&str) -> String) -> Files {
    files.into_iter().map(|(name, content)| (rename(&name), content)).collect()
}

fn saved_as(files: Files, encode: fn(&str) -> Vec<u8>) -> Files {
    let saved = |text: Vec<u8>| encode(&String::from_utf8(text).unwrap().replace('\n', "\r\n"));
    files.into_iter().map(|(name, text)| (name, saved(text))).collect()
}

fn latin(text: &str) -> Vec<u8> {
    text.chars().map(|c| u8::try_from(c).unwrap()).collect()
}

fn zip(name: &str, files: Files) -> Files {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(&content).unwrap();
    }
    file(name, zip.finish().unwrap().into_inner())
}

/// What each team hands in, attempt by attempt. An old version saves everybody.
fn class() -> Vec<Vec<Files>> {
    let has_java = has_toolchain("java", "javac -version && java -version");
    let has_cpp = has_toolchain("c++", "c++ --version");
    let attempts = |team: usize| {
        let (good, old) = (python(team), python(PEOPLE));
        let report = file("report.pdf", "%PDF-1.4");
        let manifest = file("agent.toml", "run = 'python3 agent.py'");
        let whole = [good.clone(), manifest.clone()].concat();
        let within = |folder: &str, files| renamed(files, |name| format!("{folder}{name}"));
        let source = |name: &str, text: &str| file(name, text.replace("LEFT", &team.to_string()));
        let suffixed = |suffix: &str| renamed(whole.clone(), |name| name.replace('.', suffix));
        let commented = [file("agent.py", format!("# Zoë\n{AGENT}")), good[1..].to_vec()].concat();
        match team {
            1 => vec![good, report],
            2 => vec![zip("code.zip", good), zip("report.zip", report)],
            3 => vec![report, good],
            4 => vec![old, good],
            5 => vec![zip("team.zip", old), zip("team.zip", good)],
            6 => vec![zip("team.zip", old), zip("team (1).zip", good), report],
            7 => vec![old, good[1..].to_vec()],
            8 => vec![good[1..].to_vec(), good[..1].to_vec()],
            9 => vec![suffixed(" (1).")],
            10 => vec![suffixed("-1.")],
            11 => vec![zip("team.zip", suffixed(" (2)."))],
            12 => vec![renamed(whole, |name| format!("{name}.txt"))],
            13 => vec![zip("30012345_a1.zip", within("cpsc/a1/", [good, report].concat()))],
            14 => vec![zip("outer.zip", [zip("inner.zip", whole), report].concat())],
            15 => vec![zip("mac.zip", [within("__MACOSX/._", old), good].concat())],
            16 => vec![zip("windows.zip", within("team\\", good))],
            17 => vec![[manifest, zip("code.zip", good)].concat()],
            18 => vec![saved_as(file("run.sh", saving(team)), latin)],
            19 => vec![saved_as(whole, |text| format!("\u{feff}{text}").into())],
            20 => vec![saved_as(commented, latin)],
            21 => vec![saved_as(commented, |text| {
                format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
            })],
            22 => vec![renamed(whole, |name| name.replace("agent.py", "Agent.py"))],
            23 => vec![renamed(good, |name| name.replace("agent.py", "AGENT.PY"))],
            24 => vec![renamed(good, |name| name.replace("plan", "Plan"))],
            25 if has_java => {
                let main = source("bot/src/main/java/edu/example/Main.java", JAVA);
                vec![zip("maven.zip", [main, file("bot/pom.xml", "<project/>")].concat())]
            }
            26 if has_java => vec![saved_as(source("Main (1).java", JAVA), latin)],
            27 if has_cpp => vec![source("agent.cc", CPP)],
            28 if has_cpp => vec![source("main.cxx", CPP), report],
            29 => vec![good, [report, file("plots.py", "import matplotlib")].concat()],
            _ => vec![good],
        }
    };
    (1..=TEAMS).map(attempts).collect()
}

struct Student {
    /// Teams 1 and 2 have namesakes.
    last: String,
    login: String,
    id: usize,
}

/// Each team has the members 0 and 1.
fn student(team: usize, member: usize) -> Student {
    let id = 4000 + 2 * team + member;
    let letters =
        |number: usize| number.to_string().into_bytes().into_iter().map(|b| char::from(b + 49));
    let last = format!("Li{}", String::from_iter(letters(2 * team.max(2) + member)));
    Student { last, login: format!("s_{id}"), id }
}

/// A course system that keeps one folder gives a second file of the same name a number.
fn beside(attempts: Vec<Files>, number: fn(usize) -> String) -> Vec<Files> {
    let mut uses = BTreeMap::new();
    let mut rename = |(name, content): (String, Vec<u8>)| {
        let earlier: &mut usize = uses.entry(name.clone()).or_default();
        *earlier += 1;
        let suffix = if *earlier > 1 { number(*earlier - 1) } else { String::new() };
        (name.replacen('.', &format!("{suffix}."), 1), content)
    };
    attempts.into_iter().map(|files| files.into_iter().map(&mut rename).collect()).collect()
}

/// Plays `download`, and checks the mark of each of the first `members` of each team. `row` gives a
/// student's row, with `@@` for the mark.
fn check(
    download: Files,
    rosters: &str,
    members: usize,
    header: &str,
    row: impl Fn(usize, &Student) -> String,
) {
    let desk = &Desk::new();
    desk.write("download.zip", &zip("", download)[0].1);
    play(desk, "download.zip");
    desk.write("out/grades.toml", format!("version = 1\n{rosters}"));
    let everyone = (1..=TEAMS).rev().flat_map(|team| [(team, 1), (team, 0)]);
    let rows = everyone.clone().map(|(team, member)| row(team, &student(team, member)) + "\n");
    let (marks, warnings) = filled(desk, &format!("{header}\n{}", String::from_iter(rows)));
    let wanted = everyone
        .map(|(team, member)| if member < members { team.to_string() } else { String::new() });
    assert_eq!(marks, Vec::from_iter(wanted), "{warnings}");
}

const CANVAS_HEADER: &str = "Student,ID,SIS Login ID,Section,A1 (77)\nPoints Possible,,,,40.00";

fn canvas_row(_: usize, Student { last, login, id }: &Student) -> String {
    format!("\"{last}, Ann\",{id},{login}@example.edu,L01,@@")
}

#[test]
fn canvas_groups() {
    let (mut download, mut rosters) = (Files::new(), String::new());
    for (team, attempts) in (1..).zip(class()) {
        let group = if team % 2 == 0 { format!("team_{team}") } else { format!("team{team:02}") };
        for (at, files) in beside(attempts, |n| format!("-{n}")).into_iter().enumerate() {
            let id = student(team, at % 2).id;
            for (file_id, (name, content)) in (90_000 + 1000 * at + 10 * team..).zip(files) {
                download.push((format!("{group}_{id}_{file_id}_{name}"), content));
            }
        }
        let [first, second] = [0, 1].map(|member| student(team, member).id);
        rosters += &format!("[[roster]]\nteam = '{group} ({first})'\nmembers = ['{second}']\n");
    }
    check(download, &rosters, 2, CANVAS_HEADER, canvas_row);
}

#[test]
fn moodle_groups() {
    let mut download = Files::new();
    for (team, attempts) in (1..).zip(class()) {
        // The group's id is that of a student in another team.
        let folder =
            format!("Team {team}_{}_assignsubmission_file", student(team % TEAMS + 1, 0).id);
        let files = beside(attempts, |n| format!(" ({n})")).concat();
        download.extend(renamed(files, |name| format!("{folder}/{name}")));
    }
    let header = "Identifier,Status,Group,Grade,Maximum grade";
    check(download, "", 2, header, |team, Student { id, .. }| {
        format!("Participant {id},Submitted for grading,Team {team},@@,40.00")
    });
}

#[test]
fn brightspace() {
    let mut download = file("index.html", "<p>");
    for (team, attempts) in (1..).zip(class()) {
        let Student { last, login, id } = student(team, 0);
        for (day, files) in (9..).zip(attempts) {
            let folder = format!("7{id}-29 - {login} Ann {last} - Oct {day}, 2026 935 PM");
            download.extend(renamed(files, |name| format!("{folder}/{name}")));
        }
    }
    let header = "Username,Last Name,First Name,A1 Points Grade <Numeric MaxPoints:40>,End-of-Line Indicator";
    check(download, "", 1, header, |_, Student { last, login, .. }| {
        format!("#{login},{last},Ann,@@,#")
    });
}

#[test]
fn blackboard() {
    let mut download = Files::new();
    for (team, attempts) in (1..).zip(class()) {
        let Student { last, login, .. } = student(team, 0);
        for (day, files) in (9..).zip(attempts) {
            let start = format!("HW_1_{login}_attempt_2026-10-{day:02}-21-35-00");
            let stored = |name: &str| format!("{start}_{}", name.replace(' ', "20"));
            let mut receipt = format!("Name: Ann {last} ({login})\nAssignment: HW_1\n\nFiles:\n");
            for (name, _) in &files {
                receipt +=
                    &format!("\tOriginal filename: {name}\n\tFilename: {}\n\n", stored(name));
            }
            download
                .extend([renamed(files, stored), file(&format!("{start}.txt"), receipt)].concat());
        }
    }
    let header = "Last Name,First Name,Username,Student ID,HW_1 [Total Pts: 40 Score] |1234";
    check(download, "", 1, header, |_, Student { last, login, id }| {
        format!("\"{last}\",\"Ann\",\"{login}\",\"{id}\",\"@@\"")
    });
}

#[test]
fn gradescope() {
    let (mut download, mut metadata) = (Files::new(), String::new());
    for (team, attempts) in (1..).zip(class()) {
        for (at, files) in attempts.into_iter().enumerate() {
            let folder = format!("submission_{}", 900 + 100 * at + team);
            metadata += &format!("{folder}:\n  :submitters:\n");
            for Student { last, login, .. } in [0, 1].map(|member| student(team, member)) {
                metadata += &format!("  - :name: Ann {last}\n    :email: {login}@example.edu\n");
            }
            download.extend(renamed(files, |name| format!("{folder}/{name}")));
        }
    }
    download.extend(file("submission_metadata.yml", metadata));
    let download = renamed(download, |name| format!("assignment_5_export/{name}"));
    check(download, "", 2, CANVAS_HEADER, canvas_row);
}
