//! The main path in Firefox, driven through Marionette, its own form of WebDriver.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::tab::element;
use super::{begin_turns_with, course, serve};
use crate::common::{Desk, needs};

const PATIENCE: Duration = Duration::from_secs(180);
/// With port 0 it picks a free one. Without names, it reaches no other machine.
const PREFERENCES: &str = r#"
user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
"#;
/// WebDriver's codes for Home and the right arrow.
const HOME_AND_RIGHT: [&str; 2] = ["\u{e011}", "\u{e014}"];

struct Firefox {
    process: Child,
    link: Option<BufReader<TcpStream>>,
    profile: Desk,
}

impl Firefox {
    fn start() -> Option<Self> {
        let profile = Desk::new();
        profile.write("user.js", PREFERENCES);
        let start = |program| {
            let mut command = Command::new(program);
            command.args(["--headless", "--marionette", "--no-remote", "--profile"]);
            command.arg(profile.root()).env("HOME", profile.root());
            command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()
        };
        let process = ["firefox-esr", "firefox"].into_iter().find_map(start);
        if !needs::has("Firefox", process.is_some()) {
            return None;
        }
        let mut firefox = Self { process: process?, link: None, profile };
        let (began, file) = (Instant::now(), firefox.profile.path("MarionetteActivePort"));
        let port: u16 = loop {
            match std::fs::read_to_string(&file).ok().and_then(|text| text.trim().parse().ok()) {
                Some(port) => break port,
                None => assert!(began.elapsed() < PATIENCE, "Firefox did not start"),
            }
            std::thread::sleep(Duration::from_millis(100));
        };
        let stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        firefox.link = Some(BufReader::new(stream));
        assert_eq!(firefox.receive()["applicationType"], "gecko");
        firefox.call("WebDriver:NewSession", json!({}));
        Some(firefox)
    }

    /// A message is its length, a colon, and JSON.
    fn receive(&mut self) -> Value {
        let (link, mut length) = (self.link.as_mut().unwrap(), Vec::new());
        link.read_until(b':', &mut length).unwrap();
        let length = String::from_utf8(length).unwrap().trim_end_matches(':').parse().unwrap();
        serde_json::from_reader(link.take(length)).unwrap()
    }

    fn call(&mut self, command: &str, parameters: Value) -> Value {
        let message = json!([0, 1, command, parameters]).to_string();
        write!(self.link.as_mut().unwrap().get_mut(), "{}:{message}", message.len()).unwrap();
        let mut answer = self.receive();
        assert!(answer[2].is_null(), "{command}: {answer}");
        answer[3]["value"].take()
    }

    #[track_caller]
    fn wait_for(&mut self, expression: &str) -> Value {
        let began = Instant::now();
        loop {
            let script = json!({"script": format!("return {expression}"), "args": []});
            match self.call("WebDriver:ExecuteScript", script) {
                Value::Null | Value::Bool(false) => {
                    assert!(began.elapsed() < PATIENCE, "gave up on {expression}")
                }
                value => return value,
            }
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    #[track_caller]
    fn wait_for_text(&mut self, selector: &str, text: &str) {
        self.wait_for(&format!("{}?.textContent.includes({text:?})", element(selector)));
    }

    fn click(&mut self, selector: &str) {
        let found = self.wait_for(&element(selector));
        self.call(
            "WebDriver:ElementClick",
            json!({"id": found.as_object().unwrap().values().next()}),
        );
    }

    fn press(&mut self, keys: &[&str]) {
        let strokes = keys
            .iter()
            .flat_map(|key| ["keyDown", "keyUp"].map(|it| json!({"type": it, "value": key})));
        let keyboard = json!({"type": "key", "id": "keyboard", "actions": Vec::from_iter(strokes)});
        self.call("WebDriver:PerformActions", json!({"actions": [keyboard]}));
    }
}

impl Drop for Firefox {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[test]
fn a_game_is_run_watched_played_and_read_about_in_firefox() {
    let desk = course();
    begin_turns_with(&desk, "print('thinking in', turn.round)");
    let Some(mut firefox) = Firefox::start() else { return };
    let app = serve(&desk);
    firefox.call("WebDriver:Navigate", json!({"url": app.url}));
    firefox.click("#run .primary");
    let digest = firefox.wait_for(&format!("{}.dataset.digest", element("#run .stage")));
    assert_eq!(digest, desk.json("run worlds/yard.toml --team mine")["digest"]);
    firefox.press(&HOME_AND_RIGHT);
    firefox.wait_for(&format!("{}.value == 1", element("#run .host >> #slider")));
    firefox.wait_for_text("#run .host >> #prints", "thinking in 1");
    begin_turns_with(&desk, "assert turn.round < 4");
    firefox.wait_for_text("#run .trouble mark", "assert turn.round < 4");

    firefox.click("#to-play");
    firefox.click("#play .primary");
    firefox.wait_for_text(".pilot h2", "round 1: your turn");
    firefox.press(&["l"]);
    firefox.wait_for_text(".told", "(0,1)");
    firefox.click("#to-read");
    firefox.wait_for_text(".prose", "30 rounds");
}
