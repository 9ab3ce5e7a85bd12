//! Stands in for the kernel: plays a scripted game through the WID's own loop.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use ares_protocol::{Dialect, Welcome};
use ares_wid::link::{Json, Link, Recording, Request, Step};
use ares_wid::outcome::{Entrant, Lapse, Outcome, Protection};
use ares_wid::replay::TurnRecord;
use ares_wid::{ChosenRules, GameSpec, Problem, server};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use tempfile::TempDir;

use crate::scene::{orders, say};
use crate::{rule_files, world_formats};

const TEAMS: [&str; 4] = ["red", "red", "blue", "blue"];

/// The frozen world and rules, in a folder of their own.
pub struct Kernel {
    /// The text of its file.
    pub world: String,
    pub rules: ChosenRules,
    pub seed: Option<u64>,
    folder: TempDir,
}

/// Every kind of action, event and address. Agent 3 goes on talking after its death.
fn script() -> [[String; 4]; 6] {
    let (hello, help) = (say(&[], "hello"), say(&[1, 3], "help") + "; SLEEP");
    [
        ["TEAM_DIG", "TEAM_DIG", &hello, "OBSERVE(ROW 0, COL 2)"],
        ["SAVE_SURV", &help, "SAVE_SURV", "MOVE(STAY_PUT)"],
        ["SAVE_SURV", "MOVE(EAST)", "MOVE(EAST)", "CRASH"],
        ["SAVE_SURV", "SLEEP", "MOVE(EAST)", ""],
        ["MOVE(SOUTH)", "MOVE(SOUTH_EAST)", "SLEEP", ""],
        ["", "", "", ""],
    ]
    .map(|round| round.map(str::to_owned))
}

impl Kernel {
    pub fn new() -> Self {
        Self {
            world: world_formats::NATIVE.to_owned(),
            rules: rule_files::read(rule_files::NATIVE).unwrap().into(),
            seed: None,
            folder: TempDir::new().unwrap(),
        }
    }

    pub fn spec(&self) -> GameSpec {
        GameSpec::new("frozen", crate::scene::world(&self.world), &self.rules, self.seed)
    }

    pub fn replay(&self) -> PathBuf {
        self.folder.path().join("game.ares")
    }

    pub fn open(&self) -> Result<(), Problem> {
        let mut answers = Vec::new();
        serve(&self.requests(0)[..1], &mut answers).unwrap();
        Link::new(answers.as_slice(), io::sink()).receive::<Json<_>>().unwrap().0
    }

    /// Everything up to and including the script's first `rounds`.
    pub fn requests(&self, rounds: usize) -> Vec<Request> {
        let entrant = |team: &str| Entrant {
            team: team.to_owned(),
            submission: None,
            dialect: Some(Dialect::Text),
            metered: true,
            startup_cpu_us: 1234,
        };
        let turn = |commands: String| TurnRecord {
            orders: orders(&commands, &self.rules).0,
            cpu_us: 101 * commands.len() as u64,
            lapse: (commands == "MOVE(STAY_PUT)").then_some(Lapse::Overrun),
            ..TurnRecord::default()
        };
        let mut requests = vec![Request::Open(
            Box::new(self.spec()),
            Json(Recording { file: Some(self.replay()), is_watched: false }),
        )];
        requests.extend(TEAMS.map(|team| Request::Join { team: team.to_owned() }));
        requests.push(Request::Start(Json((TEAMS.map(entrant).into(), Protection::default()))));
        let script = script().into_iter().take(rounds);
        requests.extend(script.map(|round| Request::Play(round.map(turn).into(), Vec::new())));
        requests
    }

    /// The step before the first round and after each, and the result.
    pub fn play(&self, rounds: usize) -> (Vec<Step>, Outcome) {
        let (mut requests, mut answers) = (self.requests(rounds), Vec::new());
        requests.push(Request::Finish(Json(Vec::new())));
        serve(&requests, &mut answers).unwrap();
        let mut link = Link::new(answers.as_slice(), io::sink());
        link.receive::<Json<Result<(), Problem>>>().unwrap().0.unwrap();
        for _ in TEAMS {
            link.receive::<Welcome>().unwrap();
        }
        let steps = (0..=rounds).map(|_| link.receive().unwrap()).collect();
        (steps, link.receive::<Json<Outcome>>().unwrap().0)
    }
}

pub fn serve(requests: &[Request], answers: impl Write) -> io::Result<()> {
    let mut bytes = Vec::new();
    let mut link = Link::new(io::empty(), &mut bytes);
    requests.iter().try_for_each(|request| link.send(request))?;
    server::serve(bytes.as_slice(), answers)
}

pub fn unzipped(replay: &Path) -> String {
    let mut lines = String::new();
    GzDecoder::new(fs::File::open(replay).unwrap()).read_to_string(&mut lines).unwrap();
    lines
}

pub fn zipped(lines: impl AsRef<[u8]>) -> Vec<u8> {
    let mut file = GzEncoder::new(Vec::new(), Compression::fast());
    file.write_all(lines.as_ref()).unwrap();
    file.finish().unwrap()
}
