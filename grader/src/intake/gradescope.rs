//! Gradescope: folders `submission_ID`, and a file that says whose they are.

use std::collections::BTreeMap;

use ares_wid::Source;
use itertools::Itertools;
use yaml_rust2::parser::Parser;
use yaml_rust2::{Event, ScanError, Yaml, YamlLoader};

use super::fault::Fault;
use super::hand_in::{Attempt, HandIn};
use super::tree::{Node, Tree};
use crate::submission::{Member, System};

pub const METADATA: &str = "submission_metadata.yml";
const MAX_METADATA: u64 = 256 << 20;
const MAX_NESTING: usize = 40;
/// How many times its own length the file may grow to, once its aliases are spelled out.
const MAX_GROWTH: usize = 16;

pub fn take(download: &mut Tree) -> Result<Vec<HandIn>, Fault> {
    let Some(Node::File(metadata)) = download.remove(METADATA) else { return Ok(Vec::new()) };
    let unusable = |cause: String| Fault::Refusal(format!("cannot use its {METADATA}: {cause}"));
    let mut bytes = Vec::new();
    if metadata.copy(METADATA, &mut bytes, MAX_METADATA)? == MAX_METADATA {
        return Err(unusable(format!("it is over {} MiB long", MAX_METADATA >> 20)));
    }
    let text = &Source::new(METADATA, &bytes).text;
    let documents = check_extent(text)
        .and_then(|()| YamlLoader::load_from_str(text))
        .map_err(|error| unusable(format!("line {}: {}", error.marker().line(), error.info())))?;
    let submissions = documents.first().and_then(Yaml::as_hash);
    let submissions = submissions.ok_or_else(|| unusable("it lists no submissions".to_owned()))?;
    let hand_in = |(key, details): (&Yaml, &Yaml)| {
        let origin = word(key)?;
        let missing = || Node::Unreadable("its files are not in the download".to_owned());
        let node = download.remove(&origin).unwrap_or_else(missing);
        let mut hand_in = HandIn::plain(origin, node);
        hand_in.members =
            details[":submitters"].as_vec().into_iter().flatten().map(member).collect();
        hand_in.members.sort_by_key(label);
        if !hand_in.members.is_empty() {
            hand_in.name = hand_in.members.iter().map(label).join(", ");
        }
        hand_in.attempts[0].time = word(&details[":created_at"]).and_then(|it| it.parse().ok());
        hand_in.lacks_attempts = details[":history"].as_vec().is_some_and(|it| !it.is_empty());
        Some(hand_in)
    };
    Ok(with_resubmissions_joined(submissions.iter().filter_map(hand_in).collect()))
}

/// Gradescope numbers submissions as they come, so the same people's are attempts in that order.
fn with_resubmissions_joined(mut hand_ins: Vec<HandIn>) -> Vec<HandIn> {
    hand_ins.sort_by_key(|it| (it.name.clone(), it.origin.len(), it.origin.clone()));
    hand_ins.dedup_by(|later, team| {
        let is_known = |member: &Member| member.id.is_some() || member.email.is_some();
        let is_same = later.members == team.members && team.members.iter().any(is_known);
        if is_same {
            let uploaded = |attempt| Attempt { is_uploaded: true, ..attempt };
            team.attempts.extend(later.attempts.drain(..).map(uploaded));
            team.origin.clone_from(&later.origin);
        }
        is_same
    });
    hand_ins
}

/// The loader recurses for each level and copies for each alias, and limits neither.
fn check_extent(text: &str) -> Result<(), ScanError> {
    let mut parser = Parser::new_from_str(text);
    // Each anchor's size and levels, and each open list or table's anchor, start and levels.
    let (mut anchors, mut open, mut total) = (BTreeMap::new(), Vec::new(), 0);
    loop {
        let (event, place) = parser.next_token()?;
        let (anchor, start, levels, size) = match event {
            Event::StreamEnd => return Ok(()),
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                open.push((anchor, total, 1));
                (0, total, 0, 1)
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let (anchor, start, levels) = open.pop().unwrap_or_default();
                (anchor, start, levels, 0)
            }
            Event::Scalar(value, _, anchor, _) => (anchor, total, 0, 1 + value.len()),
            Event::Alias(anchor) => {
                let (size, levels) = anchors.get(&anchor).copied().unwrap_or((1, 0));
                (0, total, levels, size)
            }
            _ => continue,
        };
        total += size;
        anchors.insert(anchor, (total - start, levels));
        if let Some((.., outer)) = open.last_mut() {
            *outer = (*outer).max(levels + 1);
        }
        let cause = if open.len() + levels > MAX_NESTING {
            format!("it is nested more than {MAX_NESTING} deep")
        } else if total > MAX_GROWTH * text.len() {
            format!("its aliases make it more than {MAX_GROWTH} times as long")
        } else {
            continue;
        };
        return Err(ScanError::new_string(place, cause));
    }
}

fn member(submitter: &Yaml) -> Member {
    Member {
        name: word(&submitter[":name"]).unwrap_or_default(),
        id: word(&submitter[":sid"]),
        email: word(&submitter[":email"]),
        system: Some(System::Gradescope),
        ..Member::default()
    }
}

/// Not the submission's id, which changes with each attempt.
fn label(member: &Member) -> String {
    match member.id.as_ref().or(member.email.as_ref()) {
        Some(id) => format!("{} ({id})", member.name),
        None => member.name.clone(),
    }
}

fn word(value: &Yaml) -> Option<String> {
    match value {
        Yaml::String(text) | Yaml::Real(text) if !text.is_empty() => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        _ => None,
    }
}
