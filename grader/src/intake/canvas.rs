//! Canvas: one file `NAME[_LATE]_USERID_FILEID_ORIGINAL` for each upload.
//!
//! A group's name stands in for the user's. It may end in `_NUMBER`, and the original name may start
//! with `NUMBER_`, so a file name with three numbers in a row can be read in two ways.

use std::collections::{BTreeMap, BTreeSet};

use super::fault::Fault;
use super::hand_in::{Attempt, HandIn, is_team, member};
use super::kinds::{self, is_number};
use super::mentions::Mentions;
use super::renamed;
use super::tree::{Node, Tree};
use crate::submission::{ANONYMOUS, Member, System, is_numbered};

/// Files that are uploaded together get ids that lie no further apart.
const SAME_ATTEMPT: u64 = 20;
/// Where nothing else decides, a number this short ends a group's name, and is no user's id.
const GROUP_DIGITS: usize = 2;
const LEAST_REAL_FILE_ID: u64 = 10_000;

#[derive(Clone, Copy)]
struct Upload<'a> {
    name: &'a str,
    late: bool,
    id: &'a str,
    /// `None` for a text or a link.
    file_id: Option<u64>,
    file: &'a str,
}

/// The reading with the shortest name, and the one in which the name ends in the first number.
fn readings<'a>(item: &'a str, node: &Node) -> Option<(Upload<'a>, Option<Upload<'a>>)> {
    let is_id = |text: &str| is_number(text) && !text.starts_with('0');
    let upload = |at: usize| {
        let (who, rest) = (&item[..at], &item[at + 1..]);
        let (id, rest) = rest.split_once('_')?;
        let (name, late) = match (who.strip_suffix("_LATE"), who) {
            (_, "LATE_anon") => (ANONYMOUS, true),
            (Some(name), _) => (name, true),
            (None, _) => (who, false),
        };
        let (file_id, file) = match rest.split_once('_') {
            Some((file_id, file)) if is_id(file_id) && !file.is_empty() => {
                (Some(file_id.parse().ok()?), file)
            }
            _ => (None, ["text.html", "link.html"].contains(&rest).then_some(rest)?),
        };
        let is_word = !name.contains(|c: char| c.is_ascii() && !c.is_alphanumeric() && c != '_');
        let is_upload = is_word && (is_id(id) || name == ANONYMOUS);
        is_upload.then_some(Upload { name, late, id, file_id, file })
    };
    let mut places = item.match_indices('_').filter(|_| node.folder().is_none());
    let short = places.find_map(|(at, _)| upload(at))?;
    let may_be_longer = !short.late && short.name != ANONYMOUS;
    Some((short, places.next().filter(|_| may_be_longer).and_then(|(at, _)| upload(at))))
}

/// A plain team may have such a name by chance, so at least half must have one.
pub fn owns(tree: &Tree) -> bool {
    let (uploads, others): (Vec<_>, Vec<_>) =
        tree.iter().partition(|(item, node)| readings(item, node).is_some());
    let teams = others.iter().filter(|(item, node)| is_team(item, node)).count();
    uploads.len() >= teams.max(1)
}

/// Whether a name alone shows that it is Canvas's. `team_1_2_final.zip` has too short an id.
pub fn surely_owns(item: &str) -> bool {
    let is_real = |upload: Upload<'_>| upload.file_id.is_some_and(|id| id >= LEAST_REAL_FILE_ID);
    readings(item, &Node::Link(String::new()))
        .is_some_and(|(short, long)| is_real(short) || long.is_some_and(is_real))
}

/// What the whole download says of the names that can be read in two ways.
#[derive(Default)]
struct Evidence<'a> {
    /// The names and ids, and the file ids, of the files that can be read in one way only.
    authors: BTreeSet<(&'a str, &'a str)>,
    file_ids: Vec<u64>,
    /// By the short readings, whose every file id and user id would have a single owner.
    uses_of_file_id: BTreeMap<Option<u64>, usize>,
    names_of_id: BTreeMap<&'a str, BTreeSet<&'a str>>,
    /// Three namesakes whose files all start with a number are less likely than three groups.
    ids_of_name: BTreeMap<&'a str, BTreeSet<&'a str>>,
    /// By the long readings.
    uses_of_long_file_id: BTreeMap<Option<u64>, usize>,
}

impl<'a> Evidence<'a> {
    fn of(all: impl Iterator<Item = (Upload<'a>, Option<Upload<'a>>)>) -> Self {
        let mut evidence = Self::default();
        for (short, long) in all {
            *evidence.uses_of_file_id.entry(short.file_id).or_default() += 1;
            evidence.names_of_id.entry(short.id).or_default().insert(short.name);
            match long {
                Some(long) => {
                    *evidence.uses_of_long_file_id.entry(long.file_id).or_default() += 1;
                    evidence.ids_of_name.entry(short.name).or_default().insert(short.id);
                }
                None => {
                    evidence.authors.insert((short.name, short.id));
                    evidence.file_ids.extend(short.file_id);
                }
            }
        }
        evidence.file_ids.sort_unstable();
        evidence
    }

