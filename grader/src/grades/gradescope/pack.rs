//! Makes the autograder's zip.

use std::io::{Cursor, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use ares_files::load;
use ares_kernel::{Confinement, SandboxMode, Toolchain};
use ares_wid::rules::Rules;
use ares_wid::{Problem, Setting};
use itertools::Itertools;
use zip::write::SimpleFileOptions;

use super::{Assignment, COURSE, NO_MARK, SUBCOMMAND};
use crate::grades::{Policy, curve};
use crate::plan::{Plan, Slot, WorldEntry};
use crate::results::Results;
use crate::scoring::played::{TeamGame, games_by_entry};

/// What Gradescope gives a container by default.
const CPUS: f64 = 0.5;
const MEMORY_MB: u64 = 768;
/// The 35 of glibc 2.35, in Ubuntu 22.04.
const IMAGE_GLIBC: u32 = 35;
/// Left for writing the result before Gradescope's own time-out, which scores 0 in silence.
const SPARE_SECONDS: u32 = 30;
const COURSE_SETUP: &str = "course-setup.sh";
/// The longest time-out that Gradescope offers.
pub const MOST_MINUTES: u32 = 40;

pub struct Packing<'a> {
    /// The assignment's time-out.
    pub minutes: u32,
    pub sandbox: SandboxMode,
    /// The course's own script, for the end of `setup.sh`.
    pub setup: Option<&'a Path>,
}

/// Returns the warnings.
pub fn pack(
    results: &Results,
    policy: &Policy,
    packing: &Packing<'_>,
    zip: &Path,
) -> Result<Vec<String>> {
    let Results { plan, folder, .. } = results;
    let refusal = |cause| Problem::new(folder.root().display(), cause);
    ensure!(
        !plan.head_to_head,
        refusal("Gradescope sees one team at a time, so it cannot play head to head")
    );
    ensure!(
        plan.engine == ares_wid::game::ENGINE,
        refusal("another release played this; run the tournament again")
    );
    ensure!(
        ares_files::system::IS_LINUX_ON_X86,
        "the zip carries this very program, so make it on x86-64 Linux, which Gradescope runs"
    );
    let program = ares_kernel::program::running().and_then(std::fs::read);
    let program = program.context("cannot read this program")?;
    let glibc = glibc_needed(&program);

    let mut least = Toolchain::ALL.iter().flat_map(|toolchain| {
        let least = toolchain.least.map_or("0".to_owned(), |least| least.to_string());
        toolchain.programs.iter().map(move |program| format!("[{program}]={least}"))
    });
    let setup = include_str!("setup.sh")
        .replace("@GLIBC@", &format!("glibc 2.{glibc}"))
        .replace("@LEAST@", &least.join(" "))
        .replace("@COURSE_SETUP@", COURSE_SETUP);
    let runner = include_str!("run_autograder")
        .replace("@NO_MARK@", NO_MARK)
        .replace("@SECONDS@", &(packing.minutes * 60 - SPARE_SECONDS).to_string())
        .replace("@ROLE@", &format!("{} {SUBCOMMAND}", ares_kernel::INTERNAL));
    let assignment = course(results, policy, packing.sandbox)?;
    let mut files = vec![
        ("setup.sh", 0o755, setup.into_bytes()),
        ("run_autograder", 0o755, runner.into_bytes()),
        ("ares", 0o755, program),
        (COURSE, 0o600, serde_json::to_vec(&assignment)?),
    ];
    if let Some(script) = packing.setup {
        files.push((
            COURSE_SETUP,
            0o644,
            load::text(script)?.text.replace("\r\n", "\n").into_bytes(),
        ));
    }
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, mode, content) in files {
        archive.start_file(name, SimpleFileOptions::default().unix_permissions(mode))?;
        archive.write_all(&content)?;
    }
    ares_files::disk::write_private(zip, archive.finish()?.get_ref())?;
    Ok([assignment.curve.warnings, warnings(plan, policy, packing, glibc)].concat())
}

