//! Keeps a game on one core. Its processes wake each other in every turn, which is slow across cores.

use nix::sched::{CpuSet, sched_getaffinity, sched_setaffinity};
use nix::unistd::{Pid, getpid};

use crate::system::Core;

const THIS_THREAD: Pid = Pid::from_raw(0);

/// Does `work` on `core`, as do the processes that it starts.
pub fn on_core<T>(core: Core, work: impl FnOnce() -> T) -> T {
    let before = sched_getaffinity(THIS_THREAD);
    // The choice changes no result, so it may fail.
    let _ = chosen(core).and_then(|cores| sched_setaffinity(THIS_THREAD, &cores));
    let done = work();
    let _ = before.and_then(|cores| sched_setaffinity(THIS_THREAD, &cores));
    done
}

/// Gives `process`, which another has started, the cores of this one.
pub fn share_cores_with(process: Pid) {
    let _ = sched_getaffinity(THIS_THREAD).and_then(|cores| sched_setaffinity(process, &cores));
}

fn chosen(core: Core) -> nix::Result<CpuSet> {
    // The first thread keeps the cores that the user allowed.
    let all = sched_getaffinity(getpid())?;
    let numbers = Vec::from_iter((0..CpuSet::count()).filter(|&it| all.is_set(it) == Ok(true)));
    match core {
        Core::Own { worker, workers } if workers == numbers.len() => {
            let mut one = CpuSet::new();
            one.set(numbers[worker]).map(|()| one)
        }
        _ => Ok(all),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_worker_has_one_core_only_while_each_core_has_a_worker() {
        let now = || {
            let cores = sched_getaffinity(THIS_THREAD).unwrap();
            Vec::from_iter((0..CpuSet::count()).filter(|&it| cores.is_set(it).unwrap()))
        };
        let check = || {
            let all = now();
            let own = |worker| Core::Own { worker, workers: all.len() };
            let each = (0..all.len()).flat_map(|worker| on_core(own(worker), now));
            assert_eq!(Vec::from_iter(each), all);
            assert_eq!(on_core(own(0), || on_core(Core::Any, now)), all);
            assert_eq!(on_core(Core::Own { worker: 0, workers: all.len() + 1 }, now), all);
            assert_eq!(now(), all);
        };
        std::thread::scope(|scope| scope.spawn(check).join().unwrap());
    }
}
