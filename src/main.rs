//! The `ares` command line: a file for each subcommand, with no logic of its own.

mod check;
mod compare;
mod completions;
mod course;
mod doctor;
mod game_events;
mod grades;
mod help;
mod hunt;
mod internal;
mod json_files;
mod new;
mod options;
mod output;
mod practice_flags;
mod progress;
mod rerun;
mod rules;
mod run;
mod score;
mod serve;
mod standings;
mod study;
mod submit;
mod summary;
mod system;
mod tournament;
mod ui;
mod usage_hints;
mod verify;
mod view;
mod watch;
mod world;

use std::process::ExitCode;

use ares_wid::{Problem, Setting};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

/// A classroom testbed in which student agents cooperate to dig out survivors.
#[derive(Parser)]
#[command(
    bin_name = "ares",
    version,
    max_term_width = 100,
    after_help = "Examples:\n  ares ui\n  ares run --team builtin:greedy"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Ui(ui::Args),
    New(new::Args),
    Run(Box<run::Args>),
    Check(check::Args),
    Compare(compare::Args),
    Score(score::Args),
    Submit(submit::Args),
    View(view::Args),
    Rerun(rerun::Args),
    Verify(verify::Args),
    #[command(subcommand, after_help = "Example:\n  ares world show village")]
    World(world::Command),
    #[command(subcommand, after_help = "Example:\n  ares rules show --rules ares-2002")]
    Rules(rules::Command),
    Tournament(Box<tournament::Args>),
    Grades(grades::Args),
    Course(course::Args),
    Serve(serve::Args),
    Study(study::Args),
    Hunt(hunt::Args),
    Doctor(doctor::Args),
    Completions(completions::Args),
    #[command(subcommand, name = ares_kernel::INTERNAL, hide = true)]
    Internal(internal::Role),
}

fn main() -> ExitCode {
    ares_files::system::with_large_stack(run_program)
}

fn run_program() -> ExitCode {
    Setting::spell_with(|setting| format!("--{}", setting.name()));
    let done = match (usage_hints::refuse_loose_assignment(), parse()) {
        (_, Err(help)) if !help.use_stderr() => output::delivered(help.print()),
        (Err(slip), _) => Err(slip.into()),
        (Ok(()), Err(mistake)) => run::with_world_tip(mistake).exit(),
        (Ok(()), Ok(cli)) => run_command(cli.command),
    };
    match done {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            output::report(&error);
            let is_the_input = error.is::<Problem>() || error.is::<ares_kernel::BuildError>();
            ExitCode::from(if is_the_input { 2 } else { 1 })
        }
    }
}

fn parse() -> Result<Cli, clap::Error> {
    let words = ares_files::system::arguments();
    if words.get(1).is_some_and(|word| word == ares_kernel::INTERNAL) {
        // Each agent has a keeper, which need not set up the flags of every command.
        let role = internal::Role::try_parse_from(&words[1..])?;
        return Ok(Cli { command: Command::Internal(role) });
    }
    Cli::from_arg_matches(&help::grouped(Cli::command()).try_get_matches_from(words)?)
}

fn run_command(command: Command) -> anyhow::Result<()> {
    match command {
        Command::Ui(args) => ui::run(args),
        Command::New(args) => new::run(args),
        Command::Rerun(args) => rerun::run(args),
        Command::Completions(args) => completions::run(args),
        Command::Run(args) => run::run(*args),
        Command::Check(args) => check::run(args),
        Command::Compare(args) => compare::run(args),
        Command::Score(args) => score::run(args),
        Command::Submit(args) => submit::run(args),
        Command::View(args) => view::run(args),
        Command::Verify(args) => verify::run(&args),
        Command::World(command) => world::run(command),
        Command::Rules(command) => rules::run(command),
        Command::Tournament(args) => tournament::run(*args),
        Command::Grades(args) => grades::run(&args),
        Command::Course(args) => course::run(args),
        Command::Serve(args) => system::serve(args),
        Command::Study(args) => study::run(args),
        Command::Hunt(args) => hunt::run(args),
        Command::Doctor(args) => doctor::run(&args),
        Command::Internal(role) => internal::run(role),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use super::*;

    /// Each with the words that lead to it, as in `ares world new`.
    fn public_commands() -> Vec<(String, clap::Command)> {
        let (mut found, mut waiting) = (Vec::new(), vec![("ares".to_owned(), Cli::command())]);
        while let Some((path, command)) = waiting.pop() {
            let public = command.get_subcommands().filter(|inner| !inner.is_hide_set());
            waiting.extend(public.map(|inner| (format!("{path} {inner}"), inner.clone())));
            found.push((path, command));
        }
        found
    }

    #[test]
    fn every_help_has_examples_of_its_own_command_that_parse() {
        for (path, command) in public_commands() {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let examples = Vec::from_iter(help.lines().filter_map(|line| line.strip_prefix("  ")));
            assert!(!examples.is_empty(), "{path} --help has no example");
            for example in examples {
                let unwrapped = example.trim_start_matches("source <(").trim_end_matches(')');
                let line = unwrapped.split(" > ").next().unwrap();
                assert!(line.starts_with(&path), "{path} --help shows {example}");
                if let Err(error) = Cli::try_parse_from(shlex::split(line).unwrap()) {
                    panic!("{example}: {error}");
                }
            }
        }
    }

    #[test]
    fn every_command_with_a_result_takes_json() {
        let lacks_it = |command: &clap::Command| {
            !command.has_subcommands() && !command.get_arguments().any(|it| it.get_id() == "json")
        };
        let lacking = public_commands().into_iter().filter(|(_, command)| lacks_it(command));
        let paths = BTreeSet::from_iter(lacking.map(|(path, _)| path));
        assert_eq!(Vec::from_iter(paths), ["ares completions", "ares ui", "ares world edit"]);
    }

    #[test]
    fn every_setting_that_a_message_can_name_is_a_flag() {
        let commands = public_commands();
        let flags = commands.iter().flat_map(|(_, command)| command.get_arguments());
        let flags = BTreeSet::from_iter(flags.filter_map(clap::Arg::get_long));
        for setting in <Setting as strum::VariantArray>::VARIANTS {
            assert!(flags.contains(setting.name()), "{setting:?}");
        }
    }

    #[test]
    fn a_flag_names_its_value_alike_in_every_command() {
        // One command makes a folder and another a file, and only some can name a team.
        let varying = ["out", "team"];
        let mut seen = BTreeMap::new();
        for (path, command) in public_commands() {
            for argument in command.get_arguments() {
                let Some(flag) = argument.get_long().filter(|flag| !varying.contains(flag)) else {
                    continue;
                };
                let names = argument.get_value_names().map(<[_]>::to_vec);
                let first = seen.entry(flag.to_owned()).or_insert_with(|| names.clone());
                assert_eq!(*first, names, "--{flag} in {path}");
            }
        }
    }
}
