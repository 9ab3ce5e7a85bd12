//! The strongest built-in team that talks.
//!
//! Agents pool their maps and report what they see. Each keeps the same board of common knowledge
//! and runs the same planner on it, so they agree on every crew without asking. Where a message
//! costs the turn, an agent does what the others expect of it, and speaks only when it cannot.

mod board;
mod conduct;
mod jobs;
mod maps;
mod planner;
mod report;
mod schedule;
mod site;
mod ways;

use std::cmp::Reverse;

use ares_protocol::json::Reply;
use ares_protocol::{AgentId, Briefing, Direction, Location, MapGrid, Turn, Welcome};

use crate::cells::Cells;
use crate::rules::Rules;
use crate::{Agent, mail};
use board::{Board, Member};
use conduct::Conduct;
use jobs::Guesses;
use planner::Plan;
use report::{Deed, MapCopy, Report, Sight};
use schedule::Crew;
use site::Site;
use ways::{SURPRISE, Ways};

/// A report of one cell may need this many bytes.
const SHORTEST_REPORT: usize = 160;
/// Where a message costs the turn, the team's idea of an agent's energy may be this far off.
const ENERGY_DRIFT: u32 = 40;

pub fn new_agent(welcome: &Welcome, briefing: &Briefing, seed: u64) -> Box<dyn Agent> {
    let mut rules = Rules::of(briefing);
    if briefing.team.len() == 1 {
        // A lone agent reports only to itself, which costs nothing.
        (rules.mail_is_free, rules.max_bytes) = (true, usize::MAX);
    }
    if rules.max_bytes < SHORTEST_REPORT || briefing.team.len() > Crew::BITS as usize {
        return crate::silent::new_agent(welcome, briefing, seed);
    }
    let board = Board::new(briefing, rules);
    Box::new(Champion {
        id: welcome.id,
        team: briefing.team.clone(),
        opening: opening(welcome, briefing, &board),
        unsent_map: (!rules.map_is_shared).then(|| maps::copy_of(&briefing.map)),
        unsent: Vec::new(),
        seen_costs: Cells::filled(board.sites.size(), None),
        sent: None,
        expected: Vec::new(),
        plan: Plan::default(),
        ways: Ways::new(&board),
        board,
    })
}

struct Champion {
    id: AgentId,
    team: Vec<AgentId>,
    board: Board,
    ways: Ways,
    plan: Plan,
    opening: Deed,
    unsent_map: Option<MapCopy>,
    /// What it has seen and the board lacks, oldest first.
    unsent: Vec<Sight>,
    seen_costs: Cells<Option<u32>>,
    /// Its report of the last round. The board takes it in when the others hear it.
    sent: Option<Report>,
    /// By member, for the last round. Kept only where a message costs the turn.
    expected: Vec<Deed>,
}

impl Agent for Champion {
    fn turn(&mut self, turn: &Turn) -> Reply {
        let rank = self.rank_of(self.id).unwrap_or_default();
        self.hear(turn, rank);
        self.look(turn);
        let rules = self.board.rules;
        let deed = if turn.round == 1 { self.opening } else { self.decide(turn, rank) };
        let speaks = rules.mail_is_free || deed == Deed::Speak;
        let deed = if rules.mail_is_free && deed == Deed::Speak { Deed::Sleep } else { deed };
        self.sent = speaks.then(|| self.report(turn, deed));
        let readers = self.team.iter().copied().filter(|&id| id != self.id);
        let message = self.sent.as_ref().and_then(|report| mail::write(report, readers, &rules));
        rules.reply(deed.action(turn.at), message)
    }

    fn set_team(&mut self, team: &[AgentId]) {
        self.team = team.iter().copied().take(Crew::BITS as usize).collect();
        self.board.members = vec![Member::default(); self.team.len()];
    }
}

impl Champion {
    fn rank_of(&self, id: AgentId) -> Option<usize> {
        self.team.iter().position(|&member| member == id)
    }

    fn hear(&mut self, turn: &Turn, rank: usize) {
        let mut reports = vec![None; self.team.len()];
        for (from, report) in mail::read(turn, &self.team) {
            if let Some(sender) = self.rank_of(from) {
                reports[sender] = Some(report);
            }
        }
        reports[rank] = self.sent.take();
        self.board.advance(&reports, &self.expected);
        self.board.round = turn.round;
    }

    fn look(&mut self, turn: &Turn) {
        for sight in Sight::all_of(turn, self.board.blur_per_move) {
            if sight.blur == 0 {
                self.seen_costs[sight.at] = Some(sight.cost);
            }
            let has_signals = sight.signals.is_some();
            self.unsent.retain(|old| old.at != sight.at || (old.signals.is_some() && !has_signals));
            let is_only_sight = self.unsent.iter().all(|old| old.at != sight.at);
            let is_old_news = self.board.sites[sight.at].agrees_with(&sight)
                && is_only_sight
                && (!has_signals || sight.top.is_none());
            if !is_old_news {
                self.unsent.push(sight);
            }
        }
    }

