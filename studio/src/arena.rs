//! Plays a built-in team in this process. It is told just what the kernel would tell it.

use ares_protocol::{AgentId, Briefing};
use ares_teams::Recruit;
use ares_wid::game::{Game, Orders};
use ares_wid::rules::Rules;
use ares_wid::world::World;

/// Returns the game as it ended.
pub fn play(world: &World, rules: &Rules, seed: u64, recruit: Recruit) -> Game {
    let mut rules = rules.clone();
    world.adapt(&mut rules, None).expect("a world's own round limit was checked as it was read");
    let mut game = Game::new(world.clone(), rules.clone(), seed);
    let welcomes: Vec<_> = (0..rules.game.agents).map(|_| game.join("team")).collect();
    let team = game.roster().team_of(AgentId(1)).to_vec();
    let mut briefing = Briefing { rules: rules.by_key(), team, map: game.map_for(AgentId(1)) };
    let mut agents = Vec::new();
    for welcome in &welcomes {
        if !rules.briefing.shared {
            briefing.map = game.map_for(welcome.id);
        }
        agents.push(recruit(welcome, &briefing, ares_wid::agent_seed(seed, welcome.id).into()));
    }

    let mut turns: Vec<_> =
        welcomes.iter().map(|welcome| Some(game.next_turn(welcome.id))).collect();
    while game.ending().is_none() {
        let mut orders = vec![Orders::default(); agents.len()];
        for ((agent, turn), orders) in agents.iter_mut().zip(&turns).zip(&mut orders) {
            let Some(reply) = turn.as_ref().map(|turn| agent.turn(turn)) else { continue };
            for message in reply.messages {
                orders.send(message, &rules.communication);
            }
            if let Some(action) = reply.action {
                orders.act(action, &rules.communication);
            }
        }
        turns = game.play(&orders).turns;
    }
    game
}
