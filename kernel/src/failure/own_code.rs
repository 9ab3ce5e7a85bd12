//! Which frames of a stack are in the team's own files, and not in the SDK or a library.

use std::cell::LazyCell;
use std::ffi::OsStr;
use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

use walkdir::WalkDir;

use super::Frame;
use crate::team::BUILT;

/// Enough to show a loop when the agent stood in a function that the loop calls.
const MOST_FRAMES: usize = 4;
/// The folder of a `cmd:` team can be of any size.
const MOST_SEARCHED: usize = 10_000;

/// The innermost frames that lie in `folder`, by their paths inside it.
pub fn own_frames(stack: &[Frame], folder: &Path) -> Vec<Frame> {
    let files = LazyCell::new(|| {
        let all = WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
        let inside = all.filter_map(|it| Some(it.path().strip_prefix(folder).ok()?.to_owned()));
        Vec::from_iter(inside.take(MOST_SEARCHED))
    });
    let mut own = Vec::new();
    for Frame { file, line } in stack.iter().filter(|frame| frame.line > 0) {
        let path = inside(file).find(|path| folder.join(path).is_file()).or_else(|| {
            // Java names a file by its package, without the folders above that.
            let is_java = file.ends_with(".java");
            is_java.then(|| files.iter().find(|path| path.ends_with(file)).cloned())?
        });
        let Some(path) = path.filter(|path| !is_brought_along(path)) else { continue };
        let frame =
            Frame { file: path.to_string_lossy().replace(MAIN_SEPARATOR, "/"), line: *line };
        if !own.contains(&frame) {
            own.push(frame);
        }
        if own.len() == MOST_FRAMES {
            break;
        }
    }
    own
}

/// What `file` may be called in the team's folder. A compiler notes the folder of the build.
fn inside(file: &str) -> impl Iterator<Item = PathBuf> {
    let build = format!("/{BUILT}/");
    let ends = Vec::from_iter(file.match_indices(&build).map(|(at, _)| &file[at + build.len()..]));
    ends.into_iter().chain([file]).filter_map(|name| {
        let parts = Path::new(name).components().filter(|part| *part != Component::CurDir);
        parts.map(|part| matches!(part, Component::Normal(_)).then_some(part)).collect()
    })
}

/// Whether it belongs to the SDK, or to packages in the team's folder.
fn is_brought_along(path: &Path) -> bool {
    let stem = |part: &OsStr| Path::new(part).file_stem().unwrap_or_default().to_owned();
    let name = stem(path.as_os_str());
    let is_of_c_sdk = path.extension().is_some_and(|ending| ending == "c" || ending == "h")
        && (name == "json" || name.to_string_lossy().starts_with("ares_"));
    let is_library =
        |part| ["ares", "node_modules", "site-packages"].iter().any(|it| stem(part) == *it);
    is_of_c_sdk || path.iter().any(is_library)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_teams_own_files_count() {
        let folder = tempfile::tempdir().unwrap();
        for file in ["agent.c", "ares.c", "json.c", "src/lib.rs", "src/main/red/Bot.java"] {
            let path = folder.path().join(file);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, "").unwrap();
        }
        let files = [
            "/rustc/1/library/std/src/lib.rs",
            "src/../agent.c",
            "ares.c",
            "/tmp/team/b/team/json.c",
            "/tmp/team/b/team/./agent.c",
            "./agent.c",
            "java/util/List.java",
            "red/Bot.java",
        ];
        let stack = files.map(|file| Frame { file: file.to_owned(), line: 1 });
        let own = Vec::from_iter(own_frames(&stack, folder.path()).into_iter().map(|it| it.file));
        assert_eq!(own, ["agent.c", "src/main/red/Bot.java"]);
    }
}
