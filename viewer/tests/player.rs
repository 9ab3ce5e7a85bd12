//! The viewer's screens, on a scripted game of two teams.

mod families;

use std::sync::{Arc, mpsc};
use std::time::Duration;

use ares_files::load;
use ares_kernel::{GameEvent, LiveControls, LiveLink};
use ares_protocol::{AgentId, Command, Location, text};
use ares_viewer::player::{Live, Player};
use ares_viewer::terminal::Screen;
use ares_viewer::theme::Palette;
use ares_wid::film::Film;
use ares_wid::outcome::{Entrant, Lapse};
use ares_wid::replay::TurnRecord;
use ares_wid::rules::Rules;
use ares_wid::world::ParsedWorld;
use ares_wid::{GameSpec, Session};
use insta::assert_snapshot;
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::Buffer;
use ratatui::crossterm::event::{
    Event, KeyCode, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};

const WORLD: &str = r#"version = 1
map = "....C.\n..F...\n.....X"
costs = "1 1 2 3 1 1\n1 9 1 1 1 1\n1 1 1 40 1 1"
starts = [{ at = [0, 0], team = 1 }, { at = [2, 4], team = 2 }]
[[stack]]
at = [0, 1]
layers = [{ kind = "rubble", agents = 2, energy = 5 }, { kind = "group", count = 3, energy = 300 }]
[[stack]]
at = [2, 2]
layers = [{ kind = "rubble", agents = 1, energy = 2 }, { kind = "survivor", energy = 80, damage = 3 }]
"#;
const NASTY: &str = "\u{1b}[2J<b>\u{9b}";
const TEAMS: [&str; 3] = ["red", "red", "\u{1b}[31mblue"];
const SCRIPT: [[&str; 3]; 6] = [
    [
        "MOVE(EAST); DRAW_LINE(SET plan.path, COLOR cyan, POINTS(0 1, 2 2)); DRAW_TEXT(SET note, COLOR red, ROW 1, COL 3, TEXT \u{1b}[2Jhi)",
        "SEND_MESSAGE(NumTo 0, MsgSize 0, ID_List(), MSG dig \u{1b}[2J<b>)",
        "OBSERVE(ROW 0, COL 1)",
    ],
    ["TEAM_DIG", "MOVE(EAST)", "overrun"],
    [
        "TEAM_DIG; DRAW_CLEAR(SET note); DRAW_CIRCLE(SET plan.goal, COLOR yellow, ROW 1, COL 4, RADIUS 1)",
        "TEAM_DIG",
        "SLEEP",
    ],
    ["SAVE_SURV", "SLEEP", "MOVE(EAST)"],
    ["SLEEP", "crash", ""],
    ["SLEEP", "", ""],
];

fn turn(script: &str, rules: &Rules) -> TurnRecord {
    let mut turn =
        TurnRecord { cpu_us: 1000 * script.len().min(60) as u64, ..TurnRecord::default() };
    for line in script.split("; ") {
        match (line, text::read_command(line.as_bytes(), &[])) {
            ("overrun", _) => (turn.cpu_us, turn.lapse) = (2_100_000, Some(Lapse::Overrun)),
            ("crash", _) => turn.orders.failure = Some(format!("exited with status 1\n| {NASTY}")),
            (_, Ok(Command::Act(action))) => turn.orders.action = Some(action),
            (_, Ok(Command::Send(message))) => {
                drop(turn.orders.send(message, &rules.communication))
            }
            (_, Ok(Command::Draw(drawing))) => {
                drop(turn.drawings.insert(drawing.set, drawing.shapes))
            }
            _ => assert_eq!(line, ""),
        }
    }
    if script == "TEAM_DIG" {
        turn.log = format!("digging\n{NASTY}\n");
    }
    turn
}

fn begin(world: ares_wid::world::World, rules: Rules, teams: &[&str]) -> Session {
    let spec = GameSpec { world_name: "yard".to_owned(), world, rules, seed: 7 };
    let mut session = Session::recorded(spec, 1_036_627_200).unwrap();
    for team in teams {
        session.join(team);
    }
    let metered = |agent: &Entrant| Entrant { dialect: None, metered: true, ..agent.clone() };
    session.describe(session.header().agents.iter().map(metered).collect(), Default::default());
    session
}

/// The replay's lines, and the game as it ends.
fn play() -> (Vec<Vec<u8>>, Session) {
    let rules = Rules::default();
    let world = ParsedWorld::from_bytes("yard", WORLD.as_bytes()).unwrap().world;
    let mut ongoing = begin(world, rules.clone(), &TEAMS);
    let mut lines = vec![serde_json::to_vec(ongoing.header()).unwrap()];
    for round in SCRIPT {
        let turns = round.map(|script| turn(script, &rules));
        lines.push(serde_json::to_vec(&ongoing.play(turns.into(), Vec::new()).record).unwrap());
    }
    (lines, ongoing)
}

