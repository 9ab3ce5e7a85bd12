//! Turns addresses in a compiled agent into files and lines, with `addr2line`.
//!
//! That tool comes with the C compiler. It reads a program that anybody may have made, so it runs
//! confined, as a build does.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use ares_files::system::RealPath;

use super::job;
use crate::failure::Addresses;
use crate::limits::MIB;
use crate::system::Conventions;

const MOST_PROGRAM_BYTES: u64 = 256 * MIB;
const CPU_SECONDS: u32 = 5;

/// What `addr2line` prints: `FILE:LINE` for each call.
pub fn look_up(team_folder: &Path, addresses: &Addresses) -> Result<String> {
    let program = team_folder.join(&addresses.program).real_path()?;
    let found = program.metadata()?;
    let is_own = program.starts_with(team_folder) && found.is_file();
    ensure!(is_own && found.len() <= MOST_PROGRAM_BYTES, "it is no program of the team's");

    let scratch = ares_files::disk::temporary_folder()?;
    fs::copy(program, scratch.path().join("program"))?;
    let offsets = String::from_iter(addresses.offsets.iter().map(|it| format!(" {it:#x}")));
    let limit = Conventions::HERE.shell.map(|_| format!("ulimit -t {CPU_SECONDS}; "));
    let limit = limit.unwrap_or_default();
    let script = format!("{limit}addr2line -i -e program{offsets} >lines");
    // A job has its own runtime, and this thread may be inside the game's.
    let run = || job::run_in(&script, scratch.path());
    std::thread::scope(|scope| scope.spawn(run).join()).ok().context("the job panicked")??;
    let lines = scratch.path().join("lines");
    ensure!(lines.symlink_metadata()?.is_file(), "addr2line wrote no file");
    Ok(fs::read_to_string(lines)?)
}
