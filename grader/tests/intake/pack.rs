//! Packs files as students and course systems do, and takes them in.

use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use ares_grader::hash::fingerprint;
use ares_grader::intake::{Hints, gather, gather_one};
use ares_grader::submission::Submission;
use flate2::Compression;
use flate2::write::GzEncoder;
use tempfile::TempDir;
use walkdir::WalkDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

pub type Files = Vec<(String, Vec<u8>)>;

#[macro_export]
macro_rules! files {
    ($($name:expr => $content:expr),* $(,)?) => {
        vec![$(($name.to_string(), AsRef::<[u8]>::as_ref(&$content).to_vec())),*]
    };
}

pub fn under(prefix: &str, files: &Files) -> Files {
    files.iter().map(|(name, content)| (format!("{prefix}{name}"), content.clone())).collect()
}

/// A content of `-> TARGET` makes a link.
pub fn zip(files: &Files) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_level(Some(1));
    for (name, content) in files {
        if let Some(target) = content.strip_prefix(b"-> ") {
            zip.add_symlink(name, str::from_utf8(target).unwrap(), SimpleFileOptions::default())
                .unwrap();
        } else {
            zip.start_file(name, options).unwrap();
            zip.write_all(content).unwrap();
        }
    }
    zip.finish().unwrap().into_inner()
}

/// Every file has every permission.
pub fn tar_gz(files: &Files) -> Vec<u8> {
    let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    for (name, content) in files {
        let mut header = tar::Header::new_gnu();
        // The crate's own way of naming would refuse the names that matter here.
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_mode(0o7777);
        let link = content.strip_prefix(b"-> ");
        if let Some(target) = link {
            header.set_entry_type(tar::EntryType::Symlink);
            header.set_link_name_literal(target).unwrap();
        }
        let content = if link.is_some() { &[][..] } else { content };
        header.set_size(content.len() as u64);
        header.set_cksum();
        tar.append(&header, content).unwrap();
    }
    tar.into_inner().unwrap().finish().unwrap()
}

pub fn listing(folder: &Path) -> Vec<String> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().map(Result::unwrap);
    let files = entries.filter(|entry| !entry.file_type().is_dir());
    files.map(|file| file.path().strip_prefix(folder).unwrap().display().to_string()).collect()
}

pub struct Desk(TempDir);

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    pub fn put(&self, files: &Files) {
        for (name, content) in files {
            fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
            fs::write(self.path(name), content).unwrap();
        }
    }

    pub fn try_gather(&self, source: &str) -> anyhow::Result<Vec<Submission>> {
        gather(
            &self.path(source),
            &|_| Hints::default(),
            &self.path("out/store"),
            &self.path("out/work"),
        )
    }

    /// Also checks what holds for every class.
    pub fn gather(&self, source: &str) -> Vec<Submission> {
        let class = self.try_gather(source).unwrap();
        assert!(class.is_sorted_by(|a, b| a.name < b.name));
        assert_eq!(fs::read_dir(self.path("out/work")).unwrap().count(), 0);
        for team in &class {
            assert!(!format!("{team:?}").contains(self.0.path().to_str().unwrap()), "{team:?}");
            if let Ok(hash) = &team.hash {
                assert_eq!(&fingerprint(&self.copy(team)).unwrap(), hash);
            }
        }
        class
    }

    pub fn zipped(&self, download: &Files) -> Vec<Submission> {
        self.put(&files!["download.zip" => zip(download)]);
        self.gather("download.zip")
    }

    /// The team that hands in `files`, beside one that it must not disturb.
    pub fn team(&self, files: &Files) -> Submission {
        let mut class = self.zipped(&[under("a/", files), files!["z/agent.py" => "z"]].concat());
        assert_eq!(names(&class), ["a", "z"]);
        assert_eq!(listing(&self.copy(&class[1])), ["agent.py"]);
        class.remove(0)
    }

    pub fn one(&self, source: &str) -> Submission {
        gather_one(
            &self.path(source),
            Hints::default(),
            &self.path("out/store"),
            &self.path("out/work"),
        )
        .unwrap()
    }

    pub fn copy(&self, team: &Submission) -> PathBuf {
        self.path("out/store").join(team.hash.as_ref().unwrap())
    }
}

pub fn names(class: &[Submission]) -> Vec<&str> {
    class.iter().map(|team| team.name.as_str()).collect()
}
