//! What this machine can meter and enforce.

use std::sync::OnceLock;

use anyhow::{Context, ensure};
use ares_wid::Setting;
use ares_wid::outcome::{Meter, Sandbox};
use serde::{Deserialize, Serialize};

use crate::system::{self, Machine, MeterKind};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SandboxMode {
    /// Enforce what the machine can, and report the rest.
    #[default]
    Auto,
    /// Refuse to run unless files, network and signals are all confined.
    Require,
    Off,
}

const PERF_GAP: &str = "on a virtual machine, an agent's child processes are also billed for time that the host takes from them";

const JOB_OBJECT_GAP: &str =
    "Windows counts CPU time in ticks of 15.6 ms, so a turn may pass its budget by two ticks";

/// Names features to leave unused, to see how ARES behaves on a machine that lacks them.
const WITHOUT: &str = "ARES_WITHOUT";
const FEATURES: &str =
    "perf cgroup landlock landlock-scopes landlock-sockets seccomp namespaces users warm-starts";

/// Tries each feature for real, which changes the process for good, and prints what worked.
pub fn report_machine() -> anyhow::Result<()> {
    let without = std::env::var(WITHOUT).unwrap_or_default();
    let unused = Vec::from_iter(without.split(',').map(str::trim).filter(|name| !name.is_empty()));
    let is_known = |name: &&str| FEATURES.split(' ').any(|feature| feature == *name);
    ensure!(
        unused.iter().all(is_known),
        "{WITHOUT}={without} names a feature that ARES does not have"
    );
    let has_low_limits = !system::lift_limits();
    let machine = Machine { has_low_limits, ..system::probe(|feature| !unused.contains(&feature)) };
    Ok(serde_json::to_writer(std::io::stdout(), &machine)?)
}

impl Machine {
    pub fn this_one() -> anyhow::Result<Self> {
        static KNOWN: OnceLock<Machine> = OnceLock::new();
        if let Some(&machine) = KNOWN.get() {
            return Ok(machine);
        }
        let probe = crate::program::own_command("probe")?
            .output()
            .context("cannot examine this machine")?;
        let (status, stderr) = (probe.status, String::from_utf8_lossy(&probe.stderr));
        ensure!(status.success(), "cannot examine this machine: {status} {stderr}");
        let machine = serde_json::from_slice(&probe.stdout)?;
        Ok(*KNOWN.get_or_init(|| machine))
    }

    pub fn meter_report(self) -> Meter {
        let (name, gap) = match self.meter {
            MeterKind::Perf => ("perf", Some(PERF_GAP)),
            MeterKind::Cgroup => ("cgroup", None),
            MeterKind::JobObject => ("job-object", Some(JOB_OBJECT_GAP)),
            MeterKind::ProcessTree => ("process-tree", Some(system::PROCESS_TREE_GAP)),
        };
        Meter { name: name.to_owned(), gaps: gap.into_iter().map(str::to_owned).collect() }
    }

    /// Whether its system has a sandbox at all, however much of that this machine offers.
    pub fn may_have_a_sandbox() -> bool {
        system::WITHOUT_A_SANDBOX.is_none()
    }

    pub fn sandbox_report(self, mode: SandboxMode) -> Sandbox {
        if mode == SandboxMode::Off {
            return Sandbox { gaps: vec!["the sandbox is off".to_owned()], ..Sandbox::default() };
        }
        if let Some(name) = system::WITHOUT_A_SANDBOX {
            let gap = format!(
                "{name} has no sandbox, so agents can read and write the user's files, and use the network"
            );
            return Sandbox { gaps: vec![gap], ..Sandbox::default() };
        }
        let hides_files = self.landlock || self.other_users;
        let gaps = [
            (
                !hides_files,
                "there is no Landlock, and ARES cannot run agents as other users, so agents can read and write the user's files",
            ),
            (
                !self.seccomp,
                "there is no seccomp, so agents can use the network, signal other processes and change file modes",
            ),
            (
                self.other_users,
                "there is no Landlock, so agents run as other users: beyond the game's own files, they can \
                 read and write what every user can, and see the command lines of other processes",
            ),
            (
                !self.namespaces && !self.other_users,
                "there are no namespaces, so an agent that is told a teammate's scratch path can test which files exist there",
            ),
            (
                !self.namespaces,
                "there are no namespaces, so the scratch limit misses deleted files that an agent keeps only mapped or in a socket",
            ),
            (
                true,
                "timing channels remain: teammates can signal through CPU load, caches and futexes",
            ),
        ];
        let open = gaps.into_iter().filter(|&(is_open, _)| is_open);
        Sandbox {
            files: hides_files && self.seccomp,
            network: self.seccomp,
            signals: self.seccomp,
            gaps: open.map(|(_, gap)| gap.to_owned()).collect(),
        }
    }
}

impl SandboxMode {
    pub fn accept(self, sandbox: &Sandbox) -> anyhow::Result<()> {
        ensure!(
            self != Self::Require || sandbox.is_complete(),
            "the sandbox is required, but {}; see `ares doctor`, or accept this with {} auto",
            sandbox.gaps.first().map_or("it is incomplete", String::as_str),
            Setting::Sandbox
        );
        Ok(())
    }
}
