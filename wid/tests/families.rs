//! What holds for every rule family, alone and with the others.

use std::collections::BTreeSet;

use ares_files::load;
use ares_protocol::{
    Action, Address, AgentId, Direction, Fact, GridKind, Location, Message, TeamId, text,
};
use ares_wid::families::Feature;
use ares_wid::film::Film;
use ares_wid::game::{Game, Orders};
use ares_wid::generator::{Recipe, generate_for};
use ares_wid::replay::TurnRecord;
use ares_wid::rules::{FAMILIES, Rules};
use ares_wid::world::{ParsedWorld, symbol};
use ares_wid::{GameSpec, Session};

use crate::scene::{Scene, changed, world};

const SWITCHES: [&str; 3] = ["fire.spread=physical", "roles.on=true", "dungeon.on=true"];

/// Each family on or off, but not all off.
fn combinations() -> impl Iterator<Item = Rules> {
    (1..8).map(|bits: usize| {
        let on = SWITCHES.iter().enumerate().filter(|(bit, _)| bits >> bit & 1 == 1);
        let few = "roles.ambulances=2 roles.brigades=1 roles.police=1 roles.centres=1";
        let rules = changed(Rules::default(), &format!("communication.cost=free {few}"));
        on.fold(rules, |rules, (_, switch)| changed(rules, switch))
    })
}

/// Mostly walks, and otherwise does anything that the rules let it say.
fn reckless(game: &Game, agent: usize) -> Orders {
    let roll = ares_wid::agent_seed(game.round().into(), AgentId::from_index(agent)) as usize;
    let (direction, forms) = (Direction::AROUND[roll % 8], game.rules().forms());
    let form = forms[roll / 8 % forms.len()];
    let aim = game.agents()[agent].at.step(direction);
    let action = match roll / 64 % 8 {
        0 => Action::Dig,
        1 => Action::Save,
        2 | 3 => Fact { at: form.placed.then_some(aim), ..Fact::new(form.name) }.into(),
        _ => Action::Move { direction },
    };
    let to = (1..=roll as u32 % 3).map(|id| Address::Agent(AgentId(id))).collect();
    Orders {
        action: Some(action),
        messages: vec![Message { to, payload: "hi".into() }],
        ..Orders::default()
    }
}

#[test]
fn a_viewer_sees_what_happened_and_nobody_is_lost_under_every_combination() {
    for rules in combinations() {
        let recipe = Recipe { rows: 21, cols: 21, survivors: Some(60), ..Recipe::default() };
        let made = generate_for(&recipe, &rules).unwrap();
        assert_eq!(world(made.to_toml()).features, made.features);
        let mut ongoing = Session::recorded(GameSpec::unnamed(&made, &rules, 5), 0).unwrap();
        for team in [["red"; 5], ["blue"; 5]].concat() {
            ongoing.join(team);
        }
        let mut film = Film::begin(&serde_json::to_vec(ongoing.header()).unwrap()).unwrap();
        let (start, mut mail) = (film.frame(0).unwrap(), vec![Some(Vec::new()); 10]);
        assert_eq!(&start.world, ongoing.game().world());
        for (shown, agent) in start.agents.iter().zip(ongoing.game().agents()) {
            assert_eq!((shown.at, &shown.badges), (agent.at, &agent.badges));
        }
        for round in 1..=60 {
            let turn = |agent| TurnRecord {
                orders: reckless(ongoing.game(), agent),
                ..Default::default()
            };
            let played = ongoing.play((0..10).map(turn).collect(), Vec::new());
            film.push(&serde_json::to_vec(&played.record).unwrap()).unwrap();

            let (game, frame) = (ongoing.game(), film.frame(round).unwrap());
            assert_eq!(game.buried().people() + game.saved().alive + game.saved().dead, 60);
            assert_eq!(frame.world.features, game.world().features);
            for (at, grid) in game.world().grids() {
                let shown = &frame.world[at];
                assert!(shown.kind == grid.kind && shown.layers().eq(grid.layers()), "{at}");
            }
            for ((shown, agent), mail) in frame.agents.iter().zip(game.agents()).zip(mail) {
                assert_eq!((&shown.badges, &shown.status), (&agent.badges, &agent.status));
                assert!(shown.mail.iter().map(AsRef::as_ref).eq(&mail.unwrap_or_default()));
            }
            assert_eq!(frame.teams[1].score, game.score(TeamId(2)));
            mail = played.turns.into_iter().map(|turn| Some(turn?.mail)).collect();
        }
    }
}

