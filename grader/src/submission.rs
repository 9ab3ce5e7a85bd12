//! One team's hand-in, whichever course system it came from.

mod moment;

use serde::{Deserialize, Serialize};

pub use moment::{MONTHS, Moment};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Submission {
    /// Unique in the class. It is a student's text, and may hold anything.
    pub name: String,
    /// Where it lay in the download.
    pub origin: String,
    /// Those whom the download names. A roster can add more.
    pub members: Vec<Member>,
    pub late: bool,
    /// When the last of the files that count came, if the download says.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub handed_in: Option<Moment>,
    /// Whether it came from Moodle with more than its code, such as a report. Moodle keeps one time
    /// for all of them, that of the last.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_other_uploads: bool,
    /// What was done to it that its authors or the instructor may want to know.
    pub notes: Vec<String>,
    /// The fingerprint of its cleaned copy, or why it has none.
    pub hash: Result<String, Rejection>,
}

impl Submission {
    /// What Canvas calls its author, who may be a group.
    pub(crate) fn canvas_name(&self) -> Option<&str> {
        let first = self.members.first().filter(|it| it.system == Some(System::Canvas))?;
        Some(first.name.as_str()).filter(|&name| name != ANONYMOUS)
    }

    /// Whether this is a new version of `old`.
    pub(crate) fn replaces(&self, old: &Self) -> bool {
        self.name == old.name || self.is_same_group(old)
    }

    /// Whether both are surely from one Canvas group, though perhaps from different members.
    pub(crate) fn is_same_group(&self, other: &Self) -> bool {
        self.canvas_name()
            .is_some_and(|name| is_numbered(name) && other.canvas_name() == Some(name))
    }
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

/// The parts of a team's name of the form `NAME (ID)`.
pub(crate) fn name_and_id(name: &str) -> Option<(&str, &str)> {
    name.strip_suffix(')')?.rsplit_once(" (")
}
