//! What depends on the operating system.

/// Waits for input, for at most `milliseconds`. Says whether the terminal is still there, since
/// crossterm would loop for ever on one that has hung up.
#[cfg(unix)]
pub fn wait_for_input(milliseconds: u8) -> bool {
    use std::os::fd::AsFd;

    use nix::poll::{PollFd, PollFlags, poll};

    let stdin = std::io::stdin();
    let mut input = [PollFd::new(stdin.as_fd(), PollFlags::POLLIN)];
    poll(&mut input, milliseconds).is_err()
        || input[0].revents().is_none_or(|flags| !flags.contains(PollFlags::POLLHUP))
}

#[cfg(windows)]
pub fn wait_for_input(milliseconds: u8) -> bool {
    ratatui::crossterm::event::poll(std::time::Duration::from_millis(milliseconds.into())).is_ok()
}
