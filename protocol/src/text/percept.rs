//! Writes the kernel's lines.

use super::{fact, write_payload};
use crate::words::{APPENDIX_A, Writer, put};
use crate::{Context, Notice};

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
