//! Cooperation by negotiation.
//!
//! Agents are equals, and each values its own site. One that needs help proposes joint work.
//! Others accept, refuse by silence, or counter with "mine first, then yours". Each time that a
//! proposal is repeated, its hearers concede more, until there is a deal or the proposer withdraws.

use std::collections::{BTreeSet, VecDeque};

use ares_protocol::{Action, AgentId, Location};
use serde::{Deserialize, Serialize};

use crate::belief::Finding;
use crate::leads::Leads;
use crate::rescuer::{PATIENCE, Rescuer, Shortage};
use crate::strategy::{Draft, Strategy};

/// The share of its own rate, in percent, that an agent demands each time that it is asked.
const DEMANDS: [u64; 3] = [40, 15, 0];

/// Help in return is offered only between sites this near, or the walk there and back would cost too much.
const FARTHEST_RETURN: u32 = 5;

/// A proposal and its answer take a round each.
const ANSWER_ROUNDS: u32 = 2;

#[derive(Serialize, Deserialize)]
pub enum Note {
    Leads(Leads),
    Propose {
        shortage: Shortage,
        asking: usize,
    },
    Accept {
        site: Location,
        arrival: u32,
    },
    /// Help at `first`, and the speaker will come to `then`.
    Counter {
        first: Shortage,
        then: Location,
    },
    /// More have accepted than are needed. Only these are held to their promise.
    Deal {
        site: Location,
        partners: Vec<AgentId>,
    },
    Withdraw(Location),
    Empty(Finding),
}

/// The agent's own proposal.
struct Proposal {
    shortage: Shortage,
    asked: usize,
    answers_due: u32,
    /// Those who have accepted, the first to arrive first.
    partners: BTreeSet<(u32, AgentId)>,
}

impl Proposal {
    fn new(shortage: Shortage) -> Self {
        Self { shortage, asked: 0, answers_due: 0, partners: BTreeSet::new() }
    }
}

#[derive(Default)]
pub struct Negotiation {
    proposal: Option<Proposal>,
    /// Sites where it has agreed to work, in order.
    promises: VecDeque<Location>,
    /// This turn's proposals, each with how often it was made before.
    proposals: Vec<(Shortage, usize)>,
    /// The last site for which a teammate made a proposal, and when.
    spoken_for: Option<(Location, u32)>,
}

impl Strategy for Negotiation {
    type Note = Note;

    fn hear(&mut self, me: &mut Rescuer, from: AgentId, note: Note) {
        match note {
            Note::Leads(leads) => me.pool(&leads),
            Note::Propose { shortage, asking } => self.consider(me, shortage, asking),
            Note::Accept { site, arrival } => {
                if me.site() == Some(site) {
                    me.expect_help(arrival);
                }
                if let Some(proposal) =
                    self.proposal.as_mut().filter(|it| it.shortage.site() == site)
                {
                    proposal.partners.insert((arrival, from));
                }
            }
            // An offer of help in return is the best that an agent can expect.
            Note::Counter { first, then } if me.site() == Some(then) => {
                self.consider(me, first, DEMANDS.len() - 1);
            }
            Note::Counter { first, .. } => self.consider(me, first, 0),
            Note::Deal { site, partners } => {
                if !partners.contains(&me.belief.id) && me.belief.at != site {
                    self.promises.retain(|&promised| promised != site);
                    if me.site() == Some(site) {
                        me.give_up();
                    }
                }
            }
            Note::Withdraw(site) => {
                self.promises.retain(|&promised| promised != site);
                if me.site() == Some(site) && !me.is_digging() {
                    me.give_up();
                }
            }
            Note::Empty(finding) => me.belief.believe(finding),
        }
    }

    fn decide(&mut self, me: &mut Rescuer, draft: &mut Draft<Note>) -> Action {
        draft.notes.extend(me.leads().map(Note::Leads));
        self.promises.retain(|&site| me.is_open(site));
        let note = self.answer(me).or_else(|| self.propose(me));
        draft.notes.extend(note);
        draft.notes.extend(self.close_deal(me));
        if me.belief.rules.mail_is_free || !draft.notes.is_empty() {
            draft.notes.extend(me.news().into_iter().map(Note::Empty));
        }
        if let Some(&site) = self.promises.front().filter(|_| !me.is_digging()) {
            me.set_site(Some(site));
        }
        me.step(Rescuer::choose)
    }
}