#[test]
fn no_two_things_share_a_name_or_a_symbol() {
    let mut symbols = BTreeSet::from(GridKind::ALL.map(symbol));
    let mut names = BTreeSet::from(["done", "refused", "feature", "size", "rule", "team", "grid"]);
    for Feature { form, symbol, .. } in Feature::all() {
        assert!(symbols.insert(*symbol) && !symbol.is_lowercase(), "{symbol}");
        assert!(names.insert(form.name) && form.placed, "{form:?}");
        let reserved = ["kind", "type", "at", "row", "col"];
        assert!(form.keys.iter().all(|key| !reserved.contains(&key.name)), "{form:?}");
    }
    let mut verbs = BTreeSet::from(["move", "dig", "save", "sleep", "observe"]);
    for form in FAMILIES.iter().flat_map(|family| family.commands) {
        assert!(verbs.insert(form.name), "{form:?}");
        assert!(text::read_command(form.name.as_bytes(), &[]).is_err(), "{form:?}");
    }
}

#[test]
fn each_preset_turns_its_family_on_and_suits_its_world() {
    for family in FAMILIES {
        let rules = Rules::preset(family.preset).unwrap();
        assert_eq!(rules.leading_family().name, family.name);
        assert_eq!(load::world(family.world.as_ref()).unwrap().advice(&rules), []);
    }
    assert_eq!(Rules::default().families().count(), 0);
}

#[test]
fn features_of_a_family_that_is_off_change_nothing_and_get_a_warning() {
    let play = |map| Scene::draw(map).agents((0, 0), "red").round(&["MOVE(EAST)"]);
    let (walled, bare) = (play(". # G"), play(". . ."));
    assert_eq!((walled.game.digest(), walled.turn(1)), (bare.game.digest(), bare.turn(1)));
    let advice = world("version = 1\nmap = '. # G'").advice(&Rules::default());
    let expected = "these rules ignore the wall at (0,1); try the setting rules dungeon".to_owned();
    assert!(advice.contains(&(Some(Location::new(0, 1)), expected)), "{advice:?}");
}

#[test]
fn a_move_into_an_obstacle_is_refused_and_costs_an_action() {
    let scene = Scene::draw(". # .").cost((0, 1), 9).agents((0, 0), "red");
    let play = scene.rules("fire.spread=random").round(&["MOVE(EAST)"]);
    let verdict = Fact::new("refused").with("why", "blocked_by_wall").with("energy", 99);
    assert_eq!((play.seen(1).here.at, &play.turn(1).facts[0]), (Location::new(0, 0), &verdict));
}

#[test]
fn a_faulty_feature_names_its_line() {
    for (entry, cause) in [
        ("kind = 'dor', at = [0, 0]", "\"dor\" is no kind of feature; choose from"),
        ("kind = 'door', at = [0, 2]", "(0,2) is off the 1 x 2 map"),
        ("kind = 'door', at = [0, 0], lok = 1", "door takes lock, not lok"),
        ("kind = 'door', at = [0, 0], lock = 'a'", "lock is a whole number"),
        ("kind = 'door', at = [0, 0], lock = -1", "write a whole number"),
        ("kind = 'GOAL', at = [0, 1]", "goal at (0,1) is listed twice"),
    ] {
        let file = format!(
            "version = 1\nmap = '. .'\nfeatures = [\n{{ kind = 'goal', at = [0, 1] }},\n{{ {entry} }},\n]"
        );
        let problem = ParsedWorld::from_bytes("w", file.as_bytes()).unwrap_err();
        assert!(problem.line == Some(5) && problem.cause.starts_with(cause), "{problem}");
    }
}

#[test]
fn a_built_in_team_suits_only_rules_that_it_can_play() {
    let suited = |preset| {
        let teams = ["greedy", "market", "firefighters", "dispatch", "adventurers"];
        Vec::from_iter(teams.into_iter().filter(|it| Rules::preset(preset).unwrap().suit_team(it)))
    };
    assert_eq!(suited("ares-2002"), ["greedy", "market"]);
    assert_eq!(suited("firestorm"), ["greedy", "market", "firefighters"]);
    assert_eq!(suited("robocup"), ["dispatch"]);
}

#[test]
fn roles_decide_the_size_of_a_team() {
    let mut rules = changed(Rules::preset("robocup").unwrap(), "roles.police=0");
    assert_eq!(rules.game.agents, 18);
    let refusal = rules.assign("game.agents=5").unwrap_err();
    assert!(refusal.cause.starts_with("these rules make a team of 18"), "{refusal}");
}
