//! A team that is handed in without its SDK.

use std::fs;

use ares_grader::intake::{Hints, gather_one};
use ares_teams::kit::{self, Sdk};

use crate::pack::{Desk, listing};

/// The files of the cleaned copy of a team that has only these, and whether a note tells of the SDK.
fn cleaned(files: &[(&str, &str)]) -> (Vec<String>, bool) {
    let desk = Desk::new();
    for (name, text) in files {
        let path = desk.path("team").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let hints = Hints { sdk: Some(Sdk::Full), ..Hints::default() };
    let [team, store, work] = ["team", "out/store", "out/work"].map(|it| desk.path(it));
    let team = gather_one(&team, hints, &store, &work).unwrap();
    (listing(&desk.copy(&team)), team.notes.concat().contains("added the SDK"))
}

#[test]
fn each_starter_alone_becomes_its_kit_without_what_only_its_author_needs() {
    let unneeded = ["README.md", "agent.toml", "pom.xml", "rustfmt.toml", "test_agent.py"];
    for language in kit::LANGUAGES {
        let mut kit = kit::files(language);
        kit.retain(|(path, _)| {
            let name = path.to_str().unwrap();
            !name.starts_with('.') && !unneeded.contains(&name)
        });
        let is_starter = |stem: &str| ["agent", "Agent", "main"].contains(&stem);
        let (starter, text) =
            kit.iter().find(|it| is_starter(it.0.file_stem().unwrap().to_str().unwrap())).unwrap();
        let (mut files, is_noted) =
            cleaned(&[(starter.file_name().unwrap().to_str().unwrap(), text)]);
        files.sort();
        let mut wanted = Vec::from_iter(kit.iter().map(|it| it.0.to_str().unwrap()));
        wanted.sort();
        assert_eq!(files, wanted);
        assert!(is_noted, "{language}");
    }
}

#[test]
fn the_sdk_goes_beside_the_source_that_uses_it() {
    let (files, _) = cleaned(&[("agent.toml", ""), ("src/agent.py", "from ares import connect")]);
    assert!(files.contains(&"src/ares.py".to_owned()), "{files:?}");
}

#[test]
fn a_team_that_has_an_sdk_or_needs_none_gets_nothing() {
    for files in [
        &[("agent.py", "import ares"), ("ares.py", "# changed")][..],
        &[("agent.py", "import ares"), ("ares/__init__.py", "# its own")],
        &[("agent.py", "import ares_gym\n# import ares\nprint('CONNECT')")],
        &[("Agent.java", "import ares.*;"), ("Game.java", "package ares;")],
        &[("Main.java", "import Ares.Commands.*;")],
    ] {
        assert!(!cleaned(files).1, "{files:?}");
    }
}
