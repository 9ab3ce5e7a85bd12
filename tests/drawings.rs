//! Drawings reach the replay whole, and never change the game.

use std::fs;

use crate::common::{Desk, assert_says, repo};
use ares_files::load;
use ares_wid::film::Film;
use serde_json::{Value, json};

const LANE: &str = r#"
version = 1
map = ". . . ."
starts = [{ at = [0, 0] }]

[[stack]]
at = [0, 3]
layers = [{ kind = "survivor", energy = 100 }]
"#;

struct Game {
    result: Value,
    film: Film,
    log: String,
}

impl Game {
    fn play(agent: &str, options: &str) -> Self {
        let desk = Desk::new();
        desk.write("lane.toml", LANE).write("team/agent.py", agent);
        for file in ["ares.py", "agent.toml"] {
            let content = fs::read(repo(&format!("student-template/python/{file}"))).unwrap();
            desk.write(&format!("team/{file}"), content);
        }
        let result = desk.json(&format!(
            "run lane.toml --agents 1 --team team --seed 1 --rounds 8 --replay game.ares \
             --logs logs {options}"
        ));
        assert_eq!(desk.json("verify game.ares")["digest"], result["digest"]);
        let film = load::film(&desk.path("game.ares")).unwrap();
        Self { result, film, log: desk.read("logs/1.log") }
    }

    /// Runs `drawing` in each turn, and then walks east to the survivor.
    fn with_sdk(drawing: &str) -> Self {
        let agent = format!(
            "import ares\ngame = ares.connect()\ndraw = game.draw\nfor turn in game.turns():\n \
             {drawing}\n game.save() if turn.at.col == 3 else game.move(ares.Direction.EAST)"
        );
        Self::play(&agent, "")
    }

    /// The same walk in `text`, with `drawing` between the action and the turn's end.
    fn in_text(drawing: &str, options: &str) -> Self {
        let agent = format!(
            "import sys, time\nsay = lambda line: print(line, flush=True)\nsay('CONNECT')\n\
             for round, _ in enumerate((line for line in sys.stdin if 'ROUND_START' in line), 1):\n \
             say('SAVE_SURV' if round > 3 else 'MOVE ( EAST )')\n {drawing}\n say('END_TURN')"
        );
        Self::play(&agent, options)
    }

    /// The same walk in `json`, with these `drawings`.
    fn in_json(drawings: &str) -> Self {
        let agent = format!(
            "import json, sys\nsay = lambda **line: print(json.dumps(line), flush=True)\n\
             say(connect={{}})\nfor told in map(json.loads, sys.stdin):\n \
             if told['type'] != 'turn': continue\n \
             action = dict(type='save') if told['round'] > 3 else dict(type='move', direction='east')\n \
             say(action=action, drawings={drawings})"
        );
        Self::play(&agent, "")
    }

    fn shown(&self, round: u32) -> Value {
        let sets = self.film.frame(round).unwrap().drawings;
        sets.into_iter().map(|set| (set.name, json!(set.shapes))).collect()
    }

    fn names(&self, round: u32) -> Vec<String> {
        self.film.frame(round).unwrap().drawings.into_iter().map(|set| set.name).collect()
    }
}

#[test]
fn the_sdk_draws_every_shape_and_a_set_stays_until_it_is_swapped() {
    let game = Game::with_sdk(
        "if turn.round == 1: draw.point('a', (0.5, 1)); draw.line('a', [turn.at, (0, 3)], 'black'); \
         draw.circle('a', (0, 1), 1 / 3); draw.polygon('a', iter([(0, 0)]), '#0A0b0c'); \
         draw.text('a', (0, 2), 'é\"\\n'); draw.fill('b.c', (0, 1))\n \
         if turn.round == 3: draw.point('a', (0, 0)); draw.clear('a'); draw.fill('b.c', (0, 2))",
    );
    let white = "#ffffff";
    let fill = |col| json!([{ "shape": "fill", "color": white, "at": [0, col] }]);
    let all = json!([
        { "shape": "point", "color": white, "at": [0.5, 1] },
        { "shape": "line", "color": "#000000", "points": [[0, 0], [0, 3]] },
        { "shape": "circle", "color": white, "at": [0, 1], "radius": 0.33 },
        { "shape": "polygon", "color": "#0a0b0c", "points": [[0, 0]] },
        { "shape": "text", "color": white, "at": [0, 2], "text": "é\"\n" },
    ]);
    assert_eq!(game.shown(0), json!({}));
    assert_eq!(game.shown(2), json!({ "a": all, "b.c": fill(1) }));
    assert_eq!(game.shown(3), json!({ "b.c": fill(2) }));
}

