//! Who may speak when, and the text of the messages.
//!
//! A centre hears the two other centres, so two of its four messages are left for its own role.
//! Field agents therefore take turns, two in a round.

use std::collections::VecDeque;
use std::fmt::Write;

use ares_protocol::{Address, AgentId, Briefing, Location, Message, Payload, Turn};

use super::board::{Board, Report, TOPICS};
use crate::rules::{Rules, number};

pub const AMBULANCES: usize = 0;
pub const BRIGADES: usize = 1;
const SERVICES: usize = 3;
const MOST_REPORTS: usize = 60;
/// Where a message costs the turn, an agent speaks at most once in this many.
const COSTLY_PERIOD: usize = 6;

/// An agent's role, with the number of its service.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Field(usize),
    Centre(usize),
}

/// Where an agent means to work, and the round in which it expects to get there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Job {
    pub at: Location,
    pub arrival: u32,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct RadioMessage {
    pub job: Option<Job>,
    pub reports: Vec<Report>,
}

pub struct Radio {
    me: AgentId,
    /// The rules give the roles in this order.
    roles: Vec<Role>,
    team: Vec<(AgentId, Role)>,
    max_sent: usize,
    max_heard: usize,
    pub rules: Rules,
    announced: Option<Location>,
}

impl Radio {
    pub fn new(me: AgentId, briefing: &Briefing) -> Self {
        let count = |key| number(briefing, key) as usize;
        let field = ["roles.ambulances", "roles.brigades", "roles.police"].into_iter().enumerate();
        let field = field.flat_map(|(service, key)| vec![Role::Field(service); count(key)]);
        let centres = (0..count("roles.centres")).map(|nth| Role::Centre(nth % SERVICES));
        let mut radio = Self {
            me,
            roles: field.chain(centres).collect(),
            team: Vec::new(),
            max_sent: count("roles.max_sent"),
            max_heard: count("roles.max_heard"),
            rules: Rules::of(briefing),
            announced: None,
        };
        radio.set_team(&briefing.team);
        radio
    }

    pub fn set_team(&mut self, team: &[AgentId]) {
        let roles =
            self.roles.iter().copied().cycle().chain(std::iter::repeat(Role::Field(AMBULANCES)));
        self.team = team.iter().copied().zip(roles).collect();
    }

    pub fn role(&self) -> Role {
        self.role_of(self.me).unwrap_or(Role::Field(AMBULANCES))
    }

    pub fn role_of(&self, agent: AgentId) -> Option<Role> {
        self.team.iter().find(|(id, _)| *id == agent).map(|&(_, role)| role)
    }

    pub fn works(&self) -> bool {
        self.max_sent > 0 && self.max_heard > 0 && self.rules.max_bytes > 0
    }

    /// The messages that one turn can carry.
    pub fn capacity(&self) -> usize {
        if self.rules.mail_is_free { self.max_sent } else { self.max_sent.min(1) }
    }

    pub fn messages(&self, turn: &Turn) -> impl Iterator<Item = (AgentId, RadioMessage)> {
        let ours = turn.mail.iter().filter(|mail| self.role_of(mail.from).is_some());
        ours.map(|mail| (mail.from, RadioMessage::read(&String::from_utf8_lossy(&mail.payload.0))))
    }

    /// A field agent's message. Out of turn, only an ambulance speaks, to tell the other ambulances
    /// of a new job.
    pub fn report(&mut self, round: u32, job: Option<Job>, board: &mut Board) -> Option<Message> {
        let role @ Role::Field(service) = self.role() else { return None };
        let colleagues = || self.team.iter().filter(|(_, other)| *other == role);
        let at_once = self.max_heard.saturating_sub(SERVICES - 1).max(1);
        let period = colleagues().count().div_ceil(at_once).max(if self.rules.mail_is_free {
            1
        } else {
            COSTLY_PERIOD
        });
        let rank = colleagues().position(|(id, _)| *id == self.me)?;
        let is_urgent = self.rules.mail_is_free
            && service == AMBULANCES
            && job.map(|job| job.at) != self.announced;
        let message = if (round as usize + rank).is_multiple_of(period) {
            self.write(|to| to == role || to == Role::Centre(service), job, &mut board.untold)
        } else if is_urgent {
            self.write(|to| to == role, job, &mut board.untold.clone())
        } else {
            return None;
        };
        self.announced = job.map(|job| job.at);
        message
    }

    /// Takes from `reports` as many as fit.
    pub fn write(
        &self,
        is_for: impl Fn(Role) -> bool,
        job: Option<Job>,
        reports: &mut VecDeque<Report>,
    ) -> Option<Message> {
        let readers = self.team.iter().filter(|&&(id, role)| id != self.me && is_for(role));
        let to: Vec<_> = readers.map(|&(id, _)| Address::Agent(id)).collect();
        if to.is_empty() || !self.works() {
            reports.clear();
            return None;
        }
        // A centre writes two in a turn.
        let room = self.rules.max_bytes / 2;
        let mut text = job.map_or_else(String::new, |Job { at, arrival }| {
            format!("job {} {} {arrival};", at.row, at.col)
        });
        for _ in 0..MOST_REPORTS {
            let Some(&Report { topic, at, figure, round }) = reports.front() else { break };
            let (word, length) = (TOPICS[topic as usize].1, text.len());
            write!(text, "{word} {} {} {figure} {round};", at.row, at.col).ok();
            if text.len() > room {
                text.truncate(length);
                break;
            }
            reports.pop_front();
        }
        (text.len() <= room).then(|| Message { to, payload: Payload(text.into_bytes()) })
    }
}

impl RadioMessage {
    /// As in `job 3 4 17;fire 5 6 1 12;`. It skips what it cannot read.
    fn read(text: &str) -> Self {
        let mut message = Self::default();
        for sentence in text.split_terminator(';') {
            message.add(sentence);
        }
        message
    }

    fn add(&mut self, sentence: &str) -> Option<()> {
        let mut words = sentence.split(' ');
        let subject = words.next()?;
        let mut next = || words.next()?.parse::<u32>().ok();
        let at = Location::new(next()?.try_into().ok()?, next()?.try_into().ok()?);
        if subject == "job" {
            self.job = Some(Job { at, arrival: next()? });
        } else {
            let &(topic, _) = TOPICS.iter().find(|(_, word)| *word == subject)?;
            self.reports.push(Report { topic, at, figure: next()?, round: next()? });
        }
        Some(())
    }
}
