//! Each screen in Chromium, as a student uses it.

use serde_json::{Value, json};

use super::tab::{Tab, element};
use super::{begin_turns_with, course};
use crate::common::{Desk, assert_says};

const MARKUP: &str = "<img src=x onerror=alert(1)>";
/// The rules of a game that goes on until it is stopped.
const ENDLESS: &str = "version = 1\ngame = { rounds = 100000, agents = 1, stop_early = false }\nenergy = { upkeep = 0, action = 0 }\n";

#[test]
fn a_game_is_run_watched_and_run_again_when_a_file_is_saved() {
    let desk = course();
    begin_turns_with(&desk, &format!("print('{MARKUP} in', turn.round)"));
    let Some(mut tab) = Tab::open(&desk, "run") else { return };
    tab.enter("#run .primary");
    let digest = tab.digest("#run .stage");
    assert_eq!(digest, desk.json("run worlds/yard.toml --team mine")["digest"]);

    tab.browser.press("Home ArrowRight ArrowRight ArrowRight ArrowLeft");
    tab.wait_for_round("#run", 2);
    tab.wait_for_text("#run .host >> #prints", &format!("{MARKUP} in 2"));

    begin_turns_with(&desk, "return print('changed in', turn.round)");
    tab.wait_for_text("#run .host >> #prints", "changed in 2");
    tab.wait_for_round("#run", 2);
    let changed = tab.digest("#run .stage");
    assert_ne!(changed, digest);
    assert_eq!(changed, desk.json("run worlds/yard.toml --team mine")["digest"]);
    tab.press_space();
    tab.wait_for_round("#run", 30);

    tab.value("#run .stage", "removeAttribute('data-digest')");
    tab.browser.call("Page.reload", json!({}));
    assert_eq!(tab.digest("#run .stage"), changed);
}

#[test]
fn a_game_goes_on_while_it_is_paused() {
    let desk = course();
    desk.write("world_rules.toml", ENDLESS);
    let Some(mut tab) = Tab::open(&desk, "run") else { return };
    tab.choose("#run [name=team]", "builtin:idle");
    tab.enter("#run .primary");
    tab.wait_for("#run .host >> #slider");
    tab.browser.press("Home ArrowRight");
    tab.wait_for_round("#run", 1);
    tab.browser.wait_until(&format!("{}.max >= 50", element("#run .host >> #slider")));
    tab.wait_for_round("#run", 1);
    assert_eq!(tab.value("#run .stage", "hasAttribute('data-digest')"), false);
    tab.enter("#run .stop");
    tab.wait_for_text("#run .state", "Stopped after");
}

#[test]
fn a_crash_and_a_build_error_lead_to_their_lines() {
    let desk = course();
    let line = begin_turns_with(&desk, &format!("assert turn.round < 4, '{MARKUP}'"));
    desk.write("unbuilt/agent.toml", "run = 'true'\nbuild = 'python3 -m py_compile part.py'\n");
    desk.write("unbuilt/part.py", "one = 1\ntwo = = 2\n");
    let Some(mut tab) = Tab::open(&desk, "run") else { return };
    tab.choose("#run [name=team]", "mine");
    tab.enter("#run .primary");
    tab.wait_for_text("#run .trouble summary", &format!("mine/agent.py:{line}"));
    tab.wait_for_text("#run .trouble summary", &format!("AssertionError: {MARKUP}"));
    tab.wait_for_text(
        "#run .trouble mark",
        &format!("{line}        assert turn.round < 4, '{MARKUP}'"),
    );
    tab.browser.press("Home");
    tab.wait_for_text("#run .trouble .chip:nth-child(2)", "Agent 2, round 4");
    tab.enter("#run .trouble .chip:nth-child(2)");
    tab.wait_for_round("#run", 4);
    tab.wait_for_text("#run .host >> #agent", "Agent 2");

    tab.choose("#run [name=team]", "unbuilt");
    tab.enter("#run .primary");
    tab.wait_for_text("#run .trouble summary", "The team does not buildunbuilt/part.py:2");
    tab.wait_for_text("#run .trouble mark", "two = = 2");
}

