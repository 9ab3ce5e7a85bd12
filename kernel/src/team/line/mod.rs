//! A team's command lines. They are written as for `sh`, and an ordinary one works without it.
//!
//! | line | Linux and macOS | Windows |
//! |---|---|---|
//! | one program | started directly | started directly |
//! | ordinary: several steps, patterns or `>` | `sh` | this program, in [`run_line`] |
//! | any other | `sh` | refused with [`NeedsShell`] |

mod file_commands;
mod programs;
mod run;
mod syntax;
mod words;

pub use programs::{find_program, find_program_in};
pub use run::{OWN_COMMANDS, run_line};
pub use syntax::NeedsShell;
pub use words::Surroundings;

use super::portable::CLASS_PATH_FLAGS;
use crate::system::Conventions;
use syntax::{Piece, Step};

/// Says why `line` cannot run on a system.
pub fn check(line: &str, conventions: &Conventions) -> Result<(), NeedsShell> {
    if conventions.shell.is_some() { Ok(()) } else { syntax::parse(line).map(drop) }
}

/// A line that the user typed with the paths of their own system, as it is written for `sh`.
pub fn as_typed(line: &str, conventions: &Conventions) -> String {
    if conventions.folder_separator == '/' {
        return line.to_owned();
    }
    let (mut respelt, mut previous) = (String::new(), "");
    for word in line.split_inclusive(' ') {
        let is_list = CLASS_PATH_FLAGS.contains(&previous.trim_end());
        for (at, character) in word.char_indices() {
            let starts_name = |c: char| c.is_alphanumeric() || "._*".contains(c);
            respelt.push(match character {
                '\\' if word[at + 1..].starts_with(starts_name) => '/',
                ';' if is_list => ':',
                other => other,
            });
        }
        previous = word;
    }
    respelt
}

impl Surroundings<'_> {
    /// The command that runs `line`. It adds the variables that the line sets for it.
    pub fn start(&mut self, line: &str) -> Vec<String> {
        if let Ok([step]) = syntax::parse(line).as_deref()
            && let Some((own, command)) = self.start_directly(step)
        {
            *self = own;
            return command;
        }
        match self.conventions.shell {
            Some(shell) => [shell, "-c", line].map(str::to_owned).into(),
            None => {
                let program = crate::program::running().unwrap_or_default();
                let words = [&program.to_string_lossy(), crate::INTERNAL, "line", "--", line];
                words.map(str::to_owned).into()
            }
        }
    }

    /// This spares each agent a shell. It looks at none of the team's files on a system with a sandbox.
    fn start_directly(&self, step: &Step) -> Option<(Self, Vec<String>)> {
        let all_words = step.settings.iter().map(|(_, value)| value).chain(&step.words);
        let is_the_shells = |piece: &Piece| match piece {
            Piece::Variable { name, .. } => name == "PWD" || self.variable(name).is_none(),
            _ => false,
        };
        if !step.redirections.is_empty()
            || all_words.flat_map(|word| &word.0).any(is_the_shells)
            || step.settings.iter().any(|(name, _)| name == "PATH")
            || step.words.iter().any(|word| self.has_pattern(word))
        {
            return None;
        }
        let words = self.arguments(&step.words);
        let words = &words[usize::from(words.first()? == "exec")..];
        let name = words.first()?.trim_start_matches("/usr/bin/");
        if OWN_COMMANDS.contains(&name) {
            return None;
        }
        let mut own = self.clone();
        for (name, value) in &step.settings {
            own.set(name, &own.text(value));
        }
        let command = own.command(words)?;
        Some((own, command))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_program_starts_without_a_shell() {
        let variables = vec![("LIST".into(), "a b:c".into()), ("JARS".into(), "lib/*".into())];
        let before =
            Surroundings { conventions: &Conventions::UNIX, folder: ".".into(), variables };
        let started = |line| before.clone().start(line).join("|");
        assert_eq!(started("./a 'b c' \"\" d\\ e # f"), "./a|b c||d e");
        assert_eq!(started("exec ./a -cp x:\"$JARS\" $LIST"), "./a|-cp|x:lib/*|a|b:c");
        for line in
            ["./a *.c", "./a $JARS", "./a $PWD", "./a >b", "cd a && ./b", "echo a", "nolang"]
        {
            assert_eq!(started(line), format!("/bin/sh|-c|{line}"));
        }
        let mut own = before.clone();
        assert_eq!(own.start("A=1 B=\"1 $LIST\" ./a $LIST"), ["./a", "a", "b:c"]);
        assert_eq!(own.variable("B").unwrap(), "1 a b:c");
    }

    #[test]
    fn windows_gets_its_own_lists_and_takes_its_own_paths() {
        let mut own = Surroundings { conventions: &Conventions::WINDOWS, ..Surroundings::here() };
        own.set("PYTHONPATH", "src:C:/lib");
        own.set("SERVER", "host:1");
        assert_eq!(own.variable("PYTHONPATH").unwrap(), "src;C:/lib");
        assert_eq!(own.variable("SERVER").unwrap(), "host:1");

        let typed = r#"java -cp .\out;lib\* Agent a\ b \"; echo"#;
        let wanted = r#"java -cp ./out:lib/* Agent a\ b \"; echo"#;
        assert_eq!(as_typed(typed, &Conventions::WINDOWS), wanted);
        assert_eq!(as_typed(typed, &Conventions::UNIX), typed);
        assert!(check("a | b", &Conventions::WINDOWS).is_err());
        assert_eq!(check("a | b", &Conventions::UNIX), Ok(()));
    }
}
