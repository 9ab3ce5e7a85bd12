//! The roles family.

use std::collections::BTreeSet;

use ares_files::load;
use ares_protocol::{AgentId, Dialect, Direction, Energy, Fact, GridKind, Layer, Location};
use ares_wid::generator::{Recipe, generate_for};
use ares_wid::rules::Rules;
use ares_wid::world::World;

use crate::scene::{Play, Scene, changed, group, rubble, say, span, survivor};

/// A team of these many ambulances, brigades, police and centres.
fn staffed(map: &str, [ambulances, brigades, police, centres]: [u32; 4]) -> Scene {
    Scene::draw(map).rules(&format!(
        "roles.on=true communication.cost=free roles.ambulances={ambulances} \
         roles.brigades={brigades} roles.police={police} roles.centres={centres}"
    ))
}

fn ambulance(map: &str, layers: &[Layer]) -> Scene {
    staffed(map, [1, 0, 0, 0]).agents((0, 0), "a").stack((0, 0), layers)
}

fn hurt(energy: u32, damage: u32) -> Layer {
    Layer::Survivor { energy: Energy(energy), damage, mass: 0, mental: 0 }
}

fn named(facts: &[Fact], name: &str) -> Vec<String> {
    facts.iter().filter(|fact| fact.name == name).map(Fact::to_string).collect()
}

fn told(play: &Play, agent: u32, name: &str) -> Vec<String> {
    named(&play.turn(agent).facts, name)
}

/// By agent. Empty for one that was not refused.
fn whys(play: &Play) -> Vec<&str> {
    let turns = play.last.turns.iter().flatten();
    turns.map(|turn| turn.facts[0].word("why").unwrap_or_default()).collect()
}

fn notes(play: &Play, agent: u32) -> String {
    let own = play.last.notes.iter().filter(|(id, _)| id.0 == agent);
    own.map(|(_, note)| note.to_string()).collect()
}

#[test]
fn each_team_takes_the_roles_in_order_and_further_agents_start_again() {
    let play = staffed("R", [1, 0, 1, 2]).join("a b a a a a b").round(&[]);
    assert_eq!(play.game.rules().game.agents, 4);
    assert_eq!(told(&play, 7, "role"), ["role, name police"]);
    assert_eq!(
        named(&play.game.map_for(AgentId(1)).facts, "member"),
        [
            "member, id 1, role ambulance",
            "member, id 3, role police",
            "member, id 4, role centre, serves ambulance",
            "member, id 5, role centre, serves brigade",
            "member, id 6, role ambulance",
        ]
    );
    let play = staffed("R", [0; 4]).join("a").round(&[]);
    assert_eq!(told(&play, 1, "role"), ["role, name ambulance"]);
}

#[test]
fn each_role_is_refused_the_work_of_the_others() {
    let scene = staffed("RB/YF", [1; 4]).rules("fire.spread=physical").agents((0, 0), "a a a a");
    let scene = scene.stack((0, 0), &[survivor(9)]);
    let (ambulance, brigade, police) = ("not_an_ambulance", "not_a_brigade", "not_police");
    for (command, refusals) in [
        ("TEAM_DIG", ["", ambulance, ambulance, ambulance]),
        ("LOAD", ["", ambulance, ambulance, ambulance]),
        ("UNLOAD", ["not_loaded", ambulance, ambulance, ambulance]),
        ("EXTINGUISH(ROW 1, COL 1)", [brigade, "", brigade, brigade]),
        ("CLEAR(ROW 0, COL 1)", [police, police, "", police]),
        ("MOVE(SOUTH)", ["", "", "", "centres_stay_put"]),
        ("MOVE(STAY_PUT)", [""; 4]),
        ("SAVE_SURV", ["load_instead"; 4]),
    ] {
        let play = scene.clone().round(&[command; 4]);
        assert_eq!((whys(&play), play.scores()), (refusals.into(), vec![0]), "{command}");
    }
    assert_eq!(whys(&scene.round(&["", "", "REFILL"]))[2], brigade);
}

