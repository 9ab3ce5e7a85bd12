//! One agent's side of a game.

use std::io::Write;
use std::process::exit;

use crate::fact::written;
use crate::json::Json;
use crate::link::{setting, Link};
use crate::{Direction, Easel, Fact, Location, Map, Random, Rules, Turn, Value};

/// The kernel takes a line of this length under any rules.
const LINE_BYTES: usize = 65_000;

/// Joins the game: over the pipes of `ares run`, or at `ARES_CONNECT=HOST:PORT` if that is set.
///
/// Call it first, and once. Over pipes, it sends `println!` to the agent's log. If there is no game
/// to join, it says why and exits.
pub fn connect() -> Game {
    let mut link = Link::open().unwrap_or_else(|reason| {
        eprintln!("{reason}");
        exit(1)
    });
    let Some((id, start, start_energy, team, rules, facts, map)) = link.hear(read_welcome) else {
        eprintln!("The game ended before this agent had joined it.");
        exit(0)
    };
    let seed = setting("ARES_SEED").and_then(|seed| seed.parse::<i128>().ok()).unwrap_or(id.into());
    let (random, draw) = (Random(seed as u64), Easel::new());
    Game {
        id,
        start,
        start_energy,
        team,
        rules,
        facts,
        map,
        random,
        draw,
        link,
        in_turn: false,
        action: None,
        replaced: Vec::new(),
        messages: Vec::new(),
    }
}

/// The agent's id, place, energy and team, the rules, and the briefing's facts and map.
type Welcome = (i32, Location, i32, Vec<i32>, Rules, Vec<Fact>, Map);

fn read_welcome(told: &Json) -> Option<Welcome> {
    let (start, energy) = (Location::read(&told["at"])?, told["energy"].number());
    (told["type"].text() == "welcome").then(|| {
        let briefing = &told["briefing"];
        let rules = Rules::read(&briefing["rules"]);
        let facts = Fact::all_of(briefing);
        let map = Map::read(briefing, rules.number("energy.upkeep"), &facts);
        (told["id"].number(), start, energy, briefing["team"].numbers(), rules, facts, map)
    })
}

/// One agent's side of a game, made by [`connect`]. Of a turn's actions, the last one counts.
pub struct Game {
    pub id: i32,
    /// Where the agent stands in round 1.
    pub start: Location,
    pub start_energy: i32,
    /// The ids of the agent's team, its own included. It is final once the turns begin.
    pub team: Vec<i32>,
    pub rules: Rules,
    /// What the rule families add to the briefing.
    pub facts: Vec<Fact>,
    pub map: Map,
    pub random: Random,
    /// Shows on the viewer's map what the agent has in mind.
    pub draw: Easel,
    link: Link,
    in_turn: bool,
    action: Option<String>,
    replaced: Vec<String>,
    messages: Vec<String>,
}

impl Game {
    /// Ends the turn, and waits for the next. `None` once the agent has died or the game is over.
    pub fn next_turn(&mut self) -> Option<Turn> {
        if self.in_turn {
            self.end_turn();
        }
        let turn = self.link.hear(|told| match told["type"].text() {
            "turn" => Turn::read(told, &mut self.map),
            "team" => {
                self.team = told["team"].numbers();
                None
            }
            _ => None,
        });
        if let Some(turn) = &turn {
            self.map.look(turn, &self.rules);
        }
        self.in_turn = turn.is_some();
        turn
    }

    /// Moves to a neighbouring cell, at its move cost. `StayPut` just shows the surroundings.
    pub fn go(&mut self, direction: Direction) {
        self.act(Some(format!(r#"{{"type":"move","direction":"{}"}}"#, direction.word())));
    }

    /// Digs at the rubble on top of this cell's stack.
    pub fn dig(&mut self) {
        self.act(Some(r#"{"type":"dig"}"#.to_owned()));
    }

    /// Takes out the survivor or group on top of this cell's stack.
    pub fn save(&mut self) {
        self.act(Some(r#"{"type":"save"}"#.to_owned()));
    }

    /// Recharges, where the rule `energy.recharge` allows it.
    pub fn sleep(&mut self) {
        self.act(Some(r#"{"type":"sleep"}"#.to_owned()));
    }

    /// Looks at any cell from afar.
    pub fn observe(&mut self, at: Location) {
        self.act(Some(format!(r#"{{"type":"observe","at":[{},{}]}}"#, at.row, at.col)));
    }

    /// Gives any rule family's command as the action. [`Turn::refused`] says how it went.
    pub fn command(&mut self, name: &str, at: Option<Location>, values: &[(&str, Value)]) {
        self.act(Some(written(name, at, values)));
    }

    /// Sends text or any bytes to the agents `to`. It arrives next round.
    ///
    /// Where the rule `communication.cost` is "action", this is an action like any other.
    pub fn send(&mut self, payload: impl AsRef<[u8]>, to: &[i32]) {
        // The protocol would take an empty list for a broadcast.
        if !to.is_empty() {
            self.post(payload.as_ref(), to);
        }
    }

    /// As [`Game::send`], to all in reach.
    pub fn broadcast(&mut self, payload: impl AsRef<[u8]>) {
        self.post(payload.as_ref(), &[]);
    }

    fn post(&mut self, payload: &[u8], to: &[i32]) {
        let digits = payload.iter().flat_map(|byte| [byte >> 4, byte & 15]);
        let hex: String = digits.filter_map(|digit| char::from_digit(digit.into(), 16)).collect();
        self.messages.push(format!(r#"{{"to":{to:?},"payload":{{"hex":"{hex}"}}}}"#));
        if self.rules.word("communication.cost") == "action" {
            self.act(None);
        }
    }

    /// ARES hears of the first few actions that are replaced, so that it can log them.
    fn act(&mut self, action: Option<String>) {
        if self.action != action && self.replaced.len() < 4 {
            self.replaced.extend(self.action.take());
        }
        self.action = action;
    }

    fn end_turn(&mut self) {
        // Half a printed line belongs in this round's log, and is no reason to fail.
        let _ = std::io::stdout().flush();
        let action = self.action.take().unwrap_or_else(|| "null".to_owned());
        let messages = std::mem::take(&mut self.messages).join(",");
        let mut answer = format!(r#""action":{action},"messages":[{messages}]"#);
        if !self.replaced.is_empty() {
            answer += &format!(r#","replaced":[{}]"#, std::mem::take(&mut self.replaced).join(","));
        }
        let drawings = self.draw.take(LINE_BYTES.saturating_sub(answer.len()));
        self.link.say(format!(r#"{{{answer},"drawings":{{{drawings}}}}}"#));
    }
}
