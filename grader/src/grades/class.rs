//! Who is in which team.

use std::collections::{BTreeMap, BTreeSet};

use ares_wid::Problem;
use itertools::Itertools;

use super::matching::{Matcher, MemberMatch};
use super::people::{People, Person, united};
use super::policy::{Name, Policy};
use super::roster_file::RosterFile;
use super::roster_match;
use super::sheet::Sheet;
use super::spelling::{as_key, folded};
use super::teams::{Named, Teams};
use crate::submission::{Member, Submission, System, is_numbered};
use crate::text::some_of;

/// Teams and people are positions in `teams` and in `people`.
pub struct Class<'a> {
    pub teams: Teams<'a>,
    pub people: People,
    pub warnings: Vec<String>,
    /// The teams whose authors Canvas hides.
    pub anonymous: BTreeSet<usize>,
    /// An upload of a Canvas group, and the upload by another member that counts in its place.
    pub replaced: BTreeMap<usize, usize>,
    /// The roster file's team of each person for whose team no hand-in was found.
    pub left_out: BTreeMap<usize, String>,
    policy: &'a Policy,
    system: Option<System>,
    handed_in: BTreeMap<usize, BTreeSet<usize>>,
    /// The teams that Canvas names otherwise than whoever handed in.
    groups: BTreeSet<usize>,
    /// The team that the roster file means by each of its names, which are folded.
    named_in_file: BTreeMap<String, usize>,
    /// A person's team, and the roster's reason.
    rostered: BTreeMap<usize, (usize, Option<&'a str>)>,
}

impl<'a> Class<'a> {
    pub fn gather(
        teams: Vec<&'a Submission>,
        policy: &'a Policy,
        sheet: Option<&Sheet>,
    ) -> Result<Self, Problem> {
        let system = sheet.map(|sheet| sheet.system);
        let matcher = Matcher::new(system, teams.iter().flat_map(|team| &team.members));
        let mut class = Self {
            teams: Teams::new(teams.clone()),
            people: People::default(),
            warnings: Vec::new(),
            anonymous: BTreeSet::new(),
            replaced: BTreeMap::new(),
            left_out: BTreeMap::new(),
            policy,
            system,
            handed_in: BTreeMap::new(),
            groups: BTreeSet::new(),
            named_in_file: BTreeMap::new(),
            rostered: BTreeMap::new(),
        };
        for person in sheet.iter().flat_map(|sheet| &sheet.people) {
            class.people.add(person.clone());
        }
        let mut doubts = Vec::new();
        for (team, submission) in teams.iter().enumerate() {
            for member in &submission.members {
                let found = matcher.find(member, &class.people);
                doubts.extend(class.enrol(team, member, found).map(|doubt| (team, doubt)));
            }
        }
        class.join_resubmissions();
        let from_file = policy.roster_file.as_ref().map(|file| class.match_roster_file(file));
        let from_file = from_file.transpose()?;
        class.apply_rosters()?;
        for (person, team) in from_file.into_iter().flatten() {
            class.rostered.entry(person).or_insert((team, None));
        }
        let settled = BTreeSet::from_iter(class.rostered.values().map(|&(team, _)| team));
        for (team, submission) in teams.iter().enumerate() {
            if submission.members.is_empty() && sheet.is_some() && !settled.contains(&team) {
                doubts.extend(class.enrol_by_team_name(team).map(|doubt| (team, doubt)));
            }
        }
        doubts.retain(|&(team, _)| !settled.contains(&class.current(team)));
        class.warnings.extend(doubts.into_iter().map(|(team, doubt)| {
            format!("{}: {doubt}; add a [[roster]] for this team", teams[team].name)
        }));
        class.anonymous.retain(|team| !settled.contains(team));
        if !class.anonymous.is_empty() {
            class.warnings.push(
                "Canvas hides the authors of this download, as its grading is anonymous, so their \
                 marks cannot reach the sheet; turn anonymous grading off in the assignment's \
                 settings, download the submissions and the gradebook again, and run the \
                 tournament on the new download"
                    .to_owned(),
            );
        }
        Ok(class)
    }

