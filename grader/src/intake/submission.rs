//! One team's hand-in, whichever course system it came from.

use std::fs::File;
use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Submission {
    /// Unique in the class. It is a student's text, and may hold anything.
    pub name: String,
    /// Where it lay in the download.
    pub origin: String,
    /// Those whom the download names. A roster can add more.
    pub members: Vec<Member>,
    pub late: bool,
    /// What was done to it that its authors or the instructor may want to know.
    pub notes: Vec<String>,
    /// The [`fingerprint`] of its cleaned copy, or why it has none.
    pub hash: Result<String, Rejection>,
}

/// Why a submission has no cleaned copy.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rejection {
    /// It may not be the team's fault, so the team gets no mark. The text gives the cure.
    Held(String),
    /// It is surely the team's fault.
    #[serde(untagged)]
    Refused(String),
}

impl Rejection {
    pub fn reason(&self) -> &str {
        match self {
            Self::Held(reason) | Self::Refused(reason) => reason,
        }
    }
}

/// The first line of a reason to hold a team. Only the grader can follow the cure after it.
pub(crate) fn without_cure(reason: &str) -> String {
    reason.lines().next().unwrap_or_default().to_owned()
}

/// A student or a group, by whatever the course system says of them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Member {
    pub name: String,
    /// Canvas's user id, Moodle's participant id, Brightspace's user id or Gradescope's `sid`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub email: Option<String>,
    /// Blackboard's user name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub login: Option<String>,
    /// Whether `name` and `id` are those of a group.
    pub is_group: bool,
    /// Whose id it is. A folder that was stored by the first release does not say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub system: Option<System>,
    /// The name and id that Canvas's file name gives if it is read the other way.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub other_reading: Option<(String, String)>,
    /// Canvas's id for their last file. A later upload has a higher one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_upload: Option<u64>,
}

/// A course system.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum System {
    Canvas,
    Moodle,
    Brightspace,
    Blackboard,
    Gradescope,
}

/// What Canvas writes in place of a name under anonymous grading.
pub(crate) const ANONYMOUS: &str = "anon";

/// Whether a name in a Canvas download is surely a group's: a person's has no digit.
pub(crate) fn is_numbered(name: &str) -> bool {
    name.contains(|c: char| c.is_ascii_digit())
}

/// SHA-256 over a folder's names, contents, links and run bits, in a frozen encoding.
pub fn fingerprint(folder: &Path) -> io::Result<String> {
    fingerprint_without(folder, |_| false)
}

/// What a file manager leaves in any folder that it shows or zips.
pub(crate) fn is_left_by_a_desktop(name: &str) -> bool {
    ["__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", ".directory"].contains(&name)
        || name.starts_with("._")
}

/// The [`fingerprint`] that a folder would have without the names that `is_left_out`.
pub(crate) fn fingerprint_without(
    folder: &Path,
    is_left_out: fn(&str) -> bool,
) -> io::Result<String> {
    let mut hash = Sha256::new();
    let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    for entry in walk.filter_entry(|entry| !is_left_out(&entry.file_name().to_string_lossy())) {
        let entry = entry?;
        let (path, metadata) = (entry.path(), entry.metadata()?);
        hash.update(
            path.strip_prefix(folder).map_err(io::Error::other)?.as_os_str().as_encoded_bytes(),
        );
        if metadata.is_symlink() {
            hash.update(
                [b"\0link\0", path.read_link()?.as_os_str().as_encoded_bytes(), b"\0"].concat(),
            );
        } else if metadata.is_file() {
            let runs = ares_files::system::has_run_bit(&metadata);
            hash.update(format!("\0file\0{runs}\0{}\0", metadata.len()));
            io::copy(&mut File::open(path)?, &mut hash)?;
        } else {
            hash.update("\0folder\0");
        }
    }
    Ok(hex::encode(hash.finalize()))
}

/// SHA-256 over several texts.
pub(crate) fn hash_of(parts: &[&str]) -> String {
    let mut hash = Sha256::new();
    for part in parts {
        hash.update((part.len() as u64).to_le_bytes());
        hash.update(part);
    }
    hex::encode(hash.finalize())
}