fn player() -> Player {
    let (lines, ended) = play();
    player_of(lines, ended)
}

fn player_of(lines: Vec<Vec<u8>>, ended: Session) -> Player {
    let mut film = Film::begin(&lines[0]).unwrap();
    lines[1..].iter().for_each(|line| film.push(line).unwrap());
    film.finish(ended.outcome());
    Player::new(film).unwrap()
}

fn press(screen: &mut impl Screen, keys: &str) {
    for key in keys.chars() {
        let code = match key {
            '\n' => KeyCode::Enter,
            '\t' => KeyCode::Tab,
            '↓' => KeyCode::Down,
            '→' => KeyCode::Right,
            '$' => KeyCode::End,
            letter => KeyCode::Char(letter),
        };
        screen.handle(&Event::Key(code.into()));
    }
}

fn buffer(screen: &mut impl Screen, width: u16, height: u16) -> Buffer {
    let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
    terminal.draw(|frame| screen.draw(frame)).unwrap().buffer.clone()
}

fn shown(screen: &mut impl Screen, width: u16, height: u16) -> String {
    let row = |cells: &[ratatui::buffer::Cell]| {
        cells.iter().map(|cell| cell.symbol()).collect::<String>().trim_end().to_owned()
    };
    buffer(screen, width, height)
        .content
        .chunks(width.into())
        .map(row)
        .collect::<Vec<_>>()
        .join("\n")
}

fn after(keys: &str, width: u16, height: u16) -> String {
    let mut player = player();
    shown(&mut player, width, height);
    press(&mut player, keys);
    shown(&mut player, width, height)
}

#[test]
fn screens() {
    for (name, keys) in [
        ("monitor", ".."),
        ("inspector", "i2,2\n2"),
        ("eyes", "aa.e1i0 1\n"),
        ("drawings", "...t"),
        ("messages", "$\t\t\t4"),
        ("failure", "dd"),
        ("keys", "?"),
    ] {
        assert_snapshot!(name, after(keys, 80, 24));
    }
    assert_snapshot!("large", after("r", 120, 44));
}

#[test]
fn the_error_under_a_long_traceback_is_in_sight() {
    let world = ParsedWorld::from_bytes("yard", WORLD.as_bytes()).unwrap().world;
    let mut ongoing = begin(world, Rules::default(), &["red"]);
    let mut lines = vec![serde_json::to_vec(ongoing.header()).unwrap()];
    let mut turn = TurnRecord::default();
    let frames = "|   File \"agent.py\", line 9\n".repeat(10);
    turn.orders.failure = Some(format!("exited\n| Traceback\n{frames}| KeyError: 7"));
    let turns = vec![turn];
    lines.push(serde_json::to_vec(&ongoing.play(turns, Vec::new()).record).unwrap());
    let mut player = player_of(lines, ongoing);
    press(&mut player, "d");
    let screen = shown(&mut player, 80, 24);
    assert!(screen.contains("KeyError: 7") && screen.contains("more: PgDn"), "{screen}");
}

#[test]
fn keys_move_through_time() {
    for (keys, round) in [
        ("..,", 1),
        (",", 0),
        (">", 6),
        ("$<", 0),
        ("g3\n", 3),
        ("g9\n", 0),
        ("r", 4),
        ("rr", 4),
        ("o", 2),
        ("d", 4),
        ("$D", 5),
        ("$O", 2),
    ] {
        assert!(after(keys, 80, 24).contains(&format!("round {round} of 6")), "{keys:?}");
    }
    let mut player = player();
    press(&mut player, "[[ ");
    player.tick(Duration::from_millis(1600));
    assert!(shown(&mut player, 80, 24).contains("▶ 2/s       round 3 of 6"));
    player.tick(Duration::from_secs(9));
    assert!(shown(&mut player, 80, 24).contains("the end"));
}

#[test]
fn toggles_and_the_filter_hide_drawings() {
    let strokes = |keys| {
        after(keys, 80, 24).chars().filter(|c| ('\u{2801}'..='\u{28ff}').contains(c)).count()
    };
    let (all, path_only) = (strokes("..."), strokes(".../path\n"));
    assert!(0 < path_only && path_only < all);
    assert_eq!(strokes("...t↓↓↓\n"), path_only);
    assert_eq!(strokes("...t↓↓\n"), 0);
}

#[test]
fn the_mouse_picks_a_cell_and_a_round() {
    let mut player = player();
    let mut click = |sign: char| {
        let screen = shown(&mut player, 80, 24);
        let find = |(row, line): (usize, &str)| {
            Some((line.chars().position(|c| c == sign)? as u16, row as u16))
        };
        let (column, row) = screen.lines().enumerate().find_map(find).unwrap();
        let column = if row == 0 { 79 } else { column };
        player.handle(&Event::Mouse(MouseEvent {
            kind: MouseEventKind::Down(MouseButton::Left),
            column,
            row,
            modifiers: KeyModifiers::NONE,
        }));
        shown(&mut player, 80, 24)
    };
    assert!(click('F').contains("Cell (1,2)"));
    assert!(click('─').contains("round 6 of 6"));
}

