//! Finds in the sheet whoever a download names. Where two answers are possible, it gives none.

use std::collections::HashMap;

use itertools::Itertools;

use super::people::{People, Person, united};
use super::spelling::{folded, is_number};
use crate::submission::{ANONYMOUS, Member, System};

/// The length of the code that Canvas gives a student under anonymous grading.
const ANONYMOUS_ID: usize = 5;

pub enum MemberMatch {
    /// A student, or all the members of a group.
    Found(Vec<usize>),
    /// One who handed in for a group, whose other members the sheet does not show.
    ForGroup(usize),
    /// One of whom the sheet and the download give no key of the same kind.
    ByNameOnly(usize),
    Several(Vec<usize>),
    NoSuchGroup,
    Anonymous,
    Nobody,
}

pub struct Matcher {
    /// The system that the sheet is from.
    system: Option<System>,
    /// How many members of the download have each name.
    namesakes: HashMap<String, usize>,
    members: usize,
}

impl Matcher {
    pub fn new<'a>(system: Option<System>, members: impl Iterator<Item = &'a Member>) -> Self {
        let namesakes = members.map(|member| member.name.clone()).counts();
        Self { system, members: namesakes.values().sum(), namesakes }
    }

    pub fn find(&self, member: &Member, people: &People) -> MemberMatch {
        // The first release stored no system, and only its Gradescope members had an email.
        let stored = member.system.or(member.email.as_ref().map(|_| System::Gradescope));
        let Some(sheet) = self.system else { return known_already(member, people) };
        match (stored.unwrap_or(sheet), &member.id) {
            _ if member.is_group => group(&member.name, people),
            (System::Gradescope, _) => by_keys(member, people),
            (System::Blackboard, _) => by_login(member, sheet, people),
            (System::Canvas, Some(id)) if member.name == ANONYMOUS && id.len() == ANONYMOUS_ID => {
                MemberMatch::Anonymous
            }
            (System::Brightspace, _) => brightspace(&member.name, people),
            (_, None) => one_of(people.meant_by(&member.name)),
            // One system's id means nothing in another's sheet.
            (system, _) if system != sheet => by_name_only(&member.name, people),
            (System::Canvas, Some(id)) => canvas(member, id, people),
            (System::Moodle, Some(id)) => self.moodle(&member.name, id, people),
        }
    }

    /// A group's folder looks like a student's, and its id may be some student's too.
    fn moodle(&self, name: &str, id: &str, people: &People) -> MemberMatch {
        let with_id = |fits: &dyn Fn(&Person) -> bool| {
            let mut found = people.with_id(id);
            found.retain(|&at| fits(&people.all[at]));
            (!found.is_empty()).then(|| one_of(found))
        };
        // Older releases put the group's name before the student's.
        let ends_with = |end: &str| !folded(end).is_empty() && folded(name).ends_with(&folded(end));
        // Under blind marking all folders have one name, even if the sheet is in another language.
        let is_blind =
            self.namesakes.get(name).is_some_and(|&count| count * 2 > self.members.max(2));
        match (with_id(&|person| person.is_called(name)), group(name, people)) {
            (Some(student), _) => student,
            (None, MemberMatch::NoSuchGroup) => {
                with_id(&|person| is_blind || ends_with(&person.name) || ends_with(&person.alias))
                    .unwrap_or(MemberMatch::NoSuchGroup)
            }
            (None, group) => group,
        }
    }
}

fn one_of(people: Vec<usize>) -> MemberMatch {
    match people.len() {
        0 => MemberMatch::Nobody,
        1 => MemberMatch::Found(people),
        _ => MemberMatch::Several(people),
    }
}

/// Without a sheet, all that matters is whether an earlier team has the same member.
fn known_already(member: &Member, people: &People) -> MemberMatch {
    if member.is_group {
        return MemberMatch::Found(Vec::new());
    }
    let keyed = member.email.iter().chain(&member.login).map(|key| people.with_key(key));
    let mut same = member.id.as_deref().map_or_else(Vec::new, |id| people.with_id(id));
    // Each who hands in for a Brightspace group does so under the group's id.
    same.retain(|&at| people.all[at].name == member.name);
    one_of(united(keyed.chain([same])))
}

