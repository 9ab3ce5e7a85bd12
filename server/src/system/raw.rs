//! The calls for which there is no safe wrapper.
#![allow(unsafe_code)]

const NICENESS: i32 = 10;

/// On Linux this holds for the calling thread, and for the threads and processes that it starts.
pub fn lower_priority() {
    // SAFETY: `nice` takes a number, and touches no memory.
    unsafe { nix::libc::nice(NICENESS) };
}
