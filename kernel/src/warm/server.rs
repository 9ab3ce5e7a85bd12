//! The kernel's handle on one fork server. A keeper starts it, so it ends when the kernel does.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;
use tempfile::TempDir;

use super::recipe::{Recipe, SCRATCH};
use crate::Team;
use crate::agents::AgentDirs;
use crate::limits::Resources;
use crate::system::{Core, Grant, Machine, Port, ProcessSpec, ProcessTree, WarmStart, on_core};

const PROGRAM: &str = include_str!("../system/unix/linux/fork_server.py");
const SDK: &str = include_str!("../../../student-template/python/ares.py");
const LOAD_TIMEOUT: Duration = Duration::from_secs(60);

pub struct ForkServer {
    pub(super) recipe: Recipe,
    process: Mutex<ProcessTree>,
    began: Instant,
    /// `None` inside if it could not load.
    loaded: OnceLock<Option<Loaded>>,
    /// Holds its program, its settings and its socket.
    own_files: PathBuf,
    /// Stays empty. Each agent has a private scratch folder mounted on it, since Python has made
    /// the script's path absolute before it forks.
    scratch: PathBuf,
    /// The next game finds ARES's own package at the same path, and so finds this server.
    _library: Option<Arc<TempDir>>,
    /// Last, so that it outlives the process.
    _folder: AgentDirs,
}

struct Loaded {
    cpu: Duration,
    /// The modules that it looked for while it loaded.
    sought_names: BTreeSet<String>,
}

impl ForkServer {
    pub(super) fn start(recipe: Recipe, team: &Team) -> Result<Self> {
        let folder = AgentDirs::new()?;
        let agent_dir = folder.create()?;
        let [own_files, scratch] = ["server", "scratch"].map(|name| agent_dir.join(name));
        fs::create_dir_all(&own_files)?;
        let libraries = recipe.libraries.iter().map(|name| format!("{name}\0"));
        let readable = recipe.readable.iter().map(|path| format!("{}\0", path.display()));
        fs::write(own_files.join("libraries"), String::from_iter(libraries))?;
        fs::write(own_files.join("readable"), String::from_iter(readable))?;
        fs::write(own_files.join("sitecustomize.py"), PROGRAM)?;
        fs::write(own_files.join("sdk"), SDK)?;

        let mut environment = Vec::new();
        for (name, value) in &recipe.environment {
            let value = value.replace(SCRATCH, &scratch.to_string_lossy());
            environment.push((name.into(), OsString::from(value)));
        }
        let inherited = recipe.environment.get("PYTHONPATH").into_iter();
        let python_path = inherited.flat_map(std::env::split_paths);
        let python_path = std::env::join_paths([own_files.clone()].into_iter().chain(python_path))?;
        environment.push(("PYTHONPATH".into(), python_path));
        // Its streams are pipes, as an agent's are: Python looks at that once, when it starts.
        let spec = ProcessSpec {
            command: recipe.command.clone(),
            environment,
            working_folder: scratch.clone(),
            scratch: scratch.clone(),
            copy: None,
            agent_dir: Some(agent_dir),
            talks_on_pipes: true,
            port: Port::None,
            grants: None,
            other_user: None,
            has_own_sockets: false,
            file_watch: None,
            warm_start: None,
            resources: Resources::BUILD,
            machine: Machine::default(),
        };
        // It serves the games on all cores.
        let (process, _) = on_core(Core::Any, || ProcessTree::start(&spec))?;
        let (process, began, loaded) = (Mutex::new(process), Instant::now(), OnceLock::new());
        let _library = team.python_library.clone();
        Ok(Self { _library, recipe, process, began, loaded, own_files, scratch, _folder: folder })
    }

    pub fn is_loading(&self) -> bool {
        if self.loaded.get().is_none() {
            let loaded = Loaded::read(&self.own_files.join("ready"));
            if loaded.is_some() || self.has_ended() || self.began.elapsed() > LOAD_TIMEOUT {
                let _ = self.loaded.set(loaded);
            }
        }
        self.loaded.get().is_none()
    }

    /// One that could not load would fail again, so that does not count.
    pub(super) fn was_killed(&self) -> bool {
        matches!(self.loaded.get(), Some(Some(_))) && self.has_ended()
    }

    fn has_ended(&self) -> bool {
        self.process.lock().unwrap_or_else(PoisonError::into_inner).exit().is_some()
    }

    /// Makes `spec` start warm, unless one of the team's files would take a library's place.
    pub fn warm(&self, spec: &mut ProcessSpec) {
        let Some(Some(loaded)) = self.loaded.get() else { return };
        let is_sought = |path: &Path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let (module, ending) = name.split_once('.').unwrap_or((&name, "py"));
            let is_module = ["py", "pyc", "so"].iter().any(|it| ending.ends_with(it));
            is_module && loaded.sought_names.contains(module)
        };
        // A command can differ from agent to agent, as by `$ARES_SEED`.
        let is_same_command = spec.command == self.recipe.command;
        if !is_same_command || spec.copy.iter().flat_map(|copy| copy.paths()).any(is_sought) {
            return;
        }
        let cold_scratch = std::mem::replace(&mut spec.scratch, self.scratch.clone());
        spec.working_folder.clone_from(&self.scratch);
        let [from, to] = [&cold_scratch, &self.scratch].map(|path| path.to_string_lossy());
        for (_, value) in &mut spec.environment {
            *value = value.to_string_lossy().replace(&*from, &to).into();
        }
        let cold_grant = Grant::Write(cold_scratch.clone());
        for grant in spec.grants.iter_mut().flatten().filter(|grant| **grant == cold_grant) {
            *grant = Grant::Write(self.scratch.clone());
        }
        spec.warm_start =
            Some(WarmStart { socket: self.own_files.join("socket"), cpu: loaded.cpu });
    }
}

impl Loaded {
    /// `None` until the file has a whole line.
    fn read(file: &Path) -> Option<Self> {
        let text = fs::read_to_string(file).ok()?;
        let mut words = text.strip_suffix('\n')?.split(' ');
        let cpu = Duration::from_micros(words.next()?.parse().ok()?);
        Some(Self { cpu, sought_names: words.map(str::to_owned).collect() })
    }
}
