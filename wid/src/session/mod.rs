//! Starts and steps one game. The WID, the studies and the check of a replay all use this, so they
//! cannot differ.

mod framed;

use ares_protocol::{AgentId, Briefing, Dialect, Fact, Turn, Welcome};

use crate::game::{Dropped, ENGINE, Game, Orders, Outbox, Played};
use crate::outcome::{Entrant, Outcome, Protection, Usage};
use crate::replay::{FORMAT, Header, RoundRecord, RoundZero, TurnRecord, VERSION};
use crate::world::World;
use crate::{GameSpec, Problem};

/// Call [`Self::join`] for each agent, and then [`Self::play`] until [`Self::is_over`].
pub struct Session {
    game: Game,
    header: Header,
    usage: Vec<Usage>,
}

pub struct PlayedRound {
    /// The round's line of the replay.
    pub record: RoundRecord,
    /// By agent: its next turn, or `None` once it has left the game.
    pub turns: Vec<Option<Turn>>,
    /// For the agents' logs.
    pub notes: Vec<(AgentId, Dropped)>,
}

impl Session {
    /// For a game without a replay: its header lacks the world's text and the date.
    pub fn new(GameSpec { world_name, world, rules, seed }: GameSpec) -> Self {
        let mut game = Game::new(world, rules.clone(), seed);
        let most_bonus = game.world().bonus(&rules);
        let header = Header {
            format: FORMAT.to_owned(),
            version: VERSION,
            engine: ENGINE,
            date: 0,
            seed,
            world_name,
            world: String::new(),
            rules,
            agents: Vec::new(),
            start: RoundZero { events: game.take_setup(), most_bonus, ..RoundZero::default() },
            protection: Protection::default(),
        };
        Self { game, header, usage: Vec::new() }
    }

    /// For a game whose header is to begin a replay. `date` is in seconds since 1970.
    pub fn recorded(spec: GameSpec, date: u64) -> Result<Self, Problem> {
        let world = spec.world.to_readable_toml(&spec.world_name)?;
        let mut session = Self::new(spec);
        (session.header.world, session.header.date) = (world, date);
        Ok(session)
    }

    /// Sets a replay's game up again, by today's rules.
    pub(crate) fn from_header(header: &Header, world: World) -> Self {
        let (world_name, rules) = (header.world_name.clone(), header.rules.clone());
        let mut session = Self::new(GameSpec { world_name, world, rules, seed: header.seed });
        for entrant in &header.agents {
            session.join(&entrant.team);
        }
        session.describe(header.agents.clone(), header.protection.clone());
        session
    }

    /// Adds an agent, which counts as speaking JSON without a CPU limit.
    pub fn join(&mut self, team: &str) -> Welcome {
        let welcome = self.game.join(team);
        self.usage.push(Usage::default());
        self.header.agents.push(Entrant {
            team: team.to_owned(),
            submission: None,
            dialect: Some(Dialect::Json),
            metered: false,
            startup_cpu_us: 0,
        });
        self.header.start.events.extend(self.game.take_setup());
        self.header.start.agents.push((welcome.at, welcome.energy));
        self.header.start.scores = self.game.scores();
        welcome
    }

    /// Says how the agents that have joined are really run. Call it before the first round.
    pub fn describe(&mut self, agents: Vec<Entrant>, protection: Protection) {
        (self.header.agents, self.header.protection) = (agents, protection);
    }

    pub fn briefing(&self, agent: AgentId) -> Briefing {
        let team = self.game.roster().team_of(agent).to_vec();
        Briefing { rules: self.game.rules().by_key(), team, map: self.game.map_for(agent) }
    }

    /// By agent.
    pub fn first_turns(&self) -> Vec<Option<Turn>> {
        let agents = (0..self.game.agents().len()).map(AgentId::from_index);
        agents.map(|agent| Some(self.game.next_turn(agent))).collect()
    }

    /// Plays one round. `turns` are by agent, and `interventions` are what a person drops in.
    pub fn play(&mut self, turns: Vec<TurnRecord>, interventions: Vec<Fact>) -> PlayedRound {
        let (mut played, outbox) = self.play_holding_mail(turns, interventions);
        outbox.deliver(&mut played.turns);
        played
    }

    /// Plays the round that [`Self::play`] would, for agents in this process. `orders` are by agent.
    ///
    /// It makes no line of the replay and adds nothing to the digest. For those, or for an
    /// [outcome](Self::outcome), give the same orders to a new session.
    pub fn play_unrecorded(&mut self, orders: &[Orders]) -> Played {
        self.game.play_without_digest(orders)
    }

    pub(crate) fn play_holding_mail(
        &mut self,
        mut turns: Vec<TurnRecord>,
        mut interventions: Vec<Fact>,
    ) -> (PlayedRound, Outbox) {
        turns.resize_with(self.usage.len(), TurnRecord::default);
        // A replay holds only inputs that counted, so that none can be altered unnoticed.
        interventions.retain(|feature| self.game.admits(feature));
        for ((turn, usage), agent) in turns.iter_mut().zip(&mut self.usage).zip(self.game.agents())
        {
            usage.add(turn.cpu_us, turn.lapse);
            if !agent.is_alive() {
                turn.orders = Orders::default();
            }
        }
        let game = &mut self.game;
        game.intervene(&interventions);
        let (mut played, mut outbox) =
            game.play_holding_mail(turns.iter().map(|turn| &turn.orders));
        framed::adapt(game, &self.header.agents, &mut played.turns, &mut outbox);
        let record = RoundRecord {
            round: game.round(),
            turns,
            interventions,
            events: played.events,
            agents: game.agents().iter().map(|agent| (agent.at, agent.energy)).collect(),
            scores: game.scores(),
            check: game.digest()[..8].to_owned(),
        };
        (PlayedRound { record, turns: played.turns, notes: played.notes }, outbox)
    }

    pub fn is_over(&self) -> bool {
        self.game.ending().is_some()
    }

    /// The result, or the standing if the game is not over.
    pub fn outcome(&self) -> Outcome {
        Outcome::new(&self.game, &self.header, &self.usage)
    }

    pub fn header(&self) -> &Header {
        &self.header
    }

    pub fn game(&self) -> &Game {
        &self.game
    }
}
