//! Where everything lies in a course's `server/`.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use ares_files::{disk, system};
use ares_grader::course::{DATABASE, RESULTS, SERVER};
use ares_wid::Problem;

const LOCK: &str = "lock";
const SCRATCH: &str = "scratch";

pub struct State(PathBuf);

impl State {
    /// The state of a server that has run in `course`.
    pub fn existing(course: &Path) -> Result<Self, Problem> {
        let state = Self(course.join(SERVER));
        let cause = format!("no server has run here, since there is no {SERVER}/{DATABASE}");
        if state.database().is_file() {
            Ok(state)
        } else {
            Err(Problem::new(course.display(), cause))
        }
    }

    /// Makes or reopens the folder, for this process alone for as long as the returned file is open.
    pub fn claim(course: &Path) -> Result<(Self, File)> {
        let root = course.join(SERVER);
        fs::create_dir_all(&root).map_err(|error| disk::unwritable(&root, error))?;
        let state = Self(std::path::absolute(&root)?);
        let is_ours = state.database().exists() || state.0.join(LOCK).exists();
        if !is_ours && fs::read_dir(&root)?.next().is_some() {
            let cause =
                "the server keeps its state here, but this folder holds other files; move them";
            bail!(Problem::new(root.display(), cause));
        }
        fs::set_permissions(&root, system::private_folder())
            .with_context(|| format!("cannot keep other users out of {}", root.display()))?;
        let lock = state.lock()?;
        let _ = fs::remove_dir_all(state.0.join(SCRATCH));
        // A course is often kept in git, where no student's data belongs.
        if !root.join(".gitignore").exists() {
            disk::write(&root.join(".gitignore"), "*\n")?;
        }
        Ok((state, lock))
    }

    pub fn lock(&self) -> Result<File> {
        let path = self.0.join(LOCK);
        let lock = File::create(&path).map_err(|error| disk::unwritable(&path, error))?;
        // A server that was just killed may take a moment to let go.
        for _ in 0..30 {
            match lock.try_lock() {
                Ok(()) => return Ok(lock),
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(100)),
                Err(TryLockError::Error(error)) => {
                    bail!("cannot lock {}, to keep a second server out: {error}", path.display())
                }
            }
        }
        bail!("a server is already running in {}; stop it first", self.0.display())
    }

    pub fn root(&self) -> &Path {
        &self.0
    }

    pub fn database(&self) -> PathBuf {
        self.0.join(DATABASE)
    }

    pub fn links(&self) -> PathBuf {
        self.0.join("links.csv")
    }

    pub fn proxy_secret(&self) -> PathBuf {
        self.0.join("proxy-secret")
    }

    pub fn ladders(&self) -> PathBuf {
        self.0.join("ladders")
    }

    /// Holds `worlds/`, `anchors/`, and a folder for each submission.
    pub fn ladder(&self, ladder: i64) -> PathBuf {
        self.ladders().join(ladder.to_string())
    }

    pub fn games(&self, ladder: i64, submission: i64) -> PathBuf {
        self.ladder(ladder).join(submission.to_string())
    }

    pub fn feedback(&self, ladder: i64, submission: i64) -> PathBuf {
        self.games(ladder, submission).join("feedback.html")
    }

    /// The submissions of the final, as `ares tournament` takes them.
    pub fn hand_ins(&self) -> PathBuf {
        self.0.join("hand-ins")
    }

    pub fn results(&self) -> PathBuf {
        self.0.join(RESULTS)
    }

    /// The next start clears what a killed server left.
    pub fn scratch(&self) -> Result<tempfile::TempDir> {
        let parent = self.0.join(SCRATCH);
        let made = fs::create_dir_all(&parent).and_then(|()| tempfile::tempdir_in(&parent));
        made.with_context(|| format!("cannot write in {}", parent.display()))
    }

    pub fn free_mib(&self) -> u128 {
        system::free_bytes(&self.0).unwrap_or(0) >> 20
    }
}
