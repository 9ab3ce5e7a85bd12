//! The calls into Windows, each behind a safe function.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::io;
use std::os::windows::io::{AsRawHandle, BorrowedHandle, FromRawHandle, OwnedHandle};
use std::ptr::{NonNull, null, null_mut};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::task::Waker;
use std::time::Duration;

use windows_sys::Wdk::System::SystemInformation::{
    NtQuerySystemInformation, SystemProcessInformation,
};
use windows_sys::Win32::Foundation::{
    ERROR_IO_INCOMPLETE, ERROR_IO_PENDING, HANDLE, INVALID_HANDLE_VALUE, NTSTATUS,
    STATUS_INFO_LENGTH_MISMATCH,
};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_FLAG_FIRST_PIPE_INSTANCE, FILE_FLAG_OVERLAPPED, ReadFile, WriteFile,
};
use windows_sys::Win32::System::Console::{CTRL_BREAK_EVENT, GenerateConsoleCtrlEvent};
use windows_sys::Win32::System::Diagnostics::Debug::{
    CheckRemoteDebuggerPresent, SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
};
use windows_sys::Win32::System::IO::{CancelIoEx, GetOverlappedResult, OVERLAPPED};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, IsProcessInJob,
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JobObjectBasicAccountingInformation, JobObjectBasicProcessIdList,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject,
    TerminateJobObject,
};
use windows_sys::Win32::System::Pipes::{CreateNamedPipeW, PIPE_REJECT_REMOTE_CLIENTS};
use windows_sys::Win32::System::Threading::{
    ALL_PROCESSOR_GROUPS, CreateEventW, GetActiveProcessorCount, GetCurrentProcess, INFINITE,
    OpenProcess, PROCESS_QUERY_INFORMATION, PROCESS_SUSPEND_RESUME, PROCESS_SYNCHRONIZE,
    RegisterWaitForSingleObject, UnregisterWaitEx, WT_EXECUTEINWAITTHREAD, WaitForSingleObject,
};
use windows_sys::Win32::System::WindowsProgramming::{
    SYSTEM_PROCESS_INFORMATION, SYSTEM_THREAD_INFORMATION,
};
use windows_sys::core::BOOL;

use super::table::{ProcessRow, ThreadRow};

// Microsoft does not document these two, but every Windows since XP has them.
#[link(name = "ntdll", kind = "raw-dylib")]
unsafe extern "system" {
    fn NtSuspendProcess(process: HANDLE) -> NTSTATUS;
    fn NtResumeProcess(process: HANDLE) -> NTSTATUS;
}

