//! The stages of a round that change the world.

use ares_protocol::{ActionResult, AgentId, Location};
use ares_wid::game::{Cause, Dropped, Event, Status};

use crate::scene::{Scene, group, rubble, survivor};

const DIG: &str = "TEAM_DIG";
const SAVE: &str = "SAVE_SURV";

#[test]
fn rubble_goes_when_enough_agents_of_any_team_dig_and_each_pays() {
    let scene = Scene::draw(".").stack((0, 0), &[rubble(2, 30), rubble(1, 5)]);
    let play = scene.agents((0, 0), "red blue blue red").round(&[DIG, DIG, DIG, ""]);
    assert_eq!(play.stack((0, 0)), [rubble(1, 5)]);
    assert_eq!(play.energies(), [70, 70, 70, 100]);
    let by = [1, 2, 3].map(AgentId).into();
    assert_eq!(play.last.events, [Event::Dug { at: Location::new(0, 0), by }]);
}

#[test]
fn diggers_on_other_grids_or_in_other_rounds_do_not_add_up() {
    let scene = Scene::draw(". .").stack((0, 0), &[rubble(2, 30)]).rules("energy.action=3");
    let play = scene.agents((0, 0), "red").agents((0, 1), "red").round(&[DIG, DIG]).round(&[DIG]);
    assert_eq!(play.stack((0, 0)), [rubble(2, 30)]);
    assert_eq!(play.energies(), [94, 97]);
}

#[test]
fn a_dig_with_too_few_and_a_sleep_with_no_charger_are_noted() {
    let scene =
        Scene::draw(".").stack((0, 0), &[rubble(2, 30)]).rules("energy.recharge=charging_grids");
    let play = scene.agents((0, 0), "red red red").round(&[DIG, "SLEEP", "MOVE ( STAY_PUT )"]);
    let too_few = Dropped::TooFewDiggers { needed: 2, present: 1 };
    assert_eq!(play.last.notes, [(AgentId(1), too_few), (AgentId(2), Dropped::NoCharge)]);
}

#[test]
fn a_digger_that_dies_of_it_still_clears_the_rubble() {
    let play =
        Scene::draw(".").stack((0, 0), &[rubble(1, 500)]).agents((0, 0), "red").round(&[DIG]);
    assert_eq!(play.stack((0, 0)), []);
    assert_eq!(play.energies(), [0]);
    assert_eq!(play.game.agents()[0].status, Status::Dead { round: 1, cause: Cause::Exhaustion });
}

#[test]
fn digging_moves_no_survivor_and_saving_moves_no_rubble() {
    let scene = Scene::draw(". .").stack((0, 0), &[survivor(9)]);
    let scene = scene.stack((0, 1), &[rubble(1, 5), survivor(9)]);
    let play = scene.agents((0, 0), "red").agents((0, 1), "red").round(&[DIG, SAVE]);
    assert_eq!(play.last.events, []);
    assert_eq!(play.energies(), [99, 99]);
}

#[test]
fn a_survivor_uncovered_this_round_can_be_saved_in_it() {
    let scene = Scene::draw(".").stack((0, 0), &[rubble(1, 5), survivor(9)]);
    let play = scene.agents((0, 0), "red red").round(&[SAVE, DIG]);
    assert_eq!(play.scores(), [1]);
    assert_eq!(play.energies(), [99, 95]);
}

#[test]
fn savers_on_one_grid_take_out_one_layer() {
    let scene = Scene::draw(".").stack((0, 0), &[group(4, 90), survivor(9)]);
    let play = scene.agents((0, 0), "red red").round(&[SAVE, SAVE]);
    assert_eq!(play.stack((0, 0)), [survivor(9)]);
    assert_eq!(play.scores(), [4]);
}

#[test]
fn a_move_costs_what_the_entered_grid_costs() {
    let scene = Scene::draw(". . / . .").cost((0, 0), 50).cost((1, 1), 7);
    let play = scene.agents((0, 0), "red").round(&["MOVE(SOUTH_EAST)"]);
    assert_eq!((play.places(), play.energies()), (vec![(1, 1)], vec![93]));
}

