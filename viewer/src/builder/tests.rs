#![cfg_attr(not(target_os = "linux"), allow(unused))]
use std::fs;
#[cfg(target_os = "linux")]
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;

use ares_files::load;
use ares_protocol::{Energy, GridKind, Layer};
use ares_wid::generator::{generate, generate_for};
use ares_wid::rules::FAMILIES;
use ares_wid::world::World;
use insta::assert_snapshot;
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::crossterm::event::{KeyCode, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use tempfile::TempDir;

use super::*;

const SMALL: &str = "# Mine.\nversion = 1\nmap = '''\n. . .\n. . .\n'''\n";

fn screen(builder: &mut Builder, width: u16, height: u16) -> String {
    let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
    terminal.draw(|frame| builder.draw(frame)).unwrap();
    terminal.backend().to_string()
}

fn open(world: impl AsRef<Path>) -> Builder {
    let mut builder = Builder::open(Some(world.as_ref()), Rules::default()).unwrap();
    builder.recipe.seed = 1;
    screen(&mut builder, 80, 24);
    builder
}

fn file(name: &str, text: &str) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    fs::write(&path, text).unwrap();
    (folder, path)
}

fn press(builder: &mut Builder, keys: &str) {
    for key in keys.chars() {
        let code = match key {
            '\n' => KeyCode::Enter,
            '\t' => KeyCode::Tab,
            '⎋' => KeyCode::Esc,
            '⌦' => KeyCode::Delete,
            '→' => KeyCode::Right,
            '↓' => KeyCode::Down,
            _ => KeyCode::Char(key),
        };
        builder.handle(&Event::Key(code.into()));
    }
}

fn after(world: &str, keys: &str) -> String {
    let mut builder = open(world);
    press(&mut builder, keys);
    screen(&mut builder, 80, 24)
}

fn kinds(world: &World) -> String {
    world.grids().map(|(_, cell)| ares_wid::world::symbol(cell.kind)).collect()
}

fn on_disk(path: &Path) -> String {
    kinds(&load::world(path).unwrap().world)
}

#[test]
fn screens() {
    assert_snapshot!("blank", after("new.toml", ""));
    assert_snapshot!("keys", after("new.toml", "?"));
    assert_snapshot!("random_fill_refused", after("new.toml", "R\t999\n"));
    assert_snapshot!("town", after("new.toml", "R\nl4 12\n]f"));
    assert_snapshot!("costs", after("new.toml", "R\nm12\nd→→"));
    assert_snapshot!("warnings", after("new.toml", "N4\t6\nv\t5\nr9\n→xd↓d↓↓↓p l1 0\nx ww"));
    assert_snapshot!("unsaved", after("new.toml", "f q"));
}

#[test]
fn every_screen_draws_at_every_size() {
    for keys in [
        "",
        "?",
        "R\tx\n",
        "f q",
        "S",
        "v\na",
        "v\nr9\n+++++++",
        "N1\t1\nx ",
        "N300\t2\n",
        "e",
        "eH",
        "eG ",
        "i",
    ] {
        let mut builder = open("new.toml");
        press(&mut builder, keys);
        for (width, height) in [(1, 1), (43, 30), (44, 12), (45, 13), (120, 12), (200, 60)] {
            let shown = screen(&mut builder, width, height);
            assert!(width < 44 || !shown.contains("Make the window"), "{shown}");
        }
    }
}

#[test]
fn layers_are_added_inserted_changed_and_removed() {
    let mut builder = open("new.toml");
    press(&mut builder, "v90\t1\t2\t3\nr2\t7\nbg4\t80\nar3\n]]\n55\n[[[⌦");
    let layers: Vec<_> = builder.draft.world()[Location::default()].layers().collect();
    let wanted = [
        Layer::Rubble { agents: 3, energy: Energy(5) },
        Layer::Group { count: 4, energy: Energy(80) },
        Layer::Survivor { energy: Energy(55), damage: 1, mass: 2, mental: 3 },
    ];
    assert_eq!(layers, wanted);
}

