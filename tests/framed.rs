//! Agents of the 2014 server and of AEGIS, which send length frames over TCP.
#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::process::{Child, ChildStderr, Stdio};
use std::time::Duration;

use crate::common::{Desk, Ran, assert_says};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::Value;

/// A survivor lies north of where everyone starts, which is row 2 and so `Y 0`.
const WORLD: &str = "
Settings { World_Info { Size (3,2) Agent_Energy (50) } }
Agent_Place { (1,1,2,1) (2,1,2,1) (3,1,2,1) (1,2,2,1) (2,2,2,1) (1,3,2,1) (2,3,2,1) }
Stacks { Grid ((1,1), Move_Cost 3) { SV(40,0,0,0); } }";

struct Wording {
    dialect: &'static str,
    start: &'static str,
    size: &'static str,
    moved: &'static str,
    mail: &'static str,
}

const WORDINGS: [Wording; 3] = [
    Wording {
        dialect: "ares-2014",
        start: "LOC ( ROW 2 , COL 1 )",
        size: "Size: ( ROW 3 , COL 2 )",
        moved: "CURR_GRID ( NORMAL_GRID ( ROW_ID 1 , COL_ID 1 , ON_FIRE FALSE , MV_COST 3 ,",
        mail: "FWD_MESSAGE",
    },
    Wording {
        dialect: "aegis-2024",
        start: "LOC ( X 1 , Y 0 )",
        size: "Size: ( WIDTH 2 , HEIGHT 3 )",
        moved: "CURR_CELL ( NORMAL_CELL ( X 1 , Y 1 , ON_FIRE FALSE , MV_COST 3 ,",
        mail: "SEND_MESSAGE_RESULT",
    },
    Wording {
        dialect: "aegis-2025",
        start: "LOC ( X 1 , Y 0 )",
        size: "Size: ( WIDTH 2 , HEIGHT 3 )",
        moved: "CURR_CELL ( NORMAL_CELL ( X 1 , Y 1 , MV_COST 3 ,",
        mail: "SEND_MESSAGE_RESULT",
    },
];

/// Like the old clients, it knows one port and one team name, and gives up if nobody listens.
/// It logs all that it hears. Its argument is Python to run in its first turn.
const OLD_CLIENT: &str = r#"
import socket, struct, sys
wire = socket.create_connection(("localhost", 6001))
reader = wire.makefile("rb")
def say(text):
    wire.sendall(struct.pack("<I", len(text) + 1) + text.encode() + b"\0")
say("CONNECT ( test )")
plan = ["MOVE ( NORTH )", "SAVE_SURV"]
while head := reader.read(4):
    line = reader.read(struct.unpack("<I", head)[0])[:-1].decode()
    print(line)
    if line.startswith("CONNECT_OK"):
        print(open(line.split("FILE ")[1][:-2]).readline())
    if line == "ROUND_START":
        exec(sys.argv.pop() if sys.argv[1:] else "")
        say(plan.pop(0) if plan else "SLEEP")
        say("END_TURN")
"#;

const RUN: &str = "run old.world --rules ares-2014 --rounds 3";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("old.world", WORLD);
    desk
}

fn write_team(desk: &Desk, folder: &str, dialect: &str, run: &str) {
    desk.write(&format!("{folder}/old.py"), OLD_CLIENT);
    desk.write(&format!("{folder}/agent.toml"), format!("dialect = {dialect:?}\nrun = {run:?}"));
}

fn agents_of(result: &Value, team: usize) -> &[Value] {
    result["teams"][team]["agents"].as_array().unwrap()
}

/// A game that waits for agents to connect, with no clock that could end a turn for them.
struct Server {
    child: Child,
    stderr: BufReader<ChildStderr>,
    address: String,
}

