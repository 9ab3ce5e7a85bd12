//! When the agent overflows its stack, or ARES stops it in an endless loop, this writes its stack
//! to the log. ARES turns that into your files and lines.

/// `std::backtrace` allocates, which a signal handler must not do, so this uses glibc's.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub fn print_on_abort() {
    use std::ffi::{c_int, c_void};
    use std::ptr::null_mut;

    const SIGABRT: c_int = 6;
    const STDERR: c_int = 2;

    #[repr(C)]
    struct SignalStack {
        start: *mut u8,
        flags: c_int,
        size: usize,
    }

    extern "C" {
        fn backtrace(calls: *mut *mut c_void, most: c_int) -> c_int;
        fn backtrace_symbols_fd(calls: *const *mut c_void, count: c_int, to: c_int);
        fn write(to: c_int, bytes: *const c_void, count: usize) -> isize;
        fn signal(number: c_int, handler: Option<extern "C" fn(c_int)>) -> usize;
        fn sigaltstack(new: *const SignalStack, old: *mut SignalStack) -> c_int;
        fn raise(number: c_int) -> c_int;
    }

    extern "C" fn print_stack(number: c_int) {
        const HEADING: &str = "The agent's stack, as addresses:\n";
        let mut calls = [null_mut(); 128];
        // SAFETY: each call is given memory of the size that it is told.
        unsafe {
            write(STDERR, HEADING.as_ptr().cast(), HEADING.len());
            let count = backtrace(calls.as_mut_ptr(), calls.len() as c_int);
            backtrace_symbols_fd(calls.as_ptr(), count, STDERR);
            signal(number, None);
            raise(number);
        }
    }

    // Rust reports a stack overflow on a spare stack, and its own is too small for a second handler.
    let spare = vec![0_u8; 1 << 17].leak();
    let spare = SignalStack { start: spare.as_mut_ptr(), flags: 0, size: spare.len() };
    // SAFETY: the spare stack is never freed, and `backtrace` is given room for one call. That
    // first call loads a library, which the handler then need not do.
    unsafe {
        backtrace(&mut null_mut(), 1);
        sigaltstack(&spare, null_mut());
        signal(SIGABRT, Some(print_stack));
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn print_on_abort() {}
