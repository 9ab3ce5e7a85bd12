//! Finds the people and the teams that a roster file means. Where two answers are possible, it
//! gives none.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use ares_wid::Problem;
use itertools::Itertools;

use super::people::{People, Person, united};
use super::roster_file::{Entry, RosterFile};
use super::spelling::{as_key, folded, name_orders};
use super::teams::Teams;

/// A team as the file has it. Its members are positions in the class's people.
pub struct Group<'a> {
    pub name: &'a str,
    pub members: BTreeSet<usize>,
    pub line: usize,
}

/// The file's groups. Whoever is new is added to `people`, whose ids may be Canvas's.
pub fn groups<'a>(
    file: &'a RosterFile,
    people: &mut People,
    has_canvas_ids: bool,
    warnings: &mut Vec<String>,
) -> Result<Vec<Group<'a>>, Problem> {
    let known = |entry: &Entry| Person {
        id: entry.person.id.clone().filter(|_| has_canvas_ids),
        ..entry.person.clone()
    };
    let distinct = file.entries.iter().map(|entry| &entry.person).unique_by(|it| it.label());
    let namesakes = distinct.flat_map(|person| name_orders(&person.name).dedup()).counts();
    let mut groups = BTreeMap::new();
    let mut placed = HashMap::new();
    for entry in &file.entries {
        let listed = known(entry);
        let has_namesake = name_orders(&listed.name).any(|it| namesakes.get(&it) > Some(&1));
        let person = match identify(&listed, has_namesake, people) {
            Ok(Some(person)) => people.learn(person, &listed),
            Ok(None) => people.add(listed),
            Err(doubt) => {
                let cause = format!("{doubt}, so this row is left out; add a [[roster]] for them");
                warnings.push(file.problem(entry.line, cause).to_string());
                continue;
            }
        };
        if entry.team.is_empty() {
            continue;
        }
        let key = (as_key(&entry.team), &entry.team_id);
        if let Some((_, first)) =
            placed.insert(person, (key.clone(), entry)).filter(|it| it.0 != key)
        {
            let (who, team, line) = (entry.person.label(), &first.team, first.line);
            let cause = format!("{who} is already in {team}, on line {line}");
            return Err(file.problem(entry.line, cause));
        }
        let new = || Group { name: &entry.team, members: BTreeSet::new(), line: entry.line };
        groups.entry(key).or_insert_with(new).members.insert(person);
    }
    Ok(groups.into_values().sorted_by_key(|group| group.line).collect())
}

/// `None` for someone who is not known yet.
fn identify(listed: &Person, has_namesake: bool, people: &People) -> Result<Option<usize>, String> {
    let by_id = listed.id.iter().map(|id| people.with_id(id));
    let keyed = united(listed.keys.iter().map(|key| people.with_key(key)).chain(by_id));
    let mut named = people.called(&listed.name);
    let doubt = |fitting: &[usize]| format!("{} could be {}", listed.label(), people.list(fitting));
    if let [person] = keyed[..] {
        named.retain(|&at| people.all[at].line.is_some());
        let is_sure = named.is_empty() || named.contains(&person);
        return if is_sure { Ok(Some(person)) } else { Err(doubt(&[keyed, named].concat())) };
    }
    if !keyed.is_empty() {
        return Err(doubt(&keyed));
    }
    // A namesake with another email or id is someone else.
    let has_email = |person: &Person| person.keys.iter().any(|key| key.contains('@'));
    named.retain(|&at| {
        let other = &people.all[at];
        !((has_email(listed) && has_email(other)) || (listed.id.is_some() && other.id.is_some()))
    });
    match named[..] {
        [] => Ok(None),
        [person] if !has_namesake => Ok(Some(person)),
        [_] => Err(format!("only the name tells who {} is, and two have it", listed.label())),
        _ => Err(doubt(&named)),
    }
}

/// For each group, its one hand-in or why it has none. `authors` has, for each team that counts,
/// those who are known to have handed it in.
pub fn hand_ins(
    groups: &[Group<'_>],
    teams: &Teams<'_>,
    authors: &BTreeMap<usize, BTreeSet<usize>>,
) -> Vec<Result<usize, String>> {
    let members =
        groups.iter().zip(0..).flat_map(|(it, at)| it.members.iter().map(move |&who| (who, at)));
    let group_of: HashMap<usize, usize> = members.collect();
    let groups_behind = |team: usize| -> BTreeSet<usize> {
        authors[&team].iter().filter_map(|person| group_of.get(person).copied()).collect()
    };
    let by_author =
        authors.keys().flat_map(|&team| groups_behind(team).into_iter().map(move |it| (it, team)));
    let by_author = by_author.into_group_map();
    let spellings =
        |team: usize| teams.names_of(team).map(folded).unique().map(move |it| (it, team));
    let by_name = authors.keys().copied().flat_map(spellings).into_group_map();
    let alike = groups.iter().map(|group| folded(group.name)).counts();
    let list = |found: &[usize]| found.iter().map(|&team| &teams.all[team].name).join(" or ");

    let find = |(at, group): (usize, &Group<'_>)| {
        let name = folded(group.name);
        let mut named = by_name.get(&name).cloned().unwrap_or_default();
        // A download drops a group's punctuation, so that alone may not tell two groups apart.
        if alike[&name] > 1 || named.len() > 1 || name.is_empty() {
            named.retain(|&team| teams.names_of(team).any(|it| as_key(it) == as_key(group.name)));
        }
        named.retain(|&team| groups_behind(team).is_empty() || groups_behind(team).contains(&at));
        let own = by_author.get(&at).map_or(&[][..], Vec::as_slice);
        match (&named[..], own) {
            (&[team], _) => Ok(team),
            ([], []) => Err("it seems to have handed in nothing".to_owned()),
            ([], &[team]) if groups_behind(team).len() == 1 => Ok(team),
            ([], &[_]) => Err(format!("{} is also by members of another team", list(own))),
            _ => Err(format!(
                "its hand-in could be {}",
                list(&united([named.clone(), own.to_vec()]))
            )),
        }
    };
    let found = Vec::from_iter(groups.iter().enumerate().map(find));
    let claims = found.iter().flatten().copied().counts();
    let unshared = |team: usize| match claims[&team] {
        1 => Ok(team),
        _ => Err(format!("{} fits another team of this file too", list(&[team]))),
    };
    found.into_iter().map(|team| team.and_then(unshared)).collect()
}
