use super::trial::{MACHINES, Trial};
use crate::common::{assert_says, has_sandbox};

/// `attempt` with `N` as `under` succeeds, and as `over` fails for `reason`.
#[track_caller]
fn assert_limited(attempt: &str, flags: &str, [under, over]: [u32; 2], reason: &str) {
    let trial = |amount| Trial::of(&format!("N = {amount}\n{attempt}\nbe_seen()")).with(flags);
    for without in MACHINES {
        trial(over).play(without, "").failed(reason);
        trial(under).play(without, "").succeeded();
    }
}

const MEMORY: &str = "--set turn.memory_mb=64";

#[test]
fn memory() {
    assert_limited("kept = b'a' * (N << 20)", MEMORY, [40, 70], "limit of 64 MiB of memory");
}

#[test]
fn memory_spread_over_children() {
    let attempt = "
for _ in range(N):
    done, tell = os.pipe()
    if not os.fork(): kept = b'a' * (20 << 20); os.write(tell, b'.'); time.sleep(600)
    os.read(done, 1)";
    assert_limited(attempt, MEMORY, [2, 4], "limit of 64 MiB of memory");
}

#[test]
fn memory_that_is_held_but_not_resident() {
    let attempt = "
import mmap
kept = mmap.mmap(-1, 100 << 20)
for start in range(0, len(kept), 1 << 20):
    kept.write(b'a' * (1 << 20)); kept.madvise(mmap.MADV_DONTNEED, start, 1 << 20)
be_seen(); assert kept[0] == ord('a')";
    Trial::of(attempt).with(MEMORY).is_refused();
}

fn cores() -> u32 {
    nix::unistd::sysconf(nix::unistd::SysconfVar::_NPROCESSORS_ONLN).unwrap().unwrap() as u32
}

#[test]
fn processes() {
    let attempt = "for _ in range(N - 1): os.fork() or time.sleep(600)";
    let most = (cores() + 8).max(32);
    assert_limited(attempt, "", [most, most + 1], &format!("limit of {most} processes"));
}

#[test]
fn threads() {
    let attempt =
        "import _thread\nfor _ in range(N - 1): _thread.start_new_thread(time.sleep, (600,))";
    let most = (4 * cores()).max(256);
    assert_limited(attempt, "", [most, most + 1], &format!("limit of {most} threads"));
}

/// A scratch folder in memory refuses the write. One on disk is measured, and the agent fails.
#[track_caller]
fn assert_scratch_limited(attempt: &str, [under, over]: [u32; 2]) {
    if !has_sandbox() {
        return;
    }
    let trial = |amount| Trial::of(&format!("N = {amount}\n{attempt}\nbe_seen()"));
    for without in MACHINES {
        let played = trial(over).play(without, "");
        if !played.log.contains("No space left") {
            played.failed("scratch folder");
        }
        trial(under).play(without, "").succeeded();
    }
}

#[test]
fn scratch_space() {
    assert_scratch_limited("for n in range(N): open(str(n), 'wb').write(bytes(1 << 20))", [60, 66]);
}

#[test]
fn scratch_space_in_deleted_files() {
    let attempt = "
for _ in range(N):
    os.write(os.open('a', os.O_CREAT | os.O_WRONLY), bytes(1 << 20)); os.remove('a')";
    assert_scratch_limited(attempt, [60, 66]);
}

#[test]
fn scratch_space_in_an_unreadable_folder() {
    let attempt = "
os.mkdir('shut', 0o300)
for n in range(N): open(f'shut/{n}', 'wb').write(bytes(1 << 20))";
    assert_scratch_limited(attempt, [60, 66]);
}

#[test]
fn scratch_files() {
    assert_scratch_limited("for n in range(N): open(str(n), 'w')", [9_900, 10_001]);
}

#[test]
fn line_length() {
    let attempt = "assert 'SLEEP_RESULT' in end_turn('SLEEP'.ljust(70_000))[-1]";
    let trial = Trial::of(attempt).with("--set communication.max_bytes=0");
    trial.is_refused_unless("--set communication.max_bytes=1000");
    assert_says(&trial.play("", "").log, "longer than the limit of 65536 bytes");
}

#[test]
fn output_in_a_turn() {
    let attempt = "for _ in range(N): say(' ' * 1023)";
    let flags = "--set communication.max_bytes=0";
    assert_limited(attempt, flags, [4095, 4097], "limit of 4194304 bytes in one turn");
}

#[test]
fn log_size() {
    for without in MACHINES {
        let logging =
            |kib| Trial::of(&format!("os.write(2, b'a' * ({kib} << 10))")).play(without, "");
        logging(4095).succeeded();
        let cut = logging(8192);
        assert_eq!(cut.agent["status"], "alive");
        assert!(cut.log.len() < 4097 << 10);
        assert!(cut.log.ends_with("the log ends here, at its limit of 4 MiB\n"));
    }
}

#[test]
fn an_agent_that_never_reads_blocks_nobody() {
    let never_reading = |mib: u32| {
        let attempt = format!(
            "report('succeeded')\n\
             for _ in range({mib}): say(broadcast('a' * (1 << 20)), 'END_TURN')\n\
             say(*['END_TURN'] * 16); time.sleep(600)"
        );
        Trial::of(&attempt).with("--set communication.max_bytes=1048576")
    };
    for without in MACHINES {
        never_reading(9).play(without, "").failed("does not read its input");
        never_reading(7).play(without, "").succeeded();
    }
}
