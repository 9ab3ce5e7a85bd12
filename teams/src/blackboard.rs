//! Cooperation through a blackboard.
//!
//! Nobody addresses anybody. Agents write what they find and which site they take, and read the
//! board to find work that needs more agents. ARES has no shared memory, so each agent keeps a copy of
//! the board, and a write is a message to all.

use std::collections::BTreeMap;

use ares_protocol::{Action, AgentId, Location};
use serde::{Deserialize, Serialize};

use crate::belief::Finding;
use crate::candidate::Candidate;
use crate::leads::Leads;
use crate::rescuer::{FARTHEST_HELP, LATENESS, PATIENCE, Rescuer, Shortage};
use crate::strategy::{Draft, Strategy};

/// A site that others have signed up for counts this many times.
const STARTED_WEIGHT: u64 = 3;

/// Under costly mail, a walk shorter than this is not worth the turn that a sign-up costs.
const SHORT_WALK: u32 = 3;

#[derive(Serialize, Deserialize)]
pub enum Entry {
    Leads(Leads),
    Found(Finding),
    Task(Shortage),
    /// Replaces the writer's last sign-up.
    SignUp(SignUp),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct SignUp {
    site: Location,
    arrival: u32,
}

/// Findings go straight into the belief. Other entries expire, since a dead agent cannot erase its own.
#[derive(Default)]
pub struct Blackboard {
    /// Each task, with the round in which it expires.
    tasks: BTreeMap<Location, (Shortage, u32)>,
    sign_ups: BTreeMap<AgentId, SignUp>,
}

impl Strategy for Blackboard {
    type Note = Entry;

    fn hear(&mut self, me: &mut Rescuer, from: AgentId, entry: Entry) {
        self.apply(me, from, &entry);
    }

    fn decide(&mut self, me: &mut Rescuer, draft: &mut Draft<Entry>) -> Action {
        let round = me.belief.round;
        self.tasks.retain(|&site, (_, until)| round <= *until && me.is_feasible(site));
        self.sign_ups.retain(|_, it| {
            (round <= it.arrival + LATENESS || self.tasks.contains_key(&it.site))
                && me.is_feasible(it.site)
        });
        if let Some(site) = self.open_task(me) {
            me.set_site(Some(site));
        } else if me.site().is_some_and(|site| !me.is_on_site() && self.vacancies(me, site) == 0) {
            me.set_site(None);
        }
        let action = me.step(|me| self.open_task(me).or_else(|| self.fresh_site(me)));
        draft.notes = self.entries(me);
        for entry in &draft.notes {
            self.apply(me, me.belief.id, entry);
        }
        draft.notes.extend(me.leads().map(Entry::Leads));
        action
    }
}

impl Blackboard {
    fn apply(&mut self, me: &mut Rescuer, writer: AgentId, entry: &Entry) {
        match *entry {
            Entry::Leads(ref leads) => me.pool(leads),
            Entry::Found(finding) => me.belief.believe(finding),
            Entry::Task(shortage) => {
                me.belief.believe(shortage.finding);
                self.tasks.insert(shortage.site(), (shortage, me.belief.round + PATIENCE));
            }
            Entry::SignUp(sign_up) => {
                self.sign_ups.insert(writer, sign_up);
                if let Some((_, until)) = self.tasks.get_mut(&sign_up.site) {
                    *until = (*until).max(sign_up.arrival + LATENESS);
                }
                if me.site() == Some(sign_up.site) {
                    me.expect_help(sign_up.arrival);
                }
            }
        }
    }

    /// The places in the crew of `site` that are left after the agents that arrive before this one.
    fn vacancies(&self, me: &Rescuer, site: Location) -> u32 {
        let id = me.belief.id;
        let own = self.sign_ups.get(&id).filter(|own| own.site == site).map(|own| own.arrival);
        let place = (own.unwrap_or(u32::MAX), id);
        let ahead =
            self.sign_ups.iter().filter(|&(&id, it)| it.site == site && (it.arrival, id) < place);
        me.crew_for(site).saturating_sub(ahead.count() as u32)
    }

    /// The most urgent task with a place for this agent. It keeps to a task that it is on the way
    /// to, or whose crew is complete.
    fn open_task(&self, me: &Rescuer) -> Option<Location> {
        let has_place = |site| {
            let is_near = me.belief.at.distance(site) <= FARTHEST_HELP;
            me.is_open(site) && is_near && (site == me.belief.at || self.vacancies(me, site) > 0)
        };
        if let Some(own) = me.site().filter(|&own| self.tasks.contains_key(&own) && has_place(own))
        {
            let signed = self.sign_ups.values().filter(|it| it.site == own).count() as u32;
            if !me.is_on_site() || signed >= me.crew_for(own) {
                return Some(own);
            }
        }
        let tasks = self.tasks.values().map(|(task, _)| task).filter(|task| has_place(task.site()));
        tasks.max_by_key(|task| task.urgency()).map(Shortage::site).filter(|_| !me.is_digging())
    }

    fn fresh_site(&self, me: &mut Rescuer) -> Option<Location> {
        let mut signed = BTreeMap::<Location, u32>::new();
        for (_, sign_up) in self.sign_ups.iter().filter(|&(&id, _)| id != me.belief.id) {
            *signed.entry(sign_up.site).or_default() += 1;
        }
        me.choose_by(|candidates: &mut Vec<Candidate>| {
            candidates.retain_mut(|candidate| {
                if let Some(&signed) = signed.get(&candidate.site) {
                    candidate.crew = candidate.crew.saturating_sub(signed);
                    candidate.rate *= STARTED_WEIGHT;
                }
                candidate.crew > 0
            });
        })
    }

    fn entries(&self, me: &mut Rescuer) -> Vec<Entry> {
        let is_free = me.belief.rules.mail_is_free;
        let task = me.shortage_to_tell().filter(|task| {
            self.tasks.get(&task.site()).is_none_or(|(old, _)| old.finding.need < task.finding.need)
        });
        let mut entries = Vec::from_iter(task.map(Entry::Task));
        let signed = self.sign_ups.get(&me.belief.id).map(|own| own.site);
        if let Some(site) = me.site().filter(|&site| signed != Some(site)) {
            let distance = me.belief.at.distance(site);
            let is_waiting = me.shortage().is_some() && (task.is_some() || me.waited() > 0);
            if is_free || is_waiting || distance >= SHORT_WALK {
                let walk = me.walk(site).unwrap_or(distance);
                entries.push(Entry::SignUp(SignUp { site, arrival: me.belief.round + walk }));
            }
        }
        if is_free || !entries.is_empty() {
            entries.extend(me.news().into_iter().map(Entry::Found));
        }
        entries
    }
}
