//! Each rule, defined once: its type, meaning, default and range.

mod aegis_yaml;
mod file;
#[macro_use]
mod key;
mod legacy;
mod render;
mod schema;
#[macro_use]
pub(crate) mod setting;

use ares_protocol::{Dialect, Energy};

pub use aegis_yaml::AEGIS_FILE;
pub use file::{DEFAULT_FILE, VERSION};
pub use key::{RuleError, RuleKey};

use crate::limits::{AGENTS, FIGURE, ROUNDS};

const HOUR_MS: u32 = 3_600_000;

rules! {
    game: GameRules {
        /// The most rounds that a game lasts. A world's own limit wins.
        rounds: u32 = 200, 1..=ROUNDS;
        /// Agents on each team. With roles on, it is the sum of their numbers.
        agents: u32 = 5, 1..=AGENTS;
        /// End the game once nobody is left whose rescue would score.
        stop_early: bool = true;
        /// End the game once the teams' rescues add up to exactly the people in the world. A person
        /// for whom two teams score counts twice.
        stop_at_total: bool = false;
        /// How start places are given out: by the game's own luck, or as AEGIS does for the same seed.
        starts: Starts = Starts::Luck;
        /// How messages and viewers write a place: as row and column from the top left, or as x and
        /// y from the bottom left.
        places: Notation = Notation::RowColumn;
    }
    turn: TurnRules {
        /// CPU time for one turn, for all of an agent's threads and child processes together.
        cpu_ms: u32 = 100, 1..=HOUR_MS;
        /// Extra CPU time for the whole game, drawn on when a turn runs over.
        bank_ms: u32 = 2000, 0..=HOUR_MS;
        /// An agent fails once one turn has been stopped in this many rounds. With 0 it never does.
        stuck_rounds: u32 = 0, 0..=ROUNDS;
        /// CPU time before the first round, for starting up and reading the briefing.
        startup_ms: u32 = 10000, 1..=HOUR_MS;
        /// A turn ends once the agent has spent this long in it with no thread ready to run.
        /// After three such turns in a row, the game stops waiting for it until it speaks.
        idle_ms: u32 = 2000, 1..=HOUR_MS;
        /// Memory for all of an agent's processes together.
        memory_mb: u32 = 1024, 1..=1_048_576;
    }
    protocol: ProtocolRules {
        /// The dialect of a client that sends length frames, unless its team names one.
        framed: Dialect = Dialect::Ares2014;
    }
    communication: CommunicationRules {
        /// Whether a message takes the place of the turn's action, or comes free beside it.
        cost: MessageCost = MessageCost::Action;
        /// Who can be addressed.
        reach: Reach = Reach::Team;
        /// The payload bytes that one agent may send in a turn.
        max_bytes: u32 = 65536, 0..=16_777_216;
    }
    briefing: BriefingRules {
        /// Each move cost on the map is off by up to this share of itself, and each life figure
        /// by up to this share of the map's largest, so an empty cell can look occupied.
        distortion_percent: u32 = 5, 0..=100;
        /// Whether all agents get the same map, or each a differently distorted one.
        shared: bool = true;
        /// Whether the map shows move costs.
        move_costs: bool = true;
        /// What the map says of survivors: each cell's sum of life energy, a rough percentage,
        /// 100 wherever anybody lies, or nothing.
        survivors: SurvivorFigure = SurvivorFigure::LifeEnergy;
    }
    energy: EnergyRules {
        /// An agent's energy at the start. A world's own figure wins.
        initial: Energy = Energy(300), 1..=FIGURE;
        /// Sleep recharges up to this.
        max: Energy = Energy(1000), 1..=FIGURE;
        /// Whether energy above energy.max falls to it as soon as the agent spends or gains any.
        capped: bool = false;
        /// Lost each round, whatever the agent does.
        upkeep: Energy = Energy(1), 0..=FIGURE;
        /// The cost of saving, observing, staying put, and digging in vain.
        action: Energy = Energy(1), 0..=FIGURE;
        /// A further cost of a save that takes somebody out. Only each team's first saver pays it.
        rescue: Energy = Energy(0), 0..=FIGURE;
        /// Lost in each turn in which the agent reports an error.
        error: Energy = Energy(0), 0..=FIGURE;
        /// Where sleep recharges.
        recharge: Recharge = Recharge::Anywhere;
        /// Gained by a round of sleep.
        charge: Energy = Energy(10), 0..=FIGURE;
    }
    rubble: RubbleRules {
        /// The most agents that any rubble needs. Heavier rubble in a world is lowered to this.
        max_lift: Option<u32> = Some(5), 1..=AGENTS;
        /// Whether the diggers of all teams count together, or one team must have enough.
        crews: Crews = Crews::Mixed;
        /// When diggers pay the rubble's energy: if it goes, or always. With "always", an agent that
        /// has less than that does not dig.
        pay: Pay = Pay::IfLifted;
    }
    survivors: SurvivorRules {
        /// Life energy lost by each buried person each round.
        decay: Energy = Energy(1), 0..=FIGURE;
        /// Whether people can be saved in the round in which the rubble on them goes.
        saved_at_once: bool = true;
    }
    observe: ObserveRules {
        /// Each number seen by observing is off by up to this share for each cell of distance.
        distortion_percent: u32 = 5, 0..=100;
        /// Under a rule family, an agent sees what the family puts on the cells this near.
        sight: u32 = 3, 0..=64;
    }
    score: ScoreRules {
        /// Points for each person taken out alive.
        alive: u32 = 1, 0..=1_000_000;
        /// Points for each person taken out dead.
        dead: u32 = 0, 0..=1_000_000;
        /// Further points for each unit of life energy that a person who is taken out has left, after
        /// that round's decay.
        life: u32 = 0, 0..=1000;
        /// Points for each agent that is alive at the end.
        agent_alive: u32 = 0, 0..=1_000_000;
        /// For one agent and one survivor: multiply the points by the least energy that the rescue
        /// can take, over the energy that was spent on it.
        by_energy: bool = false;
        /// When teams save together: all score, the one with most savers does, or one at random.
        credit: Credit = Credit::Majority;
        /// Who scores when several teams have the most savers.
        tie: Tie = Tie::All;
    }
    [fire, roles, dungeon, survey, #[cfg(test)] aftershocks]
}

choices! {
    MessageCost { Action = "action", Free = "free" }
    Reach { Team = "team", All = "all" }
    Starts { Luck = "luck", Aegis = "aegis" }
    Notation { RowColumn = "row_column", XY = "x_y" }
    SurvivorFigure {
        LifeEnergy = "life_energy", Chance = "chance", Presence = "presence", Nothing = "nothing"
    }
    Crews { Mixed = "mixed", OneTeam = "one_team" }
    Pay { IfLifted = "if_lifted", Always = "always" }
    Recharge { Anywhere = "anywhere", ChargingGrids = "charging_grids" }
    Credit { All = "all", Majority = "majority", Random = "random" }
    Tie { All = "all", Random = "random" }
}

impl Rules {
    /// For taking out this many people, with no agent lost.
    pub fn most_points(&self, people: u64) -> f64 {
        let rescues = people as f64 * f64::from(self.score.alive.max(self.score.dead));
        rescues + f64::from(self.game.agents) * f64::from(self.score.agent_alive)
    }

    /// Whether these are the rules of a path assignment, in which students write the path finder.
    pub fn is_path(&self) -> bool {
        self.score.by_energy && self.is_classic()
    }

    /// The most agents that rubble can need and still be lifted by one team.
    pub fn heaviest_lift(&self) -> u32 {
        self.game.agents.min(self.rubble.max_lift.unwrap_or(u32::MAX))
    }
}

impl ScoreRules {
    pub fn per_person(&self, alive: bool) -> u32 {
        if alive { self.alive } else { self.dead }
    }

    /// Whether taking such a person out can win any points.
    pub fn rewards(&self, alive: bool) -> bool {
        self.per_person(alive) > 0 || (alive && self.life > 0)
    }
}
