//! Who kept the starter and who shares code, in the report and in the warnings of `ares grades`.
#![cfg(target_os = "linux")]

use std::fs;

use crate::common::{Desk, assert_says, repo};
use ares_grader::text::slug;

const GAME: &str = "--worlds village --set game.agents=1 --rounds 1 --seeds 1 --sandbox auto";
const STARTERS: [(&str, &str); 5] = [
    ("python", "agent.py"),
    ("java", "Agent.java"),
    ("c", "agent.c"),
    ("rust", "src/main.rs"),
    ("js", "agent.mjs"),
];
const SEARCH: &str = "
def nearest(start, goals, walls, limit=40):
    frontier, seen = [(start, 0)], {start}
    while frontier:
        (row, col), steps = frontier.pop(0)
        if (row, col) in goals or steps > limit:
            return row, col, steps
        for step in [(row + 1, col), (row - 1, col), (row, col + 1), (row, col - 1)]:
            if step not in seen and step not in walls:
                seen.add(step)
                frontier.append((step, steps + 1))
";
const AUCTION: &str = "
def winners(bids, crew):
    by_site = {}
    for bid in sorted(bids, key=lambda it: (it.price, it.sender)):
        by_site.setdefault(bid.site, []).append(bid.sender)
    chosen = {site: senders[:crew] for site, senders in by_site.items() if len(senders) >= crew}
    return max(chosen.items(), key=lambda pair: len(pair[1]), default=None)
";

/// Only the source counts, so no team needs its language to be installed.
fn starter(desk: &Desk, team: &str, language: &str) {
    desk.ares(&format!("new {team} --lang {language}")).succeeded();
    desk.write(&format!("{team}/agent.toml"), "run = 'true'\n");
}

fn team(desk: &Desk, team: &str, code: &str) {
    starter(desk, team, "python");
    desk.write(&format!("{team}/plan.py"), code);
}

fn disguised(code: &str) -> String {
    let changes = [("frontier", "todo"), ("row", "y"), ("col", "x"), ("seen", "old"), ("40", "55")];
    changes.iter().fold(format!("# All ours.\n\n{code}"), |code, (old, new)| code.replace(old, new))
}

/// Each case under "Copies", as its title and the teams that it starts with.
fn cases(desk: &Desk) -> Vec<String> {
    let report = desk.read("out/report.html").replace("&#x2f;", "/");
    let between = |text: &str, start, end| {
        text.split_once(start).unwrap().1.split_once(end).unwrap().0.to_owned()
    };
    let case = |case: &str| {
        let names = between(case, "<p>", "</p>").replace("<bdi class=\"name\">", "");
        format!("{}: {}", between(case, "<h3>", "</h3>"), names.replace("</bdi>", "").trim())
    };
    between(&report, "<h2 id=\"alike\"", "<h2").split("<section").skip(1).map(case).collect()
}

fn play(desk: &Desk, flags: &str) -> Vec<String> {
    desk.ares(&format!("tournament class --out out {flags} {GAME}")).succeeded();
    cases(desk)
}

fn warnings(desk: &Desk) -> String {
    desk.json("grades out")["warnings"].to_string()
}

#[test]
fn the_starter_is_known_in_each_language_under_each_rule_family() {
    let desk = Desk::new();
    for (language, file) in STARTERS {
        starter(&desk, &format!("class/{language}"), language);
        let file = format!("class/{language}/{file}");
        desk.write(&file, desk.read(&file).replace('\n', "\r\n"));
    }
    let robocup = "--rules robocup --set roles.ambulances=1 --set roles.brigades=0 \
                   --set roles.police=0 --set roles.centres=0";
    for rules in ["", "--rules dungeon", robocup] {
        let _ = fs::remove_dir_all(desk.path("out"));
        assert_eq!(play(&desk, rules), ["Kept the starter: c java js python rust"], "{rules}");
    }
    assert_says(&warnings(&desk), "for keeping the starter agent, c gets ");
}

#[test]
fn teams_that_play_a_policy_are_told_apart_by_their_weights() {
    let desk = Desk::new();
    for (team, weights) in [("ada", "\0one"), ("bob", "\0two"), ("cyd", "\0two")] {
        for (path, text) in ares_teams::kit::policy_files() {
            desk.write(&format!("class/{team}/{}", path.display()), text);
        }
        let training = include_str!("../gym/examples/lift_together.py");
        desk.write(&format!("class/{team}/train.py"), training);
        desk.write(&format!("class/{team}/agent.toml"), "run = 'true'\n");
        desk.write(&format!("class/{team}/policy.npz"), weights);
    }
    let cases = play(&desk, "");
    assert_eq!(cases.len(), 2, "{cases:?}");
    assert!(cases[0].starts_with("Identical") && cases[0].ends_with(": bob cyd"), "{cases:?}");
    assert!(cases[1].starts_with("Not searched"), "{cases:?}");
}

#[test]
fn the_starters_of_the_first_release_are_known() {
    let desk = Desk::new();
    let archive = repo("grader/src/copies/released/0.1.0.tar.gz");
    let mut unpack = std::process::Command::new("python3");
    assert!(
        unpack.args(["-m", "tarfile", "-e", &archive]).arg(desk.root()).status().unwrap().success()
    );
    fs::rename(desk.path("student-template"), desk.path("class")).unwrap();
    for (language, _) in STARTERS {
        desk.write(&format!("class/{language}/agent.toml"), "run = 'true'\n");
    }
    fs::rename(desk.path("class/rust/Cargo.toml.in"), desk.path("class/rust/Cargo.toml")).unwrap();
    assert_eq!(play(&desk, ""), ["Kept the starter: c java js python rust"]);
}

