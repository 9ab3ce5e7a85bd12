//! One team's files, as they came.

use super::kinds;
use super::tree::{Node, Tree};
use crate::litter::is_litter;
use crate::submission::{Member, Moment, System};

#[derive(Default)]
pub struct HandIn {
    pub name: String,
    pub origin: String,
    pub members: Vec<Member>,
    pub notes: Vec<String>,
    /// Oldest first, if `is_in_order`.
    pub attempts: Vec<Attempt>,
    pub is_in_order: bool,
    /// Whether the course system may have earlier attempts that it left out of the download.
    pub lacks_attempts: bool,
    /// Whether they also typed a text into the course system.
    pub has_online_text: bool,
}

/// What was handed in at one time.
pub struct Attempt {
    /// For notes, such as `the upload of Oct 10, 2025 922 AM`.
    pub label: String,
    pub late: bool,
    pub time: Option<Moment>,
    /// Whether its files were uploaded one by one, and are not a copy of the team's own folder.
    pub is_uploaded: bool,
    pub files: Tree,
}

impl HandIn {
    /// A folder or a file that is named after its team.
    pub fn plain(origin: String, node: Node) -> Self {
        let (name, files) = match node {
            Node::Folder(files) => (origin.clone(), files),
            Node::File(_) => (kinds::stem(&origin).to_owned(), [(origin.clone(), node)].into()),
            _ => (origin.clone(), [(origin.clone(), node)].into()),
        };
        let attempt = Attempt { is_uploaded: false, files, ..Attempt::uploaded(origin.clone()) };
        Self { attempts: vec![attempt], ..Self::empty(name, origin) }
    }

    /// The name always has the id, or a namesake who hands in late would change it.
    pub fn by(member: Member, origin: &str) -> Self {
        let name = match member.id.as_ref().or(member.login.as_ref()) {
            Some(id) if *id != member.name => format!("{} ({id})", member.name).trim().to_owned(),
            _ => member.name.clone(),
        };
        Self { members: vec![member], ..Self::empty(name, origin.to_owned()) }
    }

    fn empty(name: String, origin: String) -> Self {
        Self { name, origin, is_in_order: true, ..Self::default() }
    }
}

impl Attempt {
    pub fn uploaded(label: String) -> Self {
        Self { label, late: false, time: None, is_uploaded: true, files: Tree::new() }
    }

    /// Adds an uploaded file by its own name, or with no name all that a folder holds.
    pub fn add(&mut self, name: &str, node: Node) {
        let added = match node {
            Node::Folder(inner) if name.is_empty() => inner,
            node => [(name.to_owned(), node)].into(),
        };
        for (name, node) in added {
            if self.files.insert(name.clone(), node).is_some() {
                let cause = format!(
                    "it has two files named {name}; unpack the download and remove the older"
                );
                self.files.insert(name, Node::Unreadable(cause));
            }
        }
    }
}

pub fn member(system: System, name: &str, id: Option<&str>) -> Member {
    let (name, id) = (name.to_owned(), id.map(str::to_owned));
    Member { name, id, system: Some(system), ..Member::default() }
}

/// Whether an item of a plain class is a team.
pub fn is_team(name: &str, node: &Node) -> bool {
    let is_hidden =
        name.strip_prefix('.').is_some_and(|rest| rest.starts_with(char::is_alphabetic));
    let is_document = matches!(node, Node::File(_))
        && !kinds::is_program(name, node)
        && !kinds::is_archive(name, node);
    !is_hidden && !is_document && !is_litter(name)
}
