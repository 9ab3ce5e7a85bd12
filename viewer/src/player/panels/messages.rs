//! What has happened so far, latest first.

use std::time::{Duration, UNIX_EPOCH};

use ares_wid::Places;
use ares_wid::film::{Film, Report, ReportKind};
use ratatui::style::Stylize;
use ratatui::text::Line;

use crate::theme::{self, labelled};

const MESSAGES_LISTED: usize = 200;

pub fn lines(film: &Film, now: u32) -> Vec<Line<'static>> {
    let date = UNIX_EPOCH + Duration::from_secs(film.header().date.min(1 << 36));
    let mut lines = vec![labelled("played", humantime::format_rfc3339_seconds(date).to_string())];
    lines.push(labelled("seed", film.header().seed.to_string()));
    let past = film.reports().iter().rev().skip_while(|(round, _)| *round > now);
    let reports = past.map(|(round, report)| line(*round, report, film.places()));
    lines.extend(reports.take(MESSAGES_LISTED));
    lines
}

fn line(round: u32, Report { kind, by, words, at }: &Report, places: Places) -> Line<'static> {
    let colour = match kind {
        ReportKind::Dig => theme::RUBBLE,
        ReportKind::Rescue => theme::GOOD,
        ReportKind::Recovery | ReportKind::Change => theme::TEXT,
        ReportKind::Loss => theme::FAINT,
        ReportKind::Death => theme::BAD,
    };
    let agents: String = by.iter().map(|id| format!("@{id} ")).collect();
    let place = at.map(|at| format!(" at {}", places.name(at))).unwrap_or_default();
    vec![format!("{round:>4} ").fg(theme::FAINT), format!("{agents}{words}{place}").fg(colour)]
        .into()
}
