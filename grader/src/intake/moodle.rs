//! Moodle: folders `NAME_ID_assignsubmission_file`, or files whose names start that way.

use std::collections::BTreeMap;

use super::hand_in::{Attempt, HandIn, member};
use super::kinds::is_number;
use super::tree::Tree;
use crate::submission::{Member, System};

const MARK: &str = "_assignsubmission_";

pub fn owns(item: &str) -> bool {
    item.contains(MARK)
}

pub fn take(download: &mut Tree) -> Vec<HandIn> {
    let mut teams = BTreeMap::new();
    for (item, node) in download.extract_if(.., |item, _| owns(item)) {
        let Some((who, rest)) = item.split_once(MARK) else { continue };
        let (plugin, file) = rest.split_once('_').unwrap_or((rest, ""));
        let hand_in = teams.entry(who.to_owned()).or_insert_with(|| HandIn {
            attempts: vec![Attempt::uploaded("the first upload".to_owned())],
            ..HandIn::by(author(who), &item)
        });
        // A second download that is unpacked beside the first may get `file (1)`.
        if plugin == "file" || plugin.starts_with("file ") {
            hand_in.attempts[0].add(file, node);
        } else {
            hand_in.has_online_text = true;
            hand_in.notes.push(format!("left out what was handed in as {plugin}"));
        }
    }
    teams.into_values().collect()
}

fn author(who: &str) -> Member {
    match who.rsplit_once('_').filter(|(_, id)| is_number(id)) {
        // A group's folder looks just like a student's.
        Some((name, id)) => member(System::Moodle, name, Some(id)),
        // Only the default group, of those who joined none, has no id.
        None => Member { is_group: true, ..member(System::Moodle, who, None) },
    }
}