fn checked(succeeded: BOOL) -> io::Result<()> {
    if succeeded != 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

fn checked_status(status: NTSTATUS) -> io::Result<()> {
    if status >= 0 { Ok(()) } else { Err(io::Error::other(format!("NTSTATUS {status:#X}"))) }
}

/// # Safety
///
/// `handle` is what a call has just returned: a new handle, or the sign of its failure.
unsafe fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    if handle.is_null() || handle == INVALID_HANDLE_VALUE {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: it is open, and nothing else owns it.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

/// Windows gives times in units of 100 ns.
fn duration(units: u64) -> Duration {
    Duration::from_nanos(units * 100)
}

/// All that the machine has, whatever share of them this process may use.
pub fn cores() -> usize {
    // SAFETY: it takes no pointer.
    unsafe { GetActiveProcessorCount(ALL_PROCESSOR_GROUPS) }.max(1) as usize
}

/// Children inherit this. One that crashes or lacks a DLL then ends, and does not wait for a click.
pub fn show_no_error_boxes() {
    // SAFETY: it takes no pointer.
    unsafe { SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX) };
}

pub fn suspend(process: BorrowedHandle<'_>) -> io::Result<()> {
    // SAFETY: the handle is open.
    checked_status(unsafe { NtSuspendProcess(process.as_raw_handle()) })
}

pub fn resume(process: BorrowedHandle<'_>) -> io::Result<()> {
    // SAFETY: the handle is open.
    checked_status(unsafe { NtResumeProcess(process.as_raw_handle()) })
}

pub fn wait(process: BorrowedHandle<'_>, timeout: Duration) {
    // SAFETY: the handle is open.
    unsafe { WaitForSingleObject(process.as_raw_handle(), timeout.as_millis() as u32) };
}

pub fn is_debugged(process: BorrowedHandle<'_>) -> bool {
    let mut is_present = 0;
    // SAFETY: the handle is open, and the answer has a place.
    unsafe { CheckRemoteDebuggerPresent(process.as_raw_handle(), &mut is_present) };
    is_present != 0
}

/// Says whether it was sent.
pub fn send_ctrl_break(group: u32) -> bool {
    // SAFETY: it takes no pointer.
    unsafe { GenerateConsoleCtrlEvent(CTRL_BREAK_EVENT, group) != 0 }
}

/// No child inherits it, so it closes when this process ends.
pub struct JobHandle(OwnedHandle);

impl JobHandle {
    pub fn new() -> io::Result<Self> {
        // SAFETY: both arguments may be null, and the handle is new.
        unsafe { owned(CreateJobObjectW(null(), null())) }.map(Self)
    }

    pub fn around_this_process() -> io::Result<Self> {
        let job = Self::new()?;
        // SAFETY: the job's handle is open, and the other needs no opening.
        checked(unsafe { AssignProcessToJobObject(job.raw(), GetCurrentProcess()) })?;
        Ok(job)
    }

    pub fn set_limits(&self, limits: &JOBOBJECT_EXTENDED_LIMIT_INFORMATION) -> io::Result<()> {
        let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(limits) as u32);
        let limits = std::ptr::from_ref(limits).cast();
        // SAFETY: the handle is open, and the structure is the one of this class.
        checked(unsafe { SetInformationJobObject(self.raw(), class, limits, size) })
    }

    pub fn assign(&self, process: BorrowedHandle<'_>) -> io::Result<()> {
        // SAFETY: both handles are open.
        checked(unsafe { AssignProcessToJobObject(self.raw(), process.as_raw_handle()) })
    }

    pub fn terminate(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.raw(), 1) };
    }

    pub fn cpu(&self) -> Duration {
        let mut account = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        let (class, size) = (JobObjectBasicAccountingInformation, size_of_val(&account) as u32);
        let place = (&raw mut account).cast();
        // SAFETY: the handle is open, and the structure is the one of this class.
        unsafe { QueryInformationJobObject(self.raw(), class, place, size, null_mut()) };
        duration((account.TotalUserTime + account.TotalKernelTime) as u64)
    }

    pub fn process_ids(&self) -> Vec<u32> {
        /// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for more than any limit allows.
        #[repr(C)]
        struct List {
            assigned: u32,
            listed: u32,
            ids: [usize; 1024],
        }
        let mut list = List { assigned: 0, listed: 0, ids: [0; _] };
        let (class, size) = (JobObjectBasicProcessIdList, size_of::<List>() as u32);
        let place = (&raw mut list).cast();
        // SAFETY: the handle is open, and the structure is the one of this class.
        unsafe { QueryInformationJobObject(self.raw(), class, place, size, null_mut()) };
        list.ids.iter().take(list.listed as usize).map(|&id| id as u32).collect()
    }

    /// `None` if it has ended, even if its id is another process's by now.
    pub fn open_member(&self, id: u32) -> Option<OwnedHandle> {
        let rights = PROCESS_QUERY_INFORMATION | PROCESS_SUSPEND_RESUME | PROCESS_SYNCHRONIZE;
        // SAFETY: the handle is new.
        let process = unsafe { owned(OpenProcess(rights, 0, id)) }.ok()?;
        let mut is_member = 0;
        // SAFETY: both handles are open, and the answer has a place.
        unsafe { IsProcessInJob(process.as_raw_handle(), self.raw(), &mut is_member) };
        (is_member != 0).then_some(process)
    }

    fn raw(&self) -> HANDLE {
        self.0.as_raw_handle()
    }
}

