//! Three faults, each planted in the greedy team.

use ares_protocol::json::Reply;
use ares_protocol::{Action, ActionResult, Briefing, GridKind, Layer, TeamId, Turn, Welcome};
use ares_studio::arena;
use ares_studio::contender::Showing;
use ares_studio::hunt::{Hunt, Trial};
use ares_teams::{Agent, Recruit, recruit};
use ares_wid::rules::Rules;
use ares_wid::world::World;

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
    recruit("greedy").unwrap()(welcome, briefing, seed)
}

fn hunt(team: Recruit, tries: u32) -> Option<Trial> {
    let mut rules = Rules::default();
    (rules.game.agents, rules.game.rounds) = (2, 60);
    let play = |who, world: &World| {
        let score = arena::play(world, &rules, world.seed.unwrap(), who).score(TeamId(1));
        Ok(Showing { score, agents_dead: 0, failure: None })
    };
    let hunt = Hunt {
        team: &|world| play(team, world),
        baseline: &|world| play(greedy, world),
        seed: 1,
        tries,
        max_lift: 2,
    };
    let smallest = hunt.shrink(&hunt.find().unwrap()?).unwrap();
    assert!(
        smallest.world.rows() <= 6 && smallest.world.cols() <= 6,
        "{}",
        smallest.world.to_toml()
    );
    assert!(2 * smallest.team.score <= smallest.baseline.score && smallest.baseline.score > 0);
    Some(smallest)
}

fn layers(trial: &Trial) -> Vec<Layer> {
    trial.world.grids().flat_map(|(_, grid)| grid.layers()).collect()
}

#[test]
fn a_team_that_forgets_groups() {
    let balks: Recruit = |welcome, briefing, seed| {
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
    let balks: Recruit = |welcome, briefing, seed| {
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
    let blind: Recruit = |welcome, briefing, seed| {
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
