//! seccomp: which system calls an agent can make. One that is not listed here does not exist.

use std::collections::BTreeMap;

use anyhow::Result;
use nix::libc;
use seccompiler::SeccompCmpOp::{self, Eq, MaskedEq, Ne};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter, SeccompRule,
    sock_filter,
};
use syscalls::Sysno;

use crate::system::Port;

/// Landlock decides about their paths, and the rules below about some of their arguments.
const ALLOWED: &str = "
    read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 lseek sendfile splice
    tee copy_file_range open openat creat close close_range dup dup2 dup3 pipe pipe2 fcntl ioctl
    stat fstat lstat newfstatat fstatat statx statfs fstatfs access faccessat faccessat2 readlink
    readlinkat getdents getdents64 getcwd chdir fchdir umask mkdir mkdirat rmdir unlink unlinkat
    rename renameat renameat2 link linkat symlink symlinkat mknod mknodat ftruncate fsync fdatasync
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait
    epoll_pwait2 eventfd eventfd2 signalfd signalfd4 timerfd_create timerfd_settime timerfd_gettime
    brk mmap munmap mremap mprotect madvise msync mincore membarrier pkey_alloc pkey_free
    pkey_mprotect get_mempolicy mbind mseal map_shadow_stack
    clone fork vfork execve execveat exit exit_group wait4 waitid pidfd_open prctl arch_prctl
    set_tid_address set_robust_list rseq futex futex_waitv restart_syscall seccomp
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait sigaltstack
    kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo pidfd_send_signal pause alarm getitimer setitimer
    nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times
    getpid getppid gettid getpgid getpgrp getsid getuid geteuid getgid getegid getresuid getresgid
    getgroups setuid setgid setreuid setregid setresuid setresgid capget uname sysinfo getrandom
    getrlimit setrlimit prlimit64 getrusage getpriority getcpu sched_yield sched_getaffinity
    sched_getparam sched_getscheduler sched_getattr sched_get_priority_max sched_get_priority_min
    socket socketpair connect shutdown getsockname getpeername getsockopt setsockopt
    sendto recvfrom sendmsg recvmsg recvmmsg";

/// Ordinary programs make these in passing, and would fail if refused. Really made, they would
/// change files outside Landlock's sight, signal to a teammate, leave the process group, or let
/// an agent hold up the game by lowering its own priority. So they succeed and do nothing.
const PRETENDED: &str = "
    chmod fchmod fchmodat fchmodat2 chown fchown lchown fchownat utime utimes utimensat futimesat
    flock fadvise64 setsid setpgid setpriority ioprio_set sched_setaffinity sched_setscheduler
    sched_setparam sched_setattr";

/// Refused as a file system without them would.
const UNSUPPORTED: &str = "
    getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr setxattr lsetxattr fsetxattr
    removexattr lremovexattr fremovexattr fallocate";

const REFUSED: &str = "truncate";
/// Refused unless it has sockets of its own.
const SERVING: &str = "bind listen accept accept4";

/// Not in libc for every target.
const F_SETSIG: i32 = 10;
const F_SETOWN_EX: i32 = 15;
const F_SET_RW_HINT: i32 = 1036;

/// All of these hold for an argument, by its position.
type Conditions = Vec<(u8, SeccompCmpOp, i32)>;

#[derive(Default)]
struct Filter(BTreeMap<i64, Vec<SeccompRule>>);

/// What other guards leave to this one.
#[derive(Clone, Copy)]
pub struct Reach {
    pub port: Port,
    /// Landlock and a network namespace keep Unix sockets within the agent.
    pub own_sockets: bool,
    /// Landlock, a PID namespace or a user of its own keeps signals within the agent.
    pub signals_scoped: bool,
}

pub fn confine(reach: Reach) -> Result<()> {
    Ok(filters(reach)?.iter().try_for_each(|filter| seccompiler::apply_filter(filter))?)
}

/// In the order in which they are installed.
pub fn filters(reach: Reach) -> Result<[BpfProgram; 5]> {
    let mut pretended = Filter::of(&[PRETENDED]);
    for lock in [libc::F_SETLK, libc::F_SETLKW, libc::F_OFD_SETLK, libc::F_OFD_SETLKW] {
        pretended.add("fcntl", vec![(1, Eq, lock)])?;
    }
    // One would let it outlive its keeper, the other hide its memory from the kernel.
    for option in [libc::PR_SET_PDEATHSIG, libc::PR_SET_DUMPABLE] {
        pretended.add("prctl", vec![(0, Eq, option)])?;
    }
    if reach.port == Port::Inherited {
        // A new socket is "descriptor 0", which is connected to the kernel and stays so. Where two
        // filters answer a call, the later wins, so the refusals below leave only TCP over IPv4.
        pretended.0.extend(Filter::of(&["socket connect"]).0);
        pretended.add("close", vec![(0, Eq, 0)])?;
    }

    let mut unknown_requests = Filter::default();
    let known = [libc::FIONREAD, libc::FIONBIO, libc::FIOCLEX, libc::FIONCLEX];
    unknown_requests.add("ioctl", known.map(|request| (1, Ne, request as i32)).into())?;

    Ok([
        pretended.answer(0)?,
        unknown_requests.answer(libc::ENOTTY)?,
        Filter::of(&[UNSUPPORTED]).answer(libc::EOPNOTSUPP)?,
        refusals(reach)?.answer(libc::EPERM)?,
        only(&Filter::of(&[ALLOWED, PRETENDED, UNSUPPORTED, REFUSED, SERVING])),
    ])
}

