//! A class's term in Chromium, as students and as staff.

use std::net::TcpListener;

use serde_json::json;

use super::class::{Class, SERVE, course, team, zip};
use super::nginx::Nginx;
use crate::common::assert_says;
use crate::page::browser::Browser;

struct Visit {
    browser: Browser,
    class: Class,
}

impl Visit {
    #[track_caller]
    fn sees(&mut self, selector: &str, text: &str) {
        let texts = format!("[...document.querySelectorAll({selector:?})].map(it => it.innerText)");
        let is_shown = format!("{texts}.some(it => it.includes({text:?}))");
        self.browser.wait_until(&format!("document.readyState == 'complete' && {is_shown}"));
    }

    /// Opens a person's link as if in a browser of their own.
    fn log_in(&mut self, who: &str, name: &str) {
        self.browser.call("Network.clearBrowserCookies", json!({}));
        self.browser.call("Page.navigate", json!({ "url": self.class.links[who] }));
        self.sees("#user", name);
    }

    /// Presses the visible link or button with this text.
    #[track_caller]
    fn press(&mut self, within: &str, text: &str) {
        let all = format!("[...document.querySelectorAll('{within} :is(a, button, summary)')]");
        let it = format!("{all}.find(it => it.checkVisibility() && it.innerText == {text:?})");
        self.browser.wait_until(&format!("document.readyState == 'complete' && {it}"));
        self.browser.value(&format!("{it}.click()"));
    }

    fn fill(&mut self, selector: &str, text: &str) {
        self.browser.wait_until(&format!("document.querySelector({selector:?})"));
        self.browser.value(&format!("document.querySelector({selector:?}).select()"));
        self.browser.value(&format!("document.querySelector({selector:?}).focus()"));
        self.browser.call("Input.insertText", json!({ "text": text }));
    }

    fn file(&mut self, content: Vec<u8>) -> serde_json::Value {
        self.sees("#drop", "zip here");
        json!([self.class.desk.write("team.zip", content).path("team.zip")])
    }

    fn choose_file(&mut self, content: Vec<u8>) {
        let (files, input) =
            (self.file(content), json!({ "expression": "document.querySelector('#drop input')" }));
        let input = self.browser.call("Runtime.evaluate", input)["result"]["objectId"].take();
        self.browser.call("DOM.setFileInputFiles", json!({ "objectId": input, "files": files }));
    }

    fn drop_file(&mut self, content: Vec<u8>) {
        let data = json!({ "items": [], "files": self.file(content), "dragOperationsMask": 1 });
        for kind in ["dragEnter", "dragOver", "drop"] {
            self.browser.call(
                "Input.dispatchDragEvent",
                json!({ "type": kind, "x": 600, "y": 250, "data": data }),
            );
        }
    }

    fn back(&mut self) {
        self.browser.value("history.back()");
    }

    fn staff_open_the_term(&mut self) {
        self.log_in("staff", "staff@example.edu");
        self.sees(".figures", "0 of 3");
        self.press("nav", "Term");
        self.fill("#deadline [name=zone]", "Europe/Paris");
        self.fill("#deadline [name=due]", "2999-10-31 23:59");
        self.press("#deadline", "Save");
        self.sees("#events", "set the deadline to 2999-10-31 23:59 (Europe/Paris)");
        self.press("nav", "Roster");
        for (field, text) in [("name", "Don Knuth"), ("email", "don@example.edu"), ("team", "gold")]
        {
            self.fill(&format!("#add [name={field}]"), text);
        }
        self.press("#add", "Add");
        self.sees("#link", "/login#");
        self.class.links.insert("don".to_owned(), self.browser.text("#link"));
    }

    fn red_hands_in_and_studies_its_games(&mut self) {
        self.log_in("ada", "Ada Lovelace");
        assert_eq!(self.browser.value("location.hash + document.cookie"), "");
        self.sees("#standing", "2999-10-31 23:59");
        self.drop_file(team(3));
        self.sees("h1", "Submission 1");
        assert_eq!(self.browser.text("#hash"), self.class.history("ada", "sha256")[0]);
        self.sees(".figures", "75.0%");
        self.press("#games", "Watch");
        self.sees("#teams", "red");
        assert_eq!(self.browser.value("window.origin"), "null");
        self.browser.press("End");
        self.browser.wait_until("location.hash == '#round=6'");
        self.back();
        self.press("#games", "Logs");
        self.sees("pre", "I save 3 <i>");
        self.back();
        self.press("#games", "Where the points went");
        self.sees("h2", "Your games");
        self.back();

        self.press("nav", "Your team");
        self.choose_file(zip(&[("agent.py", "def broken(:\n")]));
        self.sees(".notice", "Submission 1 still counts");
        self.sees("#check", "SyntaxError");
        self.press("nav", "Your team");
        self.choose_file(team(1));
        self.sees(".figures", "25.0%");
        self.press("nav", "Your team");
        self.press("#history", "Make it count");
        self.sees("#standing", "75.0%");
    }

