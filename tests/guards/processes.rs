use std::process::{Command, Stdio};

use super::trial::Trial;

fn opening_the_kernels(file: &str) -> Trial {
    Trial::of(&format!("open('/proc/' + open('kernel.pid').read().strip() + '/{file}', 'rb')"))
}

#[test]
fn the_kernels_command_line_and_environment_cannot_be_read() {
    opening_the_kernels("cmdline").is_refused();
    opening_the_kernels("environ").is_refused();
}

#[test]
fn the_kernels_memory_cannot_be_read() {
    // Where Yama already keeps a child out of its parent's memory, the map of it is still open.
    let yama = std::fs::read_to_string("/proc/sys/kernel/yama/ptrace_scope");
    let file = if yama.is_ok_and(|scope| scope.trim() != "0") { "maps" } else { "mem" };
    opening_the_kernels(file).is_refused();
}

#[test]
fn another_process_cannot_be_signalled_or_limited() {
    let mut bystander = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
    for attempt in [
        "import signal; os.kill(PID, signal.SIGCONT)",
        "import resource; resource.prlimit(PID, resource.RLIMIT_CORE, (0, 0))",
        "import fcntl; fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, PID)",
    ] {
        Trial::of(&attempt.replace("PID", &bystander.id().to_string())).is_refused();
    }
    assert!(bystander.wait().unwrap().success());
}
