//! The replay page, in Chromium, and the links to it from a tournament's pages.
#![cfg(target_os = "linux")]

pub mod browser;
mod families;
mod screens;
mod seeing;

use std::fs;

use crate::common::{Desk, assert_says, repo};
use ares_files::load;
use ares_grader::text::slug;
use browser::Browser;
use serde_json::Value;

/// The stack is in the middle of the map.
const YARD: &str = r#"
version = 1
description = "<img src=x onerror=alert(1)></script>"
map = """
. . .
. . .
. . .
"""
starts = [{ at = [1, 0] }]

[[stack]]
at = [1, 1]
layers = [
  { kind = "rubble", agents = 1, energy = 4 },
  { kind = "survivor", energy = 90 },
  { kind = "group", count = 3, energy = 900 },
]
"#;
const MARKUP: &str = "<img src=x onerror=alert(1)></script>";
/// Takes out the survivor in round 3, mails itself in round 4, and crashes in round 6.
const PRANKSTER: &str = r#"
import ares
prank = "<img src=x onerror=alert(1)></script>\x1b[2J\u202e"
game = ares.connect()
steps = [lambda: game.move(ares.Direction.EAST), game.dig, game.save, lambda: game.send(prank), game.sleep]
for turn in game.turns():
    print(turn.round, prank)
    game.draw.text("note.rude", (0, 0), prank)
    game.draw.circle("__proto__", (0, 0), -1)
    game.draw.fill("plan", (1, 1), "red")
    steps.pop(0)()
"#;

fn page_of(desk: &Desk, game: &str) -> (Value, u64) {
    desk.json(&format!("run {game} --seed 1 --replay game.ares"));
    desk.ares("view game.ares --html game.html").succeeded();
    (desk.json("verify game.ares"), desk.path("game.html").metadata().unwrap().len())
}

#[test]
fn a_whole_game_shows_what_verify_and_the_world_say() {
    let desk = Desk::new();
    let starter = repo("student-template/python");
    let (result, bytes) =
        page_of(&desk, &format!("harbour --team '{starter}' --team builtin:greedy"));
    assert!(bytes < 1_000_000, "{bytes}");
    let Some(mut page) = Browser::start() else { return };
    let film = load::film(&desk.path("game.ares")).unwrap();
    page.open(&desk.path("game.html"), 7);

    page.press("End");
    page.wait_for_round(result["rounds"].as_u64().unwrap());
    for (name, count) in result["survivors"].as_object().unwrap() {
        assert_says(&page.text(".figures"), &format!("{count} {}", name.replace('_', " ")));
    }
    for team in result["teams"].as_array().unwrap() {
        let score = format!("{} {}", team["name"].as_str().unwrap(), team["score"]);
        assert_says(&page.text("#teams"), &score);
        for agent in team["agents"].as_array().unwrap() {
            page.click(&format!("#agents [value='{}']", agent["id"]));
            assert_says(&page.text("#agent"), &format!("Energy {}", agent["energy"]));
        }
    }

    page.press("g 4 2 Enter ArrowLeft");
    page.wait_for_round(41);
    page.wait_until("location.hash == '#round=41'");
    let frame = film.frame(41).unwrap();
    for (at, grid) in frame.world.grids().filter(|(_, grid)| grid.people() > 0).take(5) {
        let keys = |number: i32| number.to_string().replace("", " ").trim().to_owned();
        page.value("document.querySelector('#col').value = ''");
        page.press(&format!("i {} Enter", keys(at.row)));
        page.click("#col");
        page.press(&format!("{} Enter", keys(at.col)));
        assert_says(&page.text("#cell"), &format!("cell {at} Move cost {}", grid.move_cost));
        assert_eq!(page.value("document.querySelectorAll('.layer').length"), grid.stack.len());
        for layer in grid.layers().filter(|layer| layer.is_alive()) {
            assert_says(&page.text("#cell"), &format!("energy {}", layer.life()));
        }
    }

    page.press("2 3 + 4 - 1 0 ] ] ] ] ]");
    page.click("#play");
    page.wait_for_round(film.rounds().into());
    assert_eq!(page.text("#play"), "Play");
}