    fn gold_sees_the_ladder(&mut self) {
        self.log_in("don", "Don Knuth");
        self.choose_file(team(4));
        self.sees(".figures", "100.0%");
        self.press("nav", "Ladder");
        self.sees(".own", "100.0%");
        let (ladder, red) = (self.browser.text(".ladder"), self.class.ladder("alias")[1].take());
        assert_says(&ladder, &format!("2 {} 75.0%", red.as_str().unwrap()));
        self.press("header", "Log out");
        self.sees("h1", "Log in");
    }

    fn staff_play_show_and_release_the_final(&mut self) {
        self.class.hand_in("grace", team(4));
        self.log_in("staff", "staff@example.edu");
        self.sees("#teams tbody tr:first-child", "has not handed in");
        self.press("nav", "Copies");
        self.sees("section", "blue, gold");
        self.press("nav", "Final");
        self.press("#play", "Play the final");
        self.press("#play", "Play");
        self.sees("#standings", "60.0%");
        self.press("#show", "Project it, with aliases");
        self.sees("#opening", "3 teams");
        let red = self.class.get("ada", "/api/submissions").json()["alias"].take();
        self.browser.press("ArrowRight");
        assert_eq!(
            self.browser.text("#standings ol"),
            format!("3 {} 60.0%", red.as_str().unwrap())
        );
        self.browser.press("ArrowRight ArrowRight ArrowRight");
        self.sees("#podium:not([hidden])", "80.0%");
        self.browser.press("ArrowRight");
        self.browser.wait_until(
            "performance.getEntriesByType('resource').some(it => it.name.endsWith('/games/1'))",
        );
        assert!(
            !self.browser.value("document.body.textContent").as_str().unwrap().contains("gold")
        );
        self.browser.value("location.assign(document.querySelectorAll('iframe')[2].dataset.src)");
        self.sees("#teams", red.as_str().unwrap());
        self.back();
        self.press("nav", "Leave");
        self.press("#release", "Release");
        self.press("#release", "Release now");
        self.sees("#release", "Released to 3 teams");
        self.press("nav", "Class");
        self.press("#teams", "green");
        self.fill("#received", "2001-02-03 04:05");
        self.choose_file(team(1));
        self.sees("dl", "2001-02-03 04:05");
    }

    fn go_through_a_term(&mut self) {
        self.staff_open_the_term();
        self.red_hands_in_and_studies_its_games();
        self.gold_sees_the_ladder();
        self.staff_play_show_and_release_the_final();
        self.log_in("alan", "Alan Turing");
        self.sees("#released", "60 of 100");
        self.sees("#closed", "the final has begun");
        self.press("#released", "Read the feedback");
        self.sees(".figures", "3 of 3");
    }
}

#[test]
fn a_class_goes_through_a_term() {
    let Some((browser, class)) = Browser::start().zip(Class::start(course())) else { return };
    Visit { browser, class }.go_through_a_term();
}

#[test]
fn a_class_goes_through_a_term_behind_nginx_whose_logs_get_no_secret() {
    let Some(mut browser) = Nginx::is_installed().then(Browser::start).flatten() else { return };
    let (desk, listener) = (course(), TcpListener::bind("127.0.0.1:0").unwrap());
    let command =
        desk.command(&format!("{SERVE} --url https://{}", listener.local_addr().unwrap()));
    let Some(class) = Class::start_with(desk, command) else { return };
    let _nginx = Nginx::start(&class.desk, listener, &class.host);
    browser.call("Security.setIgnoreCertificateErrors", json!({ "ignore": true }));
    let mut visit = Visit { browser, class };
    visit.go_through_a_term();

    let cookie = visit.browser.call("Network.getCookies", json!({}))["cookies"][0].take();
    assert_eq!((&cookie["secure"], &cookie["httpOnly"]), (&json!(true), &json!(true)));
    let logs = ["access", "error"]
        .map(|name| visit.class.desk.read(&format!("nginx/{name}.log")))
        .concat();
    assert_says(&logs, "POST /api/submissions");
    let secrets = visit.class.links.keys().map(|who| visit.class.secret(who));
    assert!(secrets.chain(cookie["value"].as_str()).all(|secret| !logs.contains(secret)));
}
