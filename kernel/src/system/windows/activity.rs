//! Whether a job's threads have work to do.

use std::time::{Duration, Instant};

use super::meter::TICK;
use super::table::ThreadRow;
use crate::system::Activity;

const TERMINATED: u32 = 4;
const WAITING: u32 = 5;
/// `Executive` and `WrExecutive`: for a read or a write, whether of a pipe or of a disk.
const FOR_A_TRANSFER: [u32; 2] = [0, 7];
/// For a timer, an event, a lock, a queue or a message, or suspended by its own program.
const FOR_WORK: [u32; 10] = [4, 5, 6, 11, 12, 13, 15, 16, 21, 37];

/// Without thread states, a clock that has stood still for so long is the only sign of sleep.
const STILL_CLOCK: Duration = Duration::from_millis(300);

/// Since when a count has stood still.
#[derive(Default)]
pub struct Stillness(Option<(u128, Instant)>);

impl Stillness {
    /// `woken` is when the kernel last gave an agent something to do.
    pub fn of_threads(&mut self, threads: &[ThreadRow], now: Instant, woken: Instant) -> Activity {
        let (mut busiest, mut switches) = (Activity::Asleep, 0);
        for thread in threads.iter().filter(|thread| thread.state != TERMINATED) {
            if thread.state != WAITING {
                busiest = Activity::Runnable;
            } else if FOR_A_TRANSFER.contains(&thread.wait_reason) {
                switches += u128::from(thread.switches);
            } else if !FOR_WORK.contains(&thread.wait_reason) {
                busiest = busiest.max(Activity::Blocked);
            }
        }
        if busiest != Activity::Asleep {
            self.0 = None;
            return busiest;
        }
        // One wait that lasts a whole tick is taken to be for input, and not for a disk.
        if self.length(switches, now, woken) >= TICK { Activity::Asleep } else { Activity::Blocked }
    }

    pub fn of_clock(&mut self, cpu: Duration, now: Instant, woken: Instant) -> Activity {
        let is_asleep = self.length(cpu.as_nanos(), now, woken) >= STILL_CLOCK;
        if is_asleep { Activity::Asleep } else { Activity::Runnable }
    }

    fn length(&mut self, count: u128, now: Instant, woken: Instant) -> Duration {
        self.0.take_if(|&mut (before, since)| before != count || since < woken);
        now - self.0.get_or_insert((count, now)).1
    }
}

#[cfg(test)]
mod tests {
    use super::Activity::{Asleep, Blocked, Runnable};
    use super::*;

    const READY: ThreadRow = ThreadRow { state: 1, wait_reason: 0, switches: 0 };

    fn waiting(wait_reason: u32, switches: u32) -> ThreadRow {
        ThreadRow { state: WAITING, wait_reason, switches }
    }

    /// The samples are a tick apart.
    fn verdicts<const N: usize>(samples: [[ThreadRow; 2]; N], woken_in_tick: u32) -> [Activity; N] {
        let (mut stillness, began, mut tick) = (Stillness::default(), Instant::now(), 0);
        samples.map(|threads| {
            tick += 1;
            let woken = began + TICK * if tick >= woken_in_tick { woken_in_tick } else { 0 };
            stillness.of_threads(&threads, began + TICK * tick, woken)
        })
    }

    #[test]
    fn a_reader_is_asleep_once_its_read_has_lasted_a_tick_whatever_its_timers_do() {
        let samples =
            [(1, 1), (2, 2), (2, 3)].map(|(io, timer)| [waiting(0, io), waiting(6, timer)]);
        assert_eq!(verdicts(samples, 0), [Blocked, Blocked, Asleep]);
    }

    #[test]
    fn a_thread_that_waits_for_a_core_or_a_page_is_not_asleep() {
        assert_eq!(verdicts([[waiting(0, 1), READY]; 2], 0), [Runnable; 2]);
        assert_eq!(verdicts([[waiting(0, 1), waiting(9, 1)]; 2], 0), [Blocked; 2]);
    }

    #[test]
    fn sleep_from_before_a_turn_does_not_count() {
        let samples = [[waiting(0, 1), waiting(15, 1)]; 4];
        assert_eq!(verdicts(samples, 3), [Blocked, Asleep, Blocked, Asleep]);
    }
}
