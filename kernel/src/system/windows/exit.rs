//! What a process's exit status means. A crash leaves the code of its exception there.

use windows_sys::Win32::Foundation::{
    NTSTATUS, STATUS_ACCESS_VIOLATION, STATUS_CONTROL_C_EXIT, STATUS_DLL_NOT_FOUND,
    STATUS_HEAP_CORRUPTION, STATUS_ILLEGAL_INSTRUCTION, STATUS_INTEGER_DIVIDE_BY_ZERO,
    STATUS_STACK_BUFFER_OVERRUN, STATUS_STACK_OVERFLOW,
};

use crate::failure::Cause;
use crate::failure::FailureKind::{Crashed, Exited, Killed};

/// As a shell's, for a program that could not be started.
pub const NOT_STARTED: i32 = 127;

pub fn cause(status: NTSTATUS) -> Cause {
    let crash = match status {
        STATUS_CONTROL_C_EXIT => return Killed.because("was ended by Ctrl-C or Ctrl-Break"),
        STATUS_DLL_NOT_FOUND => {
            return Exited.because("could not start, because a DLL that it needs is not on PATH");
        }
        STATUS_ACCESS_VIOLATION => "an access violation",
        STATUS_STACK_OVERFLOW => "a stack overflow",
        STATUS_INTEGER_DIVIDE_BY_ZERO => "a division by zero",
        STATUS_ILLEGAL_INSTRUCTION => "an illegal instruction",
        STATUS_HEAP_CORRUPTION => "a damaged heap",
        // Despite its name, this is how `abort` ends a program.
        STATUS_STACK_BUFFER_OVERRUN => "an abort",
        _ if status as u32 >> 16 == 0xC000 => "an exception",
        _ => return Exited.because(format!("exited with status {status}")),
    };
    Crashed.because(format!("crashed with {crash} ({status:#X})"))
}