/// Makes all other calls unknown. The other filters check the architecture.
///
/// Linux compiles a filter for each agent, so this one tests runs of numbers and not each number.
fn only(Filter(calls): &Filter) -> BpfProgram {
    let step = |code: u32, k: u32, jt| sock_filter { code: code as u16, jt, jf: 0, k };
    let answer = |action: SeccompAction| step(libc::BPF_RET, action.into(), 0);
    let below =
        |end: i64, action| [step(libc::BPF_JMP | libc::BPF_JGE, end as u32, 1), answer(action)];
    let load_the_number = step(libc::BPF_LD | libc::BPF_ABS, 0, 0);
    let mut program = vec![load_the_number];
    for run in Vec::from_iter(calls.keys().copied()).chunk_by(|one, next| one + 1 == *next) {
        program.extend(below(run[0], errno(libc::ENOSYS)));
        program.extend(below(run[run.len() - 1] + 1, SeccompAction::Allow));
    }
    program.push(answer(errno(libc::ENOSYS)));
    program
}

fn refusals(Reach { port, own_sockets, signals_scoped }: Reach) -> Result<Filter> {
    let has = |argument, bit: i32| (argument, MaskedEq(bit as u64), bit);
    let mut refused = Filter::of(&[REFUSED]);
    refused.add("clone", vec![has(0, libc::CLONE_NEWUSER)])?;
    // Such memory can be held without being resident in any process, where no check would see it.
    refused.add("mmap", vec![has(3, libc::MAP_SHARED | libc::MAP_ANONYMOUS)])?;
    refused.add("prlimit64", vec![(0, Ne, 0)])?;
    for command in
        [libc::F_SETOWN, F_SETOWN_EX, F_SETSIG, libc::F_SETLEASE, libc::F_NOTIFY, F_SET_RW_HINT]
    {
        refused.add("fcntl", vec![(1, Eq, command)])?;
    }
    // Before its third version, Landlock lets a file that is opened to be read be truncated.
    let truncating = |argument| {
        vec![(argument, MaskedEq((libc::O_ACCMODE | libc::O_TRUNC) as u64), libc::O_TRUNC)]
    };
    refused.add("open", truncating(1))?;
    refused.add("openat", truncating(2))?;

    let of_type = |kind| (1, MaskedEq(0xf), kind);
    // One of a pair of datagram sockets can still send to any address.
    refused.add("socketpair", vec![(0, Ne, libc::AF_UNIX)])?;
    for kind in [libc::SOCK_DGRAM, libc::SOCK_RAW] {
        refused.add("socketpair", vec![of_type(kind)])?;
    }
    if !own_sockets {
        refused.0.extend(Filter::of(&[SERVING]).0);
    }
    let families = [
        (libc::AF_UNIX, own_sockets),
        (libc::AF_INET, port != Port::None),
        (libc::AF_INET6, matches!(port, Port::Own | Port::Shared)),
    ];
    let families = families.into_iter().filter(|&(_, is_allowed)| is_allowed);
    let other_family = Vec::from_iter(families.map(|(family, _)| (0, Ne, family)));
    if other_family.is_empty() {
        refused.0.extend(Filter::of(&["socket connect"]).0);
    } else {
        refused.add("socket", other_family)?;
        refused.add("socket", vec![(2, Ne, 0), (2, Ne, libc::IPPROTO_TCP)])?;
        for kind in (0..16).filter(|&kind| kind != libc::SOCK_STREAM) {
            refused.add("socket", vec![of_type(kind)])?;
        }
        // Fast open connects without asking Landlock.
        refused.add("sendto", vec![has(3, libc::MSG_FASTOPEN)])?;
        refused.add("sendmsg", vec![has(2, libc::MSG_FASTOPEN)])?;
    }

    if !signals_scoped {
        // Its children's ids are not known yet, so only the group as a whole can be signalled.
        let own = nix::unistd::getpid().as_raw();
        refused.0.extend(Filter::of(&["tkill pidfd_send_signal"]).0);
        for call in ["kill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo"] {
            refused.add(call, [own, -own, 0].map(|target| (0, Ne, target)).into())?;
        }
    }
    Ok(refused)
}

/// `None` for a call that this architecture does not have.
fn number(name: &str) -> Option<i64> {
    name.parse::<Sysno>().ok().map(|call| call.id().into())
}

fn errno(number: i32) -> SeccompAction {
    SeccompAction::Errno(number as u32)
}

impl Filter {
    fn of(lists: &[&str]) -> Self {
        let calls = lists.iter().flat_map(|list| list.split_whitespace()).filter_map(number);
        Self(calls.map(|call| (call, Vec::new())).collect())
    }

    fn add(&mut self, name: &str, conditions: Conditions) -> Result<()> {
        let Some(call) = number(name) else { return Ok(()) };
        let condition = |(argument, test, value): (u8, SeccompCmpOp, i32)| {
            SeccompCondition::new(argument, SeccompCmpArgLen::Dword, test, (value as u32).into())
        };
        let conditions = conditions.into_iter().map(condition).collect::<Result<_, _>>()?;
        self.0.entry(call).or_default().push(SeccompRule::new(conditions)?);
        Ok(())
    }

    fn answer(self, number: i32) -> Result<BpfProgram> {
        let (listed, others) = (errno(number), SeccompAction::Allow);
        let filter =
            SeccompFilter::new(self.0, others, listed, std::env::consts::ARCH.try_into()?)?;
        Ok(filter.try_into()?)
    }
}

#[cfg(all(test, target_arch = "x86_64"))]
#[test]
fn every_listed_call_exists() {
    let names = [ALLOWED, PRETENDED, UNSUPPORTED, REFUSED, SERVING]
        .into_iter()
        .flat_map(str::split_whitespace);
    let unknown: Vec<_> = names.filter(|name| number(name).is_none()).collect();
    assert_eq!(unknown, ["fstatat"], "only the name that Arm uses for newfstatat");
}
