//! Cooperation by master and slaves.
//!
//! The agent with the lowest id plans for everybody. The others choose nothing: they work through
//! their orders, and report to the master alone. When a master falls silent, the next id takes over.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use ares_protocol::{Action, AgentId, Location};
use serde::{Deserialize, Serialize};

use crate::belief::Finding;
use crate::candidate::WORK_ROUNDS;
use crate::leads::Leads;
use crate::rescuer::{PATIENCE, Rescuer};
use crate::strategy::{Draft, Strategy};

/// Sites planned ahead for each agent, so that it need not wait for orders after each.
const ROUTE: usize = 3;

/// A site where a crew got stuck counts this many times, or the walk there would be wasted.
const STARTED_WEIGHT: u64 = 3;

/// How many of the sites nearest to the master it plans with.
const SHORTLIST: usize = 24;

/// Rounds that a slave waits for orders before it reports again, and reports before it gives up.
const REPLY_ROUNDS: u32 = 4;
const UNANSWERED: u32 = 3;

type Routes = BTreeMap<AgentId, VecDeque<Location>>;

#[derive(Serialize, Deserialize)]
pub enum Note {
    Leads(Leads),
    Report(Report),
    /// With what the master knows of each site, since a slave's own map may not show it.
    Orders(Routes, Vec<Finding>),
}

/// One agent speaks for all on its cell. Where mail is free, it does so in every round.
#[derive(Serialize, Deserialize)]
pub struct Report {
    at: Location,
    crew: Vec<AgentId>,
    findings: Vec<Finding>,
    needs_orders: bool,
}

#[derive(Default)]
pub struct MasterSlave {
    /// The master's place in the team, by id.
    master: usize,
    route: VecDeque<Location>,
    /// Ordered sites that are done with, and that the master has not been told of.
    done: BTreeSet<Location>,
    next_report: u32,
    unanswered: u32,
    /// The rest is the master's: where and when each agent was last heard of, and its orders.
    last_heard: BTreeMap<AgentId, (Location, u32)>,
    routes: Routes,
    /// Sites where a crew has got stuck, each with the agents that it takes.
    started: BTreeMap<Location, u32>,
    must_plan: bool,
}

impl Strategy for MasterSlave {
    type Note = Note;

    fn hear(&mut self, me: &mut Rescuer, from: AgentId, note: Note) {
        match note {
            Note::Leads(leads) => me.pool(&leads),
            Note::Report(report) => self.take_report(me, report),
            Note::Orders(routes, sites) if routes.contains_key(&me.belief.id) => {
                let place = me.belief.team.iter().position(|&id| id == from).unwrap_or(0);
                if place <= self.master {
                    self.master = place;
                    for site in sites {
                        if me.belief.cells.get(site.at).is_some_and(|cell| !cell.probed) {
                            me.belief.believe(site);
                        }
                    }
                    self.obey(me, &routes);
                }
            }
            Note::Orders(..) => {}
        }
    }

    fn decide(&mut self, me: &mut Rescuer, draft: &mut Draft<Note>) -> Action {
        if let Some(look) = me.belief.first_look().filter(|_| !me.belief.rules.mail_is_free) {
            return look;
        }
        self.done.extend(self.route.iter().filter(|&&site| !me.is_feasible(site)));
        self.route.retain(|&site| me.is_open(site));
        let master = me.belief.team.get(self.master).copied().unwrap_or(me.belief.id);
        let report = self.report(me, master);
        if master != me.belief.id {
            draft.to = Some(master);
            draft.notes.extend(me.leads().map(Note::Leads));
            draft.notes.extend(report.map(Note::Report));
        } else {
            if let Some(report) = report {
                self.take_report(me, report);
            }
            if std::mem::take(&mut self.must_plan) {
                let routes = self.plan(me);
                self.obey(me, &routes);
                if routes.len() > 1 {
                    let sites = BTreeSet::from_iter(routes.values().flatten().copied());
                    let sites = sites.into_iter().map(|site| me.belief.finding(site)).collect();
                    draft.notes.push(Note::Orders(routes.clone(), sites));
                }
                self.routes = routes;
            }
        }
        if !me.is_digging() {
            me.set_site(self.route.front().copied());
        }
        // The rest of its crew may have other sites to finish first.
        if me.shortage().is_some() && me.waited() < 2 * PATIENCE {
            me.expect_help(me.belief.round);
        }
        me.step(|_| None)
    }
}

impl MasterSlave {
    fn obey(&mut self, me: &Rescuer, routes: &Routes) {
        self.route = routes.get(&me.belief.id).cloned().unwrap_or_default();
        self.route.retain(|&site| me.can_reach(site));
        self.unanswered = 0;
        if self.route.is_empty() {
            self.next_report = me.belief.round + REPLY_ROUNDS;
        }
    }