#[test]
fn a_drag_paints_every_cell_on_its_way_and_is_one_step() {
    let (_folder, path) = file("small.toml", SMALL);
    let mut builder = open(path);
    press(&mut builder, "c f");
    let places: Vec<_> = builder.camera.cells().map(|(_, place)| place).collect();
    let (down, drag, up) = (MouseEventKind::Down, MouseEventKind::Drag, MouseEventKind::Up);
    let (left, right) = (MouseButton::Left, MouseButton::Right);
    for (kind, cell) in
        [(down(left), 3), (drag(left), 5), (up(left), 5), (down(right), 1), (drag(right), 2)]
    {
        let (column, row, modifiers) = (places[cell].x, places[cell].y, KeyModifiers::NONE);
        builder.handle(&Event::Mouse(MouseEvent { kind, column, row, modifiers }));
    }
    assert_eq!(kinds(builder.draft.world()), "C..FFF");
    press(&mut builder, "u");
    assert_eq!(kinds(builder.draft.world()), "C.....");
}

#[test]
fn every_step_can_be_undone_and_redone() {
    let mut builder = open("new.toml");
    let mut worlds = vec![builder.draft.world().clone()];
    for keys in ["R7\n", "l15 15\ng\n", "Z5\t4\n", "p ", "t2\t1\n", "y⎋l0 0\nm9\nd→↓d", "N\n"]
    {
        press(&mut builder, keys);
        assert!(worlds.last() != Some(builder.draft.world()), "{keys}");
        worlds.push(builder.draft.world().clone());
    }
    assert!(worlds[1] == generate(&Recipe { seed: 7, ..Recipe::default() }).unwrap());
    let steps = worlds.iter().rev().skip(1).map(|world| ("u", world));
    for (key, world) in steps.chain(worlds[1..].iter().map(|world| ("U", world))) {
        press(&mut builder, key);
        assert!(builder.draft.world() == world);
    }
}

#[test]
fn the_last_safe_cell_stays_safe() {
    let mut builder = open("new.toml");
    press(&mut builder, "N1\t2\nfd→");
    assert_eq!(kinds(builder.draft.world()), "F.");
    press(&mut builder, "Z1\t1\n");
    assert!(screen(&mut builder, 80, 24).contains("has to stay safe"));
}

#[cfg(target_os = "linux")]
#[test]
fn quitting_asks_and_a_failed_save_does_not_quit() {
    let (_folder, path) = file("small.toml", SMALL);
    let mut builder = open(&path);
    press(&mut builder, "f q⎋s→ ");
    assert!(!builder.is_done);
    fs::set_permissions(&path, fs::Permissions::from_mode(0o444)).unwrap();
    press(&mut builder, "qy");
    assert!(!builder.is_done && screen(&mut builder, 200, 24).contains("read-only"));
    fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
    press(&mut builder, "qy");
    assert!(builder.is_done);
    assert_eq!(fs::read_to_string(&path).unwrap(), SMALL.replacen(". .", "F F", 1));
    assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o600);
}

#[cfg(target_os = "linux")]
#[test]
fn a_save_follows_a_link_and_asks_before_it_overwrites() {
    let (folder, path) = file("small.toml", SMALL);
    let (link, other) = (folder.path().join("link.toml"), folder.path().join("other.toml"));
    symlink(&path, &link).unwrap();
    let mut builder = open(&link);
    fs::write(&path, SMALL.replacen(". .", "C C", 1)).unwrap();
    press(&mut builder, "f s");
    assert!(screen(&mut builder, 80, 24).contains("changed"));
    press(&mut builder, "⎋");
    assert_eq!(on_disk(&path), "CC....");
    press(&mut builder, "sy");
    assert_eq!(on_disk(&path), "F.....");

    fs::write(&other, SMALL).unwrap();
    press(&mut builder, &format!("S{}\n⎋", other.display()));
    assert_eq!(on_disk(&other), "......");
}

