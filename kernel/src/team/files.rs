//! A team's files, with the text of each source and script.

use std::fs;
use std::io::Read;
use std::path::{MAIN_SEPARATOR, Path};

use encoding_rs::{UTF_8, WINDOWS_1252};
use walkdir::{DirEntry, WalkDir};

/// Twice what a submission may have. The rest of a larger folder is not looked at.
const MOST_NAMES: usize = 20_000;
const MOST_TEXT_BYTES: u64 = 4 << 20;

pub const CPP: [&str; 5] = ["cpp", "cc", "cxx", "c++", "cp"];
pub const HEADERS: [&str; 8] = ["h", "hpp", "hh", "hxx", "h++", "inl", "ipp", "tpp"];
pub const JAVASCRIPT: [&str; 3] = ["js", "mjs", "cjs"];
const OTHER_SOURCES: [&str; 6] = ["py", "java", "c", "rs", "sh", "bash"];
/// The files that say how a project is built, in lower case.
const PROJECT_FILES: [&str; 8] = [
    "makefile",
    "cargo.toml",
    "package.json",
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
    "project.properties",
    "manifest.mf",
];
/// Folders of tests, and of what a compiler or an IDE wrote.
const SIDE_FOLDERS: [&str; 8] =
    ["test", "tests", "target", "build", "out", "bin", "dist", "CMakeFiles"];

#[derive(Clone)]
pub struct File {
    /// From the team's folder, with `/`, as the team's own code spells it.
    pub path: String,
    /// The same, as it is on the disk.
    pub stored_path: String,
    pub is_executable: bool,
    /// Both are empty unless it is a source, a script or a project file.
    pub bytes: Vec<u8>,
    pub text: String,
}

/// The files of the team in a folder, or of one program and the sources beside it.
pub fn list(team: &Path) -> Vec<File> {
    let folder = if team.is_dir() { team } else { team.parent().unwrap_or(team) };
    let is_own = |entry: &DirEntry| {
        !is_foreign(entry)
            && (folder == team || entry.depth() > 1 || belongs_with(entry.path(), team))
    };
    let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    let entries = walk.filter_entry(is_own).flatten().take(MOST_NAMES);
    entries.filter_map(|entry| File::read(folder, entry.path())).collect()
}

/// Hidden files and installed packages are no part of a team's own code.
fn is_foreign(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let has = |sign: &&str| entry.path().join(sign).exists();
    name.starts_with('.')
        || (entry.file_type().is_dir()
            && (matches!(&*name, "node_modules" | "__pycache__" | "__MACOSX")
                || (name == "target" && entry.depth() == 1)
                || ["pyvenv.cfg", "conda-meta", "CMakeCache.txt"].iter().any(has)))
}

/// Whether `path`, which lies beside the program `file`, is part of it.
pub fn belongs_with(path: &Path, file: &Path) -> bool {
    let (own, other) = (ending(&file.to_string_lossy()), ending(&path.to_string_lossy()));
    let are_both = |endings: &[&str]| endings.contains(&&*own) && endings.contains(&&*other);
    path == file
        || (own == other && (is_source_ending(&own) || own == "jar"))
        || are_both(&JAVASCRIPT)
        || are_both(&CPP)
        || ((own == "c" || CPP.contains(&&*own)) && HEADERS.contains(&&*other))
        || (own == "py" && path.join("__init__.py").is_file())
}

pub fn name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// In lower case.
pub fn ending(path: &str) -> String {
    name(path).rsplit_once('.').map_or(String::new(), |(_, ending)| ending.to_ascii_lowercase())
}

pub fn is_source_ending(ending: &str) -> bool {
    [&CPP[..], &HEADERS, &JAVASCRIPT, &OTHER_SOURCES].iter().any(|list| list.contains(&ending))
}

/// UTF-8, or what a byte order mark says, or else what Western Windows calls ANSI.
pub fn decode(bytes: &[u8]) -> String {
    let encoding = if str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 };
    encoding.decode(bytes).0.into_owned()
}

fn is_script(file: &Path) -> bool {
    let mut start = Vec::new();
    let read = fs::File::open(file).and_then(|file| file.take(6).read_to_end(&mut start));
    read.is_ok() && UTF_8.decode(&start).0.starts_with("#!")
}

/// One word for `sh`.
pub fn quoted(word: &str) -> String {
    // Only a NUL cannot be quoted, and no path holds one.
    shlex::try_quote(word).unwrap_or_default().into_owned()
}

impl File {
    fn read(folder: &Path, place: &Path) -> Option<Self> {
        let facts = place.metadata().ok().filter(fs::Metadata::is_file)?;
        let path = place.strip_prefix(folder).ok()?.to_str()?.replace(MAIN_SEPARATOR, "/");
        let is_executable = ares_files::system::has_run_bit(&facts);
        let plain = name(&path).to_ascii_lowercase();
        let plain = plain.strip_suffix(".txt").unwrap_or(&plain);
        let is_text = is_source_ending(&ending(plain)) || PROJECT_FILES.contains(&plain);
        let mut bytes = match (is_text || is_script(place)) && facts.len() <= MOST_TEXT_BYTES {
            true => fs::read(place).unwrap_or_default(),
            false => Vec::new(),
        };
        let mut text = decode(&bytes);
        if text.contains('\0') {
            bytes.clear();
            text.clear();
        }
        Some(Self { stored_path: path.clone(), path, is_executable, bytes, text })
    }

    pub fn name(&self) -> &str {
        name(&self.path)
    }

    pub fn stem(&self) -> &str {
        self.name().rsplit_once('.').map_or(self.name(), |(stem, _)| stem)
    }

    /// Empty at the top.
    pub fn folder(&self) -> &str {
        self.path.rsplit_once('/').map_or("", |(folder, _)| folder)
    }

    pub fn has_ending(&self, endings: &[&str]) -> bool {
        endings.contains(&&*ending(&self.path))
    }

    pub fn is_project_file(&self) -> bool {
        PROJECT_FILES.contains(&&*self.name().to_ascii_lowercase())
    }

    /// Whether it lies among tests or among what a tool wrote.
    pub fn is_aside(&self) -> bool {
        self.folder().split('/').any(|folder| SIDE_FOLDERS.contains(&folder))
    }

    /// As a word for `sh` that no program takes for an option.
    pub fn argument(&self) -> String {
        quoted(&format!("./{}", self.path))
    }

    /// The pattern, such as `src/*.java`, for it and the files of its ending beside it.
    pub fn pattern(&self) -> String {
        format!("{}/*.{}", self.folder(), ending(&self.path)).trim_start_matches('/').to_owned()
    }

    /// How many of its first folders it shares with `other`.
    pub fn nearness(&self, other: &Self) -> usize {
        let (own, others) = (self.folder().split('/'), other.folder().split('/'));
        own.zip(others).take_while(|(own, other)| own == other).count()
    }
}
