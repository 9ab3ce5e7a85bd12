//! The calls into Windows, each behind a safe function.
#![allow(unsafe_code)]

use std::io;
use std::os::windows::ffi::OsStrExt;
use std::path::Path;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use windows_sys::Win32::Storage::FileSystem::GetDiskFreeSpaceExW;
use windows_sys::Win32::System::Console::{CTRL_CLOSE_EVENT, SetConsoleCtrlHandler};
use windows_sys::core::BOOL;

/// About as long as Windows waits for a program whose window is being closed.
const CLOSING_TIME: Duration = Duration::from_secs(5);

fn flags() -> MutexGuard<'static, Vec<Arc<AtomicBool>>> {
    static FLAGS: Mutex<Vec<Arc<AtomicBool>>> = Mutex::new(Vec::new());
    FLAGS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Windows calls this on a new thread.
extern "system" fn on_console_event(event: u32) -> BOOL {
    if flags().iter().filter(|flag| flag.swap(true, Ordering::Relaxed)).count() > 0 {
        std::process::exit(1);
    }
    if event == CTRL_CLOSE_EVENT {
        // The program ends as soon as this returns.
        std::thread::sleep(CLOSING_TIME);
    }
    true.into()
}

/// A flag that the first Ctrl-C or Ctrl-Break sets. The second ends the program at once.
pub fn interruption() -> io::Result<Arc<AtomicBool>> {
    let (mut flags, interrupted) = (flags(), Arc::default());
    // SAFETY: the handler has the right signature, and lasts as long as the program.
    if flags.is_empty() && unsafe { SetConsoleCtrlHandler(Some(on_console_event), 1) } == 0 {
        return Err(io::Error::last_os_error());
    }
    flags.push(Arc::clone(&interrupted));
    Ok(interrupted)
}

pub fn free_bytes(folder: &Path) -> io::Result<u128> {
    // The name of a network folder must end in a separator.
    let name = Vec::from_iter(folder.join("").as_os_str().encode_wide().chain([0]));
    let mut free = 0;
    // SAFETY: the name ends in a zero, the answer has a place, and the other two may be null.
    match unsafe { GetDiskFreeSpaceExW(name.as_ptr(), &mut free, null_mut(), null_mut()) } {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(free.into()),
    }
}
