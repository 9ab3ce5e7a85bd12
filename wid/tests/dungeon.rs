//! The dungeon family.

use std::collections::BTreeSet;

use ares_files::load;
use ares_protocol::{AgentId, Dialect, Direction, Fact, GridKind, Location, TeamId};
use ares_wid::game::{Cause, Game, Status};
use ares_wid::generator::{Recipe, generate_for};
use ares_wid::link::{Json, Request};
use ares_wid::outcome::Ending;
use ares_wid::replay::{Refusal, TurnRecord};
use ares_wid::rules::Rules;
use ares_wid::world::World;
use proptest::prelude::*;

use crate::kernel::{Kernel, serve, unzipped, zipped};
use crate::replays::verify;
use crate::rule_files::preset;
use crate::scene::{Play, Scene, orders, span, world};

/// Nothing is scattered and no figure is left to luck.
const BARE: &str = "dungeon.on=true dungeon.goals=0 dungeon.hunters=0 dungeon.traps=0 \
    dungeon.weapons=0 dungeon.hunter_health_min=25 dungeon.hunter_health_max=25 \
    dungeon.hunter_damage_min=7 dungeon.hunter_damage_max=7 dungeon.trap_damage_min=30 \
    dungeon.trap_damage_max=30";
const EAST: &str = "MOVE(EAST)";
const WEST: &str = "MOVE(WEST)";

/// `map` has a space between rows, since a slash is a weapon. One agent starts in the north-west.
fn dungeon(map: &str) -> Scene {
    let spaced = |row: &str| String::from_iter(row.chars().flat_map(|grid| [grid, ' ']));
    let rows = Vec::from_iter(map.split(' ').map(spaced)).join("\n");
    let mut scene = Scene::draw(".").rules(BARE);
    scene.world = world(format!("version = 1\nmap = '''{rows}'''"));
    scene.agents((0, 0), "red")
}

fn with(mut scene: Scene, kind: &'static str, at: (i32, i32), key: &'static str, n: u32) -> Scene {
    scene.world.features.put(Fact::placed(kind, at.into()).with(key, n));
    scene
}

fn repeat(play: Play, rounds: usize, commands: &[&str]) -> Play {
    (0..rounds).fold(play, |play, _| play.round(commands))
}

fn places(game: &Game, kind: &str) -> Vec<(i32, i32)> {
    game.world().features.named(kind).map(|(at, _)| at.into()).collect()
}

#[test]
fn a_world_that_was_saved_during_a_game_gets_nothing_new() {
    let start = |scatter: bool| {
        let file = format!("version = 1\nscatter = {scatter}\nmap = '. . . . . . . . .'");
        Game::new(world(file), Rules::preset("dungeon").unwrap(), 1)
    };
    assert!(!places(&start(true), "goal").is_empty());
    let bare = start(false);
    assert!(bare.world().features.is_empty());
    assert_eq!(bare.world().bonus(bare.rules()), 0);
}

/// Each as `(row,col) state health`.
fn hunters(play: &Play) -> String {
    let line = |(at, it): (Location, &Fact)| {
        format!("{at} {} {}", it.word("state").unwrap(), it.number("health").unwrap())
    };
    Vec::from_iter(play.game.world().features.named("hunter").map(line)).join(", ")
}

fn why(play: &Play, agent: u32) -> Option<&str> {
    play.turn(agent).facts.first().and_then(|verdict| verdict.word("why"))
}

fn damage(play: &Play, agent: u32) -> u32 {
    play.game.agent(AgentId(agent)).badge("arms").unwrap().number("damage").unwrap()
}

#[test]
fn a_key_opens_every_door_of_its_lock_and_no_other() {
    let play = with(dungeon(".DD K#D"), "door", (0, 2), "lock", 2).round(&[EAST]);
    assert_eq!((why(&play, 1), play.places()), (Some("blocked_by_door"), vec![(0, 0)]));
    let play = play.round(&["MOVE(SOUTH)"]);
    assert_eq!((places(&play.game, "door"), places(&play.game, "key")), (vec![(0, 2)], vec![]));
    assert_eq!(play.round(&["MOVE(NORTH_EAST)"]).places(), [(0, 1)]);
}

