//! The old servers' "world info file".

use std::fmt::Write;

use super::words;
use crate::{Briefing, Dialect, GridKind, RuleValue};

pub(crate) fn write_briefing(dialect: Dialect, briefing: &Briefing) -> Vec<u8> {
    let map = &briefing.map;
    let mut file = match dialect {
        Dialect::Ares2014 => format!("Size: ( ROW {} , COL {} )\n", map.rows, map.cols),
        _ => format!("Size: ( WIDTH {} , HEIGHT {} )\n", map.cols, map.rows),
    };
    let axes = words(dialect).axes;
    let mut grids: Vec<_> =
        map.located().map(|(at, grid)| (axes.write(at, map.rows), grid)).collect();
    grids.sort_by_key(|&(place, _)| place);
    let hundred_percent = hundred_percent(briefing);
    for ((first, second), grid) in grids {
        let marks = match (grid.kind, dialect) {
            (GridKind::Normal, _) => "-F,-K,-C",
            (GridKind::Charging, _) => "-F,-K,+C",
            (GridKind::Killer, _) => "-F,+K,-C",
            (GridKind::Fire, Dialect::Ares2014) => "+F,+K,-C",
            (GridKind::Fire, _) => "+F,-K,-C",
        };
        let percent = (u64::from(grid.survivors) * 100).div_ceil(hundred_percent);
        // AEGIS clients exit without a move cost, even where the rules hide it.
        let cost = grid.move_cost.map_or(1, |cost| cost.0);
        let figures = match dialect {
            Dialect::Ares2014 => format!("{percent:3}%"),
            Dialect::AegisDecember2024 | Dialect::Aegis2025 => {
                format!("{},{cost}", if percent > 0 { "True" } else { "False" })
            }
            _ => format!("{percent:3}%,{cost}"),
        };
        writeln!(file, "[({first},{second}),({marks}),{figures}]").expect("a string can grow");
    }
    file.into_bytes()
}

/// These files hold only percentages, so life energy becomes a share of the map's largest.
fn hundred_percent(briefing: &Briefing) -> u64 {
    match briefing.rules.get("briefing.survivors") {
        Some(RuleValue::Word(figure)) if figure == "chance" => 100,
        _ => briefing.map.grids.iter().map(|grid| grid.survivors).max().unwrap_or(0).max(1).into(),
    }
}
