//! Tells a misspelt command from a stray print, and finds what was meant.

use ares_kernel::Refused;
use ares_protocol::{Dialect, Direction, SyntaxError};
use strsim::damerau_levenshtein as distance;

const EXAMPLES: [&str; 15] = [
    "END_TURN",
    "MOVE ( NORTH_WEST )",
    "TEAM_DIG",
    "SAVE_SURV",
    "SLEEP",
    "OBSERVE ( ROW 2 , COL 15 )",
    "SEND_MESSAGE ( NumTo 0 , MsgSize 4 , ID_List ( ) , MSG HELP )",
    "CONNECT",
    "DRAW_POINT ( SET seen , COLOR red , ROW 1 , COL 2 )",
    "DRAW_FILL ( SET seen , COLOR red , ROW 1 , COL 2 )",
    "DRAW_LINE ( SET path , COLOR red , POINTS ( 0 0 , 1 2 , ) )",
    "DRAW_POLYGON ( SET area , COLOR red , POINTS ( 0 0 , 0 2 , 2 2 , ) )",
    "DRAW_CIRCLE ( SET goal , COLOR red , ROW 1 , COL 2 , RADIUS 0.5 )",
    "DRAW_TEXT ( SET goal , COLOR red , ROW 1 , COL 2 , TEXT mine )",
    "DRAW_CLEAR ( SET path )",
];

/// The cure for a line that was meant as a command. `None` for a stray print.
pub fn cure(Refused { line, error, .. }: &Refused, dialect: Dialect) -> Option<String> {
    let error = error.as_ref()?;
    if dialect == Dialect::Json { json_cure(line, error) } else { text_cure(line, error) }
}

/// The line, with a mark under the column.
pub fn pointed(line: &str, column: usize) -> String {
    let before = line.char_indices().take_while(|&(offset, _)| offset + 1 < column).count();
    format!("| {}\n| {}^", line.replace('\t', " "), " ".repeat(before))
}

fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    text.split_at(text.find(|c: char| !c.is_ascii_alphabetic() && c != '_').unwrap_or(text.len()))
}

fn is_near(written: &str, right: &str) -> bool {
    distance(written, right) <= right.len() / 3
}

fn nearest<'a>(written: &str, choices: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    choices.min_by_key(|choice| distance(written, first_word(choice).0))
}

fn text_cure(line: &str, error: &SyntaxError) -> Option<String> {
    let example = command_meant(line)?;
    let command = first_word(example).0;
    if !first_word(line).0.eq_ignore_ascii_case(command) {
        return Some(format!("The nearest command is {command}. Write it as: {example}"));
    }
    if command == "CONNECT" {
        return Some("Say CONNECT once, as the first line.".to_owned());
    }
    let wrong = first_word(line.get(error.column - 1..).unwrap_or_default()).0.to_uppercase();
    let directions = Direction::AROUND.into_iter().chain([Direction::StayPut]).map(Direction::word);
    let direction =
        nearest(&wrong, directions).filter(|&to| command == "MOVE" && is_near(&wrong, to));
    Some(match direction {
        Some(direction) => format!("Write it as: MOVE ( {direction} )"),
        None => format!("Write it as: {example}"),
    })
}

fn command_meant(line: &str) -> Option<&'static str> {
    let (word, rest) = first_word(line);
    let (written, rest) = (word.to_uppercase(), rest.trim());
    let is_bare = rest.is_empty() || rest.starts_with('(');
    let is_prose = word != written && !is_bare;
    let joined = line.trim().to_uppercase().replace([' ', '-'], "_");
    let fits = |example: &&str| {
        let command = first_word(example).0;
        let tail = written.strip_prefix(command);
        // These report a command, or echo what the kernel said.
        let is_report =
            tail.is_some_and(|tail| ["D", "ED", "ING", "_RESULT", "_OK"].contains(&tail));
        let is_part = || command.split('_').any(|part| part == word) || tail.is_some();
        joined == command
            || (!is_prose && !is_report && (is_near(&written, command) || (is_bare && is_part())))
    };
    nearest(&written, EXAMPLES.into_iter().filter(fits))
}

fn json_cure(line: &str, error: &SyntaxError) -> Option<String> {
    let keys = line.trim_start().strip_prefix('{')?.split(|c: char| !c.is_ascii_alphabetic());
    keys.into_iter().find(|key| is_near(key, "action") || is_near(key, "messages"))?;
    // The parser quotes the word that it found, and then those that it knows.
    let mut quoted = error.cause.split('`').skip(1).step_by(2);
    let meant = quoted.next().and_then(|found| nearest(&found.to_lowercase(), quoted));
    let hint = meant.map(|word| format!("The nearest word is \"{word}\". ")).unwrap_or_default();
    Some(format!(
        r#"{hint}Answer with one line of JSON, such as: {{"action":{{"type":"move","direction":"east"}}}}"#
    ))
}

#[cfg(test)]
mod tests {
    use ares_protocol::text::read_command;

    use super::*;

    #[test]
    fn every_example_is_a_command() {
        for example in EXAMPLES {
            assert!(read_command(example.as_bytes(), &[]).is_ok(), "{example}");
        }
    }

    #[test]
    fn slips_are_told_from_prints() {
        let cure = |line: &str| text_cure(line, &read_command(line.as_bytes(), &[]).unwrap_err());
        for (line, meant) in [
            ("MVOE ( EAST )", "is MOVE"),
            ("move(nroth)", "MOVE ( NORTH )"),
            ("MOVE EAST", "MOVE ( EAST )"),
            ("DIG", "is TEAM_DIG"),
            ("SAVE_SURVIVOR", "is SAVE_SURV"),
            ("end turn", "is END_TURN"),
            ("ENDTURN", "is END_TURN"),
            ("OBSERVE ( 1 , 2 )", "ROW 2 , COL 15"),
        ] {
            assert!(
                cure(line).is_some_and(|cure| cure.contains(meant)),
                "{line}: {:?}",
                cure(line)
            );
        }
        for line in ["move to 3,4", "moved", "DONE", "MOVE_RESULT ( 1 )", "ROUND_START", "17", "é"]
        {
            assert_eq!(cure(line), None, "{line}");
        }
    }
}