#[test]
fn a_trap_hurts_on_each_step_onto_it_and_can_kill() {
    let play = dungeon(".T").round(&[EAST]);
    assert_eq!(play.energies(), [69]);
    let play = play.round(&[""]).round(&["MOVE(STAY_PUT)"]);
    assert_eq!(play.energies(), [68]);
    assert_eq!(play.round(&[WEST]).round(&[EAST]).energies(), [36]);

    let play = with(dungeon(".."), "trap", (0, 1), "damage", 99).round(&[EAST]);
    assert_eq!(play.game.agents()[0].status, Status::Dead { round: 1, cause: Cause::Wounds });
}

#[test]
fn each_weapon_raises_damage_by_a_fifth_once() {
    let mut play = dungeon(".///").start();
    for (command, expected) in [(EAST, 12), (EAST, 15), (WEST, 15), (EAST, 15), (EAST, 18)] {
        play = play.round(&[command]);
        assert_eq!(damage(&play, 1), expected);
    }
    let greatest = dungeon("./").rules("dungeon.damage=1000000000 dungeon.weapon_percent=1000");
    assert_eq!(damage(&greatest.round(&[EAST]), 1), Fact::MOST);
}

#[test]
fn the_last_goal_brings_the_bonus_and_ends_the_game() {
    let scene = dungeon(".GG").rules("game.stop_early=true dungeon.goal_points=3");
    let world = scene.world.clone();
    let play = scene.round(&[EAST]);
    assert_eq!((play.scores(), play.game.ending()), (vec![3], None));
    let play = play.round(&[EAST]);
    assert_eq!((play.scores(), play.game.ending()), (vec![11], Some(Ending::NobodyLeft)));
    assert_eq!(world.most_points(play.game.rules()), 11.0);
}

#[test]
fn lots_decide_between_teams_that_reach_a_goal_together() {
    let scene = dungeon(".G").agents((0, 0), "blue");
    let scores: Vec<_> = scene.seeds().map(|scene| scene.round(&[EAST, EAST]).scores()).collect();
    assert!(scores.iter().all(|scores| scores == &[6, 0] || scores == &[0, 6]));
    assert!((70..130).contains(&scores.iter().filter(|scores| scores[0] > 0).count()));
}

#[test]
fn a_hunter_follows_its_state_chart() {
    let mut play = dungeon("...H").start();
    assert_eq!(hunters(&play), "(0,3) asleep 25");
    let attack = "ATTACK(ROW 0, COL 1)";
    for (command, hunter, energy) in [
        ("", "(0,3) chase 25", 100),
        ("", "(0,2) chase 25", 100),
        ("", "(0,1) chase 25", 100),
        ("", "(0,1) attack 25", 93),
        (attack, "(0,1) attack 15", 85),
        (attack, "(0,1) attack 5", 77),
        (attack, "", 76),
    ] {
        play = play.round(&[command]);
        assert_eq!((hunters(&play).as_str(), play.energies()[0]), (hunter, energy));
    }
}

#[test]
fn an_attack_needs_a_hunter_beside_the_agent() {
    for (place, expected) in [
        ("ROW 0, COL 2", Some("out_of_range")),
        ("ROW 2000000000, COL -2000000000", Some("out_of_range")),
        ("ROW 0, COL 1", Some("no_hunter")),
        ("ROW 0, COL 0", Some("no_hunter")),
        ("ROW -1, COL 0", Some("no_hunter")),
        ("ROW 1, COL 1", None),
    ] {
        let play = dungeon("..H .H.").round(&[&format!("ATTACK({place})")]);
        assert_eq!((why(&play, 1), play.energies()[0]), (expected, 99), "{place}");
    }
    assert_eq!(why(&dungeon(".H").round(&[EAST]), 1), Some("blocked_by_hunter"));
}

#[test]
fn a_hunter_takes_the_shortest_way_and_traps_and_items_are_nothing_to_it() {
    let mut play = dungeon(".#H. .#G. .T.. ....").round(&[]);
    for place in ["(1,2)", "(2,1)", "(1,0)"] {
        play = play.round(&[]);
        assert_eq!(hunters(&play), format!("{place} chase 25"));
    }
    assert_eq!(places(&play.game, "goal"), [(1, 2)]);
}

#[test]
fn its_range_is_counted_in_moves() {
    let after = |range| {
        let scene = dungeon(".#H .#. ...").rules(&format!("dungeon.hunter_range={range}"));
        hunters(&scene.round(&[]))
    };
    assert_eq!([after(3), after(4)], ["(0,2) asleep 25", "(0,2) chase 25"]);
}

