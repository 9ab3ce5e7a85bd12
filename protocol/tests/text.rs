//! What the `text` dialect forgives, refuses and guards against.

use ares_protocol::Dialect::Text;
use ares_protocol::{Action, Address, Command, Dialect, Direction, Notice, TeamId};

use crate::wire::{agents, mailed, read, send, written};

fn mail_line(to: Vec<Address>, payload: &str) -> String {
    written(Text, Notice::Turn(&mailed(to, payload))).remove(0)
}

#[test]
fn any_spacing_case_and_line_end_is_read() {
    let north = Command::Act(Action::Move { direction: Direction::North });
    for line in ["MOVE ( NORTH )", "move(north)", "\t Move (North)  \r\n"] {
        assert_eq!(read(Text, line), Ok(vec![north.clone()]), "{line:?}");
    }
}

#[test]
fn a_list_needs_no_last_comma_and_msg_size_is_not_relied_on() {
    for list in ["( ID 1, ID 3, )", "(ID 1,ID 3)"] {
        let line = format!("SEND_MESSAGE( NumTo 2, MsgSize 5, ID_List {list}, MSG HELP )");
        assert_eq!(read(Text, line), Ok(vec![send(agents(&[1, 3]), "HELP")]));
    }
}

#[test]
fn num_to_zero_is_a_broadcast_whatever_the_list_says() {
    let line = "SEND_MESSAGE ( NumTo 0 , MsgSize 2 , ID_List ( ID 1 ) , MSG hi )";
    assert_eq!(read(Text, line), Ok(vec![send(vec![], "hi")]));
}

#[test]
fn a_payload_runs_to_the_last_bracket() {
    let line = "SEND_MESSAGE ( NumTo 0 , MsgSize 0 , ID_List ( ) , MSG  a ) , MSG (b)  )\r\n";
    assert_eq!(read(Text, line), Ok(vec![send(vec![], " a ) , MSG (b) ")]));
}

#[test]
fn a_refusal_says_where_and_why() {
    let head = "SEND_MESSAGE ( NumTo 0 , MsgSize 1 , ID_List ( ) ,";
    for (line, reason) in [
        ("hello", "column 1: expected a command"),
        ("SLEEPING now", "column 1: expected a command"),
        ("sleep for 2 s", "column 7: expected the end of the line"),
        ("MOVE NORTH", "column 6: expected ("),
        ("MOVE ( UP )", "column 8: expected a direction, such as NORTH_WEST"),
        ("OBSERVE ( ROW 1 , COL x )", "column 23: expected a whole number"),
        ("CONNECT ( red", "column 14: expected )"),
        (&format!("{head} MSG_HEX 0g )"), "column 60: expected pairs of hexadecimal digits"),
        (&format!("{head} MSG_HX 00 )"), "column 52: expected MSG or MSG_HEX"),
        (
            "SEND_MESSAGE ( NumTo 1 , MsgSize 1 , ID_List ( ) , MSG x )",
            "column 16: expected NumTo 0 for a broadcast, or an ID in the list",
        ),
    ] {
        assert_eq!(read(Text, line).unwrap_err().to_string(), reason);
    }
}

#[test]
fn a_byte_order_mark_before_the_first_line_is_skipped() {
    for (line, dialect) in [("\u{feff}CONNECT", Text), ("\u{feff}{\"connect\":{}}", Dialect::Json)]
    {
        assert_eq!(Dialect::of_line(line.as_bytes()), dialect);
        assert_eq!(read(dialect, line), Ok(vec![Command::Connect { team: None }]));
    }
}

#[test]
fn a_payload_that_could_break_a_line_is_heard_in_hex() {
    assert!(mail_line(vec![], "é").ends_with("MsgSize 2 , NUM_TO 0 , IDS ( ) , MSG é )"));
    for (payload, hex) in [("a\nb", "610a62"), ("\r", "0d"), ("\u{2028}", "e280a8")] {
        assert!(mail_line(vec![], payload).ends_with(&format!(", MSG_HEX {hex} )")));
    }
}

#[test]
fn a_team_address_is_heard_as_its_members_once_each() {
    let line = mail_line(vec![Address::Team { team: TeamId(1) }; 50], "x");
    assert!(line.ends_with("NUM_TO 2 , IDS ( ID 1 , ID 2 , ) , MSG x )"), "{line}");
}
