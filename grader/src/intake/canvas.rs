//! Canvas: one file `NAME[_LATE]_USERID_FILEID_ORIGINAL` for each upload.

use std::collections::BTreeMap;

use super::class::{self, HandIn};
use super::fault::Fault;
use super::kinds::{self, is_number};
use super::tree::{Node, Tree};

struct Upload<'a> {
    name: &'a str,
    late: bool,
    id: &'a str,
    file: &'a str,
}

fn parse<'a>(item: &'a str, node: &Node) -> Option<Upload<'a>> {
    let is_id = |text: &str| is_number(text) && !text.starts_with('0');
    let upload = |(at, _)| {
        let (who, rest) = (&item[..at], &item[at + 1..]);
        let (id, rest) = rest.split_once('_')?;
        let (name, late) = match (who.strip_suffix("_LATE"), who) {
            (_, "LATE_anon") => ("anon", true),
            (Some(name), _) => (name, true),
            (None, _) => (who, false),
        };
        let file = match rest.split_once('_') {
            Some((file_id, file)) if is_id(file_id) && !file.is_empty() => file,
            _ => ["text.html", "link.html"].contains(&rest).then_some(rest)?,
        };
        let is_word = !name.contains(|c: char| c.is_ascii() && !c.is_alphanumeric() && c != '_');
        (is_word && (is_id(id) || name == "anon")).then_some(Upload { name, late, id, file })
    };
    node.folder().is_none().then(|| item.match_indices('_').find_map(upload))?
}

/// A plain team may have such a name by chance, so at least half must have one.
pub fn owns(tree: &Tree) -> bool {
    let (uploads, others): (Vec<_>, Vec<_>) =
        tree.iter().partition(|(item, node)| parse(item, node).is_some());
    let teams = others.iter().filter(|(item, node)| class::is_team(item, node)).count();
    uploads.len() >= teams.max(1)
}

pub fn take(download: &mut Tree) -> Result<Vec<HandIn>, Fault> {
    if !owns(download) {
        return Ok(Vec::new());
    }
    let mut students = BTreeMap::new();
    for (item, node) in download.extract_if(.., |item, node| parse(item, node).is_some()) {
        let Some(Upload { name, late, id, file }) = parse(&item, &node) else { continue };
        let hand_in =
            students.entry(id.to_owned()).or_insert_with(|| HandIn::by(name, Some(id), &item));
        hand_in.late |= late;
        hand_in.add(file, node);
    }
    students.values_mut().try_for_each(restore_names)?;
    Ok(students.into_values().collect())
}

/// Canvas renames a file that its owner has uploaded before, which would break an import.
fn restore_names(hand_in: &mut HandIn) -> Result<(), Fault> {
    let Ok(files) = &mut hand_in.files else { return Ok(()) };
    let renamed: Vec<_> = files
        .iter()
        .filter(|(name, node)| !kinds::is_archive(name, node))
        .filter_map(|(name, _)| Some((name.clone(), without_suffix(name)?)))
        .collect();
    for (name, original) in &renamed {
        let mut is_meant = files.contains_key(original)
            || renamed.iter().any(|(other, same)| other != name && same == original);
        for (other, node) in files.iter().filter(|(other, _)| *other != name) {
            let other = without_suffix(other).unwrap_or_else(|| other.clone());
            let may_name_it = kinds::is_code(&other, node) || kinds::is_shell(&other);
            is_meant = is_meant || (may_name_it && node.text()?.contains(name));
        }
        if !is_meant && let Some(node) = files.remove(name) {
            files.insert(original.clone(), node);
            hand_in.notes.push(format!("renamed {name} to {original}, undoing Canvas's suffix"));
        }
    }
    Ok(())
}

/// The suffix is a count, or after many attempts a UUID.
fn without_suffix(name: &str) -> Option<String> {
    let stem = kinds::stem(name);
    let is_uuid = |text: &str| {
        text.split('-').map(str::len).eq([0, 8, 4, 4, 4, 12])
            && text.chars().all(|c| c == '-' || c.is_ascii_hexdigit())
    };
    let is_count = |text: &str| is_number(text) && text.len() <= 2 && !text.starts_with('0');
    let before_uuid = stem.split_at_checked(stem.len().saturating_sub(37));
    let (original, _) = before_uuid
        .filter(|(_, suffix)| is_uuid(suffix))
        .or_else(|| stem.rsplit_once('-').filter(|(_, suffix)| is_count(suffix)))?;
    (!original.is_empty()).then(|| format!("{original}{}", &name[stem.len()..]))
}
