use std::fs;

use ares_grader::hash::fingerprint;
use ares_grader::intake::gather;
use ares_grader::submission::{Rejection, Submission};
use ares_wid::Problem;

use crate::files;
use crate::pack::{Desk, Files, listing, names, tar_gz, under, zip};

const METADATA: &str = "---
submission_71:
  :submitters:
  - :name: Ann Lee
    :sid: '011'
    :email: ann@example.edu
  :created_at: 2025-10-10 10:22:00.000000000 Z
submission_72:
  :submitters:
  - :name: Ann Lee
    :sid: 12
submission_73:
  :submitters:
  - :name: Zoë O'Neil
    :sid:
    :email: zoe@example.edu
  - :name: Bo
    :sid: '14'
";

fn class_as(prefixes: [&str; 3]) -> Files {
    let uploads = [
        files!["agent.py" => "import ares", "ares.py" => "sdk"],
        files!["team.zip" => zip(&files!["team/agent.toml" => "", "team/run.sh" => "a\r\n"])],
        files!["c.tar.gz" => tar_gz(&files!["./main.c" => "int x;"]), "report.pdf" => "%PDF"],
    ];
    prefixes.iter().zip(&uploads).flat_map(|(prefix, files)| under(prefix, files)).collect()
}

fn hashes(class: &[Submission]) -> Vec<String> {
    class.iter().map(|team| team.hash.clone().unwrap()).collect()
}

#[test]
fn every_layout_gives_the_same_hashes_zipped_unpacked_or_wrapped() {
    let by_id = ["Ann Lee (11)", "Ann Lee (12)", "Zoë - Bo (13)"];
    let moodle = |end| {
        let who = ["Ann Lee_11", "Ann Lee_12", "Zoë - Bo_13"];
        class_as(
            who.map(|who| format!("{who}_assignsubmission_file{end}")).each_ref().map(|p| &**p),
        )
    };
    let brightspace = |end| {
        let who = ["11-9 - Ann Lee", "12-9 - Ann Lee", "13-9 - Zoë - Bo"];
        let prefixes = who.map(|who| format!("{who} - Oct 10, 2025 1022 AM{end}"));
        [class_as(prefixes.each_ref().map(|p| &**p)), files!["index.html" => "<p>"]].concat()
    };
    let blackboard =
        ["ann11", "ann12", "zoe_bo"].map(|who| format!("A 1_{who}_attempt_2025-10-10-10-22-00_"));
    let gradescope = class_as(["submission_71/", "submission_72/", "submission_73/"]);
    let layouts = [
        (class_as(["a/", "b.c/", "c d/"]), ["a", "b.c", "c d"]),
        (
            class_as(["leeann_11_501_", "leeann_LATE_12_502_", "o_zoë_13_503_"]),
            ["leeann (11)", "leeann (12)", "o_zoë (13)"],
        ),
        (class_as(blackboard.each_ref().map(|p| &**p)), ["ann11", "ann12", "zoe_bo"]),
        (moodle("/"), by_id),
        (moodle("_/"), by_id),
        (moodle("_"), by_id),
        (brightspace("/"), by_id),
        (brightspace(" - "), by_id),
        (
            [gradescope, files!["submission_metadata.yml" => METADATA]].concat(),
            ["Ann Lee (011)", "Ann Lee (12)", "Bo (14), Zoë O'Neil (zoe@example.edu)"],
        ),
    ];
    let expected = hashes(&Desk::new().zipped(&layouts[0].0));
    for (download, teams) in &layouts {
        for wrapper in ["", "export/", "week 3/export/"] {
            let (desk, download) = (Desk::new(), under(wrapper, download));
            desk.put(&under("class/", &download));
            let before = fingerprint(&desk.path("class")).unwrap();
            let class = desk.gather("class");
            assert_eq!((names(&class), &hashes(&class)), (teams.to_vec(), &expected));
            assert_eq!(desk.zipped(&download), class);
            assert_eq!(fingerprint(&desk.path("class")).unwrap(), before);
        }
    }
}

