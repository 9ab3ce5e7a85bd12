//! Who forms a crew, where and when it meets, and which part of the map it works in.
//!
//! All of it follows from what every agent knows alike: the ids, the rules and the deadly cells.

use ares_protocol::{AgentId, Location};

use super::knowledge::Knowledge;
use crate::cells::Cells;
use crate::search::Search;

/// The time of the meeting, as a share of the longest walk to it.
const MEETING_TIME: f32 = 0.8;
/// How far the meeting lies from the middle of the map towards that of the territory.
const MEETING_SHIFT: f32 = 0.6;
/// What a rescue in another crew's territory is worth, since that crew may come first.
const FOREIGN_WORTH: f32 = 0.45;
/// The size of a crew where the rules set no limit to the weight of rubble.
const LARGEST_CREW: usize = 10;

pub struct Meeting {
    /// By id.
    pub members: Vec<AgentId>,
    /// The moves from each cell to the place of the meeting.
    moves: Cells<Option<u32>>,
    pub round: u32,
    /// After this round nobody waits for those who are missing.
    pub last_round: u32,
    /// The crew's territory is one of several strips across the longer side of the map.
    strip: usize,
    strips: usize,
}

impl Meeting {
    pub fn new(me: AgentId, team: &[AgentId], known: &Knowledge) -> Self {
        let mut team = [team, &[me]].concat();
        team.sort_unstable();
        team.dedup();
        // Little rubble is of the heaviest kind, so one crew may be an agent short.
        let size = (known.rules.max_lift as usize).min(LARGEST_CREW);
        let strips = ((team.len() + usize::from(size > 2)) / size).max(1);

        let strip = team.iter().position(|&id| id == me).unwrap_or(0) % strips;
        let members = Vec::from_iter(team.into_iter().skip(strip).step_by(strips));

        let (rows, cols) = known.cells.size();
        let along = 0.5 + MEETING_SHIFT * ((strip as f32 + 0.5) / strips as f32 - 0.5);
        let (down, right) = if rows > cols { (along, 0.5) } else { (0.5, along) };
        let middle = Location::new((rows as f32 * down) as i32, (cols as f32 * right) as i32);
        let moves = moves_to(middle, known);
        let longest = moves.iter().flatten().copied().max().unwrap_or(0);
        let round = (longest as f32 * MEETING_TIME) as u32 + 1;
        let is_useful = members.len() > 1 && round < known.rules.rounds;
        let last_round = if is_useful { 2 * longest + 4 } else { 0 };
        Self { members, moves, round, last_round, strip, strips }
    }

    /// `None` where no safe way leads to the meeting.
    pub fn moves_from(&self, at: Location) -> Option<u32> {
        *self.moves.get(at)?
    }

    pub fn has_other_crews(&self) -> bool {
        self.strips > 1
    }

    /// The share of a cell's worth that counts for this crew.
    pub fn claim(&self, at: Location) -> f32 {
        let (rows, cols) = self.moves.size();
        let (along, length) = if rows > cols { (at.row, rows) } else { (at.col, cols) };
        let strip = along as usize * self.strips / length as usize;
        if strip == self.strip { 1.0 } else { FOREIGN_WORTH }
    }
}

/// The moves to the safe cell nearest to `middle`. A cell that is shut in by hazards is passed over.
fn moves_to(middle: Location, known: &Knowledge) -> Cells<Option<u32>> {
    let size = known.cells.size();
    let safe = |at: Location| !known.cells[at].kind.is_deadly();
    let all = known.cells.iter().filter(|cell| !cell.kind.is_deadly()).count();
    let (mut moves, mut reached) = (Cells::filled(size, None), 0);
    let by_distance = Search::new(size, [(middle, 0)], |moves: u32, _| Some(moves + 1));
    let mut tried = Cells::filled(size, false);
    let mut tries = 0;
    for (place, _) in by_distance.filter(|&(at, _)| safe(at)) {
        if tried[place] {
            continue;
        }
        let walk = Search::new(size, [(place, 0)], |moves: u32, at| safe(at).then_some(moves + 1));
        let region = Vec::from_iter(walk);
        region.iter().for_each(|&(at, _)| tried[at] = true);
        if region.len() > reached {
            (moves, reached) = (Cells::filled(size, None), region.len());
            region.into_iter().for_each(|(at, count)| moves[at] = Some(count));
        }
        tries += 1;
        if 2 * reached >= all || tries == 8 {
            break;
        }
    }
    moves
}
