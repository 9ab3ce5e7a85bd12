//! Several uploads of one team, and files whose names were changed on the way.

use std::fs;

use ares_grader::submission::{Rejection, Submission};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::files;
use crate::pack::{Desk, Files, listing, names, under, zip};

const AGENT: &str = "import ares, plan";

fn team(plan: &str) -> Files {
    files!["agent.py" => AGENT, "ares.py" => "END_TURN", "plan.py" => plan]
}

fn only(download: &Files) -> Submission {
    let mut class = Desk::new().zipped(download);
    assert_eq!(class.len(), 1, "{class:?}");
    class.remove(0)
}

#[track_caller]
fn assert_plays(download: &Files, wanted: &Files) {
    let found = only(download);
    assert!(found.hash.is_ok(), "{found:?}");
    assert_eq!(found.hash, Desk::new().team(wanted).hash, "{found:?}");
}

#[track_caller]
fn assert_held(download: &Files, saying: &str) {
    let found = only(download).hash;
    assert!(matches!(&found, Err(Rejection::Held(why)) if why.contains(saying)), "{found:?}");
}

/// The attempts as Brightspace, Blackboard and Canvas give them.
fn downloads(attempts: &[Files]) -> [Files; 3] {
    let layouts: [fn(usize, usize) -> String; 3] = [
        |at, _| format!("5-9 - Ann - Oct {}, 2025 900 AM/", at + 9),
        |at, _| format!("A_1_ann_attempt_2025-10-{:02}-09-00-00_", at + 9),
        |at, file| format!("team8_{}_{}_", 41 + at, 900 + 100 * at + file),
    ];
    layouts.map(|prefix| {
        let named = attempts.iter().enumerate().flat_map(|(at, files)| {
            let rename = move |(file, (name, content)): (usize, &(String, Vec<u8>))| {
                (format!("{}{name}", prefix(at, file)), content.clone())
            };
            files.iter().enumerate().map(rename)
        });
        named.collect()
    })
}

#[test]
fn the_latest_whole_team_counts_with_what_came_after_it() {
    let (old, new) = (team("old"), team("new"));
    let packed = |name: &str, files: &Files| files![name => zip(&under("team/", files))];
    let report = files!["report.pdf" => "%PDF", "results.ipynb" => "{}"];
    let plots = files!["report.pdf" => "%PDF", "plots.py" => "import matplotlib"];
    for attempts in [
        vec![old.clone(), new.clone()],
        vec![new.clone(), report.clone()],
        vec![report.clone(), new.clone()],
        vec![old.clone(), packed("b.zip", &new), report.clone(), plots.clone()],
        vec![packed("a.zip", &new), packed("report.zip", &plots)],
        vec![packed("a.zip", &old), files!["plan.py" => "new"]],
        vec![old.clone(), files!["plan (1).py" => "new"]],
        vec![old.clone(), packed("b.zip", &files!["agent.py" => AGENT, "plan.py" => "new"])],
        vec![files!["a.rar" => "Rar!"], packed("a.zip", &new)],
        new.iter().rev().map(|file| vec![file.clone()]).collect(),
    ] {
        downloads(&attempts).iter().for_each(|download| assert_plays(download, &new));
    }
    let python = [old, files!["agent.toml" => "run = 'python3 agent.py'"]].concat();
    let java = files!["Main.java" => "// uses ares, and has a plan"];
    downloads(&[python, java.clone()]).iter().for_each(|download| assert_plays(download, &java));
}

#[test]
fn a_new_version_keeps_the_earlier_files_that_it_uses_and_no_stale_source() {
    let kept = files!["Makefile" => "agent:", "ares.c" => "1", "ares.h" => "2", "t.bin" => "3"];
    let old = files!["agent.c" => "#include \"ares.h\"\n#include \"path.h\"", "path.c" => "4"];
    let new = files!["agent.c" => "#include \"ares.h\"\nint path;"];
    for download in downloads(&[[kept.clone(), old].concat(), new.clone()]) {
        assert_plays(&download, &[kept.clone(), new.clone()].concat());
    }
}

#[test]
fn a_later_upload_that_may_be_the_team_holds_it() {
    for (later, saying) in [
        (files!["b.rar" => "Rar!"], "pack it as a zip"),
        (files!["b.zip" => ""], "remove the later one"),
        (files!["bot.py" => "import ares"], "not clear whether"),
    ] {
        downloads(&[team("1"), later]).iter().for_each(|download| assert_held(download, saying));
    }
}

#[test]
fn a_report_alone_is_held_where_the_download_leaves_out_earlier_attempts() {
    let metadata = "submission_2:\n  :submitters: [':name': Bo]\n  :history: [':id': 1]";
    for download in [
        files!["leeann_11_501_report.pdf" => "%PDF"],
        files!["A_ann_attempt_2025-10-09-09-00-00_report.docx" => "PK"],
        files!["submission_2/report.pdf" => "%PDF", "submission_metadata.yml" => metadata],
    ] {
        assert_held(&download, "leaves out earlier attempts");
    }
}

