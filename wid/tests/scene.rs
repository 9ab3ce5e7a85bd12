//! Draws a tiny world and plays commands in it.

use ares_protocol::{
    ActionResult, AgentId, Command, Energy, Layer, Location, Surroundings, TeamId, Turn, text,
};
use ares_wid::game::{Game, Orders, Played};
use ares_wid::rules::Rules;
use ares_wid::world::{ParsedWorld, Stacked, Start, World};

/// Nothing wears off or blurs unless a test asks for it.
const CALM: &str = "energy.initial=100 energy.upkeep=0 survivors.decay=0 game.stop_early=false \
                    observe.distortion_percent=0 briefing.distortion_percent=0";

#[derive(Clone)]
pub struct Scene {
    pub world: World,
    rules: Rules,
    teams: Vec<&'static str>,
    seed: u64,
}

pub struct Play {
    pub game: Game,
    pub last: Played,
}

pub fn rubble(agents: u32, energy: u32) -> Layer {
    Layer::Rubble { agents, energy: Energy(energy) }
}

pub fn survivor(energy: u32) -> Layer {
    Layer::Survivor { energy: Energy(energy), damage: 0, mass: 0, mental: 0 }
}

pub fn group(count: u32, energy: u32) -> Layer {
    Layer::Group { count, energy: Energy(energy) }
}

pub fn world(file: impl AsRef<[u8]>) -> World {
    ParsedWorld::from_bytes("w", file.as_ref()).unwrap().world
}

/// `rules` with `KEY=VALUE KEY=VALUE` applied.
pub fn changed(mut rules: Rules, assignments: &str) -> Rules {
    assignments.split_whitespace().for_each(|assignment| rules.assign(assignment).unwrap());
    rules
}

/// A command that sends `payload` to these ids, or to everyone.
pub fn say(to: &[u32], payload: &str) -> String {
    let ids: String = to.iter().map(|id| format!("ID {id},")).collect();
    format!("SEND_MESSAGE(NumTo {}, MsgSize 0, ID_List({ids}), MSG {payload})", to.len())
}

/// What counts of `text` commands separated by semicolons, and the notes for the agent's log.
/// `CRASH` stands for a failure.
pub fn orders(commands: &str, rules: &Rules) -> (Orders, Vec<String>) {
    let (mut orders, mut notes) = (Orders::default(), Vec::new());
    for line in commands.split(';').map(str::trim).filter(|line| !line.is_empty()) {
        match text::read_command(line.as_bytes(), &rules.forms()) {
            Ok(Command::Act(action)) => notes.extend(orders.act(action, &rules.communication)),
            Ok(Command::Send(message)) => notes.extend(orders.send(message, &rules.communication)),
            Ok(Command::ReportError) => notes.extend(orders.report_error()),
            _ if line == "CRASH" => orders.failure = Some("it crashed".to_owned()),
            other => panic!("{line}: {other:?}"),
        }
    }
    (orders, notes.iter().map(ToString::to_string).collect())
}

impl Scene {
    /// `map` has a slash between rows.
    pub fn draw(map: &str) -> Self {
        let world = world(format!("version = 1\nmap = '''{}'''", map.replace('/', "\n")));
        Self { world, rules: changed(Rules::default(), CALM), teams: Vec::new(), seed: 1 }
    }

    pub fn cost(mut self, at: (i32, i32), cost: u32) -> Self {
        self.world[at.into()].move_cost = Energy(cost);
        self
    }

    pub fn stack(mut self, at: (i32, i32), top_first: &[Layer]) -> Self {
        let stacked = (0..).zip(top_first.iter().rev());
        self.world[at.into()].stack =
            stacked.map(|(serial, &layer)| Stacked { layer, serial }).collect();
        self
    }

    /// Adds an agent for each team name, which starts where the world's start places say.
    pub fn join(mut self, teams: &'static str) -> Self {
        self.teams.extend(teams.split_whitespace());
        self
    }