#[test]
fn a_survivor_is_rescued_only_at_a_refuge() {
    let play = ambulance("..R", &[rubble(1, 1), survivor(50), survivor(7)]).round(&["LOAD"]);
    assert_eq!(whys(&play), ["nobody_on_top"]);
    let play = play.round(&["TEAM_DIG"]).round(&["LOAD"]).round(&["LOAD"]);
    assert_eq!(whys(&play), ["already_loaded"]);
    assert_eq!(told(&play, 1, "load"), ["load, damage 0, energy 50"]);
    assert_eq!(play.game.buried().alive, 2);

    let play = play.round(&["MOVE(EAST)"]).round(&["UNLOAD"]);
    assert_eq!((play.stack((0, 1)), play.scores()), (vec![survivor(50)], vec![0]));
    let play = play.round(&["LOAD"]).round(&["MOVE(EAST)"]);
    assert_eq!(play.scores(), [0]);
    let play = play.round(&["UNLOAD"]);
    assert_eq!((play.scores(), play.game.buried().alive), (vec![1], 1));
    assert!(told(&play, 1, "load").is_empty() && play.stack((0, 2)).is_empty());
}

#[test]
fn a_group_goes_one_member_at_a_time() {
    let scene = staffed(".R", [2, 0, 0, 0]).agents((0, 0), "a b a").stack((0, 0), &[group(2, 15)]);
    assert_eq!(scene.clone().round(&["LOAD"]).stack((0, 0)), [group(1, 7)]);
    let play = scene.round(&["LOAD"; 3]);
    assert_eq!(whys(&play), ["", "", "nobody_on_top"]);
    assert_eq!(told(&play, 1, "load"), ["load, damage 0, energy 8"]);
    assert_eq!(play.round(&["MOVE(EAST)"; 2]).round(&["UNLOAD"; 2]).scores(), [1, 1]);
}

#[test]
fn damage_and_decay_cost_the_same_on_the_ground_and_in_an_ambulance() {
    let scene = ambulance(".R", &[hurt(100, 5), hurt(100, 5)]).rules("survivors.decay=2");
    let play = scene.round(&["LOAD"]).round(&[]);
    assert_eq!(told(&play, 1, "load"), ["load, damage 5, energy 86"]);
    assert_eq!(play.round(&["UNLOAD"]).stack((0, 0)), [hurt(79, 5); 2]);
}

#[test]
fn a_survivor_can_die_on_the_way() {
    let scene = ambulance(".R", &[hurt(10, 5)]).rules("game.stop_early=true");
    let play = scene.round(&["LOAD"]);
    assert_eq!(play.game.ending(), None);
    let play = play.round(&["MOVE(EAST)"]);
    assert!(play.game.ending().is_some());
    let saved = play.round(&["UNLOAD"]).game.saved();
    assert_eq!((saved.alive, saved.dead), (0, 1));
}

#[test]
fn an_ambulance_that_leaves_the_game_drops_its_load() {
    for (last, place) in [("MOVE(EAST)", (0, 1)), ("MOVE(SOUTH); CRASH", (1, 0))] {
        let scene = ambulance(".X/R.", &[survivor(9)]).agents((1, 1), "a");
        let play = scene.round(&["LOAD"]).round(&[last]).round(&[]);
        assert_eq!((play.stack(place), play.scores()), (vec![survivor(9)], vec![0]));
        assert_eq!(play.game.buried().alive, 1);
    }
}

#[test]
fn nobody_is_unloaded_onto_a_full_stack() {
    let scene = ambulance("..R", &[survivor(9)]).stack((0, 1), &[rubble(1, 1); 256]);
    let play = scene.round(&["LOAD"]).round(&["MOVE(EAST)"]).round(&["UNLOAD"]);
    assert_eq!((whys(&play), play.game.buried().alive), (vec!["stack_is_full"], 1));
}

