//! Takes over the terminal for a screen, and gives it back whatever happens.

use std::io::{self, IsTerminal};
use std::os::fd::AsFd;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::Result;
use ares_wid::Problem;
use nix::poll::{PollFd, PollFlags, poll};
use ratatui::crossterm::event::{
    self, DisableMouseCapture, EnableMouseCapture, Event, KeyEventKind,
};
use ratatui::crossterm::{cursor, execute};
use ratatui::{DefaultTerminal, Frame};

use crate::theme::Palette;

const FRAME_MS: u8 = 30;

pub trait Screen {
    fn draw(&mut self, frame: &mut Frame<'_>);
    fn handle(&mut self, event: &Event);
    fn is_done(&self) -> bool;

    /// Lets time pass, and says whether the screen has changed.
    fn tick(&mut self, _elapsed: Duration) -> bool {
        false
    }
}

/// `instead` tells a user without a terminal what else to do.
pub fn require(instead: &str) -> Result<(), Problem> {
    if io::stdin().is_terminal() && io::stdout().is_terminal() {
        return Ok(());
    }
    Err(Problem::new("this needs a terminal", instead))
}

/// Until the screen is done, `interrupted` is set, or the terminal hangs up.
pub fn run(screen: &mut impl Screen, interrupted: &AtomicBool) -> Result<()> {
    let earlier_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        restore();
        earlier_hook(panic);
    }));
    let shown = ratatui::try_init().and_then(|terminal| {
        // Dropping it would complain on stderr, and so panic, once the terminal has hung up.
        let mut terminal = std::mem::ManuallyDrop::new(terminal);
        execute!(io::stdout(), EnableMouseCapture)?;
        show(&mut terminal, screen, interrupted)
    });
    restore();
    Ok(shown?)
}

fn restore() {
    let _ = execute!(io::stdout(), DisableMouseCapture, cursor::Show);
    let _ = ratatui::try_restore();
}

fn show(
    terminal: &mut DefaultTerminal,
    screen: &mut impl Screen,
    interrupted: &AtomicBool,
) -> io::Result<()> {
    let palette = Palette::of_this_terminal();
    let (mut changed, mut ticked) = (true, Instant::now());
    while !screen.is_done() && !interrupted.load(Ordering::Relaxed) {
        if changed {
            terminal.draw(|frame| {
                screen.draw(frame);
                palette.adapt(frame.buffer_mut());
            })?;
        }
        // crossterm would spin for ever on a terminal that has gone, so that is asked first.
        let stdin = io::stdin();
        let mut input = [PollFd::new(stdin.as_fd(), PollFlags::POLLIN)];
        if poll(&mut input, FRAME_MS).is_ok()
            && input[0].revents().is_some_and(|flags| flags.contains(PollFlags::POLLHUP))
        {
            break;
        }
        changed = false;
        while !screen.is_done() && event::poll(Duration::ZERO)? {
            match event::read()? {
                Event::Key(key) if key.kind == KeyEventKind::Release => {}
                event => screen.handle(&event),
            }
            changed = true;
        }
        changed |= screen.tick(std::mem::replace(&mut ticked, Instant::now()).elapsed());
    }
    Ok(())
}
