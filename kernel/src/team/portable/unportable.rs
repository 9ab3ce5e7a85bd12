//! Finds what works on a team's own computer, and would break on Linux or be corrected there.

use std::path::Path;

use super::names::Names;
use crate::Manifest;
use crate::failure::pattern;
use crate::team::files::File;

/// A line near one of these may well ask which system it is on.
const GUARDS: [&str; 8] = [
    "_WIN32",
    "_WIN64",
    "_MSC_VER",
    "platform",
    "os.name",
    "cfg(",
    "ImportError",
    "ModuleNotFound",
];
/// The endings of libraries that were compiled for one system.
const FOREIGN_LIBRARIES: [&str; 3] = ["dll", "pyd", "dylib"];

/// Each `place` is a file, with a line where it has one.
#[derive(Debug, PartialEq, Eq)]
pub enum Unportable {
    /// ARES corrects this one.
    Misspelt {
        place: String,
        written: String,
        right: String,
    },
    /// ARES corrects this one too: the code looks for the file under another name.
    Misnamed {
        stored: String,
        wanted: String,
    },
    /// In a path that the program puts together, which ARES cannot correct.
    MisspeltPart {
        place: String,
        written: String,
        right: String,
    },
    Backslash {
        place: String,
    },
    OwnComputer {
        place: String,
        path: String,
    },
    WindowsOnly {
        place: String,
        name: String,
    },
    ForeignLibrary {
        file: String,
    },
    WindowsProgram {
        program: String,
    },
}

impl Unportable {
    /// In the folder or the single file `team`.
    pub fn find_in(team: &Path) -> Vec<Self> {
        let files = super::list(team);
        let names = Names::of(&files);
        let manifest = Manifest::read(team).ok().flatten().and_then(|it| it.fitted_to(team).ok());
        let program = manifest.as_ref().and_then(|it| it.windows_program(team));
        let mut found =
            Vec::from_iter(program.map(|it| Self::WindowsProgram { program: it.into() }));
        for file in files.iter().filter(|file| !file.is_aside()) {
            let File { stored_path, path, .. } = file;
            if stored_path != path {
                found.push(Self::Misnamed { stored: stored_path.clone(), wanted: path.clone() });
            }
            if file.has_ending(&FOREIGN_LIBRARIES) {
                found.push(Self::ForeignLibrary { file: stored_path.clone() });
            }
            if !file.is_project_file() {
                found.extend(in_source(file, &names));
            }
        }
        found
    }
}

fn in_source(file: &File, names: &Names<'_>) -> Vec<Unportable> {
    let windows_only = pattern!(
        r"^\s*(?:(?:import|from)\s+(msvcrt|winsound|winreg|win32\w+)\b|#\s*include\s*<(?i:(windows\.h|conio\.h|direct\.h|winsock2?\.h))>|use\s+(std::os::windows))"
    );
    let is_guarded = GUARDS.iter().any(|guard| file.text.contains(guard));
    let mut found = Vec::new();
    for (index, line) in file.text.lines().enumerate() {
        let code = line.trim_start();
        let is_comment = ["//", "/*", "* ", "#"].iter().any(|start| code.starts_with(start));
        if is_comment && !code.starts_with("#include") {
            continue;
        }
        let place = format!("{}, line {}", file.stored_path, index + 1);
        if let Some(import) = windows_only.captures(line).filter(|_| !is_guarded) {
            let name = String::from_iter(import.iter().skip(1).flatten().map(|it| it.as_str()));
            found.push(Unportable::WindowsOnly { place: place.clone(), name });
        }
        for quoted in pattern!(r#""((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'"#).captures_iter(line) {
            let text = quoted.get(1).or(quoted.get(2)).map_or("", |it| it.as_str());
            found.extend(in_quotes(text, line, &place, names));
        }
    }
    found
}

fn in_quotes(text: &str, line: &str, place: &str, names: &Names<'_>) -> Option<Unportable> {
    let (place, written) = (place.to_owned(), text.to_owned());
    if pattern!(r"^([A-Za-z]:(\\\\|/)\w|[A-Za-z]:\\[A-Z]|/(Users|home)/\w)").is_match(text) {
        return Some(Unportable::OwnComputer { place, path: written });
    }
    if let Some(right) = names.quoted_path(text) {
        return (right != text).then_some(Unportable::Misspelt { place, written, right });
    }
    if !pattern!(r"Path\b|(?i:open|join|file\w*|load\w*|dir|Sync|Paths\.get)\(").is_match(line) {
        return None;
    }
    let path = text.trim_start_matches("./");
    let (first, rest) = path.split_at(path.find(['/', '\\']).unwrap_or(path.len()));
    let right = names.spelling(first).filter(|_| !first.is_empty())?;
    // A lone backslash before a small letter is an escape, such as that of a line break.
    if pattern!(r"^\\[^a-z]").is_match(rest) {
        return Some(Unportable::Backslash { place });
    }
    let is_misspelt = right != first && !rest.starts_with('\\');
    is_misspelt.then(|| Unportable::MisspeltPart { place, written: first.to_owned(), right })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_is_found_and_sound_code_is_left_alone() {
        let team = tempfile::tempdir().unwrap();
        std::fs::create_dir(team.path().join("data")).unwrap();
        std::fs::write(team.path().join("data/weights.txt"), "").unwrap();
        std::fs::write(team.path().join("plans.py"), "").unwrap();
        for (code, wanted) in [
            (r#"open("Data/weights.txt")"#, "Misspelt "),
            (r#"open("data\\weights.txt")"#, "Misspelt "),
            ("import Plans", "Misnamed "),
            ("open(os.path.join('Data', name))", "MisspeltPart "),
            (r#"open(f"Data/{name}.txt")"#, "MisspeltPart "),
            (r#"open("data\\" + name)"#, "Backslash "),
            (r#"open(r"C:\Users\ada\w.txt")"#, "OwnComputer "),
            ("load('/Users/ada/w.txt')", "OwnComputer "),
            ("import msvcrt", "WindowsOnly "),
            ("#include <Windows.h>", "WindowsOnly "),
            ("if sys.platform == 'win32':\n    import msvcrt", ""),
            (r#"open("data/weights.txt"); open(join("data", name))"#, ""),
            (r#"print("Data"); file.write("Data\n"); print("A:\n")"#, ""),
            ("# open('C:/old/w.txt')", ""),
        ] {
            std::fs::write(team.path().join("agent.py"), code).unwrap();
            let found = Unportable::find_in(team.path());
            let kind = |it: &Unportable| format!("{it:?}").split('{').next().unwrap().to_owned();
            assert_eq!(String::from_iter(found.iter().map(kind)), wanted, "{code}");
        }
    }
}
