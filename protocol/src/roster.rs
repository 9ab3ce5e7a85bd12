//! Who is on which team.

use std::collections::BTreeSet;

use crate::{Address, AgentId, TeamId};

/// An agent as the framed dialects and world files name it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Member {
    pub team: TeamId,
    /// Counts from 1 within the team.
    pub number: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Roster {
    members: Vec<Member>,
    teams: Vec<(String, Vec<AgentId>)>,
}

impl Roster {
    /// Gives a new agent the next id. A name not seen before starts a team.
    pub fn join(&mut self, team_name: &str) -> (AgentId, Member) {
        let known = self.teams.iter().position(|(name, _)| name == team_name);
        let index = known.unwrap_or_else(|| {
            self.teams.push((team_name.to_owned(), Vec::new()));
            self.teams.len() - 1
        });
        let id = AgentId::from_index(self.members.len());
        let ids = &mut self.teams[index].1;
        ids.push(id);
        let member = Member { team: TeamId::from_index(index), number: ids.len() as u32 };
        self.members.push(member);
        (id, member)
    }

    pub fn member(&self, agent: AgentId) -> Option<Member> {
        self.members.get(agent.index()).copied()
    }

    pub fn agent(&self, member: Member) -> Option<AgentId> {
        self.team(member.team).get(member.number.checked_sub(1)? as usize).copied()
    }

    pub fn team(&self, team: TeamId) -> &[AgentId] {
        self.teams.get(team.index()).map_or(&[], |(_, ids)| ids)
    }

    /// The team that `agent` is on, itself included.
    pub fn team_of(&self, agent: AgentId) -> &[AgentId] {
        self.member(agent).map_or(&[], |member| self.team(member.team))
    }

    /// Each team's name and agents, in order of arrival.
    pub fn teams(&self) -> impl Iterator<Item = (&str, &[AgentId])> {
        self.teams.iter().map(|(name, ids)| (name.as_str(), ids.as_slice()))
    }

    /// The ids that an address stands for, whether or not such agents exist.
    pub fn named<'a>(&'a self, address: &'a Address) -> &'a [AgentId] {
        match address {
            Address::Agent(id) => std::slice::from_ref(id),
            Address::Team { team } => self.team(*team),
        }
    }

    /// Each id comes once, or a short list of teams could grow into a huge line.
    pub(crate) fn spell_out(&self, addresses: &[Address]) -> Vec<Address> {
        let mut seen = BTreeSet::new();
        let ids = addresses.iter().flat_map(|address| self.named(address)).copied();
        ids.filter(|&id| seen.insert(id)).map(Address::Agent).collect()
    }
}
