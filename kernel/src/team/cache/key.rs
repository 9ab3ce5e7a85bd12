//! Names a build by all that decides what it makes.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::{fmt, io};

use ares_files::system::{RealPath, has_run_bit};
use sha2::{Digest, Sha256};
use walkdir::DirEntry;

use super::tools;
use crate::limits::MIB;
use crate::process::{library_paths, real_paths, variables_for_build};
use crate::{Confinement, Machine, Team, program, stamps};

/// A team or its libraries may be too large to look through on every run. It is then not kept.
const MOST_NAMES: usize = 50_000;
const MOST_TEAM_BYTES: u64 = 256 * MIB;
/// Parts of the names of the variables that steer a build. Others change with each terminal.
const STEERING: [&str; 15] = [
    "PATH", "HOME", "FLAGS", "OPTIONS", "PREFIX", "ENV", "LIB", "INCLUDE", "CC", "CXX", "CARGO",
    "RUST", "JAVA", "PYTHON", "NODE",
];

#[derive(PartialEq, Eq)]
pub struct Key([u8; 32]);

struct KeyMaker {
    hash: Sha256,
    hidden: Vec<PathBuf>,
    names: usize,
}

impl Key {
    /// `own` are the entries of the team that its build gets.
    pub fn of(team: &Team, own: &[PathBuf], confinement: &Confinement) -> io::Result<Self> {
        let mut hidden = real_paths(&confinement.hidden);
        hidden.retain(|path| !team.is_at(path));
        hidden.extend(super::root().map(Path::to_owned));
        let mut maker = KeyMaker { hash: Sha256::new(), hidden, names: 0 };

        maker.add(team.build.as_deref().unwrap_or_default());
        maker.add(format!("{:?}", Machine::this_one().map_err(io::Error::other)?));
        // Another release may mend the team's files in another way.
        maker.add_stamp(&program::running()?);
        for (name, value) in variables_for_build(team) {
            let capitals = name.to_string_lossy().to_uppercase();
            if STEERING.iter().any(|part| capitals.contains(part)) {
                maker.add(name.as_encoded_bytes());
                maker.add(value.as_encoded_bytes());
            }
        }
        tools::files(team).iter().for_each(|file| maker.add_stamp(file));
        for library in
            confinement.readable().iter().chain(&team.environment).chain(&library_paths())
        {
            maker.add_library(library)?;
        }
        maker.add_team(team.folder().unwrap_or(Path::new("")), own)?;
        Ok(Self(maker.hash.finalize().into()))
    }

    /// Short, because Windows limits the length of a path. The record has the whole key.
    pub fn folder_prefix(&self) -> String {
        format!("{}-", hex::encode(&self.0[..6]))
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&hex::encode(self.0))
    }
}

impl KeyMaker {
    /// With its length, so that no two lists of parts give the same bytes.
    fn add(&mut self, part: impl AsRef<[u8]>) {
        self.hash.update((part.as_ref().len() as u64).to_le_bytes());
        self.hash.update(part);
    }

    /// A file of the machine's is known by its place, size and time, which spares reading or starting it.
    fn add_stamp(&mut self, path: &Path) {
        self.add(format!("{path:?} {:?}", stamps::of(path)));
    }

    fn walk(&mut self, top: &Path, enters: fn(&DirEntry) -> bool) -> io::Result<Vec<DirEntry>> {
        let shown = stamps::walk(top, &self.hidden, enters);
        let found = shown.take(MOST_NAMES + 1 - self.names).collect::<Result<Vec<_>, _>>()?;
        self.names += found.len();
        if self.names > MOST_NAMES { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(found) }
    }

    fn add_library(&mut self, top: &Path) -> io::Result<()> {
        let Ok(top) = top.real_path() else { return Ok(()) };
        // The names in `site-packages` hold the versions of Python's packages.
        let counts = |it: &DirEntry| {
            let is_in_a_package =
                it.path().ancestors().nth(2).is_some_and(|it| it.ends_with("site-packages"));
            !is_in_a_package && it.file_name() != "__pycache__"
        };
        for found in self.walk(&top, counts)? {
            match found.file_type().is_dir() {
                true => self.add(found.path().as_os_str().as_encoded_bytes()),
                false => self.add_stamp(found.path()),
            }
        }
        Ok(())
    }

    fn add_team(&mut self, folder: &Path, own: &[PathBuf]) -> io::Result<()> {
        let (mut own, mut bytes) = (own.to_vec(), 0);
        own.sort();
        for top in own {
            for found in self.walk(&top, |_| true)? {
                let (path, facts) = (found.path(), found.metadata()?);
                self.add(path.strip_prefix(folder).unwrap_or(path).as_os_str().as_encoded_bytes());
                self.add([facts.is_dir(), facts.is_file(), has_run_bit(&facts)].map(u8::from));
                if facts.is_symlink() {
                    self.add(path.read_link()?.as_os_str().as_encoded_bytes());
                    if path.real_path().is_ok_and(|real| !real.starts_with(folder)) {
                        self.add_library(path)?;
                    }
                } else if facts.is_file() {
                    bytes += facts.len();
                    if bytes > MOST_TEAM_BYTES {
                        return Err(io::ErrorKind::FileTooLarge.into());
                    }
                    let mut content = Sha256::new();
                    io::copy(&mut File::open(path)?, &mut content)?;
                    self.add(content.finalize());
                }
            }
        }
        Ok(())
    }
}
