"""The fork server: a Python that loads libraries once, and is forked for each agent.

ARES runs the team's own command in an empty folder, with this file as `sitecustomize`. The server
never returns from that import. Each agent does, once it is in its sandbox, and Python then goes on
to run the team's script as it always does. `forked.rs` is the other end.

    server --fork--> parent (joins the keeper's namespaces, reports the exit) --fork--> agent

The server reads nothing from a keeper, so it holds nothing of any agent or game.
"""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any

HERE = os.path.dirname(__file__)
SDK = "ares"
# A raw file has no buffer to write out.
IDLE_WHEN_FREED = ("FileIO", "BufferedReader", "generator")

PR_SET_SECCOMP, SECCOMP_MODE_FILTER, PR_SET_NO_NEW_PRIVS = 22, 2, 38
SYS_LANDLOCK_RESTRICT_SELF = 446
CAPABILITY_VERSION_3 = 0x20080522


def read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def setting(name: str) -> "list[str]":
    return os.fsdecode(read(os.path.join(HERE, name))).split("\0")[:-1]


def require(condition: object) -> None:
    """The server ends if this fails, and ARES starts the agents cold."""
    if not condition:
        raise RuntimeError


class SoughtNames:
    """Notes each module that is looked for, since a team's file of that name would be found."""

    def __init__(self) -> None:
        self.names: set[str] = set()

    def find_spec(self, name: str, *_: object) -> None:
        self.names.add(name.partition(".")[0])


class LoadedSdk:
    """Answers `import ares` with the SDK that the server loaded, if the team's file is the same."""

    def __init__(self) -> None:
        self.path = os.path.join(os.path.dirname(os.path.abspath(sys.argv[0])), f"{SDK}.py")
        self.source = read(os.path.join(HERE, "sdk")).replace(b"\r\n", b"\n")
        self.module = sys.modules[SDK] = type(sys)(SDK)
        exec(compile(self.source, self.path, "exec"), vars(self.module))
        del sys.modules[SDK]

    def find_spec(self, name: str, *_: object) -> "ModuleSpec | None":
        if name != SDK:
            return None
        sys.meta_path.remove(self)
        found = (finder.find_spec(name, None) for finder in sys.meta_path)
        spec = next(filter(None, found), None)
        is_ours = spec and spec.origin == self.path and "ARES_CONNECT" not in os.environ
        if spec and is_ours and read(self.path).replace(b"\r\n", b"\n") == self.source:
            self.loader, spec.loader = spec.loader, self  # type: ignore[assignment]
        return spec

    def create_module(self, _: "ModuleSpec") -> "ModuleType":
        return self.module

    def exec_module(self, module: "Any") -> None:
        module.__loader__ = module.__spec__.loader = self.loader
        if "ARES_SCRATCH" in os.environ:
            module._claim_pipes()  # All that the SDK's import does for one agent alone.


def load_libraries() -> "set[str]":
    """Returns the names that a team must not give to its own modules."""
    readable = tuple(os.path.join(folder, "") for folder in setting("readable"))
    for place in filter(os.path.exists, sys.path):
        require(os.path.join(os.path.realpath(place), "").startswith(readable))
    sought = SoughtNames()
    sys.meta_path.insert(0, sought)
    for name in setting("libraries"):
        if name == SDK:
            sys.meta_path.insert(1, LoadedSdk())
        else:
            __import__(name)
    sys.meta_path.remove(sought)
    return sought.names


def shares_nothing_with_its_forks() -> bool:
    """A fork would lose a thread, and would share an open file or shared memory."""
    maps = [line.split() for line in read("/proc/self/maps").splitlines()]
    shared = [fields for fields in maps if fields[1].endswith(b"s")]
    return (
        len(os.listdir("/proc/self/task")) == 1
        and len(os.listdir("/proc/self/fd")) == len(("stdin", "stdout", "stderr", "the listing"))
        and all(b"w" not in fields[1] and os.path.isfile(fields[-1]) for fields in shared)
    )


