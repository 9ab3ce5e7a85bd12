//! Splits a download into one hand-in for each team.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::fault::Fault;
use super::hand_in::{HandIn, is_team};
use super::kinds::{self, has_manifest};
use super::tree::{Node, Tree};
use super::{blackboard, brightspace, canvas, gradescope, listed, moodle};
use crate::litter::is_litter;

/// Sorted by their names, which differ. `name` is that of the download.
pub fn split(name: &str, mut download: Tree) -> Result<Vec<HandIn>, Fault> {
    if has_manifest(&download) {
        let mut team = HandIn::plain(name.to_owned(), Node::Folder(download));
        if kinds::has_ending(name, &["zip", "tar", "tgz", "gz"]) {
            team.name = kinds::stem(name).to_owned();
        }
        return Ok(vec![team]);
    }
    while let Some(wrapper) = wrapper(&download).map(str::to_owned) {
        if let Some(Node::Folder(inner)) = download.remove(&wrapper) {
            download = inner;
        }
    }
    download.retain(|name, _| !is_litter(name));
    // Each takes what is its own. What is left may be late work that the instructor added.
    let mut hand_ins = listed::take(&mut download)?;
    hand_ins.extend(gradescope::take(&mut download)?);
    hand_ins.extend(moodle::take(&mut download));
    hand_ins.extend(brightspace::take(&mut download));
    hand_ins.extend(blackboard::take(&mut download)?);
    hand_ins.extend(canvas::take(&mut download)?);
    let plain = download.into_iter().filter(|(name, node)| is_team(name, node));
    hand_ins.extend(plain.map(|(name, node)| HandIn::plain(name, node)));
    if hand_ins.is_empty() {
        return Err(Fault::refusal(
            "it holds no submissions: each team should be a folder, an archive or a source file",
        ));
    }
    tell_apart(&mut hand_ins);
    hand_ins.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(hand_ins)
}

fn is_from_course_system(tree: &Tree) -> bool {
    tree.contains_key(gradescope::METADATA)
        || tree.contains_key(listed::LIST)
        || tree.keys().any(|name| moodle::owns(name) || brightspace::owns(name))
        || blackboard::owns(tree)
        || canvas::owns(tree)
}

/// The name of the only folder, if it holds the class and is not itself a team.
fn wrapper(tree: &Tree) -> Option<&str> {
    // A path that leads out of the download must not hide the class.
    let teams = tree.iter().filter(|(name, node)| is_team(name, node) && *name != "..");
    let Ok((name, Node::Folder(inner))) = teams.exactly_one() else { return None };
    if is_from_course_system(tree) || has_manifest(inner) {
        return None;
    }
    let packed_teams = inner.iter().filter(|(name, node)| {
        is_team(name, node) && !kinds::is_program(name, node) && kinds::may_hold_code(name, node)
    });
    let is_one_team =
        inner.contains_key("src") || inner.iter().any(|(name, node)| kinds::is_entry(name, node));
    let holds_class = is_from_course_system(inner)
        || (!is_one_team && (packed_teams.count() > 1 || wrapper(inner).is_some()));
    holds_class.then_some(name)
}

/// Such as `red` and `red.zip`, which then go by their whole names.
fn tell_apart(hand_ins: &mut [HandIn]) {
    let uses = hand_ins.iter().map(|hand_in| hand_in.name.clone()).counts();
    let mut taken: BTreeSet<_> =
        uses.iter().filter(|(_, uses)| **uses == 1).map(|(name, _)| name.clone()).collect();
    for hand_in in hand_ins.iter_mut().filter(|hand_in| uses[&hand_in.name] > 1) {
        hand_in.name = if hand_in.members.is_empty() {
            hand_in.origin.clone()
        } else {
            format!("{} ({})", hand_in.name, hand_in.origin)
        };
        while !taken.insert(hand_in.name.clone()) {
            hand_in.name.push('+');
        }
    }
}
