//! Steps one game. The WID, the studies and the check of a replay all use this, so they cannot differ.

use ares_protocol::{AgentId, Briefing, Dialect, Fact, Turn, Welcome};

use crate::GameSpec;
use crate::game::{ENGINE, Event, Game, Played, Post};
use crate::outcome::{Entrant, Outcome, Protection, Usage};
use crate::replay::{FORMAT, Header, RoundRecord, TurnRecord, VERSION};

pub struct Session {
    game: Game,
    header: Header,
    usage: Vec<Usage>,
}

impl Session {
    /// Agents join next. Its header has no text of the world, and no date.
    pub fn new(GameSpec { world_name, world, rules, seed }: GameSpec) -> Self {
        let header = Header {
            format: FORMAT.to_owned(),
            version: VERSION,
            engine: ENGINE,
            date: 0,
            seed,
            world_name,
            world: String::new(),
            rules: rules.clone(),
            agents: Vec::new(),
            protection: Protection::default(),
        };
        Self { game: Game::new(world, rules, seed), header, usage: Vec::new() }
    }

    pub fn join(&mut self, team: &str) -> Welcome {
        self.header.agents.push(Entrant {
            team: team.to_owned(),
            submission: None,
            dialect: Some(Dialect::Json),
            metered: false,
            startup_cpu_us: 0,
        });
        self.usage.push(Usage::default());
        self.game.join(team)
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

    /// The header's agents have joined `game`.
    pub fn resume(mut game: Game, header: Header) -> Self {
        for (index, entrant) in header.agents.iter().enumerate() {
            if entrant.dialect.is_some_and(Dialect::is_framed) {
                game.treat_as_framed(AgentId::from_index(index));
            }
        }
        Self { usage: vec![Usage::default(); header.agents.len()], game, header }
    }

    pub fn header(&self) -> &Header {
        &self.header
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn play(&mut self, turns: &[TurnRecord], interventions: &[Fact]) -> Played {
        let (mut played, post) = self.play_holding_mail(turns, interventions);
        post.deliver(&mut played.turns);
        played
    }

    pub(crate) fn play_holding_mail(
        &mut self,
        turns: &[TurnRecord],
        interventions: &[Fact],
    ) -> (Played, Post) {
        self.game.intervene(interventions);
        for (usage, turn) in self.usage.iter_mut().zip(turns) {
            usage.add(turn.cpu_us, turn.lapse);
        }
        self.game.play_holding_mail(turns.iter().map(|turn| &turn.orders))
    }

    /// The round that was just played.
    pub fn record(
        &self,
        turns: Vec<TurnRecord>,
        interventions: Vec<Fact>,
        events: Vec<Event>,
    ) -> RoundRecord {
        let mut check = self.game.digest();
        check.truncate(8);
        let agents = self.game.agents().iter().map(|agent| (agent.at, agent.energy)).collect();
        RoundRecord { round: self.game.round(), turns, interventions, events, agents, check }
    }

    pub fn outcome(&self) -> Outcome {
        Outcome::new(&self.game, &self.header, &self.usage)
    }
}