    /// Returns what only a roster can settle.
    fn enrol(&mut self, team: usize, member: &Member, found: MemberMatch) -> Option<String> {
        let name = &member.name;
        match found {
            MemberMatch::Found(people) => self.join(people, team),
            MemberMatch::ForGroup(person) => {
                self.join([person], team);
                self.groups.insert(team);
                let known = self.people.all[person].label();
                return Some(format!("this may be a group, of which only {known} is known"));
            }
            MemberMatch::ByNameOnly(person) => {
                self.join([person], team);
                let found = self.people.all[person].label();
                return Some(format!("only the name says that {name} is {found}"));
            }
            MemberMatch::Several(people) => {
                return Some(format!("{name} could be {}", self.people.list(&people)));
            }
            MemberMatch::NoSuchGroup => {
                return Some(format!("the sheet has no such student or group as {name}"));
            }
            MemberMatch::Anonymous => drop(self.anonymous.insert(team)),
            MemberMatch::Nobody => {
                // An id from another system must not be taken for one of the sheet's.
                let is_own = self.system.is_none() || member.system.or(self.system) == self.system;
                let person = self.people.add(Person {
                    name: name.clone(),
                    id: member.id.clone().filter(|_| is_own),
                    keys: member.email.iter().chain(&member.login).cloned().collect(),
                    ..Person::default()
                });
                self.join([person], team);
            }
        }
        None
    }

    /// Lets a Canvas group's latest upload replace its earlier ones. For a name without a digit,
    /// only the sheet shows whether it is one group or two students with one name.
    fn join_resubmissions(&mut self) {
        for uploads in self.teams.canvas_namesakes() {
            // An upload that is held, such as a report alone, replaces no code.
            let latest = uploads.iter().rfind(|&&team| self.teams.all[team].hash.is_ok());
            if let Some(&latest) =
                latest.filter(|_| uploads.iter().all(|it| self.is_canvas_group(*it)))
            {
                let others = uploads.iter().filter(|&&team| team != latest);
                self.replaced.extend(others.map(|&team| (team, latest)));
            }
        }
    }

    fn current(&self, team: usize) -> usize {
        self.replaced.get(&team).copied().unwrap_or(team)
    }

    /// A plain folder says no more of its authors than its name.
    fn enrol_by_team_name(&mut self, team: usize) -> Option<String> {
        let name = &self.teams.all[team].name;
        let group = self.people.in_group(name);
        // Moodle's ids are made up for one assignment, so a folder `17` is not participant 17's.
        let meant = match self.system {
            Some(System::Moodle) => united([self.people.with_key(name), self.people.called(name)]),
            _ => self.people.meant_by(name),
        };
        if group.is_empty() && meant.len() > 1 {
            return Some(format!("this could be {}", self.people.list(&meant)));
        }
        let members = if group.is_empty() { meant } else { group };
        self.join(members, team);
        None
    }

    fn join(&mut self, people: impl IntoIterator<Item = usize>, team: usize) {
        for person in people {
            self.handed_in.entry(person).or_default().insert(team);
        }
    }

    /// Each person whom the file puts into a team, with that team.
    fn match_roster_file(&mut self, file: &RosterFile) -> Result<Vec<(usize, usize)>, Problem> {
        let mut members = self.teams.all.iter().flat_map(|team| &team.members);
        let system = self.system.or_else(|| members.find_map(|member| member.system));
        let is_canvas = system == Some(System::Canvas);
        let groups = roster_match::groups(file, &mut self.people, is_canvas, &mut self.warnings)?;

        let names = BTreeSet::from_iter(groups.iter().map(|group| folded(group.name)));
        let is_group =
            |team: &usize| self.teams.names_of(*team).any(|it| names.contains(&folded(it)));
        self.groups.extend((0..self.teams.all.len()).filter(is_group));
        self.join_resubmissions();

        let mut authors = self.authors();
        for (&team, authors) in &mut authors {
            let Submission { name, members, .. } = self.teams.all[team];
            let meant = united([self.people.with_key(name), self.people.called(name)]);
            if members.is_empty() && meant.len() == 1 {
                authors.extend(meant);
            }
        }
        let (mut placed, uses) = (Vec::new(), groups.iter().map(|it| folded(it.name)).counts());
        for (group, team) in
            groups.iter().zip(roster_match::hand_ins(&groups, &self.teams, &authors))
        {
            match team {
                Ok(team) => {
                    placed.extend(group.members.iter().map(|&person| (person, team)));
                    if uses[&folded(group.name)] == 1 {
                        self.named_in_file.insert(folded(group.name), team);
                    }
                }
                Err(doubt) => {
                    self.left_out
                        .extend(group.members.iter().map(|&it| (it, group.name.to_owned())));
                    let cause = format!("the team {} is left out: {doubt}", group.name);
                    self.warnings.push(file.problem(group.line, cause).to_string());
                }
            }
        }
        Ok(placed)
    }

