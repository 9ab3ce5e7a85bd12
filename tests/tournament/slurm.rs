//! These need a Slurm, which `.ci/with-slurm` provides.

use std::process::{Command, Stdio};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use super::{SMALL, assert_same_results, class, usual_class, wait_until};
use crate::common::{Ran, assert_says};

fn queue() -> String {
    Ran::from(Command::new("squeue").args(["--noheader", "--format=%T %N"]).output().unwrap())
        .succeeded()
        .stdout
}

#[test]
#[ignore = "needs Slurm"]
fn two_nodes_give_the_same_results_even_after_a_task_fails() {
    let desk = usual_class();
    let run = format!("tournament class --worlds hidden --seeds 3 {SMALL}");
    desk.json(&format!("{run} --out here"));
    // Slurm fails a task whose log cannot be opened.
    desk.write("logs/1.log/in the way", "");
    let logs = desk.path("logs").display().to_string();
    let ran = desk.ares(&format!("{run} --out there --slurm --jobs 3 --sbatch=--output={logs}/%a.log --sbatch --comment=marks"));
    assert_says(&ran.succeeded().stderr, "submitted again");
    assert_same_results(&desk, "here", "there");
    let jobs = Ran::from(Command::new("scontrol").args(["show", "jobs"]).output().unwrap()).stdout;
    ["NodeList=one", "NodeList=two", "Comment=marks"]
        .iter()
        .for_each(|fact| assert_says(&jobs, fact));
    desk.ares(&format!("{run} --out bad --slurm --sbatch=--partition=nowhere"))
        .refused(1, "sbatch failed");
}

#[test]
#[ignore = "needs Slurm"]
fn the_users_filter_for_squeue_hides_no_job() {
    let desk = usual_class();
    let mut command = desk
        .command(&format!("tournament class --worlds hidden --seeds 1 {SMALL} --out out --slurm"));
    command.arg("--sbatch=--begin=now+3").env("SQUEUE_PARTITION", "other");
    let said = Ran::from(command.output().unwrap()).succeeded().stderr;
    assert!(!said.contains("submitted again"), "{said}");
}

#[test]
#[ignore = "needs Slurm"]
fn an_interruption_cancels_the_jobs() {
    let desk = class(&[]);
    desk.write("class/sleepy/agent.sh", "sleep 1000");
    let run = format!(
        "tournament class --worlds hidden --out out --slurm --jobs 4 --set turn.idle_ms=1000000 {SMALL}"
    );
    let child = desk.command(&run).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until(|| queue().contains("RUNNING"));
    kill(Pid::from_raw(child.id() as i32), Signal::SIGINT).unwrap();
    Ran::from(child.wait_with_output().unwrap()).refused(1, "interrupted");
    wait_until(|| queue().is_empty());
}
