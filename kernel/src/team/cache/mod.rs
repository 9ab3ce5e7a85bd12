//! Keeps builds, so that an unchanged team is built only once.
//!
//! ```text
//! KEY-RANDOM/lock      Whoever uses the entry holds a shared lock. Its time is that of the last use.
//! KEY-RANDOM/record    Written last, by the kernel: the key, and a checksum of the build.
//! KEY-RANDOM/build/    All that the build may write, and never moved, since programs note their paths.
//! ```
//!
//! A team reaches only its own entry, so it can change nothing that is kept under another key.
//! Any trouble here costs a build in a temporary folder, and never a game.

mod key;
mod tools;

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::{Duration, SystemTime};

use ares_files::system::{self, RealPath, User};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;
use walkdir::WalkDir;

pub use key::Key;

use crate::disk::entries;
use crate::limits::MIB;
use crate::system::Conventions;

const DEFAULT_MB: u64 = 1024;
const MOST_ENTRIES: usize = 200;
/// With less room than this, a disk takes no new entry.
const LEAST_FREE_BYTES: u128 = 256 * MIB as u128;
/// A new entry has its lock within this time.
const SETTING_UP: Duration = Duration::from_secs(60);
/// A file system rounds each file up to whole blocks.
const BLOCK_BYTES: u64 = 4096;

const LOCK: &str = "lock";
const RECORD: &str = "record";
const BUILD: &str = "build";

pub struct Cache {
    root: &'static Path,
    most_bytes: u64,
}

/// No other process removes an entry while this is held.
#[derive(Debug)]
pub struct Entry {
    folder: PathBuf,
    _lock: File,
    /// Removes an entry that was not kept.
    unkept: Option<TempDir>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Record {
    key: String,
    bytes: u64,
    checksum: u32,
}

/// The real path of the folder of kept builds, which may not exist yet.
pub fn root() -> Option<&'static Path> {
    static ROOT: OnceLock<Option<PathBuf>> = OnceLock::new();
    let find = || {
        let chosen = std::env::var_os("ARES_CACHE").filter(|it| !it.is_empty()).map(PathBuf::from);
        chosen.iter().for_each(|folder| drop(fs::create_dir_all(folder)));
        let parent = chosen.or_else(system::lasting_temporary_folder)?.real_path().ok()?;
        Some(parent.join(format!("ares-builds-{}", User::this_one())))
    };
    ROOT.get_or_init(find).as_deref()
}

fn is_own_folder(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|it| it.is_dir() && User::owner_of(&it) == User::this_one())
}

impl Cache {
    /// `None` where the user wants none, or where another user could change it.
    pub fn open() -> Option<Self> {
        let megabytes = std::env::var("ARES_CACHE_MB").ok().and_then(|it| it.trim().parse().ok());
        let most_bytes = megabytes.unwrap_or(DEFAULT_MB).saturating_mul(MIB);
        let root = root().filter(|_| most_bytes > 0)?;
        root.parent().filter(|parent| is_own_folder(parent) || system::is_shared(parent))?;
        if fs::create_dir(root).is_ok() {
            system::make_folder_private(root).ok()?;
        }
        is_own_folder(root).then_some(Self { root, most_bytes })
    }

    /// The build of this key, if it is just as it was left. A changed one is removed.
    pub fn find(&self, key: &Key) -> Option<Entry> {
        let start = key.folder_prefix();
        let is_named = |it: &PathBuf| {
            it.file_name().is_some_and(|it| it.to_string_lossy().starts_with(&start))
        };
        entries(self.root).filter(is_named).filter(|it| is_own_folder(it)).find_map(|folder| {
            let lock = File::options().read(true).write(true).open(folder.join(LOCK)).ok()?;
            lock.try_lock_shared().ok()?;
            let stored = Record::read(&folder)?;
            if Record::of(key, &folder).is_ok_and(|now| now == stored) {
                let _ = lock.set_modified(SystemTime::now());
                return Some(Entry { folder, _lock: lock, unkept: None });
            }
            drop(lock);
            remove_if_unused(&folder);
            None
        })
    }

