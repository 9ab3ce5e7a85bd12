//! What depends on the operating system. Only Unix so far.

use std::io;
use std::os::fd::AsFd;

use nix::poll::{PollFd, PollFlags, poll};

/// Waits for input, for at most `milliseconds`. Says whether the terminal is still there, since
/// crossterm would loop for ever on one that has hung up.
pub fn wait_for_input(milliseconds: u8) -> bool {
    let stdin = io::stdin();
    let mut input = [PollFd::new(stdin.as_fd(), PollFlags::POLLIN)];
    poll(&mut input, milliseconds).is_err()
        || input[0].revents().is_none_or(|flags| !flags.contains(PollFlags::POLLHUP))
}
