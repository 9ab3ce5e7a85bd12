//! The app in Chromium: how soon a game's first frame shows, and how smoothly a large game plays.

use std::cell::RefCell;

use serde_json::json;

use crate::browser::Browser;
use crate::harness::{Bench, medians, timed};
use crate::served::Served;

/// Presses Run, and gives the seconds until the browser has drawn the new viewer's first frame.
const FIRST_FRAME: &str = "(async () => {
    const viewer = () => document.querySelector('#run .host').shadowRoot?.querySelector('.viewer');
    const [old, began] = [viewer(), performance.now()];
    document.querySelector('#run .primary').click();
    const isDrawn = () => viewer() && viewer() !== old && viewer().checkVisibility() && viewer().querySelector('#teams *');
    while (!isDrawn()) await new Promise(requestAnimationFrame);
    return (performance.now() - began) / 1000;
})()";

/// Plays at 50 rounds a second for five seconds, and gives the frames and the rounds in a second.
const FRAME_RATE: &str = "(async () => {
    const find = (selector) => document.querySelector('#run .host').shadowRoot.querySelector(selector);
    find('#speed').value = 50;
    const [began, first] = [performance.now(), find('#slider').value];
    let frames = 0;
    for (; performance.now() - began < 5000; frames++) await new Promise(requestAnimationFrame);
    const seconds = (performance.now() - began) / 1000;
    return [frames / seconds, (find('#slider').value - first) / seconds];
})()";

pub fn first_frame_and_frame_rate() {
    let Some(browser) = Browser::start() else { return };
    let (bench, browser) = (Bench::new(), RefCell::new(browser));
    timed(&mut bench.ares("new mine"));
    let large = crate::viewer::large_town(&bench);
    let app = Served::start(bench.ares("ui --no-open --port 0"));
    let value = |script: &str| browser.borrow_mut().value(script);
    browser.borrow_mut().call("Page.navigate", json!({"url": app.url}));
    browser.borrow_mut().wait_until("document.querySelector('#run .primary')");

    let in_the_app = || {
        let seconds = value(FIRST_FRAME).as_f64().unwrap();
        browser.borrow_mut().wait_until("document.querySelector('#run [data-digest]')");
        value(
            "document.querySelector('#run .stage').dispatchEvent(new KeyboardEvent('keydown', {key: 'Home', bubbles: true}))",
        );
        seconds
    };
    let [first, command] =
        medians([&in_the_app, &|| timed(&mut bench.ares("run --team mine --rounds 1")).0]);
    println!(
        "the first frame shows after {first:.2} s, {:.2} times `ares run --rounds 1`",
        first / command
    );

    let choices = [
        ("team", "builtin:random"),
        ("world", large),
        ("rules", "endless.toml"),
        ("agents", "50"),
        ("rounds", "1000"),
    ];
    for (name, choice) in choices {
        assert_eq!(
            value(&format!(
                "(f => (f.value = {choice:?}, f.value))(document.querySelector('#run [name={name}]'))"
            )),
            choice
        );
    }
    value(FIRST_FRAME);
    let rates = value(FRAME_RATE);
    let [frames, rounds] = [0, 1].map(|index| rates[index].as_f64().unwrap());
    println!(
        "50 agents on 100 × 100 play live at {frames:.0} frames and {rounds:.0} rounds a second"
    );
}
