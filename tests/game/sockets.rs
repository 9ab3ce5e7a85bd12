//! Agents that connect by themselves.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use super::stage::{PATIENCE, RUN, Running, desk, first_agent, reason};
use crate::common::{Desk, assert_says};

struct Client(BufReader<TcpStream>);

fn listen(desk: &Desk, flags: &str) -> (Running, String) {
    let mut game =
        Running::start(&mut desk.command(&format!("{RUN} --json --listen 127.0.0.1:0 {flags}")));
    assert!(game.stderr_line().starts_with("rules: "));
    let address = game.stderr_line().strip_prefix("listening on ").unwrap().to_owned();
    (game, address)
}

impl Client {
    fn new(address: &str, greeting: &str) -> Self {
        let socket = TcpStream::connect(address).unwrap();
        socket.set_read_timeout(Some(PATIENCE)).unwrap();
        let mut client = Self(BufReader::new(socket));
        client.say(greeting);
        client
    }

    fn say(&mut self, line: &str) {
        self.0.get_mut().write_all(format!("{line}\n").as_bytes()).unwrap();
    }

    fn hear(&mut self) -> String {
        let mut line = String::new();
        assert_ne!(self.0.read_line(&mut line).unwrap(), 0, "the kernel hung up");
        line.trim_end().to_owned()
    }

    fn hear_json(&mut self) -> Value {
        serde_json::from_str(&self.hear()).unwrap()
    }

    fn skip_to(&mut self, line: &str) {
        while self.hear() != line {}
    }
}

const RESCUE: [&str; 5] = ["MOVE ( EAST )", "TEAM_DIG", "SAVE_SURV", "MOVE ( EAST )", "SAVE_SURV"];

#[cfg(target_os = "linux")]
#[test]
fn a_text_agent_plays_the_same_game_as_on_pipes_with_or_without_end_turn() {
    let desk = desk();
    let on_pipes = desk.json(&format!("{RUN} --team digger"));
    for ending in ["\nEND_TURN", ""] {
        let (game, address) = listen(&desk, "--expect 1 --wall-ms 0");
        let mut client = Client::new(&address, "CONNECT");
        for action in RESCUE {
            client.skip_to("ROUND_START");
            client.say(&format!("{action}{ending}"));
        }
        client.skip_to("DISCONNECT");
        let game = game.finish().json();
        assert_eq!(game["digest"], on_pipes["digest"]);
        assert_eq!(game["teams"][0]["name"], "remote");
        assert_eq!(first_agent(&game)["metered"], false);
        assert_eq!(game["sandbox"]["files"], false);
    }
}

#[test]
fn teams_in_two_dialects_learn_their_real_members_and_a_silent_connection_takes_no_seat() {
    let desk = desk();
    let (game, address) = listen(&desk, "--expect 3 --rounds 1 --wall-ms 0 --team builtin:idle");
    let _silent = TcpStream::connect(&address).unwrap();
    let mut red = Client::new(&address, "CONNECT ( red )");
    assert_says(&red.hear(), "CONNECT_OK ( ID 2 ,");
    let mut blue = Client::new(&address, r#"{"connect":{"team":"blue"}}"#);
    assert_eq!(blue.hear_json()["briefing"]["team"], json!([3, 4]));
    let mut late_red = Client::new(&address, r#"{"connect":{"team":"red"}}"#);
    assert_eq!(late_red.hear_json()["briefing"]["team"], json!([2, 4]));

    assert_eq!(red.hear(), "TEAM ( ID 2 , ID 4 , )");
    assert_eq!(blue.hear_json(), json!({"type": "team", "team": [3]}));
    assert_eq!(red.hear(), "ROUND_START");
    red.say("END_TURN");
    for client in [&mut blue, &mut late_red] {
        assert_eq!(client.hear_json()["round"], 1);
        client.say(r#"{"action":{"type":"sleep"}}"#);
    }
    assert_eq!(blue.hear_json()["type"], "disconnect");
    let game = game.finish().json();
    let names: Vec<_> =
        game["teams"].as_array().unwrap().iter().map(|team| &team["name"]).collect();
    assert_eq!(names, ["idle", "red", "blue"]);
}

#[test]
fn the_wall_limit_ends_a_silent_turn() {
    let desk = desk();
    let (game, address) = listen(&desk, "--expect 1 --rounds 2 --wall-ms 20");
    let _client = Client::new(&address, "CONNECT");
    let game = game.finish().json();
    assert_eq!(first_agent(&game)["stalls"], 2);
    assert_eq!(game["depends_on_timing"], true);
}

#[test]
fn an_agent_that_hangs_up_fails() {
    let desk = desk();
    let (game, address) = listen(&desk, "--expect 1 --wall-ms 0");
    Client::new(&address, "CONNECT").skip_to("ROUND_START");
    assert_eq!(reason(&game.finish().json()), "closed its connection");
}
