//! Who forms a crew, where and when it meets, and which part of the map it works in.
//!
//! Places and times follow from what every agent knows alike: the ids, the rules and the deadly cells.

use ares_protocol::{AgentId, Location};

use super::crew::Places;
use super::knowledge::Knowledge;
use crate::cells::Cells;
use crate::search::Search;

/// The time of the meeting, as a share of the longest walk to it.
const MEETING_TIME: f32 = 0.8;
/// How far a meeting by ids lies from the middle of the map towards that of the territory.
const MEETING_SHIFT: f32 = 0.6;
/// The rounds that two agents wait for a third, who may have started in the other half.
const GRACE: u32 = 2;
/// The rounds that an agent with no crew waits for another.
const STRAYS_WAIT: u32 = 5;
/// The width in cells of the border, across which a territory becomes foreign.
const BORDER: f32 = 12.0;
/// What a rescue in another crew's territory is worth, since that crew may come first.
const FOREIGN_WORTH: f32 = 0.45;
/// The size of a crew where the rules set no limit to the weight of rubble.
const LARGEST_CREW: usize = 10;

pub struct Meeting {
    /// Who may be of the agent's crew, by id.
    pub members: Vec<AgentId>,
    pub entry: Entry,
    /// The moves from each cell to the place of the meeting, whose cells all touch each other.
    moves: Cells<Option<u32>>,
    pub round: u32,
    /// After this round nobody waits for those who are missing.
    pub last_round: u32,
    /// The crew's territory is one of several strips across the longer side of the map.
    strip: usize,
    strips: usize,
}

/// Who forms a crew at a meeting.
#[derive(Clone, Copy, PartialEq)]
pub enum Entry {
    /// All the members.
    ByIds,
    /// Up to so many of those who come, which are those who start in its half of the map.
    ByHalf(usize),
    /// Any two or more, of those who found no crew in their half.
    Strays,
}

impl Meeting {
    pub fn new(me: AgentId, start: Location, team: &[AgentId], known: &Knowledge) -> Self {
        let mut team = [team, &[me]].concat();
        team.sort_unstable();
        team.dedup();
        // Little rubble is of the heaviest kind, so one crew may be an agent short.
        let size = (known.rules.max_lift as usize).min(LARGEST_CREW);
        let strips = ((team.len() + usize::from(size > 2)) / size).max(1);

        // Agents with one map for all often start together, and then the halves would not part them.
        let by_half = strips == 2 && size > 2 && !known.rules.map_is_shared;
        let (rows, cols) = known.cells.size();
        let half = |at| usize::from(along(at, (rows, cols)) > 0.5);
        let (entry, strip, members) = if by_half {
            (Entry::ByHalf(team.len().div_ceil(2)), half(start), team)
        } else {
            let strip = team.iter().position(|&id| id == me).unwrap_or(0) % strips;
            (Entry::ByIds, strip, team.into_iter().skip(strip).step_by(strips).collect())
        };
        let shift = if by_half { 1.0 } else { MEETING_SHIFT };
        let moves = moves_to(0.5 + shift * ((strip as f32 + 0.5) / strips as f32 - 0.5), known);
        let starts =
            Location::rectangle(0..rows, 0..cols).filter(|&at| !by_half || half(at) == strip);
        let longest = starts.filter_map(|at| moves[at]).max().unwrap_or(0);
        let round = (longest as f32 * MEETING_TIME) as u32 + 1;
        let last_round = match entry {
            _ if members.len() == 1 || round >= known.rules.rounds => 0,
            Entry::ByIds => 2 * longest + 4,
            _ => round + 1 + GRACE,
        };
        Self { members, entry, moves, round, last_round, strip, strips }
    }

    /// The crew that `me` is of from now on, if the members that it sees on `places` make one.
    pub fn crew_among(&mut self, me: AgentId, places: &Places, round: u32) -> Option<Places> {
        let mut come = places.clone();
        come.retain(|_, at| self.moves_from(*at) == Some(0));
        let (least, most) = match self.entry {
            Entry::ByIds => {
                let apart = |a: &Location| places.values().any(|b| a.distance(*b) > 1);
                let is_whole = places.len() == self.members.len() && !places.values().any(apart);
                return is_whole.then(|| places.clone());
            }
            Entry::ByHalf(size) if round < self.last_round => (size, size),
            Entry::ByHalf(size) => (2, size),
            Entry::Strays => (2, usize::MAX),
        };
        let rank = come.keys().position(|&id| id == me).filter(|_| come.len() >= least)?;
        let crew = Places::from_iter(come.into_iter().skip(rank / most * most).take(most));
        if rank >= most {
            // The first crew has this half.
            self.strip = 1 - self.strip;
        }
        if crew.len() < 2 {
            self.last_round = round;
            return None;
        }
        (self.members, self.entry) = (crew.keys().copied().collect(), Entry::ByIds);
        self.last_round = 0;
        Some(crew)
    }

    /// Once the meeting of its half is over, an agent with no crew tries the middle of the map.
    pub fn move_on(&mut self, known: &Knowledge) {
        if matches!(self.entry, Entry::ByHalf(_)) && known.round == self.last_round {
            let moves = moves_to(0.5, known);
            let (rows, cols) = moves.size();
            let walk = rows.max(cols) as u32 / 4;
            (self.entry, self.moves) = (Entry::Strays, moves);
            self.round += GRACE + walk;
            self.last_round = self.round + STRAYS_WAIT;
        }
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
        let (along, width) = (along(at, (rows, cols)), 1.0 / self.strips as f32);
        let before = (self.strip > 0).then_some(self.strip as f32 * width - along);
        let beyond =
            (self.strip + 1 < self.strips).then_some(along - (self.strip + 1) as f32 * width);
        let outside = before.into_iter().chain(beyond).fold(f32::NEG_INFINITY, f32::max);
        let foreign = (0.5 + outside * rows.max(cols) as f32 / BORDER).clamp(0.0, 1.0);
        1.0 - foreign * (1.0 - FOREIGN_WORTH)
    }
}

/// How far along the longer side of the map a cell lies, from 0 to 1.
fn along(at: Location, (rows, cols): (i32, i32)) -> f32 {
    let (place, length) = if rows > cols { (at.row, rows) } else { (at.col, cols) };
    (place as f32 + 0.5) / length as f32
}

/// The moves to a block of two by two cells, which lies so far `along` the map's middle line.
/// A block that is shut in by hazards is passed over.
fn moves_to(along: f32, known: &Knowledge) -> Cells<Option<u32>> {
    let size @ (rows, cols) = known.cells.size();
    let (down, right) = if rows > cols { (along, 0.5) } else { (0.5, along) };
    let (row, col) = (rows as f32 * down - 0.5, cols as f32 * right - 0.5);
    let middle = Location::new(row as i32, col as i32);
    let safe = |at: Location| known.cells.get(at).is_some_and(|cell| !cell.kind.is_deadly());
    let all = known.cells.iter().filter(|cell| !cell.kind.is_deadly()).count();
    let (mut moves, mut reached) = (Cells::filled(size, None), 0);
    let by_distance = Search::new(size, [(middle, 0)], |moves: u32, _| Some(moves + 1));
    let mut tried = Cells::filled(size, false);
    let mut tries = 0;
    for (place, _) in by_distance.filter(|&(at, _)| safe(at)) {
        if tried[place] {
            continue;
        }
        let block = Location::rectangle(place.row..place.row + 2, place.col..place.col + 2);
        let starts = block.filter(|&at| safe(at)).map(|at| (at, 0));
        let walk = Search::new(size, starts, |moves: u32, at| safe(at).then_some(moves + 1));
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