fn group(name: &str, people: &People) -> MemberMatch {
    match people.in_group(name) {
        none if none.is_empty() => MemberMatch::NoSuchGroup,
        members => MemberMatch::Found(members),
    }
}

fn in_sheet_called(name: &str, people: &People) -> Vec<usize> {
    let mut named = people.called(name);
    named.retain(|&at| people.all[at].line.is_some());
    named
}

fn by_name_only(name: &str, people: &People) -> MemberMatch {
    match in_sheet_called(name, people)[..] {
        [person] => MemberMatch::ByNameOnly(person),
        ref others => one_of(others.to_vec()),
    }
}

/// Gradescope gives an email, and its id is the student number.
fn by_keys(member: &Member, people: &People) -> MemberMatch {
    let keyed = united(member.email.iter().chain(&member.id).map(|key| people.with_key(key)));
    let named = in_sheet_called(&member.name, people);
    if named.is_empty() || keyed.iter().any(|person| named.contains(person)) {
        return one_of(keyed);
    }
    // A namesake with another email or number is someone else.
    let differs = |key: &String| {
        (member.email.is_some() && key.contains('@')) || (member.id.is_some() && is_number(key))
    };
    match (&keyed[..], &named[..]) {
        ([], &[person]) if people.all[person].keys.iter().any(differs) => MemberMatch::Nobody,
        ([], &[person]) => MemberMatch::ByNameOnly(person),
        _ => MemberMatch::Several([keyed, named].concat()),
    }
}

fn by_login(member: &Member, sheet: System, people: &People) -> MemberMatch {
    match &member.login {
        // A login that is a number may be another student's Student ID.
        Some(login) if sheet == System::Blackboard => one_of(people.with_login(login)),
        Some(login) => one_of(people.with_key(login)),
        None => by_name_only(&member.name, people),
    }
}

/// Canvas files a group's work under the group's name and one member's id.
fn canvas(member: &Member, id: &str, people: &People) -> MemberMatch {
    let readings = [(member.name.as_str(), id)].into_iter();
    let readings = readings.chain(member.other_reading.iter().map(|(name, id)| (&**name, &**id)));
    let mut fitting = Vec::new();
    for (name, id) in readings {
        let found = people.with_id(id);
        if found.iter().any(|&at| people.all[at].is_called(name)) {
            return one_of(found);
        }
        fitting.extend(found);
    }
    match fitting[..] {
        [person] => MemberMatch::ForGroup(person),
        _ => one_of(fitting),
    }
}

/// The id in a Brightspace download is in no export. Some sites put a login or a student number
/// beside the name, and a group's name comes before that of whoever handed in.
fn brightspace(name: &str, people: &People) -> MemberMatch {
    let named = in_sheet_called(name, people);
    if !named.is_empty() {
        return one_of(named);
    }
    if let Some((_, student)) = name.rsplit_once(" - ")
        && let MemberMatch::Found(found) = brightspace(student, people)
    {
        return MemberMatch::ForGroup(found[0]);
    }
    let ends = name.split_once(' ').into_iter().chain(name.rsplit_once(' ').map(|(a, b)| (b, a)));
    let keyed = ends.map(|(word, rest)| {
        // A first name may be someone else's login, and a group's number their student number.
        let is_no_name = rest.contains(' ')
            && (word.contains(|c: char| c.is_ascii_digit() || c == '@')
                || (word == word.to_lowercase() && rest != rest.to_lowercase()));
        let has_no_owner = in_sheet_called(rest, people).is_empty();
        let mut found = people.with_key(word);
        found.retain(|&at| people.all[at].is_called(rest) || (is_no_name && has_no_owner));
        found
    });
    one_of(united(keyed))
}