    /// Each team that was not replaced, with those who are known to have handed it in.
    pub fn authors(&self) -> BTreeMap<usize, BTreeSet<usize>> {
        let teams = (0..self.teams.all.len()).map(|team| (self.current(team), BTreeSet::new()));
        let mut authors = BTreeMap::from_iter(teams);
        for (&person, teams) in &self.handed_in {
            for &team in teams {
                authors.entry(self.current(team)).or_default().insert(person);
            }
        }
        authors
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
                let stranger = || Person { name: member.get_ref().clone(), ..Person::default() };
                let person = known.unwrap_or_else(|| self.people.add(stranger()));
                let earlier = self.rostered.insert(person, (team, roster.reason.as_deref()));
                if let Some((other, _)) = earlier.filter(|&(other, _)| other != team) {
                    let (who, other) = (member.get_ref(), &self.teams.all[other].name);
                    return Err(policy
                        .problem(member, format!("{who} is already on the roster of {other}")));
                }
            }
        }
        Ok(())
    }

    /// A roster outweighs the download.
    pub fn teams_of(&self, person: usize) -> Vec<usize> {
        match self.rostered.get(&person) {
            Some(&(team, _)) => vec![team],
            None => {
                let teams = self.handed_in.get(&person).into_iter().flatten();
                united([teams.map(|&team| self.current(team)).collect()])
            }
        }
    }

    /// The members of the roster file's team of this name, if no hand-in was found for it.
    pub fn left_out_of(&self, team: &Name) -> Vec<usize> {
        let members = self.left_out.iter().filter(|(_, it)| as_key(it) == as_key(team.get_ref()));
        members.map(|(&person, _)| person).collect()
    }

    pub fn roster_reason(&self, person: usize) -> Option<&str> {
        self.rostered.get(&person)?.1
    }

    pub fn team(&mut self, name: &Name) -> Result<usize, Problem> {
        let wanted = name.get_ref();
        let like = match self.teams.find(wanted, |team| self.current(team)) {
            Named::Team(team) => return Ok(team),
            _ if self.named_in_file.contains_key(&folded(wanted)) => {
                return Ok(self.named_in_file[&folded(wanted)]);
            }
            Named::Renumbered(team, id) if self.is_canvas_group(team) => {
                // That member handed in for the group before, so a roster may leave them out.
                for person in self.people.with_id(id) {
                    self.handed_in.entry(person).or_insert_with(|| [team].into());
                }
                let now = &self.teams.all[team].name;
                let cause = format!("{wanted} is taken to be {now}, as another member handed in");
                self.warnings.push(self.policy.problem(name, cause).to_string());
                return Ok(team);
            }
            Named::Renumbered(team, _) => {
                let now = &self.teams.all[team].name;
                format!(
                    "; there is {now:?}, and if that is the same group, handed in by another \
                     member, write its name without the id"
                )
            }
            Named::Unknown(Some(like)) => format!("; there is {:?}", self.teams.all[like].name),
            Named::Unknown(None) => {
                let names = Vec::from_iter(self.teams.all.iter().map(|team| &team.name));
                format!("; the teams are {}", some_of(&names))
            }
        };
        Err(self.policy.problem(name, format!("no team is named {wanted:?}{like}")))
    }

    fn is_canvas_group(&self, team: usize) -> bool {
        self.teams.all[team].members.first().is_some_and(|member| {
            member.system == Some(System::Canvas)
                && (is_numbered(&member.name) || self.groups.contains(&team))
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