#[test]
fn a_resubmission_beside_the_first_takes_its_place() {
    let (old, new) = (zip(&team("old")), zip(&team("new")));
    let metadata = "submission_9: &bo {':submitters': [':sid': '7']}\nsubmission_10: *bo";
    for download in [
        files!["team08_10081_90008_t08.zip" => old, "team08_LATE_10081_90108_t08-1.zip" => new],
        files!["team08_10081_90008_t08.zip" => old, "team08_10081_90009_t08-1.zip" => new],
        files!["team08_10081_90008_z.zip" => old, "team08_10081_90108_final.zip" => new],
        under("Ann_1_assignsubmission_file/", &files!["t.zip" => old, "t (1).zip" => new]),
        under(
            "Ann_1_assignsubmission_file/",
            &[team("old"), files!["plan (1).py" => "new"]].concat(),
        ),
        under("Ann_1_assignsubmission_file_", &files!["t (9).zip" => old, "t (10).zip" => new]),
        files!["submission_9/t.zip" => old, "submission_10/t.zip" => new, "submission_metadata.yml" => metadata],
    ] {
        assert_plays(&download, &team("new"));
    }
    let plain = Desk::new().team(&files!["t.zip" => old, "t-1.zip" => new]);
    assert_eq!(plain.hash, Desk::new().team(&team("new")).hash);
    assert_held(&files!["ann_1_900_java.zip" => old, "ann_1_901_python.zip" => new], "not clear");

    let first = files!["team08_10082_90008_t08.zip" => old];
    let found = only(&[first.clone(), files!["team08_LATE_10081_90108_t.zip" => new]].concat());
    assert_eq!((&*found.name, found.late, found.members.len()), ("team08 (10082)", true, 2));
    assert!(!only(&[first, files!["team08_LATE_10082_90108_report.pdf" => "%"]].concat()).late);
}

#[test]
fn dates_that_cannot_be_read_hold_a_team_only_where_their_order_matters() {
    let download = |first: &Files, second: &Files| {
        let first = under("5-9 - Ann - 9 marraskuuta 2025 1400/", first);
        [first, under("5-9 - Ann - 1 joulukuuta 2025 1400/", second)].concat()
    };
    let report = files!["report.pdf" => "%PDF"];
    assert_held(&download(&team("old"), &team("new")), "language to English and download again");
    assert_plays(&download(&team("new"), &report), &team("new"));
    assert_plays(&download(&report, &team("new")), &team("new"));
    assert_plays(&download(&team("new"), &team("new")), &team("new"));
}

#[test]
fn changed_names_are_undone_where_the_team_needs_the_original() {
    let tidy = [team("1"), files!["agent.toml" => "run = 'python3 agent.py'"]].concat();
    for change in [" (1).", "(2).", "-1.", " - Copy.", " copy.", " (1)-3."] {
        let renamed = tidy.iter().map(|(name, text)| (name.replace('.', change), text.clone()));
        let renamed: Files = renamed.collect();
        downloads(std::slice::from_ref(&renamed))
            .iter()
            .for_each(|download| assert_plays(download, &tidy));
        assert_plays(&files!["red.zip" => zip(&under("red/", &renamed))], &tidy);
    }
    let as_text = tidy.iter().map(|(name, text)| (format!("{name}.txt"), text.clone()));
    assert_plays(&under("Ann_1_assignsubmission_file/", &as_text.collect()), &tidy);

    for meant in [
        files!["agent (1).py" => "old", "agent.py" => "new"],
        files!["agent (1).py" => "old", "main.py" => "new"],
        files!["agent.py" => "open(f'level-{n}.txt')", "level-1.txt" => "1"],
        files!["agent.js" => "const util = require('./util-1')", "util-1.js" => "1"],
        files!["agent (1).py" => "1", "agent.toml" => "run = 'python3 \"agent (1).py\"'"],
    ] {
        let desk = Desk::new();
        let wanted = Vec::from_iter(meant.iter().map(|(name, _)| name.clone()));
        assert_eq!(listing(&desk.copy(&desk.team(&meant))), wanted);
    }
}

#[test]
fn a_canvas_name_with_three_numbers_is_read_as_the_rest_of_the_download_shows() {
    for (items, teams) in [
        (&["team_3_4411_90810_a.py", "team_3_4411_90811_b.py"][..], &["team_3 (4411)"][..]),
        (
            &["team_1_4101_90100_a.py", "team_2_4103_90300_a.py"],
            &["team_1 (4101)", "team_2 (4103)"],
        ),
        (&["red_383_41_900_a.py", "sky_383_42_901_a.py"], &["red_383 (41)", "sky_383 (42)"]),
        (&["cs_383_4411_90810_a.py", "owls_4412_90820_a.py"], &["cs_383 (4411)", "owls (4412)"]),
        (
            &["l_101_41_900_a.py", "l_102_42_901_a.py", "l_103_43_902_a.py"],
            &["l_101 (41)", "l_102 (42)", "l_103 (43)"],
        ),
        (&["team_3_LATE_4411_90810_7_a.py"], &["team_3 (4411)"]),
        (&["team_3_4411_text.html"], &["team_3 (4411)"]),
        (&["leeann_4411_90810_30012345_a.py"], &["leeann (4411)"]),
        (&["leeann_11_900_2026_a.py", "leeann_11_901_2026_b.py"], &["leeann (11)"]),
        (&["leeann_11_900_2026_a.py", "libo_12_910_a.py"], &["leeann (11)", "libo (12)"]),
    ] {
        let download = items.iter().flat_map(|item| files![item => "1"]).collect();
        assert_eq!(names(&Desk::new().zipped(&download)), teams);
    }
}

