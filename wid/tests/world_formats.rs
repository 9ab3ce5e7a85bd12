//! Each world format gives the world that it describes.

use std::path::Path;

use ares_files::load;
use ares_protocol::{Energy, GridKind, Layer, Location, TeamId};
use ares_wid::rules::Rules;
use ares_wid::world::{Levels, ParsedWorld, Start, World, shipped};

use crate::scene::{group, rubble, survivor, world};

pub const NATIVE: &str = include_str!("fixtures/world-v1.toml");
pub const ARES: &str = include_str!("fixtures/ares.world");
pub const AEGIS: &str = include_str!("fixtures/aegis.world");

/// A field that holds a message of under 128 bytes.
fn field(tag: u8, parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    [vec![tag << 3 | 2, body.len() as u8], body].concat()
}

/// Fields that hold numbers under 128, as `(tag, number)`.
fn numbers(fields: &[(u8, u8)]) -> Vec<u8> {
    fields.iter().flat_map(|&(tag, number)| [tag << 3, number]).collect()
}

/// Two by two, with these spawns as `(x, amount)` in the southern row.
pub fn protobuf(spawns: &[(u8, u8)]) -> Vec<u8> {
    let place = |x, y| field(1, &[&numbers(&[(1, x), (2, y)])]);
    let cell = |x, y, cost, kind, layers: &[u8]| {
        field(5, &[&place(x, y), &numbers(&[(2, cost), (3, kind)]), layers])
    };
    let layer = |tag, figures: &[(u8, u8)]| field(5, &[&field(tag, &[&numbers(figures)])]);
    let stack = [layer(2, &[(2, 10), (3, 2)]), layer(1, &[(1, 8), (2, 90)])].concat();
    let stale_total = (6, 99);
    let mut file = vec![
        numbers(&[(1, 2), (2, 2), (3, 7), (4, 60), stale_total]),
        cell(0, 0, 4, 0, &stack),
        cell(1, 0, 1, 2, &[]),
        cell(0, 1, 1, 1, &[]),
        cell(1, 1, 1, 3, &[]),
    ];
    file.extend(
        spawns.iter().map(|&(x, amount)| field(7, &[&place(x, 0), &numbers(&[(2, amount)])])),
    );
    file.concat()
}

/// `text` as editors on Windows may save it.
pub fn windows_forms(text: &str) -> [Vec<u8>; 4] {
    let crlf = text.replace('\n', "\r\n");
    let marked = format!("\u{feff}{crlf}");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
    [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), marked.into(), crlf.into()]
}

fn layers(world: &World, at: (i32, i32)) -> Vec<Layer> {
    world[at.into()].layers().collect()
}

fn kinds(world: &World) -> String {
    world.grids().map(|(_, grid)| ares_wid::world::symbol(grid.kind)).collect()
}

#[test]
fn an_ares_world_lists_layers_bottom_first_and_numbers_them_in_file_order() {
    let world = world(ARES);
    assert_eq!((world.rows(), kinds(&world).as_str()), (2, ".CF..X"));
    assert_eq!((world.seed, world.energy), (Some(7), Some(Energy(60))));
    assert_eq!(world.levels, Some(Levels { low: 1, mid: 3, high: 9 }));
    let hurt = Layer::Survivor { energy: Energy(90), damage: 2, mass: 70, mental: 1 };
    assert_eq!(layers(&world, (0, 0)), [rubble(2, 10), hurt, group(3, 200)]);
    assert_eq!(Vec::from_iter(world[(0, 0).into()].stack.iter().map(|one| one.serial)), [0, 0, 1]);
    assert_eq!(world[(1, 0).into()].move_cost, Energy(4));
    let kept = Start { team: Some(TeamId(1)), agent: Some(2), ..Start::open(Location::new(0, 1)) };
    assert_eq!(world.starts, [kept]);
}

