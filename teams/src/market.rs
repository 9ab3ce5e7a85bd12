//! Cooperation through a market: a contract net with sealed bids.
//!
//! An agent that needs help puts the work out to tender, with the life at stake as its budget.
//! Each bidder asks the life that it would save elsewhere in that time. The cheapest win, and
//! are bound. A site that costs more than it is worth finds no crew, and is left for later.

use ares_protocol::{Action, AgentId, Location};
use serde::{Deserialize, Serialize};

use crate::belief::Finding;
use crate::candidate::WORK_ROUNDS;
use crate::leads::Leads;
use crate::rescuer::{PATIENCE, Rescuer, Shortage};
use crate::strategy::{Draft, Strategy};

/// A tender and its bids take a round each.
const BID_ROUNDS: u32 = 2;

#[derive(Serialize, Deserialize)]
pub enum Note {
    Leads(Leads),
    Tender(Shortage),
    Bid {
        site: Location,
        price: u64,
        arrival: u32,
    },
    /// With no winners, the site is given up.
    Award {
        site: Location,
        winners: Vec<AgentId>,
    },
    Empty(Finding),
}

struct Auction {
    site: Location,
    closes: u32,
    bids: Vec<(u64, AgentId, u32)>,
}

#[derive(Default)]
pub struct Market {
    auction: Option<Auction>,
    /// The tenders heard in this turn.
    tenders: Vec<Shortage>,
    /// The site that it has won, or expects to.
    contract: Option<Location>,
    /// The last tender for the agent's own cell, and until when it stands.
    tendered: Option<(Finding, u32)>,
}

impl Strategy for Market {
    type Note = Note;

    fn hear(&mut self, me: &mut Rescuer, from: AgentId, note: Note) {
        match note {
            Note::Leads(leads) => me.pool(&leads),
            Note::Tender(lot) if lot.site() == me.belief.at => {
                self.tendered = Some((lot.finding, me.belief.round + PATIENCE));
            }
            Note::Tender(lot) => {
                me.belief.believe(lot.finding);
                self.tenders.push(lot);
            }
            Note::Bid { site, price, arrival } => {
                if let Some(auction) = self.auction.as_mut().filter(|auction| auction.site == site)
                {
                    auction.bids.push((price, from, arrival));
                }
            }
            Note::Award { site, winners } if !winners.contains(&me.belief.id) => {
                self.contract.take_if(|bid_for| *bid_for == site);
                if me.site() == Some(site) && (winners.is_empty() || !me.is_on_site()) {
                    me.give_up();
                }
            }
            Note::Award { .. } => {}
            Note::Empty(finding) => me.belief.believe(finding),
        }
    }

    fn decide(&mut self, me: &mut Rescuer, draft: &mut Draft<Note>) -> Action {
        draft.notes.extend(me.leads().map(Note::Leads));
        self.contract.take_if(|&mut site| !me.is_open(site) || me.belief.at == site);
        draft.notes.extend(self.bid(me));
        if let Some(site) = self.contract.filter(|_| !me.is_digging()) {
            me.set_site(Some(site));
        }
        draft.notes.extend(self.sell(me));
        if me.belief.rules.mail_is_free || !draft.notes.is_empty() {
            draft.notes.extend(me.news().into_iter().map(Note::Empty));
        }
        me.step(Rescuer::choose)
    }
}

impl Market {
    /// A bidder holds one contract at a time, and sets out at once to be early in case of winning.
    fn bid(&mut self, me: &Rescuer) -> Option<Note> {
        let lots = self.tenders.drain(..).filter(|lot| me.is_open(lot.site()));
        let lot = lots.max_by_key(Shortage::urgency).filter(|_| self.contract.is_none())?;
        let (site, own) = (lot.site(), me.shortage());
        let delay = if me.is_digging() { WORK_ROUNDS } else { 0 };
        let rounds = delay + me.walk(site)?;
        if own.is_some_and(|own| own.urgency() > lot.urgency()) {
            return None;
        }
        // A rate is in hundredths, and is the whole crew's.
        let earnings = match me.site().filter(|&own| own != site && !me.is_on_site()) {
            Some(own) => me.present_rate() / u64::from(100 * me.crew_for(own)),
            None => 0,
        };
        let price = (1 + earnings) * u64::from(rounds);
        (price <= u64::from(lot.finding.life)).then(|| {
            self.contract = Some(site);
            Note::Bid { site, price, arrival: me.belief.round + rounds }
        })
    }

    fn sell(&mut self, me: &mut Rescuer) -> Option<Note> {
        let round = me.belief.round;
        let Some(Auction { site, mut bids, .. }) = self.auction.take_if(|it| round >= it.closes)
        else {
            let is_out = |lot: &Shortage| {
                self.tendered.is_some_and(|(old, until)| {
                    (old.at, old.need) == (lot.site(), lot.finding.need) && round < until
                })
            };
            let lot = me.shortage_to_tell().filter(|lot| self.auction.is_none() && !is_out(lot))?;
            self.tendered = Some((lot.finding, round + PATIENCE));
            self.auction =
                Some(Auction { site: lot.site(), closes: round + BID_ROUNDS, bids: Vec::new() });
            return Some(Note::Tender(lot));
        };
        let missing = me.shortage().filter(|lot| lot.site() == site).map_or(0, |lot| lot.missing);
        bids.retain(|(_, bidder, _)| !me.belief.company.contains(bidder));
        bids.sort_unstable();
        for &(.., arrival) in bids.iter().take(missing as usize) {
            me.expect_help(arrival);
        }
        if bids.len() == missing as usize {
            // Every bidder has won and is on its way, so no award is sent.
            return None;
        }
        if bids.len() + (me.belief.neighbours as usize) < missing as usize {
            me.give_up();
            return Some(Note::Award { site, winners: Vec::new() });
        }
        let hired = bids.iter().take(missing as usize).map(|&(_, bidder, _)| bidder);
        let crew = me.belief.company.iter().copied().filter(|_| me.belief.at == site);
        Some(Note::Award { site, winners: hired.chain(crew).collect() })
    }
}