    fn report(&mut self, me: &mut Rescuer, master: AgentId) -> Option<Report> {
        let (round, is_master) = (me.belief.round, master == me.belief.id);
        let speaks = is_master || me.rank() == 0 || round >= self.next_report + REPLY_ROUNDS;
        let is_idle = self.route.is_empty() && !me.is_digging();
        let shortage = me.shortage().filter(|_| me.waited() % PATIENCE.div_ceil(2) <= 1);
        let is_stuck = shortage.is_some_and(|it| me.belief.neighbours < it.missing);
        let needs_orders = speaks && (is_idle || is_stuck) && round >= self.next_report;
        if !(is_idle || is_stuck) {
            self.next_report = self.next_report.max(round);
        }
        let is_free = me.belief.rules.mail_is_free;
        let mut findings = Vec::new();
        if needs_orders || is_master || is_free {
            findings.extend(
                std::mem::take(&mut self.done).into_iter().map(|site| me.belief.finding(site)),
            );
        }
        if needs_orders || (is_free && me.waited() == 0) {
            findings.extend(shortage.map(|shortage| shortage.finding));
        }
        if needs_orders {
            (self.next_report, self.unanswered) = (round + REPLY_ROUNDS, self.unanswered + 1);
            if self.unanswered > UNANSWERED && !is_master {
                (self.master, self.unanswered) = (self.master + 1, 0);
            }
        }
        let (at, crew) = (me.belief.at, &me.belief.company);
        (needs_orders || (is_free && speaks) || !findings.is_empty()).then(|| Report {
            at,
            crew: crew.clone(),
            findings,
            needs_orders,
        })
    }

    fn take_report(&mut self, me: &mut Rescuer, report: Report) {
        // Agents that are cut off from the master get no orders, and so find one of their own.
        if me.can_reach(report.at) {
            self.must_plan |= me.belief.rules.mail_is_free && !report.findings.is_empty();
            for finding in report.findings {
                me.belief.believe(finding);
                if finding.life > 0 {
                    self.started.insert(finding.at, finding.need);
                }
            }
            self.last_heard
                .extend(report.crew.iter().map(|&id| (id, (report.at, me.belief.round))));
            self.must_plan |= report.needs_orders;
        }
    }

    /// Again and again, takes the site that saves most for the rounds of the crew that can be
    /// there first. All routes follow this one order, so no two crews wait for each other.
    fn plan(&mut self, me: &Rescuer) -> Routes {
        let round = me.belief.round;
        self.last_heard.insert(me.belief.id, (me.belief.at, round));
        self.last_heard.retain(|_, &mut (_, heard)| round <= heard + 4 * PATIENCE);
        let mut agents: Vec<_> =
            self.last_heard.keys().map(|&id| (0, id, self.whereabouts(me, id))).collect();
        let mut routes: Routes = self.last_heard.keys().map(|&id| (id, VecDeque::new())).collect();
        let mut sites = me.candidates(SHORTLIST);

        sites.retain(|it| me.belief.cells[it.site].need.unwrap_or(1) as usize <= agents.len());
        for site in &mut sites {
            site.crew = self.crew_size(site.crew, agents.len() as u32);
        }
        for _ in 0..(ROUTE * agents.len().div_ceil(2)).min(sites.len()) {
            let mut gather = |site: Location, crew: u32| {
                let arrival =
                    |&(free, id, at): &(u32, AgentId, Location)| (free + at.distance(site), id);
                agents.sort_unstable_by_key(arrival);
                let crew = &agents[..agents.len().min(crew as usize)];
                let done = crew.last().map_or(0, |last| arrival(last).0) + WORK_ROUNDS;
                (crew.len(), done, crew.iter().map(|&(free, ..)| done - free).sum::<u32>())
            };
            let best = (0..sites.len()).max_by_key(|&index| {
                let (crew, done, spent) = gather(sites[index].site, sites[index].crew);
                let worth = me.belief.worth(&me.belief.cells[sites[index].site]);
                let weight =
                    if self.started.contains_key(&sites[index].site) { STARTED_WEIGHT } else { 1 };
                1000 * weight * u64::from(worth) / u64::from(spent / crew as u32 + done)
            });
            let Some(best) = best.map(|index| sites.swap_remove(index)) else { break };
            let (crew, done, _) = gather(best.site, best.crew);

            for (free, id, at) in &mut agents[..crew] {
                (*free, *at) = (done, best.site);
                routes.entry(*id).or_default().push_back(best.site);
            }
        }
        routes
    }

    /// At least what the rubble took on average where crews got stuck. Nobody is left to work alone.
    fn crew_size(&self, least: u32, agents: u32) -> u32 {
        let needs = Vec::from_iter(self.started.values().copied().filter(|&need| need <= agents));
        let crew = least.max(needs.iter().sum::<u32>() / needs.len().max(1) as u32);
        if crew + 1 == agents { agents } else { crew }
    }

    /// An agent that has not just reported is taken to be at the first open site of its route.
    fn whereabouts(&self, me: &Rescuer, id: AgentId) -> Location {
        let (at, heard) = self.last_heard[&id];
        let sent_to =
            self.routes.get(&id).and_then(|route| route.iter().find(|&&it| me.is_open(it)));
        sent_to.copied().filter(|_| heard + 1 < me.belief.round).unwrap_or(at)
    }
}