    /// Adds an agent for each team name, at this place.
    pub fn agents(mut self, at: (i32, i32), teams: &'static str) -> Self {
        let count = Some(teams.split_whitespace().count() as u32);
        self.world.starts.push(Start { count, ..Start::open(at.into()) });
        self.join(teams)
    }

    pub fn rules(self, assignments: &str) -> Self {
        Self { rules: changed(self.rules, assignments), ..self }
    }

    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    pub fn start(self) -> Play {
        let rules = ares_wid::ChosenRules::from(self.rules).on(&self.world);
        let mut game = Game::new(self.world, rules, self.seed);
        for team in self.teams {
            game.join(team);
        }
        Play { game, last: Played::default() }
    }

    /// The first round through a session, in which agent 2 speaks a framed dialect.
    pub fn round_with_framed_agent(self, commands: &[&str]) -> Play {
        let mut session = ares_wid::Session::new(ares_wid::GameSpec::unnamed(
            &self.world,
            &self.rules,
            self.seed,
        ));
        for team in self.teams {
            session.join(team);
        }
        let mut agents = session.header().agents.clone();
        agents[1].dialect = Some(ares_protocol::Dialect::Ares2014);
        session.describe(agents, Default::default());
        let turn = |turn: &&str| ares_wid::replay::TurnRecord {
            orders: orders(turn, &self.rules).0,
            ..Default::default()
        };
        let turns = session.play(commands.iter().map(turn).collect(), Vec::new()).turns;
        Play { game: session.game().clone(), last: Played { turns, ..Played::default() } }
    }

    pub fn round(self, commands: &[&str]) -> Play {
        self.start().round(commands)
    }

    /// The same scene under many seeds.
    pub fn seeds(&self) -> impl Iterator<Item = Self> {
        (0..200).map(|seed| self.clone().seed(seed))
    }
}

impl Play {
    /// Plays a round with these commands, by agent. The agents after them do nothing.
    pub fn round(mut self, commands: &[&str]) -> Self {
        let turns = commands.iter().chain(std::iter::repeat(&"")).take(self.game.agents().len());
        let all: Vec<_> = turns.map(|turn| orders(turn, self.game.rules()).0).collect();
        self.last = self.game.play(&all);
        self
    }

    pub fn energies(&self) -> Vec<u32> {
        self.game.agents().iter().map(|agent| agent.energy.0).collect()
    }

    pub fn places(&self) -> Vec<(i32, i32)> {
        self.game.agents().iter().map(|agent| agent.at.into()).collect()
    }

    pub fn scores(&self) -> Vec<u64> {
        let teams = 0..self.game.roster().teams().count();
        teams.map(|index| self.game.score(TeamId::from_index(index))).collect()
    }

    pub fn stack(&self, at: (i32, i32)) -> Vec<Layer> {
        self.game.world()[Location::from(at)].layers().collect()
    }

    pub fn turn(&self, agent: u32) -> &Turn {
        self.last.turns[AgentId(agent).index()].as_ref().expect("the agent is in the game")
    }

    pub fn seen(&self, agent: u32) -> &Surroundings {
        match &self.turn(agent).result {
            Some(ActionResult::Move(seen) | ActionResult::Dig(seen) | ActionResult::Save(seen)) => {
                seen
            }
            other => panic!("{other:?} has no surroundings"),
        }
    }

    /// By agent: the payloads that it hears next, joined by spaces.
    pub fn mail(&self) -> Vec<String> {
        let payloads = |turn: &Option<Turn>| {
            let mail = turn.iter().flat_map(|turn| &turn.mail);
            Vec::from_iter(mail.map(|mail| String::from_utf8_lossy(&mail.payload.0))).join(" ")
        };
        self.last.turns.iter().map(payloads).collect()
    }
}

/// The least and the greatest.
pub fn span(figures: impl IntoIterator<Item = u32>) -> (u32, u32) {
    figures.into_iter().fold((u32::MAX, 0), |(least, most), one| (least.min(one), most.max(one)))
}
