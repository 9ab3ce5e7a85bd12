//! The stored submissions. Each has an archive among the backups, since copying or zipping a
//! folder often loses its run bits and links.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ares_files::system::{set_run_bit, symlink};
use ares_runner::RunOptions;
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use walkdir::{DirEntry, WalkDir};

use crate::hash::{fingerprint, fingerprint_without};
use crate::litter::{is_left_by_a_desktop, is_litter};
use crate::plan::{Entry, Plan, Slot};
use crate::results::checksum::{self, Checksum};
use crate::results::folder::{BACKUPS, Folder};

/// With no archive, every choice of run bits is tried for up to this many programs.
const MOST_GUESSED: usize = 6;

/// Whether the stored copy can play as it is.
pub fn is_intact(folder: &Folder, entry: &Entry) -> bool {
    let copy = folder.copy_of(entry);
    !entry.has_copy()
        || has_hash(&copy, entry)
        || fingerprint_without(&copy, is_clutter).is_ok_and(|now| now == entry.hash())
}

/// A sentence for each stored copy whose content has changed. This writes nothing in the folder.
pub fn changes(folder: &Folder, plan: &Plan) -> Result<Vec<String>> {
    let mut changes = Vec::new();
    for entry in plan.entries.iter().filter(|entry| !is_intact(folder, entry)) {
        let (work, stored) = (ares_files::disk::temporary_folder()?, folder.copy_of(entry));
        let change = match original(folder, entry, work.path()) {
            Some(original) => first_change(&original, &stored)
                .map(|change| format!("{}; {}", not_the_one(entry, &change), folder.cure())),
            None => Some(loss(folder, entry)),
        };
        changes.extend(change);
    }
    Ok(changes)
}

/// Makes each stored copy the one that was handed in. `fresh` holds new copies, under their hashes.
/// Returns a sentence for each copy that has no original.
pub fn restore(
    folder: &Folder,
    plan: &Plan,
    fresh: Option<&Path>,
    options: &RunOptions<'_>,
) -> Result<Vec<String>> {
    let mut losses = Vec::new();
    for entry in plan.entries.iter().filter(|entry| entry.has_copy()) {
        let stored = folder.copy_of(entry);
        // Clutter goes too, since Python would run what lies in a `__pycache__`.
        if !has_hash(&stored, entry) {
            let work = folder.workspace()?;
            let fresh = fresh.map(|store| store.join(entry.hash())).filter(|copy| copy.is_dir());
            let Some(original) = fresh.or_else(|| original(folder, entry, work.path())) else {
                losses.push(loss(folder, entry));
                continue;
            };
            if stored.symlink_metadata().is_ok() {
                match first_change(&original, &stored) {
                    Some(change) => {
                        forget_unchecked_games(folder, plan, entry)?;
                        options.warn([format!(
                            "{}. It is restored; the changed copy is {}",
                            not_the_one(entry, &change),
                            folder.set_aside(&stored)?.display()
                        )]);
                    }
                    None => fs::rename(&stored, work.path().join("replaced"))?,
                }
            }
            folder.move_in(&original, &stored)?;
        }
        if !is_whole(&archive(folder, entry)) {
            let packed = pack(&stored).with_context(|| format!("cannot read {}", stored.display()));
            folder.write(archive(folder, entry), packed?)?;
        }
    }
    Ok(losses)
}

/// Version 1 played a copy without checking it, so the changed one may have played these games.
fn forget_unchecked_games(folder: &Folder, plan: &Plan, changed: &Entry) -> Result<()> {
    let has_it =
        |slot: &Slot| slot.entries.iter().any(|&it| plan.entries[it].hash() == changed.hash());
    for slot in plan.slots().into_iter().filter(has_it) {
        let record = folder.path(Folder::replay(plan, &slot)).with_extension("json");
        if folder
            .read_json(&record)
            .is_some_and(|object| checksum::check(object, "") == Checksum::Absent)
        {
            fs::remove_file(&record)
                .with_context(|| format!("cannot remove {}", record.display()))?;
        }
    }
    Ok(())
}

/// The message for a stored copy that cannot be restored.
fn loss(folder: &Folder, entry: &Entry) -> String {
    let change = format!("{} is missing or was changed", folder.copy_of(entry).display());
    format!(
        "{}, and has no backup; give the full command of the tournament again, with its submissions",
        not_the_one(entry, &change)
    )
}

fn not_the_one(entry: &Entry, change: &str) -> String {
    format!("the stored submission of {} is not the one that played: {change}", entry.name())
}

fn archive(folder: &Folder, entry: &Entry) -> PathBuf {
    folder.path(BACKUPS).join(format!("{}.tar.gz", entry.hash()))
}