impl Negotiation {
    fn consider(&mut self, me: &mut Rescuer, shortage: Shortage, asking: usize) {
        me.belief.believe(shortage.finding);
        if shortage.site() == me.belief.at {
            self.spoken_for = Some((shortage.site(), me.belief.round));
        } else if me.is_open(shortage.site()) {
            self.proposals.push((shortage, asking));
        }
    }

    fn answer(&mut self, me: &Rescuer) -> Option<Note> {
        let (theirs, asking) = self.proposals.drain(..).max_by_key(|(it, _)| it.urgency())?;
        let site = theirs.site();
        let accept = Note::Accept { site, arrival: me.belief.round + me.walk(site)? };
        if let Some(mine) = me.shortage() {
            if self
                .proposal
                .as_ref()
                .is_some_and(|proposal| proposal.partners.len() >= mine.missing as usize)
            {
                // It has a deal already, and keeps to it.
                return None;
            }
            // Both need help. Whoever has less at stake concedes, and may be helped in return.
            self.promises.retain(|&promised| promised != site && promised != mine.site());
            let is_near = mine.site().distance(site) <= FARTHEST_RETURN;
            if mine.urgency() > theirs.urgency() {
                if !is_near {
                    return None;
                }
                self.promises.push_front(site);
                self.promises.push_front(mine.site());
                let counter = Note::Counter { first: mine, then: site };
                if me.rank() > 0 {
                    return None;
                }
                self.proposal.get_or_insert_with(|| Proposal::new(mine)).answers_due =
                    me.belief.round + ANSWER_ROUNDS;
                return Some(counter);
            }
            if is_near {
                self.promises.push_front(mine.site());
            }
            self.promises.push_front(site);
            return Some(accept);
        }
        let demand = DEMANDS.get(asking).copied().unwrap_or(0);
        let is_good = 100 * me.candidate(site).rate >= demand * me.present_rate()
            || me.is_digging() && asking > 0;
        (is_good && self.promises.is_empty()).then(|| {
            self.promises.push_back(site);
            accept
        })
    }

    /// Releasing the spare helpers is not worth a turn, so it is done only where mail is free.
    fn close_deal(&mut self, me: &Rescuer) -> Option<Note> {
        let proposal = self.proposal.as_mut().filter(|_| me.belief.rules.mail_is_free)?;
        let first_spare = *proposal.partners.iter().nth(proposal.shortage.missing as usize)?;
        proposal.partners.retain(|&partner| partner < first_spare);
        let partners = proposal.partners.iter().map(|&(_, id)| id).collect();
        Some(Note::Deal { site: proposal.shortage.site(), partners })
    }

    fn propose(&mut self, me: &mut Rescuer) -> Option<Note> {
        let round = me.belief.round;
        self.proposal
            .take_if(|it| me.shortage().is_none_or(|now| now.site() != it.shortage.site()));
        let is_spoken_for =
            |site| self.spoken_for.is_some_and(|(at, when)| at == site && round < when + PATIENCE);
        if self.proposal.is_none() {
            let shortage = me.shortage_to_tell().filter(|it| !is_spoken_for(it.site()))?;
            self.proposal = Some(Proposal::new(shortage));
        }
        let proposal = self.proposal.as_mut()?;
        let unmet = proposal.shortage.missing.min(me.shortage()?.missing) as usize
            > proposal.partners.len();
        if !unmet || round < proposal.answers_due {
            return None;
        }
        if proposal.asked > DEMANDS.len() {
            if !proposal.partners.is_empty() {
                return None;
            }
            me.give_up();
            return Some(Note::Withdraw(proposal.shortage.site()));
        }
        (proposal.asked, proposal.answers_due) = (proposal.asked + 1, round + ANSWER_ROUNDS);
        Some(Note::Propose { shortage: proposal.shortage, asking: proposal.asked - 1 })
    }
}
