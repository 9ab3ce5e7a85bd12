//! Adds the SDK to a team that uses it, and was handed in without it.

use std::path::Path;
use std::rc::Rc;

use ares_files::system::with_slashes;
use ares_teams::kit::{self, Sdk};

use super::fault::Fault;
use super::kinds;
use super::tree::{self, Content, Node, Tree};

/// Reading more of a team's sources would cost time, and its first ones show what it uses.
const MOST_SOURCES: usize = 64;

struct Language {
    kit: &'static str,
    endings: &'static [&'static str],
    /// The file without which a team has no SDK.
    main_file: &'static str,
    /// Whether a line of source asks for the SDK.
    asks: fn(&str) -> bool,
}

const LANGUAGES: [Language; 5] = [
    Language {
        kit: "python",
        endings: &["py"],
        main_file: "ares.py",
        asks: |line| {
            let mut words = line.split([' ', ',', ';']);
            matches!((words.next(), words.next()), (Some("import" | "from"), Some("ares")))
        },
    },
    Language {
        kit: "java",
        endings: &["java"],
        main_file: "Game.java",
        asks: |line| line.starts_with("import ares."),
    },
    Language {
        kit: "c",
        endings: &["c", "h", "cc", "cpp", "cxx"],
        main_file: "ares.h",
        asks: |line| line.starts_with('#') && line.contains("\"ares.h\""),
    },
    Language {
        kit: "rust",
        endings: &["rs"],
        main_file: "lib.rs",
        asks: |line| line.starts_with("use ares::"),
    },
    Language {
        kit: "js",
        endings: &["mjs", "js"],
        main_file: "ares.mjs",
        asks: |line| line.contains("./ares.mjs"),
    },
];

pub fn supply(sdk: Sdk, root: &mut Tree, notes: &mut Vec<String>) -> Result<(), Fault> {
    for language in &LANGUAGES {
        let is_of_sdk = |name: &str, _: &Node| {
            kinds::is_sdk(name) || name.eq_ignore_ascii_case(language.main_file)
        };
        if tree::holds(root, &is_of_sdk) {
            continue;
        }
        let Some(mut folder) = folder_that_asks(root, language)? else { continue };
        if language.kit == "rust" {
            move_into_src(root);
            folder.clear();
        }
        for (path, text) in kit::sdk_files(language.kit) {
            let text = Rc::from(sdk.text_of(text));
            let path = with_slashes(&Path::new(&folder).join(path));
            if tree::get(root, &path).is_none() {
                tree::insert(root, &path, Node::File(Content::Text(text)));
            }
        }
        notes.push("added the SDK, which it uses and did not bring".to_owned());
    }
    Ok(())
}

/// The path of the outermost folder with a source that asks for the SDK.
fn folder_that_asks(root: &Tree, language: &Language) -> Result<Option<String>, Fault> {
    let (mut level, mut sources) = (vec![(String::new(), root)], 0);
    while !level.is_empty() {
        for (path, folder) in std::mem::take(&mut level) {
            for (name, node) in folder {
                if let Some(inner) = node.folder() {
                    level.push((format!("{path}{name}/"), inner));
                } else if kinds::has_ending(name, language.endings) && sources < MOST_SOURCES {
                    sources += 1;
                    if node.text()?.lines().any(|line| (language.asks)(line.trim())) {
                        return Ok(Some(path));
                    }
                }
            }
        }
    }
    Ok(None)
}

/// Cargo looks for `src/main.rs`, and files that were uploaded one by one have lost that folder.
fn move_into_src(root: &mut Tree) {
    if root.contains_key("main.rs") && !root.contains_key("src") {
        let sources = root.extract_if(.., |name, _| kinds::has_ending(name, &["rs"])).collect();
        root.insert("src".to_owned(), Node::Folder(sources));
    }
}
