//! What a writer writes, its parser reads back, and no input panics a parser.

use ares_protocol::json::{Heard, Reply};
use ares_protocol::text;
use ares_protocol::{Command, Dialect, Drawing, GridKind, Notice};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::text_reader::{self, Line};
use crate::wire::{read, written};
use crate::{arbitrary, manual};

/// `text` has no word for a killer grid.
const TEXT_KINDS: &[GridKind] = &[GridKind::Normal, GridKind::Charging, GridKind::Fire];

fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(2002);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

fn text_lines(notice: Notice<'_>) -> Vec<Line> {
    let lines = written(Dialect::Text, notice);
    lines.iter().map(|line| text_reader::read_line(line.as_bytes()).unwrap()).collect()
}

fn json_line(notice: Notice<'_>) -> Heard {
    Heard::from_line(written(Dialect::Json, notice).join("\n").as_bytes()).unwrap()
}

/// Every parser takes or refuses `bytes`, and a refusal points into them.
fn assert_survived(bytes: &[u8]) {
    let commands = Dialect::ALL.map(|dialect| read(dialect, bytes).err());
    let percepts = [
        text_reader::read_line(bytes).err(),
        text_reader::read_briefing(bytes).err(),
        Heard::from_line(bytes).err(),
    ];
    for error in commands.into_iter().chain(percepts).flatten() {
        assert!((1..=bytes.len() + 1).contains(&error.column), "{error}");
    }
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn text_commands_read_back(command in arbitrary::command()) {
        let mut line = Vec::new();
        text::write_command(&command, &mut line);
        prop_assert_eq!(line.iter().position(|&byte| byte == b'\n'), Some(line.len() - 1));
        prop_assert_eq!(text::read_command(&line, &[]), Ok(command));
    }

    #[test]
    fn text_drawings_read_back(drawing in arbitrary::drawing("[a-zé<]([a-z (),]{0,6}[a-z)])?")) {
        let mut lines = Vec::new();
        text::write_command(&Command::Draw(drawing.clone()), &mut lines);
        let mut shapes = Vec::new();
        for line in lines.split_inclusive(|&byte| byte == b'\n') {
            let Ok(Command::Draw(part)) = text::read_command(line, &[]) else {
                panic!("{} is no drawing", line.escape_ascii())
            };
            prop_assert_eq!(&part.set, &drawing.set);
            shapes.extend(part.shapes);
        }
        prop_assert_eq!(shapes, drawing.shapes);
    }

    #[test]
    fn json_drawings_read_back(drawing in arbitrary::drawing("(?s).{0,8}")) {
        let Drawing { set, shapes } = &drawing;
        let line = serde_json::json!({ "action": null, "drawings": { set: shapes } }).to_string();
        prop_assert_eq!(read(Dialect::Json, line), Ok(vec![Command::Draw(drawing), Command::EndTurn]));
    }

    #[test]
    fn text_turns_read_back(turn in arbitrary::turn(TEXT_KINDS)) {
        let result = turn.result.clone().map(|result| Line::Result { energy: turn.energy, result });
        let mail = turn.mail.iter().cloned().map(Line::Mail);
        let expected: Vec<_> = result.into_iter().chain(mail).chain(turn.facts.iter().cloned().map(Line::Fact)).chain([Line::RoundStart]).collect();
        prop_assert_eq!(text_lines(Notice::Turn(&turn)), expected);
    }

    #[test]
    fn text_welcomes_read_back(welcome in arbitrary::welcome(), file in "/[a-zé (),/]{0,9}[a-z)]") {
        let heard = text_lines(Notice::Welcome { welcome: &welcome, briefing: &[], file: &file });
        prop_assert_eq!(heard, [Line::Welcome { welcome, file }]);
    }

    #[test]
    fn text_briefings_read_back(briefing in arbitrary::briefing()) {
        prop_assert_eq!(text_reader::read_briefing(&Dialect::Text.briefing(&briefing)), Ok(briefing));
    }

    #[test]
    fn json_replies_read_back(
        action in option::of(arbitrary::action()),
        messages in vec(arbitrary::message(), 0..3),
    ) {
        let mut line = Vec::new();
        Reply { action: action.clone(), messages: messages.clone() }.write(&mut line);
        let said = messages.into_iter().map(Command::Send).chain(action.map(Command::Act));
        prop_assert_eq!(read(Dialect::Json, line), Ok(said.chain([Command::EndTurn]).collect()));
    }

    #[test]
    fn json_turns_read_back(turn in arbitrary::turn(&GridKind::ALL)) {
        prop_assert_eq!(json_line(Notice::Turn(&turn)), Heard::Turn(turn));
    }

    #[test]
    fn json_welcomes_read_back(welcome in arbitrary::welcome(), briefing in arbitrary::briefing()) {
        let inline = Dialect::Json.briefing(&briefing);
        let heard = json_line(Notice::Welcome { welcome: &welcome, briefing: &inline, file: "" });
        prop_assert_eq!(heard, Heard::Welcome { welcome, briefing });
    }

    #[test]
    fn frames_are_whole_and_ascii(turn in arbitrary::turn(&GridKind::ALL)) {
        for dialect in Dialect::ALL.into_iter().filter(|dialect| dialect.is_framed()) {
            let frames = written(dialect, Notice::Turn(&turn));
            prop_assert_eq!(frames.len(), 5 + turn.mail.len() + turn.result.iter().len());
            prop_assert!(frames.iter().all(|frame| frame.is_ascii() && !frame.contains('\0')));
        }
    }
}

proptest! {
    #![proptest_config(seeded(5000))]

    #[test]
    fn no_random_input_panics_a_parser(bytes in vec(any::<u8>(), 0..40)) {
        assert_survived(&bytes);
    }

    #[test]
    fn no_mutated_drawing_panics_a_parser(bytes in arbitrary::mutated(manual::drawings())) {
        assert_survived(&bytes);
    }

    #[test]
    fn no_mutated_message_panics_a_parser(bytes in arbitrary::mutated(manual::all_messages())) {
        assert_survived(&bytes);
    }
}
