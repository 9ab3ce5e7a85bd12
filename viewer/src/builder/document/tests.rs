use ares_protocol::{Energy, Fact, GridKind, Layer};
use ares_wid::families::Feature;
use ares_wid::generator::{Recipe, generate};
use ares_wid::world::{Start, shipped};
use proptest::prelude::*;
use proptest::sample::select;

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

const FURNISHED: &str = r#"version = 1
map = """
#d##
w..K
""" # the cellar
features = [
  # The way out.
  { kind = "Door", at = [0, 1], LOCK = 2 },
  { kind = "goal", at = [1, 0] }, # on the wood
  { kind = "weapon", at = [1, 2] }, # not drawn
]
"#;

const FEATURE_SECTIONS: &str = r##"version = 1
map = "#H.\nF.."
# The guard.
[[features]]
kind = "hunter" # fierce
at = [0, 1]
# Hard to beat.
health = 30 # at first
[[features]]
kind = "wood"
at = [1, 0] # alight
"##;

const RUBBLE: Layer = Layer::Rubble { agents: 1, energy: Energy(5) };

fn read(text: &str) -> World {
    ParsedWorld::from_bytes("test", text.as_bytes())
        .unwrap_or_else(|error| panic!("{error}\n{text}"))
        .world
}

/// The file after `edit`. It must come from patching, say the new world, and keep every comment.
fn edited(text: &str, edit: impl FnOnce(&mut Draft)) -> String {
    let mut draft = Draft::new(read(text));
    let document = WorldDocument::read(text, draft.world()).unwrap();
    edit(&mut draft);
    let patched = document.patched(draft.world()).unwrap();
    assert!(renumbered(read(&patched)) == renumbered(draft.world().clone()), "{patched}");
    for comment in list::comments(text).lines() {
        assert!(patched.contains(comment), "{comment} is gone from:\n{patched}");
    }
    document.revised(draft.world())
}

fn at(row: i32, col: i32) -> Location {
    Location::new(row, col)
}

fn samples() -> Vec<String> {
    let path = |name| format!("{}/../worlds/{name}.toml", env!("CARGO_MANIFEST_DIR"));
    let worlds = shipped().map(|name| std::fs::read_to_string(path(name)).unwrap());
    worlds
        .chain([BY_HAND, ALL_INLINE, FURNISHED, FEATURE_SECTIONS].map(String::from))
        .chain([BY_HAND.replace('\n', "\r\n")])
        .collect()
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
            .change_cell(at(0, 1), |cell| {
                (cell.kind, cell.move_cost) = (GridKind::Killer, Energy(2))
            })
            .unwrap();
        draft.change_cell(at(1, 1), |cell| cell.move_cost = Energy(25)).unwrap();
        let heavier = Layer::Rubble { agents: 3, energy: Energy(10) };
        draft.change_cell(at(1, 2), |cell| cell.stack[1].layer = heavier).unwrap();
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
        draft.change_cell(at(1, 2), |cell| cell.stack.truncate(1)).unwrap();
        draft.change_cell(at(0, 1), |cell| cell.stack.clear()).unwrap();
        draft.insert(at(0, 0), 0, RUBBLE).unwrap();
        draft.change(Change::Starts(vec![Start::open(at(0, 0)), Start::open(at(0, 2))])).unwrap();
    }));
}