#[test]
fn police_add_up_at_a_blockade() {
    let clear = "CLEAR(ROW 0, COL 1)";
    let scene = staffed(".B.R", [0, 0, 3, 0]).rules("roles.blockade_work=3");
    let play = scene.agents((0, 0), "a a").agents((0, 3), "a").round(&[clear; 3]);
    assert_eq!(whys(&play), ["", "", "out_of_range"]);
    assert_eq!(told(&play, 1, "blockade"), ["blockade at (0,1), work 1"]);
    let play = play.round(&["MOVE(EAST)", "CLEAR(ROW -1, COL 0)"]);
    assert_eq!(whys(&play), ["blocked_by_blockade", "no_blockade", ""]);
    let play = play.round(&[clear; 2]);
    assert_eq!(whys(&play), [""; 3]);
    let play = play.round(&["MOVE(EAST)", clear]);
    assert_eq!((play.places()[0], whys(&play)[1]), ((0, 1), "no_blockade"));
}

#[test]
fn the_living_call_within_earshot_and_ambulances_hear_how_they_are() {
    let play = staffed("R...", [1, 0, 1, 0])
        .rules("roles.earshot=2")
        .agents((0, 0), "a a")
        .stack((0, 1), &[survivor(0)])
        .stack((0, 2), &[rubble(1, 1), survivor(0), rubble(1, 1), hurt(50, 4), rubble(1, 1)])
        .stack((0, 3), &[survivor(9)])
        .round(&[]);
    assert_eq!(told(&play, 1, "call"), ["call at (0,2), buriedness 2, damage 4, energy 46"]);
    assert_eq!(told(&play, 2, "call"), ["call at (0,2)"]);
}

#[test]
fn speech_reaches_any_role_within_earshot() {
    let scene = staffed("R....", [2, 1, 0, 0]).agents((0, 0), "a").agents((0, 4), "a");
    assert_eq!(scene.agents((0, 3), "a").round(&[&say(&[], "hi")]).mail(), ["", "", "hi"]);
}

#[test]
fn radio_reaches_a_role_and_its_centre_and_centres_reach_each_other() {
    let scene =
        staffed("R........", [2, 1, 1, 3]).agents((0, 0), "a").agents((0, 8), "a a a a a a");
    for (sender, hearers) in [(1, &[2, 5][..]), (4, &[7]), (5, &[1, 2, 6, 7]), (6, &[3, 5, 7])] {
        let (mut turns, to_all) = ([""; 7], say(&[1, 2, 3, 4, 5, 6, 7], "hi"));
        turns[sender as usize - 1] = &to_all;
        let play = scene.clone().round(&turns);
        let heard = (1..=7).filter(|&id| !play.turn(id).mail.is_empty());
        assert_eq!(Vec::from_iter(heard), hearers);
        assert!(notes(&play, sender).contains("was dropped: radio reaches"));
    }
}

#[test]
fn only_the_first_messages_are_sent() {
    let six = ["a", "b", "c", "d", "e", "f"].map(|payload| say(&[2], payload)).join(";");
    let scene = staffed("R", [2, 0, 0, 0]).join("a a");
    let play = scene.clone().round(&[&six]);
    assert_eq!(play.mail(), ["", "a b c d"]);
    assert_eq!(notes(&play, 1), "2 of its 6 messages went unsent: roles.max_sent is 4");
    assert_eq!(scene.rules("roles.max_sent=0").round(&[&six]).mail(), ["", ""]);
}

#[test]
fn no_sender_can_drown_the_others_out() {
    let loud = ["a", "x", "y", "z"].map(|payload| say(&[5], payload)).join(";");
    let turns = [&*loud, &say(&[5], "b"), &say(&[5], "c")];
    let scene = staffed("R", [5, 0, 0, 0]).join("a a a a a");
    let play = scene.clone().round(&turns);
    assert_eq!(play.mail()[4], "a x b c");
    assert_eq!(notes(&play, 5), "2 of the 6 messages for it went unheard: roles.max_heard is 4");

    let mut play = scene.rules("roles.max_heard=1").start();
    let mut heard = String::new();
    for _ in 0..300 {
        play = play.round(&turns);
        heard += &play.mail()[4];
    }
    let (least, most) = span(['a', 'b', 'c'].map(|payload| heard.matches(payload).count() as u32));
    assert!(heard.len() == 300 && least >= 75 && most <= 125, "{least} to {most}");
}

