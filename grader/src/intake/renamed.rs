//! Undoes what a browser or a course system does to a file's name, such as `agent (1).py`.

use std::collections::BTreeMap;

use ares_kernel::Manifest;
use itertools::Itertools;

use super::fault::Fault;
use super::hand_in::Attempt;
use super::kinds::{self, is_number};
use super::mentions::Mentions;
use super::tree::{self, Node, Tree};

pub struct Original {
    pub name: String,
    /// Grows with each copy of the file.
    copy: Vec<u32>,
}

/// The name that a file may have had before it was saved or uploaded a second time.
pub fn original(name: &str) -> Option<Original> {
    // A browser or Notepad may save any text with this ending.
    let bare = name.strip_suffix(".txt").filter(|bare| {
        kinds::has_ending(bare, &["toml", "h", "hpp"])
            || (bare.contains('.') && kinds::is_program(bare, &Node::Link(String::new())))
            || bare.starts_with("Makefile")
    });
    let whole = bare.unwrap_or(name);
    let mut stem = kinds::stem(whole);
    let (ending, mut copy) = (&whole[stem.len()..], Vec::new());
    while let Some((shorter, number)) = without_suffix(stem).filter(|(it, _)| !it.is_empty()) {
        stem = shorter;
        copy.insert(0, number);
    }
    let original = format!("{stem}{ending}");
    (original != name).then_some(Original { name: original, copy })
}

fn without_suffix(stem: &str) -> Option<(&str, u32)> {
    let count = |text: &str| {
        (is_number(text) && text.len() <= 2 && !text.starts_with('0')).then(|| text.parse().ok())?
    };
    let bracketed = || {
        let (rest, number) = stem.strip_suffix(')')?.rsplit_once('(')?;
        Some((rest.trim_end_matches("%20").trim_end_matches([' ', '+', '_']), count(number)?))
    };
    // After many attempts, Canvas gives up counting.
    let with_uuid = || {
        let (rest, suffix) = stem.split_at_checked(stem.len().checked_sub(37)?)?;
        let is_uuid = suffix.split('-').map(str::len).eq([0, 8, 4, 4, 4, 12])
            && suffix.chars().all(|c| c == '-' || c.is_ascii_hexdigit());
        is_uuid.then_some((rest, u32::MAX))
    };
    let counted = || {
        let (rest, number) = stem.rsplit_once(['-', ' '])?;
        Some((rest, count(number)?))
    };
    let copied = || Some((stem.strip_suffix(" - Copy").or(stem.strip_suffix(" copy"))?, 1));
    bracketed().or_else(with_uuid).or_else(counted).or_else(copied)
}

/// The files of one folder that may have been renamed, oldest first, by their original name.
fn versions(folder: &Tree) -> BTreeMap<String, Vec<String>> {
    let files = folder.iter().filter(|(_, node)| matches!(node, Node::File(_)));
    let copies = files.filter_map(|(name, _)| Some((original(name)?, name.clone())));
    let copies = copies.sorted_by(|(a, _), (b, _)| a.copy.cmp(&b.copy));
    BTreeMap::from_iter(copies.map(|(original, name)| (original.name, name)).into_group_map())
}

/// Whether the code uses a file by its longer name.
fn is_meant(name: &str, original: &str, mentions: &Mentions) -> bool {
    // The stem of `agent.py.txt` is the original name.
    mentions.names(name) || (kinds::stem(name) != original && mentions.uses(name))
}

/// Whether the team needs a file of the name `original`, and has no use for the longer names.
fn is_needed(original: &str, copies: &[String], folder: &Tree, mentions: &Mentions) -> bool {
    let node = &folder[&copies[0]];
    if copies.iter().any(|copy| is_meant(copy, original, mentions)) {
        return false;
    }
    if kinds::is_entry(original, node) {
        // Beside another entry point, it is needed only if that one imports it.
        let is_rival =
            |(name, node): (&String, &Node)| name != original && kinds::is_entry(name, node);
        return !folder.iter().any(is_rival) || mentions.uses(original);
    }
    if kinds::is_program(original, node) {
        return mentions.uses(original);
    }
    kinds::is_code(original, node) || mentions.names(original)
}

/// Gives their names back to the files that the team needs, at any depth. `run` is the instructor's.
pub fn restore(tree: &mut Tree, run: Option<&str>, notes: &mut Vec<String>) -> Result<(), Fault> {
    if tree::holds(tree, &|name, node| node.folder().is_none() && original(name).is_some()) {
        let mut mentions = Mentions::of(tree)?;
        mentions.add(run.unwrap_or_default());
        restore_within(tree, &mentions, notes);
    }
    Ok(())
}