/// Empty if the system refuses it.
pub fn process_table() -> Vec<ProcessRow> {
    static ROOM: AtomicUsize = AtomicUsize::new(1 << 16);
    loop {
        let mut table = vec![0_u64; ROOM.load(Ordering::Relaxed) / 8];
        let (place, size) = (table.as_mut_ptr().cast(), size_of_val(&*table));
        // SAFETY: the place is aligned and has this size.
        let status = unsafe {
            NtQuerySystemInformation(SystemProcessInformation, place, size as u32, null_mut())
        };
        match status {
            STATUS_INFO_LENGTH_MISMATCH => ROOM.store(2 * size, Ordering::Relaxed),
            0.. => return process_rows(&table),
            _ => return Vec::new(),
        }
    }
}

/// Each process is followed by its threads, and says how far on the next process is.
fn process_rows(table: &[u64]) -> Vec<ProcessRow> {
    /// # Safety
    ///
    /// Any bytes make a `T`.
    unsafe fn read<T>(table: &[u64], offset: usize) -> Option<T> {
        let is_inside = offset + size_of::<T>() <= size_of_val(table);
        // SAFETY: the bytes lie inside the table.
        is_inside.then(|| unsafe { table.as_ptr().byte_add(offset).cast::<T>().read_unaligned() })
    }
    let (mut rows, mut offset) = (Vec::new(), 0);
    // SAFETY: the structure has only numbers and raw pointers.
    while let Some(process) = unsafe { read::<SYSTEM_PROCESS_INFORMATION>(table, offset) } {
        let thread = |index: usize| {
            let inside = size_of_val(&process) + index * size_of::<SYSTEM_THREAD_INFORMATION>();
            // SAFETY: the structure has only numbers and raw pointers.
            let thread = unsafe { read::<SYSTEM_THREAD_INFORMATION>(table, offset + inside) }?;
            let (state, wait_reason) = (thread.ThreadState, thread.WaitReason);
            Some(ThreadRow { state, wait_reason, switches: thread.Reserved3 })
        };
        // The fields that the header leaves unnamed end with these three times.
        let times = process.Reserved1.as_chunks().0;
        let [created, user, kernel] = [3, 4, 5].map(|index| u64::from_ne_bytes(times[index]));
        rows.push(ProcessRow {
            id: process.UniqueProcessId as usize as u32,
            created,
            cpu: duration(user + kernel),
            memory_bytes: process.WorkingSetSize as u64,
            threads: (0..process.NumberOfThreads as usize).map_while(thread).collect(),
        });
        match process.NextEntryOffset {
            0 => break,
            distance => offset += distance as usize,
        }
    }
    rows
}

type WakerSlot = Mutex<Option<Waker>>;

/// The kernel's end of a pipe. Windows does its one read or write in the background.
pub struct PipeEnd {
    pipe: OwnedHandle,
    /// Set when a transfer is done.
    event: OwnedHandle,
    /// The system's wait for the event, which calls [`wake`].
    wait: HANDLE,
    waker: Arc<WakerSlot>,
    /// From a `Box`. While `is_busy`, this and the buffer belong to the system.
    overlapped: NonNull<OVERLAPPED>,
    buffer: Vec<u8>,
    is_busy: bool,
}

// SAFETY: it owns what its pointers lead to, and any thread may finish or cancel a transfer.
unsafe impl Send for PipeEnd {}

unsafe extern "system" fn wake(slot: *mut c_void, _timed_out: bool) {
    // SAFETY: the slot's `PipeEnd` ends the wait, and with it these calls, before it drops the slot.
    let slot = unsafe { &*slot.cast::<WakerSlot>() };
    let waker = slot.lock().unwrap_or_else(PoisonError::into_inner).take();
    waker.into_iter().for_each(Waker::wake);
}

