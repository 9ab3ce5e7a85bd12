//! The files that an agent wrote. Its keeper looks for them, since they go when the keeper does.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use ares_files::system::{make_folder_private, with_slashes};
use serde::{Deserialize, Serialize};
use walkdir::{DirEntry, WalkDir};

const MOST_NAMED: usize = 8;
const NAME_CHARS: usize = 100;

/// What becomes of the files that agents write.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum WrittenFiles {
    #[default]
    Ignored,
    /// The outcome names them.
    Named,
    /// They are also copied here, into a folder for each agent.
    KeptIn(PathBuf),
    /// The same, in a private folder that is made only if needed. Nobody asked for them, so an
    /// agent gets no more time to write them, and a failure to copy them does not stop the game.
    SetAside(PathBuf),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FileWatch {
    /// Those that are thrown away after the game.
    pub folders: Vec<PathBuf>,
    pub keep_in: Option<PathBuf>,
    /// See [`WrittenFiles::SetAside`].
    pub sets_aside: bool,
    /// A file with holes can be far larger than the room that it takes.
    pub most_bytes: u64,
}

/// The length and the time of each file, by its folder and its path inside that.
pub type Survey = BTreeMap<(PathBuf, PathBuf), (u64, Option<SystemTime>)>;

impl WrittenFiles {
    pub(crate) fn folder(&self) -> Option<&PathBuf> {
        match self {
            Self::KeptIn(folder) | Self::SetAside(folder) => Some(folder),
            Self::Ignored | Self::Named => None,
        }
    }
}

impl FileWatch {
    /// Follows no link.
    pub fn survey(&self) -> Survey {
        let mut survey = Survey::new();
        for folder in &self.folders {
            let entries = WalkDir::new(folder).follow_root_links(false).min_depth(1).into_iter();
            for entry in entries.filter_entry(|entry| !is_a_cache(entry)).flatten() {
                if let Ok(found) = entry.metadata()
                    && let Ok(inside) = entry.path().strip_prefix(folder)
                    && found.is_file()
                {
                    let stamp = (found.len(), found.modified().ok());
                    survey.insert((folder.clone(), inside.to_owned()), stamp);
                }
            }
        }
        survey
    }

    /// Keeps what is new or changed, and names the first few. The agent's processes have all ended.
    pub fn collect(&self, before: &Survey) -> Result<Vec<String>, String> {
        let mut written = self.survey();
        written.retain(|file, stamp| before.get(file) != Some(stamp));
        if let Some(keep_in) = self.keep_in.as_ref().filter(|_| !written.is_empty()) {
            match self.keep(&written, keep_in) {
                Err(_) if self.sets_aside => drop(fs::remove_dir_all(keep_in)),
                kept => kept?,
            }
        }
        let names = written.keys().map(|(_, inside)| with_slashes(inside));
        Ok(names.take(MOST_NAMED).map(|name| name.chars().take(NAME_CHARS).collect()).collect())
    }

    fn keep(&self, written: &Survey, keep_in: &Path) -> Result<(), String> {
        if written.values().map(|&(bytes, _)| bytes).sum::<u64>() > self.most_bytes {
            return Err(format!("they have more than {} MiB", self.most_bytes >> 20));
        }
        if let Some(top) = keep_in.parent().filter(|_| self.sets_aside) {
            let made = fs::create_dir_all(top).and_then(|()| make_folder_private(top));
            made.map_err(|error| error.to_string())?;
        }
        written.iter().try_for_each(|((folder, inside), &(bytes, _))| {
            let copy = keep_in.join(inside);
            copy_content(&folder.join(inside), bytes, &copy)
                .map_err(|error| format!("{}: {error}", copy.display()))
        })
    }
}

/// Languages and libraries write these by themselves, as the folder is also the agent's home.
fn is_a_cache(entry: &DirEntry) -> bool {
    let is_named = ["__pycache__", ".cache", ".config"].iter().any(|it| entry.file_name() == *it);
    is_named && entry.file_type().is_dir()
}

/// Without the mode, which the agent chose.
fn copy_content(from: &Path, bytes: u64, to: &Path) -> io::Result<()> {
    to.parent().map_or(Ok(()), fs::create_dir_all)?;
    io::copy(&mut File::open(from)?.take(bytes), &mut File::create(to)?).map(drop)
}
