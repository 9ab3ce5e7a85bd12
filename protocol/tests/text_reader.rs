//! Reads what the kernel writes in the `text` dialect, as an agent would, to check the writer.

use std::collections::BTreeMap;

use ares_protocol::syntax::{
    Parsed, SyntaxError, boolean, bracketed, coordinate, first, list, literal, location, number,
    one_of, rest_as_text, then, token, whole, word,
};
use ares_protocol::text::{fact, ids, payload};
use ares_protocol::{
    ActionResult, Address, AgentId, Briefing, Direction, Energy, Fact, GridKind, GridView, Layer,
    Mail, Map, MapGrid, RuleValue, Surroundings, TopLayer, Welcome,
};
use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::is_not;
use nom::combinator::{opt, value};

/// One line from the kernel. Appendix A has no word for a killer grid, so one reads as normal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Line {
    Welcome { welcome: Welcome, file: String },
    Team(Vec<AgentId>),
    Result { energy: Energy, result: ActionResult },
    Mail(Mail),
    Fact(Fact),
    RoundStart,
    RoundEnd,
    Unknown,
    Death,
    Disconnect,
}

pub fn read_line(line: &[u8]) -> Result<Line, SyntaxError> {
    whole(line, any_line)
}

fn any_line(input: &[u8]) -> Parsed<'_, Line> {
    let (rest, name) = word(input)?;
    let with_surroundings = |kind: fn(Surroundings) -> ActionResult| {
        bracketed((first("ENG_LEV", energy), surroundings))
            .map(|(energy, seen)| Line::Result { energy, result: kind(seen) })
            .parse(rest)
    };
    match name.to_ascii_uppercase().as_slice() {
        b"ROUND_START" => Ok((rest, Line::RoundStart)),
        b"ROUND_END" => Ok((rest, Line::RoundEnd)),
        b"UNKNOWN" => Ok((rest, Line::Unknown)),
        b"DEATH_CARD" => Ok((rest, Line::Death)),
        b"DISCONNECT" => Ok((rest, Line::Disconnect)),
        b"TEAM" => ids.map(Line::Team).parse(rest),
        b"CONNECT_OK" => bracketed(welcome).parse(rest),
        b"FWD_MESSAGE" => bracketed(mail).map(Line::Mail).parse(rest),
        b"MOVE_RESULT" => with_surroundings(ActionResult::Move),
        b"TEAM_DIG_RESULT" => with_surroundings(ActionResult::Dig),
        b"SAVE_SURV_RESULT" => with_surroundings(ActionResult::Save),
        b"SLEEP_RESULT" => bracketed((first("RESULT", boolean), then("CH_ENG", energy)))
            .map(|(charged, energy)| Line::Result {
                energy,
                result: ActionResult::Sleep { charged },
            })
            .parse(rest),
        b"OBSERVE_RESULT" => {
            bracketed((first("ENG_LEV", energy), then("GRID_INFO", grid), signals))
                .map(|(energy, grid, signals)| Line::Result {
                    energy,
                    result: ActionResult::Observe { grid, signals },
                })
                .parse(rest)
        }
        _ => fact.map(Line::Fact).parse(input),
    }
}

fn welcome(input: &[u8]) -> Parsed<'_, Line> {
    let at = then("LOC", bracketed(location(["ROW", "COL"])));
    (first("ID", number).map(AgentId), then("ENG_LEV", energy), at, then("FILE", rest_as_text))
        .map(|(id, energy, at, file)| Line::Welcome { welcome: Welcome { id, energy, at }, file })
        .parse(input)
}

fn mail(input: &[u8]) -> Parsed<'_, Mail> {
    let from = first("IDFrom", number).map(AgentId);
    let to = then("IDS", ids).map(|ids| ids.into_iter().map(Address::Agent).collect());
    (from, then("MsgSize", number), then("NUM_TO", number), to, payload)
        .map(|(from, _, _, to, payload)| Mail { from, to, payload })
        .parse(input)
}

fn surroundings(input: &[u8]) -> Parsed<'_, Surroundings> {
    let (mut input, (here, signals)) =
        (then("CURR_GRID", bracketed(grid_on_map)), signals).parse(input)?;
    let mut around = Vec::new();
    for direction in Direction::AROUND {
        let (rest, neighbour) = then(direction.word(), grid).parse(input)?;
        around.extend(neighbour);
        input = rest;
    }
    Ok((input, Surroundings { here, signals, around }))
}

