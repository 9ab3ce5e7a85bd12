//! Gradescope: folders `submission_ID`, and a file that says whose they are.

use yaml_rust2::{Yaml, YamlLoader};

use super::class::HandIn;
use super::fault::Fault;
use super::tree::{Node, Tree};
use crate::submission::Member;

pub const METADATA: &str = "submission_metadata.yml";
const MAX_METADATA: u64 = 256 << 20;

pub fn take(download: &mut Tree) -> Result<Vec<HandIn>, Fault> {
    let Some(Node::File(metadata)) = download.remove(METADATA) else { return Ok(Vec::new()) };
    let unusable = |cause: String| Fault::Refusal(format!("cannot use its {METADATA}: {cause}"));
    let mut bytes = Vec::new();
    if metadata.copy(METADATA, &mut bytes, MAX_METADATA)? == MAX_METADATA {
        return Err(unusable(format!("it is over {} MiB long", MAX_METADATA >> 20)));
    }
    let text = String::from_utf8_lossy(&bytes);
    let documents = YamlLoader::load_from_str(text.trim_start_matches('\u{feff}'))
        .map_err(|error| unusable(format!("line {}: {}", error.marker().line(), error.info())))?;
    let submissions = documents.first().and_then(Yaml::as_hash);
    let submissions = submissions.ok_or_else(|| unusable("it lists no submissions".to_owned()))?;
    let hand_in = |(key, details): (&Yaml, &Yaml)| {
        let origin = word(key)?;
        let missing = || Node::Refused("its files are not in the download".to_owned());
        let node = download.remove(&origin).unwrap_or_else(missing);
        let mut hand_in = HandIn::plain(origin, node);
        hand_in.members =
            details[":submitters"].as_vec().into_iter().flatten().map(member).collect();
        hand_in.members.sort_by_key(label);
        if !hand_in.members.is_empty() {
            hand_in.name = hand_in.members.iter().map(label).collect::<Vec<_>>().join(", ");
        }
        Some(hand_in)
    };
    Ok(submissions.iter().filter_map(hand_in).collect())
}

fn member(submitter: &Yaml) -> Member {
    Member {
        name: word(&submitter[":name"]).unwrap_or_default(),
        id: word(&submitter[":sid"]),
        email: word(&submitter[":email"]),
        is_group: false,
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
