//! What a member does in this round to follow the plan.

use ares_protocol::Location;

use super::board::{Board, Member, USUAL_DIG_ENERGY};
use super::jobs::Guesses;
use super::planner::{Plan, Task};
use super::report::Deed;
use super::schedule::members_of;
use super::site::{Site, Stratum};
use super::ways::{Goal, Ways};

/// An observation that may be off by more than this percentage is not worth a turn.
const WORST_BLUR: u32 = 70;
/// A cell with a lower chance of people is observed before anybody walks there.
const DOUBTFUL: f32 = 0.5;

pub struct Conduct<'a> {
    pub board: &'a Board,
    pub plan: &'a Plan,
    pub ways: &'a mut Ways,
}

impl Conduct<'_> {
    /// Going by the board alone, so that every agent can tell what every other will do.
    pub fn expected(&mut self, rank: usize) -> Deed {
        let (member, task) = (self.board.members[rank], self.plan.tasks[rank]);
        if !member.is_present {
            return Deed::Speak;
        }
        if let Some(deed) = self.recharge(member, task) {
            return deed;
        }
        let lookout = self.lookouts()[rank].map(Deed::Observe);
        let Some(task) = task else { return lookout.unwrap_or(Deed::Sleep) };
        if task.at == member.at {
            let deed = self.work(rank, &self.board.sites[task.at]);
            return lookout.filter(|_| deed == Deed::Sleep).unwrap_or(deed);
        }
        match (lookout, self.ways.way(member.at, Goal::Cell(task.at))) {
            (Some(deed), _) => deed,
            (None, Some((_, next))) => self.enter(member, next),
            (None, None) => Deed::Sleep,
        }
    }

    /// For a member on the cell of its task. `site` may be newer than the board's.
    pub fn work(&self, rank: usize, site: &Site) -> Deed {
        let (members, rules) = (&self.board.members, &self.board.rules);
        let Some(task) = self.plan.tasks[rank] else { return Deed::Sleep };
        let can_pay =
            |rank: usize, energy: u32| members[rank].energy > energy.saturating_add(self.reserve());
        let is_here = |&other: &usize| {
            members[other].at == task.at
                && self.plan.tasks[other].is_some_and(|it| it.at == task.at)
        };
        let mut here = Vec::from_iter(members_of(task.crew).filter(is_here));
        here.sort_by_key(|&rank| std::cmp::Reverse(members[rank].energy));
        if !can_pay(rank, rules.action.0) {
            return Deed::Sleep;
        }
        if site.has_people_on_top() {
            return Deed::Save;
        }
        let Some((lift, energy)) = site.rubble() else {
            // Teammates that have just uncovered rubble may be digging it. A save only shows the cell.
            let is_under_way = rules.mail_is_free && site.signal_blur == Some(0);
            let joins = is_under_way && can_pay(rank, 3 * USUAL_DIG_ENERGY);
            return if joins { Deed::Dig } else { Deed::Save };
        };
        here.retain(|&rank| can_pay(rank, energy));
        match here.iter().position(|&other| other == rank) {
            _ if here.len() < lift as usize => Deed::Sleep,
            Some(place) if place < lift as usize => Deed::Dig,
            // A spare agent saves whoever the dig uncovers.
            Some(_) => Deed::Save,
            None => Deed::Sleep,
        }
    }

    /// The energy that a member keeps whatever it does: enough to send a few more reports.
    pub fn reserve(&self) -> u32 {
        self.board.rules.upkeep.0.saturating_mul(3)
    }

    fn enter(&self, member: Member, next: Location) -> Deed {
        let cost = self.board.sites[next].cost.saturating_add(self.reserve());
        if member.energy > cost { Deed::Enter(next) } else { Deed::Sleep }
    }

    /// Where only some cells recharge, a member keeps the energy to reach one after its task.
    fn recharge(&mut self, member: Member, task: Option<Task>) -> Option<Deed> {
        let rules = &self.board.rules;
        if rules.recharge_anywhere || rules.net_charge() == 0 {
            return None;
        }
        let (home, next) = self.ways.way(member.at, Goal::Charger)?;
        let rounds_left = (rules.rounds + 1).saturating_sub(self.board.round);
        let mut need = u64::from(home.energy);
        if let Some(task) = task {
            let there = self.ways.way(member.at, Goal::Cell(task.at))?.0.energy;
            let back = self.ways.way(task.at, Goal::Charger)?.0.energy;
            let waiting = task.slack.saturating_mul(rules.upkeep.0);
            need = need.max([there, task.energy, back, waiting].map(u64::from).iter().sum());
        }
        // Costs may be higher than they look. An agent on a charger takes more, or it would soon be back.
        let margin = if next == member.at { 12 + (2 * rounds_left).min(50) } else { 12 };
        let wanted = (need + need / 4 + u64::from(margin + self.reserve()))
            .min(rules.max_energy.0.saturating_sub(rules.upkeep.0).into());
        (u64::from(member.energy) < wanted)
            .then(|| if next == member.at { Deed::Sleep } else { Deed::Enter(next) })
    }

    /// By member, the cell that it observes. Members with time to spare find out about coming jobs.
    fn lookouts(&self) -> Vec<Option<Location>> {
        let Board { rules, members, sites, round, blur_per_move, .. } = self.board;
        let guesses = Guesses::new(self.board);
        let mut lookouts = vec![None; members.len()];
        let mut order = Vec::from_iter((0..members.len()).filter(|_| rules.mail_is_free));
        let slack = |rank: usize| self.plan.tasks[rank].map_or(u32::MAX, |task| task.slack);
        order.sort_by_key(|&rank| std::cmp::Reverse(slack(rank)));
        for rank in order {
            let Member { is_present, at: from, energy, .. } = members[rank];
            let is_useful = |at: Location| {
                let (site, blur) = (&sites[at], blur_per_move * from.distance(at));
                let is_vague = matches!(site.stack.first(), Some(&Stratum::Rubble { least, most, .. })
                    if least < most.min(rules.max_lift) && most.min(rules.max_lift).saturating_mul(blur) < 100);
                (site.signal_blur.is_none() || is_vague)
                    && blur <= WORST_BLUR
                    && site.observed.is_none_or(|observed| observed + 2 <= *round)
                    && !lookouts.contains(&Some(at))
            };
            let rounds_left = (rules.rounds + 1).saturating_sub(*round).min(40);
            let is_tired = energy < rounds_left * 3 / 2 && rules.recharges_on(sites[from].kind);
            lookouts[rank] = match self.plan.tasks[rank] {
                _ if !is_present || energy <= rules.action.0.saturating_add(self.reserve()) => None,
                Some(Task { at, slack: 0, .. }) => {
                    let is_doubtful = guesses.chance(&sites[at]) < DOUBTFUL;
                    let is_guess = sites[at].signal_blur.is_none() && from.distance(at) >= 2;
                    (is_guess && is_doubtful && is_useful(at)).then_some(at)
                }
                Some(Task { at, .. }) if is_tired && (at == from || !is_useful(at)) => None,
                _ => {
                    let coming =
                        self.plan.steps.iter().filter(|step| step.0 != from && is_useful(step.0));
                    let soonest = coming.min_by_key(|&&(at, crew, start)| {
                        (crew == 0, from.distance(at) + if crew == 0 { 0 } else { start })
                    });
                    soonest.map(|&(at, ..)| at)
                }
            };
        }
        lookouts
    }
}
