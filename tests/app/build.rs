//! The screen that builds worlds, in Chromium, and the edits that its routes refuse.

use nix::sys::signal::Signal;
use serde_json::{Value, json};

use super::tab::Tab;
use super::{course, serve};
use crate::common::{Desk, assert_says};

const FILE: &str = "field.toml";
const FIELD: &str = r#"# A field for the first lab.
version = 1
starts = [{ at = [0, 0] }] # by the gate
map = """
. . . . .
. . . . .
. . . . .
"""

# The farmer.
[[stack]]
at = [1, 2]
layers = [{ kind = "survivor", energy = 500 }]
"#;
const BLANK_MAP: &str = "..... ..... .....";

fn desk_with_field() -> Desk {
    let desk = course();
    desk.write(FILE, FIELD);
    desk
}

fn open(desk: &Desk, file: &str) -> Option<Tab> {
    let mut tab = Tab::open(desk, &format!("build/{file}"))?;
    tab.wait_for("#build .room canvas:focus");
    Some(tab)
}

/// The rows of a file's map, with a space between any two.
fn map_of(desk: &Desk, file: &str) -> String {
    let text = desk.read(file);
    let map = text.split_once("map = \"\"\"\n").unwrap().1.split("\"\"\"").next().unwrap();
    Vec::from_iter(map.lines().map(|row| row.replace(' ', ""))).join(" ")
}

fn recovery_files(desk: &Desk) -> usize {
    let names = std::fs::read_dir(desk.path("")).unwrap().map(|entry| entry.unwrap().file_name());
    names.filter(|name| name.to_string_lossy().ends_with(".recovery")).count()
}

impl Tab {
    /// Presses keys, and waits for what they do. `_` is the space bar.
    fn keys(&mut self, keys: &str) {
        for key in keys.split(' ') {
            let held = |name: &str| key.strip_prefix(name);
            match (key, held("Ctrl+"), held("Shift+")) {
                ("_", ..) => self.press_space(),
                (_, Some(key), _) => self.press_with(key, 2),
                (_, _, Some(key)) => self.press_with(key, 8),
                _ => self.browser.press(key),
            }
        }
        self.wait_for("#build .bench[aria-busy=false]");
    }

    fn press_with(&mut self, key: &str, modifiers: u8) {
        let event = json!({"type": "keyDown", "key": key, "modifiers": modifiers});
        self.browser.call("Input.dispatchKeyEvent", event);
    }

    fn fill_in(&mut self, field: &str, text: &str) {
        self.tab_to(field);
        self.value(field, "select()");
        self.type_in(text);
        self.key("Tab", 9);
    }

    #[track_caller]
    fn save(&mut self) {
        self.keys("Ctrl+s");
        self.wait_for_text("#build .notice", "saved");
    }

