//! The team's common knowledge. Every agent builds it from the same reports, so all copies are equal.

use std::collections::BTreeSet;

use ares_protocol::{Briefing, Location, MapGrid};

use super::maps::{self, Hint};
use super::report::{Deed, MapCopy, Report, Sight, Top};
use super::site::{Site, Stratum};
use crate::cells::Cells;
use crate::rules::{Rules, number};

/// The first guess at a person's life counts as this many sightings.
const FIRST_GUESSES: usize = 3;
const HIDDEN_COST: u32 = 3;
pub const USUAL_DIG_ENERGY: u32 = 6;

/// An agent, as the team believes it to be.
#[derive(Clone, Copy, Default)]
pub struct Member {
    /// False until it reports, and again once it misses a report that was due.
    pub is_present: bool,
    pub at: Location,
    pub energy: u32,
    /// The rounds that it has worked on its cell without a word.
    pub quiet_work: u32,
}

pub struct Board {
    pub rules: Rules,
    pub blur_per_move: u32,
    pub round: u32,
    pub sites: Cells<Site>,
    /// In the order of the team's ids.
    pub members: Vec<Member>,
    /// The life before round 1 of one person in each rescue seen, and a first guess. Sorted.
    lives: Vec<u32>,
    /// The cells whose top was first seen to be rubble, by the agents that it takes less 1.
    lifts: [u32; 8],
    cells_seen: u32,
}

impl Board {
    pub fn new(briefing: &Briefing, rules: Rules) -> Self {
        let site = |_, cell: &MapGrid| Site {
            kind: cell.kind,
            cost: HIDDEN_COST,
            hint: Hint::default(),
            seen: None,
            stack: Vec::new(),
            signal_blur: None,
            observed: None,
        };
        let mut board = Self {
            rules,
            blur_per_move: number(briefing, "observe.distortion_percent"),
            round: 0,
            sites: Cells::from_map(&briefing.map, site),
            members: vec![Member::default(); briefing.team.len()],
            lives: vec![rules.rounds.clamp(60, 160) * rules.decay.clamp(1, 1000); FIRST_GUESSES],
            lifts: [0; 8],
            cells_seen: 0,
        };
        if rules.map_is_shared {
            board.pool(&[&maps::copy_of(&briefing.map)]);
        }
        board
    }

    pub fn places(&self) -> impl Iterator<Item = Location> + use<> {
        let (rows, cols) = self.sites.size();
        Location::rectangle(0..rows, 0..cols)
    }

    /// Takes in the last round. `reports` and `expected` have an entry for each member. One that
    /// sent nothing did what was expected, unless messages are free: then it is gone.
    pub fn advance(&mut self, reports: &[Option<Report>], expected: &[Deed]) {
        let copies = Vec::from_iter(reports.iter().flatten().filter_map(|it| it.map.as_ref()));
        if !copies.is_empty() {
            self.pool(&copies);
        }
        let mut sights = Vec::from_iter(reports.iter().flatten().flat_map(|it| &it.sights));
        sights.sort_by_key(|sight| (sight.round, sight.signals.is_some()));
        sights.into_iter().for_each(|sight| self.see(sight));

        let mut deeds = Vec::new();
        for (rank, (member, report)) in self.members.iter_mut().zip(reports).enumerate() {
            match report {
                &Some(Report { at, energy, deed, .. }) if self.sites.contains(at) => {
                    *member = Member { is_present: true, at, energy, quiet_work: 0 };
                    deeds.push((rank, deed));
                }
                _ if self.rules.mail_is_free || !member.is_present => member.is_present = false,
                _ => deeds.extend(expected.get(rank).map(|&deed| (rank, deed))),
            }
        }
        let doing = |wanted| {
            let doers = deeds.iter().filter(|&&(_, deed)| deed == wanted);
            Vec::from_iter(doers.map(|&(rank, _)| self.members[rank].at))
        };
        let (diggers, savers) = (doing(Deed::Dig), doing(Deed::Save));
        deeds.into_iter().for_each(|(rank, deed)| self.act(rank, deed, &diggers));
        // Where a message costs the turn, a crew works on its own sight and reports at the end.
        if self.rules.mail_is_free {
            self.remove_layers(&diggers, &savers);
        }
    }