impl PipeEnd {
    /// Fails if the name is taken.
    pub fn create(name: &str, access: u32, room: u32) -> io::Result<Self> {
        let name = Vec::from_iter(name.encode_utf16().chain([0]));
        let flags = access | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE;
        let mode = PIPE_REJECT_REMOTE_CLIENTS;
        // SAFETY: the name ends in a zero, the attributes may be null, and the handle is new.
        let pipe = unsafe {
            owned(CreateNamedPipeW(name.as_ptr(), flags, mode, 1, room, room, 0, null()))
        }?;
        // SAFETY: both pointers may be null, and the handle is new.
        let event = unsafe { owned(CreateEventW(null(), 0, 0, null())) }?;
        let (mut wait, waker) = (null_mut(), Arc::new(WakerSlot::default()));
        let (watched, slot) = (event.as_raw_handle(), Arc::as_ptr(&waker).cast());
        // SAFETY: the event and the slot last until `drop` has ended the wait.
        checked(unsafe {
            let flags = WT_EXECUTEINWAITTHREAD;
            RegisterWaitForSingleObject(&mut wait, watched, Some(wake), slot, INFINITE, flags)
        })?;
        let overlapped = NonNull::from(Box::leak(Box::default()));
        Ok(Self { pipe, event, wait, waker, overlapped, buffer: Vec::new(), is_busy: false })
    }

    pub fn is_busy(&self) -> bool {
        self.is_busy
    }

    pub fn wake_when_done(&self, waker: &Waker) {
        *self.waker.lock().unwrap_or_else(PoisonError::into_inner) = Some(waker.clone());
    }

    pub fn begin_read(&mut self, most: usize) -> io::Result<()> {
        let (pipe, overlapped) = self.prepare();
        self.buffer.resize(most, 0);
        let buffer = self.buffer.as_mut_ptr();
        // SAFETY: the buffer and the structure stay where they are, and untouched, while `is_busy`.
        self.note_beginning(unsafe { ReadFile(pipe, buffer, most as u32, null_mut(), overlapped) })
    }

    pub fn begin_write(&mut self, bytes: &[u8]) -> io::Result<()> {
        let (pipe, overlapped) = self.prepare();
        self.buffer = bytes.to_vec();
        let (buffer, length) = (self.buffer.as_ptr(), bytes.len() as u32);
        // SAFETY: the buffer and the structure stay where they are, and untouched, while `is_busy`.
        self.note_beginning(unsafe { WriteFile(pipe, buffer, length, null_mut(), overlapped) })
    }

    /// The bytes that were read or written, or `None` while that goes on.
    pub fn finish(&mut self) -> Option<io::Result<&[u8]>> {
        let (pipe, overlapped) = (self.pipe.as_raw_handle(), self.overlapped.as_ptr());
        let mut length = 0;
        // SAFETY: the handle is open, and the structure is that of its last transfer.
        match checked(unsafe { GetOverlappedResult(pipe, overlapped, &mut length, 0) }) {
            Err(error) if error.raw_os_error() == Some(ERROR_IO_INCOMPLETE as i32) => None,
            done => {
                self.is_busy = false;
                Some(done.map(|()| &self.buffer[..length as usize]))
            }
        }
    }

    fn prepare(&mut self) -> (HANDLE, *mut OVERLAPPED) {
        assert!(!self.is_busy, "a pipe's end does one transfer at a time");
        let fresh = OVERLAPPED { hEvent: self.event.as_raw_handle(), ..OVERLAPPED::default() };
        // SAFETY: no transfer is using it.
        unsafe { self.overlapped.write(fresh) };
        (self.pipe.as_raw_handle(), self.overlapped.as_ptr())
    }

    fn note_beginning(&mut self, is_done: BOOL) -> io::Result<()> {
        match checked(is_done) {
            Err(error) if error.raw_os_error() != Some(ERROR_IO_PENDING as i32) => Err(error),
            _ => {
                self.is_busy = true;
                Ok(())
            }
        }
    }
}

impl Drop for PipeEnd {
    fn drop(&mut self) {
        let (pipe, overlapped) = (self.pipe.as_raw_handle(), self.overlapped.as_ptr());
        // SAFETY: with `INVALID_HANDLE_VALUE` the first call returns only after any call of `wake`.
        // A transfer is cancelled and awaited, so the system no longer uses what is then freed.
        unsafe {
            UnregisterWaitEx(self.wait, INVALID_HANDLE_VALUE);
            if self.is_busy {
                CancelIoEx(pipe, overlapped);
                GetOverlappedResult(pipe, overlapped, &mut 0, 1);
            }
            drop(Box::from_raw(overlapped));
        }
    }
}
