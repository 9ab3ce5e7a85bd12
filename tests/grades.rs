//! From a tiny tournament to marks, filled sheets and a Gradescope autograder.
#![cfg(target_os = "linux")]

use std::fs;

use crate::common::{Desk, Ran, assert_says, has_sandbox, repo};
use serde_json::{Value, json};

/// Two people lie under the start.
const WORLD: &str = r#"version = 1
rounds = 4
map = """
. .
. .
"""
starts = [{ at = [0, 0] }]

[[stack]]
at = [0, 0]
layers = [{ kind = "survivor", energy = 90 }, { kind = "survivor", energy = 90 }]
"#;

fn saving(people: u32) -> String {
    format!(
        r#"echo CONNECT
left={people}
while read -r line; do
  case $line in
    ROUND_START)
      [ $left -gt 0 ] && echo SAVE_SURV
      left=$((left - 1))
      echo END_TURN ;;
    DISCONNECT) exit ;;
  esac
done
"#
    )
}

/// Each file of the class is an agent that saves so many people.
fn played(class: &[(&str, u32)], options: &str) -> Desk {
    let desk = Desk::new();
    for (file, people) in class {
        desk.write(&format!("class/{file}"), saving(*people));
    }
    play(&desk, options);
    desk
}

fn play(desk: &Desk, options: &str) {
    desk.write("cellar.toml", WORLD);
    let common = "--worlds cellar.toml --out out --seeds 1 --agents 1 --sandbox auto";
    desk.ares(&format!("tournament class {common} {options}")).succeeded();
}

fn fixture(name: &str) -> String {
    fs::read_to_string(repo(&format!("tests/fixtures/grades/{name}"))).unwrap()
}

/// Red scores 1, blue 0.5 and green 0, under the frozen file.
fn three_teams() -> Desk {
    let desk = played(&[("red/agent.sh", 2), ("blue/agent.sh", 1), ("green/agent.sh", 0)], "");
    desk.write("out/grades.toml", fixture("grades-v1.toml"));
    desk
}

fn marks(list: &Value) -> Value {
    list.as_array().unwrap().iter().map(|it| json!([it["name"], it["mark"]])).collect()
}

fn filled(desk: &Desk, export: impl AsRef<[u8]>, options: &str) -> (Vec<u8>, String) {
    desk.write("export.csv", &export);
    let ran = desk.ares(&format!("grades out --sheet export.csv {options}")).succeeded();
    assert_eq!(fs::read(desk.path("export.csv")).unwrap(), export.as_ref());
    (fs::read(desk.path("export-marked.csv")).unwrap(), ran.stderr)
}

/// The sheet with each mark put in after the text that goes before it.
fn with_marks(sheet: &str, gaps: &[(&str, &str)]) -> String {
    gaps.iter().fold(sheet.to_owned(), |sheet, (before, mark)| {
        assert_says(&sheet, before);
        sheet.replacen(before, &format!("{before}{mark}"), 1)
    })
}

fn canvas_marked() -> String {
    let gaps =
        [("9.50,", "20"), ("7.00,", "20"), ("8.25,", "9.9"), ("alan@example.edu,L02,,", "9.3")];
    with_marks(&fixture("canvas.csv"), &gaps)
}

#[test]
fn the_frozen_file_gives_the_same_marks_and_survives_a_regrade() {
    let desk = three_teams();
    play(&desk, "");
    assert_eq!(desk.read("out/grades.toml"), fixture("grades-v1.toml"));
    let result = desk.json("grades out");
    assert_eq!(marks(&result["teams"]), json!([["red", 50.0], ["blue", 24.75], ["green", 12.0]]));
    assert_eq!(
        marks(&result["people"]),
        json!([
            ["ada@example.edu", 50.0],
            ["Émile Borel", 50.0],
            ["grace@example.edu", 24.75],
            ["30004", 23.25]
        ])
    );
    let text = desk.ares("grades out").succeeded().stdout;
    assert_says(&text, "A score of 25.0% earns the mark 20. A score of 75.0% earns the mark 35.");
    assert_says(&text, "less 10% of 27.5: No report (line 16)");

    desk.ares("grades out --init").refused(2, "grades.toml: it exists");
    desk.ares("grades out --init --config new.toml").succeeded();
    let starter = desk.json("grades out --config new.toml");
    assert_eq!(marks(&starter["teams"]), json!([["red", 100.0], ["blue", 50.0], ["green", 0.0]]));
}