class Server:
    def __init__(self) -> None:
        loaded = set(sys.modules)
        self.socket, self.signal, self.atexit = map(__import__, ("_socket", "_signal", "atexit"))
        self.gc, self.time, self.resource = map(__import__, ("gc", "time", "resource"))
        self.ctypes = __import__("ctypes")
        # An agent finds only the modules that it imports itself.
        for name in set(sys.modules) - loaded:
            del sys.modules[name]
        libc = self.ctypes.PyDLL(None)
        self.fork, self.setns, self.prctl = libc.fork, libc.setns, libc.prctl
        self.capset, self.syscall, self.fflush = libc.capset, libc.syscall, libc.fflush
        self.long = self.ctypes.c_ulong
        self.two_longs = self.long * 2
        self.capability_header = (self.ctypes.c_uint32 * 2)(CAPABILITY_VERSION_3, 0)

    def serve(self, sought_names: "set[str]") -> None:
        """Returns only in an agent, which is then confined."""
        require(shares_nothing_with_its_forks())
        listener = self.socket.socket(self.socket.AF_UNIX)
        listener.bind(os.path.join(HERE, "socket"))
        listener.listen(128)
        self.signal.signal(self.signal.SIGCHLD, self.signal.SIG_IGN)
        # A collection would write to every object, and so copy all pages in each agent.
        self.gc.freeze()
        launchers = self.resource.getrusage(self.resource.RUSAGE_CHILDREN)
        seconds = self.time.process_time() + launchers.ru_utime + launchers.ru_stime
        with open(os.path.join(HERE, "ready"), "w") as ready:
            print(int(seconds * 1e6), *sought_names, file=ready)
        while True:
            keeper, _ = listener._accept()
            # Python's own work after a fork is left to the second one.
            if self.fork() == 0:
                listener.close()
                return self.start_agent(self.socket.socket(fileno=keeper))
            os.close(keeper)

    def start_agent(self, keeper: "Any") -> None:
        self.signal.signal(self.signal.SIGCHLD, self.signal.SIG_DFL)
        for namespace in self.receive(keeper)[0]:
            self.call(self.setns, namespace, 0)
            os.close(namespace)
        agent = os.fork()
        if agent == 0:
            self.confine(keeper)
            keeper.send(b"0\n")
            keeper.close()
            self.atexit.register(self.exit_early)
            return
        keeper.send(b"%d\n" % agent)
        keeper.send(b"%d\n" % os.waitpid(agent, 0)[1])
        keeper.recv(1)  # The kernel knows this process by its id until the keeper ends.
        os._exit(0)

    def confine(self, keeper: "Any") -> None:
        """Does what the keeper's own child does before it starts a program."""
        (*streams, ruleset), orders = self.receive(keeper)
        os.setpgid(0, 0)
        for number, stream in enumerate(streams):
            os.dup2(stream, number)
            os.close(stream)
        self.call(self.prctl, PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
        self.call(self.syscall, SYS_LANDLOCK_RESTRICT_SELF, ruleset, 0)
        os.close(ruleset)
        self.call(self.capset, self.capability_header, bytes(24))
        for order in orders:
            kind, name, value = order.split(" ", 2)
            if kind == "folder":
                os.chdir(value)
            elif kind == "variable":
                os.environ[name] = value
            elif kind == "limit":
                self.resource.setrlimit(int(name), (int(value), int(value)))
            else:
                code = self.ctypes.c_char_p(bytes.fromhex(value))
                address = self.long.from_buffer(code).value
                program = self.two_longs(int(name), address)
                self.call(self.prctl, PR_SET_SECCOMP, SECCOMP_MODE_FILTER, program)
        # `random` takes a new seed in every fork, but numpy does not.
        if "numpy.random" in sys.modules:
            sys.modules["numpy.random"].seed()

    def exit_early(self) -> None:
        """Python ends by freeing every object, which in a fork costs as much as a short game.

        That is skipped if the script ran to its end, and left nothing that acts when it is freed.
        """
        main = vars(sys.modules["__main__"])
        # Python takes `__file__` away after the script, unless that called `exit`.
        has_ended = hasattr(main.get("__loader__"), "path") and "__file__" not in main
        if has_ended and not hasattr(sys, "last_value"):
            # The server's own objects are frozen, and so are not listed.
            kinds = {type(it) for it in self.gc.get_objects()}
            if all(kind.__name__ in IDLE_WHEN_FREED for kind in kinds if hasattr(kind, "__del__")):
                sys.stdout.flush()
                sys.stderr.flush()
                self.fflush(None)
                os._exit(0)
        self.gc.unfreeze()

    def receive(self, keeper: "Any") -> "tuple[list[int], list[str]]":
        """Descriptors, and texts that each end in a NUL. One more NUL ends them all."""
        data, [(_, _, numbers)], _, _ = keeper.recvmsg(1 << 14, 64)
        while not data.endswith(b"\0\0"):
            more = keeper.recv(1 << 14)
            require(more)
            data += more
        return list(memoryview(numbers).cast("i")), os.fsdecode(data[:-2]).split("\0")

    def call(self, function: "Callable[..., int]", *arguments: object) -> None:
        require(function(*[self.long(it) if type(it) is int else it for it in arguments]) == 0)


def step_aside() -> "ImportError | None":
    """Leaves no trace of this file, and runs any `sitecustomize` that it has hidden."""
    sys.path.remove(HERE)
    sys.path_importer_cache.pop(HERE, None)
    own_path = os.environ.pop("PYTHONPATH").partition(":")[2]
    if own_path:
        os.environ["PYTHONPATH"] = own_path
    del sys.modules[__name__]
    try:
        __import__(__name__)
    except ImportError as error:
        require(error.name == __name__)
        return error
    return None


try:
    absence = step_aside()
    names = load_libraries()
    Server().serve(names)
except BaseException:
    # Python would report the error and then run the script, outside the sandbox.
    os._exit(1)
if absence:
    raise absence