#[test]
fn identical_submissions_are_grouped_whatever_their_code() {
    let desk = Desk::new();
    let page = fs::read_to_string(repo("docs/tutorial.md")).unwrap();
    let blocks = page.split("```").filter_map(|it| it.strip_prefix("python my-team/teammate.py"));
    let tutorial = String::from_iter(blocks);
    for (name, code) in [("kept", ""), ("own", SEARCH), ("tutorial", &tutorial)] {
        (1..=2).for_each(|twin| team(&desk, &format!("class/{name}{twin}"), code));
    }
    let expected = [
        "Identical submissions: own1 own2",
        "Only code that was handed out: tutorial1 tutorial2",
        "Kept the starter: kept1 kept2",
    ];
    assert_eq!(play(&desk, ""), expected);
    assert_eq!(desk.read("out/report.html").matches("Identical files, byte for byte").count(), 3);
    let warnings = warnings(&desk);
    for name in ["kept", "own", "tutorial"] {
        assert_says(&warnings, &format!("{name}1 and {name}2 handed in identical code"));
    }
}

#[test]
fn a_copy_with_other_names_and_constants_is_shown_with_its_lines() {
    let desk = Desk::new();
    team(&desk, "class/first", SEARCH);
    team(&desk, "class/honest", AUCTION);
    starter(&desk, "class/second", "python");
    desk.write("class/second/<embed>.py", disguised(SEARCH));
    assert_eq!(play(&desk, ""), ["Similar code: first second"]);
    let report = desk.read("out/report.html");
    assert_says(&report, "plan.py</bdi></code>, lines 2 to 11");
    assert_says(&report, "&lt;embed&gt;.py</bdi></code>, lines 4 to 13");
    assert_says(&report, "A person must judge");
    assert_says(&warnings(&desk), "first and second share up to 100% of their own code");
    assert!(!desk.read(&format!("out/feedback/{}.html", slug("first"))).contains("second</"));

    desk.write("lecture/search.py", SEARCH);
    assert_eq!(play(&desk, "--handed-out lecture"), [""; 0]);
}

#[test]
fn a_copy_from_an_earlier_class_is_found_in_each_form_of_it() {
    let desk = Desk::new();
    team(&desk, "class/new", &disguised(SEARCH));
    team(&desk, "class/honest", AUCTION);
    team(&desk, "2025/teams/old", SEARCH);
    team(&desk, "2025/teams/other", &AUCTION[..40]);
    desk.ares(&format!("tournament 2025/teams --out 2025/results {GAME}")).succeeded();
    let mut zip = std::process::Command::new("python3");
    zip.args(["-m", "zipfile", "-c", "../all.zip", "old", "other"]);
    assert!(zip.current_dir(desk.path("2025/teams")).status().unwrap().success());

    let found = |source: &str| [format!("Similar code: new old (earlier, in {source})")];
    for source in ["2025/teams", "2025/all.zip", "2025/results"] {
        assert_eq!(play(&desk, &format!("--earlier {source}")), found(source));
    }
    desk.write("settings/own.toml", "earlier = ['../2025/teams']\n");
    assert_eq!(play(&desk, "--config settings/own.toml"), found("2025/teams"));

    fs::remove_dir_all(desk.path("2025")).unwrap();
    assert_eq!(desk.json("tournament --out out")["teams"].as_array().unwrap().len(), 2);
    assert_eq!(cases(&desk), found("2025/teams"));
    assert_says(&warnings(&desk), "new and old (earlier, in 2025/teams) share");

    let stored = fs::read_dir(desk.path("out/compared")).unwrap().next().unwrap().unwrap();
    fs::write(stored.path().join("plan.py"), "pass").unwrap();
    assert_says(&warnings(&desk), "was changed");
    fs::remove_dir_all(desk.path("out/compared")).unwrap();
    assert_says(&warnings(&desk), "copies may be missed, since the code of old");

    team(&desk, "2025/teams/old", SEARCH);
    desk.ares("tournament --config out --out out").succeeded();
    assert!(!warnings(&desk).contains("copies may be missed"));
}

#[test]
fn the_first_version_of_the_list_of_compared_code_opens() {
    let desk = Desk::new();
    team(&desk, "class/new", SEARCH);
    play(&desk, "");
    team(&desk, "out/compared/a1", SEARCH);
    let earlier = r#"[{ "name": "old", "earlier": "2025", "folder": "compared/a1" }]"#;
    let list = format!(r#"{{ "version": 1, "earlier": {earlier}, "handed_out": [] }}"#);
    desk.write("out/compared.json", list);
    assert_says(&warnings(&desk), "new and old (earlier, in 2025) handed in identical code");
}

#[test]
fn an_earlier_class_that_is_missing_or_is_this_one_is_refused() {
    let desk = Desk::new();
    team(&desk, "class/new", SEARCH);
    for (source, cause) in [
        ("nowhere", "cannot read it"),
        ("class", "overlaps"),
        (".", "overlaps"),
        ("class/new", "overlaps"),
    ] {
        for mode in ["--dry-run", "--out out"] {
            desk.ares(&format!("tournament class {GAME} --earlier {source} {mode}"))
                .refused(2, cause);
        }
    }
    assert!(!desk.path("out").exists());
}
