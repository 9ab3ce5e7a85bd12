//! Where this machine has the languages and libraries that a team needs.

use std::env;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use ares_files::system::RealPath;

use super::access::resolved;
use super::environment::{HOMES, library_paths, tool_home};
use crate::Team;
use crate::disk::entries;
use crate::team::{Home, Toolchain};

/// Granted, like the languages' programs, even when only a launch script names them.
const TOOLS: [&str; 7] = ["python", "sh", "bash", "g++", "as", "ld", "make"];

/// What makes up an installation, beside its `bin`. Its other entries may be anyone's.
const INSTALLATION: &str = "
    bin shims lib lib64 libexec include conf jmods jre release pyvenv.cfg ssl/openssl.cnf
    versions version plugins pyenv.d x86_64-conda-linux-gnu aarch64-conda-linux-gnu";

/// The installations of the usual languages, and of the program that the team's command starts.
pub fn installations(team: &Team, hidden: &[PathBuf]) -> Vec<PathBuf> {
    if team.home == Home::BuiltIn {
        return Vec::new();
    }
    let folder = team.folder().unwrap_or(Path::new("/"));
    let find = |name: &str| which::which_in(name, Some(team.search_path()), folder).ok();
    let is_teams = |program: &PathBuf| team.folder().is_some_and(|own| program.starts_with(own));
    let (mut chosen, usual): (Vec<_>, Vec<_>) =
        Toolchain::all_programs().chain(TOOLS).filter_map(find).partition(is_teams);
    chosen.extend(team.programs().filter_map(|name| find(&name)));

    let mut paths = Vec::new();
    for step in usual.into_iter().flat_map(link_steps) {
        match prefix_of(&step) {
            Some(prefix) if !is_personal(prefix) => paths.extend(parts(prefix)),
            Some(prefix) if !step.is_symlink() => {
                paths.extend(parts(prefix).filter(|part| !part.ends_with("bin")));
            }
            _ => {}
        }
        paths.push(step);
    }
    // A submission picks these names and links, so only what really lies in an installation counts.
    for step in chosen.into_iter().flat_map(link_steps) {
        let real = step.parent().zip(step.file_name());
        let real = real.and_then(|(bin, name)| Some(bin.real_path().ok()?.join(name)));
        let Some(real) = real else { continue };
        let is_open = |prefix: &&Path| !hidden.iter().any(|it| prefix.starts_with(it));
        let Some(prefix) = prefix_of(&real).filter(is_open) else { continue };
        if is_personal(prefix) {
            paths.extend((!real.is_symlink() && is_compiled(&real)).then_some(real));
        } else if is_installation(prefix, team) {
            paths.extend(
                parts(prefix).filter(|part| part.real_path().is_ok_and(|real| real == *part)),
            );
        }
    }
    let [python_user, rustup] = HOMES.map(tool_home);
    paths.extend(python_user.map(|base| base.join("lib")).into_iter().chain(rustup));
    paths
}

/// `~/bin` and `~/.local/bin` hold a person's own scripts, which may hold passwords.
fn is_personal(prefix: &Path) -> bool {
    let is_prefix = |folder: &Path| resolved(folder) == resolved(prefix);
    env::home_dir().is_some_and(|home| is_prefix(&home) || is_prefix(&home.join(".local")))
}

fn is_compiled(program: &Path) -> bool {
    let mut start = [0; 4];
    File::open(program).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *b"\x7fELF"
}

/// In the home folder, a folder with a `bin` may as well be a private project.
fn is_installation(prefix: &Path, team: &Team) -> bool {
    let home = env::home_dir().and_then(|home| resolved(&home));
    let is_language = |entry: PathBuf| {
        let name = entry.file_name().unwrap_or_default().to_string_lossy();
        ["python3", "pypy", "node_modules", "jvm.cfg"].iter().any(|it| name.starts_with(it))
    };
    let is_its_bin = |bin: PathBuf| resolved(&bin).is_some_and(|it| it.parent() == Some(prefix));
    home.is_none_or(|home| !prefix.starts_with(home))
        || env::split_paths(&team.search_path()).any(is_its_bin)
        || prefix.join("conda-meta").is_dir()
        || entries(&prefix.join("lib")).any(is_language)
}

/// The libraries that the user's variables name, and those that links among them lead to.
///
/// A variable may also name a folder where people work, such as the home folder or the course's.
/// Such a folder holds more than libraries, so none of it is granted.
pub fn libraries(hidden: &[PathBuf]) -> Vec<PathBuf> {
    let work_folders = [env::home_dir(), env::current_dir().ok(), Some(env::temp_dir())];
    let work_folders: Vec<_> =
        work_folders.iter().flatten().filter_map(|it| resolved(it)).collect();
    let real_library = |path: PathBuf| {
        let path = path.real_path().ok()?;
        let holds_more = work_folders.iter().chain(hidden).any(|it| it.starts_with(&path));
        (!holds_more && !hidden.iter().any(|it| path.starts_with(it))).then_some(path)
    };
    let homes = ["JAVA_HOME", "PYTHONHOME"].into_iter().filter_map(env::var_os).map(PathBuf::from);
    let installed =
        homes.filter(|home| home.is_absolute()).flat_map(|it| Vec::from_iter(parts(&it)));
    let named: Vec<_> = library_paths().into_iter().filter_map(real_library).collect();
    let links = named.iter().flat_map(|folder| entries(folder)).filter(|entry| entry.is_symlink());
    let others: Vec<_> = links.chain(installed).filter_map(real_library).collect();
    [named, others].concat()
}

/// Each step of a link counts: a venv's python leads to the installation that it was made from.
fn link_steps(program: PathBuf) -> impl Iterator<Item = PathBuf> {
    std::iter::successors(Some(program), |step| Some(step.parent()?.join(step.read_link().ok()?)))
        .take(16)
}

fn parts(prefix: &Path) -> impl Iterator<Item = PathBuf> {
    INSTALLATION.split_whitespace().map(|part| prefix.join(part))
}

fn prefix_of(program: &Path) -> Option<&Path> {
    program.parent().filter(|folder| folder.ends_with("bin") || folder.ends_with("shims"))?.parent()
}
