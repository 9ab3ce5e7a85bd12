//! Where a world comes from and goes to: saves that are whole or absent, and recovery files.

use std::fs;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use ares_files::system::{RealPath, User};
use ares_files::{disk, load};
use ares_wid::generator::Recipe;
use ares_wid::world::{ParsedWorld, World};
use ares_wid::{Problem, limits};
use sha2::{Digest, Sha256};

use super::document::{WorldDocument, renumbered};

const RECOVERY_ENDING: &str = ".recovery";

pub struct EditedFile {
    /// Where a save goes, or the name to suggest for it.
    pub path: PathBuf,
    /// Whether the user chose `path`.
    pub is_named: bool,
    /// The world as it was opened or last saved.
    pub saved: World,
    /// What was at `path` then.
    on_disk: Option<Vec<u8>>,
    document: Option<WorldDocument>,
    /// A file in another format or encoding. It is never written.
    original: Option<PathBuf>,
    /// The recovery file of the work on the screen.
    recovered: Option<PathBuf>,
}

/// Why a save would destroy something.
#[derive(Debug, PartialEq)]
pub enum Clash {
    Original,
    ChangedOnDisk,
    OtherFile,
}

impl EditedFile {
    /// Without a choice, or with a `.toml` file that does not exist yet, the world is blank and
    /// of the `usual` size.
    pub fn open(choice: Option<&Path>, usual: &Recipe) -> Result<(Self, Vec<Problem>), Problem> {
        let path = choice.unwrap_or(Path::new("world.toml"));
        let is_new = !path.exists() && path.extension().is_some_and(|ending| ending == "toml");
        if choice.is_none() || is_new {
            let blank = World::blank(usual.rows, usual.cols).expect("the size is within the limit");
            let file = Self { is_named: choice.is_some(), ..Self::unnamed(path.into(), blank) };
            return Ok((file, Vec::new()));
        }
        let on_disk =
            fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() <= limits::FILE_BYTES);
        let on_disk = on_disk.then(|| fs::read(path).ok()).flatten();
        let loaded = match &on_disk {
            Some(bytes) => ParsedWorld::from_bytes(&path.to_string_lossy(), bytes)?,
            None => load::world(path)?,
        };
        let document = WorldDocument::read(loaded.text(), &loaded.world);
        let lossy = loaded.undecoded_comment().filter(|_| document.is_some()).map(|line| {
            let cause = format!(
                "line {line} is not UTF-8, so your changes go into a copy; to change this file, \
                 first save it as UTF-8 in a text editor"
            );
            Problem::new(path.display(), cause)
        });
        let ParsedWorld { world, warnings, .. } = loaded;
        let can_be_written = document.is_some() && on_disk.is_some() && lossy.is_none();
        let warnings = lossy.into_iter().chain(warnings).collect();
        let mut file = Self { document, ..Self::unnamed(path.with_extension("toml"), world) };
        if can_be_written {
            (file.path, file.is_named, file.on_disk) = (path.into(), true, on_disk);
        } else {
            file.original = path.real_path().ok();
        }
        if file.document.is_none() && renumbered(file.saved.clone()) != file.saved {
            file.document = WorldDocument::read(&file.saved.to_toml(), &file.saved);
        }
        Ok((file, warnings))
    }

    fn unnamed(path: PathBuf, saved: World) -> Self {
        Self {
            path,
            is_named: false,
            saved,
            on_disk: None,
            document: None,
            original: None,
            recovered: None,
        }
    }

    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn clash(&self, path: &Path) -> Option<Clash> {
        let target = path.real_path().ok()?;
        if self.original.as_ref() == Some(&target) {
            Some(Clash::Original)
        } else if !self.is_named || !self.path.real_path().is_ok_and(|own| own == target) {
            Some(Clash::OtherFile)
        } else {
            (fs::read(path).ok() != self.on_disk).then_some(Clash::ChangedOnDisk)
        }
    }

    pub fn save(&mut self, path: &Path, world: &World) -> anyhow::Result<()> {
        if fs::metadata(path).is_ok_and(|old| !old.is_file() || old.permissions().readonly()) {
            let refusal = io::Error::other("it is read-only, or not a plain file");
            return Err(disk::unwritable(path, refusal));
        }
        let text = self.text(world);
        disk::write(path, &text)?;
        self.path = path.into();
        self.is_named = true;
        self.saved = world.clone();
        self.on_disk = Some(text.into_bytes());
        self.drop_recovery();
        Ok(())
    }

    fn text(&self, world: &World) -> String {
        match &self.document {
            Some(document) => document.revised(world),
            None => renumbered(world.clone()).to_toml(),
        }
    }

    /// Leaves one recovery file, or none if `world` is saved, and returns it. It lies beside the
    /// world if it can.
    pub fn keep(&mut self, world: &World) -> anyhow::Result<Option<PathBuf>> {
        let [_, temporary] = self.recovery_places();
        // Others can list the temporary folder, and the world may be a hidden one.
        self.keep_beside(world).or_else(|_| self.keep_at(temporary, disk::write_private, world))?;
        Ok(self.recovered.clone())
    }

    /// As [`Self::keep`], but it writes in no other folder than the world's.
    pub fn keep_beside(&mut self, world: &World) -> anyhow::Result<()> {
        let [beside, _] = self.recovery_places();
        self.keep_at(beside, |path, text| disk::write(path, text), world)
    }

    /// Each recovery file has a name of its own, so that two builders never overwrite each other's.
    fn keep_at(
        &mut self,
        (folder, start): (PathBuf, String),
        write: fn(&Path, &[u8]) -> anyhow::Result<()>,
        world: &World,
    ) -> anyhow::Result<()> {
        if *world == self.saved {
            self.drop_recovery();
            return Ok(());
        }
        // The fault that stopped the builder may lie in the document.
        let text = catch_unwind(AssertUnwindSafe(|| self.text(world)));
        let (stamp, unique) = (self.stamp(), ares_files::fresh_seed());
        let path = folder.join(format!("{start}{stamp}{unique:x}{RECOVERY_ENDING}"));
        write(&path, text.unwrap_or_else(|_| world.to_toml()).as_bytes())?;
        self.drop_recovery();
        self.recovered = Some(path);
        Ok(())
    }

    /// Part of a recovery file's name. It tells which content of the world's file the work began from.
    fn stamp(&self) -> String {
        format!("{:.12x}-", Sha256::digest(self.on_disk.as_deref().unwrap_or_default()))
    }

    /// Each folder that may hold a recovery file, and how its name starts there. The temporary
    /// folder is for when the world's own is full. There, a hash tells worlds of one name apart.
    fn recovery_places(&self) -> [(PathBuf, String); 2] {
        let (beside, name) = (folder(&self.path), self.name());
        let real = beside.real_path().or_else(|_| std::path::absolute(beside));
        let place = real.unwrap_or_default().join(&name);
        let hash = Sha256::digest(place.as_os_str().as_encoded_bytes());
        [(beside.into(), format!(".{name}.")), (std::env::temp_dir(), format!("ares-{hash:.16x}."))]
    }

    /// The newest recovery file of this world.
    pub fn find_recovery(&self) -> Option<PathBuf> {
        let [beside, temporary] = self.recovery_places().map(|(at, start)| recoveries(&at, &start));
        let owner = |path: &Path| path.symlink_metadata().ok().map(|file| User::owner_of(&file));
        let is_own = |path: &PathBuf| owner(path) == Some(User::this_one());
        let found = beside.into_iter().chain(temporary.into_iter().filter(is_own));
        found.max_by_key(|path| modified(path))
    }

    /// As [`Self::find_recovery`], but it looks in no other folder than the world's.
    pub fn find_recovery_beside(&self) -> Option<PathBuf> {
        let [(beside, start), _] = self.recovery_places();
        recoveries(&beside, &start).into_iter().max_by_key(|path| modified(path))
    }

    /// The recovery file stays until its work is saved or given up.
    pub fn recover(&mut self, recovery: &Path) -> Result<World, Problem> {
        let loaded = load::world(recovery)?;
        self.document = WorldDocument::read(loaded.text(), &loaded.world);
        let middle = recovery.file_stem().and_then(|stem| Path::new(stem).extension());
        let middle = middle.unwrap_or_default().to_string_lossy();
        let began_elsewhere = middle.contains('-') && !middle.starts_with(&self.stamp());
        if began_elsewhere || modified(&self.path) > modified(recovery) {
            self.on_disk = None;
        }
        self.recovered = Some(recovery.into());
        Ok(loaded.world)
    }

    pub fn drop_recovery(&mut self) {
        // A file that cannot be removed is only offered again.
        let _ = self.recovered.take().map(fs::remove_file);
    }
}

/// The worlds in `folder` that have a recovery file beside them, each with the time of that file.
pub fn unsaved_worlds(folder: &Path) -> Vec<(Option<std::time::SystemTime>, PathBuf)> {
    let world = |(recovery, start): (PathBuf, String)| {
        Some((modified(&recovery), folder.join(start.strip_prefix('.')?.strip_suffix('.')?)))
    };
    all_recoveries(folder).filter_map(world).collect()
}

fn recoveries(folder: &Path, start: &str) -> Vec<PathBuf> {
    all_recoveries(folder).filter(|(_, own)| own == start).map(|(path, _)| path).collect()
}

/// Each comes with the start of its name, which tells its world. A link is no recovery file.
fn all_recoveries(folder: &Path) -> impl Iterator<Item = (PathBuf, String)> {
    fs::read_dir(folder).into_iter().flatten().flatten().filter_map(|entry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        let (start, _) = name.strip_suffix(RECOVERY_ENDING)?.rsplit_once('.')?;
        entry.file_type().ok()?.is_file().then(|| (entry.path(), format!("{start}.")))
    })
}

fn modified(path: &Path) -> Option<std::time::SystemTime> {
    fs::metadata(path).and_then(|file| file.modified()).ok()
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