#[test]
fn a_wrong_entry_is_named_with_its_line() {
    let desk = three_teams();
    desk.write("export.csv", fixture("moodle.csv"));
    for (entry, complaint) in [
        ("curve = [[0, 50], [1, 10]]", ":2: along a curve"),
        ("curve = [[0, 0], [0,5, 70]]", ":2: write each point as"),
        ("curve = [[0, 0], [1, 120]]", ":2: the curve rises above"),
        ("points = nan", ":2: points must be above 0"),
        (
            "[[roster]]\nteam = 'Red'\nmembers = []",
            ":3: no team is named \"Red\"; there is \"red\"",
        ),
        ("[[override]]\nteam = 'red'\nmark = 1", ":2: missing field `reason`"),
        ("[[override]]\nteam = 'red'\nmark = 1\nreason = ' '", ":2: a reason cannot be empty"),
        ("[[override]]\nperson = 'bob'\nmark = 1\nreason = 'x'", ":3: nobody is known as \"bob\""),
        (
            "[[penalty]]\nteam = 'red'\npoints = -1\nreason = 'x'",
            ":2: `points` must be from 0 to 100",
        ),
        (
            "roster = [{ team = 'red', members = ['11'] },\n{ team = 'blue', members = ['Lovelace, Ada'] }]",
            ":3: Lovelace, Ada is already on the roster of red",
        ),
    ] {
        desk.write("out/grades.toml", format!("version = 1\n{entry}\n"));
        desk.ares("grades out --sheet export.csv").refused(2, complaint);
    }
    assert!(!desk.path("export-marked.csv").exists());
    desk.write("out/grades.toml", "version = 3\nlater_key = true");
    desk.ares("grades out").refused(2, "grades.toml:1: this grades file has version 3");
}

#[test]
fn each_systems_sheet_changes_only_in_its_marks() {
    let desk = three_teams();
    let gaps = |ends: [&'static str; 4]| -> Vec<_> {
        ends.into_iter().zip(["20", "20", "9.9", "9.3"]).collect()
    };
    let moodle = gaps([
        "ada@example.edu,\"Submitted for grading\",red,",
        "emile@example.edu,\"Submitted for grading\",red,",
        "grace@example.edu,\"Submitted for grading\",blue,",
        "alan@example.edu,\"Submitted for grading\",blue,",
    ]);
    let brightspace =
        gaps(["ada@example.edu,", "emile@example.edu,", "grace@example.edu,", "alan@example.edu,"]);
    let forms: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.into(),
        |text| format!("\u{feff}Marks, autumn\n\n{}", text.trim_end()).replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| text.chars().map(|c| u8::try_from(c).unwrap()).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for (file, options, marked) in [
        ("canvas.csv", "--column rescue", canvas_marked()),
        ("moodle.csv", "", with_marks(&fixture("moodle.csv"), &moodle)),
        ("brightspace.csv", "", with_marks(&fixture("brightspace.csv"), &brightspace)),
    ] {
        for form in forms {
            let (copy, warnings) = filled(&desk, form(&fixture(file)), options);
            assert_eq!(copy, form(&marked), "{}", String::from_utf8_lossy(&copy));
            assert_says(&warnings, "has no mark: in no team");
            assert_says(&warnings, "the mark of green goes to nobody");
        }
    }

    let scaled = desk.ares("grades out --sheet export.csv").succeeded();
    assert_says(&scaled.stdout, " 24.75      9.90    ");
    assert_says(&scaled.stderr, "out of 20, but overrides and penalties count out of 50");

    for id in ["30004.0", "\"30,004\"", "30 004"] {
        let saved = |sheet: String| sheet.replace("30004", id);
        let (copy, _) = filled(&desk, saved(fixture("canvas.csv")), "--column 77");
        assert_eq!(copy, saved(canvas_marked()).as_bytes());
    }

    let german = |mark: &str| {
        format!(
            "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Zuletzt geändert\n\
             Teilnehmer/in13,Grace Hopper,grace@example.edu,Abgegeben,{mark},\"10,00\",-\n"
        )
    };
    assert_eq!(filled(&desk, german(""), "").0, german("\"4,95\"").as_bytes());
}

