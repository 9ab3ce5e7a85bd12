//! Who is in which team.

use std::collections::BTreeMap;

use ares_wid::Problem;

use super::layout::System;
use super::people::{People, folded};
use super::policy::{Name, Policy};
use super::sheet::Sheet;
use crate::submission::{Member, Submission};

/// Teams and people are positions in `teams` and in `people`.
pub struct Class<'a> {
    pub teams: Vec<&'a Submission>,
    pub people: People,
    pub warnings: Vec<String>,
    policy: &'a Policy,
    system: Option<System>,
    handed_in: BTreeMap<usize, Vec<usize>>,
    /// A person's team, and the roster's reason.
    rostered: BTreeMap<usize, (usize, Option<&'a str>)>,
}

impl<'a> Class<'a> {
    pub fn gather(
        teams: Vec<&'a Submission>,
        policy: &'a Policy,
        sheet: Option<&Sheet>,
    ) -> Result<Self, Problem> {
        let mut class = Self {
            teams,
            people: People::new(sheet),
            warnings: Vec::new(),
            policy,
            system: sheet.map(|sheet| sheet.system),
            handed_in: BTreeMap::new(),
            rostered: BTreeMap::new(),
        };
        let mut doubts = Vec::new();
        for (team, submission) in class.teams.clone().into_iter().enumerate() {
            for member in &submission.members {
                doubts.extend(class.enrol(team, member).map(|doubt| (team, doubt)));
            }
        }
        class.apply_rosters()?;
        for (team, submission) in class.teams.clone().into_iter().enumerate() {
            if class.has_roster(team) {
                doubts.retain(|(doubted, _)| *doubted != team);
            } else if submission.members.is_empty() && sheet.is_some() {
                doubts.extend(class.enrol_by_team_name(team).map(|doubt| (team, doubt)));
            }
        }
        let doubts = doubts.into_iter().map(|(team, doubt)| {
            format!("{}: {doubt}; add a [[roster]] for this team", class.teams[team].name)
        });
        class.warnings.extend(doubts);
        Ok(class)
    }

    /// Returns what only a roster can settle.
    fn enrol(&mut self, team: usize, member: &Member) -> Option<String> {
        let name = &member.name;
        // In Moodle a group's folder looks like a student's, and its id may be some student's too.
        let is_moodle =
            self.system == Some(System::Moodle) && member.email.is_none() && member.id.is_some();
        if member.is_group || (is_moodle && !self.people.fits_participant(member)) {
            let group = self.people.in_group(name);
            group.iter().for_each(|&person| self.join(person, team));
            let is_missing = group.is_empty() && self.system.is_some();
            return is_missing.then(|| format!("the sheet has no such student or group as {name}"));
        }
        match self.people.like(member)[..] {
            [] => {
                let person = self.people.add(name, member.id.clone(), member.email.clone());
                self.join(person, team);
                None
            }
            [person] => {
                self.join(person, team);
                let found = &self.people.all[person];
                if member.email.is_some() && !found.has_key_of(member) {
                    return Some(format!("only the name says that {name} is {}", found.label()));
                }
                // Canvas files a group's work under the group's name and one member's id.
                let is_canvas = self.system == Some(System::Canvas) && member.email.is_none();
                (is_canvas && member.id.is_some() && !found.is_called(name)).then(|| {
                    format!("this may be a group, of which only {} is known", found.label())
                })
            }
            ref several => Some(format!("{name} could be {}", self.people.list(several))),
        }
    }

    /// A plain folder says no more of its authors than its name.
    fn enrol_by_team_name(&mut self, team: usize) -> Option<String> {
        let name = &self.teams[team].name;
        let (group, meant) = (self.people.in_group(name), self.people.meant_by(name));
        if group.is_empty() && meant.len() > 1 {
            return Some(format!("this could be {}", self.people.list(&meant)));
        }
        let members = if group.is_empty() { meant } else { group };
        members.into_iter().for_each(|person| self.join(person, team));
        None
    }

    fn join(&mut self, person: usize, team: usize) {
        let teams = self.handed_in.entry(person).or_default();
        if !teams.contains(&team) {
            teams.push(team);
        }
    }

    fn apply_rosters(&mut self) -> Result<(), Problem> {
        let policy = self.policy;
        for roster in &policy.rosters {
            let team = self.team(&roster.team)?;
            for member in &roster.members {
                let known = self.person(member)?;
                if known.is_none() && self.system.is_some() {
                    let cause = format!("the sheet has no {}", member.get_ref());
                    self.warnings.push(policy.problem(member, cause).to_string());
                }
                let person = known.unwrap_or_else(|| self.people.add(member.get_ref(), None, None));
                let earlier = self.rostered.insert(person, (team, roster.reason.as_deref()));
                if let Some((other, _)) = earlier.filter(|&(other, _)| other != team) {
                    let (who, other) = (member.get_ref(), &self.teams[other].name);
                    return Err(policy
                        .problem(member, format!("{who} is already on the roster of {other}")));
                }
            }
        }
        Ok(())
    }

    fn has_roster(&self, team: usize) -> bool {
        self.rostered.values().any(|&(rostered, _)| rostered == team)
    }

    /// A roster outweighs the download.
    pub fn teams_of(&self, person: usize) -> Vec<usize> {
        match self.rostered.get(&person) {
            Some(&(team, _)) => vec![team],
            None => self.handed_in.get(&person).cloned().unwrap_or_default(),
        }
    }

    pub fn roster_reason(&self, person: usize) -> Option<&str> {
        self.rostered.get(&person)?.1
    }

    pub fn team(&self, name: &Name) -> Result<usize, Problem> {
        let wanted = name.get_ref();
        self.teams.iter().position(|team| team.name == *wanted).ok_or_else(|| {
            let near = self.teams.iter().find(|team| folded(&team.name).contains(&folded(wanted)));
            let hint = near.map(|team| format!("; there is {:?}", team.name)).unwrap_or_default();
            self.policy.problem(name, format!("no team is named {wanted:?}{hint}"))
        })
    }

    pub fn person(&self, name: &Name) -> Result<Option<usize>, Problem> {
        match self.people.meant_by(name.get_ref())[..] {
            [] => Ok(None),
            [person] => Ok(Some(person)),
            ref several => {
                let (name_text, several) = (name.get_ref(), self.people.list(several));
                let cause = format!("{name_text} could be {several}; write an id, email or login");
                Err(self.policy.problem(name, cause))
            }
        }
    }
}