    /// Whether [`Self::usual_life`] is more than a first guess.
    pub fn has_seen_lives(&self) -> bool {
        self.lives.len() > FIRST_GUESSES + 1
    }

    pub fn usual_life(&self) -> u32 {
        self.lives[self.lives.len() / 2].max(1)
    }

    /// A crew of this size lifts `percent` of all rubble, going by what has been seen.
    pub fn usual_lift(&self, percent: u32) -> u32 {
        let most = self.rules.max_lift.min(self.members.len() as u32).clamp(1, 8) as usize;
        let counts = self.lifts[..most].iter().map(|count| count + 1);
        let (all, mut lighter) = (counts.clone().sum::<u32>(), 0);
        let too_few = counts.take_while(|count| {
            lighter += count;
            lighter * 100 < all * percent
        });
        too_few.count() as u32 + 1
    }

    pub fn rubble_share(&self) -> f32 {
        (self.lifts.iter().sum::<u32>() + 1) as f32 / (self.cells_seen + 2) as f32
    }

    fn pool(&mut self, copies: &[&MapCopy]) {
        let hints = maps::hints(copies, self.places().count(), self.usual_life(), &self.rules);
        for (index, (at, hint)) in self.places().zip(hints).enumerate() {
            let site = &mut self.sites[at];
            site.hint = hint;
            site.cost = maps::cost(copies, index).unwrap_or(site.cost);
        }
    }

    fn see(&mut self, sight: &Sight) {
        let Some(site) = self.sites.get_mut(sight.at) else { return };
        let was_covered = !matches!(site.stack.first(), Some(Stratum::People { .. }));
        self.cells_seen += u32::from(site.seen.is_none());
        match sight.top {
            Some(Top::Rubble(lift, _)) if site.seen.is_none() => {
                self.lifts[lift.clamp(1, 8) as usize - 1] += 1;
            }
            Some(Top::People(count, life)) if was_covered && life > 0 && sight.blur == 0 => {
                let lost = self.rules.decay.saturating_mul(sight.round);
                let life = (life / count.max(1)).saturating_add(lost).min(1_000_000);
                self.lives.insert(self.lives.partition_point(|&it| it < life), life);
            }
            _ => {}
        }
        site.see(sight);
    }

    fn act(&mut self, rank: usize, deed: Deed, diggers: &[Location]) {
        let (rules, member) = (&self.rules, &mut self.members[rank]);
        let here = &self.sites[member.at];
        let crew = diggers.iter().filter(|&&at| at == member.at).count() as u32;
        let cost = match (deed, here.rubble()) {
            (Deed::Enter(to), _) if self.sites.contains(to) => {
                (member.at, member.quiet_work) = (to, 0);
                self.sites[to].cost
            }
            (Deed::Dig, Some((lift, energy))) if crew >= lift => energy,
            (Deed::Dig, None) => USUAL_DIG_ENERGY,
            (Deed::Sleep, _) if rules.recharges_on(here.kind) => {
                let charged = member.energy.saturating_add(rules.charge.0).min(rules.max_energy.0);
                member.energy = member.energy.max(charged);
                0
            }
            (Deed::Sleep | Deed::Speak, _) => 0,
            _ => rules.action.0,
        };
        member.energy = member.energy.saturating_sub(cost).saturating_sub(rules.upkeep.0);
        match deed {
            // A crew that takes far too long has died. An agent that is wrongly given up speaks.
            Deed::Dig | Deed::Save => {
                member.quiet_work += 1;
                member.is_present =
                    member.quiet_work <= self.sites[member.at].stack.len() as u32 + 5;
            }
            Deed::Observe(at) if self.sites.contains(at) => {
                self.sites[at].observed = Some(self.round);
            }
            _ => {}
        }
    }

    fn remove_layers(&mut self, diggers: &[Location], savers: &[Location]) {
        for at in BTreeSet::from_iter(diggers.iter().chain(savers)) {
            let site = &mut self.sites[*at];
            let crew = diggers.iter().filter(|&digger| digger == at).count() as u32;
            if site.rubble().is_some_and(|(lift, _)| crew >= lift) {
                site.stack.remove(0);
            }
            if savers.contains(at) && site.has_people_on_top() {
                site.stack.remove(0);
            }
        }
    }
}
