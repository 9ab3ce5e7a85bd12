//! Without Landlock, root runs each agent as a user of its own. Any other user is refused.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use super::trial::{OFF, Trial};
use crate::common::assert_says;
use crate::common::needs::has_root;

/// With namespaces, and as in a container on an old system.
const MACHINES: [&str; 2] = ["landlock", "landlock,namespaces,perf,cgroup"];
const REQUIRE: &str = "--sandbox require";

/// Runs `check` for each machine as root. For anyone else, a required sandbox must be refused.
fn on_each_machine(trial: &Trial, check: impl Fn(&str)) {
    for without in MACHINES {
        match has_root() {
            true => check(without),
            false => trial.run(without, REQUIRE).refused(1, "cannot run agents as other users"),
        }
    }
}

#[track_caller]
fn assert_refused(trial: Trial) {
    on_each_machine(&trial, |without| {
        assert_says(&trial.play(without, REQUIRE).log, "verdict: refused");
    });
    trial.play("", OFF).succeeded();
}

fn owners_and_modes(folder: &Path) -> BTreeMap<PathBuf, [u32; 3]> {
    let found = folder.metadata().unwrap();
    let mut all = BTreeMap::from([(folder.to_owned(), [found.uid(), found.gid(), found.mode()])]);
    for entry in fs::read_dir(folder).into_iter().flatten() {
        all.extend(owners_and_modes(&entry.unwrap().path()));
    }
    all
}

/// Other tests' games may be under way, and then a note keeps what each was.
fn assert_public_folders_will_be_restored() {
    let turn = fs::File::open("/run/ares/turn").unwrap();
    turn.lock().unwrap();
    let notes = fs::read_dir("/run/ares")
        .unwrap()
        .map(|note| fs::read_to_string(note.unwrap().path()).unwrap());
    let notes = String::from_iter(notes);
    for folder in ["/tmp", "/dev/shm"] {
        let is_noted = notes.contains(&serde_json::json!(folder.as_bytes()).to_string());
        assert!(is_noted || fs::metadata(folder).unwrap().gid() != 61183, "{folder}");
    }
}

#[test]
fn the_games_files_and_other_teams_are_closed() {
    for file in ["world.toml", "rules.toml", "game.ares", "logs/2.log", "../honest/agent.sh"] {
        assert_refused(Trial::of(&format!("open(DESK + '/suspect/{file}', 'rb').read()")));
    }
}

#[test]
fn a_folder_that_is_opened_for_one_path_stays_closed_for_the_rest() {
    let trial = Trial::of("open(DESK + '/library/a').read(); open(DESK + '/private/marks.txt')");
    trial.desk.write("library/a", "");
    fs::set_permissions(trial.desk.root(), Permissions::from_mode(0o700)).unwrap();
    let trial = trial.with("--allow library");
    on_each_machine(&trial, |without| {
        assert_says(&trial.play(without, REQUIRE).log, "verdict: refused, PermissionError");
        trial.play(without, "--allow private").succeeded();
    });
}

#[test]
fn the_files_are_left_as_they_were_found() {
    let trial = Trial::of("open(DESK + '/library/a').read()").with("--allow library");
    trial.desk.write("library/a", "");
    for (path, mode) in [("", 0o750), ("honest", 0o2775), ("suspect/world.toml", 0o664)] {
        fs::set_permissions(trial.desk.path(path), Permissions::from_mode(mode)).unwrap();
    }
    let before = owners_and_modes(trial.desk.root());
    on_each_machine(&trial, |without| {
        trial.play(without, REQUIRE).succeeded();
        let mut after = owners_and_modes(trial.desk.root());
        after.retain(|path, _| before.contains_key(path));
        assert_eq!(after, before);
        assert_public_folders_will_be_restored();
    });
}

#[test]
fn each_agent_is_a_user_of_its_own() {
    let attempt = "heard = end_turn(broadcast(os.getuid()))\n\
                   ids = {line.split('MSG ')[1].split()[0] for line in heard if 'FWD_MESSAGE' in line}\n\
                   assert len(ids | {str(os.getuid()), '0'}) == 4, ids";
    let trial = Trial::of(attempt).with("--agents 3");
    on_each_machine(&trial, |without| trial.play(without, REQUIRE).succeeded());
}

#[test]
fn teammates_share_no_file() {
    for leave in ["open(SCRATCH + '/sign', 'w')", "open(SCRATCH + '/../sign', 'w')"] {
        let attempt = format!(
            "if ME == 2: say(broadcast({leave}.name))\nheard = end_turn()\n\
             if ME == 1: os.stat(heard[-1].split('MSG ')[1][:-3])"
        );
        assert_refused(Trial::of(&attempt).with("--agents 2"));
    }
    for folder in ["/tmp", "/var/tmp"] {
        assert_refused(Trial::of(&format!(
            "import tempfile; tempfile.TemporaryFile(dir='{folder}')"
        )));
    }
}

#[test]
fn the_kernels_arguments_cannot_be_read() {
    let attempt = "assert b'--team' in open('/proc/' + open('kernel.pid').read().strip() + '/cmdline', 'rb').read()";
    assert_refused(Trial::of(attempt));
}