#[test]
fn a_plain_class_has_folders_archives_and_source_files() {
    let desk = Desk::new();
    let team = files!["agent.py" => "1"];
    let class = desk.zipped(&files![
        "red/agent.py" => "1", "red.zip" => zip(&team), "v1.2.tar.gz" => tar_gz(&team),
        "solo.py" => "1", "team_1_2_final.zip" => zip(&team), "=cmd|' <b>\x1b[2J/a.py" => "1",
        "marks.csv" => "", ".github/x.sh" => "", "__MACOSX/._solo.py" => "",
    ]);
    let expected = ["=cmd|' <b>\x1b[2J", "red", "red.zip", "solo", "team_1_2_final", "v1.2"];
    assert_eq!(names(&class), expected);
    assert_eq!(listing(&desk.copy(&class[3])), ["solo.py"]);
}

#[test]
fn one_team_is_a_class_of_one_and_is_found_alike_on_its_own() {
    let desk = Desk::new();
    let team = files!["agent.toml" => "", "a/x.py" => "1", "b/y.py" => "2"];
    desk.put(&[under("red/", &team), files!["red.zip" => zip(&under("red/", &team))]].concat());
    let class = desk.gather("red");
    assert_eq!(names(&class), ["red"]);
    assert_eq!(desk.gather("red.zip"), class);
    assert_eq!(desk.one("red.zip").hash, class[0].hash);
    assert_eq!(names(&desk.zipped(&files!["blue/bot.py" => "1", "blue/map.py" => "2"])), ["blue"]);
}

#[test]
fn a_late_namesake_or_a_folder_added_by_hand_changes_nobody() {
    let desk = Desk::new();
    let first = files!["leeann_20_501_agent.py" => "1"];
    let before = desk.zipped(&first);
    let late = files!["leeann_LATE_10_502_agent.py" => "2", "mailed/agent.py" => "3"];
    let after = desk.zipped(&[first, late].concat());
    assert_eq!(names(&after), ["leeann (10)", "leeann (20)", "mailed"]);
    assert_eq!(after[1], before[0]);
    assert_eq!((after[0].late, after[1].late), (true, false));
    let [member] = &after[0].members[..] else { panic!("{after:?}") };
    assert_eq!((&*member.name, member.id.as_deref()), ("leeann", Some("10")));
}

#[test]
fn canvas_suffixes_are_undone_unless_they_may_be_meant() {
    let desk = Desk::new();
    let class = desk.zipped(&files![
        "a_1_10_agent-1.py" => "1", "a_1_11_ares-12.py" => "2",
        "a_1_12_map-0f8fad5b-d9cb-469f-a165-70867728950e.py" => "3",
        "b_2_13_part-1.py" => "1", "b_2_14_part-2.py" => "2",
        "c_3_15_agent-2.toml" => "run = 'python3 bot-1.py'", "c_3_16_bot-1.py" => "1",
        "d_4_text.html" => "<p>", "LATE_anon_x7Yq2_17_agent.py" => "1",
    ]);
    assert_eq!(names(&class), ["a (1)", "anon (x7Yq2)", "b (2)", "c (3)", "d (4)"]);
    assert_eq!(listing(&desk.copy(&class[0])), ["agent.py", "ares.py", "map.py"]);
    assert!(class[1].late);
    assert_eq!(listing(&desk.copy(&class[2])), ["part-1.py", "part-2.py"]);
    assert_eq!(listing(&desk.copy(&class[3])), ["agent.toml", "bot-1.py"]);
}

#[test]
fn the_latest_brightspace_attempt_counts() {
    let dates = [
        "Dec 31, 2024 1159 PM",
        "Sep 30, 2025 1159 PM",
        "Oct 9, 2025 1159 PM",
        "Oct 10, 2025 1205 AM",
        "Oct 10, 2025 905 AM",
        "Oct 10, 2025 1205 PM",
        "Oct 10, 2025 105 PM",
        "10 October 2025 1400",
    ];
    let (desk, mut download) = (Desk::new(), Files::new());
    for date in dates {
        download.extend(files![format!("5-9 - Ann - {date}/agent.py") => date]);
        let class = desk.zipped(&download);
        assert_eq!(fs::read_to_string(desk.copy(&class[0]).join("agent.py")).unwrap(), date);
    }
    download.extend(files!["5-9 - Ann - 3 févr. 2026 1400/agent.py" => "?"]);
    assert!(
        desk.zipped(&download)[0].hash.as_ref().unwrap_err().reason().contains("which attempt")
    );
}

