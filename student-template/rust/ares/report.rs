//! Reports: what one agent has seen, as text for the others. The manual's sdk.md has the format.

use crate::{Grid, Kind, Layer, Location};

pub const START: &str = "map1:";
const KINDS: [(char, Kind); 4] =
    [('n', Kind::Normal), ('c', Kind::Charging), ('f', Kind::Fire), ('k', Kind::Killer)];

/// `None` for a cell that was never seen.
pub fn written(grid: &Grid) -> Option<String> {
    let mut text = listed("", &[grid.at.row, grid.at.col, grid.seen?]);
    text.push(KINDS.iter().find(|(_, kind)| *kind == grid.kind)?.0);
    text += &listed(if grid.has_exact_cost { "" } else { "~" }, &[grid.move_cost?]);
    text += &match grid.top {
        Some(Layer::Rubble { id, agents, energy }) => listed("r", &[id, agents as i32, energy]),
        Some(Layer::Group { id, count, energy }) => listed("g", &[id, count as i32, energy]),
        Some(Layer::Survivor { id, energy, damage, mass, mental }) => {
            listed("s", &[id, energy, damage, mass, mental])
        }
        None => String::new(),
    };
    if !grid.agents.is_empty() {
        text += &listed("a", &grid.agents);
    }
    text.extend(grid.signals.as_ref().map(|signals| listed("l", signals)));
    Some(text)
}

fn listed(letter: &str, numbers: &[i32]) -> String {
    letter.to_owned() + &Vec::from_iter(numbers.iter().map(i32::to_string)).join(",")
}

/// `None` if the text has another form.
pub fn read(text: &str) -> Option<Grid> {
    let mut rest = Rest(text);
    let [row, col, round] = rest.exactly()?;
    let (_, kind) = KINDS.into_iter().find(|&(letter, _)| rest.take(letter))?;
    let has_exact_cost = !rest.take('~');
    let [cost] = rest.exactly()?;
    let top = if rest.take('r') {
        let [id, agents, energy] = rest.exactly()?;
        Some(Layer::Rubble { id, agents: agents as usize, energy })
    } else if rest.take('g') {
        let [id, count, energy] = rest.exactly()?;
        Some(Layer::Group { id, count: count as usize, energy })
    } else if rest.take('s') {
        let [id, energy, damage, mass, mental] = rest.exactly()?;
        Some(Layer::Survivor { id, energy, damage, mass, mental })
    } else {
        None
    };
    let agents = if rest.take('a') { rest.numbers()? } else { Vec::new() };
    let signals = match rest.take('l') {
        true if rest.0.is_empty() => Some(Vec::new()),
        true => Some(rest.numbers()?),
        false => None,
    };
    (rest.0.is_empty() && round > 0).then_some(Grid {
        at: Location { row, col },
        kind,
        move_cost: Some(cost),
        survivors: 0,
        seen: Some(round),
        top,
        agents,
        signals,
        has_exact_cost,
    })
}

/// What is still to be read of a cell's text.
struct Rest<'a>(&'a str);

impl Rest<'_> {
    fn take(&mut self, letter: char) -> bool {
        self.0.strip_prefix(letter).map(|rest| self.0 = rest).is_some()
    }

    /// One or more, with commas between them.
    fn numbers(&mut self) -> Option<Vec<i32>> {
        let end = self.0.find(|it: char| !it.is_ascii_digit() && it != ',').unwrap_or(self.0.len());
        let (list, rest) = self.0.split_at(end);
        self.0 = rest;
        list.split(',').map(|digits| digits.parse().ok().filter(|_| digits.len() <= 10)).collect()
    }

    fn exactly<const COUNT: usize>(&mut self) -> Option<[i32; COUNT]> {
        self.numbers()?.try_into().ok()
    }
}
