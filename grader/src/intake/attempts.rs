//! Makes one team of all that its authors handed in.
//!
//! The latest attempt that is a whole team counts. What came after it, such as a report or one
//! corrected file, only amends it.

use std::path::Path;

use ares_kernel::Manifest;
use itertools::Itertools;

use super::archive::Unpacker;
use super::fault::Fault;
use super::hand_in::{Attempt, HandIn};
use super::kinds::{self, can_start, has_manifest, is_document, is_only_documents, programs};
use super::mentions::Mentions;
use super::root::{self, Hints};
use super::same_code::code_hash;
use super::tree::{self, Node, Tree};
use super::{carry_over, renamed};
use crate::submission::Moment;
use crate::text::some_of;

/// An agent's source has one of these: it uses an SDK, or speaks the protocol itself.
const WORDS_OF_AN_AGENT: [&str; 3] = ["ares", "Ares", "END_TURN"];
/// Why a team is held whose download has nothing but its report.
pub const ONLY_DOCUMENTS: &str = "it holds only documents, and the download leaves out earlier \
    attempts; look for its code in the course system, and add that to the unpacked download";

/// An attempt, or several together, without wrappers and clutter.
pub struct Team {
    pub root: Result<Tree, Fault>,
    pub late: bool,
    pub time: Option<Moment>,
    pub notes: Vec<String>,
    /// Whether its attempt has uploads that are no code, such as a report.
    pub has_other_uploads: bool,
    label: String,
    /// Whether its files came one by one, so that some may have come with an earlier attempt.
    is_loose: bool,
    /// Files of earlier attempts that it has no use for, though a later one may.
    spare: Tree,
}

/// Takes the attempts out of `hand_in`.
pub fn settle(hand_in: &mut HandIn, hints: Hints<'_>, work: &Path) -> Result<Team, Fault> {
    let mut attempts = Vec::new();
    for attempt in std::mem::take(&mut hand_in.attempts) {
        attempts.extend(renamed::split(attempt)?);
    }
    // By naming an attempt's folder or archive, the instructor picks that attempt.
    let place = hints.root.and_then(|root| root.split('/').find(|step| !matches!(*step, "" | ".")));
    let is_picked = |attempt: &Attempt| place.is_some_and(|it| attempt.files.contains_key(it));
    if attempts.iter().any(is_picked) {
        attempts.retain(is_picked);
    }
    let open = |attempt| Team::open(attempt, &hand_in.name, hints, work);
    let mut attempts: Vec<_> = attempts.into_iter().map(open).collect::<Result<_, _>>()?;
    if !hand_in.is_in_order {
        attempts = in_any_order(attempts)?;
    }
    let mut attempts = attempts.into_iter();
    let first = attempts.next().ok_or_else(|| Fault::refusal("it is empty"))?;
    let mut team = attempts.try_fold(first, Team::followed_by)?;
    if hand_in.lacks_attempts && team.root.as_ref().is_ok_and(is_only_documents) {
        team.root = Err(Fault::Doubt(ONLY_DOCUMENTS.to_owned()));
    }
    Ok(team)
}

impl Team {
    fn open(attempt: Attempt, name: &str, hints: Hints<'_>, work: &Path) -> Result<Self, Fault> {
        let Attempt { label, late, time, is_uploaded, mut files } = attempt;
        let is_packed = |(name, node): (&String, &Node)| {
            node.folder().is_some() || kinds::is_archive(name, node)
        };
        let (is_loose, mut notes) = (is_uploaded && !files.iter().any(is_packed), Vec::new());
        let has_other_uploads = is_uploaded
            && files.len() > 1
            && files.iter().any(|(name, node)| !is_source(name, node));
        // A changed name of `agent.toml` would hide the root.
        renamed::restore_manifest(&mut files, &mut notes);
        let root = root::find(files, name, hints, &mut Unpacker::for_team(work), &mut notes);
        let root = root.and_then(|mut root| {
            renamed::restore(&mut root, hints.run, &mut notes)?;
            Ok(root)
        });
        match root {
            Err(Fault::Machine(error)) => Err(error.into()),
            root => {
                let spare = Tree::new();
                Ok(Self { root, late, time, notes, has_other_uploads, label, is_loose, spare })
            }
        }
    }

