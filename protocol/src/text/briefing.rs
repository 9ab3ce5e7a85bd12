//! The briefing file: one fact to a line.

use std::collections::BTreeMap;

use nom::Parser;
use nom::bytes::complete::is_not;
use nom::combinator::{opt, rest};

use super::{fact, ids};
use crate::syntax::{
    Parsed, SyntaxError, bracketed, coordinate, energy, first, location, number, one_of,
    rest_as_text, then, token, whole, word,
};
use crate::words::put;
use crate::{Briefing, GridKind, Map, MapGrid, RuleValue};

pub(crate) fn write_briefing(Briefing { rules, team, map }: &Briefing) -> Vec<u8> {
    let mut file = Vec::new();
    let out = &mut file;
    put!(out; "SIZE ( ROWS ", map.rows, " , COLS ", map.cols, " )\n");
    for (key, value) in rules {
        put!(out; "RULE ( KEY ", key.as_str(), " , VALUE ", value.to_string().as_str(), " )\n");
    }
    put!(out; "TEAM ( ");
    for id in team {
        put!(out; "ID ", id.0, " , ");
    }
    put!(out; ")\n");
    for (at, grid) in map.located() {
        put!(out; "GRID ( ROW ", at.row, " , COL ", at.col, " , KIND ", grid.kind.word());
        if let Some(cost) = grid.move_cost {
            put!(out; " , MV_COST ", cost);
        }
        put!(out; " , SURVIVORS ", grid.survivors, " )\n");
    }
    for line in &map.facts {
        fact::write(line, out);
        out.push(b'\n');
    }
    file
}

pub fn read_briefing(file: &[u8]) -> Result<Briefing, SyntaxError> {
    let map = Map { rows: 0, cols: 0, grids: Vec::new(), facts: Vec::new() };
    let mut briefing = Briefing { rules: BTreeMap::new(), team: Vec::new(), map };
    for line in file.split(|&byte| byte == b'\n').filter(|line| !line.trim_ascii().is_empty()) {
        let (name, inside) = whole(line, (word, rest))?;
        match name.to_ascii_uppercase().as_slice() {
            b"SIZE" => {
                let size = bracketed((first("ROWS", coordinate), then("COLS", coordinate)));
                (briefing.map.rows, briefing.map.cols) = whole(inside, size)?;
            }
            b"RULE" => briefing.rules.extend([whole(inside, bracketed(rule))?]),
            b"TEAM" => briefing.team = whole(inside, ids)?,
            b"GRID" => briefing.map.grids.push(whole(inside, bracketed(grid))?),
            _ => briefing.map.facts.extend(whole(line, fact::fact)),
        }
    }
    Ok(briefing)
}

fn rule(input: &[u8]) -> Parsed<'_, (String, RuleValue)> {
    (first("KEY", token("a rule's key", is_not(" ,"))), then("VALUE", rest_as_text))
        .map(|(key, value)| (String::from_utf8_lossy(key).into(), RuleValue::from_bare(&value)))
        .parse(input)
}

fn grid(input: &[u8]) -> Parsed<'_, MapGrid> {
    let kind = one_of("a kind of grid", GridKind::ALL.into_iter().map(|kind| (kind.word(), kind)));
    let cost = opt(then("MV_COST", energy));
    (location(["ROW", "COL"]), then("KIND", kind), cost, then("SURVIVORS", number))
        .map(|(_, kind, move_cost, survivors)| MapGrid { kind, move_cost, survivors })
        .parse(input)
}
