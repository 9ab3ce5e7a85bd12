//! A stub for the path assignment. It walks straight at the survivor. Teach it to find a way!

use ares::{Game, Kind, Location};

/// The places to enter on the way from `start` to `goal`. Write your search here.
///
/// This straight line takes no account of costs, and ends before the first deadly cell.
fn plan(game: &Game, start: Location, goal: Location) -> Vec<Location> {
    let mut path = Vec::new();
    let mut at = start;
    while at != goal {
        at = at.step(at.towards(goal));
        if matches!(game.map[at].kind, Kind::Fire | Kind::Killer) {
            break;
        }
        path.push(at);
    }
    path
}

fn main() {
    let mut game = ares::connect();
    let goal = game.map.iter().max_by_key(|grid| grid.survivors).expect("a map has cells").at;
    while let Some(turn) = game.next_turn() {
        let path = plan(&game, turn.at, goal);
        if turn.at == goal {
            game.save();
        } else if let Some(&next) = path.first() {
            game.go(turn.at.towards(next));
            game.draw.line("plan.path", &path, "cyan"); // `ares view` shows it.
        } else {
            game.sleep();
        }
    }
}