#[test]
fn an_endless_loop_is_pointed_out_and_stop_shows_its_line() {
    let desk = course();
    desk.write("world_rules.toml", format!("{ENDLESS}turn.bank_ms = 0\n"));
    let line = begin_turns_with(&desk, "while True: sum(range(1000))");
    let Some(mut tab) = Tab::open(&desk, "run") else { return };
    tab.enter("#run .primary");
    tab.wait_for_text("#run .stuck", "Agent 1 runs out of time in every round");
    tab.enter("#run .stop");
    tab.wait_for_text("#run .trouble summary", &format!("is stuckmine/agent.py:{line}"));
}

#[test]
fn an_empty_folder_gets_a_team() {
    let desk = Desk::new();
    let Some(mut tab) = Tab::open(&desk, "") else { return };
    tab.enter(".new-team button");
    tab.wait_for_text(".new-team", "The starter is in my-team/");
    tab.choose("#run [name=rounds]", "3");
    tab.browser.press("Enter");
    assert_eq!(tab.digest("#run .stage"), desk.json("run --team my-team --rounds 3")["digest"]);
}

#[test]
fn two_games_are_shown_at_one_round_and_where_they_part() {
    let desk = course();
    desk.ares("new old").succeeded();
    begin_turns_with(&desk, "if turn.round == 3: return self.game.move(ares.Direction.SOUTH)");
    let Some(mut tab) = Tab::open(&desk, "pair") else { return };
    tab.choose("#pair [name=first]", "mine");
    tab.choose("#pair [name=second]", "old");
    tab.enter("#pair .primary");
    tab.wait_for_text(".parting", "The games first differ in round 3.");
    tab.enter(".jump");
    let sides = ["#pair .stage:first-child", "#pair .stage:last-child"];
    sides.iter().for_each(|side| tab.wait_for_round(side, 3));
    tab.browser.press("ArrowRight");
    sides.iter().for_each(|side| tab.wait_for_round(side, 4));
    for (side, team) in sides.into_iter().zip(["mine", "old"]) {
        assert_eq!(
            tab.digest(side),
            desk.json(&format!("run worlds/yard.toml --team {team}"))["digest"]
        );
    }
}

#[test]
fn a_score_a_comparison_and_a_check_open_their_games() {
    let desk = course();
    let expected = desk.json("score mine --seeds 2 --replays kept");
    let Some(mut tab) = Tab::open(&desk, "score") else { return };
    let answer = "#score .answer:not([hidden])";
    tab.choose("#score [name=seeds]", "2");
    tab.enter("#score .primary");
    tab.wait_for_text(answer, &format!("{:.1} of 100", expected["mark"].as_f64().unwrap()));
    assert_eq!(tab.value(&format!("{answer} progress"), "position"), 1);
    tab.enter(&format!("{answer} a.chip:last-child"));
    let second = format!("verify {}", expected["games"][1]["replay"].as_str().unwrap());
    assert_eq!(tab.digest("#run .stage"), desk.json(&second)["digest"]);
    assert_eq!(tab.value("#run [name=seed]", "value"), expected["games"][1]["seed"].to_string());

    tab.enter("#to-score");
    tab.enter("#ask-compare");
    tab.choose("#score [name=old]", "builtin:idle");
    tab.enter("#score .primary");
    tab.wait_for_text(answer, "The new version is better");
    tab.enter(&format!("{answer} a.chip"));
    tab.wait_for_text(".parting", "The games first differ in round 1.");
    assert_eq!(tab.value("#pair [name=first]", "value"), "builtin:idle");
    assert_eq!(tab.value("#pair [name=second]", "value"), "mine");
    assert_eq!(tab.value("#pair [name=world]", "value"), "worlds/yard.toml");

    let line = begin_turns_with(&desk, "assert turn.round < 4");
    tab.enter("#to-score");
    tab.enter("#ask-check");
    tab.enter("#score .primary");
    tab.wait_for_text(answer, "mine has 1 problem");
    tab.wait_for_text(&format!("{answer} figcaption"), &format!("mine/agent.py, line {line}"));
    assert_eq!(tab.value(&format!("{answer} .outdated"), "hidden"), true);
    desk.write("mine/helper.py", "");
    tab.wait_for(&format!("{answer} .outdated"));
    tab.enter(&format!("{answer} a.chip"));
    tab.wait_for_text("#run .trouble", "Agent 1, round 4");
}