#[test]
fn a_hunter_acts_only_while_an_agent_is_in_its_scene_or_its_doorway() {
    let play = repeat(dungeon(".KD...H").round(&[EAST]), 3, &[]);
    assert_eq!((hunters(&play).as_str(), places(&play.game, "door")), ("(0,6) asleep 25", vec![]));
    let play = play.round(&[EAST]).round(&[]);
    assert_eq!(hunters(&play), "(0,5) chase 25");
    assert_eq!(hunters(&play.round(&[WEST])), "(0,5) asleep 25");
}

#[test]
fn a_hunter_strikes_the_weakest_agent_beside_it() {
    let play = dungeon(".H.").agents((0, 2), "red").round(&["", "MOVE(STAY_PUT)"]).round(&[]);
    assert_eq!(play.energies(), [100, 92]);
}

#[test]
fn a_hunter_whose_grid_is_taken_lands_beside_it_or_not_at_all() {
    let dropped = |map| {
        let mut play = dungeon(map).start();
        let hunter = Fact::placed("hunter", Location::new(0, 1));
        play.game.intervene(&[hunter.clone(), hunter]);
        places(&play.round(&[EAST]).game, "hunter")
    };
    assert_eq!(dropped("..."), [(0, 0), (0, 2)]);
    assert_eq!(dropped("..#"), [(0, 0)]);
    assert_eq!(places(&dungeon("H.").start().game, "hunter"), [(0, 1)]);
}

#[test]
fn figures_are_drawn_between_the_bounds_unless_the_world_gives_them() {
    let bounds =
        "dungeon.hunter_health_max=28 dungeon.hunter_damage_max=3 dungeon.trap_damage_max=32";
    let scene = with(dungeon(".HTH").rules(bounds), "hunter", (0, 3), "health", 400);
    let figures = |col, key| {
        let features = |scene: Scene| scene.start().game.world().features.clone();
        span(scene.seeds().map(|it| features(it).at(Location::new(0, col))[0].number(key).unwrap()))
    };
    assert_eq!([figures(1, "health"), figures(1, "damage")], [(25, 28), (7, 7)]);
    assert_eq!([figures(2, "damage"), figures(3, "health")], [(30, 32), (400, 400)]);
}

#[test]
fn the_sliders_fill_in_what_a_world_lacks_within_reach_and_clear_of_the_start() {
    let sliders = "dungeon.goals=2 dungeon.hunters=1 dungeon.traps=5 dungeon.weapons=1";
    let scene = with(dungeon("..KT..D..D..").rules(sliders), "door", (0, 9), "lock", 2);
    let mut layouts = BTreeSet::new();
    for scene in scene.seeds().take(30) {
        let game = scene.start().game;
        let mut added = ["goal", "hunter", "weapon"].map(|kind| places(&game, kind)).concat();
        assert!(added[0].1 < 6 && added[1].1 > 6, "each scene has a goal: {added:?}");
        layouts.insert(added.clone());
        added.sort_unstable();
        assert_eq!(added, [(0, 4), (0, 5), (0, 7), (0, 8)]);
        assert_eq!(places(&game, "trap"), [(0, 3)]);
    }
    assert!(layouts.len() > 4);
}

#[test]
fn the_most_points_count_only_the_goals_that_fit() {
    let scene = dungeon("...X..").rules("dungeon.goals=9");
    let world = scene.world.clone();
    let play = repeat(scene.start(), 2, &[EAST]);
    assert_eq!((world.most_points(play.game.rules()), play.scores()), (7.0, vec![7]));
}

fn advice(scene: Scene) -> Vec<String> {
    let world = scene.world.clone();
    world.advice(scene.start().game.rules()).into_iter().map(|(_, cause)| cause).collect()
}

#[test]
fn advice_names_what_keeps_a_team_from_finishing() {
    assert_eq!(advice(dungeon(".KDHG")), [""; 0]);
    assert_eq!(
        advice(dungeon(".DKG")),
        ["no agent can reach the key at (0,2)", "no agent can reach the goal at (0,3)"]
    );
    assert_eq!(advice(dungeon(".GD")), ["the door at (0,2) has lock 1, and no key has"]);
    assert_eq!(
        advice(dungeon("..#.").rules("dungeon.goals=2")),
        ["dungeon.goals is 2, and agents can reach room for only 1"]
    );
}