    /// An empty entry to build in.
    pub fn begin(&self, key: &Key) -> Option<Entry> {
        system::make_folder_private(self.root).ok()?;
        if !self.has_room() {
            self.trim(0);
            return None;
        }
        let made =
            system::private_folders().prefix(&key.folder_prefix()).tempdir_in(self.root).ok()?;
        let folder = made.path().to_owned();
        let lock = File::create_new(folder.join(LOCK)).ok()?;
        lock.try_lock_shared().ok()?;
        fs::create_dir(folder.join(BUILD)).ok()?;
        allows_programs(&folder).then_some(Entry { folder, _lock: lock, unkept: Some(made) })
    }

    pub fn has_room(&self) -> bool {
        system::free_bytes(self.root).is_ok_and(|free| free >= LEAST_FREE_BYTES)
    }

    /// Lets later runs find `entry`, if it fits.
    pub fn keep(&self, entry: &mut Entry, key: &Key) -> io::Result<()> {
        let record = Record::of(key, &entry.folder)?;
        if let Some(rest) = self.most_bytes.checked_sub(record.bytes) {
            self.trim(rest);
            // A record that is cut short is no JSON, so nobody takes it.
            fs::write(entry.folder.join(RECORD), serde_json::to_vec(&record)?)?;
            let _ = entry.unkept.take().map(TempDir::keep);
        }
        Ok(())
    }

    /// Leaves the entries that were used last, and removes what interrupted builds have left.
    fn trim(&self, most_bytes: u64) {
        let changed = |path: &Path| path.symlink_metadata().and_then(|it| it.modified()).ok();
        let mut all = Vec::from_iter(entries(self.root).filter(|it| is_own_folder(it)));
        all.sort_by_cached_key(|folder| Reverse(changed(&folder.join(LOCK))));
        let (mut bytes, mut count) = (0_u64, 0);
        for folder in all {
            let is_surplus = match Record::read(&folder) {
                Some(record) => {
                    (bytes, count) = (bytes.saturating_add(record.bytes), count + 1);
                    bytes > most_bytes || count >= MOST_ENTRIES
                }
                None => changed(&folder).and_then(|it| it.elapsed().ok()) > Some(SETTING_UP),
            };
            if is_surplus {
                remove_if_unused(&folder);
            }
        }
    }
}

fn remove_if_unused(folder: &Path) {
    let lock = File::options().create(true).write(true).truncate(false).open(folder.join(LOCK));
    // On a full disk, an entry without its lock can still be removed.
    if lock.as_ref().map_or(true, |lock| lock.try_lock().is_ok()) {
        let _ = fs::remove_file(folder.join(RECORD));
        let _ = fs::remove_dir_all(folder);
    }
}

/// Careful administrators mount shared folders so that no program can start from them.
fn allows_programs(entry: &Path) -> bool {
    let trial = entry.join(LOCK);
    Conventions::HERE.has_program_endings()
        || (system::set_run_bit(&trial, true).is_ok() && which::which(trial).is_ok())
}

impl Entry {
    pub fn build_dir(&self) -> PathBuf {
        self.folder.join(BUILD)
    }
}

impl Record {
    fn read(entry: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(entry.join(RECORD)).ok()?).ok()
    }

    /// The checksum finds damage. Whoever could change a build on purpose could change its record
    /// too, so a slower hash would add nothing.
    fn of(key: &Key, entry: &Path) -> io::Result<Self> {
        let (mut checksum, mut bytes) = (crc32fast::Hasher::new(), 0);
        let mut buffer = vec![0; 1 << 16];
        for found in WalkDir::new(entry.join(BUILD)).follow_root_links(false).sort_by_file_name() {
            let found = found?;
            let (path, facts) = (found.path(), found.metadata()?);
            checksum.update(path.as_os_str().as_encoded_bytes());
            checksum.update(&[0, facts.is_dir().into(), system::has_run_bit(&facts).into()]);
            bytes += facts.len().max(1).next_multiple_of(BLOCK_BYTES);
            if facts.is_symlink() {
                checksum.update(path.read_link()?.as_os_str().as_encoded_bytes());
            } else if facts.is_file() {
                let mut file = File::open(path)?;
                while let count @ 1.. = file.read(&mut buffer)? {
                    checksum.update(&buffer[..count]);
                }
            }
        }
        Ok(Self { key: key.to_string(), bytes, checksum: checksum.finalize() })
    }
}