#[test]
fn those_who_handed_in_no_files_are_still_listed() {
    let desk = Desk::new();
    let class = desk.zipped(&files![
        "Ann_1_assignsubmission_onlinetext/onlinetext.html" => "sorry",
        "Default group_assignsubmission_file/agent.py" => "1",
    ]);
    assert_eq!(class[0].hash, Err(Rejection::Refused("it is empty".into())));
    assert!(class[1].members[0].is_group);
    let class = desk.zipped(&files!["submission_metadata.yml" => METADATA]);
    assert_eq!(class[2].hash, Err(Rejection::Held("its files are not in the download".into())));
    assert_eq!(class[2].members[1].email.as_deref(), Some("zoe@example.edu"));
}

#[test]
fn metadata_may_have_aliases_but_not_nest_or_grow_without_end() {
    let gather = |metadata: &str| {
        let desk = Desk::new();
        desk.put(&files!["export/submission_metadata.yml" => metadata]);
        desk.try_gather("export").map_err(|error| error.to_string())
    };
    let shared = "submission_1: &team {':submitters': [':name': Bo]}\nsubmission_2: *team";
    assert_eq!(names(&gather(shared).unwrap()), ["Bo (submission_1)", "Bo (submission_2)"]);

    let chain = |copies: usize, links: usize| -> String {
        let link = |at| format!("- &a{} [{}]\n", at + 1, format!("*a{at},").repeat(copies));
        ["- &a0 x\n".to_owned()].into_iter().chain((0..links).map(link)).collect()
    };
    for (metadata, cause) in [
        ("- ".repeat(100_000), "line 1: it is nested more than 40 deep"),
        (chain(1, 50), "line 41: it is nested more than 40 deep"),
        (chain(9, 6), "line 5: its aliases make it more than 16 times as long"),
    ] {
        let refusal = gather(&metadata).unwrap_err();
        assert!(refusal.ends_with(cause), "{refusal}");
    }
}

#[test]
fn an_output_folder_among_the_submissions_is_no_team() {
    let desk = Desk::new();
    desk.put(&files!["red/agent.py" => "1", "blue/agent.py" => "2"]);
    let first = desk.gather(".");
    assert_eq!(names(&first), ["blue", "red"]);
    assert_eq!(desk.gather("."), first);
}

#[test]
fn an_unusable_source_is_a_problem_and_a_fault_of_the_machine_is_not() {
    let desk = Desk::new();
    desk.put(&files![
        "cut.zip" => "PK\x03\x04", "notes.txt" => "hello", "none/marks.csv" => "",
        "export/submission_metadata.yml" => "a:\n  - [\n}", "good/red/agent.py" => "1",
    ]);
    for (source, cause) in [
        ("missing", "cannot read it"),
        ("cut.zip", "damaged"),
        ("notes.txt", "not a zip"),
        ("none", "no submissions"),
        ("export", "submission_metadata.yml: line 3"),
    ] {
        let problem: Problem = desk.try_gather(source).unwrap_err().downcast().unwrap();
        assert!(problem.file.ends_with(source) && problem.cause.contains(cause), "{problem}");
    }
    let error = gather(
        &desk.path("good"),
        &|_| Default::default(),
        &desk.path("notes.txt"),
        &desk.path("work"),
    );
    assert!(!error.unwrap_err().is::<Problem>());
    let copy = desk.copy(&desk.gather("good")[0]);
    fs::remove_dir_all(&copy).unwrap();
    fs::write(&copy, "in the way").unwrap();
    assert!(!desk.try_gather("good").unwrap_err().is::<Problem>());
}
