// When the agent crashes, or ARES stops it in an endless loop, this writes its stack to the log.
// ARES turns that into your files and lines. There is nothing here to call.
#ifndef _XOPEN_SOURCE
#define _XOPEN_SOURCE 700
#endif

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#if defined(__GLIBC__) || defined(__APPLE__)
#include <execinfo.h>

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
#endif