#[test]
fn an_unclear_sheet_is_refused_until_an_option_settles_it() {
    let desk = three_teams();
    let refused = |export: &str, options: &str, complaint| {
        desk.write("export.csv", export);
        desk.ares(&format!("grades out --sheet export.csv {options}")).refused(2, complaint);
        assert_eq!(desk.read("export.csv"), export);
    };
    let canvas = fixture("canvas.csv");
    refused(&canvas, "", "export.csv:1: several columns fit");
    refused(&canvas, "--column 77 --out ./export.csv", "never overwritten");
    refused(&canvas.replace("20.00", "0.00"), "--column 77", ":3: marks cannot be scaled");
    refused(&canvas.replace("L02,8", "L,02,8"), "--column 77", ":6: this row has 9 cells");
    refused(&canvas.replace("Emmy\"", "Emmy"), "--column 77", ":8: a quotation mark is not closed");
    refused(
        &canvas.replace("Noether, Emmy", "Borel, Émile"),
        "--column 77",
        "grades.toml:9: Émile Borel could be",
    );
    refused(
        &fixture("moodle.csv").replacen("20.00", "2.00", 1),
        "",
        ":3: the maximum here differs",
    );
    refused("name,mark\nAda,\n", "", "this is no CSV export");

    let bare =
        |mark: &str| format!("OrgDefinedId;A Points Grade <Numeric MaxPoints:20>\n#30004;{mark}\n");
    refused(&bare(""), "", "add --decimal");
    assert_eq!(filled(&desk, bare(""), "--decimal comma").0, bare("9,3").as_bytes());
}

#[test]
fn canvas_ids_tell_namesakes_apart_and_lateness_costs() {
    let class = [
        ("lovelaceada_101_1_agent.sh", 2),
        ("hoppergrace_LATE_103_2_agent.sh", 2),
        ("turingalan_999_3_agent.sh", 2),
        ("diggers_102_4_agent.sh", 1),
        ("noetheremmy_105_5_agent.sh", 1),
    ];
    let desk = played(&class, "");
    desk.write(
        "out/grades.toml",
        "version = 1\npenalty = [{ late = true, percent = 25, reason = 'Late' }]",
    );
    let export = with_marks(&fixture("canvas.csv"), &[("L02,10.00,", "EX")]);
    let (copy, warnings) = filled(&desk, &export, "--column 77");
    assert_eq!(
        copy,
        with_marks(&export, &[("9.50,", "20"), ("7.00,", "10"), ("8.25,", "15")]).as_bytes()
    );
    assert!(!warnings.contains("scaled too"), "a percentage means the same on any scale");
    assert_says(&warnings, "turingalan (999) is not in the sheet");
    assert_says(&warnings, "Turing, Alan (104) has no mark");
    assert_says(&warnings, "diggers (102): this may be a group");
    assert_says(&warnings, "Noether, Emmy (105) stays excused");

    let appeal = "override = [{ team = 'diggers', mark = 15, reason = 'Appeal' }]";
    desk.write("out/grades.toml", format!("version = 1\n{appeal}"));
    desk.ares("grades out --sheet export.csv --column 77").refused(2, "write `points = 20` or");
}

#[test]
fn a_moodle_group_is_not_taken_for_the_student_with_its_id() {
    let class = [
        ("blue_15_assignsubmission_file/agent.sh", 1),
        ("Ada Lovelace_11_assignsubmission_file/agent.sh", 2),
        ("Alan Turing_14_assignsubmission_file/agent.sh", 2),
    ];
    let desk = played(&class, "");
    desk.write("export.csv", fixture("moodle.csv"));
    let result = desk.json("grades out --sheet export.csv");
    let given: Vec<_> =
        result["people"].as_array().unwrap().iter().map(|it| it["mark"].as_f64()).collect();
    assert_eq!(given, [Some(100.0), None, Some(50.0), None, None]);
    assert_says(&result["warnings"].to_string(), "so a [[roster]] must choose");
}

#[test]
fn a_held_team_has_no_mark_until_it_is_overridden_and_names_stay_text() {
    let desk = Desk::new();
    desk.write("class/=1+1\u{1b}[2J/agent.sh", saving(1));
    desk.write("class/held.rar", "Rar!");
    play(&desk, "");

    let ran = desk.ares("grades out --csv").succeeded();
    assert_says(&ran.stdout, ",'=1+1\\u{1b}[2J,0.5,50,\n,held,,,\"held, because held.rar is not");
    assert_says(&ran.stderr, "held has no mark");
    assert!(!desk.ares("grades out").stdout.contains('\u{1b}'));
    desk.write(
        "out/grades.toml",
        "version = 1\noverride = [{ team = 'held', mark = 70, reason = 'Ran it' }]",
    );
    assert_eq!(desk.json("grades out")["teams"][1]["mark"], 70.0);
}