impl Server {
    fn start(desk: &Desk, options: &str) -> Self {
        let mut command = desk.command(&format!("{RUN} --listen 0 --wall-ms 0 --json {options}"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let stderr = BufReader::new(child.stderr.take().unwrap());
        let mut server = Self { child, stderr, address: String::new() };
        server.address = server.says("listening on ").split_whitespace().next().unwrap().into();
        server
    }

    /// Waits for these words on stderr, and returns the rest of their line.
    fn says(&mut self, words: &str) -> String {
        let mut lines = self.stderr.by_ref().lines().map(Result::unwrap);
        lines.find_map(|line| Some(line.split_once(words)?.1.to_owned())).expect(words)
    }

    fn dial(&self) -> Client {
        let socket = TcpStream::connect(&self.address).unwrap();
        socket.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        Client(socket)
    }

    /// A seated client, and its greeting.
    fn join(&self, team: &str) -> (Client, String) {
        let mut client = self.dial();
        client.say(&format!("CONNECT ( {team} )"));
        let greeting = client.hear();
        (client, greeting)
    }

    fn result(mut self) -> Value {
        let result = serde_json::from_reader(self.child.stdout.take().unwrap()).unwrap();
        assert!(self.child.wait().unwrap().success());
        result
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // Killed outright, it could not remove its temporary folder.
        if let Ok(None) = self.child.try_wait() {
            let _ = kill(Pid::from_raw(self.child.id() as i32), Signal::SIGTERM);
        }
        let _ = self.child.wait();
    }
}

struct Client(TcpStream);

impl Client {
    fn say(&mut self, text: &str) {
        let length = (text.len() as u32 + 1).to_le_bytes();
        self.0.write_all(&[&length, text.as_bytes(), b"\0"].concat()).unwrap();
    }

    fn hear(&mut self) -> String {
        let mut length = [0; 4];
        self.0.read_exact(&mut length).unwrap();
        let mut text = vec![0; u32::from_le_bytes(length) as usize];
        self.0.read_exact(&mut text).unwrap();
        assert_eq!(text.pop(), Some(0));
        String::from_utf8(text).unwrap()
    }

    fn hear_until(&mut self, last: &str) -> Vec<String> {
        std::iter::repeat_with(|| self.hear()).take_while(|line| line != last).collect()
    }

    /// Plays a turn, and returns what it heard before it.
    fn turn(&mut self, commands: &[&str]) -> Vec<String> {
        let heard = self.hear_until("ROUND_START");
        commands.iter().chain(&["END_TURN"]).for_each(|command| self.say(command));
        heard
    }

    fn rescue(&mut self) {
        for command in ["MOVE ( NORTH )", "SAVE_SURV", "SLEEP"] {
            self.turn(&[command]);
        }
    }
}

#[test]
fn each_dialect_plays_a_game_over_a_socket() {
    for Wording { dialect, start, size, moved, mail } in WORDINGS {
        let desk = desk();
        let server = Server::start(&desk, &format!("--expect 1 --set protocol.framed={dialect}"));
        let (mut client, greeting) = server.join("red");
        let (head, file) = greeting.strip_suffix(" )").unwrap().split_once(" , FILE ").unwrap();
        assert_eq!(head, format!("CONNECT_OK ( ID 1 , GID 1 , ENG_LEV 50 , {start}"));
        assert_eq!(desk.read(file).lines().next(), Some(size));

        let broadcast = "SEND_MESSAGE ( NumTo 0 , MsgSize 2 , ID_List ( ) , MSG hi )";
        assert_eq!(
            client.turn(&[broadcast, "MOVE ( NORTH )"]),
            ["MESSAGES_START ( 0 )", "MESSAGES_END", "CMD_RESULT_START ( 0 )", "CMD_RESULT_END"]
        );
        let heard = client.turn(&["SAVE_SURV"]);
        assert_eq!(
            heard[2],
            format!("{mail} ( IDFrom ( 1 , 1 ) , MsgSize 2 , NUM_TO 0 , IDS ( ) , MSG hi )")
        );
        assert_says(&heard[5], &format!("MOVE_RESULT ( ENG_LEV 47 , {moved}"));
        client.turn(&[]);
        assert_eq!(client.hear_until("DISCONNECT"), ["ROUND_END"]);

        let team = &server.result()["teams"][0];
        assert_eq!((&team["name"], &team["saved_alive"]), (&"red".into(), &1.into()));
    }
}

/// Two games at once, each with a team of each dialect. The first team is the last to dial.
fn started_teams_keep_their_seats(without: &str) {
    let play = || {
        let desk = desk();
        let mut command = desk.command(&format!("{RUN} --agents 2 --logs logs --json"));
        for (Wording { dialect, .. }, delay) in WORDINGS.iter().zip([0.3, 0.0, 0.0]) {
            write_team(&desk, dialect, dialect, &format!("sleep {delay}; exec python3 old.py"));
            command.args(["--team", dialect]);
        }
        let result = Ran::from(command.env("ARES_WITHOUT", without).output().unwrap()).json();
        for (team, wording) in WORDINGS.iter().enumerate() {
            assert_eq!(result["teams"][team]["saved_alive"], 1, "{result:#}");
            for (agent, number) in agents_of(&result, team).iter().zip(1..) {
                let log = desk.read(&format!("logs/{}.log", agent["id"]));
                let seat = format!("CONNECT_OK ( ID {number} , GID {} ,", team + 1);
                for line in [&seat, wording.start, wording.size, wording.moved] {
                    assert_says(&log, line);
                }
                assert_eq!(agent["metered"], true);
            }
        }
    };
    std::thread::scope(|scope| {
        scope.spawn(play);
        play();
    });
}

#[test]
fn games_of_started_agents_run_side_by_side() {
    started_teams_keep_their_seats("");
}

#[test]
fn games_without_namespaces_take_turns_on_the_port() {
    started_teams_keep_their_seats("namespaces");
}

#[test]
fn the_dialect_flag_serves_a_command_line() {
    let desk = desk();
    desk.write("old.py", OLD_CLIENT);
    let team = "--team 'cmd:python3 old.py' --dialect aegis-2024";
    let result = desk.json(&format!("{RUN} --agents 1 --logs logs {team}"));
    assert_eq!(result["teams"][0]["saved_alive"], 1);
    assert_says(&desk.read("logs/1.log"), WORDINGS[1].moved);
}

#[test]
fn a_team_is_played_in_the_dialect_that_its_files_show() {
    let desk = desk();
    desk.write("class/team/src/agents/example/main.py", format!("# BaseAgent{OLD_CLIENT}"));
    desk.write("class/team/src/mas/parser.py", "WORDS = ['GID', 'CURR_CELL', 'True']");
    desk.write("class/team/run_agents.py", "print('This starts the old server.')");
    let line = "'cmd:python3 class/team/src/agents/example/main.py'";
    for team in ["class/team", line, "class/team --dialect aegis-2024"] {
        let ran = desk.ares(&format!("{RUN} --agents 1 --logs logs --team {team}")).succeeded();
        assert_says(&desk.read("logs/1.log"), WORDINGS[2].moved);
        assert_eq!(ran.stderr.contains("ignores --dialect aegis-2024"), team.contains("2024"));
    }
    let plan = "tournament class --worlds old.world --out out --dry-run --dialect aegis-2024";
    assert_says(&desk.ares(&format!("{plan} --json")).succeeded().stdout, "aegis-2025");

    desk.write("class/team/agent.toml", "dialect = 'aegis-2024'");
    desk.ares(&format!("{RUN} --team class/team"))
        .refused(2, "src/mas/parser.py speaks aegis-2025");
}

#[test]
fn an_old_agent_without_its_dialect_is_told_to_name_it() {
    // The AEGIS clients complain on stdout, and those of 2014 on stderr.
    for complaint in
        ["echo Unable to connect to AEGIS.", "echo Unable to connect agent to Ares. >&2"]
    {
        let report = desk().ares(&format!("{RUN} --agents 1 --team 'cmd:{complaint}'")).stdout;
        assert_says(&report, "| Unable to connect");
        assert_says(&report, "name its dialect in agent.toml.\n    Or name it with --dialect");
    }
}

#[test]
fn an_aegis_agent_may_read_the_settings_that_are_also_the_rules() {
    let desk = desk();
    let settings = "sys_files/aegis_config.json";
    write_team(&desk, "team", "aegis-2025", &format!("cat {settings} && exec python3 old.py"));
    desk.write(&format!("team/{settings}"), r#"{"Enable_Move_Cost": true}"#);
    let result =
        desk.json(&format!("run old.world --rules team/{settings} --team team --agents 1"));
    assert_eq!(result["teams"][0]["score"], 100, "{result:#}");
}

#[test]
fn teammates_that_crash_alike_are_told_of_once() {
    let desk = desk();
    write_team(
        &desk,
        "team",
        "aegis-2025",
        "python3 -c 'import os; exit(os.getcwd() + \"/a.py\")'",
    );
    let report = desk.ares(&format!("{RUN} --team team --agents 3")).stdout;
    assert_says(&report, "Agents 1, 2, 3 failed in round 1");
    assert_eq!(report.matches("a.py").count(), 1, "{report}");
}

#[test]
fn a_broken_frame_fails_its_sender_alone() {
    let cases: [(&[u8], bool, &str); 4] = [
        (b"\xff\xff\xff\xff", false, "claims 4294967295 bytes"),
        (b"\x05\0\0\0SLEEP\0", false, "its 5 bytes do not end in a NUL"),
        (b"\x06\0\0\0SL", true, "cut short: 2 of its 6 bytes came"),
        (b"\x06\0", true, "cut short within its length"),
    ];
    for (bytes, hangs_up, reason) in cases {
        let desk = desk();
        let server = Server::start(&desk, "--expect 2");
        let [mut broken, mut sound] = ["red"; 2].map(|team| server.join(team).0);
        broken.hear_until("ROUND_START");
        broken.0.write_all(bytes).unwrap();
        if hangs_up {
            broken.0.shutdown(Shutdown::Write).unwrap();
        }
        sound.rescue();

        let result = server.result();
        let [broken, sound] = agents_of(&result, 0) else { panic!("{result:#}") };
        assert_eq!((&broken["status"], &broken["round"]), (&"failed".into(), &1.into()));
        assert_says(broken["reason"].as_str().unwrap(), reason);
        assert_eq!(sound["status"], "alive");
        assert_eq!(result["teams"][0]["saved_alive"], 1);
    }
}

#[test]
fn a_started_agent_that_breaks_a_frame_fails_alone() {
    let desk = desk();
    let sending = |bytes| format!("python3 old.py 'wire.sendall(bytes({bytes})); reader.read()'");
    write_team(&desk, "sound", "ares-2014", "python3 old.py");
    write_team(&desk, "huge", "ares-2014", &sending("[255] * 4"));
    write_team(&desk, "short", "ares-2014", &sending("[6, 0, 0, 0, 83]"));
    let result = desk.json(&format!("{RUN} --agents 1 --team sound --team huge --team short"));
    assert_eq!(result["teams"][0]["saved_alive"], 1);
    for (team, reason) in [(1, "claims 4294967295 bytes"), (2, "cut short: 1 of its 6 bytes")] {
        assert_says(agents_of(&result, team)[0]["reason"].as_str().unwrap(), reason);
    }
}

#[test]
fn connections_that_never_introduce_themselves_hold_up_nobody() {
    let desk = desk();
    let mut server = Server::start(&desk, "--expect 1");
    let [_silent, mut halting, mut huge] = [(); 3].map(|()| server.dial());
    halting.0.write_all(b"\x10\0\0\0CONN").unwrap();
    huge.0.write_all(&[0xff; 4]).unwrap();
    assert_says(&server.says("took no seat"), "claims 4294967295 bytes");

    server.join("red").0.rescue();
    let result = server.result();
    assert_eq!(agents_of(&result, 0).len(), 1);
    assert_eq!(result["teams"][0]["saved_alive"], 1);
}

#[test]
fn addresses_work_as_on_the_server_of_2014() {
    let list = |pairs: &[(i32, i32)]| -> String {
        pairs.iter().map(|(id, team)| format!("[ ID {id} , GID {team} ] , ")).collect()
    };
    let heard_after_sending_to = |pairs: &[(i32, i32)]| {
        let desk = desk();
        let server = Server::start(&desk, "--expect 1");
        let mut client = server.join("red").0;
        let (count, list) = (pairs.len(), list(pairs));
        client.turn(&[&format!(
            "SEND_MESSAGE ( NumTo {count} , MsgSize 0 , ID_List ( {list}) , MSG  )"
        )]);
        Vec::from_iter(client.turn(&[]).into_iter().filter(|line| line.starts_with("FWD")))
    };
    let mail = |pairs: &[(i32, i32)]| {
        let (count, list) = (pairs.len(), list(pairs));
        format!(
            "FWD_MESSAGE ( IDFrom ( 1 , 1 ) , MsgSize 0 , NUM_TO {count} , IDS ( {list}) , MSG  )"
        )
    };
    for (mentions, copies) in [(2, 2), (50, 4)] {
        let repeated = vec![(1, 1); mentions];
        assert_eq!(heard_after_sending_to(&repeated), vec![mail(&repeated); copies]);
    }
    let with_its_team = [(1, 1), (0, 1)];
    assert_eq!(heard_after_sending_to(&with_its_team), vec![mail(&with_its_team); 2]);
    let with_nobody = [(-1, -1), (9, 1), (1, 1), (0, 7), (0, -1), (1, 0)];
    assert_eq!(heard_after_sending_to(&with_nobody), [mail(&with_nobody)]);
}

#[test]
fn a_frame_that_is_no_command_is_logged_and_not_answered() {
    let desk = desk();
    let server = Server::start(&desk, "--expect 1 --logs logs");
    let mut client = server.join("red").0;
    client.turn(&["MOVE ( NORTH )", "HELLO"]);
    assert_eq!(client.turn(&["SAVE_SURV"])[0], "ROUND_END");
    client.turn(&[]);
    assert_eq!(server.result()["teams"][0]["saved_alive"], 1);
    assert_says(&desk.read("logs/1.log"), "HELLO");
}

#[test]
fn an_agent_with_two_places_starts_on_the_later() {
    let desk = desk();
    desk.write("old.world", format!("{WORLD} Agent_Place {{ (1,1,0,0) }}"));
    let server = Server::start(&desk, "--expect 1");
    assert_says(&server.join("red").1, "LOC ( ROW 0 , COL 0 )");
}

#[test]
fn an_old_client_plays_under_fire_and_is_refused_under_the_other_families() {
    let desk = Desk::new();
    desk.write("old.world", WORLD).write("old.py", OLD_CLIENT);
    let agent_under = |rule: &str| {
        let team = "--dialect ares-2014 --team old.py --set roles.ambulances=1 --set \
                    roles.brigades=0 --set roles.police=0 --set roles.centres=0 --agents 1";
        desk.json(&format!("{RUN} {team} --set {rule}"))["teams"][0].take()
    };
    assert_eq!(agent_under("fire.spread=physical")["saved_alive"], 1);
    for family in ["roles", "dungeon"] {
        let reason =
            format!("was refused: the ares-2014 dialect has no words for the {family} rules");
        let team = agent_under(&format!("{family}.on=true"));
        assert_says(team["agents"][0]["reason"].as_str().unwrap(), &reason);
    }
}
