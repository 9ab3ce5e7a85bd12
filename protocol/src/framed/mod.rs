//! The length-framed dialects of the ARES server of 2014 and of AEGIS.

mod briefing;
mod command;

pub(crate) use briefing::write_briefing;
pub(crate) use command::{pair_of, read_command};

use crate::words::{APPENDIX_A, Axes, Naming, Words, Writer, put};
use crate::{Context, Dialect, Mail, Notice, Turn};

const ARES_2014: Words = Words { naming: Naming::Pairs, ..APPENDIX_A };

const AEGIS_2024: Words = Words {
    naming: Naming::Pairs,
    axes: Axes::XY,
    trailing_comma: false,
    grid_kinds: ["NORMAL_CELL", "CHARGING_CELL", "FIRE_CELL", "KILLER_CELL"],
    no_grid: "NO_CELL",
    current_grid: "CURR_CELL",
    grid_info: "CELL_INFO",
    grid_axes: ["X", "Y"],
    on_fire_field: true,
    id_list: "ID_LIST",
    no_layer: "None",
    no_signals: "(  )",
    after_save: "SUR_INFO ",
    mail: "SEND_MESSAGE_RESULT",
    stay_put: "CENTER",
};

const AEGIS_2025: Words = Words { on_fire_field: false, ..AEGIS_2024 };

const AEGIS_NOVEMBER_2024: Words = Words { mail: "FWD_MESSAGE", ..AEGIS_2024 };
const AEGIS_OCTOBER_2024: Words = Words { no_layer: "NO_LAYERS", ..AEGIS_NOVEMBER_2024 };
const AEGIS_SEPTEMBER_2024: Words = Words {
    grid_kinds: ["NORMAL_GRID", "CHARGING_GRID", "FIRE_GRID", "KILLER_GRID"],
    no_grid: "NO_GRID",
    current_grid: "CURR_GRID",
    grid_info: "GRID_INFO",
    ..AEGIS_OCTOBER_2024
};

fn words(dialect: Dialect) -> &'static Words {
    match dialect {
        Dialect::AegisSeptember2024 => &AEGIS_SEPTEMBER_2024,
        Dialect::AegisOctober2024 => &AEGIS_OCTOBER_2024,
        Dialect::AegisNovember2024 => &AEGIS_NOVEMBER_2024,
        Dialect::Aegis2024 | Dialect::AegisDecember2024 => &AEGIS_2024,
        Dialect::Aegis2025 => &AEGIS_2025,
        _ => &ARES_2014,
    }
}

pub(crate) fn write_notice(
    dialect: Dialect,
    notice: Notice<'_>,
    context: Context<'_>,
    out: &mut Vec<u8>,
) {
    let writer = &mut Writer { words: words(dialect), context, out };
    match notice {
        Notice::Welcome { welcome, file, .. } => frame(writer, |w| w.welcome(welcome, file)),
        Notice::Turn(turn) => write_turn(writer, turn),
        Notice::RoundEnd => say(writer, "ROUND_END"),
        Notice::Death => say(writer, "DEATH_CARD"),
        Notice::Disconnect => say(writer, "DISCONNECT"),
        // The old servers never answered within a turn.
        Notice::Team(_) | Notice::Unknown(_) => {}
    }
}

fn write_turn(writer: &mut Writer<'_>, turn: &Turn) {
    frame(writer, |w| put!(w.out; "MESSAGES_START ( ", turn.mail.len(), " )"));
    for mail in &turn.mail {
        frame(writer, |w| write_mail(w, mail));
    }
    say(writer, "MESSAGES_END");
    frame(writer, |w| put!(w.out; "CMD_RESULT_START ( ", turn.result.iter().len(), " )"));
    if let Some(result) = &turn.result {
        frame(writer, |w| w.result(turn.energy, result));
    }
    say(writer, "CMD_RESULT_END");
    say(writer, "ROUND_START");
}

/// These clients decode frames as ASCII up to a NUL, so any other byte could crash them.
fn write_mail(writer: &mut Writer<'_>, mail: &Mail) {
    let unsafe_char = |c: char| !c.is_ascii() || c == '\0';
    let text = String::from_utf8_lossy(&mail.payload.0).replace(unsafe_char, "?");
    writer.mail_head(mail, text.len());
    put!(writer.out; " , MSG ", text.as_str(), " )");
}

fn say(writer: &mut Writer<'_>, text: &str) {
    frame(writer, |w| put!(w.out; text));
}

/// A little-endian length, the text and a NUL, which the length counts.
fn frame(writer: &mut Writer<'_>, write_text: impl FnOnce(&mut Writer<'_>)) {
    let start = writer.out.len();
    writer.out.extend([0; 4]);
    write_text(writer);
    writer.out.push(0);
    let length = (writer.out.len() - start - 4) as u32;
    writer.out[start..start + 4].copy_from_slice(&length.to_le_bytes());
}
