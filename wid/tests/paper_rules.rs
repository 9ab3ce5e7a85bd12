//! The paper's four world rules. Each test changes one rule and nothing else.

use ares_protocol::{ActionResult, AgentId};

use crate::scene::{Scene, rubble, say, span, survivor};

#[test]
fn communication_takes_the_turn_or_comes_free() {
    let scene = Scene::draw(". .").agents((0, 0), "red red");
    let commands = ["MOVE(EAST)".into(), say(&[2], "one"), say(&[2], "two")].join(";");
    let costly = scene.clone().rules("communication.cost=action").round(&[&commands]);
    assert_eq!((costly.places()[0], costly.mail()[1].as_str()), ((0, 0), "two"));
    let free = scene.rules("communication.cost=free").round(&[&commands]);
    assert_eq!((free.places()[0], free.mail()[1].as_str()), ((0, 1), "one two"));
}

#[test]
fn the_initial_map_is_distorted_within_the_limit() {
    let scene = Scene::draw(". .").cost((0, 0), 20).stack((0, 0), &[survivor(30), survivor(10)]);
    let cost_life_and_empty_grid = |rule| {
        let scene = scene.clone().join("red").rules(rule);
        let maps: Vec<_> =
            scene.seeds().map(|scene| scene.start().game.map_for(AgentId(1))).collect();
        let life = |col: usize| span(maps.iter().map(|map| map.grids[col].survivors));
        [span(maps.iter().map(|map| map.grids[0].move_cost.unwrap().0)), life(0), life(1)]
    };
    assert_eq!(
        cost_life_and_empty_grid("briefing.distortion_percent=0"),
        [(20, 20), (40, 40), (0, 0)]
    );
    assert_eq!(
        cost_life_and_empty_grid("briefing.distortion_percent=25"),
        [(15, 25), (30, 50), (0, 10)]
    );
}

#[test]
fn agents_recharge_anywhere_or_only_on_charging_grids() {
    let scene = Scene::draw(". C").agents((0, 0), "red").agents((0, 1), "red");
    let anywhere = scene.clone().rules("energy.recharge=anywhere").round(&["SLEEP"; 2]);
    assert_eq!(anywhere.energies(), [110, 110]);
    let on_grids = scene.rules("energy.recharge=charging_grids").round(&["SLEEP"; 2]);
    assert_eq!(on_grids.energies(), [100, 110]);
    assert_eq!(on_grids.turn(1).result, Some(ActionResult::Sleep { charged: false }));
}

#[test]
fn no_rubble_needs_more_agents_than_the_lifting_limit() {
    let scene = Scene::draw(".").stack((0, 0), &[rubble(4, 5)]).agents((0, 0), "red red red");
    let left = |rule| scene.clone().rules(rule).round(&["TEAM_DIG"; 3]).stack((0, 0));
    assert_eq!(left("rubble.max_lift=none"), [rubble(4, 5)]);
    assert_eq!(left("rubble.max_lift=5"), [rubble(4, 5)]);
    assert_eq!(left("rubble.max_lift=3"), []);
}
