//! Plays the agents' itineraries in the real game.

use std::collections::VecDeque;

use ares_protocol::{Action, TeamId};
use ares_wid::game::{Agent, Game};

use super::Plan;
use super::routes::Routes;
use super::schedule::Step;
use crate::ceiling::start::GameStart;

pub fn play(start: &GameStart, routes: &Routes, itineraries: Vec<Vec<Step>>) -> Plan {
    let mut game = start.game.clone();
    let mut plan = Plan { score: 0, actions: Vec::new(), agents: itineraries.len() };
    let mut itineraries: Vec<_> = itineraries.into_iter().map(VecDeque::from).collect();
    while game.ending().is_none() {
        if itineraries.iter().any(|steps| !steps.is_empty()) {
            let agents = game.agents().iter().zip(&mut itineraries);
            plan.actions.push(
                agents.map(|(agent, steps)| next_action(&game, routes, agent, steps)).collect(),
            );
        } else if game.rules().score.agent_alive == 0 {
            // Sleeping to the end cannot change the score.
            break;
        }
        game.play(&plan.orders(game.round() + 1));
    }
    Plan { score: game.score(TeamId(1)), ..plan }
}

fn next_action(game: &Game, routes: &Routes, agent: &Agent, steps: &mut VecDeque<Step>) -> Action {
    let (world, now) = (game.world(), i64::from(game.round()) + 1);
    while let Some(&step) = steps.front() {
        match step {
            Step::Walk { to, route } if agent.is_alive() && agent.at != routes.stops[to] => {
                let direction = routes.next_move(agent.at, to, route);
                let cost = world[agent.at.step(direction)].move_cost + game.rules().energy.upkeep;
                return if agent.energy > cost {
                    Action::Move { direction }
                } else {
                    Action::Sleep
                };
            }
            Step::Act { round, action } if agent.is_alive() && round >= now => {
                return if round == now { action.clone() } else { Action::Sleep };
            }
            _ => steps.pop_front(),
        };
    }
    Action::Sleep
}
