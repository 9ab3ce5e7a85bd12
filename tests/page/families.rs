//! Under each family of rules, the page shows what the film's frames hold.

use ares_files::load;
use ares_protocol::{Action, Fact, Location};
use ares_wid::film::{Film, Frame};
use ares_wid::game::Event;
use ares_wid::rules::FAMILIES;
use serde_json::{Value, json};

use super::browser::Browser;
use super::page_of;
use crate::common::{Desk, assert_says};

/// Of each sort, in each round looked at.
const GRIDS: usize = 4;
const MAP: &str = "document.querySelector('#map').toDataURL()";

pub fn go_to(page: &mut Browser, round: u32) {
    page.value(&format!("location.hash = '#round={round}'"));
    page.wait_for_round(round.into());
}

/// The grid panel's words, and how many features and layers it lists.
pub fn inspect(page: &mut Browser, at: Location) -> (String, Value) {
    page.value(&format!("([row.value, col.value] = {}, row.oninput())", json!(at)));
    let counts = "['.feature', '.layer'].map((it) => document.querySelectorAll(it).length)";
    let mut shown = page.value(&format!(r"[cell.innerText.replace(/\s+/g, ' '), {counts}]"));
    (shown[0].as_str().unwrap().to_lowercase(), shown[1].take())
}

fn figures(fact: &Fact) -> String {
    let figures: Vec<_> = fact.values.iter().map(|(key, value)| format!("{key} {value}")).collect();
    figures.join(", ")
}

fn assert_grids(page: &mut Browser, frame: &Frame, places: &[Location]) {
    page.click("#tabs [value=cell]");
    for &at in places {
        let ((shown, counts), grid) = (inspect(page, at), &frame.world[at]);
        assert_says(&shown, &format!("{} cell {at}", grid.kind.word().to_lowercase()));
        let features = frame.world.features.at(at);
        assert_eq!(counts, json!([features.len(), grid.stack.len()]), "{shown}");
        for fact in features {
            assert_says(&shown, &format!("{} {}", fact.name, figures(fact)));
        }
        for layer in grid.layers().filter(|layer| layer.is_alive()) {
            assert_says(&shown, &format!("energy {}", layer.life()));
        }
    }
}

fn assert_agents(page: &mut Browser, film: &Film, frame: &Frame) {
    page.click("#tabs [value=agent]");
    let roles = film.header().rules.roles();
    for agent in &frame.agents {
        let button = format!("document.querySelector(\"#agents [value='{}']\")", agent.id);
        let role = roles.get(agent.id.index()).unwrap_or(&"");
        assert_eq!(page.value(&format!("({button}.click(), {button}.title)")), *role);
        let shown = page.text("#agent").to_lowercase();
        for badge in &agent.badges {
            let figures = figures(badge);
            assert_says(&shown, &format!("{} {}", badge.name, figures.trim_start_matches("name ")));
        }
        if let Some(Action::Family(command)) = &agent.turn.orders.action {
            assert_says(&shown, &format!("command {}", command.name));
            assert_says(&shown, &format!("result {}", agent.result));
        }
    }
}

fn assert_statistics(page: &mut Browser, film: &Film, frame: &Frame) {
    let (shown, people) = (page.text("#statistics"), film.world().census().people());
    if people > 0 {
        assert_says(&shown, &format!("{people} {}", film.header().rules.people_in_words().noun));
        assert_says(&shown, &format!("{} buried alive", frame.statistics.buried.alive));
    }
    assert_says(&page.text("#teams"), &format!("{} {}", frame.teams[0].name, frame.teams[0].score));
}

