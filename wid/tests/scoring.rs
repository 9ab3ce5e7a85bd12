//! Points, credit between teams, and how a game ends.

use std::collections::BTreeSet;

use ares_wid::outcome::Ending;

use crate::scene::{Scene, group, survivor};

const SAVE: &str = "SAVE_SURV";

/// Every way in which the scores can fall when all these agents save one survivor.
fn outcomes(teams: &'static str, rules: &str) -> Vec<Vec<u64>> {
    let scene = Scene::draw(".").stack((0, 0), &[survivor(9)]).agents((0, 0), teams).rules(rules);
    let scores: BTreeSet<_> = scene.seeds().map(|scene| scene.round(&[SAVE; 5]).scores()).collect();
    Vec::from_iter(scores)
}

#[test]
fn teams_that_save_together_are_credited_by_the_rule() {
    assert_eq!(outcomes("red blue blue", "score.credit=all"), [[1, 1]]);
    assert_eq!(outcomes("red blue blue", "score.credit=majority"), [[0, 1]]);
    assert_eq!(outcomes("red blue blue", "score.credit=random"), [[0, 1], [1, 0]]);
}

#[test]
fn a_tie_is_settled_among_the_largest_crews() {
    let teams = "red red green blue blue";
    assert_eq!(outcomes(teams, "score.tie=all"), [[1, 0, 1]]);
    assert_eq!(outcomes(teams, "score.tie=random"), [[0, 0, 1], [1, 0, 0]]);
}

#[test]
fn a_bystander_gets_no_credit() {
    let scene = Scene::draw(".").stack((0, 0), &[survivor(9)]).rules("score.credit=all");
    assert_eq!(scene.agents((0, 0), "red blue").round(&[SAVE, "SLEEP"]).scores(), [1, 0]);
}

#[test]
fn the_living_the_dead_and_living_agents_each_have_their_points() {
    let scene = Scene::draw(". X").stack((0, 0), &[group(2, 9), group(3, 0)]);
    let scene = scene.rules("score.alive=100 score.dead=10 score.agent_alive=1");
    let play = scene.agents((0, 0), "red red").round(&[SAVE]).round(&[SAVE, "MOVE(EAST)"]);
    assert_eq!(play.scores(), [231]);
}

#[test]
fn a_game_ends_at_its_round_limit() {
    let play = Scene::draw(".").rules("game.rounds=2").join("red").round(&[]);
    assert_eq!(play.game.ending(), None);
    assert_eq!(play.round(&[]).game.ending(), Some(Ending::RoundLimit));
}

#[test]
fn a_game_ends_with_its_last_agent() {
    let play = Scene::draw(". X").agents((0, 0), "red blue").round(&["MOVE(EAST)"]);
    assert_eq!(play.game.ending(), None);
    assert_eq!(play.round(&["", "CRASH"]).game.ending(), Some(Ending::NoAgents));
}

#[test]
fn a_game_stops_early_once_no_rescue_would_score() {
    let scene = Scene::draw(".").stack((0, 0), &[survivor(9), survivor(0)]).join("red");
    let ending = |rules, command| scene.clone().rules(rules).round(&[command]).game.ending();
    assert_eq!(ending("game.stop_early=true", ""), None);
    assert_eq!(ending("game.stop_early=true", SAVE), Some(Ending::NobodyLeft));
    assert_eq!(ending("game.stop_early=true survivors.decay=9", ""), Some(Ending::NobodyLeft));
    assert_eq!(ending("game.stop_early=true score.dead=1", SAVE), None);
    assert_eq!(ending("game.stop_early=false", SAVE), None);
}
