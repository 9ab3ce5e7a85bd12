//! What the `json` dialect forgives, refuses and guards against.

use ares_protocol::Dialect::Json;
use ares_protocol::json::{CONNECT, Heard};
use ares_protocol::{Action, Address, Command, Notice, TeamId};

use crate::wire::{mailed, read, written};

#[test]
fn a_blank_team_name_is_no_name() {
    for line in [CONNECT, r#"{"connect":{"team":" "}}"#, r#" {"connect": {"team": null}} "#] {
        assert_eq!(read(Json, line), Ok(vec![Command::Connect { team: None }]));
    }
}

#[test]
fn a_stray_print_does_not_end_the_turn() {
    for line in ["{}", "[]", "null", "7", r#"{"energy":3}"#, "{'action': None}", "END_TURN"] {
        assert!(read(Json, line).is_err(), "{line}");
    }
}

#[test]
fn a_replaced_action_is_no_action() {
    let replaced = |by_message| Command::Replaced { action: Action::Dig, by_message };
    let line = r#"{"action":{"type":"save"},"replaced":[{"type":"dig"}]}"#;
    let wanted = vec![replaced(false), Command::Act(Action::Save), Command::EndTurn];
    assert_eq!(read(Json, line), Ok(wanted));
    let line = r#"{"action":null,"messages":[{"payload":"x"}],"replaced":[{"type":"dig"}]}"#;
    assert_eq!(read(Json, line).unwrap()[0], replaced(true));
}

#[test]
fn a_faulty_reply_is_refused_whole_with_its_cause() {
    for (line, cause) in [
        (r#"{"messages":[{"payload":"x"}],"action":{"type":"fly"}}"#, "unknown action `fly`"),
        (r#"{"action":{"type":"move"}}"#, "expected a \"direction\""),
        (r#"{"messages":[{"too":[1],"payload":"x"}]}"#, "unknown field `too`"),
        (r#"{"messages":[{"to":["1"],"payload":"x"}]}"#, "an address must be an agent's id"),
        (r#"{"messages":[{"payload":{"x":1}}]}"#, "a payload must be a string"),
        (r#"{"connect":{},"action":null}"#, r#""connect" alone"#),
    ] {
        let error = read(Json, line).unwrap_err();
        assert!(error.cause.contains(cause), "{error}");
    }
}

#[test]
fn no_payload_can_break_a_line() {
    let turn = mailed(vec![], "a\n\u{85}é\u{2028}\u{2029}z");
    let line = written(Json, Notice::Turn(&turn)).remove(0);
    assert!(line.contains(r#""payload":"a\n\u0085é\u2028\u2029z""#), "{line}");
}

#[test]
fn a_team_address_is_heard_as_its_members() {
    let turn = mailed(vec![Address::Team { team: TeamId(1) }], "x");
    assert!(written(Json, Notice::Turn(&turn))[0].contains(r#""to":[1,2]"#));
}

#[test]
fn the_end_of_a_round_is_not_told_and_unknown_lines_are_skipped() {
    assert!(written(Json, Notice::RoundEnd).is_empty());
    assert_eq!(Heard::from_line(br#"{"type":"weather","wind":3}"#), Ok(Heard::Other));
}