    /// The likelier reading, and the other if it cannot be ruled out.
    fn choose(&self, short: Upload<'a>, long: Upload<'a>) -> (Upload<'a>, Option<Upload<'a>>) {
        if self.authors.contains(&(short.name, short.id)) {
            return (short, None);
        }
        let (Some(short_file), Some(long_file)) = (short.file_id, long.file_id) else {
            return (long, Some(short));
        };
        if self.authors.contains(&(long.name, long.id))
            || self.uses_of_file_id[&short.file_id] > 1
            || self.names_of_id[short.id].len() > 1
        {
            return (long, None);
        }
        if self.uses_of_long_file_id[&long.file_id] > 1 {
            return (short, None);
        }
        if self.ids_of_name[short.name].len() > 2 {
            return (long, None);
        }
        // The files of one assignment were uploaded at about the same time, so their ids are alike.
        let is_long = match self.file_ids.get(self.file_ids.len() / 2) {
            Some(usual) => long_file.abs_diff(*usual) < short_file.abs_diff(*usual),
            None => short.id.len() <= GROUP_DIGITS,
        };
        if is_long { (long, Some(short)) } else { (short, Some(long)) }
    }
}

struct Found<'a> {
    item: &'a str,
    node: &'a Node,
    upload: Upload<'a>,
    other: Option<Upload<'a>>,
}

pub fn take(download: &mut Tree) -> Result<Vec<HandIn>, Fault> {
    if !owns(download) {
        return Ok(Vec::new());
    }
    let items: Tree =
        download.extract_if(.., |item, node| readings(item, node).is_some()).collect();
    let evidence = Evidence::of(items.iter().filter_map(|(item, node)| readings(item, node)));
    let mut teams = BTreeMap::<_, Vec<_>>::new();
    for (item, node) in &items {
        let Some((short, long)) = readings(item, node) else { continue };
        let (upload, other) = long.map_or((short, None), |long| evidence.choose(short, long));
        // Any member may hand in for a group, but two people may have one name.
        let team = if is_numbered(upload.name) { Ok(upload.name) } else { Err(upload.id) };
        teams.entry(team).or_default().push(Found { item, node, upload, other });
    }
    teams.into_values().map(hand_in).collect()
}

/// `files` is not empty.
fn hand_in(mut files: Vec<Found<'_>>) -> Result<HandIn, Fault> {
    files.sort_by_key(|found| found.upload.file_id);
    let mut members = Vec::<Member>::new();
    for Found { upload, other, .. } in &files {
        let known = members.iter().position(|known| known.id.as_deref() == Some(upload.id));
        let at = known.unwrap_or_else(|| {
            members.push(member(System::Canvas, upload.name, Some(upload.id)));
            members.len() - 1
        });
        members[at].other_reading = other.map(|it| (it.name.to_owned(), it.id.to_owned()));
        members[at].last_upload = upload.file_id;
    }
    // The first upload names the team, so that a later one by another member changes nothing.
    let named = HandIn::by(members[0].clone(), files[0].item);
    let mut hand_in =
        HandIn { members, attempts: attempts(&files)?, lacks_attempts: true, ..named };
    for attempt in &mut hand_in.attempts {
        renamed::restore_programs(&mut attempt.files, &mut hand_in.notes)?;
    }
    Ok(hand_in)
}

/// A download holds only the latest attempt, but a later download may be unpacked over it.
fn attempts(files: &[Found<'_>]) -> Result<Vec<Attempt>, Fault> {
    let all: Tree = files.iter().map(|it| (it.upload.file.to_owned(), it.node.clone())).collect();
    let mentions = Mentions::of(&all)?;
    let is_packed = |found: &Found<'_>| {
        let file = found.upload.file;
        let is_data =
            mentions.names(&renamed::original(file).map_or(file.to_owned(), |it| it.name));
        kinds::is_archive(file, found.node) && !is_data
    };
    let (mut attempts, mut has_packed) = (Vec::<Attempt>::new(), false);
    let mut before: Option<Upload<'_>> = None;
    for found in files {
        let upload = found.upload;
        let is_new = before.replace(upload).is_none_or(|before| {
            let gap = upload.file_id.unwrap_or(0) - before.file_id.unwrap_or(0);
            (before.id, before.late) != (upload.id, upload.late)
                || attempts.last().is_some_and(|attempt| attempt.files.contains_key(upload.file))
                || (gap > SAME_ATTEMPT && (has_packed || is_packed(found)))
        });
        if is_new {
            let label = format!("the upload that starts with {}", upload.file);
            attempts.push(Attempt { late: upload.late, ..Attempt::uploaded(label) });
            has_packed = false;
        }
        has_packed |= is_packed(found);
        if let Some(attempt) = attempts.last_mut() {
            attempt.add(upload.file, found.node.clone());
        }
    }
    Ok(attempts)
}
