//! The kernel's lines.

use nom::Parser;
use nom::branch::alt;
use nom::combinator::value;

use super::{fact, ids, payload, write_payload};
use crate::syntax::{
    Parsed, SyntaxError, boolean, bracketed, energy, first, list, literal, location, number,
    one_of, rest_as_text, then, whole, word,
};
use crate::words::{APPENDIX_A, Writer, put};
use crate::{
    ActionResult, Address, AgentId, Context, Direction, Energy, Fact, GridKind, GridView, Layer,
    Mail, Notice, Surroundings, TopLayer, Welcome,
};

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

pub(crate) fn write_notice(notice: Notice<'_>, context: Context<'_>, out: &mut Vec<u8>) {
    let mut writer = Writer { words: &APPENDIX_A, context, out };
    match notice {
        Notice::Welcome { welcome, file, .. } => writer.welcome(welcome, file),
        Notice::Team(team) => {
            put!(writer.out; "TEAM ");
            writer.agents(team);
        }
        Notice::Turn(turn) => {
            if let Some(result) = &turn.result {
                writer.result(turn.energy, result);
                writer.out.push(b'\n');
            }
            for mail in &turn.mail {
                writer.mail_head(mail, mail.payload.0.len());
                write_payload(&mail.payload, writer.out);
                writer.out.push(b'\n');
            }
            for line in &turn.facts {
                fact::write(line, writer.out);
                writer.out.push(b'\n');
            }
            put!(writer.out; "ROUND_START");
        }
        Notice::RoundEnd => put!(writer.out; "ROUND_END"),
        Notice::Unknown(_) => put!(writer.out; "UNKNOWN"),
        Notice::Death => put!(writer.out; "DEATH_CARD"),
        Notice::Disconnect => put!(writer.out; "DISCONNECT"),
    }
    out.push(b'\n');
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
        _ => fact::fact.map(Line::Fact).parse(input),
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
        location(APPENDIX_A.grid_axes),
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