#[test]
fn the_shipped_dungeons_can_be_solved_and_old_clients_are_refused() {
    let rules = preset("dungeon", "");
    for name in ["catacombs", "four-scenes"] {
        let loaded = load::world(name.as_ref()).unwrap();
        assert_eq!(loaded.advice(&rules), []);
        assert_solvable(Game::new(loaded.world, rules.clone(), 1).world());
    }
    assert!(rules.refusal_of(Dialect::Ares2014).unwrap().contains("dungeon"));
}

/// Floods the map from the start, past the doors of these locks. It shares no code with the family.
fn flood(world: &World, from: Location, locks: &BTreeSet<u32>) -> BTreeSet<Location> {
    let is_passable = |at| {
        let passes = |it: &Fact| match &*it.name {
            "wall" => false,
            "door" => locks.contains(&it.number("lock").unwrap()),
            _ => true,
        };
        world.contains(at)
            && !world[at].kind.is_deadly()
            && world.features.at(at).iter().all(passes)
    };
    let (mut reached, mut frontier) = (BTreeSet::from([from]), vec![from]);
    while let Some(at) = frontier.pop() {
        let around = Direction::AROUND.map(|direction| at.step(direction));
        frontier.extend(around.into_iter().filter(|&at| is_passable(at) && reached.insert(at)));
    }
    reached
}

#[track_caller]
fn assert_solvable(world: &World) {
    let mut locks = BTreeSet::new();
    let reached = loop {
        let reached = flood(world, world.starts[0].at, &locks);
        let keys = world.features.named("key").filter(|(at, _)| reached.contains(at));
        let held: BTreeSet<_> = keys.map(|(_, key)| key.number("lock").unwrap()).collect();
        if held == locks {
            break reached;
        }
        locks = held;
    };
    let things = world.features.iter().filter(|(_, it)| it.name != "wall").map(|(at, _)| at);
    let people = world.grids().filter(|(_, grid)| grid.people() > 0).map(|(at, _)| at);
    let lost: Vec<_> = things.chain(people).filter(|at| !reached.contains(at)).collect();
    assert_eq!(lost, [], "{}", world.to_toml());
}

/// The stretches of floor between which no move leads while the doors are shut.
fn count_scenes(world: &World) -> u32 {
    let (mut seen, mut scenes) = (BTreeSet::new(), 0);
    for (at, _) in world.grids().filter(|&(at, _)| world.is_open(at)) {
        if !seen.contains(&at) {
            seen.extend(flood(world, at, &BTreeSet::new()));
            scenes += 1;
        }
    }
    scenes
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(150))]

    #[test]
    fn generated_scenes_are_sealed_and_solvable_or_refused(
        seed in 0..1_u64 << 53,
        (rows, cols, scenes) in (1..34, 1..34, 1..14_u32),
        survivors in prop::option::of(0..300_u32),
        hazards in prop::option::of(0..25_u32),
    ) {
        let rules = preset("dungeon", &format!("dungeon.scenes={scenes}"));
        let plain = Recipe { rows, cols, seed, survivors, ..Recipe::default() };
        let made = generate_for(&plain, &rules);
        prop_assert_eq!(made.is_ok(), ((rows - 1) / 4 * ((cols - 1) / 4)) as u32 >= scenes);
        let Ok(made) = made else { return Ok(()) };
        prop_assert_eq!(count_scenes(&made), scenes);
        prop_assert_eq!(made.features.named("key").count() as u32, scenes - 1);
        prop_assert_eq!(made.census().people(), u64::from(survivors.unwrap_or(0)));
        prop_assert_eq!(&world(made.to_toml()), &made);
        let perilous = Recipe { fire: hazards, killer: hazards, ..plain };
        let made = generate_for(&perilous, &rules).unwrap_or(made);
        assert_solvable(Game::new(made, rules, seed).world());
    }

    #[test]
    fn no_hunter_is_lost_or_shares_a_grid(
        seed in 0..1000_u64,
        moves in prop::collection::vec(prop::array::uniform2(0..8_usize), 20),
    ) {
        let scene = dungeon("...H. .#.HH ..KD. HH.#H").agents((2, 0), "blue").seed(seed);
        let mut play = scene.rules("energy.initial=1000").start();
        for round in moves {
            let [one, other] = round.map(|way| format!("MOVE({})", Direction::AROUND[way].word()));
            play = play.round(&[&one, &other]);
            let hunters = places(&play.game, "hunter");
            prop_assert_eq!(hunters.len(), 6);
            let others = [play.places(), places(&play.game, "wall"), places(&play.game, "door")];
            prop_assert!(others.concat().iter().all(|at| !hunters.contains(at)));
        }
    }
}

