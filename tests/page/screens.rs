//! The page on small screens, by touch, and by keyboard.

use serde_json::{Value, json};

use super::browser::Browser;
use super::page_of;
use crate::common::Desk;

const TEAMS: [&str; 7] =
    ["idle", "random", "greedy", "market", "negotiation", "blackboard", "selected-info"];
const MAP: &str = "document.querySelector('#map').toDataURL()";

fn resize(page: &mut Browser, width: u32, height: u32) {
    let screen =
        json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
    page.call("Emulation.setDeviceMetricsOverride", screen);
    page.wait_until(&format!("innerWidth == {width} && innerHeight == {height}"));
}

/// Left, top, right and bottom.
fn edges(page: &mut Browser, selector: &str) -> [f64; 4] {
    let frame = page
        .value(&format!("document.querySelector({selector:?}).getBoundingClientRect().toJSON()"));
    ["left", "top", "right", "bottom"].map(|edge| frame[edge].as_f64().unwrap())
}

/// Each step has the place of each finger.
fn touch(page: &mut Browser, steps: &[&[(f64, f64)]]) {
    for (index, fingers) in steps.iter().enumerate() {
        let points =
            fingers.iter().zip(0..).map(|((x, y), id)| json!({ "x": x, "y": y, "id": id }));
        let kind = if index == 0 { "touchStart" } else { "touchMove" };
        let event = json!({ "type": kind, "touchPoints": Value::from_iter(points) });
        page.call("Input.dispatchTouchEvent", event);
    }
    page.call("Input.dispatchTouchEvent", json!({ "type": "touchEnd", "touchPoints": [] }));
}

#[test]
fn every_screen_has_the_map_the_leader_and_the_controls() {
    let Some(mut page) = Browser::start() else { return };
    let desk = Desk::new();
    let teams = TEAMS.map(|team| format!("--team builtin:{team}")).join(" ");
    let (result, _) = page_of(&desk, &format!("village --agents 2 --rounds 30 {teams}"));
    let scores = result["teams"].as_array().unwrap().iter().map(|team| team["score"].as_u64());
    let best = scores.max().flatten().unwrap();
    for (width, height) in [(1920, 1080), (1280, 720), (800, 600), (844, 390), (390, 720)] {
        resize(&mut page, width, height);
        let name = format!("{width}.html");
        desk.write(&name, desk.read("game.html"));
        page.open(&desk.path(&name), 0);
        let foot = edges(&mut page, ".foot");
        page.press("End");
        page.wait_until("document.querySelector('#ending').textContent");
        assert_eq!(edges(&mut page, ".foot"), foot, "the foot jumps at the end");

        let [left, top, right, bottom] = edges(&mut page, "#map");
        assert!((right - left).min(bottom - top) > 200.0, "the map at {width} x {height}");
        assert_eq!(page.text(".team b"), best.to_string());
        page.click("#map");
        page.wait_until("document.querySelector('#cell h2')");
        for part in [".team b", "#play", "#slider", "#tabs", "#cell h2"] {
            let [left, top, right, bottom] = edges(&mut page, part);
            let is_within =
                left.min(top) >= 0.0 && right <= width.into() && bottom <= height.into();
            assert!(is_within && right > left, "{part} at {width} x {height}");
        }
    }
}

#[test]
fn fingers_zoom_the_map_and_scroll_the_events_and_space_presses_a_button() {
    let Some(mut page) = Browser::start() else { return };
    let desk = Desk::new();
    page_of(&desk, "harbour --team builtin:greedy --rounds 60");
    resize(&mut page, 390, 720);
    page.call("Emulation.setTouchEmulationEnabled", json!({ "enabled": true }));
    page.open(&desk.path("game.html"), 59);

    let fitted = page.value(MAP);
    touch(&mut page, &[&[(170.0, 380.0), (220.0, 380.0)], &[(120.0, 380.0), (270.0, 380.0)]]);
    page.wait_until(&format!("{MAP} != {fitted}"));
    assert_eq!(page.value("document.querySelector('.side').hidden"), true, "a pinch is no tap");

    page.press("p");
    page.click("#tabs [value=events]");
    let [.., bottom] = edges(&mut page, ".pages");
    touch(
        &mut page,
        &[&[(150.0, bottom - 20.0)], &[(150.0, bottom - 60.0)], &[(150.0, bottom - 120.0)]],
    );
    page.wait_until("document.querySelector('.pages').scrollTop > 0");
    assert_eq!(page.value("document.querySelector('#slider').value"), "59");

    page.value("document.querySelector('#first').focus()");
    for kind in ["keyDown", "keyUp"] {
        let space = json!({ "type": kind, "key": " ", "text": " ", "windowsVirtualKeyCode": 32 });
        page.call("Input.dispatchKeyEvent", space);
    }
    page.wait_until("location.hash == '#round=0'");
    page.click("#play");
    page.wait_until("location.hash == ''");
}
