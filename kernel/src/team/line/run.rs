//! Runs an ordinary command line step by step, for a system that has no `sh`.

use std::fs::File;
use std::io::{self, Write};
use std::process::{Command, Stdio};

use super::syntax::{self, Step, Stream, Target, When};
use super::words::Surroundings;
use super::{file_commands, programs};

/// The commands that are no programs here.
pub const OWN_COMMANDS: [&str; 11] =
    [":", "cd", "cp", "echo", "env", "exec", "export", "false", "mkdir", "rm", "true"];
/// The status that `sh` gives.
const CANNOT_RUN: i32 = 127;

/// Runs `line` with the folder, the variables and the streams of this process. Returns its status.
pub fn run_line(line: &str) -> i32 {
    let steps = match syntax::parse(line) {
        Ok(steps) => steps,
        Err(refusal) => {
            eprintln!("{refusal}");
            return CANNOT_RUN;
        }
    };
    let mut shell = Shell { all: Surroundings::here(), unexported: Vec::new(), has_ended: false };
    let mut status = 0;
    for step in &steps {
        let is_due = match step.when {
            When::Always => true,
            When::AfterSuccess => status == 0,
            When::AfterFailure => status != 0,
        };
        if is_due && !shell.has_ended {
            status = shell.run(step).unwrap_or_else(|error| {
                eprintln!("{error}");
                1
            });
        }
    }
    status
}

struct Shell<'a> {
    all: Surroundings<'a>,
    /// The variables that the line has made, and that its programs do not get.
    unexported: Vec<String>,
    has_ended: bool,
}

impl Shell<'_> {
    fn run(&mut self, step: &Step) -> io::Result<i32> {
        let (mut output, mut errors) = self.sinks(step)?;
        let words = self.all.arguments(&step.words);
        let mut own = self.all.clone();
        own.variables.retain(|(name, _)| !self.unexported.iter().any(|it| name == it.as_str()));
        let mut with_settings = self.all.clone();
        for (name, value) in &step.settings {
            let value = with_settings.text(value);
            with_settings.set(name, &value);
            own.set(name, &value);
        }
        let mut words = &words[..];
        while let [wrapper, rest @ ..] = words
            && ["exec", "env", "/usr/bin/env"].contains(&wrapper.as_str())
        {
            self.has_ended |= wrapper == "exec" && !rest.is_empty();
            let settings = Vec::from_iter(rest.iter().map_while(|word| word.split_once('=')));
            settings.iter().for_each(|(name, value)| own.set(name, value));
            words = &rest[settings.len()..];
        }
        let Some((name, arguments)) = words.split_first() else {
            let names = step.settings.iter().map(|(name, _)| name.clone());
            self.unexported.extend(names.filter(|name| self.all.variable(name).is_none()));
            self.all = with_settings;
            return Ok(0);
        };
        let folder = &self.all.folder;
        let done = match name.as_str() {
            "true" | ":" => Ok(()),
            "false" => return Ok(1),
            "echo" => output.say(&arguments.join(" ")),
            "mkdir" => file_commands::make_folders(arguments, folder),
            "rm" => file_commands::remove(arguments, folder),
            "cp" => file_commands::copy(arguments, folder),
            "cd" => self.enter(arguments),
            "export" => self.export(step),
            _ => return start(words, &own, output, errors),
        };
        done.map(|()| 0).or_else(|error| errors.say(&format!("{name}: {error}")).map(|()| 1))
    }

    fn enter(&mut self, arguments: &[String]) -> io::Result<()> {
        let [name] = arguments else { return Err(io::Error::other("give one folder")) };
        let folder = std::path::absolute(self.all.folder.join(name))?;
        if !folder.is_dir() {
            return Err(io::Error::other(format!("there is no folder {name}")));
        }
        self.all.folder = folder;
        Ok(())
    }

    fn export(&mut self, step: &Step) -> io::Result<()> {
        let before = self.all.clone();
        for word in &step.words[1..] {
            let name = match word.setting() {
                Some((name, value)) => {
                    self.all.set(&name, &before.text(&value));
                    name
                }
                None => before.text(word),
            };
            if !syntax::is_name(&name) {
                return Err(io::Error::other(format!("write NAME=value in place of {name}")));
            }
            self.unexported.retain(|it| *it != name);
        }
        Ok(())
    }

    /// Where the step's output and its errors go.
    fn sinks(&self, step: &Step) -> io::Result<(Sink, Sink)> {
        let (mut output, mut errors) = (Sink::Output, Sink::Errors);
        for redirection in &step.redirections {
            let sink = match &redirection.target {
                Target::Stream(Stream::Output) => output.try_clone()?,
                Target::Stream(Stream::Errors) => errors.try_clone()?,
                Target::File { path, appends } => self.open(&self.all.text(path), *appends)?,
            };
            match redirection.stream {
                Stream::Output => output = sink,
                Stream::Errors => errors = sink,
            }
        }
        Ok((output, errors))
    }

    fn open(&self, name: &str, appends: bool) -> io::Result<Sink> {
        if name == "/dev/null" {
            return Ok(Sink::Nowhere);
        }
        let mut options = File::options();
        options.create(true).write(true).append(appends).truncate(!appends);
        let file = options.open(self.all.folder.join(name));
        file.map(Sink::File)
            .map_err(|error| io::Error::other(format!("cannot write {name}: {error}")))
    }
}

fn start(
    words: &[String],
    own: &Surroundings<'_>,
    output: Sink,
    mut errors: Sink,
) -> io::Result<i32> {
    let Some(command) = own.command(words) else {
        return errors.say(&programs::not_found(&words[0])).map(|()| CANNOT_RUN);
    };
    let mut program = Command::new(&command[0]);
    program.args(&command[1..]).current_dir(&own.folder).env_clear().envs(own.variables.clone());
    match program.stdout(output).stderr(errors.try_clone()?).status() {
        Ok(status) => Ok(status.code().unwrap_or(1)),
        Err(error) => errors.say(&format!("cannot run {}: {error}", words[0])).map(|()| CANNOT_RUN),
    }
}

enum Sink {
    Output,
    Errors,
    Nowhere,
    File(File),
}

impl Sink {
    fn try_clone(&self) -> io::Result<Self> {
        Ok(match self {
            Self::Output => Self::Output,
            Self::Errors => Self::Errors,
            Self::Nowhere => Self::Nowhere,
            Self::File(file) => Self::File(file.try_clone()?),
        })
    }

    fn say(&mut self, line: &str) -> io::Result<()> {
        match self {
            Self::Output => writeln!(io::stdout(), "{line}"),
            Self::Errors => writeln!(io::stderr(), "{line}"),
            Self::Nowhere => Ok(()),
            Self::File(file) => writeln!(file, "{line}"),
        }
    }
}

impl From<Sink> for Stdio {
    fn from(sink: Sink) -> Self {
        match sink {
            Sink::Output => io::stdout().into(),
            Sink::Errors => io::stderr().into(),
            Sink::Nowhere => Self::null(),
            Sink::File(file) => file.into(),
        }
    }
}
