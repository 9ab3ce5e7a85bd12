"""Logs all that an agent can learn of how it was started, a fact to a line."""

import os
import resource
import signal
import sys
import threading
import traceback

import ares

with open("/proc/self/status") as file:
    kinds = ("Cap", "NoNewPrivs", "Seccomp", "Sig", "Umask", "Uid", "Gid", "Threads", "Cpus")
    status = [line for line in file if line.startswith(kinds) and not line.startswith("SigQ")]
with open("/proc/self/cmdline") as file:
    words = file.read()
limits = [name for name in dir(resource) if name.startswith("RLIMIT_")]
streams = (sys.stdin, sys.__stdout__, sys.stderr)
facts = [
    *status,
    *sorted(os.environ.items()),
    *[(name, resource.getrlimit(getattr(resource, name))) for name in limits],
    (words, sys.argv, sys.path, sys.flags, os.getcwd(), __file__, sorted(globals())),
    (os.getpid(), os.getppid(), os.getpgid(0), threading.current_thread().name, hash("seed")),
    (sorted(os.listdir("/proc/self/fd")), signal.getsignal(signal.SIGCHLD)),
    [(it.encoding, it.line_buffering, it.seekable(), it.buffer.raw.name) for it in streams],
    [getattr(it, "__name__", None) or type(it).__name__ for it in sys.meta_path],
    (traceback.format_stack(), sys.getrecursionlimit(), sys.stdout is sys.stderr),
    (ares.__file__, ares.__cached__, type(ares.__loader__), ares.connect.__code__.co_filename),
    sorted(vars(ares)),
    sorted(sys.modules),
]
for fact in facts:
    print(repr(fact).replace(os.environ["ARES_SCRATCH"], "SCRATCH"))
for _ in ares.connect().turns():
    pass
