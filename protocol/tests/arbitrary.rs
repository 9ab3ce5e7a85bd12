//! Strategies for everything that can be said or heard.

use ares_protocol::{
    Action, ActionResult, Address, AgentId, Briefing, Color, Command, Direction, Drawing, Energy,
    Fact, GridKind, GridView, Layer, Location, Mail, Map, MapGrid, Measure, Message, Name, Payload,
    Point, RuleValue, Shape, Surroundings, TopLayer, Turn, Value, Welcome,
};
use proptest::collection::{btree_map, btree_set, vec};
use proptest::option;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};

fn energy() -> impl Strategy<Value = Energy> {
    any::<u32>().prop_map(Energy)
}

fn place() -> impl Strategy<Value = Location> {
    (0..1024, 0..1024).prop_map(Location::from)
}

pub fn ids() -> impl Strategy<Value = Vec<AgentId>> {
    btree_set((1..2000u32).prop_map(AgentId), 0..4).prop_map(Vec::from_iter).prop_shuffle()
}

pub fn action() -> impl Strategy<Value = Action> {
    let directions = [Direction::AROUND.as_slice(), &[Direction::StayPut]].concat();
    prop_oneof![
        select(directions).prop_map(|direction| Action::Move { direction }),
        select(vec![Action::Dig, Action::Save, Action::Sleep]),
        any::<(i32, i32)>().prop_map(|at| Action::Observe { at: at.into() }),
    ]
}

pub fn message() -> impl Strategy<Value = Message> {
    let payload = prop_oneof![
        vec(any::<u8>(), 0..12),
        "(MSG|_HEX|[ (),\"\\\\a0\t\r\né\u{85}\u{2028}]){0,8}".prop_map(String::into_bytes),
    ];
    (ids(), payload).prop_map(|(ids, bytes)| Message {
        to: ids.into_iter().map(Address::Agent).collect(),
        payload: Payload(bytes),
    })
}

fn measure() -> impl Strategy<Value = Measure> {
    prop_oneof![-9.0..99.0, any::<f64>()].prop_map(Measure::from)
}

fn point() -> impl Strategy<Value = Point> {
    (measure(), measure()).prop_map(|(row, col)| Point(row, col))
}

/// `text` is a pattern for its labels.
pub fn drawing(text: &'static str) -> impl Strategy<Value = Drawing> {
    let parts = (0..6, any::<[u8; 3]>().prop_map(Color), point(), vec(point(), 0..4), text);
    let shape = parts.prop_map(|(kind, color, at, points, text)| match kind {
        0 => Shape::Point { color, at },
        1 => Shape::Line { color, points },
        2 => Shape::Circle { color, at, radius: at.0 },
        3 => Shape::Polygon { color, points },
        4 => Shape::Fill { color, at },
        _ => Shape::Text { color, at, text },
    });
    ("[a-zA-Z0-9_-]{1,9}(\\.[a-z0-9_-]{1,9}){0,3}", vec(shape, 0..4))
        .prop_map(|(set, shapes)| Drawing { set, shapes })
}

pub fn command() -> impl Strategy<Value = Command> {
    prop_oneof![
        option::of("[a-zé]([a-z (),]{0,6}[a-z)])?").prop_map(|team| Command::Connect { team }),
        action().prop_map(Command::Act),
        message().prop_map(Command::Send),
        Just(Command::EndTurn),
    ]
}

fn layer() -> impl Strategy<Value = Layer> {
    (0..3, energy(), any::<[u32; 3]>()).prop_map(|(kind, energy, [one, mass, mental])| match kind {
        0 => Layer::Rubble { agents: one, energy },
        1 => Layer::Group { count: one, energy },
        _ => Layer::Survivor { energy, damage: one, mass, mental },
    })
}

fn grid(kinds: &'static [GridKind]) -> impl Strategy<Value = GridView> {
    let top = option::of((any::<u32>(), layer()).prop_map(|(id, layer)| TopLayer { id, layer }));
    (place(), select(kinds), energy(), ids(), top).prop_map(|(at, kind, move_cost, agents, top)| {
        GridView { at, kind, move_cost, agents, top }
    })
}