#[test]
fn the_generator_gives_the_amounts_asked_for_or_says_what_would_do() {
    let (fire, killer, charging) = (Some(4), Some(5), Some(6));
    let rules = preset("dungeon", "");
    let recipe = Recipe { fire, killer, charging, ..Recipe::suiting(&rules) };
    let made = generate_for(&recipe, &rules).unwrap();
    let count = |kind| made.grids().filter(|(_, grid)| grid.kind == kind).count();
    assert_eq!([GridKind::Fire, GridKind::Killer, GridKind::Charging].map(count), [4, 5, 6]);

    let square =
        |side| generate_for(&Recipe { rows: side, cols: side, ..Recipe::default() }, &rules);
    let refusal = "dungeon.scenes is 7, and this 12 x 12 world has room for 4; 13 x 13 would do";
    assert_eq!((square(12).unwrap_err().to_string().as_str(), square(13).is_ok()), (refusal, true));
}

const CRYPT: &str = "version = 1\nstarts = [{ at = [0, 0] }]\nmap = '''
    . K / T D G . H
    . . . . # . . G'''";

/// Records a game through the WID's own loop, with a hunter dropped in before round 3. Returns
/// the same game, played directly, as it stood at the start and after each round.
fn record(kernel: &mut Kernel) -> Vec<Game> {
    let rules: Rules = preset("dungeon", &format!("{BARE} dungeon.traps=3"));
    kernel.world = CRYPT.to_owned();
    kernel.rules = rules.clone().into();
    let mut requests = kernel.requests(0);
    let mut game = Game::new(world(CRYPT), rules.clone(), 1);
    for request in &requests {
        if let Request::Join { team } = request {
            game.join(team);
        }
    }
    let mut games = vec![game.clone()];
    for round in 1..=12 {
        let command = if round <= 5 { EAST } else { "ATTACK(ROW 0, COL 6)" };
        let all = [command, "", "SLEEP", ""].map(|command| orders(command, &rules).0);
        let dropped = Vec::from_iter((round == 3).then(|| Fact::placed("hunter", (1, 3).into())));
        game.intervene(&dropped);
        game.play(&all);
        games.push(game.clone());
        let turns = all.map(|orders| TurnRecord { orders, ..TurnRecord::default() });
        requests.push(Request::Play(turns.into(), dropped));
    }
    requests.push(Request::Finish(Json(Vec::new())));
    serve(&requests, Vec::new()).unwrap();
    games
}

#[test]
fn a_film_agrees_with_the_game_in_every_round() {
    let mut kernel = Kernel::new();
    let games = record(&mut kernel);
    let film = load::film(&kernel.replay()).unwrap();
    for game in &games {
        let frame = film.frame(game.round()).unwrap();
        assert_eq!(frame.world.features, game.world().features, "round {}", game.round());
        for (shown, agent) in frame.agents.iter().zip(game.agents()) {
            assert_eq!((shown.at, shown.energy), (agent.at, agent.energy));
            assert_eq!((&shown.badges, &shown.status), (&agent.badges, &agent.status));
        }
        assert_eq!(frame.teams[0].score, game.score(TeamId(1)));
    }
    let hunters = |round: usize| places(&games[round], "hunter").len();
    assert_eq!(([2, 3, 12].map(hunters), games[12].score(TeamId(1))), ([1, 2, 1], 1));
}

#[test]
fn a_dropped_in_hunter_verifies_and_a_forged_one_does_not() {
    let mut kernel = Kernel::new();
    record(&mut kernel);
    let lines = unzipped(&kernel.replay());
    assert_eq!(verify(&zipped(&lines)).unwrap().outcome.rounds, 12);
    let honest = r#""interventions":[{"type":"hunter","at":[1,3]}]"#;
    assert!(lines.contains(honest));
    for forged in [
        "",
        r#"{"type":"hunter","at":[1,2]}"#,
        r#"{"type":"hunter","at":[1,3],"health":1}"#,
        r#"{"type":"hunter","at":[1,3]},{"type":"hunter","at":[1,4]}"#,
        r#"{"type":"hunter","at":[1,3]},{"type":"hunter","at":[9,9]}"#,
        r#"{"type":"goal","at":[1,3]}"#,
    ] {
        let altered = lines.replace(honest, &format!(r#""interventions":[{forged}]"#));
        assert!(matches!(verify(&zipped(altered)), Err(Refusal::Disagrees(_))), "{forged}");
    }
}