fn signals(input: &[u8]) -> Parsed<'_, Vec<Energy>> {
    (then("NUM_SIG", number), then("LIFE_SIG", list(energy))).map(|(_, all)| all).parse(input)
}

fn grid(input: &[u8]) -> Parsed<'_, Option<GridView>> {
    bracketed(alt((value(None, literal("NO_GRID")), grid_on_map.map(Some)))).parse(input)
}

fn grid_on_map(input: &[u8]) -> Parsed<'_, GridView> {
    let kinds = [("NORMAL_GRID", GridKind::Normal), ("CHARGING_GRID", GridKind::Charging)];
    let info = bracketed((
        location(["ROW_ID", "COL_ID"]),
        then("ON_FIRE", boolean),
        then("MV_COST", energy),
        then("NUM_AGT", number),
        then("ID_List", ids),
        then("TOP_LAYER", bracketed(top_layer)),
    ));
    (one_of("a kind of grid", kinds.into_iter()), info)
        .map(|(kind, (at, on_fire, move_cost, _, agents, top))| {
            let kind = if on_fire { GridKind::Fire } else { kind };
            GridView { at, kind, move_cost, agents, top }
        })
        .parse(input)
}

fn top_layer(input: &[u8]) -> Parsed<'_, Option<TopLayer>> {
    let rubble = (then("NUM_TO_RM", number), then("RM_ENG", energy))
        .map(|(agents, energy)| Layer::Rubble { agents, energy });
    let group = (then("NUM_SV", number), then("ENG_LV", energy))
        .map(|(count, energy)| Layer::Group { count, energy });
    let survivor =
        (then("ENG_LEV", energy), then("DMG_FAC", number), then("BDM", number), then("MS", number))
            .map(|(energy, damage, mass, mental)| Layer::Survivor { energy, damage, mass, mental });
    let layer = alt((
        first("RUBBLE", bracketed((first("ID", number), rubble))),
        first("SURVIVOR_GROUP", bracketed((first("ID", number), group))),
        first("SURVIVOR", bracketed((first("ID", number), survivor))),
    ));
    let layer = layer.map(|(id, layer)| Some(TopLayer { id, layer }));
    alt((value(None, literal("BOTTOM_LAYER")), layer)).parse(input)
}

pub fn read_briefing(file: &[u8]) -> Result<Briefing, SyntaxError> {
    let map = Map { rows: 0, cols: 0, grids: Vec::new(), facts: Vec::new() };
    let mut briefing = Briefing { rules: BTreeMap::new(), team: Vec::new(), map };
    for line in file.split(|&byte| byte == b'\n').filter(|line| !line.trim_ascii().is_empty()) {
        let (name, inside) = whole(line, (word, nom::combinator::rest))?;
        match name.to_ascii_uppercase().as_slice() {
            b"SIZE" => {
                let size = bracketed((first("ROWS", coordinate), then("COLS", coordinate)));
                (briefing.map.rows, briefing.map.cols) = whole(inside, size)?;
            }
            b"RULE" => briefing.rules.extend([whole(inside, bracketed(rule))?]),
            b"TEAM" => briefing.team = whole(inside, ids)?,
            b"GRID" => briefing.map.grids.push(whole(inside, bracketed(map_grid))?),
            _ => briefing.map.facts.extend(whole(line, fact)),
        }
    }
    Ok(briefing)
}

fn rule(input: &[u8]) -> Parsed<'_, (String, RuleValue)> {
    (first("KEY", token("a rule's key", is_not(" ,"))), then("VALUE", rest_as_text))
        .map(|(key, value)| (String::from_utf8_lossy(key).into(), RuleValue::from_bare(&value)))
        .parse(input)
}

fn map_grid(input: &[u8]) -> Parsed<'_, MapGrid> {
    let kind = one_of("a kind of grid", GridKind::ALL.into_iter().map(|kind| (kind.word(), kind)));
    let cost = opt(then("MV_COST", energy));
    (location(["ROW", "COL"]), then("KIND", kind), cost, then("SURVIVORS", number))
        .map(|(_, kind, move_cost, survivors)| MapGrid { kind, move_cost, survivors })
        .parse(input)
}

fn energy(input: &[u8]) -> Parsed<'_, Energy> {
    number.map(Energy).parse(input)
}
