//! Moodle: folders `NAME_ID_assignsubmission_file`, or files whose names start that way.

use std::collections::BTreeMap;

use super::class::HandIn;
use super::kinds::is_number;
use super::tree::Tree;

const MARK: &str = "_assignsubmission_";

pub fn owns(item: &str) -> bool {
    item.contains(MARK)
}

pub fn take(download: &mut Tree) -> Vec<HandIn> {
    let mut teams = BTreeMap::new();
    for (item, node) in download.extract_if(.., |item, _| owns(item)) {
        let Some((who, rest)) = item.split_once(MARK) else { continue };
        let (plugin, file) = rest.split_once('_').unwrap_or((rest, ""));
        let hand_in = teams.entry(who.to_owned()).or_insert_with(|| {
            match who.rsplit_once('_').filter(|(_, id)| is_number(id)) {
                // A group's folder looks just like a student's.
                Some((name, id)) => HandIn::by(name, Some(id), &item),
                // Only the default group, of those who joined none, has no id.
                None => {
                    let mut group = HandIn::by(who, None, &item);
                    group.members.iter_mut().for_each(|member| member.is_group = true);
                    group
                }
            }
        });
        if plugin == "file" {
            hand_in.add(file, node);
        } else {
            hand_in.notes.push(format!("left out what was handed in as {plugin}"));
        }
    }
    teams.into_values().collect()
}
