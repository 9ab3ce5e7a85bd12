//! The survey family: what is public, what is shown, and scans.

use ares_protocol::AgentId;

use crate::scene::{Play, Scene, rubble, survivor};

const FAR: (i32, i32) = (0, 3);
const SCAN: &str = "SCAN(ROW 0, COL 3)";

fn scene() -> Scene {
    let scene = Scene::draw(". . . .").stack(FAR, &[rubble(1, 5), survivor(9)]);
    scene.rules("survey.on=true observe.sight=1 energy.action=0")
}

/// The agent's facts of one name.
fn told(play: &Play, agent: u32, name: &str) -> Vec<String> {
    let facts = play.turn(agent).facts.iter().filter(|fact| fact.name == name);
    facts.map(ToString::to_string).collect()
}

#[test]
fn a_top_layer_is_told_to_all_and_only_when_it_changes() {
    let play = scene().agents((0, 0), "red").agents(FAR, "blue").start();
    let briefed = play.game.map_for(AgentId(1)).facts.pop().unwrap().to_string();
    assert_eq!(briefed, "top at (0,3), agents 1, energy 5, id 1, layer rubble, people 1");
    let play = play.round(&["", "TEAM_DIG"]);
    assert_eq!(told(&play, 1, "top"), ["top at (0,3), energy 9, id 0, layer survivor, people 1"]);
    let play = play.round(&[]);
    assert!(told(&play, 1, "top").is_empty());
    let play = play.round(&["", "SAVE_SURV"]);
    assert_eq!(told(&play, 1, "top"), ["top at (0,3), layer none, people 0"]);
}

#[test]
fn a_scan_shows_its_cell_to_one_team_for_four_rounds() {
    let mut play = scene().agents((0, 0), "red red blue").agents(FAR, "green").round(&[SCAN]);
    assert_eq!(play.energies()[..2], [98, 100]);
    for _ in 0..4 {
        assert_eq!(
            told(&play, 2, "under"),
            ["under at (0,3), depth 1, energy 9, id 0, layer survivor"]
        );
        assert!(told(&play, 2, "agent").contains(&"agent at (0,3), id 4".to_owned()));
        assert_eq!((told(&play, 3, "under").len(), told(&play, 3, "agent").len()), (0, 3));
        play = play.round(&[]);
    }
    assert!(told(&play, 2, "under").is_empty());
}

#[test]
fn each_refusal_has_its_reason() {
    for (rules, command, why) in [
        ("survey.scan_rounds=0", SCAN, "scans_are_off"),
        ("", "SCAN(ROW 1, COL 0)", "off_the_map"),
        ("briefing.move_costs=false", "OBSERVE(ROW 0, COL 3)", "costs_are_hidden"),
    ] {
        let play = scene().agents((0, 0), "red").rules(rules).round(&[command]);
        assert_eq!(told(&play, 1, "refused"), [format!("refused, energy 100, why {why}")]);
    }
}

#[test]
fn agents_are_listed_by_arrival_and_the_dead_are_named_at_once() {
    let scene = scene().cost((0, 1), 100).agents((0, 0), "red red red");
    let play = scene.round(&["MOVE(STAY_PUT)", "", "MOVE(EAST)"]);
    let expected = ["agent at (0,0), id 2", "agent at (0,0), id 1", "agent at (0,1), id 3"];
    assert_eq!(told(&play, 2, "agent"), expected);
    assert_eq!(told(&play, 2, "gone"), ["gone, id 3"]);
}