#[test]
fn a_world_without_a_refuge_gets_some() {
    let refuges = |scene: Scene| named(&scene.round(&[]).game.map_for(AgentId(1)).facts, "refuge");
    assert_eq!(refuges(staffed("...", [1; 4]).agents((0, 1), "a")), ["refuge at (0,1)"]);
    assert_eq!(refuges(staffed("R..", [1; 4]).agents((0, 1), "a")), ["refuge at (0,0)"]);
    assert_eq!(refuges(staffed("X#.", [1; 4]).join("a")), ["refuge at (0,2)"]);
}

fn robocup(changes: &str) -> Rules {
    changed(Rules::preset("robocup").unwrap(), changes)
}

#[test]
fn the_preset_has_the_papers_team_and_refuses_old_clients() {
    let rules = robocup("");
    let counts =
        Vec::from_iter(rules.roles().chunk_by(|a, b| a == b).map(|run| (run[0], run.len())));
    assert_eq!(counts, [("ambulance", 5), ("brigade", 10), ("police", 10), ("centre", 3)]);
    assert_eq!((rules.game.agents, rules.game.rounds), (28, 300));
    assert!(rules.refusal_of(Dialect::Ares2014).is_some());
}

#[test]
fn advice_names_what_a_team_lacks() {
    let world = load::world("crossroads".as_ref()).unwrap().world;
    assert_eq!(world.advice(&robocup("")), []);
    for (change, warning) in [
        ("roles.ambulances=0", "nobody can be rescued"),
        ("roles.ambulances=1", "rubble at (4,2) needs 2 agents, but roles.ambulances is 1"),
        ("roles.police=0", "the blockade at (3,7) stays"),
    ] {
        let advice = world.advice(&robocup(change));
        assert!(advice.len() == 1 && advice[0].1.starts_with(warning), "{advice:?}");
    }
}

/// The people in reach of a refuge for one who cannot pass these features.
fn in_reach(world: &World, barriers: &[&str]) -> u64 {
    let mut frontier = Vec::from_iter(world.features.named("refuge").map(|(at, _)| at).take(1));
    let mut reached = BTreeSet::<Location>::from_iter(frontier.clone());
    let is_open = |&at: &Location| {
        world.contains(at) && barriers.iter().all(|name| world.features.get(at, name).is_none())
    };
    while let Some(at) = frontier.pop() {
        let around = Direction::AROUND.map(|way| at.step(way)).into_iter().filter(is_open);
        frontier.extend(around.filter(|&at| reached.insert(at)));
    }
    reached.into_iter().map(|at| u64::from(world[at].people())).sum()
}

#[test]
fn in_a_generated_town_only_blockades_cut_civilians_off() {
    let rules = robocup("");
    for seed in 1..=10 {
        let world = generate_for(&Recipe { seed, ..Recipe::suiting(&rules) }, &rules).unwrap();
        assert_eq!((world.census().alive, world.features.named("refuge").count()), (72, 7));
        assert_eq!(world.grids().filter(|(_, grid)| grid.kind == GridKind::Fire).count(), 4);
        assert_eq!(in_reach(&world, &["wall"]), 72);
        assert!(in_reach(&world, &["wall", "blockade"]) < 72);
        assert_eq!(world.advice(&rules), []);
    }
}

#[test]
fn a_town_of_any_size_is_whole_or_refused_with_the_reason() {
    let town = |rows, cols, survivors| {
        generate_for(&Recipe { rows, cols, survivors, ..Recipe::default() }, &robocup(""))
    };
    for side in 7..=30 {
        assert_eq!(in_reach(&town(side, 37 - side, Some(8)).unwrap(), &["wall"]), 8);
    }
    assert_eq!(town(7, 7, None).unwrap().census().alive, 8);
    assert!(town(7, 7, Some(9)).unwrap_err().to_string().contains("has room for 8"));
    assert!(town(6, 40, None).unwrap_err().to_string().contains("needs 7 x 7"));
}