/// The first round with each sort of event, and the grid that it changed.
fn firsts(film: &Film) -> Vec<(u32, Option<Location>)> {
    let (mut sorts, mut firsts) = (Vec::new(), Vec::new());
    for round in 1..=film.rounds() {
        for event in film.record(round).unwrap().unwrap().events {
            let at = match &event {
                Event::Put { feature } => feature.at,
                Event::Turned { at, .. } | Event::Removed { at, .. } => Some(*at),
                Event::Restacked { at, .. } => Some(*at),
                Event::Pinned { .. } | Event::Refused { .. } | Event::Scored { .. } => None,
                _ => continue,
            };
            if !sorts.contains(&std::mem::discriminant(&event)) {
                sorts.push(std::mem::discriminant(&event));
                firsts.push((round, at));
            }
        }
    }
    firsts
}

#[test]
fn the_page_agrees_with_the_film() {
    let Some(mut page) = Browser::start() else { return };
    for family in FAMILIES.iter().filter(|family| !family.features.is_empty()) {
        let (desk, rules) = (Desk::new(), format!("--rules {}", family.preset));
        desk.ares(&format!("world new w.toml {rules} --rows 20 --cols 20 --seed 1")).succeeded();
        page_of(&desk, &format!("w.toml {rules} --team builtin:{} --rounds 60", family.team));
        let film = load::film(&desk.path("game.ares")).unwrap();
        let (start, end) = (film.world(), film.frame(film.rounds()).unwrap().world);
        let places = || start.grids().map(|(at, _)| at);
        let turned = places().filter(|&at| start[at].kind != end[at].kind);
        let restacked = places().filter(|&at| start[at].stack.len() != end[at].stack.len());
        let refurnished = places().filter(|&at| start.features.at(at) != end.features.at(at));
        let changed = turned.take(GRIDS).chain(restacked.take(GRIDS));
        let changed: Vec<_> = changed.chain(refurnished.take(GRIDS)).collect();
        let firsts = firsts(&film);
        assert!(!changed.is_empty() && !firsts.is_empty(), "{} changes nothing", family.name);

        let counted = film.outcome().unwrap().survivors;
        let buried = film.frame(film.rounds()).unwrap().statistics.buried;
        assert_eq!((buried.alive, buried.dead), (counted.buried_alive, counted.buried_dead));

        page.open(&desk.path("game.html"), 0);
        let untouched = page.value(MAP);
        go_to(&mut page, film.rounds());
        assert!(page.value(MAP) != untouched);
        go_to(&mut page, 0);
        assert!(page.value(MAP) == untouched, "seeking back leaves a trace");

        for round in [film.rounds(), film.rounds() / 2, 0] {
            let frame = film.frame(round).unwrap();
            go_to(&mut page, round);
            assert_grids(&mut page, &frame, &changed);
            assert_statistics(&mut page, &film, &frame);
            if round == film.rounds() / 2 {
                assert_agents(&mut page, &film, &frame);
            }
        }
        for (round, at) in firsts.into_iter().flat_map(|(round, at)| [(round, at), (round - 1, at)])
        {
            let frame = film.frame(round).unwrap();
            go_to(&mut page, round);
            assert_grids(&mut page, &frame, at.as_slice());
            assert_statistics(&mut page, &film, &frame);
        }
    }
}

#[test]
fn a_refusal_stands_out() {
    let Some(mut page) = Browser::start() else { return };
    let desk = Desk::new();
    desk.write("cell.toml", "version = 1\nmap = '. # G'\nstarts = [{ at = [0, 0] }]");
    let agent =
        "import ares\ngame = ares.connect()\nfor _ in game.turns(): game.move(ares.Direction.EAST)";
    desk.write("ram/agent.py", agent);
    desk.write("ram/ares.py", include_str!("../../student-template/python/ares.py"));
    page_of(&desk, "cell.toml --rules dungeon --agents 1 --rounds 2 --team ram");
    page.open(&desk.path("game.html"), 1);
    assert_says(&page.text("#agent .bad:not(:empty)"), "refused: blocked by wall");
    assert_says(&page.text("#legend"), "Goal Wall");
    assert_says(&page.text(".counts"), "1 goal");
}
