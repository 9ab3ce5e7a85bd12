//! A results folder is checked, not trusted.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::{HEAP, SMALL, assert_same_results, class, games, script, wait_until};
use crate::common::{Desk, assert_says, has_sandbox};

type Damage<'a> = &'a dyn Fn(&Path);

const READERS: [&str; 2] = ["verify out", "grades out"];

/// `whole` has two seeds, and `first` one. Both teams need their run bits.
fn played() -> Desk {
    let desk = class(&[]);
    let program = format!("#!/bin/sh\n{}", script("SAVE_SURV"));
    desk.write("class/plain/agent.sh", &program)
        .write("class/plain/agent.toml", "run = './agent.sh'");
    desk.write("class/built/source", program);
    desk.write(
        "class/built/agent.toml",
        "build = 'cp source made && chmod +x made'\nrun = './made'",
    );
    desk.json(&format!("{} --seeds 2 --out whole", full_command()));
    desk.json(&format!("{} --seeds 1 --out first", full_command()));
    desk
}

fn full_command() -> String {
    format!("tournament class --worlds hidden/heap.toml {SMALL}")
}

pub fn files_below(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut files = Vec::from_iter(
        entries.flat_map(|it| if it.is_dir() { files_below(&it) } else { vec![it] }),
    );
    files.sort();
    files
}

/// The first file below `folder` whose path ends so.
pub fn find(desk: &Desk, folder: &str, ending: &str) -> PathBuf {
    let mut files = files_below(&desk.path(folder)).into_iter();
    files.find(|file| file.to_str().unwrap().ends_with(ending)).unwrap()
}

pub fn edit(file: &Path, from: &str, to: &str) {
    let text = fs::read_to_string(file).unwrap();
    assert_says(&text, from);
    fs::write(file, text.replacen(from, to, 1)).unwrap();
}

pub fn flip_a_bit(file: &Path) {
    let mut bytes = fs::read(file).unwrap();
    let middle = bytes.len() * 3 / 4;
    bytes[middle] ^= 1;
    fs::write(file, bytes).unwrap();
}

pub fn lose_run_bits(folder: &Path) {
    for file in files_below(folder) {
        fs::set_permissions(file, Permissions::from_mode(0o644)).unwrap();
    }
}