#[test]
fn every_layout_takes_every_edit() {
    for text in samples() {
        let old = read(&text);
        let stacks = old.grids().filter(|(_, cell)| !cell.stack.is_empty()).take(2);
        for (at, cell) in stacks.chain(old.grids().take(1)).chain([(at(1, 1), &old[at(1, 1)])]) {
            for depth in 0..=cell.stack.len() {
                edited(&text, |draft| draft.insert(at, depth, RUBBLE).unwrap());
            }
            for index in 0..cell.stack.len() {
                edited(&text, |draft| {
                    draft.change_cell(at, |cell| _ = cell.stack.remove(index)).unwrap()
                });
            }
        }
        let random = generate(&Recipe { rows: old.rows(), cols: old.cols(), ..Recipe::default() });
        let sized = |rows, cols| World::blank(rows, cols).map(|blank| resized(&old, blank));
        for world in [sized(1, 1), sized(3, 40), World::blank(2, 3), Ok(random.unwrap())] {
            let world = crate::builder::draft::with_settings_of(&old, world.unwrap());
            if world.grids().all(|(at, _)| !world.is_open(at)) {
                continue;
            }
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

#[test]
fn a_wall_in_the_map_is_no_comment() {
    assert_eq!(list::comments("a = '''\n# .\n''' # one\nb = \"#\"\n# two"), "# one\n# two\n");
}

#[test]
fn only_the_features_that_changed_are_rewritten() {
    let saved = edited(FURNISHED, |draft| {
        let mut put = |at, facts: Vec<Fact>| draft.change_features(at, |old| *old = facts).unwrap();
        put(at(0, 1), vec![Fact::new("door").with("lock", 3)]);
        put(at(0, 2), vec![]);
        put(at(1, 1), vec![Fact::new("wall")]);
        put(at(1, 3), vec![Fact::new("trap").with("damage", 9)]);
    });
    let wanted = (FURNISHED.replace("#d##\nw..K", "#d.#\nw#.T").replace("LOCK = 2", "LOCK = 3"))
        .replace(
            "[1, 2] }, # not drawn",
            "[1, 2] }, # not drawn\n  { kind = \"trap\", at = [1, 3], damage = 9 },",
        );
    assert_eq!(saved, wanted);
}

#[test]
fn settings_go_above_the_map_and_leave_their_comments() {
    let saved = edited(
        "version = 1\n# Short.\nrounds = 9 # nine\nenergy = 5 # low\n\nmap = '.'\n",
        |draft| {
            let mut world = draft.world().clone();
            (world.description, world.seed) = ("No. #1".to_owned(), Some(4));
            (world.rounds, world.energy) = (None, Some(Energy(6)));
            draft.change(Change::World(world.into())).unwrap();
        },
    );
    let settings = "description = \"No. #1\"\nseed = 4\nenergy = 6 # low\n";
    assert_eq!(saved, format!("version = 1\n{settings}\nmap = '.'\n\n# Short.\n# nine\n"));
}

/// Any kind, with any of its keys.
fn any_feature() -> impl Strategy<Value = Fact> {
    let figures = proptest::collection::vec(proptest::option::of(0..4_u32), 4);
    (select(Vec::from_iter(Feature::all())), figures).prop_map(|(kind, figures)| {
        let keys = kind.form.keys.iter().zip(figures).filter_map(|(key, it)| Some((key, it?)));
        keys.fold(Fact::new(kind.form.name), |fact, (key, figure)| match key.words {
            [] => fact.with(key.name, figure),
            words => fact.with(key.name, words[figure as usize % words.len()]),
        })
    })
}

proptest! {
    #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::default() })]

    /// The saved file is edited again, as in a later sitting.
    #[test]
    fn every_layout_takes_any_features(
        text in select(vec![BY_HAND, ALL_INLINE, FURNISHED, FEATURE_SECTIONS]),
        edits in proptest::collection::vec(
            (0..2, 0..4, 0..6, any_feature(), select(GridKind::ALL.to_vec())),
            1..12,
        ),
    ) {
        let mut text = text.to_owned();
        for sitting in edits.chunks(6) {
            text = edited(&text, |draft| {
                for (row, col, edit, new, kind) in sitting.iter().cloned() {
                    let at = at(row, col % draft.world().cols());
                    // A change that leaves no cell open is refused, and that is an edit too.
                    let _ = match edit {
                        0 => draft.change_features(at, |facts| _ = facts.pop()),
                        1 => draft.change_cell(at, |cell| cell.kind = kind),
                        2 => draft.change(Change::World(resized(draft.world(), World::blank(2, col + 2).unwrap()).into())),
                        3 => draft.change_features(at, |facts| facts.iter_mut().for_each(|it| it.values.clear())),
                        _ => draft.change_features(at, |facts| {
                            facts.retain(|old| old.name != new.name);
                            facts.push(new);
                        }),
                    };
                }
            });
        }
    }
}
