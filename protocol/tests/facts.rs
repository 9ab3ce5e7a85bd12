//! The commands of rule families.

use ares_protocol::{Command, Dialect, Fact, Location, text};

use crate::wire::read;

fn refusal(dialect: Dialect, line: &str) -> String {
    read(dialect, line).unwrap_err().to_string()
}

#[test]
fn a_command_reads_in_any_spacing_and_case_and_in_json() {
    let paint = Fact::placed("paint", Location::new(-1, 4)).with("coats", 2).with("colour", "red");
    let paint = Command::Act(paint.into());
    let mut exact = Vec::new();
    text::write_command(&paint, &mut exact);
    assert_eq!(exact, b"PAINT ( ROW -1 , COL 4 , COATS 2 , COLOUR RED )\n");
    for line in [&exact[..], b"paint(row -1,col 4,Colour Red,coats 2,)"] {
        assert_eq!(read(Dialect::Text, line), Ok(vec![paint.clone()]));
    }
    let json = r#"{"action":{"colour":"red","type":"paint","at":[-1,4],"coats":2}}"#;
    assert_eq!(read(Dialect::Json, json), Ok(vec![paint, Command::EndTurn]));
    for line in ["REFILL", "refill ( )"] {
        assert_eq!(read(Dialect::Text, line), Ok(vec![Command::Act(Fact::new("refill").into())]));
    }
}

#[test]
fn a_command_that_does_not_fit_its_form_is_refused_with_the_cause() {
    for (line, cause) in [
        ("EXTINGUISH", "column 1: extinguish needs a row and a column"),
        ("EXTINGUISH ( ROW 1 , CLO 2 )", "column 22: expected COL"),
        ("REFILL ( ROW 1 , COL 2 )", "column 1: refill takes no place"),
        ("REFILL now", "column 8: expected the end of the line"),
        ("PAINT ( ROW 1 , COL 2 , HUE 3 )", "column 1: paint takes coats and colour, not hue"),
        ("PAINT ( ROW 1 , COL 2 , COLOUR 3 )", "column 1: colour is red or blue"),
    ] {
        assert_eq!(refusal(Dialect::Text, line), cause);
    }
    let json = |action: &str| refusal(Dialect::Json, &format!(r#"{{"action":{action}}}"#));
    assert_eq!(json(r#"{"type":"extinguish"}"#), "column 20: extinguish needs a row and a column");
    assert!(json(r#"{"type":"refil"}"#).ends_with("`observe`, `extinguish`, `refill`, `paint`"));
    assert!(json(r#"{"type":"move","direction":"up"}"#).contains("unknown direction `up`"));
}

#[test]
fn a_command_of_a_family_that_is_off_is_no_command() {
    assert_eq!(text::read_command(b"REFILL", &[]).unwrap_err().cause, "expected a command");
    assert!(read(Dialect::Ares2014, "REFILL").is_err());
}