#[test]
fn a_click_shows_the_stack_and_students_text_stays_text() {
    let Some(mut page) = Browser::start() else { return };
    let (desk, team) = (Desk::new(), "<img src=x onerror=alert(1)>");
    desk.write("yard.toml", YARD).write(&format!("{team}/agent.py"), PRANKSTER);
    desk.write(&format!("{team}/ares.py"), include_str!("../student-template/python/ares.py"));
    page_of(&desk, &format!("yard.toml --agents 1 --team '{team}'"));
    page.open(&desk.path("game.html"), 0);

    page.click("#map");
    let grid = page.text("#cell");
    assert_says(&grid, "Normal cell (1,1) Move cost 1 Agents none");
    assert_says(&grid, "Rubble for 1 4 energy each Survivor energy 90,");
    assert_says(&grid, "Group of 3 energy 900");
    page.press("r");
    page.wait_for_round(3);
    assert_says(&page.text("#cell"), "Agents 1 STACK, FROM THE TOP Group of 3");
    page.click("#cell .badge");
    assert_says(&page.text("#agent"), "Command SAVE_SURV Result saved 1 alive");

    page.press("d");
    page.wait_for_round(6);
    page.press("ArrowLeft");
    page.wait_for_round(5);
    let prank = format!(r"{MARKUP}\u{{1b}}[2J\u{{202e}}");
    assert_says(&page.text("#agent"), &format!("LOG 5 {prank} MAIL RECEIVED From agent 1 {prank}"));
    assert_says(&page.text("#teams"), team);
    assert_says(&page.text("#about"), MARKUP);

    let map = "document.querySelector('#map').toDataURL()";
    page.press("ArrowLeft Home g 5");
    page.wait_for_round(0);
    page.value("dispatchEvent(new HashChangeEvent('hashchange', { newURL: 'file:///#round=1' }))");
    page.wait_for_round(1);
    page.press("Enter");
    page.wait_for_round(5);
    let drawn = page.value(map);
    page.press("v");
    let bare = page.value(map);
    assert!(drawn != bare);
    page.press("v / p l a Enter");
    assert_eq!(page.text("#sets"), "All sets plan All agents Agent 1");
    assert!(![&drawn, &bare].contains(&&page.value(map)));
    page.click("#sets > div > div:not([hidden]) input");
    assert!(page.value(map) == bare);

    page.press("End");
    page.wait_for_round(6);
    page.click("#tabs [value=events]");
    assert_says(&page.text("#events"), "6 ✖ Agent 1 failed");
    assert_eq!(page.value("document.images.length"), 0);
    assert!(!desk.read("game.html").contains("onerror"));
}

fn links(page: &str) -> Vec<String> {
    let page = page.replace("&#x2f;", "/");
    let targets = page.split("href=\"").skip(1).flat_map(|rest| rest.split('"').next());
    targets.filter(|target| target.contains("watch/")).map(str::to_owned).collect()
}

#[test]
fn a_report_links_to_pages_and_feedback_only_to_its_own_once_revealed() {
    let desk = Desk::new();
    desk.write("yard.toml", YARD);
    for team in ["ants", "bees"] {
        desk.write(&format!("class/{team}/agent.sh"), format!("echo {team} >&2; exit 1"));
    }
    let play = |options: &str| {
        let game = "--worlds yard.toml --agents 1 --seeds 1 --sandbox auto --secret 1";
        desk.ares(&format!("tournament class --out out {game} {options}")).succeeded();
        let feedback = |team| links(&desk.read(&format!("out/feedback/{}.html", slug(team))));
        (links(&desk.read("out/report.html")), feedback("ants"), feedback("bees"))
    };
    let (report, ants, bees) = play("");
    assert_eq!((ants.len(), bees.len()), (0, 0));
    assert_eq!(fs::read_dir(desk.path("out/watch")).unwrap().count(), 2);
    for page in &report {
        assert_says(&desk.read(&format!("out/{page}")), "DecompressionStream");
    }

    report.iter().for_each(|page| _ = desk.write(&format!("out/{page}"), "kept"));
    let (_, ants, bees) = play("--reveal");
    assert!(ants.iter().all(|page| !bees.contains(page)));
    for page in [&ants[0], &bees[0]] {
        assert_eq!(desk.read(&format!("out/feedback/{page}")), "kept");
    }

    let (rivalry, ants, bees) = play("--reveal --head-to-head");
    assert!(!rivalry.is_empty() && ants.is_empty() && bees.is_empty());
    assert!(!desk.path(&format!("out/{}", report[0])).exists());
}
