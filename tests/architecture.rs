//! Holds the claims of docs/architecture.md on what may depend on what.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use crate::common::repo;

const PAGE: &str = include_str!("../docs/architecture.md");

/// From the page's table: each crate's folder, and the folders that it may use.
fn crates() -> BTreeMap<&'static str, BTreeSet<&'static str>> {
    let rows = PAGE
        .split("## ")
        .find(|part| part.starts_with("Crates"))
        .unwrap()
        .lines()
        .filter(|it| it.starts_with("| `"));
    let row = |row: &'static str| {
        let cells = Vec::from_iter(row.split('|').map(str::trim));
        (
            cells[1].trim_matches(['`', '/']),
            cells[3].split(", ").filter(|it| !it.is_empty()).collect(),
        )
    };
    rows.map(row).collect()
}

/// Each Rust file below a folder, with its code less its comments and its tests.
fn sources(folder: &str) -> Vec<(String, String)> {
    let path = repo(folder);
    if let Ok(entries) = fs::read_dir(&path) {
        let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
        return names.flat_map(|name| sources(&format!("{folder}/{name}"))).collect();
    }
    assert!(Path::new(&path).exists(), "{folder} is not there");
    if !folder.ends_with(".rs") || folder.ends_with("/tests.rs") {
        return Vec::new();
    }
    let text = fs::read_to_string(path).unwrap().replace("#[cfg(test)]\nmod tests;", "");
    let code = text
        .lines()
        .take_while(|it| !it.starts_with("#[cfg(test)]") && !it.starts_with("#[cfg(all(test"));
    let code = Vec::from_iter(code.filter(|line| !line.trim_start().starts_with("//")));
    vec![(folder.to_owned(), code.join("\n"))]
}

fn all_sources() -> Vec<(String, String)> {
    let folder = |name| if name == "src" { "src".to_owned() } else { format!("{name}/src") };
    crates().into_keys().flat_map(|name| sources(&folder(name))).collect()
}

/// No file but those whose path holds one of `exempt` has any of the words.
#[track_caller]
fn assert_free_of(sources: Vec<(String, String)>, words: &[&str], exempt: &[&str]) {
    assert!(!sources.is_empty());
    let mut found = Vec::new();
    for (file, code) in
        sources.iter().filter(|(file, _)| !exempt.iter().any(|it| file.contains(it)))
    {
        for word in words {
            let starts_a_word =
                |at: usize| !code[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_');
            if code.match_indices(word).any(|(at, _)| starts_a_word(at)) {
                found.push(format!("{file}: {word}"));
            }
        }
    }
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn each_crate_uses_just_the_crates_that_the_page_lists() {
    let root = fs::read_to_string(repo("Cargo.toml")).unwrap();
    let members = root.lines().find(|line| line.starts_with("members")).unwrap();
    let members = BTreeSet::from_iter(members.split('"').skip(1).step_by(2).chain(["src"]));
    assert_eq!(members, crates().into_keys().collect());
    for (name, listed) in crates().into_iter().filter(|(name, _)| *name != "src") {
        let manifest = fs::read_to_string(repo(&format!("{name}/Cargo.toml"))).unwrap();
        let needs = manifest.split("[dev-dependencies]").next().unwrap().lines();
        let used = needs.filter_map(|line| line.strip_prefix("ares-")?.split(['.', ' ']).next());
        assert_eq!(BTreeSet::from_iter(used), listed, "{name}");
    }
}

#[test]
fn the_game_and_the_protocol_use_no_file_clock_or_hash_order() {
    let words =
        ["fs::", "Instant", "SystemTime", "env::", "process::", "net::", "HashMap", "HashSet"];
    assert_free_of(
        [sources("wid/src"), sources("protocol/src")].concat(),
        &words,
        &["wid/src/server"],
    );
}

#[test]
fn the_round_knows_no_dialect_and_no_single_family() {
    assert_free_of(sources("wid/src/game"), &["Dialect", "is_framed", "framed"], &[]);
    assert_free_of(
        sources("wid/src/game"),
        &["fire::", "roles::", "dungeon::", "aftershocks::"],
        &[],
    );
}

#[test]
fn the_kernel_never_looks_into_the_world() {
    assert_free_of(
        sources("kernel/src"),
        &["spec.world", "world::", "Session", "Game::", "load::world"],
        &[],
    );
}

#[test]
fn the_viewer_plays_no_game() {
    let viewers = [sources("viewer/src"), sources("page/src")].concat();
    assert_free_of(viewers, &["Session", "Game::"], &[]);
}

#[test]
fn only_system_folders_depend_on_the_operating_system() {
    let libraries = ["nix::", "libc::", "signal_hook", "windows_sys", "std::os::", "net::unix"];
    let questions =
        ["cfg(", "cfg!(", "cfg_attr(", "env::consts", "Conventions::UNIX", "Conventions::WINDOWS"];
    // The class server is for Linux alone, and on Windows `canonicalize` gives paths that programs refuse.
    let words = [&libraries[..], &questions, &["ares_server", "canonicalize"]].concat();
    let mut sources = all_sources();
    sources.iter_mut().for_each(|(_, code)| *code = code.replace("cfg(test)", ""));
    // That crate is empty on other systems, which only its root can say.
    let (_, root) = sources.iter_mut().find(|(file, _)| file == "server/src/lib.rs").unwrap();
    *root = root.replacen("#![cfg(target_os = \"linux\")]", "", 1);
    // This file looks for such words in students' code.
    assert_free_of(sources, &words, &["/system/", "team/portable/unportable.rs"]);
    assert_free_of(all_sources(), &["unsafe "], &["/raw.rs"]);
}

#[test]
fn no_library_spells_a_flag() {
    let flags = <ares_wid::Setting as strum::VariantArray>::VARIANTS.iter().map(|it| it.name());
    let flags = Vec::from_iter(
        flags.chain(["allow", "jobs", "json", "replay"]).map(|name| format!("--{name} ")),
    );
    let libraries = all_sources().into_iter().filter(|(file, _)| !file.starts_with("src/"));
    let ended = libraries.map(|(file, code)| (file, code.replace(['"', ',', '.', ';'], " ")));
    assert_free_of(ended.collect(), &Vec::from_iter(flags.iter().map(String::as_str)), &[]);
}

#[test]
fn the_graders_modules_use_only_those_before_them() {
    let sentence = PAGE.split("each uses only those before it:").nth(1).unwrap().split('.').next();
    let order = Vec::from_iter(sentence.unwrap().split('`').skip(1).step_by(2));
    for (file, code) in
        sources("grader/src").into_iter().filter(|(file, _)| !file.ends_with("lib.rs"))
    {
        let own = file.split(['/', '.']).nth(2).unwrap();
        let place = order
            .iter()
            .position(|name| *name == own)
            .unwrap_or_else(|| panic!("{own} is not listed"));
        let later = Vec::from_iter(order[place + 1..].iter().map(|name| format!("crate::{name}")));
        assert_free_of(vec![(file, code)], &Vec::from_iter(later.iter().map(String::as_str)), &[]);
    }
}
