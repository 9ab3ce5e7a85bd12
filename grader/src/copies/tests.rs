use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::findings::{Author, Code, Findings};
use super::hashes::{self, Hashes};
use super::lexer::{self, Syntax};
use super::program::{Program, Source};
use super::{class, files, kits};

const SYNTAXES: [Syntax; 5] = [Syntax::Python, Syntax::Rust, Syntax::C, Syntax::Shell, Syntax::Lua];

fn program(files: &[(impl AsRef<Path>, String)]) -> Program {
    let sources = files.iter().filter_map(|(path, text)| {
        let text = lexer::decode(text.as_bytes());
        Some(Source::new(path.as_ref(), &text, files::syntax(path.as_ref(), &text)?))
    });
    Program::new(sources.collect(), Vec::new())
}

/// Each team is named by its place in the list.
fn compare(class: impl IntoIterator<Item = Program>, handed_out: &[Program]) -> Findings {
    let author = |n: usize| Author { name: n.to_string(), earlier: None, folder: n.to_string() };
    class::compare((0..).map(author).zip(class).collect(), handed_out)
}

fn similar(findings: &Findings) -> Vec<Vec<&str>> {
    let groups = findings.similar.iter();
    groups.map(|group| group.teams.iter().map(|team| team.name.as_str()).collect()).collect()
}

/// A random function in C. Its form follows from `seed`, and its names and constants from `style`.
fn function(seed: u64, style: u64) -> String {
    let mut draws = 0;
    let mut draw = |bound: u64| {
        draws += 1;
        hashes::of_bytes(format!("{seed} {draws}").as_bytes()) % bound
    };
    let mut value = || {
        let mut text = format!("v{style}_{}", draw(6));
        for _ in 0..=draw(3) {
            text += [" + ", " - ", " * ", " < ", " && ", " == "][draw(6) as usize];
            text += &match draw(4) {
                0 => (draw(50) + style).to_string(),
                1 => format!("f{style}(\"text {style}\")"),
                _ => format!("v{style}_{}", draw(6)),
            };
        }
        text
    };
    let mut line = || format!("  if ({}) {{ v{style}_0 = {}; }}\n", value(), value());
    format!("void g{style}_{seed}() {{\n{}}}\n", String::from_iter((0..8).map(|_| line())))
}

fn written(seeds: impl IntoIterator<Item = u64>, style: u64) -> Program {
    program(&[("own.c", String::from_iter(seeds.into_iter().map(|seed| function(seed, style))))])
}

/// The code files of a kit, as this release hands it out.
fn kit(language: &str) -> Vec<(String, String)> {
    let files = ares_teams::kit::files(language).into_iter();
    let is_code = |path: &Path| {
        let ending = path.extension().unwrap_or_default();
        ["py", "java", "c", "h", "rs", "mjs"].iter().any(|code| ending == *code)
    };
    let code = files.filter(|(path, _)| is_code(path));
    code.map(|(path, text)| (path.display().to_string(), text.to_owned())).collect()
}

fn edited(language: &str, edit: impl Fn(&str) -> String) -> Program {
    program(&Vec::from_iter(kit(language).into_iter().map(|(path, text)| (path, edit(&text)))))
}

#[test]
fn a_starter_is_kept_whatever_its_line_ends_comments_and_layout() {
    for language in ares_teams::kit::LANGUAGES {
        let mark = if language == "python" { "#" } else { "//" };
        let is_comment = |line: &&str| line.trim_start().starts_with(mark);
        let edits: [&dyn Fn(&str) -> String; 6] = [
            &str::to_owned,
            &|text| format!("\u{feff}{}", text.replace('\n', "\r\n")),
            &|text| format!("{mark} By Zoë, who didn't \"copy\n\n{text}\n\n{mark} The end"),
            &|text| text.split_inclusive('\n').filter(|line| !is_comment(line)).collect(),
            &|text| text.replace("\n    ", "\n\t").replace("\t    ", "\t\t"),
            &|text| text.replace("recharging", "is_tired"),
        ];
        for (number, edit) in edits.iter().enumerate() {
            assert!(edited(language, edit).is_starter, "{language}, edit {number}");
        }
        assert!(!edited(language, |text| text.replace("0.45", "0.5")).is_starter, "{language}");
    }
}

