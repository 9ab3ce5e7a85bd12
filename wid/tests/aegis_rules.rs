//! The rule keys that the preset `aegis-game` changes, one at a time.

use ares_protocol::{AgentId, Location};
use ares_wid::outcome::Ending;
use ares_wid::world::Start;

use crate::scene::{Scene, rubble, survivor};

const HERE: (i32, i32) = (0, 0);

#[test]
fn rubble_may_need_enough_diggers_of_one_team() {
    let scene = Scene::draw(".").stack(HERE, &[rubble(2, 5)]).agents(HERE, "red blue blue");
    let scene = scene.rules("rubble.crews=one_team");
    assert_eq!(scene.clone().round(&["TEAM_DIG", "TEAM_DIG"]).stack(HERE).len(), 1);
    assert_eq!(scene.round(&["", "TEAM_DIG", "TEAM_DIG"]).stack(HERE), []);
}

#[test]
fn a_digger_that_always_pays_needs_the_energy_for_it() {
    let scene = Scene::draw(".").stack(HERE, &[rubble(2, 60)]).agents(HERE, "red red");
    let play = scene.rules("rubble.pay=always energy.action=0").round(&["TEAM_DIG"]);
    assert_eq!(play.energies(), [40, 100]);
    let play = play.round(&["TEAM_DIG", "TEAM_DIG"]);
    assert_eq!((play.energies(), play.stack(HERE).len()), (vec![40, 40], 1));
}

#[test]
fn people_may_have_to_wait_a_round_and_each_teams_first_saver_pays() {
    let scene = Scene::draw(".").stack(HERE, &[rubble(1, 0), survivor(9)]);
    let rules = "survivors.saved_at_once=false energy.action=0 energy.rescue=3 score.credit=all";
    let play = scene.agents(HERE, "red red blue").rules(rules).round(&["TEAM_DIG", "SAVE_SURV"]);
    assert_eq!((play.scores(), play.energies()), (vec![0, 0], vec![100; 3]));
    let play = play.round(&["SAVE_SURV"; 3]);
    assert_eq!((play.scores(), play.energies()), (vec![1, 1], vec![97, 100, 97]));
}

#[test]
fn capped_energy_falls_with_the_first_cost_or_gain() {
    let scene = Scene::draw(". .").agents(HERE, "red red red");
    let play = scene.rules("energy.max=50 energy.capped=true").round(&["MOVE(EAST)", "SLEEP"]);
    assert_eq!(play.energies(), [50, 50, 100]);
}

#[test]
fn an_error_costs_once_a_turn_and_is_part_of_the_digest() {
    let scene = Scene::draw(". .").agents(HERE, "red");
    let play =
        scene.clone().rules("energy.error=10").round(&["REPORT_ERROR; MOVE(EAST); report_error"]);
    assert_eq!((play.energies(), play.places()), (vec![89], vec![(0, 1)]));
    assert_ne!(
        scene.clone().round(&["REPORT_ERROR"]).game.digest(),
        scene.round(&[]).game.digest()
    );
}

#[test]
fn life_scores_as_it_is_after_the_rounds_decay() {
    let scene = Scene::draw(".").stack(HERE, &[survivor(30), survivor(7)]).agents(HERE, "red");
    let play = scene.rules("score.alive=0 score.life=2 survivors.decay=4").start();
    assert_eq!(play.game.world().bonus(play.game.rules()), 2 * (26 + 3));
    let play = play.round(&["SAVE_SURV"]);
    assert_eq!(play.scores(), [52]);
    assert_eq!(play.round(&["SAVE_SURV"]).scores(), [52]);
}

#[test]
fn a_game_that_stops_at_the_total_counts_a_shared_rescue_twice() {
    let ending = |people: usize| {
        let scene = Scene::draw(".").stack(HERE, &vec![survivor(9); people]);
        let scene = scene.agents(HERE, "red blue").rules("game.stop_at_total=true");
        scene.round(&["SAVE_SURV"; 2]).game.ending()
    };
    assert_eq!([1, 2, 3].map(ending), [None, Some(Ending::NobodyLeft), None]);
}

/// The figures are those of Python's `random`, after `seed`, `shuffle` and then `choice`.
#[test]
fn ids_and_start_places_are_drawn_as_python_draws_them() {
    let start = |seed: u64, teams| {
        let mut scene = Scene::draw(". . . / . . .").rules("game.starts=aegis survey.on=true");
        let open = [(0, 0), (1, 2), (1, 1)].map(|at| Start::open(at.into()));
        scene.world.starts = [Start { count: Some(1), ..open[0] }, open[1], open[2]].into();
        let play = scene.seed(seed).join(teams).start();
        let facts = play.game.map_for(AgentId(1)).facts;
        let entrants = facts.iter().filter_map(|it| it.number("id").zip(it.number("alias")));
        (Vec::from_iter(entrants), play.places())
    };
    assert_eq!(start(2694, "a a a").0, [(1, 12479), (2, 12280), (3, 11054)]);
    let (ids, places) = start(248, "a a a b b b");
    assert_eq!(ids[..3], [(1, 13408), (4, 12967), (2, 13794)]);
    assert_eq!(places, [(0, 0), (1, 1), (0, 0)].repeat(2));
    assert_eq!(start(1 << 40, "a").0, [(1, 10850)]);
}

#[test]
fn places_can_be_written_from_the_bottom_left() {
    let play = Scene::draw(". . / . . / . .").rules("game.places=x_y").start();
    let (places, corner) = (play.game.places(), Location::new(0, 1));
    assert_eq!((places.name(corner).as_str(), places.read(1, 2)), ("(1, 2)", corner));
}