fn start_again(desk: &Desk) {
    let _ = fs::remove_dir_all(desk.path("out"));
    for file in files_below(&desk.path("first")) {
        let copy = desk.path("out").join(file.strip_prefix(desk.path("first")).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(file, copy).unwrap();
    }
}

#[track_caller]
fn assert_goes_on(desk: &Desk, command: &str) -> String {
    let said = desk.ares(&format!("{command} --out out --seeds 2")).succeeded().stderr;
    assert_same_results(desk, "out", "whole");
    desk.ares("verify out").succeeded();
    said
}

#[test]
fn a_changed_file_is_refused_by_name_and_then_mended() {
    let desk = played();
    let remove = |file: &Path| fs::remove_file(file).unwrap();
    let cut = |file: &Path| fs::write(file, &fs::read(file).unwrap()[..40]).unwrap();
    let other_world = |file: &Path| fs::write(file, HEAP.replace("3", "5")).unwrap();
    let cases: [(_, _, Damage<'_>); 12] = [
        ("submissions", "agent.sh", &|file| edit(file, "SAVE_SURV", "SLEEP")),
        ("submissions", "source", &remove),
        ("worlds", "heap.toml", &other_world),
        ("worlds", "heap.toml", &remove),
        ("games", ".ares", &flip_a_bit),
        ("games", ".ares", &remove),
        ("games", ".json", &|file| edit(file, "\"score\":1", "\"score\":4")),
        ("games", ".json", &cut),
        ("", "out/plan.json", &|file| edit(file, "\"alive\": 1", "\"alive\": 2")),
        ("", "out/plan.json", &|file| edit(file, "\"late\": false", "\"late\": true")),
        ("", "out/plan.json", &cut),
        ("", "out/plan.json", &remove),
    ];
    for (folder, ending, damage) in cases {
        for command in ["tournament", &full_command()] {
            start_again(&desk);
            let file = find(&desk, &format!("out/{folder}"), ending);
            damage(&file);
            for reader in READERS {
                let ran = desk.ares(reader);
                assert!(matches!(ran.code, Some(1 | 2)), "{reader} took {}", file.display());
                assert_says(
                    &ran.stderr,
                    &format!("{}.", file.file_stem().unwrap().display())
                        .replace("source.", "source"),
                );
                assert_says(&ran.stderr, "ares tournament --out");
            }
            if command == "tournament" {
                desk.ares("tournament --out out").succeeded();
                assert_same_results(&desk, "out", "first");
            }
            assert_goes_on(&desk, command);
        }
    }
}

#[test]
fn an_edit_is_set_aside_and_not_lost() {
    let desk = played();
    start_again(&desk);
    edit(&find(&desk, "out/submissions", "agent.sh"), "SAVE_SURV", "SLEEP # mine");
    edit(&desk.path("out/tournament.toml"), "secret = 1", "secret = 2 # mine");
    let said = desk.ares("tournament --out out").succeeded().stderr;
    assert_says(&said, "agent.sh was changed. It is restored");
    assert_says(&said, "tournament.toml was changed, and is not used");
    assert_goes_on(&desk, "tournament");
    for name in ["agent.sh", "tournament.toml"] {
        assert_says(&fs::read_to_string(find(&desk, "out/changed", name)).unwrap(), "# mine");
    }
}

#[test]
fn lost_run_bits_lost_builds_and_litter_change_nothing() {
    let desk = played();
    let litter = || {
        for file in files_below(&desk.path("out")) {
            for name in [".DS_Store", "Thumbs.db", "._agent.sh"] {
                fs::write(file.with_file_name(name), "litter").unwrap();
            }
        }
    };
    let cases: [&dyn Fn(); 6] = [
        &|| lose_run_bits(&desk.path("out")),
        &|| fs::remove_dir_all(desk.path("out/builds")).unwrap(),
        &|| fs::write(find(&desk, "out/builds", "made"), "").unwrap(),
        &|| fs::remove_dir_all(desk.path("out/backups")).unwrap(),
        &|| files_below(&desk.path("out/backups")).iter().for_each(|file| flip_a_bit(file)),
        &litter,
    ];
    for damage in cases {
        start_again(&desk);
        damage();
        READERS.into_iter().for_each(|reader| drop(desk.ares(reader).succeeded()));
        assert_says(&assert_goes_on(&desk, "tournament"), "4 games, 2 to play");
        assert!(!desk.path("out/changed").exists());
    }
}

#[test]
fn what_has_no_original_is_refused_by_name_until_the_full_command_brings_one() {
    let desk = played();
    for (gone, named) in [
        (["submissions", "backups"], "the stored submission of plain"),
        (["worlds", "games"], "heap.toml is missing"),
    ] {
        start_again(&desk);
        gone.iter().for_each(|gone| fs::remove_dir_all(desk.path("out").join(gone)).unwrap());
        for command in ["tournament --out out", "tournament --out out --seeds 2"] {
            desk.ares(command).refused(1, named);
        }
        assert!(desk.path("out/standings.json").exists());
        assert_goes_on(&desk, &full_command());
    }
}

#[test]
fn another_games_files_do_not_count() {
    let desk = played();
    let rows = games(&desk, "whole");
    let [from, to] = [0, 1].map(|row| desk.path("whole").join(&rows[row]["replay"]));
    for ending in ["ares", "json"] {
        fs::copy(from.with_extension(ending), to.with_extension(ending)).unwrap();
    }
    desk.ares("grades whole").refused(2, "another world, rules or seed");
    assert_says(&desk.ares("tournament --out whole").succeeded().stderr, "4 games, 1 to play");
    assert_eq!(games(&desk, "whole"), rows);
}

#[test]
fn a_game_whose_world_was_edited_while_it_ran_is_not_kept() {
    let desk = class(&[("slow", "SAVE_SURV")]);
    if !has_sandbox() {
        return;
    }
    let wait = format!("until [ -e {} ]; do sleep 0.1; done\n", desk.path("shared/go").display());
    desk.write("shared/empty", "").write("class/slow/agent.sh", wait + &script("SAVE_SURV"));
    let run = format!(
        "{} --seeds 1 --out out --environment shared --set turn.idle_ms=60000",
        full_command()
    );
    let child = desk.command(&run).stderr(std::process::Stdio::piped()).spawn().unwrap();
    wait_until(|| desk.path("out/plan.json").exists());
    edit(&find(&desk, "out/worlds", "heap.toml"), "90", "80");
    desk.write("shared/go", "");
    crate::common::Ran::from(child.wait_with_output().unwrap())
        .refused(1, "heap.toml is missing or was changed");
    assert_eq!(super::records(&desk, "out"), 0);
    desk.ares(&run).succeeded();
    desk.ares("verify out").succeeded();
}