    /// The board's cell, with what the agent has not told yet.
    fn own_view(&self, at: Location) -> Site {
        let mut site = self.board.sites[at].clone();
        self.unsent.iter().filter(|sight| sight.at == at).for_each(|sight| site.see(sight));
        site
    }

    /// [`Deed::Speak`] if the agent knows better than the board, and waits for the next plan.
    fn decide(&mut self, turn: &Turn, rank: usize) -> Deed {
        self.ways.refresh(&self.board);
        self.plan = self.plan.next(&self.board, &mut self.ways);
        let (member, task) = (self.board.members[rank], self.plan.tasks[rank]);
        let goal = task.map(|task| (task, self.own_view(task.at)));
        let (board, is_free) = (&self.board, self.board.rules.mail_is_free);
        let mut conduct = Conduct { board, plan: &self.plan, ways: &mut self.ways };
        let mut deed = conduct.expected(rank);
        if !is_free {
            self.expected = (0..self.team.len()).map(|rank| conduct.expected(rank)).collect();
            if member.energy.abs_diff(turn.energy.0) > ENERGY_DRIFT.min(turn.energy.0 / 2) {
                return Deed::Speak;
            }
        }
        if !member.is_present || member.at != turn.at {
            return Deed::Speak;
        }
        if let Some((task, site)) = &goal {
            let Some(job) = Guesses::new(board).job(task.at, site) else { return Deed::Speak };
            let lift = site.rubble().map_or(1, |(lift, _)| lift);
            if !is_free && lift.min(job.crew) > task.crew.count_ones() {
                return Deed::Speak;
            }
            if task.at == turn.at && matches!(deed, Deed::Dig | Deed::Save) {
                deed = conduct.work(rank, site);
                if deed == Deed::Sleep && !is_free && job.crew < task.crew.count_ones() {
                    return Deed::Speak;
                }
            }
        }
        self.made_safe(deed, turn)
    }

    /// Checks a deed against the agent's real energy, and the costs that it has seen for itself.
    fn made_safe(&self, deed: Deed, turn: &Turn) -> Deed {
        let rules = &self.board.rules;
        let cost = match deed {
            Deed::Enter(next) => {
                let believed = self.board.sites[next].cost;
                let trusts_map = self.opening != Deed::Look && turn.energy.0 / 3 > believed;
                match self.seen_costs[next] {
                    Some(cost) if cost > believed.saturating_add(SURPRISE) => return Deed::Speak,
                    Some(cost) => cost,
                    None if trusts_map => believed,
                    // If the team expected a move, the agent is then out of place, and speaks.
                    None => return Deed::Look,
                }
            }
            Deed::Dig => self.own_view(turn.at).rubble().map_or(0, |(_, energy)| energy),
            _ => return deed,
        };
        if turn.energy.0 > cost.saturating_add(rules.upkeep.0) { deed } else { Deed::Speak }
    }

    fn report(&mut self, turn: &Turn, deed: Deed) -> Report {
        let mut sights = std::mem::take(&mut self.unsent);
        let goals = Vec::from_iter(self.plan.tasks.iter().flatten().map(|task| task.at));
        sights.sort_by_key(|it| Reverse((goals.contains(&it.at), it.signals.is_some(), it.round)));
        let map = self.unsent_map.take();
        let mut report = Report { at: turn.at, energy: turn.energy.0, deed, sights, map };
        report.shorten(&self.board.rules);
        report
    }
}

/// Round 1 comes before any report. An agent gets to safety, looks round, or observes a likely site.
fn opening(welcome: &Welcome, briefing: &Briefing, board: &Board) -> Deed {
    let (map, from, rules) = (&briefing.map, welcome.at, &board.rules);
    if board.sites[from].kind.is_deadly() {
        let around = Direction::AROUND.map(|direction| from.step(direction));
        let is_safe = |&at: &Location| board.sites.get(at).is_some_and(|it| !it.kind.is_deadly());
        return around.into_iter().find(is_safe).map_or(Deed::Look, Deed::Enter);
    }
    if map.grids.iter().any(|cell| cell.move_cost.is_none()) || welcome.energy.0 < 20 {
        return Deed::Look;
    }
    let largest = map.grids.iter().map(|cell| cell.survivors).max().unwrap_or_default();
    let error = (u64::from(largest) * u64::from(rules.distortion_percent) / 100) as u32;
    let is_worth_it = |&(at, cell): &(Location, &MapGrid)| {
        cell.survivors > error && board.blur_per_move.saturating_mul(from.distance(at)) < 100
    };
    let mut sites = Vec::from_iter(map.located().filter(is_worth_it).map(|(at, _)| at));
    sites.sort_by_key(|&at| from.distance(at));
    // Agents with one map may have started together. Unless a site is close, each takes another.
    let is_close = sites.first().is_some_and(|&at| from.distance(at) <= 3);
    let rank = briefing.team.iter().position(|&id| id == welcome.id).unwrap_or_default();
    let nth = if rules.map_is_shared && !is_close { rank } else { 0 };
    sites.get(nth).map_or(Deed::Look, |&at| Deed::Observe(at))
}
