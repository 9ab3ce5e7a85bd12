//! Every example in the manual's protocol page is parsed, or written again byte for byte.

use ares_protocol::json::Heard;
use ares_protocol::{
    ActionResult, Address, AgentId, Command, Dialect, Energy, Location, Notice, SyntaxError,
    TeamId, Turn, Welcome,
};

use crate::text_reader::{self, Line};
use crate::wire::{mailed, read, written};

const PAGE: &str = include_str!("../../docs/protocol.md");

/// Each fenced block's label and lines.
fn blocks() -> impl Iterator<Item = (&'static str, Vec<&'static str>)> {
    PAGE.split("```").skip(1).step_by(2).map(|block| {
        let mut lines = block.lines();
        (lines.next().unwrap(), lines.collect())
    })
}

fn labelled(label: &str) -> Vec<&'static str> {
    let lines = Vec::from_iter(blocks().filter(|block| block.0 == label).flat_map(|block| block.1));
    assert!(!lines.is_empty(), "the page has no {label} example");
    lines
}

pub fn all_messages() -> Vec<Vec<u8>> {
    let lines = blocks().filter(|block| block.0 != "sh").flat_map(|block| block.1);
    lines.map(|line| line.trim_start_matches(['<', '>', ' ']).into()).collect()
}

pub fn drawings() -> Vec<Vec<u8>> {
    let draws = |line: &Vec<u8>| {
        line.starts_with(b"DRAW_") || line.windows(8).any(|word| word == b"drawings")
    };
    all_messages().into_iter().filter(draws).collect()
}

#[test]
fn both_dialects_show_the_same_drawings() {
    let shapes = |dialect| {
        let commands = drawings().into_iter().flat_map(|line| read(dialect, line)).flatten();
        let sets = commands.filter_map(|command| match command {
            Command::Draw(drawing) => Some(drawing),
            Command::Misdrawn(why) => panic!("{why}"),
            _ => None,
        });
        let mut shapes: Vec<_> = sets
            .flat_map(|drawing| {
                drawing.shapes.into_iter().map(move |shape| format!("{} {shape:?}", drawing.set))
            })
            .collect();
        shapes.sort();
        shapes
    };
    assert_eq!(shapes(Dialect::Text).len(), 6);
    assert_eq!(shapes(Dialect::Text), shapes(Dialect::Json));
}

/// A line that the kernel refuses must be followed by its refusal. `reword` writes any other again.
fn check_conversation(dialect: Dialect, label: &str, mut reword: impl FnMut(&str) -> String) {
    let mut refusal: Option<SyntaxError> = None;
    for line in labelled(label) {
        match (line.split_at(2), refusal.take()) {
            (("> ", said), None) => refusal = read(dialect, said).err(),
            (("< ", heard), None) => assert_eq!(reword(heard), heard),
            (("< ", heard), Some(error)) => {
                assert_eq!(written(dialect, Notice::Unknown(&error)), [heard]);
            }
            (_, refusal) => panic!("{line:?} cannot follow {refusal:?}"),
        }
    }
    assert_eq!(refusal, None);
}

#[test]
fn every_block_is_of_a_kind_that_is_checked() {
    for (label, _) in blocks() {
        assert!(["sh", "text", "text briefing", "json", "text ares-2014"].contains(&label));
    }
}

#[test]
fn the_text_examples_are_exact() {
    let first = |notice: Notice<'_>| written(Dialect::Text, notice).remove(0);
    check_conversation(Dialect::Text, "text", |line| {
        match text_reader::read_line(line.as_bytes()).unwrap() {
            Line::Welcome { welcome, file } => {
                first(Notice::Welcome { welcome: &welcome, briefing: &[], file: &file })
            }
            Line::Team(team) => first(Notice::Team(&team)),
            Line::Result { energy, result } => {
                first(Notice::Turn(&Turn { energy, result: Some(result), ..Turn::default() }))
            }
            Line::Mail(mail) => first(Notice::Turn(&Turn { mail: vec![mail], ..Turn::default() })),
            Line::Fact(fact) => first(Notice::Turn(&Turn { facts: vec![fact], ..Turn::default() })),
            Line::RoundStart => first(Notice::Turn(&Turn::default())),
            Line::RoundEnd => first(Notice::RoundEnd),
            Line::Death => first(Notice::Death),
            Line::Disconnect => first(Notice::Disconnect),
            Line::Unknown => panic!("the line before UNKNOWN is a valid command"),
        }
    });
}

#[test]
fn the_json_examples_are_exact() {
    let first = |notice: Notice<'_>| written(Dialect::Json, notice).remove(0);
    check_conversation(Dialect::Json, "json", |line| {
        match Heard::from_line(line.as_bytes()).unwrap() {
            Heard::Welcome { welcome, briefing } => {
                let briefing = &Dialect::Json.briefing(&briefing);
                first(Notice::Welcome { welcome: &welcome, briefing, file: "" })
            }
            Heard::Team { team } => first(Notice::Team(&team)),
            Heard::Turn(turn) => first(Notice::Turn(&turn)),
            Heard::Death => first(Notice::Death),
            Heard::Disconnect => first(Notice::Disconnect),
            Heard::Unknown { .. } | Heard::Other => panic!("the kernel would not say {line}"),
        }
    });
}

#[test]
fn the_briefing_example_is_exact() {
    let file = labelled("text briefing").join("\n") + "\n";
    let briefing = text_reader::read_briefing(file.as_bytes()).unwrap();
    assert_eq!(String::from_utf8(Dialect::Text.briefing(&briefing)).unwrap(), file);
}

#[test]
fn the_framed_example_is_exact() {
    let welcome = &Welcome { id: AgentId(2), energy: Energy(500), at: Location::new(0, 0) };
    let turn = Turn {
        energy: Energy(505),
        result: Some(ActionResult::Sleep { charged: true }),
        ..mailed(vec![Address::Team { team: TeamId(1) }], "HELP")
    };
    let notices = [
        Notice::Welcome { welcome, briefing: &[], file: "/path/to/briefing" },
        Notice::Turn(&turn),
        Notice::RoundEnd,
    ];
    let mut frames = notices.into_iter().flat_map(|notice| written(Dialect::Ares2014, notice));
    check_conversation(Dialect::Ares2014, "text ares-2014", |_| frames.next().unwrap());
    assert_eq!(frames.next(), None);
}