fn restore_within(folder: &mut Tree, mentions: &Mentions, notes: &mut Vec<String>) {
    for (original, copies) in versions(folder) {
        if !folder.contains_key(&original)
            && is_needed(&original, &copies, folder, mentions)
            && let Some((newest, older)) = copies.split_last()
        {
            rename(folder, newest, original, notes);
            folder.retain(|name, _| !older.contains(name));
        }
    }
    for (name, node) in folder {
        if let Node::Folder(inner) = node
            && name != "node_modules"
        {
            restore_within(inner, mentions, notes);
        }
    }
}

/// Canvas renames each file that its owner has uploaded before, so there a suffix is rarely meant.
pub fn restore_programs(folder: &mut Tree, notes: &mut Vec<String>) -> Result<(), Fault> {
    let mentions = Mentions::of(folder)?;
    for (original, copies) in versions(folder) {
        if let [only] = &copies[..]
            && kinds::is_program(&original, &folder[only])
            && !folder.contains_key(&original)
            && !is_meant(only, &original, &mentions)
        {
            rename(folder, only, original, notes);
        }
    }
    Ok(())
}

pub fn restore_manifest(folder: &mut Tree, notes: &mut Vec<String>) {
    if let Some(newest) = versions(folder).get(Manifest::FILE).and_then(|copies| copies.last())
        && !kinds::has_manifest(folder)
    {
        rename(folder, newest, Manifest::FILE.to_owned(), notes);
    }
}

/// Gives new versions of the files of an `earlier` attempt the names that they have there.
pub fn restore_as_in(folder: &mut Tree, earlier: &Tree, notes: &mut Vec<String>) {
    for (original, copies) in versions(folder) {
        if let Some(newest) = copies.last().filter(|name| !earlier.contains_key(*name))
            && earlier.contains_key(&original)
        {
            rename(folder, newest, original, notes);
        }
    }
}

fn rename(folder: &mut Tree, name: &str, original: String, notes: &mut Vec<String>) {
    if let Some(node) = folder.remove(name) {
        notes.push(format!("renamed {name} to {original}"));
        folder.insert(original, node);
    }
}

/// Makes later attempts of the files that were handed in again beside their first version.
///
/// In a copy of a team's own folder only archives count: there `agent.py` is what its authors ran,
/// whatever lies beside it.
pub fn split(mut attempt: Attempt) -> Result<Vec<Attempt>, Fault> {
    let mut versions = versions(&attempt.files);
    versions.retain(|original, copies| copies.len() > 1 || attempt.files.contains_key(original));
    if versions.is_empty() {
        return Ok(vec![attempt]);
    }
    let mentions = Mentions::of(&attempt.files)?;
    let has_code = attempt.files.iter().any(|(name, node)| kinds::is_program(name, node));
    let mut later = Vec::<Attempt>::new();
    for (original, copies) in versions {
        let is_again = if kinds::is_archive(&original, &attempt.files[&copies[0]]) {
            !has_code
        } else {
            attempt.is_uploaded && is_needed(&original, &copies, &attempt.files, &mentions)
        };
        if !is_again {
            continue;
        }
        let first = usize::from(!attempt.files.contains_key(&original));
        for (at, name) in copies.into_iter().skip(first).enumerate() {
            let Some(node) = attempt.files.remove(&name) else { continue };
            if at == later.len() {
                later.push(Attempt {
                    late: attempt.late,
                    time: attempt.time,
                    ..Attempt::uploaded(name.clone())
                });
            }
            let is_archive = kinds::is_archive(&name, &node);
            later[at].add(if is_archive { &name } else { &original }, node);
        }
    }
    Ok([attempt].into_iter().chain(later).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_of_renaming_is_known() {
        for (name, wanted) in [
            ("agent (1).py", Some("agent.py")),
            ("agent(12).py", Some("agent.py")),
            ("agent+(1)-2.py", Some("agent.py")),
            ("agent - Copy (2).toml", Some("agent.toml")),
            ("agent copy 2.py", Some("agent.py")),
            ("agent (1).py.txt", Some("agent.py")),
            ("Makefile-1", Some("Makefile")),
            ("team-1.tar.gz", Some("team.tar.gz")),
            ("team.tar (1).gz", Some("team.tar.gz")),
            ("agent.txt", None),
            ("CMakeLists.txt", None),
            ("map-2026.py", None),
            ("(1).py", None),
        ] {
            assert_eq!(original(name).map(|it| it.name).as_deref(), wanted, "{name}");
        }
    }
}
