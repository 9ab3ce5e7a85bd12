//! The briefing file: one fact to a line.

use super::fact;
use crate::Briefing;
use crate::words::put;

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
