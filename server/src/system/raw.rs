//! The calls for which there is no safe wrapper.
#![allow(unsafe_code)]

/// With more, games would hardly run at all on a machine that others keep busy.
const NICENESS: i32 = 4;

/// On Linux this holds for the calling thread, and for the threads and processes that it starts.
pub fn lower_priority() {
    // SAFETY: `nice` takes a number, and touches no memory.
    unsafe { nix::libc::nice(NICENESS) };
}
