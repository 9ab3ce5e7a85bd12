//! Measures a scratch folder on disk, which its agent may be changing meanwhile.

use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use nix::NixPath;
use nix::dir::Dir;
use nix::errno::Errno;
use nix::fcntl::{AT_FDCWD, AtFlags, OFlag};
use nix::sys::stat::{FchmodatFlags, Mode, SFlag, fchmodat, fstatat};
use nix::unistd::Pid;

use super::os;
use crate::limits::Resources;

/// Each level holds one of the kernel's descriptors.
const DEEPEST: usize = 100;
const UNREADABLE: &str =
    "kept a part of its scratch folder unreadable, so that it cannot be measured";

/// Says which limit is passed by `folder`, with the files that `members` hold open after deleting them.
pub fn check(folder: &Path, members: &[Pid], most: Resources) -> Result<(), String> {
    let mut tally = Tally { bytes: 0, files: 0, most };
    tally.visit(AT_FDCWD, folder, 0)?;
    let mut deleted = members.iter().flat_map(|&pid| os::deleted_files(pid));
    deleted.try_for_each(|file| tally.add(file.blocks()))
}

struct Tally {
    bytes: u64,
    files: u64,
    most: Resources,
}

impl Tally {
    fn add(&mut self, blocks: u64) -> Result<(), String> {
        self.bytes += blocks * 512;
        self.files += 1;
        self.most.scratch_excess(self.bytes, self.files).map_or(Ok(()), Err)
    }

    /// Goes by descriptors, so that a link swapped in for a folder cannot lead it outside.
    fn visit(
        &mut self,
        parent: BorrowedFd<'_>,
        name: &(impl NixPath + ?Sized),
        depth: usize,
    ) -> Result<(), String> {
        let Some(found) = seen(fstatat(parent, name, AtFlags::AT_SYMLINK_NOFOLLOW))? else {
            return Ok(());
        };
        self.add(found.st_blocks as u64)?;
        if SFlag::from_bits_truncate(found.st_mode) & SFlag::S_IFMT != SFlag::S_IFDIR {
            return Ok(());
        }
        if depth > DEEPEST {
            return Err(format!(
                "nested folders in its scratch folder past the limit of {DEEPEST} levels"
            ));
        }
        // An unreadable folder could hide anything. The agent's user is ours, so we may open it up.
        if found.st_mode & 0o500 != 0o500 {
            let _ = fchmodat(parent, name, Mode::S_IRWXU, FchmodatFlags::NoFollowSymlink);
        }
        let flags = OFlag::O_DIRECTORY | OFlag::O_NOFOLLOW | OFlag::O_CLOEXEC;
        let Some(mut folder) = seen(Dir::openat(parent, name, flags, Mode::empty()))? else {
            return Ok(());
        };
        let names = folder.iter().map_while(Result::ok).map(|entry| entry.file_name().to_owned());
        let names = names.filter(|name| !matches!(name.to_bytes(), b"." | b".."));
        let names: Vec<_> = names.take(self.most.scratch_files as usize).collect();
        names.iter().try_for_each(|name| self.visit(folder.as_fd(), name.as_c_str(), depth + 1))
    }
}

/// What has gone or changed since it was listed is left to the next check.
fn seen<T>(looked: nix::Result<T>) -> Result<Option<T>, String> {
    match looked {
        Err(Errno::EACCES) => Err(UNREADABLE.to_owned()),
        looked => Ok(looked.ok()),
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    const MOST: Resources = Resources { scratch_files: 200, ..Resources::BUILD };

    #[test]
    fn a_shut_folder_counts_for_what_it_holds() {
        // Root could read it as it is. This holds for the test's thread alone.
        caps::clear(None, caps::CapSet::Effective).unwrap();
        for (mode, files) in
            [0o000, 0o300, 0o600].into_iter().flat_map(|mode| [(mode, 198), (mode, 199)])
        {
            let scratch = tempfile::tempdir().unwrap();
            let shut = scratch.path().join("shut");
            fs::create_dir(&shut).unwrap();
            (0..files).for_each(|name| fs::write(shut.join(name.to_string()), "").unwrap());
            fs::set_permissions(&shut, Permissions::from_mode(mode)).unwrap();
            let is_full =
                check(scratch.path(), &[], MOST).err().map(|cause| cause.starts_with("filled"));
            assert_eq!(is_full, (files == 199).then_some(true), "{mode:o}");
        }
    }

    #[test]
    fn a_folder_behind_a_link_is_left_alone() {
        let [scratch, outside] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        symlink(&outside, scratch.path().join("link")).unwrap();
        fs::set_permissions(&outside, Permissions::from_mode(0o400)).unwrap();
        assert_eq!(check(scratch.path(), &[], MOST), Ok(()));
        assert_eq!(outside.path().metadata().unwrap().mode() & 0o777, 0o400);
    }

    #[test]
    fn folders_nest_only_so_deep() {
        let scratch = tempfile::tempdir().unwrap();
        let deepest = scratch.path().join("a/".repeat(DEEPEST));
        fs::create_dir_all(&deepest).unwrap();
        assert_eq!(check(scratch.path(), &[], MOST), Ok(()));
        fs::create_dir(deepest.join("a")).unwrap();
        assert!(check(scratch.path(), &[], MOST).unwrap_err().contains("100 levels"));
    }
}
