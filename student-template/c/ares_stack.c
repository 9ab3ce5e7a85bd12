// When the agent crashes, or ARES stops it in an endless loop, this writes its stack to the log.
// ARES turns that into your files and lines. There is nothing here to call.
#ifndef _XOPEN_SOURCE
#define _XOPEN_SOURCE 700
#endif

#include <signal.h>
#include <stdlib.h>
#include <string.h>

#if defined(__GLIBC__) || defined(__APPLE__)
#include <execinfo.h>
#include <unistd.h>

enum { MOST_CALLS = 128 };

static void print_stack(int signal_number) {
  static const char heading[] = "The agent's stack, as addresses:\n";
  void *calls[MOST_CALLS];
  if (write(STDERR_FILENO, heading, sizeof heading - 1) > 0) {
    backtrace_symbols_fd(calls, backtrace(calls, MOST_CALLS), STDERR_FILENO);
  }
  signal(signal_number, SIG_DFL);
  raise(signal_number);
}

// Runs before `main`.
__attribute__((constructor)) static void watch_for_crashes(void) {
  if (!getenv("ARES_SCRATCH")) return;  // Only an agent that ARES started has a reader for it.

  // The first call loads a library, which a signal handler must not do.
  void *call;
  backtrace(&call, 1);

  // After an endless recursion, the usual stack has no room for the handler.
  static char spare_bytes[1 << 17];
  stack_t spare;
  memset(&spare, 0, sizeof spare);
  spare.ss_sp = spare_bytes;
  spare.ss_size = sizeof spare_bytes;
  sigaltstack(&spare, NULL);

  const int signals[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP};
  for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
    struct sigaction action;
    // A sanitizer may have a handler already, and it says more.
    if (sigaction(signals[i], NULL, &action) != 0 || action.sa_handler != SIG_DFL) continue;
    action.sa_handler = print_stack;
    action.sa_flags = SA_ONSTACK;
    sigaction(signals[i], &action, NULL);
  }
}

#elif defined(_WIN64) && defined(__GNUC__) && defined(__x86_64__)
#include <stdio.h>
#include <windows.h>

enum { MOST_CALLS = 128 };

static HANDLE main_thread;
static char program[3 * MAX_PATH];
// Where the program lies in memory, and where its file says that it would.
static DWORD64 real_start, real_end, written_start;

static void print_line(const char *file, DWORD64 address) {
  static char line[sizeof program + 32];
  DWORD size = (DWORD)snprintf(line, sizeof line, "%s[0x%llx]\n", file, address);
  WriteFile(GetStdHandle(STD_ERROR_HANDLE), line, size, &size, NULL);
}

// Writes what glibc would, whose first two lines are of the handler and of its caller.
static void print_stack(CONTEXT *place) {
  static const char heading[] = "The agent's stack, as addresses:\n";
  DWORD size;
  WriteFile(GetStdHandle(STD_ERROR_HANDLE), heading, sizeof heading - 1, &size, NULL);
  print_line(program, 0);
  print_line("system", 0);
  for (int depth = 0; depth < MOST_CALLS && place->Rip; depth++) {
    DWORD64 at = place->Rip, base, frame;
    int is_own = at >= real_start && at < real_end;
    print_line(is_own ? program : "system", is_own ? at - real_start + written_start : at);
    PRUNTIME_FUNCTION function = RtlLookupFunctionEntry(at, &base, NULL);
    void *unused;
    if (function) {
      RtlVirtualUnwind(0, base, at, function, place, &unused, &frame, NULL);
    } else if (depth == 0) {
      // A function with no frame has only its return address on the stack.
      place->Rip = *(DWORD64 *)place->Rsp;
      place->Rsp += sizeof(DWORD64);
    } else {
      break;
    }
  }
}

static LONG WINAPI on_crash(EXCEPTION_POINTERS *crash) {
  static CONTEXT place;
  place = *crash->ContextRecord;
  print_stack(&place);
  return EXCEPTION_EXECUTE_HANDLER;
}

static void on_abort(int signal_number) {
  static CONTEXT place;
  (void)signal_number;
  RtlCaptureContext(&place);
  print_stack(&place);
  TerminateProcess(GetCurrentProcess(), 3);  // The status of `abort`, without its dialog.
}

// Windows calls this on a thread of its own.
static BOOL WINAPI on_break(DWORD event) {
  static CONTEXT place;
  place.ContextFlags = CONTEXT_FULL;
  if (event == CTRL_BREAK_EVENT && SuspendThread(main_thread) != (DWORD)-1) {
    if (GetThreadContext(main_thread, &place)) print_stack(&place);
    TerminateProcess(GetCurrentProcess(), 3);
  }
  return FALSE;
}

static const IMAGE_OPTIONAL_HEADER *header_of(const void *image) {
  const char *start = (const char *)image + ((const IMAGE_DOS_HEADER *)image)->e_lfanew;
  return &((const IMAGE_NT_HEADERS *)start)->OptionalHeader;
}

// Runs before `main`.
__attribute__((constructor)) static void watch_for_crashes(void) {
  if (!getenv("ARES_SCRATCH")) return;  // Only an agent that ARES started has a reader for it.

  wchar_t path[MAX_PATH];
  DWORD64 head[128];
  FILE *file = GetModuleFileNameW(NULL, path, MAX_PATH) ? _wfopen(path, L"rb") : NULL;
  if (!file) return;
  size_t count = fread(head, sizeof head, 1, file);
  fclose(file);
  if (count != 1) return;
  written_start = header_of(head)->ImageBase;
  real_start = (DWORD64)GetModuleHandleW(NULL);
  real_end = real_start + header_of(head)->SizeOfImage;
  WideCharToMultiByte(CP_UTF8, 0, path, -1, program, sizeof program, NULL, NULL);

  // After an endless recursion, the handler needs this much of the stack.
  ULONG spare_bytes = 1 << 16;
  SetThreadStackGuarantee(&spare_bytes);
  main_thread = OpenThread(THREAD_ALL_ACCESS, FALSE, GetCurrentThreadId());
  SetUnhandledExceptionFilter(on_crash);
  SetConsoleCtrlHandler(on_break, TRUE);
  signal(SIGABRT, on_abort);
}
#endif
