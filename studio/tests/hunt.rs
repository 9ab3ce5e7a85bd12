//! Three faults, each planted in the greedy team.

use crate::common::play_alone;
use ares_files::load;
use ares_protocol::json::Reply;
use ares_protocol::{Action, ActionResult, Briefing, GridKind, Layer, TeamId, Turn, Welcome};
use ares_studio::hunt::Performance;
use ares_studio::hunt::{Hunt, Trial};
use ares_teams::{Agent, AgentFactory, factory};
use ares_wid::rules::Rules;
use ares_wid::world::{ParsedWorld, World};

/// Passes on the greedy agent's replies, unless `balks` at what it stands on and means to do.
struct Faulty {
    sound: Box<dyn Agent>,
    top: Option<Layer>,
    balks: fn(Option<Layer>, Action) -> bool,
}

impl Agent for Faulty {
    fn turn(&mut self, turn: &Turn) -> Reply {
        if let Some(ActionResult::Move(seen) | ActionResult::Dig(seen) | ActionResult::Save(seen)) =
            &turn.result
        {
            self.top = seen.here.top.map(|top| top.layer);
        }
        let mut reply = self.sound.turn(turn);
        reply.action.take_if(|action| (self.balks)(self.top, action.clone()));
        reply
    }
}

fn greedy(welcome: &Welcome, briefing: &Briefing, seed: u64) -> Box<dyn Agent> {
    factory("greedy").unwrap()(welcome, briefing, seed)
}

fn hunt(team: AgentFactory, tries: u32) -> Option<Trial> {
    let mut rules = Rules::default();
    (rules.game.agents, rules.game.rounds) = (2, 60);
    let play = |who, world: &World| {
        let score = play_alone(world, &rules, world.seed.unwrap(), who).score(TeamId(1));
        Ok(Performance { score, agents_dead: 0, failure: None })
    };
    let hunt = Hunt {
        team: &|world| play(team, world),
        baseline: &|world| play(greedy, world),
        seed: 1,
        tries,
        rules: &rules,
        options: &ares_runner::RunOptions::quiet(),
    };
    let smallest = hunt.shrink(&hunt.find().unwrap()?).unwrap();
    assert!(
        smallest.world.rows() <= 6 && smallest.world.cols() <= 6,
        "{}",
        smallest.world.to_toml()
    );
    assert!(2 * smallest.team.score <= smallest.baseline.score && smallest.baseline.score > 0);
    assert!(!smallest.world.to_toml().contains("serial"), "{}", smallest.world.to_toml());
    Some(smallest)
}

fn layers(trial: &Trial) -> Vec<Layer> {
    trial.world.grids().flat_map(|(_, grid)| grid.layers()).collect()
}

#[test]
fn a_team_that_forgets_groups() {
    let balks: AgentFactory = |welcome, briefing, seed| {
        Box::new(Faulty {
            sound: greedy(welcome, briefing, seed),
            top: None,
            balks: |top, action| matches!((top, action), (Some(Layer::Group { .. }), Action::Save)),
        })
    };
    assert!(matches!(layers(&hunt(balks, 200).unwrap())[..], [Layer::Group { .. }]));
}

#[test]
fn a_team_that_digs_only_light_rubble() {
    let balks: AgentFactory = |welcome, briefing, seed| {
        Box::new(Faulty {
            sound: greedy(welcome, briefing, seed),
            top: None,
            balks: |top, action| {
                matches!((top, action), (Some(Layer::Rubble { agents: 2.., .. }), Action::Dig))
            },
        })
    };
    assert!(matches!(
        layers(&hunt(balks, 200).unwrap())[..],
        [Layer::Rubble { agents: 2, .. }, Layer::Survivor { .. }]
    ));
}

/// Reads `ON_FIRE` neither on its map nor in its results.
struct FireBlind(Box<dyn Agent>);

fn overlook_fire(kind: &mut GridKind) {
    if *kind == GridKind::Fire {
        *kind = GridKind::Normal;
    }
}

impl Agent for FireBlind {
    fn turn(&mut self, turn: &Turn) -> Reply {
        let mut turn = turn.clone();
        if let Some(ActionResult::Move(seen) | ActionResult::Dig(seen) | ActionResult::Save(seen)) =
            &mut turn.result
        {
            seen.around.iter_mut().for_each(|grid| overlook_fire(&mut grid.kind));
        }
        self.0.turn(&turn)
    }
}

#[test]
fn a_team_that_overlooks_fire() {
    let blind: AgentFactory = |welcome, briefing, seed| {
        let mut briefing = briefing.clone();
        briefing.map.grids.iter_mut().for_each(|grid| overlook_fire(&mut grid.kind));
        Box::new(FireBlind(greedy(welcome, &briefing, seed)))
    };
    assert!(hunt(blind, 200).unwrap().world.grids().any(|(_, grid)| grid.kind == GridKind::Fire));
}

#[test]
fn a_sound_team_is_not_accused() {
    assert!(hunt(greedy, 20).is_none());
}

/// Stands in for a team that crashes on seeing a feature of this kind.
fn hunt_for_feature(preset: &str, kind: &str) -> World {
    let rules = load::rules(preset.as_ref()).unwrap();
    let crash = serde_json::json!({ "kind": "crashed", "cause": "crashed", "stderr": [], "stage": "playing" });
    let play = |world: &World| {
        // The world that a hunt finds is read from its file.
        ParsedWorld::from_bytes("tried", world.to_toml().as_bytes()).unwrap();
        let failure =
            world.features.has(kind).then(|| serde_json::from_value(crash.clone()).unwrap());
        Ok(Performance { score: 0, agents_dead: 0, failure })
    };
    let hunt = Hunt {
        team: &play,
        baseline: &play,
        seed: 1,
        tries: 40,
        rules: &rules,
        options: &ares_runner::RunOptions::quiet(),
    };
    hunt.shrink(&hunt.find().unwrap().unwrap()).unwrap().world
}

#[test]
fn under_a_rule_family_a_fault_shrinks_to_its_one_feature() {
    for (preset, kind) in [("firestorm", "hydrant"), ("robocup", "blockade"), ("dungeon", "door")] {
        let world = hunt_for_feature(preset, kind);
        let left = Vec::from_iter(world.features.iter().map(|(_, feature)| &*feature.name));
        assert_eq!(left, [kind]);
        assert!(world.rows() * world.cols() <= 2, "{}", world.to_toml());
    }
}
