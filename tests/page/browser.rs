//! Drives Chromium through its DevTools pipe.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common::needs::{has, is_root};

const PROGRAMS: [&str; 3] = ["chromium", "chromium-browser", "google-chrome"];
/// Far longer than anything takes, even on a loaded machine.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Browser {
    process: Child,
    answers: Receiver<Value>,
    session: Option<Value>,
    calls: u64,
    _profile: TempDir,
}

impl Browser {
    /// `None` where there is no Chromium.
    pub fn start() -> Option<Self> {
        let path = std::env::var_os("PATH").unwrap_or_default();
        let mut programs =
            std::env::split_paths(&path).flat_map(|folder| PROGRAMS.map(|name| folder.join(name)));
        let program = programs.find(|program| program.is_file());
        if !has("Chromium", program.is_some()) {
            return None;
        }
        let profile = tempfile::tempdir().unwrap();
        let mut process = Command::new("sh")
            .args(["-c", r#"exec "$0" "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#])
            .arg(program?)
            .args(["--headless", "--remote-debugging-pipe", "--window-size=1400,900"])
            .args(["--disable-background-networking", "--disable-component-update"])
            .args(["--no-first-run", "--disable-gpu", "--disable-dev-shm-usage"])
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .args(is_root().then_some("--no-sandbox"))
            // A first tab, a spare one and the address bar's own pages would each start a renderer.
            .arg("--no-startup-window")
            .arg("--disable-features=SpareRendererForSitePerProcess,WebUIOmniboxPopup,WebUIOmniboxAimPopup")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (sender, answers) = channel();
        let said = BufReader::new(process.stdout.take().unwrap()).split(0).map_while(Result::ok);
        std::thread::spawn(move || {
            said.flat_map(|text| serde_json::from_slice(&text)).try_for_each(|it| sender.send(it))
        });
        let mut browser = Self { process, answers, session: None, calls: 0, _profile: profile };
        let tab = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attach = json!({ "targetId": tab["targetId"], "flatten": true });
        browser.session = Some(browser.call("Target.attachToTarget", attach)["sessionId"].take());
        browser.call("Runtime.enable", json!({}));
        browser.call("Log.enable", json!({}));
        Some(browser)
    }

    /// Fails on any exception or breach of the page's policy that was reported meanwhile.
    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut call = json!({ "id": self.calls, "method": method, "params": params });
        if let Some(session) = &self.session {
            call["sessionId"] = session.clone();
        }
        write!(self.process.stdin.as_mut().unwrap(), "{call}\0").unwrap();
        loop {
            let mut answer = self.answers.recv_timeout(PATIENCE).expect("Chromium answers");
            assert_ne!(answer["method"], "Runtime.exceptionThrown", "{answer}");
            assert_ne!(answer["params"]["entry"]["level"], "error", "{answer}");
            if answer["id"] == self.calls {
                return answer["result"].take();
            }
        }
    }

    pub fn open(&mut self, page: &Path, round: u32) {
        let url = format!("file://{}#round={round}", page.display());
        self.call("Page.navigate", json!({ "url": url }));
        self.wait_until("document.querySelector('#teams b')");
        self.wait_for_round(round.into());
    }

    /// Evaluates JavaScript, once the page has drawn what it was last asked to.
    pub fn value(&mut self, expression: &str) -> Value {
        let expression = format!("new Promise(requestAnimationFrame).then(() => {expression})");
        let params =
            json!({ "expression": expression, "returnByValue": true, "awaitPromise": true });
        self.call("Runtime.evaluate", params)["result"]["value"].take()
    }

    #[track_caller]
    pub fn wait_until(&mut self, condition: &str) {
        let began = Instant::now();
        while self.value(&format!("Boolean({condition})")) != true {
            assert!(began.elapsed() < PATIENCE, "gave up waiting until {condition}");
            std::thread::sleep(Duration::from_millis(30));
        }
    }

    #[track_caller]
    pub fn wait_for_round(&mut self, round: u64) {
        self.wait_until(&format!("document.querySelector('#slider').value == {round}"));
    }

    /// The visible text of an element, with a space between any two words.
    pub fn text(&mut self, selector: &str) -> String {
        let text = self.value(&format!("document.querySelector({selector:?}).innerText"));
        text.as_str().unwrap().split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// Clicks the middle of an element.
    pub fn click(&mut self, selector: &str) {
        let frame =
            format!("document.querySelector({selector:?}).getBoundingClientRect().toJSON()");
        let frame = self.value(&frame);
        let middle = |from, to| f64::midpoint(number(&frame[from]), number(&frame[to]));
        let (x, y) = (middle("left", "right"), middle("top", "bottom"));
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({ "type": kind, "x": x, "y": y, "button": "left", "clickCount": 1 });
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    /// Presses keys, given by their names, with spaces between.
    pub fn press(&mut self, keys: &str) {
        for key in keys.split(' ') {
            let text = match key {
                "Enter" => "\r",
                _ if key.len() == 1 => key,
                _ => "",
            };
            self.call(
                "Input.dispatchKeyEvent",
                json!({ "type": "keyDown", "key": key, "text": text }),
            );
        }
    }
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

impl Drop for Browser {
    /// Chromium exits once its pipe is closed, and `wait` closes it.
    fn drop(&mut self) {
        let _ = self.process.wait();
    }
}
