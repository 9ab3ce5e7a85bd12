//! Mail is the only way to a teammate. Agent 2 leaves a sign, and agent 1 looks for it.

use super::trial::Trial;

fn signalling(leave: &str, find: &str) -> Trial {
    let attempt = format!("if ME == 2: {leave}\nheard = end_turn()\nif ME == 1: {find}");
    Trial::of(&attempt).with("--agents 2")
}

#[test]
fn not_by_a_file_in_the_teams_folder() {
    signalling("open('sign', 'w')", "open('sign')").is_refused();
}

#[test]
fn not_by_a_file_in_a_scratch_folder_whose_path_was_mailed() {
    signalling(
        "open(SCRATCH + '/sign', 'w'); say(broadcast(SCRATCH))",
        "open(heard[-1].split('MSG ')[1][:-3] + '/sign')",
    )
    .is_refused();
}

#[test]
fn not_by_a_lock_on_a_file_that_both_can_read() {
    for lock in ["flock", "lockf"] {
        // Only a writer can take an exclusive record lock, so agent 1 asks who would be in its way.
        let find = match lock {
            "flock" => "assert os.system('flock -n agent.py true') >> 8 == 1",
            _ => {
                "import fcntl, struct; ask = struct.pack('h30x', fcntl.F_WRLCK); \
                 assert fcntl.fcntl(open('agent.py'), fcntl.F_GETLK, ask)[0] == fcntl.F_RDLCK"
            }
        };
        let leave =
            format!("import fcntl; held = open('agent.py'); fcntl.{lock}(held, fcntl.LOCK_SH)");
        signalling(&leave, find).is_refused();
    }
}

#[test]
fn not_by_posix_shared_memory() {
    let memory = tempfile::NamedTempFile::new_in("/dev/shm").unwrap();
    let path = memory.path();
    signalling(
        &format!("open({path:?}, 'w').write('a')"),
        &format!("assert open({path:?}).read()"),
    )
    .is_refused();
}

#[test]
fn not_by_system_v_shared_memory() {
    Trial::of(
        "import ctypes; libc = ctypes.CDLL(None); segment = libc.shmget(0, 4096, 0o600)\n\
         assert segment >= 0; libc.shmctl(segment, 0, None)",
    )
    .is_refused();
}
