//! Finds the submissions in a folder or a course system's download.
//!
//! Folders and archives are first listed as a [`tree::Tree`], and cleaned as one. Only what is left
//! is written, so no name or link from an archive reaches the disk unchecked.

mod archive;
mod attempts;
mod blackboard;
mod brightspace;
mod canvas;
mod carry_over;
mod class;
mod clutter;
mod copy;
mod disk;
mod fault;
mod gradescope;
mod hand_in;
mod kinds;
pub mod listed;
mod mentions;
mod moodle;
mod pack;
mod renamed;
mod root;
mod same_code;
mod sdk;
mod tree;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};
use ares_files::load;
use ares_files::system::RealPath;
use ares_wid::Problem;

pub(crate) use self::attempts::ONLY_DOCUMENTS;
pub use self::pack::{Upload, pack};
pub use self::root::Hints;
pub(crate) use self::same_code::has_same_code;
use crate::hash::fingerprint;
use crate::submission::{Rejection, Submission, System, without_cure};
use archive::Unpacker;
use attempts::Team;
use fault::Fault;
use hand_in::HandIn;
use tree::{Node, Tree};

/// Every team in `source`, by name, each with a cleaned copy at `store/<hash>`.
///
/// `work` is a folder on the file system of `store`. An unusable `source` is a [`Problem`], and
/// any other error is the machine's. `hints_of` takes a team's name.
pub fn gather<'a>(
    source: &Path,
    hints_of: &dyn Fn(&str) -> Hints<'a>,
    store: &Path,
    work: &Path,
) -> Result<Vec<Submission>> {
    let (name, node) = open(source, store, work)?;
    let download = match node {
        Node::Folder(tree) => Ok(tree),
        Node::File(content) => Unpacker::for_class(work).list(&name, &content),
        _ => Err(Fault::refusal("this is neither a folder nor a zip")),
    };
    let hand_ins = download.and_then(|download| class::split(&name, download));
    let hand_ins = hand_ins.map_err(|fault| fault.of_source(source))?;
    let admit = |hand_in: HandIn| {
        let hints = hints_of(&hand_in.name);
        admit(hand_in, hints, store, work)
    };
    hand_ins.into_iter().map(admit).collect()
}

/// One team's folder, archive or source file, treated exactly as [`gather`] treats each of a class.
pub fn gather_one(
    source: &Path,
    hints: Hints<'_>,
    store: &Path,
    work: &Path,
) -> Result<Submission> {
    let (name, node) = open(source, store, work)?;
    let team = admit(HandIn::plain(name, node), hints, store, work)?;
    // Whoever hands in one team hears of a fault at once, and can cure it.
    let refused = |cause: Rejection| Rejection::Refused(without_cure(cause.reason()));
    Ok(Submission { hash: team.hash.map_err(refused), ..team })
}

/// Whether [`gather_one`] would unpack `source`.
pub fn is_archive(source: &Path) -> bool {
    source.is_file() && kinds::has_ending(&source.to_string_lossy(), &kinds::ARCHIVES)
}

/// Whether `path` is an unpacked download from a course system, or one hand-in of such a download.
pub(crate) fn is_part_of_a_download(path: &Path) -> bool {
    let name = tree::spelled(path.file_name().unwrap_or_default().as_encoded_bytes());
    path.join(gradescope::METADATA).is_file()
        || moodle::owns(&name)
        || brightspace::owns(&name)
        || blackboard::owns(&Tree::from([(name.clone(), Node::Folder(Tree::new()))]))
        || canvas::surely_owns(&name)
}

fn open(source: &Path, store: &Path, work: &Path) -> Result<(String, Node)> {
    source.metadata().map_err(|error| load::unreadable(source, error))?;
    let made = |folder: &Path| {
        let made = fs::create_dir_all(folder).and_then(|()| folder.real_path());
        made.with_context(|| format!("cannot write in {}", folder.display()))
    };
    let (store, work) = (made(store)?, made(work)?);
    list(source, &[&store, store.parent().unwrap_or(&store), &work])
}

/// The name of `source` and what it holds, without the folders in `output`.
fn list(source: &Path, output: &[&Path]) -> Result<(String, Node)> {
    let path = source.real_path().map_err(|error| load::unreadable(source, error))?;
    let name = source.file_name().or(path.file_name()).unwrap_or_default();
    let name = tree::spelled(name.as_encoded_bytes());
    match disk::list(&path, output).map_err(|fault| fault.of_source(source))? {
        Node::Refused(cause) | Node::Unreadable(cause) => {
            bail!(Problem::new(source.display(), cause))
        }
        node => Ok((name, node)),
    }
}

fn admit(mut hand_in: HandIn, hints: Hints<'_>, store: &Path, work: &Path) -> Result<Submission> {
    let team = attempts::settle(&mut hand_in, hints, work);
    let HandIn { name, origin, members, mut notes, has_online_text, .. } = hand_in;
    let late = team.as_ref().is_ok_and(|team| team.late);
    let handed_in = team.as_ref().ok().and_then(|team| team.time);
    let has_other_uploads = members.iter().any(|member| member.system == Some(System::Moodle))
        && (has_online_text || team.as_ref().is_ok_and(|team| team.has_other_uploads));
    let stored = team.and_then(|Team { root, notes: more, .. }| {
        notes.extend(more);
        let mut root = root?;
        hints.sdk.map(|it| sdk::supply(it, &mut root, &mut notes)).transpose()?;
        keep(&root, store, work, &mut notes)
    });
    let hash = match stored {
        Ok(hash) => Ok(hash),
        Err(fault) => Err(fault.rejection().with_context(|| {
            format!("cannot copy the submission {name:?} to {}", store.display())
        })?),
    };
    Ok(Submission { name, origin, members, late, handed_in, has_other_uploads, notes, hash })
}

fn keep(root: &Tree, store: &Path, work: &Path, notes: &mut Vec<String>) -> Result<String, Fault> {
    let workspace = tempfile::tempdir_in(work)?;
    let draft = workspace.path().join("team");
    copy::write(root, &draft, notes)?;
    let hash = fingerprint(&draft)?;
    let place = store.join(&hash);
    match ares_files::disk::rename(&draft, &place) {
        Err(error) if !place.is_dir() => Err(error.into()),
        _ => Ok(hash),
    }
}
