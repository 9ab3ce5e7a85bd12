//! The kits of a path assignment, built and run as a student's would be.

use super::language::Language;
use super::play::play;
use crate::common::{Desk, assert_says};

/// The straight way costs 5 + 1, and the way round 1 + 1.
const FIELD: &str = "version = 1\nmap = '''\n. . .\n. . X\n'''\ncosts = '''\n1 5 1\n1 1 1\n'''\n\
    starts = [{ at = [0, 0] }]\n[[stack]]\nat = [0, 2]\nlayers = [{ kind = 'survivor', energy = 9 }]\n";

#[test]
fn each_stub_builds_without_the_path_finder_and_walks_straight() {
    for language in Language::installed() {
        let desk = Desk::new();
        desk.write("world_rules.toml", "version = 1\nextends = 'path'\n")
            .write("field.toml", FIELD);
        desk.ares(&format!("new team --lang {}", language.name)).succeeded();
        language.turn_optimising_off(&desk.path("team"));
        assert_says(&desk.read("team/README.md"), "This SDK has no path finder");
        let game = play(&desk, "field.toml");
        assert_eq!(game["teams"][0]["score"], 3333, "{}: {game}", language.name);
    }
}