#[test]
fn the_world_is_saved_as_it_stands_and_over_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("now.toml");
    let save = format!("w{}\n", file.display());
    after(&format!("...{save}"), 80, 24);
    assert!(after(&save, 200, 24).contains("it exists; name another file"));
    let world = load::world(&file).unwrap().world;
    assert_eq!(
        (world[Location::new(0, 1)].stack.len(), world[Location::new(0, 1)].life().0),
        (1, 291)
    );
    assert_eq!(world.starts.iter().map(|start| start.at.col).collect::<Vec<_>>(), [1, 1, 4]);
}

#[test]
fn no_size_or_key_breaks_the_screen_and_text_stays_text() {
    let (mut player, keys): (_, Vec<_>) =
        (player(), "..,.aAe\t\t→↓+-01234tfrdo\n?<".chars().collect());
    let mut luck = 1_u32;
    let mut below = |bound: u32| {
        luck = luck.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (luck >> 8) % bound
    };
    for _ in 0..600 {
        press(&mut player, &keys[below(keys.len() as u32) as usize].to_string());
        let screen = shown(&mut player, 1 + below(130) as u16, 1 + below(45) as u16);
        assert!(!screen.contains(['\u{1b}', '\u{9b}']), "{screen:?}");
    }
}

#[test]
fn colours_follow_the_terminal() {
    for (palette, allowed) in [(Palette::None, "Reset"), (Palette::Indexed, "Indexed")] {
        let mut screen = buffer(&mut player(), 80, 24);
        palette.adapt(&mut screen);
        assert!(screen.content.iter().all(|cell| {
            [cell.fg, cell.bg].iter().all(|color| format!("{color:?}").starts_with(allowed))
        }));
    }
}

#[test]
fn a_live_game_goes_only_as_far_as_the_viewer() {
    let (sender, events) = mpsc::channel();
    let controls = Arc::new(LiveControls::default());
    let mut live =
        Live::new(LiveLink { events, controls: Arc::clone(&controls), human: None }, false);
    let second = Duration::from_secs(1);
    let starting = |id| GameEvent::Waiting { id: AgentId(id), team: TEAMS[2].to_owned() };
    for event in [
        GameEvent::Listening("127.0.0.1:6001".parse().unwrap()),
        starting(1),
        starting(2),
        GameEvent::Ready(AgentId(2)),
    ] {
        sender.send(event).unwrap();
    }
    live.tick(second);
    press(&mut live, " ");
    assert_snapshot!("lobby", shown(&mut live, 80, 8));

    let mut lines = play().0.into_iter().map(GameEvent::Line);
    let mut gate_after = |keys, rounds| {
        lines.by_ref().take(rounds).for_each(|line| sender.send(line).unwrap());
        live.tick(second);
        press(&mut live, keys);
        live.tick(second);
        controls.round_gate()
    };
    assert_eq!(
        [gate_after("", 1), gate_after(".", 0), gate_after(" ", 1), gate_after(" ", 1)],
        [0, 1, 2, 2]
    );
}

#[test]
fn an_agents_eyes_hold_just_what_it_was_told() {
    let rules = Rules::default();
    let lines = play().0;
    let mut film = Film::begin(&lines[0]).unwrap();
    lines[1..].iter().for_each(|line| film.push(line).unwrap());
    let mut game = ares_wid::game::Game::new(film.world().clone(), rules.clone(), 7);
    for team in TEAMS {
        game.join(team);
    }
    let mut compared = 0;
    for (round, script) in (1..).zip(SCRIPT) {
        let told = game.play(&script.map(|script| turn(script, &rules).orders)).turns;
        assert_eq!(&film.frame(round).unwrap().world, game.world());
        for (index, result) in
            told.into_iter().enumerate().filter_map(|(index, turn)| Some((index, turn?.result?)))
        {
            use ares_protocol::ActionResult::{Dig, Move, Observe, Save, Sleep};
            let (grid, signals) = match result {
                Move(seen) | Dig(seen) | Save(seen) => (seen.here, seen.signals),
                Observe { grid, signals } => (grid.unwrap(), signals),
                Sleep { .. } => continue,
            };
            let seen =
                film.eyes(AgentId::from_index(index), round).grid(&film, grid.at).seen.unwrap();
            assert_eq!(
                (seen.move_cost, seen.top, seen.signals),
                (grid.move_cost, grid.top.map(|top| top.layer), Some(signals))
            );
            compared += 1;
        }
    }
    assert_eq!(compared, 7);
    assert_eq!(film.eyes(AgentId(1), 6).grid(&film, Location::new(2, 2)).seen, None);
}
