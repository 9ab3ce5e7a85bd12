//! Under the default rules, a good team needs search, recharging and haste, all three.

use crate::common::play_alone;
use ares_grader::scoring::statistics::{Stratum, estimate};
use ares_protocol::json::Reply;
use ares_protocol::{Briefing, TeamId, Turn, Welcome};
use ares_teams::{Agent, AgentFactory, factory};
use ares_wid::generator::of_kind;
use ares_wid::rules::Rules;

const WORLDS: u64 = 12;

fn good(welcome: &Welcome, briefing: &Briefing, seed: u64) -> Box<dyn Agent> {
    factory("market").unwrap()(welcome, briefing, seed)
}

/// Sits out the first 50 rounds. It gets 50 more at the end, so only the survivors' weakening tells.
struct Late(Box<dyn Agent>);

impl Agent for Late {
    fn turn(&mut self, turn: &Turn) -> Reply {
        if turn.round <= 50 { Reply::default() } else { self.0.turn(turn) }
    }
}

fn shares(team: AgentFactory, rules: &Rules) -> Vec<f64> {
    let share = |seed| {
        let world = of_kind("town", seed, &Default::default()).unwrap();
        play_alone(&world, rules, seed, team).score(TeamId(1)) as f64
            / world.census().people() as f64
    };
    (1..=WORLDS).map(share).collect()
}

#[test]
fn each_ability_is_worth_a_clear_part_of_the_score() {
    let usual = Rules::default();
    let (mut no_recharging, mut longer) = (usual.clone(), usual.clone());
    no_recharging.assign("energy.charge=0").unwrap();
    longer.game.rounds += 50;
    let aimless: AgentFactory = |welcome, briefing, seed| {
        let mut briefing = briefing.clone();
        briefing.map.grids.iter_mut().for_each(|grid| grid.survivors = 100);
        good(welcome, &briefing, seed)
    };
    let late: AgentFactory =
        |welcome, briefing, seed| Box::new(Late(good(welcome, briefing, seed)));

    let whole = shares(good, &usual);
    for (ability, without) in [
        ("search", shares(aimless, &usual)),
        ("recharging", shares(good, &no_recharging)),
        ("haste", shares(late, &longer)),
    ] {
        let loss = estimate(&[Stratum {
            weight: 1.0,
            values: whole.iter().zip(&without).map(|(with, without)| with - without).collect(),
        }]);
        println!("{ability}: {:.1} ± {:.1}", 100.0 * loss.mean, 100.0 * loss.margin.unwrap());
        assert!(loss.mean > loss.margin.unwrap(), "{ability}: {loss:?}");
    }
}