/// The body of a team's page.
fn page(desk: &Desk, team: &str) -> String {
    let page = desk.read(&format!("out/feedback/{}.html", ares_grader::text::slug(team)));
    page.split_once("<body>").unwrap().1.to_owned()
}

fn mark_on_page(desk: &Desk, team: &str) -> Option<String> {
    let page = page(desk, team);
    Some(page.split_once("mark is <b>")?.1.split_once('<')?.0.to_owned())
}

#[test]
fn a_page_shows_the_mark_of_the_last_grading_with_its_steps_and_nothing_private() {
    let desk = Desk::new();
    desk.write("class/held/agent.toml", "run = 'no-such-runtime agent'");
    desk.write("class/red/agent.sh", saving(2)).write("class/blue/agent.sh", saving(1));
    play(&desk, "");
    assert_eq!(mark_on_page(&desk, "red"), None);
    desk.write(
        "out/grades.toml",
        "version = 2
        curve = [[0, 0], ['blue', 60], [1, 100]]
        late = { percent_per_day = 10, days = { red = 3 } }
        extension = [{ team = 'red', days = 1, reason = 'Measles' }]
        penalty = [{ team = 'red', points = 5, reason = 'No <report>' }]
        override = [{ team = 'blue', mark = 70, reason = 'Appeal upheld' }]",
    );
    desk.ares("grades out").succeeded();
    let shown = ["red", "blue", "held"].map(|team| mark_on_page(&desk, team));
    assert_eq!(shown, [Some("75 of 100".into()), Some("70 of 100".into()), None]);
    let red = page(&desk, "red");
    for step in ["earns 100 of 100", "Less 20% of 100: 2 days late.", "Less 5: No &lt;report&gt;."]
    {
        assert_says(&red, step);
    }
    assert!(!["Measles", "(line", "blue"].iter().any(|private| red.contains(private)), "{red}");
    assert_says(&page(&desk, "blue"), "Set to 70: Appeal upheld.");

    desk.ares("tournament --out out").succeeded();
    assert_eq!(page(&desk, "red"), red);
    let more = desk.ares("tournament --out out --seeds 2").succeeded();
    assert_says(&more.stderr, "changed since `ares grades` marked red, blue");
    assert_eq!(mark_on_page(&desk, "red"), None, "more games may change the mark");
}

#[test]
fn a_page_keeps_the_mark_that_went_into_the_sheet() {
    let desk = played(&[("red/agent.sh", 2), ("nobody/agent.sh", 1)], "");
    desk.write("export.csv", fixture("moodle.csv"));
    let grade = |overridden: &[&str], options: &str| {
        let entry =
            |person| format!("[[override]]\nperson = '{person}'\nmark = 40\nreason = 'Absent'\n");
        let entries = String::from_iter(overridden.iter().map(entry));
        desk.write("out/grades.toml", format!("version = 2\npoints = 100\n{entries}"));
        desk.ares(&format!("grades out {options}")).succeeded().stdout
    };
    grade(&["ada@example.edu"], "--sheet export.csv");
    assert_eq!(mark_on_page(&desk, "red").unwrap(), "20 of 20");
    assert_eq!(mark_on_page(&desk, "nobody"), None);
    let red = page(&desk, "red");
    assert_says(&red, "Not every member has this mark");
    assert!(!red.contains("Absent") && !red.contains("Ada"));

    assert_says(&grade(&[], ""), "keep the marks of the last filled sheet");
    assert_eq!(page(&desk, "red"), red);
    desk.write("late/green/agent.sh", saving(1)).write("late/nobody/agent.sh", saving(2));
    desk.ares("tournament late --out out --add").succeeded();
    assert_eq!(mark_on_page(&desk, "red").unwrap(), "20 of 20", "its own games are the same");
    assert_eq!(mark_on_page(&desk, "green"), None);

    grade(&["ada@example.edu", "emile@example.edu"], "--sheet export.csv");
    assert_eq!(mark_on_page(&desk, "red"), None, "no member gets the team's mark");
}

