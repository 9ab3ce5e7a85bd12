//! Which of a submission's files are code, and in which language.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::lexer::Syntax;

/// Documents, data and the settings of tools.
#[rustfmt::skip]
const NOT_CODE: [&str; 50] = [
    "bib", "css", "doc", "docx", "htm", "html", "ipynb", "markdown", "md", "pdf", "rst", "rtf",
    "svg", "tex", "text", "txt",
    "ares", "bak", "csv", "dat", "err", "json", "jsonl", "log", "lst", "orig", "percepts", "tsv",
    "world", "xml",
    "bat", "cfg", "cmake", "cmd", "conf", "d", "filters", "gradle", "iml", "ini", "kts", "lock",
    "mf", "prefs", "properties", "sln", "toml", "vcxproj", "yaml", "yml",
];
const BUILD_SCRIPTS: [&str; 3] = ["makefile", "gradlew", "mvnw"];
/// What a package manager fetched is nobody's own work.
const PACKAGES: [&str; 2] = ["node_modules", "site-packages"];
const BUILT: [&str; 11] =
    ["", "bin", "class", "dll", "exe", "jar", "out", "pyc", "pyz", "so", "wasm"];
/// Trained networks. Two teams that differ only in these are different teams.
const WEIGHTS: [&str; 9] = ["eqx", "h5", "keras", "npy", "npz", "onnx", "pt", "pth", "safetensors"];
const C_LIKE: [&str; 24] = [
    "c", "c++", "cc", "cjs", "cp", "cpp", "cs", "cxx", "dart", "go", "h", "h++", "hh", "hpp",
    "hxx", "java", "js", "kt", "mjs", "mts", "scala", "swift", "ts", "zig",
];

/// The files that may be code or a built program, each with its size and its path within `root`.
/// The smallest come first.
pub fn list(root: &Path) -> Result<Vec<(u64, PathBuf)>, walkdir::Error> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        let is_skipped = name.starts_with('.')
            || PACKAGES.contains(&&*name)
            || BUILD_SCRIPTS.contains(&&*name)
            || (entry.file_type().is_file() && NOT_CODE.contains(&&*ending(entry.path())));
        entry.depth() == 0 || !is_skipped
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(root).into_iter().filter_entry(is_wanted) {
        let entry = entry?;
        if let (true, Ok(path)) = (entry.file_type().is_file(), entry.path().strip_prefix(root)) {
            files.push((entry.metadata()?.len(), path.to_owned()));
        }
    }
    files.sort();
    Ok(files)
}

fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Whether a file that is not text may be a program, and not a picture or the like.
pub fn may_be_built(path: &Path) -> bool {
    BUILT.contains(&&*ending(path))
}

pub fn holds_weights(path: &Path) -> bool {
    WEIGHTS.contains(&&*ending(path))
}

/// `None` for a text such as `README` or `nohup.out`, which is no script. An unknown language is
/// read like the shell, which assumes least.
pub fn syntax(path: &Path, text: &str) -> Option<Syntax> {
    let interpreter = text.lines().next().filter(|line| line.starts_with("#!"));
    let is_entry = ["run", "agent", "main"].iter().any(|name| path.ends_with(name));
    Some(match (&*ending(path), interpreter) {
        ("py" | "pyw" | "pyi", _) => Syntax::Python,
        ("rs", _) => Syntax::Rust,
        ("lua" | "hs", _) => Syntax::Lua,
        (ending, _) if C_LIKE.contains(&ending) => Syntax::C,
        (_, Some(line)) if line.contains("python") => Syntax::Python,
        (_, Some(line)) if line.contains("node") => Syntax::C,
        ("" | "out", None) if !is_entry => return None,
        _ => Syntax::Shell,
    })
}
