use ares_protocol::{Energy, GridKind};
use ares_wid::generator::{Recipe, generate};
use ares_wid::world::{Start, shipped};

use super::*;
use crate::builder::draft::{Change, Draft, resized};

const BY_HAND: &str = r#"# A note on top.
version = 1
map = '''
   ..c   
   .F.
''' # packed tight
costs = """
   1, 10,  1
   1,  1,  1"""
starts = [ # two doors
    { at = [0, 0] },  # north
    # The back door:
    {at=[1,0],team=2}
]

# The inn.
[[stack]]
at = [1, 2]
layers = [
    { kind = "rubble", energy = 1_0, agents = 2 }, # the roof
    { kind = "survivor", energy = 90, mass = 0 },  # the cook
]

# The shed.
[[stack]]
at = [0, 1]
[[stack.layers]] # a cat
kind = "Survivor"
energy = 9
"#;

const ALL_INLINE: &str = r#"version = 1
map = "...\n..." # escaped
stack = [{ at = [0, 1], layers = [{ kind = "group", count = 2, energy = 9, serial = 7 }] },
  # nothing yet
  { at = [1, 1], layers = [] }]
[[starts]] # the door
at = [0, 0]
"#;

const RUBBLE: Layer = Layer::Rubble { agents: 1, energy: Energy(5) };

fn read(text: &str) -> World {
    Loaded::from_bytes("test", text.as_bytes())
        .unwrap_or_else(|error| panic!("{error}\n{text}"))
        .world
}

/// The file after `edit`. It must come from patching, say the new world, and keep every comment.
fn edited(text: &str, edit: impl FnOnce(&mut Draft)) -> String {
    let mut draft = Draft::new(read(text));
    let manuscript = Manuscript::read(text, draft.world()).unwrap();
    edit(&mut draft);
    let patched = manuscript.patched(draft.world()).unwrap();
    assert!(renumbered(read(&patched)) == renumbered(draft.world().clone()), "{patched}");
    for comment in list::comments(text).lines() {
        assert!(patched.contains(comment), "{comment} is gone from:\n{patched}");
    }
    manuscript.revised(draft.world())
}

fn at(row: i32, col: i32) -> Location {
    Location::new(row, col)
}

fn samples() -> Vec<String> {
    let path = |name| format!("{}/../worlds/{name}.toml", env!("CARGO_MANIFEST_DIR"));
    let worlds = shipped().map(|name| std::fs::read_to_string(path(name)).unwrap());
    worlds.chain([BY_HAND.into(), ALL_INLINE.into(), BY_HAND.replace('\n', "\r\n")]).collect()
}

#[test]
fn an_unchanged_world_is_saved_byte_for_byte() {
    for text in samples() {
        assert_eq!(edited(&text, |_| {}), text);
    }
}

#[test]
fn only_what_changed_is_changed() {
    let saved = edited(BY_HAND, |draft| {
        draft
            .change_grid(at(0, 1), |grid| {
                (grid.kind, grid.move_cost) = (GridKind::Killer, Energy(2))
            })
            .unwrap();
        draft.change_grid(at(1, 1), |grid| grid.move_cost = Energy(25)).unwrap();
        let heavier = Layer::Rubble { agents: 3, energy: Energy(10) };
        draft.change_grid(at(1, 2), |grid| grid.stack[1].layer = heavier).unwrap();
        draft.insert(at(1, 2), 1, RUBBLE).unwrap();
    });
    let new_line = "    { kind = \"rubble\", agents = 1, energy = 5 },";
    let wanted = (BY_HAND.replace("..c", ".Xc").replace("1, 10,", "1,  2,"))
        .replace("1,  1,  1", "1, 25,  1")
        .replace("agents = 2 }, # the roof", &format!("agents = 3 }}, # the roof\n{new_line}"));
    assert_eq!(saved, wanted);
}

#[test]
fn comments_outlive_what_they_stood_beside() {
    insta::assert_snapshot!(edited(BY_HAND, |draft| {
        draft.change_grid(at(1, 2), |grid| grid.stack.truncate(1)).unwrap();
        draft.change_grid(at(0, 1), |grid| grid.stack.clear()).unwrap();
        draft.insert(at(0, 0), 0, RUBBLE).unwrap();
        draft.change(Change::Starts(vec![Start::open(at(0, 0)), Start::open(at(0, 2))])).unwrap();
    }));
}

#[test]
fn every_layout_takes_every_edit() {
    for text in samples() {
        let old = read(&text);
        let stacks = old.grids().filter(|(_, grid)| !grid.stack.is_empty()).take(2);
        for (at, grid) in stacks.chain(old.grids().take(1)).chain([(at(1, 1), &old[at(1, 1)])]) {
            for depth in 0..=grid.stack.len() {
                edited(&text, |draft| draft.insert(at, depth, RUBBLE).unwrap());
            }
            for index in 0..grid.stack.len() {
                edited(&text, |draft| {
                    draft.change_grid(at, |grid| _ = grid.stack.remove(index)).unwrap()
                });
            }
        }
        let random = generate(&Recipe { rows: old.rows(), cols: old.cols(), ..Recipe::default() });
        for world in [resized(&old, 1, 1), resized(&old, 3, 40), World::blank(2, 3), random] {
            let world = crate::builder::draft::with_settings_of(&old, world.unwrap());
            edited(&text, |draft| draft.change(Change::World(world.into())).unwrap());
        }
    }
}

#[test]
fn serials_that_a_file_names_stay_with_their_layers() {
    let text = "version = 1\nmap = '..'\n[[stack]]\nat = [0, 1]\nlayers = [
        { kind = 'rubble', agents = 1, energy = 1, serial = 7 },
        { kind = 'rubble', agents = 1, energy = 2 }]";
    let saved = read(&edited(text, |draft| draft.insert(at(0, 0), 0, RUBBLE).unwrap()));
    assert_eq!(saved[at(0, 1)], read(text)[at(0, 1)]);
    assert_eq!(saved[at(0, 0)].stack[0].serial, 8);
}
