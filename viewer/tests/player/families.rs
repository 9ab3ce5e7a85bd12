//! The viewer under the rule families, with this test in the kernel's place.

use std::collections::BTreeMap;
use std::sync::mpsc::Sender;

use ares_kernel::Person;
use ares_protocol::{Action, ActionResult, Address, Direction, Fact, Turn};
use ares_wid::families::{Feature, Shown};
use ares_wid::generator::{Recipe, generate_for};
use ares_wid::world::World;

use super::*;

const CRYPT: &str = r##"version = 1
map = """
. G T D . . . .
. . # . . . . G
K / # . . . . .
"""
starts = [{ at = [0, 0] }]
features = [{ kind = "trap", at = [0, 2], damage = 7 }, { kind = "hunter", at = [2, 7], health = 40, damage = 9 }]
"##;

/// A game whose first agent a person plays, if there is one.
struct LiveTest {
    game: Session,
    film: Film,
    live: Live,
    sender: Sender<GameEvent>,
    controls: Arc<LiveControls>,
    person: Option<Person>,
}

fn rules(mut rules: Rules, settings: &[&str]) -> Rules {
    settings.iter().for_each(|setting| rules.assign(setting).unwrap());
    rules
}

/// Not the preset, so that tuning that leaves these screens alone.
fn dungeon() -> Rules {
    rules(Rules::default(), &["dungeon.on=true", "communication.cost=free"])
}

fn world(text: &str) -> World {
    ParsedWorld::from_bytes("yard", text.as_bytes()).unwrap().world
}

impl LiveTest {
    fn new(world: World, rules: Rules, agents: usize, is_played: bool) -> Self {
        let game = begin(world, rules, &vec!["red"; agents]);
        let line = serde_json::to_vec(game.header()).unwrap();
        let (sender, events) = mpsc::channel();
        let (person, human) = is_played.then(|| Person::new(AgentId(1))).unzip();
        let controls = Arc::new(LiveControls::default());
        let mut live = Live::new(LiveLink { events, controls: Arc::clone(&controls), human }, true);
        if let Some(person) = &person {
            person.ask(&[Some(game.game().next_turn(AgentId(1)))]);
        }
        let film = Film::begin(&line).unwrap();
        sender.send(GameEvent::Line(line)).unwrap();
        live.tick(Duration::ZERO);
        Self { game, film, live, sender, controls, person }
    }

    fn round(&mut self, actions: impl IntoIterator<Item = Action>) -> Vec<Option<Turn>> {
        let mut turns = vec![TurnRecord::default(); self.game.game().agents().len()];
        turns.iter_mut().zip(actions).for_each(|(turn, it)| turn.orders.action = Some(it));
        let dropped = std::mem::take(&mut *self.controls.drops());
        let played = self.game.play(turns, dropped);
        let line = serde_json::to_vec(&played.record).unwrap();
        self.film.push(&line).unwrap();
        self.sender.send(GameEvent::Line(line)).unwrap();
        if let Some(person) = &self.person {
            person.ask(&played.turns);
        }
        played.turns
    }

    fn after(&mut self, keys: &str) -> String {
        self.live.tick(Duration::ZERO);
        shown(&mut self.live, 80, 24);
        press(&mut self.live, keys);
        self.live.tick(Duration::ZERO);
        shown(&mut self.live, 80, 24)
    }

    /// The commands that these keys make, if they end the turn.
    fn answer(&mut self, keys: &str) -> Option<Vec<Command>> {
        self.after(keys);
        let commands = self.person.as_ref()?.answer()?;
        self.round(commands.iter().filter_map(|command| match command {
            Command::Act(action) => Some(action.clone()),
            _ => None,
        }));
        Some(commands)
    }
}

fn step(direction: Direction) -> Action {
    Action::Move { direction }
}

#[test]
fn a_dungeon_shows_its_features_points_and_refusals() {
    let mut test = LiveTest::new(world(CRYPT), dungeon(), 1, false);
    for _ in 0..3 {
        test.round([step(Direction::East)]);
    }
    assert_snapshot!("dungeon", test.after(">"));
    assert!(test.after("i0 2\n").contains("trap damage 7"));
    assert!(test.after("\t").contains("Points"));
}