#[test]
fn the_grammar_of_the_paper_is_read() {
    let file = "Settings { World_Info { Size (1,2) Seed (3) World_File_Levels (9,3,1) }
                  Simulators { Fire_Spread (0.5, ./fire, 2,) } Commands { } }
                Grid_Types { Fire_Grids { (0,1) } }
                Stacks { Grid ((0,0), Move_Cost 2) { SurvivorGroup (8,2,); Survivor (5,0,0,0,); } }";
    let ParsedWorld { world, warnings, .. } =
        ParsedWorld::from_bytes("w", file.as_bytes()).unwrap();
    assert_eq!(world.levels, Some(Levels { low: 1, mid: 3, high: 9 }));
    assert_eq!(world[(0, 1).into()].kind, GridKind::Fire);
    assert_eq!(layers(&world, (0, 0)), [survivor(5), group(2, 8)]);
    assert_eq!(
        warnings[0].to_string(),
        "w:2: the setting Fire_Spread is ignored; rules come from the setting rules"
    );
}

#[test]
fn an_aegis_world_counts_from_the_south_and_lists_layers_top_first() {
    let mut expected = world(ARES);
    let once = Start { team: Some(TeamId(2)), count: Some(1), ..Start::open(Location::new(0, 1)) };
    expected.starts = vec![once, Start::open(Location::new(1, 1))];
    assert_eq!(world(AEGIS), expected);
    assert_eq!(world(AEGIS.replace("cell", "grid")), expected);
}

#[test]
fn a_protobuf_world_does_too() {
    let world = world(protobuf(&[]));
    assert_eq!(kinds(&world), ".C.X");
    assert_eq!((world.seed, world.energy), (Some(7), Some(Energy(60))));
    assert_eq!(layers(&world, (1, 0)), [rubble(2, 10), survivor(90)]);
    assert_eq!(world[(1, 0).into()].move_cost, Energy(4));
}

#[test]
fn each_team_gets_a_spawns_amount_and_the_rest_go_to_open_spawns() {
    let open = |row, col| Start::open(Location::new(row, col));
    assert_eq!(world(protobuf(&[])).starts, [open(0, 0)]);
    let kept =
        |team| Start { team: Some(ares_protocol::TeamId(team)), count: Some(3), ..open(1, 0) };
    assert_eq!(world(protobuf(&[(0, 3), (1, 0)])).starts, [kept(1), kept(2), open(1, 1)]);
    assert_eq!(world(protobuf(&[(0, 3)])).starts, [kept(1), kept(2), open(0, 0)]);
}

#[test]
fn rubble_may_have_the_keys_of_mid_2025() {
    let later = AEGIS.replace("remove_energy", "energy_required");
    let later = later.replace("remove_agents", "agents_required");
    assert_ne!(later, AEGIS);
    assert_eq!(world(later), world(AEGIS));
}

#[test]
fn every_format_converts_without_loss() {
    for original in [world(NATIVE), world(ARES), world(AEGIS), world(protobuf(&[(0, 3)]))] {
        assert_eq!(world(original.to_toml()), original);
    }
}

#[test]
fn files_saved_on_windows_give_the_same_world() {
    let described = "version = 1\ndescription = '''\nTwo\nlinés\n'''\nmap = '.'\n";
    for file in [NATIVE, ARES, AEGIS, described] {
        for form in windows_forms(file) {
            assert_eq!(world(form), world(file));
        }
    }
}

#[test]
fn comments_do_not_hide_the_format() {
    assert_eq!(world(format!("# like {{ this }}\n{NATIVE}")), world(NATIVE));
    assert_eq!(world(format!("// size = small\n{ARES}")), world(ARES));
}

#[test]
fn every_shipped_world_opens_by_name_without_a_warning() {
    assert_ne!(shipped().count(), 0);
    for name in shipped() {
        let loaded = load::world(Path::new(name)).unwrap();
        assert_eq!(loaded.name(), name);
        let mut presets =
            ares_wid::rules::FAMILIES.iter().map(|it| Rules::preset(it.preset).unwrap());
        let suits = |rules: Rules| loaded.advice(&rules).is_empty();
        let is_classic = loaded.world.features.is_empty();
        assert!(if is_classic { suits(Rules::default()) } else { presets.any(suits) }, "{name}");
    }
}

#[test]
fn a_written_description_cannot_steer_a_terminal() {
    let mut written = world(NATIVE);
    written.description = "a \"b\" \\ \u{9b}2J\n\u{202e}\u{7f}\u{1b} \u{1f525}".to_owned();
    let file = written.to_toml();
    assert!(!file.contains(ares_wid::escape::steers), "{file:?}");
    assert_eq!(world(&file), written);
}
