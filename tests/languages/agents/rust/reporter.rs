//! Logs its costs, trades reports, and merges each line of reports.txt. See reports.rs.

use ares::{Direction, Location, Map};

fn say_each(topic: &str, map: &Map, figure: impl Fn(Location) -> Option<i64>) {
    let figures = map.iter().map(|grid| figure(grid.at).unwrap_or(-1).to_string());
    println!("> {topic} {}", Vec::from_iter(figures).join(" "));
}

fn main() {
    print!("a print before connecting");
    let mut game = ares::connect();
    let (map, start, input) = (&game.map, game.start, std::io::stdin().lines().count());
    println!("\n> start {},{} {} input {input}", start.row, start.col, game.start_energy);
    let (costs, distances) = (map.costs_from(start), map.distances_from(start));
    say_each("costs", map, |at| costs.get(&at).map(|&cost| cost as i64));
    say_each("distances", map, |at| distances.get(&at).map(|&moves| moves.into()));
    say_each("between", map, |at| map.cost_between(start, at));
    let places = [(0, 3), (-1, 0), (2, 3)].map(|(row, col)| Location { row, col });
    while let Some(turn) = game.next_turn() {
        for mail in &turn.mail {
            game.map.merge(&mail.text());
        }
        println!("> {} {}", turn.round, game.map.report(0));
        if turn.round == 1 {
            game.dig();
            game.go(Direction::StayPut);
        } else if turn.round == 2 {
            game.sleep();
            game.broadcast(game.map.report(turn.round) + "\0");
        } else if turn.round == 3 {
            game.observe(places[0]);
        } else if turn.round == 4 {
            println!("> chosen {}", game.map.report_on(&places));
            for line in std::fs::read_to_string("reports.txt").unwrap().lines() {
                println!("> merged {} {}", u8::from(game.map.merge(line)), game.map.report(0));
            }
        }
    }
}