#[test]
fn every_feature_has_a_mark_at_every_zoom_and_ink_lies_on_ground() {
    use ares_viewer::{camera::Camera, features, map, tiles};
    let at = Location::default();
    let draw = |names: &[&'static str], width: u16, height: u16| {
        let mut world = World::blank(1, 1).unwrap();
        for &name in names {
            world.features.put(Fact::placed(name, at));
        }
        let mut buffer = Buffer::empty(ratatui::layout::Rect::new(0, 0, width + 2, height + 1));
        let (area, mut camera) = (buffer.area, Camera::default());
        camera.hides_cursor = true;
        map::draw(&mut buffer, area, &mut camera, &world, Default::default(), |at| {
            tiles::View::Terrain.tile_at(&world, at, tiles::Scale::of(&world))
        });
        buffer.content
    };
    for (width, height) in [(1, 1), (2, 1), (3, 1), (4, 2), (6, 3), (10, 5)] {
        for kind in Feature::all() {
            let (sample, cells) = (features::sample(kind), draw(&[kind.form.name], width, height));
            assert_ne!(sample.content, " ");
            assert!(cells.iter().any(|cell| cell.symbol() == sample.content), "{kind:?}");
        }
        let ground = features::sample(Feature::named("trap").unwrap()).style.bg;
        let cells = draw(&["trap", "hunter"], width, height);
        assert!(cells.iter().any(|cell| cell.symbol() == "H" && Some(cell.bg) == ground));
    }
}

#[test]
fn roles_are_told_apart_and_the_carried_still_count() {
    let town = r#"version = 1
map = ". . . R"
starts = [{ at = [0, 0], agent = 1 }, { at = [0, 2], agent = 2 }]
stack = [{ at = [0, 0], layers = [{ kind = "survivor", energy = 900 }] }]"#;
    let crew = ["roles.ambulances=1", "roles.brigades=0", "roles.police=1", "roles.centres=0"];
    let mut test = LiveTest::new(
        world(town),
        rules(rules(Rules::default(), &["roles.on=true"]), &crew),
        2,
        false,
    );
    test.round([Fact::new("load").into()]);
    assert_eq!([0, 1].map(|round| test.film.frame(round).unwrap().carried), [0, 1]);
    assert_snapshot!("roles", test.after("."));
}

#[test]
fn a_drop_is_confirmed_or_the_reason_is_given() {
    let mut test = LiveTest::new(world(CRYPT), dungeon(), 1, false);
    for (keys, news) in [
        ("h", "agent 1 stands there"),
        ("i1 2\nh", "a wall is there"),
        ("i1 4\nh", "drops in at (1,4)"),
        ("h", "on its way"),
    ] {
        assert!(test.after(keys).contains(news), "{news}");
    }
    test.round([]);
    assert!(test.after("").contains("Round 1 brought the hunter at (1,4)"));

    // The game is a round ahead of what the viewer has heard.
    test.round([step(Direction::South)]);
    press(&mut test.live, "i1 0\nh");
    test.live.tick(Duration::ZERO);
    test.round([]);
    test.live.tick(Duration::ZERO);
    test.round([]);
    assert!(test.after("").contains("hunter at (1,0) came too late"));
    assert!(after("h", 80, 24).contains("nothing to drop"));
}

#[test]
fn keys_become_commands() {
    let mut test = LiveTest::new(world(CRYPT), dungeon(), 2, true);
    let attack = |row, col| Fact::placed("attack", Location::new(row, col)).into();
    for (keys, action) in [
        ("↓", step(Direction::South)),
        ("9", step(Direction::NorthEast)),
        ("k", step(Direction::StayPut)),
        ("d", Action::Dig),
        ("s", Action::Save),
        ("z", Action::Sleep),
        ("x→→↓\n", Action::Observe { at: Location::new(1, 3) }),
        ("am", attack(1, 0)),
        ("a\t↓↓↓\n", attack(2, 1)),
    ] {
        assert_eq!(test.answer(keys), Some(vec![Command::Act(action)]), "{keys}");
    }
    assert_snapshot!("playing", test.after(""));
    for keys in ["t\n", "t@3 nobody\n", "t@2 hi\n"] {
        assert_eq!(test.answer(keys), None, "{keys}");
    }
    let message =
        ares_protocol::Message { to: vec![Address::Agent(AgentId(2))], payload: "hi".into() };
    assert_eq!(test.answer("z"), Some(vec![Command::Send(message), Command::Act(Action::Sleep)]));

    // A held key leaves one move waiting, and no more.
    assert!(test.answer("zzzzzz").is_some() && test.answer("").is_some());
    assert_eq!(test.answer(""), None);
}

