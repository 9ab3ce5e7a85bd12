//! What results and the briefing's map show.

use ares_protocol::{ActionResult, AgentId, Energy, GridKind, Layer, Location};
use ares_wid::world::Levels;

use crate::scene::{Play, Scene, group, rubble, span, survivor};

const LOOK: &str = "MOVE(STAY_PUT)";

#[test]
fn a_result_shows_the_world_after_everyone_has_acted() {
    let scene = Scene::draw(". C / . F").stack((0, 1), &[rubble(1, 5), survivor(9)]);
    let scene = scene.rules("survivors.decay=1").agents((0, 0), "red").agents((0, 1), "red red");
    let play = scene.round(&[LOOK, "TEAM_DIG", "MOVE(SOUTH_WEST)"]);
    let [east, south_east, south] = &play.seen(1).around[..] else { panic!("three neighbours") };
    assert_eq!((east.kind, east.top.unwrap().layer), (GridKind::Charging, survivor(8)));
    assert_eq!((south_east.at, south_east.kind), (Location::new(1, 1), GridKind::Fire));
    assert_eq!(south.agents, [AgentId(3)]);
}

#[test]
fn agents_are_listed_by_arrival_and_one_that_stays_keeps_its_place() {
    let scene = Scene::draw(". .").agents((0, 0), "red").agents((0, 1), "red red");
    let play = scene.round(&["MOVE(EAST)", LOOK]);
    assert_eq!(play.seen(1).here.agents, [2, 3, 1].map(AgentId));
}

#[test]
fn the_top_signal_is_exact_and_deeper_ones_fade() {
    let hurt = Layer::Survivor { energy: Energy(100), damage: 7, mass: 80, mental: 3 };
    let stack = [hurt, group(5, 100), rubble(1, 5), survivor(100), survivor(2)];
    let scene = Scene::draw(".").stack((0, 0), &stack).agents((0, 0), "red");
    let plays: Vec<_> = scene.seeds().map(|scene| scene.round(&[LOOK])).collect();
    let spans =
        [0, 1, 2, 3, 4].map(|depth| span(plays.iter().map(|play| play.seen(1).signals[depth].0)));
    assert_eq!(spans, [(90, 90), (95, 100), (0, 0), (85, 92), (0, 0)]);
}

#[test]
fn a_layer_id_is_stable_unique_and_silent_about_what_lies_below() {
    let ids = |below: &[Layer]| {
        let scene =
            Scene::draw(". .").stack((0, 0), &[&[rubble(1, 5), survivor(9)], below].concat());
        let play = scene.stack((0, 1), &[rubble(1, 5)]).agents((0, 0), "red").round(&[LOOK]);
        let here = |play: &Play| play.seen(1).here.top.unwrap().id;
        let (first, east) = (here(&play), play.seen(1).around[0].top.unwrap().id);
        let play = play.round(&["TEAM_DIG"]);
        assert_eq!(play.seen(1).around[0].top.unwrap().id, east);
        [first, here(&play), east]
    };
    assert_eq!(ids(&[]), [0, 1, 256]);
    assert_eq!(ids(&[group(9, 900), rubble(3, 3)]), ids(&[]));
}

#[test]
fn only_a_framed_client_sees_serial_numbers() {
    let scene = Scene::draw(".").stack((0, 0), &[rubble(1, 5); 3]);
    let play = scene.agents((0, 0), "red red").round_with_framed_agent(&[LOOK, LOOK]);
    assert_eq!([1, 2].map(|agent| play.seen(agent).here.top.unwrap().id), [0, 2]);
}

#[test]
fn an_observation_blurs_with_distance() {
    let spans_from = |at| {
        let scene = Scene::draw(".... / ....").cost((1, 3), 20).stack((1, 3), &[survivor(40)]);
        let scene = scene.rules("observe.distortion_percent=5").agents(at, "red");
        let figures = |scene: Scene| match &scene.round(&["OBSERVE(ROW 1, COL 3)"]).turn(1).result {
            Some(ActionResult::Observe { grid: Some(grid), signals }) => {
                [grid.move_cost, grid.top.unwrap().layer.life(), signals[0]]
            }
            other => panic!("{other:?}"),
        };
        let seen: Vec<_> = scene.seeds().map(figures).collect();
        [0, 1, 2].map(|figure| span(seen.iter().map(|figures| figures[figure].0)))
    };
    assert_eq!(spans_from((1, 3)), [(20, 20), (40, 40), (40, 40)]);
    assert_eq!(spans_from((0, 2)), [(19, 21), (38, 42), (38, 42)]);
    assert_eq!(spans_from((0, 0)), [(17, 23), (34, 46), (34, 46)]);
}

#[test]
fn observing_off_the_map_shows_no_grid() {
    let scene = Scene::draw(".").agents((0, 0), "red");
    let play = scene.round(&["OBSERVE(ROW -2147483648, COL 2147483647)"]);
    assert_eq!(play.turn(1).result, Some(ActionResult::Observe { grid: None, signals: vec![] }));
}

#[test]
fn the_map_is_shared_unless_the_rules_say_otherwise() {
    let same_for_both = |rules| {
        let scene = Scene::draw("....").stack((0, 0), &[survivor(900)]).join("red blue");
        let game = scene.rules("briefing.distortion_percent=20").rules(rules).start().game;
        game.map_for(AgentId(1)) == game.map_for(AgentId(2))
    };
    assert!(same_for_both("briefing.shared=true"));
    assert!(!same_for_both("briefing.shared=false"));
}

#[test]
fn the_map_shows_move_costs_only_where_the_rules_do() {
    let cost = |rules| {
        let game = Scene::draw(".").cost((0, 0), 6).rules(rules).join("red").start().game;
        game.map_for(AgentId(1)).grids[0].move_cost
    };
    assert_eq!(cost("briefing.move_costs=true"), Some(Energy(6)));
    assert_eq!(cost("briefing.move_costs=false"), None);
}

#[test]
fn the_chance_of_survivors_steps_up_at_the_worlds_levels() {
    let scene = Scene::draw("....").stack((0, 1), &[survivor(0), survivor(5)]);
    let mut scene = scene.stack((0, 2), &[group(4, 9)]).stack((0, 3), &[group(5, 9)]);
    scene.world.levels = Some(Levels { low: 2, mid: 4, high: 6 });
    let scene = scene.rules("briefing.survivors=chance").join("red");
    let map = |seed| scene.clone().seed(seed).start().game.map_for(AgentId(1));
    let maps: Vec<_> = (0..1000).map(map).collect();
    let spans = [0, 1, 2, 3].map(|col| span(maps.iter().map(|map| map.grids[col].survivors)));
    assert_eq!(spans, [(0, 0), (1, 10), (15, 40), (15, 90)]);
}
