//! An agent's environment variables.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::Team;
use crate::limits::Resources;

/// All that a sandboxed agent inherits: what finds its language, and nothing that holds a token.
const INHERITED: [&str; 15] = [
    "LANG",
    "LC_ALL",
    "LC_CTYPE",
    "TZ",
    "LD_LIBRARY_PATH",
    "PYTHONPATH",
    "PYTHONHOME",
    "PYENV_ROOT",
    "PYENV_VERSION",
    "VIRTUAL_ENV",
    "CONDA_PREFIX",
    "JAVA_HOME",
    "NODE_PATH",
    "RUSTUP_TOOLCHAIN",
    "OPENBLAS_CORETYPE",
];

/// Tools that look in the home folder, which a sandboxed agent does not get.
pub const HOMES: [(&str, &str); 2] = [("PYTHONUSERBASE", ".local"), ("RUSTUP_HOME", ".rustup")];

pub fn tool_home((variable, default): (&str, &str)) -> Option<PathBuf> {
    env::var_os(variable).map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(default)))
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
    set("LANG", "C.UTF-8".into());
    // Helper threads would only burn the budget. On one processor, Java also picks its serial collector.
    set("OMP_NUM_THREADS", "1".into());
    set("OPENBLAS_NUM_THREADS", "1".into());
    let java = format!(
        "-XX:ActiveProcessorCount=1 -XX:TieredStopAtLevel=1 -XX:-UsePerfData -XX:MaxRAM={} \
         -XX:MaxRAMPercentage=60 \"-Djava.io.tmpdir={}\"",
        resources.memory_bytes,
        scratch.display()
    );
    set("JAVA_TOOL_OPTIONS", java.into());
    if sandboxed {
        for name in INHERITED {
            env::var_os(name).into_iter().for_each(|value| set(name, value));
        }
        for home in HOMES {
            tool_home(home).into_iter().for_each(|folder| set(home.0, folder.into()));
        }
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
    variables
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
