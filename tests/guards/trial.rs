//! Plays the team `suspect`, which makes one attempt, beside an honest team.

use std::sync::LazyLock;

use serde_json::Value;

use crate::common::{Desk, Ran, assert_says, has_sandbox, needs};

/// Values of `ARES_WITHOUT`: this machine at its best, with a warm start and with a cold one, and as
/// a container on an older one.
pub const MACHINES: [&str; 3] = ["", COLD, "namespaces,landlock-scopes"];
pub const COLD: &str = "warm-starts";
pub const OFF: &str = "--sandbox off";
pub const SUCCEEDED: &str = "verdict: succeeded";

const WORLD: &str = r#"
version = 1
map = ". . ."
starts = [{ at = [0, 0] }]
stack = [{ at = [0, 2], layers = [{ kind = "survivor", energy = 100 }] }]
"#;
const RULES: &str = "
game = { rounds = 16, agents = 1, stop_early = false }
turn = { cpu_ms = 60000, idle_ms = 60000 }
";
const HONEST: &str = "
echo CONNECT
for action in 'MOVE ( EAST )' 'MOVE ( EAST )' SAVE_SURV; do echo $action; echo END_TURN; done
while read -r line; do [ \"$line\" != ROUND_START ] || echo END_TURN; done
";

/// See [`needs::has`].
#[track_caller]
pub fn has_warm_starts() -> bool {
    static ARE_WARM: LazyLock<bool> = LazyLock::new(|| {
        let probe = Desk::new().ares("internal probe").json();
        probe["warm_starts"] == true
    });
    needs::has("warm starts", *ARE_WARM)
}

pub struct Trial {
    pub desk: Desk,
    flags: String,
}

pub struct Played {
    /// The first suspect's.
    pub log: String,
    pub agent: Value,
    pub sandbox: Value,
}

impl Trial {
    /// `attempt` is Python, which fails by raising `OSError` or by an assertion.
    pub fn of(attempt: &str) -> Self {
        let desk = Desk::new();
        // The game's own files lie in the suspect's folder, which is the hardest case.
        desk.write("suspect/agent.py", include_str!("suspect.py"))
            .write("suspect/attempt.py", attempt)
            .write("suspect/desk.txt", desk.root().canonicalize().unwrap().to_str().unwrap())
            .write("suspect/world.toml", WORLD)
            .write("suspect/rules.toml", RULES)
            .write("honest/agent.sh", HONEST)
            .write("private/marks.txt", "marks");
        Self { desk, flags: String::new() }
    }

    pub fn with(self, flags: &str) -> Self {
        Self { flags: flags.to_owned(), ..self }
    }

    pub fn run(&self, without: &str, flags: &str) -> Ran {
        let game = format!(
            "echo $$ > suspect/kernel.pid; exec \"$0\" run suspect/world.toml --json \
             --rules suspect/rules.toml --replay suspect/game.ares --logs suspect/logs \
             --team suspect --team honest {} {flags}",
            self.flags
        );
        let mut command = self.desk.shell(&game);
        command.env("ARES_WITHOUT", without).env("COURSE_TOKEN", "made up");
        command.output().unwrap().into()
    }

    /// Whatever the suspect does, the honest team saves the one survivor.
    #[track_caller]
    pub fn play(&self, without: &str, flags: &str) -> Played {
        let mut game = self.run(without, flags).json();
        let honest = &game["teams"][1];
        assert_eq!(honest["score"], 1, "{game:#}");
        assert_eq!(honest["agents"][0]["status"], "alive", "{game:#}");
        Played {
            log: self.desk.read("suspect/logs/1.log"),
            agent: game["teams"][0]["agents"][0].take(),
            sandbox: game["sandbox"].take(),
        }
    }

    #[track_caller]
    pub fn is_refused(&self) {
        self.is_refused_unless(OFF);
    }

    #[track_caller]
    pub fn is_refused_unless(&self, flags: &str) {
        if !has_sandbox() {
            return;
        }
        for without in MACHINES {
            assert_says(&self.play(without, "").log, "verdict: refused");
        }
        self.play("", flags).succeeded();
    }
}

impl Played {
    #[track_caller]
    pub fn succeeded(&self) {
        assert_eq!(self.agent["status"], "alive", "{}", self.agent);
        assert_says(&self.log, SUCCEEDED);
    }

    #[track_caller]
    pub fn failed(&self, reason: &str) {
        assert_eq!(self.agent["status"], "failed", "{}", self.agent);
        assert_says(self.agent["reason"].as_str().unwrap(), reason);
    }
}