    /// Drags the mouse through places that are given as shares of the map's height and width.
    fn drag(&mut self, places: &[(f64, f64)]) {
        let frame = self.value("#build .room canvas", "getBoundingClientRect().toJSON()");
        let of = |key: &str| frame[key].as_f64().unwrap();
        let side = (of("width") / 5.0).min(of("height") / 3.0);
        let moves = places.iter().map(|place| ("mouseMoved", place));
        let (first, last) =
            (("mousePressed", &places[0]), ("mouseReleased", places.last().unwrap()));
        for (kind, (down, across)) in [first].into_iter().chain(moves).chain([last]) {
            let x = of("left") + of("width") / 2.0 + (across - 0.5) * 5.0 * side;
            let y = of("top") + of("height") / 2.0 + (down - 0.5) * 3.0 * side;
            let event = json!({"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1});
            self.browser.call("Input.dispatchMouseEvent", event);
        }
    }

    /// Kills the app, and opens the one that is started next at its front address for this screen.
    fn lose_the_server(&mut self, desk: &Desk) {
        self.wait_for("#build .scores[aria-busy=false]");
        let mut old = std::mem::replace(&mut self.app, serve(desk));
        assert_ne!(old.host, self.app.host);
        old.end_with(Signal::SIGKILL);
        self.browser.call("Page.navigate", json!({"url": format!("{}#/build", self.app.url)}));
        self.wait_for_text("#build .notice", "your unsaved work on this world is back");
    }
}

#[test]
fn the_pen_the_box_and_the_fill_paint_with_symmetry_and_each_is_one_step() {
    let desk = desk_with_field();
    let Some(mut tab) = open(&desk, FILE) else { return };
    let mut maps = vec![BLANK_MAP];
    for (keys, map) in [
        ("x ArrowRight Shift+ArrowDown Shift+ArrowDown", ".X... .X... .X..."),
        ("c a ArrowLeft _", "CX... CX... CX..."),
        ("f b ArrowRight ArrowRight _ ArrowRight ArrowUp _", "CX... CXFF. CXFF."),
        ("n d s ArrowDown _", "CX... CXFF. C.F.."),
        ("f s s ArrowRight _", "FX..F CXFF. F.F.F"),
    ] {
        tab.keys(keys);
        tab.save();
        assert_eq!(map_of(&desk, FILE), map, "{keys}");
        maps.push(map);
    }
    for map in maps.iter().rev().skip(1) {
        tab.keys("Ctrl+z");
        tab.save();
        assert_eq!(map_of(&desk, FILE), *map);
    }
    assert_eq!(desk.read(FILE), FIELD);
    tab.keys("Ctrl+y U");
    tab.save();
    assert_eq!(map_of(&desk, FILE), maps[2]);

    tab.keys("u u s s x");
    tab.drag(&[(0.85, 0.1), (0.85, 0.5), (0.85, 0.9)]);
    tab.save();
    assert_eq!(map_of(&desk, FILE), "..... ..... XXXXX");
    tab.keys("u");
    tab.save();
    assert_eq!(desk.read(FILE), FIELD);
}

#[test]
fn stacks_starts_and_settings_are_edited_and_the_comments_stay() {
    let desk = desk_with_field();
    let Some(mut tab) = open(&desk, FILE) else { return };
    tab.keys("ArrowDown ArrowRight ArrowRight g _ r _ _ t _ i");
    tab.fill_in("#build .cell [name=agents]", "2");
    tab.enter("#build .cell [name=move-up]");
    tab.keys("Escape ArrowRight p _ i");
    tab.fill_in("#build .cell [name=team]", "2");
    tab.fill_in("#build .world [name=rounds]", "77");
    tab.fill_in("#build .world [name=cols]", "6");
    tab.save();

    let text = desk.read(FILE);
    let wanted = [
        "# A field for the first lab.",
        "rounds = 77",
        "{ at = [1, 3], team = 2 }",
        "# by the gate",
        "# The farmer.",
        r#"kind = "group""#,
        r#"kind = "rubble", agents = 2"#,
        r#"kind = "survivor""#,
    ];
    wanted.iter().for_each(|part| assert_says(&text, part));
    assert!(wanted[5..].iter().map(|part| text.find(part)).is_sorted(), "{text}");
    assert_eq!(text.matches("rubble").count(), 1);
    assert_eq!(map_of(&desk, FILE), "...... ...... ......");
}

#[test]
fn every_feature_of_every_family_can_be_painted() {
    let desk = Desk::new();
    let Some(mut tab) = open(&desk, "all.toml") else { return };
    tab.enter("#build summary");
    tab.keys("Escape");
    let view = tab.app.post("build/open", json!({"world": "all.toml"})).json();
    let kinds = view["palette"]["features"].as_array().unwrap();
    let names = Vec::from_iter(kinds.iter().map(|kind| kind["name"].as_str().unwrap()));
    for (index, name) in names.iter().enumerate() {
        tab.value(&format!("#build .brushes [value={name}]"), "click()");
        tab.keys(if index % 2 == 0 { "ArrowRight _" } else { "ArrowDown _" });
    }
    tab.choose("#build [name=rules]", "dungeon");
    tab.enter("#build .brushes > .group [value=door]");
    tab.fill_in("#build .brushes input", "7");
    tab.keys("Escape ArrowRight _ Ctrl+s");
    tab.wait_for("#build dialog input:focus");
    tab.keys("Enter");
    tab.wait_for_text("#build .notice", "saved all.toml");

    let counts = desk.json("world show all.toml")["features"].take();
    for name in names {
        assert_eq!(counts[name], if name == "door" { 2 } else { 1 }, "{name}");
    }
    assert_says(&desk.read("all.toml"), " = 7 }");
}

#[test]
fn a_world_is_generated_checked_as_it_changes_and_played() {
    let desk = course();
    let Some(mut tab) = open(&desk, "") else { return };
    tab.keys("R");
    for (field, text) in [("seed", "5"), ("rows", "6"), ("cols", "7")] {
        tab.fill_in(&format!("#build dialog [name={field}]"), text);
    }
    tab.enter("#build dialog .primary");
    tab.wait_for_text("#build .notice", "generated from seed 5");
    tab.wait_for("#build .scores[aria-busy=false]");
    desk.ares("world new same.toml --seed 5 --rows 6 --cols 7 --max-lift 2").succeeded();
    let checked = desk.json("world check same.toml");
    for figure in ["ceiling", "planner"] {
        let shown = tab.browser.text(&format!("#build .{figure} b"));
        assert_eq!(shown, checked[figure].to_string());
    }

    tab.keys("ArrowDown p _ x _ ArrowUp");
    tab.wait_for_text("#build .advice", "an agent that starts at (1,0) dies there");
    tab.enter("#build .advice [value*='starts at']");
    tab.wait_for_text("#build .cell h2", "Cell (1,0)");
    tab.keys("u u");
    assert!(!tab.browser.text("#build .advice").contains("starts at"));

    tab.press_with("Enter", 2);
    assert_eq!(tab.digest("#run .stage"), desk.json("run same.toml --team mine")["digest"]);
    assert_eq!(desk.read("my-world.toml"), desk.read("same.toml"));
}

#[test]
fn unsaved_work_survives_a_reload_and_a_server_that_is_killed() {
    let desk = desk_with_field();
    let Some(mut tab) = open(&desk, FILE) else { return };
    tab.keys("c _");
    tab.browser.call("Page.reload", json!({}));
    tab.wait_for_text("#build .notice", "your unsaved work on this world is back");
    tab.keys("f ArrowRight _");
    tab.lose_the_server(&desk);
    assert_eq!((desk.read(FILE), recovery_files(&desk)), (FIELD.to_owned(), 1));
    tab.save();
    assert_eq!(desk.read(FILE), FIELD.replacen(". . . .", "C F . .", 1));
    assert_eq!(recovery_files(&desk), 0);
}

#[test]
fn a_file_that_was_changed_elsewhere_is_overwritten_only_when_the_user_agrees() {
    let desk = desk_with_field();
    let Some(mut tab) = open(&desk, FILE) else { return };
    let theirs = format!("{FIELD}# A note of a colleague.\n");
    tab.keys("c _");
    desk.write(FILE, &theirs);
    tab.keys("ArrowRight _");
    tab.wait_for("#build [name=load]");
    // The work is now newer than the file, and the next server has never seen the old file.
    tab.lose_the_server(&desk);
    tab.keys("Ctrl+s");
    tab.wait_for_text("#build dialog", "field.toml has changed since it was read.");
    tab.keys("Enter");
    tab.browser.wait_until("!document.querySelector('#build dialog')");
    assert_eq!(desk.read(FILE), theirs);

    tab.keys("Ctrl+s");
    tab.enter("#build dialog .primary");
    tab.wait_for_text("#build .notice", "saved");
    assert_eq!(desk.read(FILE), FIELD.replacen(". . . .", "C C . .", 1));

    desk.write(FILE, &theirs);
    tab.keys("x _");
    tab.enter("#build [name=load]");
    tab.wait_for_text("#build .saving", "Saved");
    tab.keys("Escape f _");
    tab.save();
    assert_eq!(desk.read(FILE), theirs.replacen(". . . .", "F . . .", 1));
}

#[test]
fn a_copy_and_another_name_overwrite_no_file() {
    let desk = desk_with_field();
    desk.write("village.toml", FIELD);
    let app = serve(&desk);
    let copy = app.post("build/open", json!({"world": "village"})).json()["file"].take();
    assert_eq!(copy, "village-2.toml");
    let answer = app.post("build/save", json!({"file": copy, "to": "field"})).json();
    assert_eq!(answer["question"], "field.toml already exists.");
    app.post("build/save", json!({"file": copy})).json();
    assert_eq!(desk.read("village-2.toml"), include_str!("../../worlds/village.toml"));
    assert_eq!([desk.read(FILE), desk.read("village.toml")], [FIELD; 2]);
}

#[test]
fn an_edit_that_makes_no_sense_is_refused_and_changes_nothing() {
    let desk = desk_with_field();
    let app = serve(&desk);
    app.post("build/open", json!({"world": FILE})).json();
    let paint = |brush: Value, shape: Value| json!({"edit": "paint", "symmetry": "both", "brush": brush, "shape": shape});
    let (here, huge) = (|| json!({"fill": [0, 0]}), u32::MAX);
    for (mut edit, cause) in [
        (paint(json!("start"), json!({"line": []})), "no cell"),
        (paint(json!("start"), json!({"onward": [[0, 0], [0, 5]]})), "off the map"),
        (paint(json!("start"), json!({"box": [[0, 0], [i32::MIN, 0]]})), "off the map"),
        (paint(json!({"cost": huge}), here()), "move cost: write a whole number"),
        (
            paint(json!({"layer": {"kind": "group", "count": huge, "energy": 1}}), here()),
            "survivors",
        ),
        (paint(json!({"feature": {"type": "moat"}}), here()), "no such feature"),
        (json!({"edit": "layer", "at": [1, 2], "depth": 1}), "no such layer"),
        (json!({"edit": "raise", "at": [1, 2], "depth": 0}), "on top"),
        (json!({"edit": "remove_feature", "at": [3, 0], "name": "wall"}), "off the map"),
        (json!({"edit": "starts", "at": [0, 0], "starts": [{"team": 0}]}), "team"),
        (json!({"edit": "starts", "at": [0, 0], "starts": [{"agent": 1, "count": 1}]}), "no count"),
        (json!({"edit": "settings", "description": "", "rounds": 0}), "rounds"),
        (json!({"edit": "resize", "rows": 0, "cols": 5}), "limit"),
        (json!({"edit": "generate", "kind": "town", "fire": 1000}), "has room for"),
        (json!({"edit": "undo"}), "nothing to undo"),
    ] {
        edit["file"] = FILE.into();
        let view = app.post("build/edit", edit.clone()).json();
        assert_says(view["notice"].as_str().unwrap_or_default(), cause);
        assert!(view["isRefused"] == true && view["canUndo"] == false, "{edit}");
    }
    assert_eq!(recovery_files(&desk), 0);
}