#[test]
fn another_format_is_saved_beside_its_original() {
    let original = include_str!("../../../wid/tests/fixtures/ares.world");
    let (_folder, path) = file("old.world", original);
    let mut builder = open(&path);
    press(&mut builder, &format!("s{}\nys\n", path.display()));
    assert_eq!(fs::read_to_string(&path).unwrap(), original);
    let copy = load::world(&path.with_extension("toml")).unwrap();
    assert_eq!(copy.world, load::world(&path).unwrap().world);
}

#[test]
fn a_shipped_world_is_opened_and_saved_as_a_copy() {
    let (folder, path) = file("small.toml", SMALL);
    let copy = folder.path().join("copy");
    let mut builder = open(path);
    press(&mut builder, &format!("f ovillage\nns{}\n", copy.display()));
    let saved = fs::read_to_string(copy.with_extension("toml")).unwrap();
    assert_eq!(saved, include_str!("../../../worlds/village.toml"));
}

#[test]
fn work_survives_a_panic_until_it_is_saved() {
    let (folder, path) = file("small.toml", SMALL);
    let ended = open(&path).guard(|builder| {
        press(builder, "x ");
        panic!("a fault");
    });
    assert!(ended.unwrap_err().to_string().contains(".recovery"));
    press(&mut open(&path), "⎋q");

    let mut builder = open(&path);
    press(&mut builder, "y");
    assert_eq!(builder.draft.world()[Location::default()].kind, GridKind::Killer);
    press(&mut builder, "s");
    assert_eq!(fs::read_to_string(&path).unwrap(), SMALL.replacen(". .", "X .", 1));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[cfg(target_os = "linux")]
#[test]
fn work_that_cannot_lie_beside_its_world_is_offered_for_that_world_alone() {
    let folder = tempfile::tempdir().unwrap();
    let [path, namesake] = ["gone/w.toml", "w.toml"].map(|name| folder.path().join(name));
    let ended = open(&path).guard(|builder| {
        press(builder, "x ");
        Ok(())
    });
    let kept = open(&path).file.find_recovery().unwrap();
    assert!(ended.unwrap_err().to_string().contains(kept.to_str().unwrap()));
    assert_eq!(fs::metadata(&kept).unwrap().permissions().mode() & 0o777, 0o600);
    assert_eq!(open(&namesake).file.find_recovery(), None);

    fs::create_dir(path.parent().unwrap()).unwrap();
    press(&mut open(&path), "ys");
    assert!(on_disk(&path).starts_with("X.") && !kept.exists());
}

#[test]
fn each_random_fill_has_a_fresh_seed_and_tells_it() {
    let mut builder = Builder::open(None, Rules::default()).unwrap();
    let seeds = [(); 2].map(|()| {
        let seed = builder.recipe.seed;
        press(&mut builder, "R\n");
        assert!(screen(&mut builder, 80, 24).contains(&format!("from seed {seed}")));
        seed
    });
    assert!(seeds[0] > 1000 && seeds[0].abs_diff(seeds[1]) > 1000, "{seeds:?}");
}

#[test]
fn the_rules_follow_the_file() {
    let (folder, path) = file("dungeon.toml", SMALL);
    let mut builder = open("new.toml").with_rules_of_each_file(|world| {
        let preset = world.file_stem().unwrap().to_str().unwrap();
        Ok((Rules::preset(preset).unwrap(), preset.to_owned()))
    });
    let elsewhere = folder.path().join("robocup.toml");
    for (key, path, preset) in [('o', path, "dungeon"), ('S', elsewhere, "robocup")] {
        press(&mut builder, &format!("{key}{}\n", path.display()));
        assert_eq!(builder.rules, Rules::preset(preset).unwrap());
        assert!(screen(&mut builder, 200, 24).contains(&format!("rules: {preset}")));
    }
}

#[test]
fn a_file_whose_comment_a_save_would_spoil_is_not_written() {
    let (_folder, path) = file("small.toml", "");
    fs::write(&path, [SMALL.as_bytes(), b"# caf\xe9"].concat()).unwrap();
    assert!(screen(&mut open(&path), 120, 24).contains("line 7 is not UTF-8"));
    press(&mut open(&path), "x s\ny");
    assert!(fs::read(&path).unwrap().ends_with(b"caf\xe9"));
}

fn open_under(preset: &str, world: &str) -> Builder {
    let mut builder =
        Builder::open(Some(Path::new(world)), Rules::preset(preset).unwrap()).unwrap();
    screen(&mut builder, 80, 24);
    builder
}

fn features(builder: &Builder) -> Vec<String> {
    builder.draft.world().features.iter().map(|(_, fact)| fact.to_string()).collect()
}

#[test]
fn features_are_painted_changed_and_erased_step_by_step() {
    let mut builder = open("new.toml");
    let (wall, trap) = ("wall at (0,0)", "trap at (0,2)");
    let steps: [(&str, &[&str]); 7] = [
        ("e#d→d", &[wall, "wall at (0,1)"]),
        ("eD2\n ", &[wall, "door at (0,1), lock 2"]),
        ("\nx\n⎋\n7\n", &[wall, "door at (0,1), lock 7"]),
        ("E ", &[wall]),
        ("→et\n ", &[wall, trap]),
        ("eg ", &[wall, "goal at (0,2)", trap]),
        ("⌦", &[wall, trap]),
    ];
    for (keys, wanted) in steps {
        press(&mut builder, keys);
        assert_eq!(features(&builder), wanted, "{keys}");
    }
    let (undone, redone) = (steps.iter().rev().skip(1), steps[1..].iter());
    for (key, (_, wanted)) in undone.map(|it| ("u", it)).chain(redone.map(|it| ("U", it))) {
        press(&mut builder, key);
        assert_eq!(features(&builder), *wanted);
    }
    press(&mut builder, "y↓ ");
    assert_eq!(features(&builder), [wall, trap, "trap at (1,2)"]);
    press(&mut builder, "Z1\t2\n");
    assert_eq!(features(&builder), [wall]);
    press(&mut builder, "e# ");
    assert!(screen(&mut builder, 80, 24).contains("has to stay safe"));
}

#[test]
fn a_feature_is_chosen_after_the_layers() {
    let mut builder = open("new.toml");
    press(&mut builder, "v\neT5\n ]a");
    assert!(screen(&mut builder, 80, 24).contains("a feature is chosen"));
    press(&mut builder, "⌦");
    assert_eq!((features(&builder).len(), builder.draft.world().census().people()), (0, 1));
}

#[test]
fn the_picker_and_random_fill_follow_the_rules() {
    for family in FAMILIES.iter().filter(|family| !family.preset.is_empty()) {
        let (mut builder, rules) =
            (open_under(family.preset, "new.toml"), Rules::preset(family.preset).unwrap());
        press(&mut builder, "e");
        let shown = screen(&mut builder, 80, 40);
        let (in_force, _) = shown.split_once("not in these rules").unwrap();
        assert!(family.features.iter().all(|kind| in_force.contains(kind.form.name)), "{shown}");

        let Recipe { max_lift, seed, .. } = builder.recipe;
        press(&mut builder, "⎋R\n");
        let recipe = Recipe { max_lift, seed, ..Recipe::suiting(&rules) };
        assert!(*builder.draft.world() == generate_for(&recipe, &rules).unwrap());
    }
}

#[test]
fn a_feature_that_the_rules_ignore_is_warned_of() {
    assert!(after("new.toml", "v\n→eg w").contains("these rules ignore the goal at (0,1)"));
}

#[test]
fn the_settings_are_edited_and_emptied() {
    let (_folder, path) = file("small.toml", SMALL);
    let mut builder = open(&path);
    press(&mut builder, "iA yard.\t7\t0\n");
    assert!(screen(&mut builder, 80, 24).contains("rounds: write a whole number from 1"));
    press(&mut builder, "9\t40\ns");
    let settings = "description = \"A yard.\"\nseed = 7\nrounds = 9\nenergy = 40\nmap";
    assert_eq!(fs::read_to_string(&path).unwrap(), SMALL.replace("map", settings));
    press(&mut builder, "i \t \t \t \ns");
    assert_eq!(fs::read_to_string(&path).unwrap(), SMALL);
}