#[test]
fn blackboards_receipts_give_the_names_of_people_and_files() {
    let start = |who: &str| format!("HW_1_{who}_poging_2026-10-01-12-00-00");
    let receipt = |author: &str, comment: &str, files: &[(&str, &str)]| {
        let listed = |(original, name): &(&str, &str)| {
            format!("\tOriginal filename: {original}\r\n\tFilename: {name}\r\n\r\n")
        };
        let files = String::from_iter(files.iter().map(listed));
        format!(
            "\u{feff}Name: {author}\r\nAssignment: HW_1\r\n\r\nComments:\r\n{comment}\r\n\r\nFiles:\r\n{files}"
        )
    };
    let (mangled, others) = (start("a_lee") + "_dc3a9.py", start("30012345") + "_agent.py");
    let claim = format!("\tOriginal filename: agent.py\n\tFilename: {others}");
    let desk = Desk::new();
    let class = desk.zipped(&files![
        start("a_lee") + ".txt" => receipt("Ann Lee (a_lee)", &claim, &[("dé.py", &mangled)]),
        mangled => "ann",
        start("30012345") + ".txt" => receipt("Bo Li (30012345)", "", &[("agent.py", &others)]),
        others => "bo",
        start("cy") + ".txt" => receipt("Cy Po (cy)", "", &[("agent.py", "lost.py")]),
        start("Red_Team") + ".txt" => receipt("Di Wu (di)", "", &[]),
        start("Red_Team") + "_agent.py" => "red",
    ]);
    assert_eq!(names(&class), ["Ann Lee (a_lee)", "Bo Li (30012345)", "Cy Po (cy)", "Red_Team"]);
    assert_eq!(listing(&desk.copy(&class[0])), ["dé.py"]);
    assert_eq!(fs::read_to_string(desk.copy(&class[1]).join("agent.py")).unwrap(), "bo");
    assert!(
        matches!(&class[2].hash, Err(Rejection::Held(why)) if why.contains("download it again"))
    );
    assert!(class[3].members[0].is_group && class[3].members[1].login.as_deref() == Some("di"));

    let bare = ["a_lee", "bo"]
        .map(|who| files![format!("HW_1_{who}_attempt_2026-10-01-12-00-00_a.py") => "1"]);
    assert_eq!(names(&desk.zipped(&bare.concat())), ["a_lee", "bo"]);
}

#[test]
fn text_is_read_in_any_unicode_and_names_in_none_stay_different() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    let metadata = "\u{feff}submission_1: {':submitters': [':name': Zoë]}";
    let wide = Vec::from_iter(metadata.encode_utf16().flat_map(u16::to_le_bytes));
    let found = only(&files!["submission_1/agent.py" => "1", "submission_metadata.yml" => wide]);
    assert_eq!(found.name, "Zoë");

    // Other systems allow no such names.
    if cfg!(target_os = "linux") {
        let desk = Desk::new();
        fs::create_dir(desk.path("class")).unwrap();
        for name in [b"Zo\xe9.py", b"Zo\xeb.py"] {
            fs::write(desk.path("class").join(OsStr::from_bytes(name)), "1").unwrap();
        }
        assert_eq!(names(&desk.gather("class")), ["Zo%E9", "Zo%EB"]);
    }
}

fn item() -> impl Strategy<Value = String> {
    let start = prop::sample::select(&[
        "team_1_41_900_",
        "é_LATE_41_7_",
        "anon_",
        "_1_",
        "5-9 - é - Oct 9, 2025 900 AM - ",
        "5-9 -  - 2025/",
        "é_é_attempt_2026-10-01-12-00-00",
        "_assignsubmission_file_",
        "",
    ]);
    let part = prop::sample::select(&[
        "_",
        "1",
        "99999999999999999999",
        "é",
        " (1)",
        "-1",
        ".",
        ".txt",
        ".py",
        ".zip",
        "agent",
    ]);
    (start, prop::collection::vec(part, 1..5))
        .prop_map(|(start, rest)| start.to_owned() + &rest.concat())
}

proptest! {
    #![proptest_config(Config {
        cases: 150,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn no_name_stops_the_class_or_costs_another_team_its_files(
        items in prop::collection::btree_set(item(), 1..6),
    ) {
        let mut download = files!["zed/agent.py" => "z", "zoe/agent.py" => "z"];
        download.extend(items.iter().flat_map(|item| files![item => "Name: é (é)\n\t:\n\t:"]));
        let desk = Desk::new();
        let class = desk.zipped(&download);
        let other = class.iter().find(|team| team.name == "zed").unwrap();
        prop_assert_eq!(listing(&desk.copy(other)), ["agent.py"]);
    }
}
