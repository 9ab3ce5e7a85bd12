//! An agent's environment variables.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::Team;
use crate::limits::{MIB, Resources};
use crate::system::Conventions;

/// With [`LIBRARY_PATHS`], all that a sandboxed agent inherits. None of them holds a token.
const INHERITED: &str = "
    PYTHONHOME PYENV_ROOT PYENV_VERSION VIRTUAL_ENV CONDA_PREFIX JAVA_HOME RUSTUP_TOOLCHAIN
    OPENBLAS_CORETYPE";

/// Lists of the folders in which a language finds its libraries, as `module load` sets them.
const LIBRARY_PATHS: &str = "
    LD_LIBRARY_PATH LIBRARY_PATH CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH PYTHONPATH CLASSPATH
    NODE_PATH PERL5LIB RUBYLIB R_LIBS";

/// Tools that look in the home folder, which a sandboxed agent does not get.
pub const HOMES: [(&str, &str); 2] = [("PYTHONUSERBASE", ".local"), ("RUSTUP_HOME", ".rustup")];

pub fn tool_home((variable, default): (&str, &str)) -> Option<PathBuf> {
    env::var_os(variable).map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(default)))
}

pub fn rustup_home() -> Option<PathBuf> {
    tool_home(HOMES[1])
}

/// As a sandboxed build gets them, but for its own folder.
pub fn variables_for_build(team: &Team) -> Vec<(OsString, OsString)> {
    for_agent(team, Path::new(""), true, &Resources::BUILD)
}

/// The folders and jars that the user's [`LIBRARY_PATHS`] name. Relative ones are the agent's own.
pub fn library_paths() -> Vec<PathBuf> {
    let lists = LIBRARY_PATHS.split_whitespace().filter_map(env::var_os);
    let mut paths: Vec<_> =
        lists.flat_map(|list| Vec::from_iter(env::split_paths(&list))).collect();
    paths.retain(|path| path.is_absolute());
    for all_jars in paths.iter_mut().filter(|path| path.ends_with("*")) {
        all_jars.pop();
    }
    paths
}

/// Of two entries with one name, the later counts.
pub fn for_agent(
    team: &Team,
    scratch: &Path,
    sandboxed: bool,
    resources: &Resources,
) -> Vec<(OsString, OsString)> {
    let mut variables = Vec::new();
    let mut set = |name: &str, value: OsString| variables.push((name.into(), value));
    for (name, value) in Conventions::HERE.utf8_variables {
        set(name, value.into());
    }
    // Helper threads would only burn the budget. On one processor, Java also picks its serial collector.
    set("OMP_NUM_THREADS", "1".into());
    set("OPENBLAS_NUM_THREADS", "1".into());
    set("JAVA_TOOL_OPTIONS", java_options(resources, scratch).into());
    // With these, a program can say where it stood when it failed or was stuck.
    set("PYTHONFAULTHANDLER", "1".into());
    set("NODE_OPTIONS", "--trace-sigint --stack-trace-limit=100".into());
    set("RUST_BACKTRACE", "1".into());
    set("RUST_LIB_BACKTRACE", "0".into());
    set("CARGO_PROFILE_RELEASE_DEBUG", "1".into());
    if sandboxed && !Conventions::HERE.needs_all_variables {
        for name in INHERITED.split_whitespace().chain(LIBRARY_PATHS.split_whitespace()) {
            if let Some(value) = env::var_os(name) {
                set(name, value);
            }
        }
        for home in HOMES {
            if let Some(folder) = tool_home(home) {
                set(home.0, folder.into());
            }
        }
        set("TZ", "UTC".into());
        set("USER", "agent".into());
        set("HOME", scratch.into());
        set("TMPDIR", scratch.into());
    } else {
        // An agent that the kernel starts talks to this kernel, whatever the user's shell has set.
        variables.extend(
            env::vars_os().filter(|(name, _)| name != "ARES_CONNECT" && name != "ARES_ROLE"),
        );
    }
    variables
        .extend([("ARES_SCRATCH".into(), scratch.into()), ("PYTHONHASHSEED".into(), "0".into())]);
    variables.extend([("PATH".into(), team.search_path()), ("CLASSPATH".into(), class_path(team))]);
    variables.extend(team.python_library().map(|own| ("PYTHONPATH".into(), python_path(own))));
    variables
}

/// The heap is given in plain sizes, which every Java reads alike. Java 8 refuses some spellings of
/// a share of the memory, and Java 27 takes the share of the whole machine's.
fn java_options(resources: &Resources, scratch: &Path) -> String {
    let memory_mb = resources.memory_bytes / MIB;
    let (first_mb, most_mb) = ((memory_mb / 64).max(8), (memory_mb * 3 / 5).max(8));
    format!(
        "-XX:+IgnoreUnrecognizedVMOptions -XX:ActiveProcessorCount=1 -XX:TieredStopAtLevel=1 \
         -XX:-UsePerfData -Xms{first_mb}m -Xmx{most_mb}m{} \"-Djava.io.tmpdir={}\"",
        Conventions::HERE.utf8_java_options,
        scratch.display()
    )
}

/// ARES's `own` folder, then the user's.
fn python_path(own: &Path) -> OsString {
    let inherited = env::var_os("PYTHONPATH").unwrap_or_default();
    let inherited = env::split_paths(&inherited).filter(|path| !path.as_os_str().is_empty());
    env::join_paths([own.to_owned()].into_iter().chain(inherited)).unwrap_or(own.into())
}

/// The team's own classes, then the course's jars, then the user's.
fn class_path(team: &Team) -> OsString {
    let jars = team
        .environment
        .iter()
        .map(|path| if path.is_dir() { path.join("*") } else { path.clone() });
    let inherited = env::var_os("CLASSPATH")
        .into_iter()
        .flat_map(|paths| env::split_paths(&paths).collect::<Vec<_>>());
    env::join_paths([PathBuf::from(".")].into_iter().chain(jars).chain(inherited))
        .unwrap_or(".".into())
}