/// Lays the zip out as Gradescope does, but installs no language.
fn install(desk: &Desk) {
    let script = "python3 -m zipfile -e grader.zip autograder/source
        cd autograder; cp source/run_autograder .; chmod +x run_autograder source/ares";
    desk.sh(script);
}

fn autograde(desk: &Desk, files: &[(&str, &str)], without: &str) -> Value {
    let _ = fs::remove_dir_all(desk.path("autograder/submission"));
    for (name, content) in files {
        desk.write(&format!("autograder/submission/{name}"), content);
    }
    let mut command = desk.program("sh");
    command.arg(desk.path("autograder/run_autograder")).env("ARES_WITHOUT", without);
    desk.write("autograder/stdout", Ran::from(command.output().unwrap()).succeeded().stdout);
    serde_json::from_str(&desk.read("autograder/results/results.json")).unwrap()
}

fn shown_to_students(result: &Value) -> String {
    let tests = result["tests"].as_array().into_iter().flatten();
    let visible: Vec<_> = tests.filter(|test| test["visibility"] != "hidden").collect();
    json!([result["output"], visible]).to_string()
}

#[test]
fn the_autograder_gives_the_tournaments_mark_and_owns_up_to_its_faults() {
    let desk = Desk::new();
    desk.write("class/blue/agent.sh", saving(1)).write("class/red/agent.sh", saving(2));
    desk.write("model/agent.sh", saving(1)).write("model/agent.toml", "run = 'sh agent.sh'");
    play(&desk, "--baseline model --secret 7");
    desk.write("out/grades.toml", "version = 1\npoints = 30\ncurve = [[0, 0], [4, 30]]");
    assert_eq!(marks(&desk.json("grades out")["teams"])[0], json!(["red", 15.0]));
    let packed = desk.ares("grades out --gradescope grader.zip --minutes 1").succeeded();
    assert_says(&packed.stderr, "the rules allow a team 1024 MB");
    install(&desk);

    let listing = desk.program("python3")
        .args(["-c", "import zipfile; print(oct(zipfile.ZipFile('grader.zip').getinfo('run_autograder').external_attr >> 16))"])
        .output();
    assert_says(&Ran::from(listing.unwrap()).stdout, "755");

    let (good, crashing) = (saving(2), "echo CONNECT; read -r line; echo cellar >&2; exit 3");
    let refusal = autograde(&desk, &[("agent.sh", &good)], "landlock,users");
    assert_says(&shown_to_students(&refusal), "NOT YOUR MARK");
    assert_says(&desk.read("autograder/stdout"), "No student code was run");

    if has_sandbox() {
        let course = desk.path("autograder/source/course.json");
        let peeking = format!("grep -q cellar '{}' && exit\n{good}", course.display());
        let result = autograde(&desk, &[("team/agent.sh", &peeking), ("docs/notes/a.txt", "")], "");
        assert_eq!(
            (&result["score"], &result["tests"][0]["max_score"]),
            (&json!(15.0), &json!(30.0)),
            "{result}"
        );
        assert!(!shown_to_students(&result).contains("cellar"));
        let half = shown_to_students(&autograde(&desk, &[("agent.sh", &saving(1))], ""));
        for told in [
            "before any late penalty",
            "you won 1 of the 2 points on offer",
            "Lost 1: survivors who were alive at the end",
            "World 1, 1 of 2 points. 1 of 2 survivors was rescued alive. 1 was left behind",
        ] {
            assert_says(&half, told);
        }

        let typo = saving(1).replace("SAVE_SURV", "cellar");
        for (file, told) in [
            (("agent.sh", &*typo), "1 line was no command, in 1 of 1 game."),
            (("agent.sh", crashing), "In 1 of 1 games an agent crashed"),
            (("essay.txt", "words"), "Your team could not play"),
            (
                ("agent.go", "package main"),
                "NOT YOUR MARK: your team could not start: it is not clear",
            ),
        ] {
            let result = autograde(&desk, &[file], "");
            assert_eq!(result["score"], 0.0);
            assert_says(&shown_to_students(&result), told);
            assert!(!shown_to_students(&result).contains("cellar"));
        }
    }

    fs::remove_file(desk.path("autograder/source/ares")).unwrap();
    assert_says(&shown_to_students(&autograde(&desk, &[("agent.sh", &good)], "")), "NOT YOUR MARK");
}
