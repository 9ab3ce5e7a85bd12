//! What the page shows beside the map's truth: an agent's eyes, its messages, its end, and old events.

use ares_files::load;
use ares_protocol::AgentId;
use ares_wid::film::ReportKind;

use super::browser::Browser;
use super::families::{go_to, inspect};
use super::page_of;
use crate::common::{Desk, assert_says};

const SDK: &str = include_str!("../../student-template/python/ares.py");

#[test]
fn an_agents_eyes_show_what_the_film_says_that_it_was_told() {
    let Some(mut page) = Browser::start() else { return };
    let desk = Desk::new();
    desk.ares("world new w.toml --family district --rules teamwork --seed 1").succeeded();
    page_of(&desk, "w.toml --rules teamwork --team builtin:champion --rounds 20");
    let film = load::film(&desk.path("game.ares")).unwrap();
    page.open(&desk.path("game.html"), 20);
    page.press("a e");
    page.click("#tabs [value=cell]");
    page.wait_until("document.querySelector('#told-map').clientWidth > 100");

    // Going back must forget what came later.
    let (mut observed, mut unseen) = (0, 0);
    for round in [20, 7] {
        go_to(&mut page, round);
        let eyes = film.eyes(AgentId(2), round);
        let told = (1..=20).filter_map(|round| film.told(AgentId(2), round));
        let beside = told.flat_map(|(at, _)| at.square(1).step_by(4));
        for at in beside.filter(|&at| film.world().contains(at)) {
            let (known, (shown, _)) = (eyes.grid(&film, at), inspect(&mut page, at));
            let (cost, life) = (known.briefed.move_cost.unwrap(), known.briefed.survivors);
            assert_says(
                &shown,
                &format!("told to agent 2 first map move cost {cost}, life {life} "),
            );
            let Some(seen) = known.seen else {
                unseen += 1;
                assert_says(&shown, "seen never");
                continue;
            };
            observed += usize::from(seen.observed);
            let manner = if seen.observed { "observed" } else { "seen" };
            let (round, cost) = (seen.round, seen.move_cost);
            assert_says(&shown, &format!("{manner} in round {round}, move cost {cost}"));
            let signals = Vec::from_iter(seen.signals.iter().flatten().map(ToString::to_string));
            assert_eq!(shown.contains("life signals"), !signals.is_empty(), "{shown}");
            assert_says(&shown, &signals.join(", "));
        }
    }
    assert!(observed > 0 && unseen > 0, "{observed} observed, {unseen} unseen");

    page.click("#tabs [value=messages]");
    assert_says(&page.text("#messages"), "ARRIVED IN ROUND 7 Agent 1 to 2, 3, 4, 5");
    let map = "document.querySelector('#map').toDataURL()";
    let mut pictures = vec![page.value(map)];
    for key in ["m", "t"] {
        page.press(key);
        let picture = page.value(map);
        assert!(!pictures.contains(&picture), "{key} changes nothing");
        pictures.push(picture);
    }
}

#[test]
fn the_next_death_leads_to_who_died_and_to_its_last_words() {
    let Some(mut page) = Browser::start() else { return };
    let desk = Desk::new();
    let world = "version = 1\nmap = '. . .'\nstarts = [{ at = [0, 0] }]\nstack = [\
                 { at = [0, 1], layers = [{ kind = 'survivor', energy = 6 }] },\
                 { at = [0, 2], layers = [{ kind = 'survivor', energy = 90 }] }]";
    let agent = "import ares\ngame = ares.connect()\nfor turn in game.turns():\n    \
                 print('thinking in', turn.round)\n    assert (game.id, turn.round) != (2, 3)\n    \
                 game.sleep()";
    desk.write("w.toml", world).write("team/agent.py", agent).write("team/ares.py", SDK);
    page_of(&desk, "w.toml --agents 2 --rounds 9 --team team");
    page.open(&desk.path("game.html"), 0);

    page.press("d");
    page.wait_for_round(3);
    assert_says(&page.text("#agent"), "Agent 2 of team In round 3 it failed");
    page.press("End");
    page.wait_for_round(9);
    assert_says(&page.text("#agent"), "ITS LAST ROUND");
    assert_says(&page.text("#agent"), "LOG thinking in 3");
    page.click("#tabs [value=prints]");
    assert_says(&page.text("#prints"), "ROUND 2 1 thinking in 2 2 thinking in 2");

    page.press("Home l");
    page.wait_for_round(6);
    assert_says(&page.text("#cell"), "cell (0,1)");
    assert_says(&page.text("#cell"), "Dead survivor");
}

#[test]
fn a_dungeon_lists_its_own_events_and_none_is_out_of_reach() {
    let Some(mut page) = Browser::start() else { return };
    let desk = Desk::new();
    page_of(&desk, "--rules dungeon --team builtin:adventurers");
    let film = load::film(&desk.path("game.ares")).unwrap();
    let (start, end) = (film.frame(0).unwrap().world, film.frame(film.rounds()).unwrap().world);
    page.open(&desk.path("game.html"), film.rounds());
    page.click("#tabs [value=events]");
    let events = page.text("#events");
    for (feature, words) in [("key", "a key was taken"), ("hunter", "a hunter was killed")] {
        let gone = start.features.named(feature).count() - end.features.named(feature).count();
        assert!(gone > 0 && events.matches(words).count() == gone, "{gone} {feature}s: {events}");
    }
    page.click("#tabs [value=legend]");
    let all = page.text("body").to_lowercase();
    assert!(!all.contains("rescue") && !all.contains("survivor"), "{all}");

    desk.ares("world new town.toml --rows 26 --cols 26 --seed 1").succeeded();
    page_of(&desk, "town.toml --team builtin:greedy --agents 12 --set survivors.decay=3");
    let film = load::film(&desk.path("game.ares")).unwrap();
    assert!(film.reports().len() > 100, "{}", film.reports().len());
    assert!(film.reports().iter().all(|(_, report)| report.kind != ReportKind::Change));
    desk.write("town.html", desk.read("game.html"));
    page.open(&desk.path("town.html"), film.rounds());
    page.click("#tabs [value=events]");
    let listed = "document.querySelectorAll('.news:not(.overrun)').length";
    assert_says(&page.text("#events"), "earlier events");
    page.value("document.querySelector('#events [value=more]').click()");
    page.wait_until(&format!("{listed} == {}", film.reports().len()));
}
