//! Sites at which Slurm or the file system hides things, with scripts in Slurm's place.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use super::{SMALL, assert_same_results, usual_class};
use crate::common::{Desk, Ran, SEARCH_PATH, assert_says};

const SBATCH: &str = r#"echo "$*" >>"$SITE/submitted"; pwd >"$SITE/folder"
touch "$SITE/queued"; echo 'a notice of the site'; echo '41;far'"#;
/// The job is in a hidden partition of another cluster. It runs once it has been listed.
const SQUEUE: &str = r#"case "$*" in *--clusters=far*) echo 'CLUSTER: far' ;; *) exit ;; esac
case "$*" in *--all*) ;; *) exit ;; esac
[ -z "$SQUEUE_PARTITION" ] && [ -e "$SITE/queued" ] || exit 0
echo 41_0; rm "$SITE/queued"; cd "$(cat "$SITE/folder")"; . "$SITE/job" >slurm/41-0.log 2>&1; true"#;
const SCANCEL: &str = r#"echo "$SCANCEL_STATE$*" >>"$SITE/cancelled""#;
const TASK: &str = "SLURM_ARRAY_TASK_ID=0 sh slurm/task.sh\n";

/// `job` is what the cluster does in the tournament's folder.
fn play(job: &str) -> (Desk, Ran) {
    let desk = usual_class();
    for (name, script) in [("sbatch", SBATCH), ("squeue", SQUEUE), ("scancel", SCANCEL)] {
        let file = format!("site/{name}");
        desk.write(&file, format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(desk.path(&file), Permissions::from_mode(0o755)).unwrap();
    }
    desk.write("site/job", job);
    let run = format!("tournament class --worlds hidden --seeds 1 {SMALL}");
    desk.json(&format!("{run} --out here"));
    let mut command = desk.command(&format!("{run} --out there --slurm --jobs 1"));
    let site = desk.path("site");
    command.env("PATH", format!("{}:{}", site.display(), *SEARCH_PATH)).env("SITE", site);
    command.env("SQUEUE_PARTITION", "other").env("SCANCEL_STATE", "RUNNING");
    let ran = command.output().unwrap().into();
    (desk, ran)
}

#[track_caller]
fn assert_one_array_is_enough(job: &str) {
    let (desk, ran) = play(job);
    ran.succeeded();
    assert_eq!(desk.read("site/submitted").lines().count(), 1);
    assert_same_results(&desk, "here", "there");
}

#[test]
fn a_job_that_squeue_leaves_out_by_default_is_waited_for() {
    assert_one_array_is_enough(TASK);
}

#[test]
fn records_that_show_late_are_not_played_twice() {
    assert_one_array_is_enough(&format!("{TASK}mv games unseen; (sleep 3; mv unseen games) &"));
}

#[test]
fn a_job_that_has_left_no_trace_yet_is_not_submitted_again() {
    assert_one_array_is_enough(&format!("(sleep 3; {TASK}) &"));
}

#[test]
fn jobs_are_cancelled_before_giving_up() {
    let (desk, ran) = play("echo 'ares: not found'");
    ran.refused(1, "41-0.log ends: ares: not found");
    let cancelled = desk.read("site/cancelled");
    assert!(cancelled.starts_with("--name=ares-"), "{cancelled}");
    assert_says(&cancelled, "--clusters=far");
}

#[test]
fn a_task_plays_no_copy_that_changed_while_it_was_queued() {
    let (desk, ran) = play(&format!("for f in submissions/*/agent.sh; do echo >>$f; done\n{TASK}"));
    ran.refused(1, "the stored submission or build of all has changed");
    assert_eq!(super::records(&desk, "there"), 0);
}