fn course(results: &Results, policy: &Policy, sandbox: SandboxMode) -> Result<Assignment> {
    let Results { plan, folder, .. } = results;
    let settings = folder.settings()?;
    let baseline = plan.baseline();
    let games = baseline.map(|entry| games_by_entry(plan, &results.games).swap_remove(entry));
    let recorded = |TeamGame { played, .. }| {
        (Slot { entries: vec![0], ..played.slot }, played.outcome.clone())
    };
    let entries = Vec::from_iter(baseline.map(|entry| plan.entries[entry].clone()));
    let worlds = plan.worlds.iter().map(|world| load::text(&folder.world(world)));
    Ok(Assignment {
        plan: Plan {
            entries,
            curve: None,
            confinement: Confinement { sandbox, hidden: Vec::new(), ..plan.confinement.clone() },
            ..plan.clone()
        },
        worlds: worlds.map_ok(|source| source.text).try_collect()?,
        baseline_games: games.into_iter().flatten().map(recorded).collect(),
        manifest: settings.manifest(),
        points: policy.points,
        curve: curve::marking(results, policy)?.0,
    })
}

/// The newest `GLIBC_2.N` among the symbol versions that a program asks for.
fn glibc_needed(program: &[u8]) -> u32 {
    let minor = |name: &[u8]| str::from_utf8(name.strip_prefix(b"GLIBC_2.")?).ok()?.parse().ok();
    program.split(|&byte| byte == 0).filter_map(minor).max().unwrap_or(0)
}

/// How long the games take if every agent used all the CPU that it may.
fn worst_minutes(plan: &Plan) -> f64 {
    let on_world = |world: &WorldEntry| {
        let once: f64 = plan.rules.iter().map(|rules| rules.most_cpu_ms(world)).sum();
        once * world.seeds.len() as f64
    };
    let cpu_ms: f64 = plan.worlds.iter().map(on_world).sum();
    cpu_ms / CPUS / 60_000.0
}

fn warnings(plan: &Plan, policy: &Policy, packing: &Packing<'_>, glibc: u32) -> Vec<String> {
    let (worst, minutes) = (worst_minutes(plan), packing.minutes);
    let memory = |rules: &Rules| u64::from(rules.game.agents) * u64::from(rules.turn.memory_mb);
    let memory = plan.rules.iter().map(|entry| memory(&entry.rules)).max().unwrap_or(0);
    let is_personal = policy.rosters.len() + policy.penalties.len() + policy.overrides.len() > 0;
    let more_time = match worst * 60.0 <= f64::from(MOST_MINUTES * 60 - SPARE_SECONDS) {
        true => format!(", or raise the time-out on Gradescope and in {}", Setting::Minutes),
        false => format!(", since Gradescope allows at most {MOST_MINUTES} minutes"),
    };
    let warnings = [
        (worst * 60.0 > f64::from(minutes * 60 - SPARE_SECONDS)).then(|| format!(
            "a team that uses all its CPU needs {:.0} minutes on half a CPU, and has {minutes}; use \
             fewer worlds or seeds{more_time}",
            worst.ceil()
        )),
        (memory > MEMORY_MB).then(|| format!(
            "the rules allow a team {memory} MB, and Gradescope's default container has \
             {MEMORY_MB}; lower turn.memory_mb, or choose a larger container"
        )),
        (glibc > IMAGE_GLIBC).then(|| format!(
            "this program needs glibc 2.{glibc}, and Ubuntu 22.04 has 2.{IMAGE_GLIBC}; choose a \
             newer base image, or build ARES on an older system"
        )),
        (packing.sandbox != SandboxMode::Require).then(|| {
            format!("without {} require, agents may be able to read the hidden worlds and write their own mark", Setting::Sandbox)
        }),
        (!plan.confinement.environment.is_empty() && packing.setup.is_none()).then(|| {
            format!("the zip does not hold the course's environment; make it at the same path with {}", Setting::Setup)
        }),
        (is_personal || policy.late.is_some() || policy.full_marks_for_best).then(|| {
            "the autograder uses only the curve: no rosters, penalties, overrides or full marks for the best team".to_owned()
        }),
    ];
    warnings.into_iter().flatten().collect()
}
