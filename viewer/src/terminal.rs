//! Takes over the terminal for a screen, and gives it back whatever happens.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::Result;
use ares_wid::Problem;
use ratatui::crossterm::event::{
    self, DisableMouseCapture, EnableMouseCapture, Event, KeyEventKind,
};
use ratatui::crossterm::{cursor, execute};
use ratatui::{DefaultTerminal, Frame};

use crate::system;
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

/// Shows it until the screen is done, `interrupted` is set, or the terminal hangs up.
pub fn run(screen: &mut impl Screen, interrupted: &AtomicBool) -> Result<()> {
    let earlier_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        restore();
        earlier_hook(panic);
    }));
    let shown = ratatui::try_init().and_then(|terminal| {
        // Once the terminal has hung up, dropping this would write to stderr, which panics.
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
        if !system::wait_for_input(FRAME_MS) {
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