#[test]
fn what_formatters_change_is_layout() {
    for (syntax, before, after) in [
        (Syntax::C, r#"f("a, b", 0xFF);"#, r#"f ("a, " "b", 0xff);"#),
        (Syntax::C, "g(x => `${h(\"a\")}`);", "g((x) => `${h('a')}`,)"),
        (
            Syntax::C,
            "a(); if (b) { console.error(b); } c();",
            "a()\nif (b) {\nconsole.error(b)\n}\nc()",
        ),
        (Syntax::Rust, "match a { B => c(), D => 1 }", "match a { B => { c() } D => 1, }"),
        (Syntax::Python, "a, b = sum(x for x in y), 1_000", "(a, b) = (sum((x for x in y)), 1000)"),
    ] {
        let [first, second] = [before, after].map(|text| Hashes::new(text, syntax));
        assert_eq!((first.exact, first.essence), (second.exact, second.essence), "{after}");
    }
}

#[test]
fn the_sdk_alone_is_no_starter_and_neither_is_a_starter_with_more_code() {
    let mut files = kit("c");
    files.push(("own.c".to_owned(), function(1, 1)));
    assert!(!program(&files).is_starter);
    files.retain(|(path, _)| !["own.c", "agent.c"].contains(&path.as_str()));
    assert!(!program(&files).is_starter);
}

#[test]
fn teams_that_each_changed_a_little_of_the_starter_or_the_sdk_are_not_similar() {
    for language in ares_teams::kit::LANGUAGES {
        let changes = ["0.5", "0.6", "0.45 * 2", "1 - 0.45"];
        let class = changes
            .map(|new| edited(language, |text| text.replace("0.45", new).replace("END_TURN", new)));
        assert_eq!(compare(class, &[]), Findings::default(), "{language}");
    }
}

#[test]
fn teams_that_followed_the_tutorial_neither_kept_the_starter_nor_copied() {
    let (_, page) =
        kits::handed_out().into_iter().find(|it| it.0.ends_with("tutorial.md")).unwrap();
    let typed = kits::examples(&page, Syntax::Python);
    let team =
        |text: String| program(&[kit("python"), vec![("mate.py".to_owned(), text)]].concat());
    let found =
        compare([typed.clone(), typed.clone(), typed.replace("calls", "asks")].map(team), &[]);
    assert_eq!(found.only_handed_out, ["0", "1", "2"]);
    assert!(found.kept_starter.is_empty() && found.similar.is_empty(), "{found:?}");
    let [twins] = &found.identical[..] else { panic!("{found:?}") };
    assert_eq!((twins.teams.len(), twins.code), (2, Code::HandedOut));
}

#[test]
fn code_that_was_handed_out_or_is_common_links_nobody() {
    let class = |teams: u64| (0..teams).map(|team| written([1, 2, 3, 100 + team], team));
    assert_eq!(similar(&compare(class(3), &[])), [["0", "1", "2"]]);
    assert!(compare(class(3), &[written([1, 2, 3], 0)]).similar.is_empty());
    assert!(compare(class(12), &[]).similar.is_empty());
}

#[test]
fn a_ring_that_is_large_enough_to_be_common_is_still_named() {
    let found = compare((0..9).map(|team| written([1, 2, 3], team)), &[]);
    assert_eq!(found.only_common.len(), 9);
}

#[test]
fn a_passage_has_its_lines_on_both_sides() {
    let found = compare([written([1, 2, 3], 0), written([9, 1, 2, 3], 1)], &[]);
    let [original, copy] = &found.similar[0].matches[0].passages[0].lines;
    assert_eq!((original.first, original.last, copy.first, copy.last), (1, 29, 11, 39));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn any_text_is_read_with_its_lines_in_order(
        text in r#"(if |print|import |[a1é€😀"'`/*#\\(){}\[\];:,\- \t\n\r]){0,200}"#
    ) {
        let text = lexer::decode(text.as_bytes());
        for syntax in SYNTAXES {
            let lines = Vec::from_iter(lexer::tokens(&text, syntax).iter().map(|it| it.line as usize));
            prop_assert!(lines.is_sorted());
            prop_assert!(lines.iter().all(|line| (1..=text.lines().count()).contains(line)));
            prop_assert!(Hashes::new(&text, syntax).runs.lines.len() <= lines.len());
        }
    }

    #[test]
    fn comments_and_layout_change_no_hash(
        seed: u64, gap in r#"( |\t|\n|/\* [a-z"'/\n]{0,9}\*/|//[a-z"'*]{0,9}\n){1,4}"#
    ) {
        let plain = function(seed, 0).replace("text ", "");
        let loose = plain.replace(' ', &format!(" {gap}"));
        for syntax in [Syntax::C, Syntax::Rust] {
            let [plain, loose] = [&plain, &loose].map(|text| Hashes::new(text, syntax));
            prop_assert_eq!(plain.exact, loose.exact);
            prop_assert_eq!(plain.runs.hashes, loose.runs.hashes);
        }
    }

    #[test]
    fn a_renamed_and_reordered_copy_is_found_and_nobody_else(
        start in 0..1_000_000_u64, original in 0..8_u64, order in Just([0, 1, 2, 3]).prop_shuffle()
    ) {
        let seeds = |team: u64| order.map(|function| start + 4 * team + function);
        let class = (0..8).map(|team| written(start + 4 * team..start + 4 * team + 4, 0));
        let found = compare(class.chain([written(seeds(original), 7)]), &[]);
        prop_assert_eq!(similar(&found), [[original.to_string(), "8".to_owned()]]);
        prop_assert!(found.identical.is_empty());
    }
}

#[test]
fn the_path_finder_of_every_sdk_is_found_also_alone_and_under_other_names() {
    let sdks = ["ares.py", "WorldMap.java", "ares.c", "map.rs", "ares.mjs"];
    let mut files = kits::handed_out();
    files.retain(|(path, _)| sdks.iter().any(|name| path.ends_with(name)));
    assert!(files.len() >= 2 * sdks.len(), "those of today, and of an earlier release");
    for (path, text) in files {
        let found = program(&[(&path, text.clone())]).path_finder;
        assert!(found.is_some(), "{}", path.display());
        // The loop of the search, and the few lines around it.
        let lines = Vec::from_iter(text.split_inclusive('\n'));
        let is_its_heart = |line: &&str| line.contains("costs the same from every side");
        let middle = lines.iter().position(is_its_heart).unwrap();
        let search = lines[middle - 16..middle + 14].concat();
        let renamed = search.replace("frontier", "todo").replace("beside", "other");
        assert!(program(&[(&path, renamed)]).path_finder.is_some(), "{}", path.display());
    }
}

#[test]
fn a_stub_and_searches_that_were_written_apart_have_no_copy_of_the_path_finder() {
    for language in ares_teams::kit::LANGUAGES {
        let mut files = ares_teams::kit::stub_files(language);
        files.retain(|(path, _)| kit(language).iter().any(|(code, _)| path == Path::new(code)));
        let stub = program(&files);
        assert!(stub.is_starter && stub.path_finder.is_none(), "{language}");
    }
    let own = [
        ("seeker.py", include_str!("../../../tests/path/seeker.py")),
        ("search.rs", include_str!("../../../teams/src/search.rs")),
        ("ways.rs", include_str!("../../../wid/src/world/ways.rs")),
        ("starter.rs", include_str!("../../../teams/src/starter/map.rs")),
    ];
    for (name, text) in own {
        assert_eq!(program(&[(name, text.to_owned())]).path_finder, None, "{name}");
    }
}