/// By the checksum that ends a gzip file.
fn is_whole(archive: &Path) -> bool {
    let unpack = |file| io::copy(&mut GzDecoder::new(file), &mut io::sink());
    File::open(archive).and_then(unpack).is_ok_and(|bytes| bytes > 0)
}

fn has_hash(copy: &Path, entry: &Entry) -> bool {
    fingerprint(copy).is_ok_and(|found| found == entry.hash())
}

/// What looking at a copy, or running it, leaves there.
fn is_clutter(name: &str) -> bool {
    is_left_by_a_desktop(name) || is_litter(name)
}

/// Each entry below `top` but clutter, with its path from there.
fn contents(top: &Path) -> impl Iterator<Item = (DirEntry, PathBuf)> {
    let walk = WalkDir::new(top).min_depth(1).sort_by_file_name().into_iter();
    let entries = walk.filter_entry(|entry| !is_clutter(&entry.file_name().to_string_lossy()));
    entries.flatten().filter_map(move |entry| {
        let inside = entry.path().strip_prefix(top).ok()?.to_owned();
        Some((entry, inside))
    })
}

fn pack(copy: &Path) -> io::Result<Vec<u8>> {
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    archive.follow_symlinks(false);
    archive.mode(tar::HeaderMode::Deterministic);
    archive.append_dir_all(".", copy)?;
    archive.into_inner()?.finish()
}

/// Makes a copy in `work` that has the entry's hash.
fn original(folder: &Folder, entry: &Entry, work: &Path) -> Option<PathBuf> {
    let (unpacked, guessed) = (work.join("unpacked"), work.join("guessed"));
    let unpack = |file| tar::Archive::new(GzDecoder::new(file)).unpack(&unpacked);
    if File::open(archive(folder, entry)).and_then(unpack).is_ok() && has_hash(&unpacked, entry) {
        return Some(unpacked);
    }
    guess_run_bits(&folder.copy_of(entry), &guessed, entry).ok()?.then_some(guessed)
}

/// Copies `stored` without its clutter. Says whether some choice of run bits gives the hash.
fn guess_run_bits(stored: &Path, copy: &Path, entry: &Entry) -> io::Result<bool> {
    let (mut files, mut programs) = (Vec::new(), Vec::new());
    fs::create_dir(copy)?;
    for (found, inside) in contents(stored) {
        let (kind, to) = (found.file_type(), copy.join(inside));
        if kind.is_dir() {
            fs::create_dir(to)?;
        } else if kind.is_symlink() {
            symlink(found.path().read_link()?, to)?;
        } else if kind.is_file() {
            fs::copy(found.path(), &to)?;
            let content = fs::read(files.push_mut(to.clone()))?;
            let is_script = to.extension().is_some_and(|ending| ending == "sh" || ending == "bash");
            if is_script || content.starts_with(b"#!") || content.starts_with(b"\x7fELF") {
                programs.push(to);
            }
        }
    }
    if has_hash(copy, entry) {
        return Ok(true);
    }
    // Some file systems and zip programs mark every file as a program.
    files.iter().try_for_each(|file| set_run_bit(file, true))?;
    if has_hash(copy, entry) {
        return Ok(true);
    }
    files.iter().try_for_each(|file| set_run_bit(file, false))?;
    programs.iter().try_for_each(|program| set_run_bit(program, true))?;
    programs.truncate(MOST_GUESSED);
    for without in 0..1 << programs.len() {
        for (bit, program) in programs.iter().enumerate() {
            set_run_bit(program, without >> bit & 1 == 0)?;
        }
        if has_hash(copy, entry) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Names a file that differs. Clutter, run bits, empty folders and lost links do not count.
fn first_change(original: &Path, stored: &Path) -> Option<String> {
    let read = |file: &Path| file.is_file().then(|| fs::read(file).ok()).flatten();
    for (entry, inside) in contents(original) {
        let copy = stored.join(inside);
        let now = read(&copy);
        // A zip turns a link into a copy of its target, or into a file that names the target.
        let target =
            entry.path().read_link().ok().map(|path| path.into_os_string().into_encoded_bytes());
        let is_lost_link = target.is_some() && (now.is_none() || now == target);
        if now != read(entry.path()) && !is_lost_link {
            let change = if now.is_some() { "was changed" } else { "is missing" };
            return Some(format!("{} {change}", copy.display()));
        }
    }
    let is_added = |(entry, inside): &(DirEntry, PathBuf)| {
        !entry.file_type().is_dir() && original.join(inside).symlink_metadata().is_err()
    };
    let (added, _) = contents(stored).find(is_added)?;
    Some(format!("{} was added", added.path().display()))
}
