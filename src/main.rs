//! The `ares` command line: a file for each subcommand, with no logic of its own.

mod doctor;
mod grades;
mod internal;
mod options;
mod output;
mod progress;
mod rules;
mod run;
mod standings;
mod summary;
mod tournament;
mod verify;
mod view;
mod watch;
mod world;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// A classroom testbed in which student agents cooperate to dig survivors out of a grid world.
#[derive(Parser)]
#[command(version, max_term_width = 100, after_help = "Example:\n  ares run --team builtin:greedy")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(Box<run::Args>),
    View(view::Args),
    Verify(verify::Args),
    #[command(subcommand)]
    World(world::Command),
    #[command(subcommand)]
    Rules(rules::Command),
    Tournament(Box<tournament::Args>),
    Grades(grades::Args),
    Doctor(doctor::Args),
    #[command(subcommand, name = ares_kernel::INTERNAL, hide = true)]
    Internal(internal::Role),
}

fn main() -> ExitCode {
    let done = match Cli::parse().command {
        Command::Run(args) => run::run(*args),
        Command::View(args) => view::run(args),
        Command::Verify(args) => verify::run(&args),
        Command::World(command) => world::run(command),
        Command::Rules(command) => rules::run(command),
        Command::Tournament(args) => tournament::run(*args),
        Command::Grades(args) => grades::run(&args),
        Command::Doctor(args) => doctor::run(&args),
        Command::Internal(role) => internal::run(role),
    };
    match done {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            output::report(&error);
            ExitCode::from(if error.is::<ares_wid::Problem>() { 2 } else { 1 })
        }
    }
}
