//! The manual's worked example. It is registered in this crate's own tests alone.

use ares_protocol::{AgentId, Command, Fact, Location, text};

use crate::game::{Game, Orders};
use crate::rules::Rules;
use crate::world::ParsedWorld;

#[test]
fn the_manual_shows_the_example_whole() {
    let page = include_str!("../../../docs/maintaining.md");
    assert!(page.contains(&format!("```rust\n{}```", include_str!("aftershocks.rs"))));
}

#[test]
fn the_example_plays_with_no_other_change() {
    let survivor = "layers = [{ kind = 'survivor', energy = 100 }]";
    let stacks = (0..3).map(|col| format!("[[stack]]\nat = [0, {col}]\n{survivor}\n"));
    let file = "version = 1\nmap = '. . ^'\nstarts = [{ at = [0, 0] }]\n".to_owned();
    let world =
        ParsedWorld::from_bytes("w", (file + &String::from_iter(stacks)).as_bytes()).unwrap();
    let mut rules = Rules::default();
    assert!(world.advice(&rules)[0].cause.ends_with("at (0,2); turn the aftershocks rules on"));
    rules.assign("aftershocks.percent=100").unwrap();
    let Ok(Command::Act(action)) = text::read_command(b"SHORE_UP", &rules.forms()) else {
        panic!("the command is not read")
    };
    let orders = [Orders { action: Some(action), ..Orders::default() }];
    let mut game = Game::new(world.world, rules, 1);
    game.join("red");
    let prop = |col| Fact::placed("prop", Location::new(0, col));
    assert_eq!(game.map_for(AgentId(1)).facts.last(), Some(&prop(2)));

    let mut told = || game.play(&orders).turns.remove(0).unwrap().facts;
    assert_eq!(told(), [Fact::new("done").with("energy", 298), prop(0), prop(2)]);
    assert_eq!(told()[0].word("why"), Some("already_shored_up"));
    let depths: Vec<_> = game.world().grids().map(|(_, grid)| grid.stack.len()).collect();
    assert_eq!((depths, game.buried().rubble), (vec![1, 3, 1], 2));
}