#[test]
fn a_person_plays_an_agent_beside_a_team() {
    let desk = course();
    desk.write("world_rules.toml", format!("{}communication.cost = 'free'\n", super::RULES));
    begin_turns_with(
        &desk,
        "return [self.game.send('heard') for mail in turn.mail if mail.sender != self.game.id]",
    );
    let Some(mut tab) = Tab::open(&desk, "play") else { return };
    tab.enter("#play .primary");
    let turn = |tab: &mut Tab, round: u32, keys: &str| {
        tab.wait_for_text(".pilot h2", &format!("round {round}: your turn"));
        tab.browser.press(keys);
    };
    turn(&mut tab, 1, "t");
    tab.wait_for(".pilot input:focus");
    tab.type_in("@2 hello");
    tab.browser.press("Enter");
    tab.browser.press("ArrowRight");
    turn(&mut tab, 2, "x ArrowRight");
    tab.wait_for_text(".pilot .hint", "observe at (0,2)?");
    tab.browser.press("Enter");
    tab.wait_for_text(".told", "from 2heard");
    turn(&mut tab, 3, "l");
    turn(&mut tab, 4, "s");
    tab.wait_for_round("#play", 4);
    tab.wait_for_text(".told", "score1");
    tab.enter("#play .stop");
    tab.wait_for_text("#play .state", "Stopped after 4 rounds: mine scored 1");
}

#[test]
fn the_handout_and_the_manual_are_read_and_searched() {
    let desk = course();
    let handout = format!(
        "# Spring\r\n\r\n{MARKUP} [bad](javascript:alert(1)) [the team](mine/README.md) `docs/app.md` `docs/none.md`\r\n"
    );
    desk.write("HANDOUT.md", format!("\u{feff}{handout}"));
    let Some(mut tab) = Tab::open(&desk, "read") else { return };
    tab.wait_for_text(".prose h1", "Spring");
    tab.wait_for_text(".prose", &format!("{MARKUP} bad"));
    assert_eq!(tab.value(".prose", "querySelectorAll('a, img').length"), 2);
    tab.wait_for_text(".prose a[href*=manual]", "docs/app.md");
    tab.enter(".prose a");
    tab.wait_for_text(".pages [aria-current]", "mine/README.md");

    tab.tab_to(".contents input");
    tab.type_in("siphash invariants");
    tab.browser.wait_until("document.querySelectorAll('.pages a').length == 1");
    tab.enter(".pages a");
    tab.wait_for_text(".prose h1", "Architecture");
    tab.enter(".prose a[href*=maintaining]");
    tab.wait_for_text(".prose h1", "Maintaining ARES");
    tab.enter(".prose a[href$=generated-files]");
    tab.wait_for_text(".prose .found", "Generated files");

    std::fs::remove_file(desk.path("HANDOUT.md")).unwrap();
    assert_says(&tab.app.get("api/pages").text(), "The rules in force");
    assert_says(&tab.app.get("api/page?page=rules").text(), "30 rounds");
}

#[test]
fn no_screen_is_wider_or_taller_than_its_window() {
    let desk = course();
    let Some(mut tab) = Tab::open(&desk, "run") else { return };
    let names = tab
        .browser
        .value("[...document.querySelectorAll('#screens a')].map((link) => link.id.slice(3))");
    for name in names.as_array().unwrap().iter().filter_map(Value::as_str) {
        tab.enter(&format!("#to-{name}"));
        tab.wait_for(&format!("#{name}"));
        for (width, height) in [(1920, 1080), (800, 600), (844, 390), (390, 720)] {
            let size =
                json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
            tab.browser.call("Emulation.setDeviceMetricsOverride", size);
            let used = tab.browser.value(
                "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]",
            );
            assert_eq!(used, json!([width, height]), "{name}");
        }
    }
}
