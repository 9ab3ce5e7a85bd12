//! The `ares` command line: a file for each subcommand, with no logic of its own.

mod check;
mod compare;
mod completions;
mod course;
mod doctor;
mod grades;
mod hunt;
mod internal;
mod new;
mod options;
mod output;
mod progress;
mod rerun;
mod rules;
mod run;
mod standings;
mod study;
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
    New(new::Args),
    Run(Box<run::Args>),
    Check(check::Args),
    Compare(compare::Args),
    View(view::Args),
    Rerun(rerun::Args),
    Verify(verify::Args),
    #[command(subcommand)]
    World(world::Command),
    #[command(subcommand)]
    Rules(rules::Command),
    Tournament(Box<tournament::Args>),
    Grades(grades::Args),
    Course(course::Args),
    Study(study::Args),
    Hunt(hunt::Args),
    Doctor(doctor::Args),
    Completions(completions::Args),
    #[command(subcommand, name = ares_kernel::INTERNAL, hide = true)]
    Internal(internal::Role),
}

fn main() -> ExitCode {
    let cli = Cli::try_parse().unwrap_or_else(|error| run::with_world_tip(error).exit());
    let done = match cli.command {
        Command::New(args) => new::run(args),
        Command::Rerun(args) => rerun::run(args),
        Command::Completions(args) => completions::run(args),
        Command::Run(args) => run::run(*args),
        Command::Check(args) => check::run(args),
        Command::Compare(args) => compare::run(args),
        Command::View(args) => view::run(args),
        Command::Verify(args) => verify::run(&args),
        Command::World(command) => world::run(command),
        Command::Rules(command) => rules::run(command),
        Command::Tournament(args) => tournament::run(*args),
        Command::Grades(args) => grades::run(&args),
        Command::Course(args) => course::run(args),
        Command::Study(args) => study::run(args),
        Command::Hunt(args) => hunt::run(args),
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