fn surroundings(kinds: &'static [GridKind]) -> impl Strategy<Value = Surroundings> {
    let on_map = subsequence(Direction::AROUND.to_vec(), 0..=8);
    (grid(kinds), vec(energy(), 0..4), on_map, vec(grid(kinds), 8)).prop_map(
        |(here, signals, on_map, grids)| {
            let placed = |(direction, grid)| GridView { at: here.at.step(direction), ..grid };
            let around = on_map.into_iter().zip(grids).map(placed).collect();
            Surroundings { here, signals, around }
        },
    )
}

/// A turn whose grids are of these kinds.
pub fn turn(kinds: &'static [GridKind]) -> impl Strategy<Value = Turn> {
    let result = prop_oneof![
        surroundings(kinds).prop_map(ActionResult::Move),
        surroundings(kinds).prop_map(ActionResult::Dig),
        surroundings(kinds).prop_map(ActionResult::Save),
        any::<bool>().prop_map(|charged| ActionResult::Sleep { charged }),
        (option::of(grid(kinds)), vec(energy(), 0..4))
            .prop_map(|(grid, signals)| ActionResult::Observe { grid, signals }),
    ];
    let mail = (1..9u32, message()).prop_map(|(from, Message { to, payload })| Mail {
        from: AgentId(from),
        to,
        payload,
    });
    (
        any::<u32>(),
        energy(),
        place(),
        any::<Option<u32>>(),
        option::of(result),
        vec(mail, 0..3),
        vec(fact(), 0..3),
    )
        .prop_map(|(round, energy, at, cpu_left_ms, result, mail, facts)| Turn {
            facts,
            round,
            energy,
            at,
            cpu_left_ms,
            result,
            mail,
        })
        .boxed()
}

pub fn fact() -> impl Strategy<Value = Fact> {
    let value = prop_oneof![
        (0..=Fact::MOST).prop_map(Value::Number),
        "[a-z][a-z_0-9]{0,5}".prop_map(|word| Value::Word(word.into())),
    ];
    let values = btree_map("(rows|co|k[a-z_]{0,4})".prop_map(Name::from), value, 0..3);
    ("x[a-z_0-9]{0,6}", option::of(place()), values).prop_map(|(name, at, values)| Fact {
        name: name.into(),
        at,
        values,
    })
}

pub fn welcome() -> impl Strategy<Value = Welcome> {
    (1..2000u32, energy(), place()).prop_map(|(id, energy, at)| Welcome {
        id: AgentId(id),
        energy,
        at,
    })
}

pub fn briefing() -> impl Strategy<Value = Briefing> {
    let value = prop_oneof![
        any::<bool>().prop_map(RuleValue::Switch),
        any::<i64>().prop_map(RuleValue::Number),
        "[a-e][a-z_0-9-]{0,8}".prop_map(RuleValue::Word),
    ];
    let grid = (select(GridKind::ALL.to_vec()), option::of(energy()), any::<u32>())
        .prop_map(|(kind, move_cost, survivors)| MapGrid { kind, move_cost, survivors });
    (
        btree_map("[a-z]{1,5}\\.[a-z_]{1,5}", value, 0..4),
        ids(),
        1..4,
        1..4,
        vec(grid, 9),
        vec(fact(), 0..3),
    )
        .prop_map(|(rules, team, rows, cols, mut grids, facts)| {
            grids.truncate((rows * cols) as usize);
            Briefing { rules, team, map: Map { rows, cols, grids, facts } }
        })
}

/// One of `samples` with a few stretches replaced by awkward bytes.
pub fn mutated(samples: Vec<Vec<u8>>) -> impl Strategy<Value = Vec<u8>> {
    let patch = prop_oneof![
        vec(any::<u8>(), 0..3),
        "[(),\\[\\]{}\": é-]{1,2}|0|4294967295|-2147483648|9{20}|1e999|nan|-inf"
            .prop_map(String::into_bytes),
    ];
    let edits = vec((any::<prop::sample::Index>(), 0..4usize, patch), 1..4);
    (select(samples), edits).prop_map(|(mut bytes, edits)| {
        for (at, length, patch) in edits {
            let start = at.index(bytes.len() + 1);
            bytes.splice(start..bytes.len().min(start + length), patch);
        }
        bytes
    })
}
