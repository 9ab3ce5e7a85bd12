//! Reads the lines that rule families add to a briefing or a turn.

use ares_protocol::{Fact, Location, Map, Turn};

/// Where the features of these kinds are.
pub fn places<'a>(facts: &'a [Fact], kinds: &'a [&str]) -> impl Iterator<Item = Location> {
    facts.iter().filter(|fact| kinds.contains(&&*fact.name)).filter_map(|fact| fact.at)
}

/// A figure on one of the agent's own badges, or 0 if it has none.
pub fn badge(turn: &Turn, name: &str, key: &str) -> u32 {
    let badge = turn.facts.iter().find(|fact| fact.name == name);
    badge.and_then(|badge| badge.number(key)).unwrap_or(0)
}

/// The kinds of feature that block, each with whether it is fixed.
pub fn obstacles(map: &Map) -> impl Iterator<Item = (&str, bool)> {
    let blocking = legend(map).filter(|kind| kind.number("blocks") == Some(1));
    blocking.filter_map(|kind| Some((kind.word("kind")?, kind.number("fixed") == Some(1))))
}

/// Whether fire spreads and goes out in this game.
pub fn fire_changes(map: &Map) -> bool {
    legend(map).any(|kind| kind.word("kind") == Some("blaze"))
}

fn legend(map: &Map) -> impl Iterator<Item = &Fact> {
    map.facts.iter().filter(|fact| fact.name == "feature")
}
