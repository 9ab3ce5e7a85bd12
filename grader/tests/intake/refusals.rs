use ares_grader::intake::{Hints, gather};
use ares_grader::submission::Rejection;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use walkdir::WalkDir;

use crate::files;
use crate::pack::{Desk, Files, listing, tar_gz, under, zip};

#[track_caller]
fn assert_refused(files: &Files, reason: &str) {
    let desk = Desk::new();
    let found = desk.team(files).hash.unwrap_err();
    assert!(matches!(&found, Rejection::Refused(text) if text.contains(reason)), "{found:?}");
    assert_eq!(listing(&desk.path("out")).len(), 1);
}

#[track_caller]
fn assert_held(files: &Files, reason: &str) {
    let desk = Desk::new();
    let found = desk.team(files).hash.unwrap_err();
    assert!(matches!(&found, Rejection::Held(text) if text.contains(reason)), "{found:?}");
    assert_eq!(listing(&desk.path("out")).len(), 1);
}

#[test]
fn a_stored_rejection_keeps_its_kind() {
    for (stored, rejection) in [
        (r#""it is empty""#, Rejection::Refused("it is empty".into())),
        (r#"{"held":"it is a rar"}"#, Rejection::Held("it is a rar".into())),
    ] {
        assert_eq!(serde_json::to_string(&rejection).unwrap(), stored);
        assert_eq!(serde_json::from_str::<Rejection>(stored).unwrap(), rejection);
    }
}

/// Overwrites a field of a zip's only entry, in its own header and in the directory.
fn patched(mut zip: Vec<u8>, offset: usize, value: &[u8]) -> Vec<u8> {
    let directory = zip.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    for at in [offset, directory + offset + 2] {
        zip[at..at + value.len()].copy_from_slice(value);
    }
    zip
}

#[test]
fn paths_and_links_that_lead_outside_are_refused() {
    let links = "links outside";
    for (bad, reason) in [
        (files!["../x" => "1"], "leads out"),
        (files!["a\\..\\..\\x" => "1"], "leads out"),
        (files!["/x" => "1"], "leads out"),
        (files!["C:\\x" => "1"], "leads out"),
        (files!["x" => "-> /nowhere"], links),
        (files!["d/x" => "-> ../../z"], links),
        (files!["here" => "-> .", "x" => "-> here/.."], links),
        (files!["x" => "-> ..", "x/y" => "1"], "both a folder and"),
    ] {
        let bad = [files!["agent.py" => "1"], bad].concat();
        let assert_rejected = if reason == links { assert_held } else { assert_refused };
        assert_rejected(&files!["a.zip" => zip(&bad)], reason);
        assert_rejected(&files!["a.tgz" => tar_gz(&bad)], reason);
    }
    assert_refused(&files!["agent.py" => "1", "../z/agent.py" => "2"], "leads out");
    assert_held(&files!["t/agent.toml" => "1", "t/x" => "-> ../report.pdf"], links);

    let desk = Desk::new();
    desk.put(&files!["red/agent.py" => "1", "secret" => "2"]);
    std::os::unix::fs::symlink("../secret", desk.path("red/x")).unwrap();
    assert_eq!(
        desk.one("red").hash,
        Err(Rejection::Refused("x links outside the team's folder".into()))
    );
}

#[test]
fn archives_that_cannot_be_read_say_why() {
    let team = files!["agent.py" => "print(1)\n".repeat(50)];
    let (good, tar) = (zip(&team), tar_gz(&team));
    for (name, content, reason) in [
        ("a.zip", patched(good.clone(), 6, &[1, 0]), "encrypted"),
        ("a.zip", patched(good.clone(), 8, &[14, 0]), "ordinary zip"),
        ("a.zip", patched(good.clone(), 14, &[1, 2, 3, 4]), "damaged"),
        ("a.zip", good[..good.len() / 2].to_vec(), "damaged"),
        ("a.tgz", tar[..tar.len() / 2].to_vec(), "damaged"),
        ("a.rar", b"Rar!\x1a\x07\0".to_vec(), "pack it as a zip"),
    ] {
        assert_held(&files![name => content], reason);
    }
    for (name, content, reason) in [
        ("a.zip", Vec::new(), "empty"),
        ("a.zip", zip(&Files::new()), "empty"),
        ("agent.py", Vec::new(), "empty"),
    ] {
        assert_refused(&files![name => content], reason);
    }
}

#[test]
fn the_limits_hold_whatever_the_headers_say() {
    let bomb = zip(&files!["agent.py" => vec![0; (100 << 20) + 1]]);
    assert_held(&files!["a.zip" => patched(bomb, 22, &[9, 0, 0, 0])], "more than 100 MiB");
    let many = (0..300).flat_map(|n| files![format!("{n}/{}x", "d/".repeat(35)) => "1"]);
    assert_held(&many.chain(files!["agent.py" => "1"]).collect(), "more than 10000 files");
    assert_refused(&files!["d/".repeat(50) + "agent.py" => "1"], "more than 40 deep");
    assert_refused(&files!["n".repeat(300) + ".py" => "1"], "too long");
    let nested =
        |depth| (0..depth).fold(files!["agent.py" => "1"], |f, _| files!["a.zip" => zip(&f)]);
    assert!(Desk::new().team(&nested(4)).hash.is_ok());
    assert_refused(&nested(5), "more than 4 deep");
}

#[test]
fn an_ambiguous_root_is_not_guessed() {
    let team = zip(&files!["agent.py" => "1"]);
    for (files, rivals) in [
        (files!["v1/agent.toml" => "1", "v2/agent.toml" => "2"], "v1/agent.toml, v2/agent.toml"),
        (files!["main.py" => "1", "starter/agent.toml" => "2"], "main.py, starter/agent.toml"),
        (files!["new/agent.py" => "1", "old.zip" => team], "new, old.zip"),
    ] {
        assert_held(&files, rivals);
    }
}

#[test]
fn the_instructor_can_pick_one_of_two_teams() {
    let desk = Desk::new();
    let both = files!["main.py" => "1", "new/agent.toml" => "2"];
    desk.put(&files!["class/a/all.zip" => zip(&both), "class/z/agent.py" => "z"]);
    let pick = |root| {
        let hints = |name: &str| Hints { root: (name == "a").then_some(root), ..Hints::default() };
        let [class, store, work] = ["class", "out/store", "out/work"].map(|it| desk.path(it));
        gather(&class, &hints, &store, &work).unwrap().remove(0)
    };
    assert!(
        desk.gather("class")[0]
            .hash
            .as_ref()
            .unwrap_err()
            .reason()
            .ends_with(r#""a" = "all.zip/new""#)
    );
    assert!(!desk.one("class/a").hash.unwrap_err().reason().contains("[roots]"));
    assert_eq!(listing(&desk.copy(&pick("all.zip/new"))), ["agent.toml"]);
    assert_eq!(listing(&desk.copy(&pick("all.zip"))), ["main.py", "new/agent.toml"]);
    assert!(pick("..").hash.unwrap_err().reason().starts_with("it has no folder .., only all.zip"));
}

fn entry() -> impl Strategy<Value = (String, Vec<u8>)> {
    let step = prop::sample::select(&["..", ".", "", "a", "a", "b", "b", "C:", "é", "x\0", "..."]);
    let path = prop::collection::vec((step, prop::sample::select(&["/", "/", "\\"])), 0..4);
    let name = (path, "[ab]").prop_map(|(path, last)| {
        path.iter().flat_map(|(step, slash)| [*step, *slash]).collect::<String>() + &last
    });
    let contents = &["1", "1", "1", "-> ..", "-> .", "-> a", "-> ../b", "-> a/..", "-> ../../.."];
    (name, prop::sample::select(contents).prop_map(Vec::from))
}

proptest! {
    #![proptest_config(Config {
        cases: 150,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn no_entry_lands_or_points_outside_its_folder(entries in prop::collection::vec(entry(), 1..4)) {
        let mut files = [files!["agent.py" => "1"], entries].concat();
        files.sort();
        files.dedup_by_key(|(name, _)| name.clone());
        for hand_in in [files!["a.zip" => zip(&files)], files!["a.tgz" => tar_gz(&files)], under("t/", &files)] {
            let desk = Desk::new();
            let team = desk.team(&hand_in);
            let mut accounted = 2;
            if team.hash.is_ok() {
                let copy = desk.copy(&team).canonicalize().unwrap();
                accounted += listing(&copy).len();
                for entry in WalkDir::new(&copy) {
                    let real = entry.unwrap().path().canonicalize();
                    prop_assert!(real.ok().is_none_or(|real| real.starts_with(&copy)));
                }
            }
            // The download and the other team's file are all else that there is.
            prop_assert_eq!(listing(&desk.path("")).len(), accounted);
        }
    }

    #[test]
    fn a_changed_byte_is_never_the_machines_fault(at in any::<prop::sample::Index>(), byte: u8) {
        let team = files!["t/agent.py" => "print(1)", "t/x" => "-> agent.py"];
        for mut archive in [zip(&team), tar_gz(&team)] {
            let at = at.index(archive.len());
            archive[at] = byte;
            prop_assert_eq!(Desk::new().team(&files!["a.zip" => archive]).name, "a");
        }
    }
}
