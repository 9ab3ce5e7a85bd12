//! Runs `sbatch`, `squeue` and `scancel`.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// The jobs of one tournament.
pub struct Queue {
    pub name: String,
    /// Where `sbatch` put the last one, if it said.
    pub cluster: Option<String>,
}

impl Queue {
    /// Submits an array from `folder`, and returns its id. Of the options, later ones win.
    pub fn submit(
        &mut self,
        folder: &Path,
        options: impl IntoIterator<Item = String>,
        tasks: usize,
        script: &str,
    ) -> Result<String> {
        let (name, array) =
            (format!("--job-name={}", self.name), format!("--array=0-{}", tasks - 1));
        let mut sbatch = Command::new("sbatch");
        sbatch.current_dir(folder).args(options).args(["--parsable", &name, &array, script]);
        let answer = run(&mut sbatch)?;
        let line = lines_of_jobs(&answer).last().context("sbatch named no job")?;
        let mut parts = line.split(';').map(str::to_owned);
        let job = parts.next().unwrap_or_default();
        self.cluster = parts.next();
        Ok(job)
    }

    pub fn is_empty(&self) -> Result<bool> {
        // Without `--all`, jobs in hidden partitions are left out.
        let listing = run(self.command("squeue").args(["--all", "--noheader", "--format=%i"]))?;
        Ok(lines_of_jobs(&listing).next().is_none())
    }

    pub fn cancel(&self) -> Result<()> {
        run(&mut self.command("scancel")).map(drop)
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.arg(format!("--name={}", self.name));
        command.args(self.cluster.iter().map(|cluster| format!("--clusters={cluster}")));
        // Variables such as SQUEUE_PARTITION and SCANCEL_STATE would leave out some of the jobs.
        let prefix = format!("{}_", program.to_uppercase());
        for (variable, _) in std::env::vars_os() {
            if variable.to_string_lossy().starts_with(&prefix) {
                command.env_remove(variable);
            }
        }
        command
    }
}

/// Leaves out a site's notices, and the heading that a named cluster gets.
fn lines_of_jobs(output: &str) -> impl Iterator<Item = &str> {
    output.lines().map(str::trim).filter(|line| line.starts_with(|c: char| c.is_ascii_digit()))
}

fn run(command: &mut Command) -> Result<String> {
    let program = command.get_program().to_string_lossy().into_owned();
    // In a group of its own, so that Ctrl-C cannot end `sbatch` between submitting and answering.
    let output = ares_files::system::shield_from_ctrl_c(command).output();
    let output =
        output.with_context(|| format!("cannot run {program}; is Slurm installed here?"))?;
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{program} failed: {}", errors.trim());
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
