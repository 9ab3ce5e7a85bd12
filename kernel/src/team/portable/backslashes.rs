//! Backslashes between the folders of a path, which TOML and `sh` would both take for escapes.

use super::names::Names;
use crate::team::files::File;

/// Folders that a build writes, or that are not handed in.
const USUAL_FOLDERS: [&str; 11] =
    [".", "..", "target", "release", "build", "bin", "out", "classes", "venv", ".venv", "Scripts"];

/// The text of an `agent.toml` with `/` in each path. All other backslashes keep their meaning.
pub fn with_slashes(text: &str, files: &[File]) -> String {
    let names = Names::of(files);
    let is_known = |name: &str| USUAL_FOLDERS.contains(&name) || names.has(name);
    let ends_name = |c: char| !c.is_alphanumeric() && !"._-*+".contains(c);
    let (mut mended, mut rest, mut is_in_path) = (String::new(), text, false);
    while let Some((before, after)) = rest.split_once('\\') {
        let after = after.trim_start_matches('\\');
        let folder = before.rsplit(ends_name).next().unwrap_or_default();
        let name = after.split(ends_name).next().unwrap_or_default();
        let drive = before.strip_suffix(':').and_then(|it| it.rsplit(ends_name).next());
        let starts_path = is_known(folder) || drive.is_some_and(|letter| letter.len() == 1);
        let continues_path = is_in_path && folder == before;
        // A line may end with a folder's name, as in "cd src\nmake".
        let may_be_escape = name.starts_with(['n', 't', 'u']) || name == "r";
        is_in_path = !name.is_empty()
            && (starts_path || continues_path)
            && (!may_be_escape || is_known(name) || name.ends_with(".exe"));
        mended += before;
        mended += if is_in_path { "/" } else { &rest[before.len()..rest.len() - after.len()] };
        rest = after;
    }
    mended + rest
}
