//! The six reference teams, played in this process.

use std::cell::Cell;

use crate::common::play_alone;
use ares_protocol::json::Reply;
use ares_protocol::{
    Action, AgentId, Briefing, Energy, GridKind, Layer, Location, Mail, TeamId, Turn, Welcome,
};
use ares_teams::{Agent, AgentFactory};
use ares_wid::game::Game;
use ares_wid::generator::{Recipe, generate, of_kind};
use ares_wid::rules::Rules;
use ares_wid::world::{Stacked, Start, World};

const TEAMS: [&str; 6] =
    ["super-agent", "selected-info", "blackboard", "master-slave", "negotiation", "market"];

fn factory(team: &str) -> AgentFactory {
    ares_teams::factory(team).unwrap()
}

fn rules(settings: &str) -> Rules {
    let mut rules = Rules::default();
    settings.split_whitespace().for_each(|setting| rules.assign(setting).unwrap());
    rules
}

fn play(team: &str, world: &World, settings: &str) -> Game {
    play_alone(world, &rules(settings), 1, factory(team))
}

fn saved(game: &Game) -> u64 {
    game.saved_by(TeamId(1)).alive
}

fn town(side: i32, seed: u64) -> World {
    generate(&Recipe { rows: side, cols: side, seed, ..Recipe::default() }).unwrap()
}

/// An agent in each of three corners. Beside each lie four people, under rubble for `lift` agents.
fn corners(lift: u32) -> World {
    let mut world = World::blank(7, 7).unwrap();
    let places = [((0, 0), (1, 1)), ((0, 6), (1, 5)), ((6, 0), (5, 1))];
    for (number, (start, site)) in (1..).zip(places) {
        world.starts.push(Start { agent: Some(number), ..Start::open(start.into()) });
        let people = Layer::Group { count: 4, energy: Energy(2000) };
        let rubble = Layer::Rubble { agents: lift, energy: Energy(5) };
        world[Location::from(site)].stack =
            [people, rubble].map(|layer| Stacked { layer, serial: number }).into();
    }
    world
}

#[test]
fn each_beats_greedy() {
    let towns = [201, 202, 203, 204].map(|seed| town(16, seed));
    let total = |team| towns.iter().map(|town| saved(&play(team, town, ""))).sum::<u64>();
    let greedy = total("greedy");
    for team in TEAMS {
        let total = total(team);
        assert!(total > greedy, "{team} saves {total}, and greedy {greedy}");
    }
}

/// With `--nocapture`, it prints the table in `docs/strategies.md`.
#[test]
fn in_districts_five_gain_much_by_their_messages() {
    let talking = Rules::preset("teamwork").unwrap();
    let mut cut_off = talking.clone();
    cut_off.assign("communication.max_bytes=0").unwrap();
    let worlds =
        Vec::from_iter((1..=30).map(|seed| (of_kind("district", seed, &talking).unwrap(), seed)));
    let percent = |team, rules: &Rules| {
        let shares = worlds.iter().map(|(world, seed)| {
            let game = play_alone(world, rules, *seed, factory(team));
            100.0 * saved(&game) as f64 / world.census().people() as f64
        });
        shares.sum::<f64>() / worlds.len() as f64
    };
    let starter = percent("starter", &talking);
    println!("starter: {starter:.0}");
    for team in TEAMS {
        let (with, without) = (percent(team, &talking), percent(team, &cut_off));
        println!("{team}: {with:.0}, and {without:.0} with no messages");
        // The super-agent's idea is to say as little as it can.
        if team != "super-agent" {
            assert!(with > without + 15.0 && with > starter + 10.0, "{team}");
        }
    }
}

#[test]
fn each_gathers_for_heavy_rubble() {
    for team in TEAMS {
        for cost in ["action", "free"] {
            let settings = format!("game.agents=3 game.rounds=70 communication.cost={cost}");
            assert_eq!(saved(&play(team, &corners(3), &settings)), 12, "{team}, {cost}");
        }
    }
}

#[test]
fn each_does_without_a_teammate_that_dies_at_the_start() {
    let mut world = corners(2);
    for at in [(0, 0), (0, 1), (1, 0), (1, 1)].map(Location::from) {
        world[at].kind = GridKind::Killer;
        world[at].stack.clear();
    }
    for team in TEAMS {
        let game = play(team, &world, "game.agents=3 game.rounds=90");
        assert!(!game.agents()[0].is_alive());
        assert_eq!(saved(&game), 8, "{team}");
    }
}

#[test]
fn each_rescues_and_stays_alive_under_odd_rules() {
    let town = town(9, 205);
    for settings in [
        "energy.recharge=charging_grids energy.initial=60 energy.max=100",
        "energy.initial=10 energy.max=40 energy.upkeep=3",
        "briefing.shared=false briefing.distortion_percent=40",
        "briefing.survivors=chance briefing.move_costs=false score.dead=1",
        "communication.max_bytes=0",
        "game.agents=1",
        "game.agents=11 communication.cost=free",
    ] {
        for team in TEAMS {
            let game = play(team, &town, &format!("game.rounds=90 {settings}"));
            assert!(saved(&game) > 0, "{team} saves nobody under {settings}");
            assert!(game.agents().iter().all(|it| it.is_alive()), "{team} dies under {settings}");
        }
    }
}

thread_local! {
    static TEAM: Cell<&'static str> = const { Cell::new("") };
    static LETTERS: Cell<u32> = const { Cell::new(0) };
}

/// Counts an agent's letters. It also hands it rubbish from a teammate, and each of its own
/// letters back as if another team had sent it.
struct Tapped {
    agent: Box<dyn Agent>,
    junk: Vec<Mail>,
}

fn tapped(welcome: &Welcome, briefing: &Briefing, seed: u64) -> Box<dyn Agent> {
    let junk = vec![Mail { from: AgentId(1), to: vec![], payload: "[rubbish".into() }];
    Box::new(Tapped { agent: factory(TEAM.get())(welcome, briefing, seed), junk })
}

impl Agent for Tapped {
    fn turn(&mut self, turn: &Turn) -> Reply {
        let mail = [turn.mail.as_slice(), &self.junk].concat();
        let reply = self.agent.turn(&Turn { mail, ..turn.clone() });
        assert!(!matches!(reply.action, Some(Action::Observe { .. })));
        for message in &reply.messages {
            LETTERS.set(LETTERS.get() + 1);
            self.junk.truncate(1);
            self.junk.push(Mail {
                from: AgentId(99),
                to: vec![],
                payload: message.payload.clone(),
            });
        }
        reply
    }
}

#[test]
fn each_plays_its_own_game_whatever_other_teams_send() {
    let town = town(12, 206);
    let mut digests = Vec::new();
    for team in TEAMS {
        TEAM.set(team);
        let digest = play(team, &town, "").digest();
        assert_eq!(play_alone(&town, &rules(""), 1, tapped).digest(), digest, "{team}");
        assert!(!digests.contains(&digest), "{team} plays as another team does");
        digests.push(digest);
    }
}

#[test]
fn the_super_agent_says_only_where_it_starts_while_its_energy_lasts() {
    TEAM.set("super-agent");
    LETTERS.set(0);
    let settings = "game.agents=3 energy.initial=1000";
    assert_eq!(saved(&play_alone(&corners(3), &rules(settings), 1, tapped)), 12);
    assert_eq!(LETTERS.get(), 3);
}
