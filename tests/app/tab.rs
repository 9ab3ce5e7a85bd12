//! The app in a tab of Chromium.

use serde_json::{Value, json};

use super::serve;
use super::served::Served;
use crate::common::Desk;
use crate::page::browser::Browser;

pub struct Tab {
    pub browser: Browser,
    pub app: Served,
}

/// JavaScript for an element. Each ` >> ` enters a viewer's shadow root.
pub fn element(selector: &str) -> String {
    let steps =
        Vec::from_iter(selector.split(" >> ").map(|step| format!("querySelector({step:?})")));
    format!("document.{}", steps.join("?.shadowRoot?."))
}

impl Tab {
    pub fn open(desk: &Desk, screen: &str) -> Option<Self> {
        Self::showing(serve(desk), screen)
    }

    pub fn showing(app: Served, screen: &str) -> Option<Self> {
        let mut tab = Self { browser: Browser::start()?, app };
        tab.browser.call("Page.navigate", json!({"url": format!("{}#/{screen}", tab.app.url)}));
        tab.wait_for(".screen");
        Some(tab)
    }

    pub fn value(&mut self, selector: &str, property: &str) -> Value {
        self.browser.value(&format!("{}?.{property}", element(selector)))
    }

    #[track_caller]
    pub fn wait_for(&mut self, selector: &str) {
        self.browser.wait_until(&format!("{}?.checkVisibility()", element(selector)));
    }

    #[track_caller]
    pub fn wait_for_text(&mut self, selector: &str, text: &str) {
        self.browser.wait_until(&format!("{}?.textContent.includes({text:?})", element(selector)));
    }

    #[track_caller]
    pub fn wait_for_round(&mut self, stage: &str, round: u64) {
        self.browser.wait_until(&format!(
            "{}?.value == {round}",
            element(&format!("{stage} .host >> #slider"))
        ));
    }

    /// Goes there with the Tab key alone.
    #[track_caller]
    pub fn tab_to(&mut self, selector: &str) {
        self.wait_for(selector);
        for _ in 0..200 {
            if self.value(selector, "matches(':focus')") == true {
                return;
            }
            self.key("Tab", 9);
        }
        panic!("the keyboard does not reach {selector}");
    }

    /// For a key that the browser itself acts on, which goes by its code.
    pub fn key(&mut self, key: &str, code: u8) {
        self.browser.call(
            "Input.dispatchKeyEvent",
            json!({"type": "keyDown", "key": key, "windowsVirtualKeyCode": code}),
        );
    }

    #[track_caller]
    pub fn enter(&mut self, selector: &str) {
        self.tab_to(selector);
        self.browser.press("Enter");
    }

    pub fn choose(&mut self, selector: &str, value: &str) {
        let field = element(selector);
        self.browser.value(&format!("({field}.value = {value:?}, {field}.dispatchEvent(new Event('change', {{bubbles: true}})))"));
        assert_eq!(self.value(selector, "value"), value);
    }

    pub fn type_in(&mut self, text: &str) {
        self.browser.call("Input.insertText", json!({"text": text}));
    }

    pub fn digest(&mut self, stage: &str) -> Value {
        self.wait_for(&format!("{stage}[data-digest]"));
        self.value(stage, "dataset.digest")
    }

    pub fn press_space(&mut self) {
        self.browser
            .call("Input.dispatchKeyEvent", json!({"type": "keyDown", "key": " ", "text": " "}));
    }
}