#[test]
fn a_mistake_raises_in_the_line_that_made_it() {
    for (call, complaint) in [
        ("draw.point('a', (0, 0), 'teal')", "'teal' is no color"),
        ("draw.fill('my plan', (0, 0))", "'my plan' is no name"),
        ("draw.clear('a.')", "'a.' is no name"),
        ("draw.circle('a', (0, 0), float('nan'))", "no finite number"),
    ] {
        let log = Game::with_sdk(call).log;
        assert_says(&log, call);
        assert_says(&log, complaint);
    }
}

#[test]
fn no_drawing_changes_the_digest() {
    let plain = Game::with_sdk("pass").result;
    assert_eq!(plain["survivors"]["saved_alive"], 1);
    let dot = "say('DRAW_POINT ( SET good , COLOR red , ROW 0 , COL 0 )')";
    let text = |rest: &str| Game::in_text(&format!("{dot}; {rest}"), "");
    let json = |rest: &str| {
        Game::in_json(&format!("{{'good': [dict(shape='fill', color='red', at=[0, 0])], {rest}}}"))
    };
    let sdk = |rest: &str| Game::with_sdk(&format!("draw.fill('good', (0, 0)); {rest}"));
    let long_line = "say('DRAW_LINE ( SET x , COLOR red , POINTS ( ' + '0 0 , ' * 5000 + ') )')";
    for (game, sets, note) in [
        (text("say('DRAW_FILL ( SET x , COLOR teal , ROW 0 , COL 0 )')"), 1, "a color"),
        (text(long_line), 1, "4096 points a turn"),
        (json("'x': [dict(shape='blob')]"), 1, "in x, unknown variant `blob`"),
        (json("'<b>': []"), 1, "a set's name"),
        (Game::in_json("7"), 0, "expected an object"),
        (sdk("[draw.point(f'x{n}', (0, 0)) for n in range(99)]"), 64, "64 sets"),
        (sdk("draw.line('x', [(0, 0)] * 5000)"), 1, "4096 points a turn"),
        (sdk("[draw.fill('x', (0, 0)) for _ in range(3000)]"), 1, "x was dropped"),
    ] {
        assert_says(&game.log, note);
        assert_eq!(game.result["digest"], plain["digest"], "{note}");
        assert_eq!(game.names(2).len(), sets, "{note}");
    }
}

#[test]
fn half_a_drawing_is_not_shown() {
    let game = Game::in_text(
        "say(f'DRAW_POINT ( SET plan , COLOR red , ROW 0 , COL {round} )')\n \
         while round == 2: pass",
        "--set turn.cpu_ms=50 --set turn.bank_ms=0",
    );
    assert!(game.result["teams"][0]["agents"][0]["overruns"].as_u64() > Some(0));
    assert_eq!(
        game.shown(8)["plan"],
        json!([{ "shape": "point", "color": "#ff5252", "at": [0, 1] }])
    );
}

#[test]
fn the_starter_draws_its_plan_while_it_walks() {
    let game = Game::play(include_str!("../student-template/python/agent.py"), "");
    let plan = game.shown(2);
    assert_eq!(plan["plan.path"][0]["points"], json!([[0, 1], [0, 2], [0, 3]]));
    assert_eq!(plan["plan.goal"][0]["at"], json!([0, 3]));
    assert_eq!(game.shown(game.film.rounds()), json!({}));
}