#[test]
fn a_person_is_shown_what_an_action_found() {
    let mut test = LiveTest::new(world(WORLD), Rules::default(), 1, true);
    for keys in ["x→\n", "→"] {
        test.answer(keys);
        let screen = test.after("");
        assert!(screen.contains("rubble for 2") && screen.contains("signals 0, "), "{screen}");
    }
    let said = test.answer("thelp\n").unwrap();
    assert!(matches!(said.as_slice(), [Command::Send(message)] if message.to.is_empty()));
}

#[test]
fn a_person_sees_only_what_the_agent_does() {
    let mut test = LiveTest::new(world(CRYPT), dungeon(), 1, true);
    let hunters = |screen: String| screen.lines().take(20).filter(|row| row.contains('H')).count();
    assert_eq!([hunters(test.after("")), hunters(test.after("v"))], [0, 1]);
}

/// Keeps each agent's map as the manual tells a client to, from its real percepts.
#[test]
fn eyes_match_the_percepts_and_any_round_saves_as_a_world() {
    for preset in ["firestorm", "robocup", "dungeon"] {
        let rules = rules(Rules::preset(preset).unwrap(), &["observe.sight=2"]);
        let recipe = Recipe { rows: 16, cols: 16, ..Recipe::default() };
        let agents = (rules.game.agents as usize).min(6);
        let mut test = LiveTest::new(generate_for(&recipe, &rules).unwrap(), rules, agents, false);
        let start = test.game.game().clone();
        let ids = || (0..agents).map(AgentId::from_index);
        let by_place = |fact: &Fact| {
            Feature::named(&fact.name)?;
            Some(((fact.at?, fact.name.clone()), fact.clone()))
        };
        let briefed = |id| {
            let map = start.map_for(id);
            let kinds: BTreeMap<_, _> = map.located().map(|(at, grid)| (at, grid.kind)).collect();
            (map.facts.iter().filter_map(by_place).collect::<BTreeMap<_, _>>(), kinds)
        };
        let mut maps: Vec<_> = ids().map(briefed).collect();
        let mut turns: Vec<_> = ids().map(|id| Some(start.next_turn(id))).collect();
        let mut stale = 0;
        for round in 0..40_u32 {
            for (id, (features, kinds)) in ids().zip(&mut maps) {
                let Some(turn) = turns[id.index()].take() else { continue };
                features.retain(|(at, _), it| {
                    at.distance(turn.at) > 2 || Shown::of(it) == Shown::Fixed
                });
                features.extend(turn.facts.iter().filter_map(by_place));
                if let Some(ActionResult::Move(seen)) = turn.result {
                    kinds.extend(seen.around.iter().chain([&seen.here]).map(|it| (it.at, it.kind)));
                }
                let (eyes, truth) = (test.film.eyes(id, round), test.game.game().world());
                let mut shown = Vec::new();
                for (&at, &kind) in &*kinds {
                    let known = eyes.grid(&test.film, at);
                    assert_eq!(known.kind(), kind, "{preset}, round {round}, {at}");
                    stale += usize::from(known.features != truth.features.at(at));
                    shown.extend(known.features);
                }
                assert!(shown.iter().eq(features.values()), "{preset}, round {round}");
            }
            let saved = test.film.frame(round).unwrap().to_world(&test.film);
            assert_eq!(world(&saved.to_toml()).features, test.game.game().world().features);
            assert_eq!(world(&saved.to_toml()).scatter, preset != "dungeon");
            let way = |id: AgentId| Direction::AROUND[(round / 3 * 5 + id.0 * 3) as usize % 8];
            turns = test.round(ids().map(|id| step(way(id))));
        }
        assert!(stale > 0, "under {preset}, the agents knew everything");
    }
}
