//! Code from outside the class: earlier years' submissions, and what the instructor handed out.
//! The tournament's folder keeps its own copy, so that it can go on without the originals.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::Result;
use ares_files::load;
use ares_files::system::RealPath;
use ares_wid::Problem;
use serde::{Deserialize, Serialize};

use super::findings::Author;
use crate::hash::fingerprint_without;
use crate::intake::{self, Hints};
use crate::litter::is_left_by_a_desktop;
use crate::results::folder::Folder;
use crate::settings::Settings;
use crate::submission::Submission;

const STORE: &str = "compared";
const LIST: &str = "compared.json";
const VERSION: i64 = 1;

#[derive(Default, Serialize, Deserialize)]
pub struct ExtraCode {
    version: i64,
    pub earlier: Vec<Author>,
    /// Folders within the tournament's.
    pub handed_out: Vec<String>,
}

impl ExtraCode {
    /// Refuses what the settings cannot mean, before anything is changed.
    pub fn check(settings: &Settings, out: Option<&Path>) -> Result<(), Problem> {
        let graded = out.into_iter().chain(settings.submissions.as_deref());
        let graded = Vec::from_iter(graded.filter_map(|path| path.real_path().ok()));
        let real = |path: &Path| path.real_path().map_err(|error| load::unreadable(path, error));
        for source in &settings.earlier {
            let earlier = real(&class_in(source))?;
            if graded.iter().any(|it| it.starts_with(&earlier) || earlier.starts_with(it)) {
                let cause = "this overlaps the class that is being graded; name an earlier one that lies elsewhere";
                return Err(Problem::new(source.display(), cause));
            }
        }
        settings.handed_out.iter().try_for_each(|source| real(source).map(drop))
    }

    /// Copies what the settings name into `folder`, and returns warnings.
    pub fn store(settings: &Settings, folder: &Folder) -> Result<Vec<String>> {
        let work = folder.workspace()?;
        let store = work.path().join("new").join(STORE);
        let mut extra = Self { version: VERSION, ..Self::default() };
        let mut warnings = Vec::new();
        for source in &settings.earlier {
            // Results folders tend to have one name, so the folder above is named too.
            let names = Vec::from_iter(source.iter());
            let label = PathBuf::from_iter(&names[names.len().saturating_sub(2)..]);
            let label = label.display().to_string();
            for Submission { name, hash, .. } in earlier_class(source, &store, work.path())? {
                match hash {
                    Ok(hash) => {
                        let (earlier, folder) = (Some(label.clone()), format!("{STORE}/{hash}"));
                        extra.earlier.push(Author { name, earlier, folder });
                    }
                    Err(cause) => warnings
                        .push(format!("{name} in {label} is not compared: {}", cause.reason())),
                }
            }
        }
        for source in &settings.handed_out {
            let hash = intake::gather_one(source, Hints::default(), &store, work.path())?.hash;
            let hash = hash.map_err(|cause| Problem::new(source.display(), cause.reason()))?;
            extra.handed_out.push(format!("{STORE}/{hash}"));
        }
        let _ = fs::remove_dir_all(folder.path(STORE));
        if extra.earlier.is_empty() && extra.handed_out.is_empty() {
            let _ = fs::remove_file(folder.path(LIST));
        } else {
            folder.move_in(&store, STORE)?;
            folder.write(LIST, serde_json::to_string_pretty(&extra)?)?;
        }
        Ok(warnings)
    }

    pub fn load(folder: &Folder) -> Result<Self, Problem> {
        let path = folder.path(LIST);
        if path.metadata().is_err_and(|error| error.kind() == ErrorKind::NotFound) {
            return Ok(Self::default());
        }
        let source = load::text(&path)?;
        let extra: Self =
            serde_json::from_str(&source.text).map_err(|error| source.json_problem(&error))?;
        Problem::check_version("list of compared code", extra.version, VERSION)
            .map_err(|cause| source.problem(cause))?;
        Ok(extra)
    }

    /// A sentence for each stored copy that no longer has its hash.
    pub fn changed(&self, folder: &Folder) -> Vec<String> {
        let is_changed = |stored: &&String| {
            let hash = fingerprint_without(&folder.path(stored), is_left_by_a_desktop);
            hash.is_ok_and(|hash| !stored.ends_with(&hash))
        };
        let stored = self.earlier.iter().map(|author| &author.folder).chain(&self.handed_out);
        stored.filter(is_changed).map(|stored| format!("{stored} was changed")).collect()
    }
}

/// A course's folder stands for its results.
fn class_in(source: &Path) -> PathBuf {
    let mut results = ["results", "server/results"].into_iter().map(|name| source.join(name));
    results.find(|it| Folder::is_at(it)).unwrap_or_else(|| source.to_owned())
}

/// `source` is a tournament's folder, a folder of submissions or a download.
fn earlier_class(source: &Path, store: &Path, work: &Path) -> Result<Vec<Submission>> {
    let source = &class_in(source);
    if !Folder::is_at(source) {
        return intake::gather(source, &|_| Hints::default(), store, work);
    }
    let (earlier, plan) = Folder::open(source)?;
    let copies = plan.students().map(|(_, entry)| {
        if entry.hash().is_empty() {
            return Ok(entry.submission.clone());
        }
        let copy = intake::gather_one(&earlier.copy_of(entry), Hints::default(), store, work)?;
        Ok(Submission { name: entry.name().to_owned(), ..copy })
    });
    copies.collect()
}