    fn followed_by(mut self, mut later: Self) -> Result<Self, Fault> {
        let (earlier, files) = match (&mut self.root, &mut later.root) {
            (Ok(earlier), Ok(files)) => (earlier, files),
            (Err(_), Ok(files)) if programs(files).is_empty() => return Ok(self),
            (Ok(earlier), Err(Fault::Refusal(cause))) if !programs(earlier).is_empty() => {
                later.root = Err(Fault::Doubt(format!(
                    "{} cannot be used, as {cause}; to play {}, unpack the download and remove \
                     the later one",
                    later.label, self.label
                )));
                return Ok(later);
            }
            _ => return Ok(later),
        };
        let (used, earlier_code) = (Mentions::of(earlier)?, comparable(earlier)?);
        let is_as_before =
            |now: &Tree| Ok::<_, Fault>(earlier_code.is_some() && comparable(now)? == earlier_code);
        match what_follows(earlier, &used, files, later.is_loose)? {
            Later::Team => {
                later.notes.insert(0, format!("took {}, in place of {}", later.label, self.label));
                later.spare = self.spare;
                later.spare.append(earlier);
                let carried = carry_over::needed_files(&mut later.spare, files, later.is_loose)?;
                if !carried.is_empty() {
                    later.notes.push(format!("kept {} from before", some_of(&carried)));
                }
                if is_as_before(files)? {
                    later
                        .notes
                        .push("its code is unchanged, so the earlier time counts".to_owned());
                    (later.late, later.time) = (self.late, self.time);
                }
                Ok(later)
            }
            Later::Amendment => {
                let mut files = std::mem::take(files);
                renamed::restore_as_in(&mut files, earlier, &mut self.notes);
                let is_spare = |name: &String, node: &mut Node| !amends(name, node, earlier, &used);
                self.spare.extend(files.extract_if(.., is_spare));
                self.notes.push(match Vec::from_iter(files.keys()) {
                    none if none.is_empty() => {
                        format!("left out {}, which holds none of the team's code", later.label)
                    }
                    names => format!("took {} from {}", some_of(&names), later.label),
                });
                let is_unamended = files.is_empty();
                earlier.append(&mut files);
                if !(is_unamended || is_as_before(earlier)?) {
                    self.late |= later.late;
                    self.time = later.time;
                }
                Ok(self)
            }
            Later::Unclear => {
                later.root = Err(Fault::Doubt(format!(
                    "it is not clear whether {} replaces {} or adds to it; unpack the download \
                     and remove the one that should not count",
                    later.label, self.label
                )));
                Ok(later)
            }
        }
    }
}

/// `None` for a damaged team, whose fault shows once it is copied.
fn comparable(team: &Tree) -> Result<Option<Vec<u8>>, Fault> {
    code_hash(team).map(Some).or_else(|fault| Ok(fault.rejection().map(|_| None)?))
}

fn is_source(name: &str, node: &Node) -> bool {
    kinds::is_code(name, node) && !kinds::has_ending(name, &["ipynb"])
}

enum Later {
    Team,
    Amendment,
    Unclear,
}

fn what_follows(
    earlier: &Tree,
    used: &Mentions,
    later: &Tree,
    is_loose: bool,
) -> Result<Later, Fault> {
    let (old, new) = (programs(earlier), programs(later));
    if new.is_empty() {
        // A compiled program may have any name.
        let is_compiled = old.is_empty() && !later.is_empty() && !is_only_documents(later);
        let is_whole = is_compiled && (has_manifest(later) || !is_loose) && later.len() > 1;
        let is_first = is_compiled && (earlier.is_empty() || is_only_documents(earlier));
        return Ok(if is_whole || is_first { Later::Team } else { Later::Amendment });
    }
    let is_known = |name: &&str| {
        let original = renamed::original(name).map(|it| it.name);
        earlier.contains_key(*name) || original.is_some_and(|it| earlier.contains_key(&it))
    };
    if old.is_empty() || has_manifest(later) {
        return Ok(Later::Team);
    }
    let lacks_entry =
        |(name, node): (&String, &Node)| kinds::is_entry(name, node) && !later.contains_key(name);
    if is_loose
        && new.iter().all(is_known)
        && (!can_start(later) || earlier.iter().any(lacks_entry))
    {
        return Ok(Later::Amendment);
    }
    if can_start(later) {
        return Ok(Later::Team);
    }
    let words = Mentions::of(later)?;
    let is_part = is_loose && new.iter().all(|name| is_known(name) || used.uses(name));
    let is_agent = WORDS_OF_AN_AGENT.iter().any(|word| words.names(word))
        || new.iter().any(|name| old.contains(name));
    Ok(if is_part || !is_agent {
        Later::Amendment
    } else if can_start(earlier) {
        Later::Unclear
    } else {
        Later::Team
    })
}

/// Whether a later file is a part of the team, and not of its report.
fn amends(name: &str, node: &Node, team: &Tree, used: &Mentions) -> bool {
    let is_part = name == Manifest::FILE
        || used.names(name)
        || (is_source(name, node) && used.uses(name))
        || (team.contains_key(name) && !is_document(name));
    is_part && node.folder().is_none()
}

/// Attempts whose dates cannot be read have an order only where every order gives the same team.
fn in_any_order(attempts: Vec<Team>) -> Result<Vec<Team>, Fault> {
    let is_report = |team: &Team| {
        team.root.as_ref().is_ok_and(|root| {
            !tree::holds(root, &kinds::is_code) && (root.is_empty() || is_only_documents(root))
        })
    };
    let (reports, mut rivals): (Vec<_>, Vec<_>) = attempts.into_iter().partition(is_report);
    let mut contents = Vec::new();
    for team in rivals.iter().filter(|_| rivals.len() > 1) {
        contents.push(team.root.as_ref().ok().map(code_hash).transpose()?);
    }
    if contents.contains(&None) || !contents.iter().all_equal() {
        let labels = Vec::from_iter(rivals.iter().map(|team| &team.label));
        return Err(Fault::Doubt(format!(
            "it is not clear which attempt is the latest ({}); set the course system's language \
             to English and download again, or remove the older ones from the unpacked download",
            some_of(&labels)
        )));
    }
    if rivals.len() > 1 {
        rivals.truncate(1);
        rivals[0].time = None;
    }
    rivals.extend(reports);
    Ok(rivals)
}
