use ares_teams::AgentFactory;
use ares_wid::GameSpec;
use ares_wid::game::Game;
use ares_wid::rules::Rules;
use ares_wid::world::World;

/// The game of one team, as it ended.
pub fn play_alone(world: &World, rules: &Rules, seed: u64, team: AgentFactory) -> Game {
    ares_runner::in_process::play(&GameSpec::unnamed(world, rules, seed), "team", team)
        .game()
        .clone()
}