#[test]
fn each_direction_leads_its_own_way() {
    let moves = ["NORTH_WEST", "NORTH", "NORTH_EAST", "WEST", "STAY_PUT", "EAST", "SOUTH_WEST"];
    for (offset, direction) in (0..).zip(moves.into_iter().chain(["SOUTH", "SOUTH_EAST"])) {
        let scene = Scene::draw("... / ... / ...").agents((1, 1), "red");
        assert_eq!(
            scene.round(&[&format!("MOVE({direction})")]).places(),
            [(offset / 3, offset % 3)]
        );
    }
}

#[test]
fn staying_put_leaving_the_map_and_observing_cost_an_action_and_idling_nothing() {
    let scene = Scene::draw(".").cost((0, 0), 50).rules("energy.action=2");
    let commands = ["MOVE(STAY_PUT)", "MOVE(NORTH)", "OBSERVE(ROW 9, COL 9)", ""];
    let play = scene.agents((0, 0), "red red red red").round(&commands);
    assert_eq!(play.places(), [(0, 0); 4]);
    assert_eq!(play.energies(), [98, 98, 98, 100]);
    assert_eq!(play.turn(4).result, None);
}

#[test]
fn only_the_last_action_counts() {
    let play = Scene::draw(". .").agents((0, 0), "red").round(&["MOVE(EAST); SLEEP"]);
    assert_eq!(play.places(), [(0, 0)]);
    assert_eq!(play.turn(1).result, Some(ActionResult::Sleep { charged: true }));
}

#[test]
fn sleep_charges_up_to_the_maximum_and_never_down_to_it() {
    let slept = |rules| Scene::draw(".").rules(rules).agents((0, 0), "red").round(&["SLEEP"]);
    assert_eq!(slept("energy.charge=7").energies(), [107]);
    assert_eq!(slept("energy.charge=7 energy.max=103").energies(), [103]);
    assert_eq!(slept("energy.charge=7 energy.max=50").energies(), [100]);
}

#[test]
fn upkeep_is_paid_whatever_the_agent_does_and_shows_in_its_turn() {
    let play =
        Scene::draw(".").rules("energy.upkeep=4").agents((0, 0), "red red").round(&["SLEEP"]);
    assert_eq!(play.energies(), [106, 96]);
    assert_eq!(play.turn(1).energy.0, 106);
}

#[test]
fn survivors_weaken_at_any_depth_and_a_group_dies_together() {
    let scene = Scene::draw(".").stack((0, 0), &[rubble(1, 5), survivor(10), group(3, 10)]);
    let play = scene.rules("survivors.decay=2").agents((0, 0), "red").round(&[]);
    assert_eq!(play.stack((0, 0)), [rubble(1, 5), survivor(8), group(3, 4)]);
    let play = play.round(&[]);
    assert_eq!(play.stack((0, 0)), [rubble(1, 5), survivor(6), group(3, 0)]);
    assert!(play.last.events.contains(&Event::Perished { at: Location::new(0, 0), people: 3 }));
}

#[test]
fn a_survivor_is_saved_before_it_weakens() {
    let scene = Scene::draw(".").stack((0, 0), &[survivor(1)]).rules("survivors.decay=1");
    let scene = scene.agents((0, 0), "red");
    assert_eq!(scene.clone().round(&[SAVE]).scores(), [1]);
    assert_eq!(scene.round(&[]).round(&[SAVE]).scores(), [0]);
}

#[test]
fn fire_and_killer_grids_kill_whoever_ends_the_round_there() {
    let scene = Scene::draw("F . X").agents((0, 1), "red red").agents((0, 0), "red");
    let play = scene.round(&["MOVE(WEST)", "MOVE(EAST)", "MOVE(EAST)"]);
    let died = |agent, cause| Event::Died { agent: AgentId(agent), cause };
    assert_eq!(play.last.events, [died(1, Cause::Fire), died(2, Cause::Killer)]);
    assert_eq!(Vec::from_iter(play.last.turns.iter().map(Option::is_some)), [false, false, true]);
}

#[test]
fn a_failed_agent_acts_once_more_and_then_leaves_the_map() {
    let scene = Scene::draw(".").stack((0, 0), &[survivor(9), survivor(9)]);
    let play = scene.agents((0, 0), "red blue").round(&["SAVE_SURV; CRASH"]);
    assert_eq!(
        play.game.agents()[0].status,
        Status::Failed { round: 1, reason: "it crashed".into() }
    );
    let play = play.round(&[SAVE, "MOVE(STAY_PUT)"]);
    assert_eq!(play.scores(), [1, 0]);
    assert_eq!(play.seen(2).here.agents, [AgentId(2)]);
}
