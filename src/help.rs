//! `ares --help`, with the commands grouped by who needs them.

use std::fmt::Write;

use clap::Command;

/// Each group starts with the commands that its guide starts with.
const GROUPS: [(&str, &[&str]); 4] = [
    ("For students", &["ui", "new", "run", "score", "check", "submit", "compare", "view", "rerun"]),
    ("For instructors", &["course", "serve", "world", "rules", "study", "hunt"]),
    ("For graders", &["tournament", "grades", "verify"]),
    ("For everyone", &["doctor", "completions"]),
];

/// clap can only list subcommands under one heading, so the list becomes part of the template.
pub fn grouped(ares: Command) -> Command {
    let styles = ares.get_styles();
    let (heading, literal) = (styles.get_header(), styles.get_literal());
    let mut template = "{about-with-newline}\n{usage-heading} {usage}\n".to_owned();
    for (title, names) in GROUPS {
        let _ = writeln!(template, "\n{heading}{title}:{heading:#}");
        for command in names.iter().filter_map(|name| ares.find_subcommand(name)) {
            let (name, about) = (command.get_name(), command.get_about().unwrap_or_default());
            let _ = writeln!(template, "  {literal}{name:11}{literal:#}  {about}");
        }
    }
    let _ = write!(template, "\n{heading}Options:{heading:#}\n{{options}}{{after-help}}");
    ares.help_template(template)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use clap::CommandFactory;

    use super::*;

    #[test]
    fn each_command_is_in_a_group_and_fits_a_narrow_terminal() {
        let ares = crate::Cli::command();
        let public = ares.get_subcommands().filter(|command| !command.is_hide_set());
        let listed = BTreeSet::from_iter(GROUPS.iter().flat_map(|(_, names)| *names).copied());
        assert_eq!(listed, public.map(Command::get_name).collect());
        let help = grouped(ares).render_help().to_string();
        assert_eq!(help.lines().find(|line| line.len() > 80), None);
    }
}
