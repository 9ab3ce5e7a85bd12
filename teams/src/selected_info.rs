//! Cooperation by giving out selected information.
//!
//! Nobody asks, promises or commands. An agent passes on the few facts that could change what a
//! teammate does, and each listener draws its own conclusion.

use std::collections::BTreeMap;

use ares_protocol::{Action, AgentId, Location};
use serde::{Deserialize, Serialize};

use crate::belief::Finding;
use crate::leads::Leads;
use crate::rescuer::{FARTHEST_HELP, PATIENCE, Rescuer, Shortage};
use crate::strategy::{Draft, Strategy};

/// A site where teammates wait counts this many times, since their rounds are being lost too.
const WAITING_WEIGHT: u64 = 4;

#[derive(Serialize, Deserialize)]
pub enum Note {
    Leads(Leads),
    TooHeavy(Shortage),
    /// Enough agents have come, so nobody else need.
    Manned(Location),
    Empty(Finding),
}

#[derive(Default)]
pub struct SelectedInfo {
    /// Where teammates are known to wait, and the round of that news.
    waiting: BTreeMap<Location, (Shortage, u32)>,
    /// The site that this agent has said is too heavy.
    told: Option<Location>,
}

impl Strategy for SelectedInfo {
    type Note = Note;

    fn hear(&mut self, me: &mut Rescuer, _: AgentId, note: Note) {
        match note {
            Note::Leads(leads) => me.pool(&leads),
            Note::TooHeavy(shortage) => {
                me.belief.believe(shortage.finding);
                self.waiting.insert(shortage.site(), (shortage, me.belief.round));
            }
            Note::Manned(site) => {
                self.waiting.remove(&site);
                if me.site() == Some(site) && !me.is_on_site() {
                    me.give_up();
                }
            }
            Note::Empty(finding) => me.belief.believe(finding),
        }
    }

    fn decide(&mut self, me: &mut Rescuer, draft: &mut Draft<Note>) -> Action {
        draft.notes.extend(me.leads().map(Note::Leads));
        let round = me.belief.round;
        self.waiting.retain(|&site, (_, told)| round <= *told + PATIENCE && me.is_feasible(site));
        if let Some(site) = self.worth_joining(me) {
            me.set_site(Some(site));
        }
        self.select(me, &mut draft.notes);
        me.step(|me| self.worth_joining(me).or_else(|| me.choose()))
    }
}

impl SelectedInfo {
    fn worth_joining(&self, me: &Rescuer) -> Option<Location> {
        let shortages = self.waiting.values().map(|(shortage, _)| shortage);
        let near =
            shortages.filter(|shortage| me.belief.at.distance(shortage.site()) <= FARTHEST_HELP);
        let site = near.max_by_key(|shortage| shortage.urgency())?.site();
        let is_better = me.shortage().is_some()
            || me.site().is_some_and(|own| !me.is_feasible(own))
            || WAITING_WEIGHT * me.candidate(site).rate >= me.present_rate();
        (is_better && !me.is_digging() && me.is_open(site)).then_some(site)
    }

    /// Under costly mail only a shortage is worth a turn. News of empty cells is added to it.
    fn select(&mut self, me: &mut Rescuer, notes: &mut Vec<Note>) {
        let is_free = me.belief.rules.mail_is_free;
        let untold = |shortage: &Shortage| !self.waiting.contains_key(&shortage.site());
        if let Some(shortage) = me.shortage_to_tell().filter(untold) {
            self.waiting.insert(shortage.site(), (shortage, me.belief.round));
            self.told = Some(shortage.site());
            notes.push(Note::TooHeavy(shortage));
        } else if let Some(site) = self.told.take_if(|_| me.shortage().is_none()) {
            let in_sight = me.belief.company.len() + me.belief.neighbours as usize;
            if is_free && me.is_digging() && in_sight < me.belief.team.len() {
                self.waiting.remove(&site);
                notes.push(Note::Manned(site));
            }
        }
        if is_free || !notes.is_empty() {
            notes.extend(me.news().into_iter().map(Note::Empty));
        }
    }
}
