//! Uses every call of the rule families, and logs all that it learns. See families.rs.

use ares::{Direction, Fact, Grid, Kind, Location, Map, Turn, Value};

const KINDS: [&str; 8] =
    ["blaze", "smoke", "doused", "blockade", "hunter", "door", "goal", "refuge"];
const FIRE: Location = Location { row: 3, col: 0 };
const BLOCKADE: Location = Location { row: 1, col: 3 };
const HUNTER: Location = Location { row: 2, col: 2 };

fn places(path: impl IntoIterator<Item = Location>) -> String {
    Vec::from_iter(path.into_iter().map(|at| format!("({},{})", at.row, at.col))).concat()
}

fn described<'a>(facts: impl IntoIterator<Item = &'a Fact>) -> String {
    let one = |fact: &Fact| {
        let pairs = fact.values.keys().map(|key| match fact.number(key) {
            Some(number) => format!(" {key}={number}"),
            None => format!(" {key}={}", fact.word(key).unwrap()),
        });
        format!("[{}{}{}]", fact.name, places(fact.at), String::from_iter(pairs))
    };
    facts.into_iter().map(one).collect()
}

fn report(turn: &Turn, map: &Map) {
    let say = |topic: &str, text: &str| println!("> {} {topic} {text}", turn.round);
    say("result", if turn.result.is_some() { "some" } else { "none" });
    say("refused", turn.refused().unwrap_or("no"));
    say("water", &turn.water().to_string());
    say("carrying", &u8::from(turn.carrying()).to_string());
    say("calls", &places(turn.calls()));
    let damage = turn.badge("arms").unwrap().number("damage").unwrap();
    say("badges", &format!("{damage} {}", turn.badge("role").unwrap().word("name").unwrap()));
    say("facts", &described(&turn.facts));
    say("burning", &places(map.iter().filter(|grid| grid.kind == Kind::Fire).map(|grid| grid.at)));
    say("shed", &described(map.features_at(Location { row: 3, col: 1 })));
    for kind in KINDS {
        let has = |grid: &Grid| map.feature(grid.at, kind).is_some();
        let path = map.cheapest_path(turn.at, has).map_or("none".to_owned(), places);
        let approach = map.cheapest_approach(turn.at, has).map_or("none".to_owned(), places);
        say(kind, &format!("{} path {path} approach {approach}", described(map.features(kind))));
    }
}

fn main() {
    let mut game = ares::connect();
    println!("> 0 role {} range {}", game.role().unwrap(), game.rules.number("fire.range"));
    println!("> 0 briefing {}", described(&game.facts));
    for role in ["ambulance", "brigade", "police", "centre"] {
        let agents = game.teammates(role).into_iter().map(|agent| format!(" {agent}"));
        println!("> 0 {role}{}", String::from_iter(agents));
    }
    let east = [("direction", Value::Word("east".to_owned())), ("pace", Value::Number(2))];
    while let Some(turn) = game.next_turn() {
        report(&turn, &game.map);
        match turn.round {
            1 => game.go(Direction::North),
            2 => game.extinguish(FIRE),
            3 => game.refill(),
            4 => game.load(),
            5 => game.command("move", None, &east),
            6 => game.unload(),
            7 => game.clear(BLOCKADE),
            8 => game.attack(HUNTER),
            9 => game.command("attack", Some(HUNTER), &[]),
            _ => game.go(Direction::East),
        }
    }
}
