//! What an instructor does to a server's state from a shell.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use ares_files::disk;
use ares_files::system::RealPath;
use ares_grader::grades::Student;
use ares_wid::Problem;

use crate::carried::Carried;
use crate::class::Term;
use crate::state::State;
use crate::store::{Setting, Store, people, record};
use crate::{links, secret, system};

/// A fresh link for the member of staff with this email or login. Their old link ends.
pub fn staff_link(course: &Path, name: &str) -> Result<String> {
    let name = name.trim();
    if name.is_empty() {
        bail!(Problem::new("the member of staff", "give their email or their login"));
    }
    let store = Store::open(&State::existing(course)?.database())?;
    let details = Student { name: name.to_owned(), keys: vec![name.to_owned()], canvas_id: None };
    let secret = secret::fresh();
    store.write(|db| {
        people::set_link(db, people::put(db, &details, true)?, Some(&secret))?;
        record(db, "The command line", &format!("gave {name} a link for staff"))?;
        Ok(links::address(&Term::load(db)?.url, &secret))
    })
}

/// Writes one file from which a server can go on, whether or not one is running.
pub fn back_up(course: &Path, file: &Path) -> Result<()> {
    let state = State::existing(course)?;
    let whole = std::path::absolute(file)?;
    let folder = whole.parent().unwrap_or(&whole);
    if folder.real_path().is_ok_and(|it| disk::same_file(&it, state.root())) {
        bail!(Problem::new(file.display(), "a backup must lie outside the server's own folder"));
    }
    // Only the user can read a temporary file, and so the backup.
    let draft = tempfile::Builder::new().prefix(".ares-").tempfile_in(folder);
    let draft = draft.map_err(|error| disk::unwritable(file, error))?;
    let copied = Store::open(&state.database())?.copy_to(draft.path());
    let copied = copied.and_then(|copy| Carried::load(&copy)?.updated(&state)?.save(&copy));
    copied.with_context(|| format!("cannot write {}", file.display()))?;
    draft.as_file().sync_all()?;
    draft.persist(file).map_err(|error| disk::unwritable(file, error.error))?;
    Ok(system::sync_folder(folder)?)
}

/// Deletes the server's whole folder, and returns where it was.
pub fn delete_data(course: &Path) -> Result<PathBuf> {
    let state = State::existing(course)?;
    let _lock = state.lock()?;
    let delete = || {
        // The database goes last, so that the same command can finish after an interruption.
        for entry in fs::read_dir(state.root())? {
            match entry? {
                entry if entry.path() == state.database() => {}
                entry if entry.file_type()?.is_dir() => fs::remove_dir_all(entry.path())?,
                entry => fs::remove_file(entry.path())?,
            }
        }
        fs::remove_file(state.database())?;
        fs::remove_dir_all(state.root())
    };
    delete().with_context(|| format!("cannot delete all of {}", state.root().display()))?;
    Ok(state.root().to_owned())
}
