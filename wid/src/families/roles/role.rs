//! Who has which role, what each may do, and whom its radio reaches.

use ares_protocol::{Action, AgentId, Direction, Fact};

use super::ambulances::LOAD;
use super::{CLEAR, Section, UNLOAD};
use crate::families::Why;
use crate::families::fire::{EXTINGUISH, REFILL};
use crate::game::Game;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Service {
    Ambulance,
    Brigade,
    Police,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Role {
    pub service: Service,
    /// Whether it is that service's centre, and not out in the town.
    pub is_centre: bool,
}

const SERVICES: [Service; 3] = [Service::Ambulance, Service::Brigade, Service::Police];

impl Service {
    fn word(self) -> &'static str {
        match self {
            Self::Ambulance => "ambulance",
            Self::Brigade => "brigade",
            Self::Police => "police",
        }
    }
}

impl Section {
    pub(super) fn field_agents(&self) -> u32 {
        self.ambulances + self.brigades + self.police
    }

    /// One for each agent of a team, in order.
    pub(super) fn roles(&self) -> impl Iterator<Item = Role> {
        (1..=self.field_agents() + self.centres).map(|number| self.role(number))
    }

    /// Agents beyond the last role start the list again.
    fn role(&self, number: u32) -> Role {
        let Some(mut index) = (number - 1).checked_rem(self.field_agents() + self.centres) else {
            return Role::field(Service::Ambulance);
        };
        for (service, count) in
            SERVICES.into_iter().zip([self.ambulances, self.brigades, self.police])
        {
            match index.checked_sub(count) {
                Some(beyond) => index = beyond,
                None => return Role::field(service),
            }
        }
        Role { service: SERVICES[index as usize % SERVICES.len()], is_centre: true }
    }
}

impl Role {
    pub const fn field(service: Service) -> Self {
        Self { service, is_centre: false }
    }

    pub fn of(game: &Game, agent: AgentId) -> Self {
        game.rules().roles.role(game.agent(agent).member.number)
    }

    pub fn word(self) -> &'static str {
        if self.is_centre { "centre" } else { self.service.word() }
    }

    /// Adds its word under `key`, and for a centre the role that it serves.
    pub fn describe(self, fact: Fact, key: &'static str) -> Fact {
        let fact = fact.with(key, self.word());
        if self.is_centre { fact.with("serves", self.service.word()) } else { fact }
    }

    pub fn has_radio_to(self, other: Self) -> bool {
        self.service == other.service || (self.is_centre && other.is_centre)
    }

    pub fn forbids(self, action: &Action) -> Option<Why> {
        let only = |service, why| (self != Self::field(service)).then_some(why);
        match action {
            Action::Move { direction } if self.is_centre && *direction != Direction::StayPut => {
                Some("centres_stay_put")
            }
            Action::Save => Some("load_instead"),
            Action::Dig => only(Service::Ambulance, "not_an_ambulance"),
            Action::Family(command) => match &*command.name {
                LOAD | UNLOAD => only(Service::Ambulance, "not_an_ambulance"),
                EXTINGUISH | REFILL => only(Service::Brigade, "not_a_brigade"),
                CLEAR => only(Service::Police, "not_police"),
                _ => None,
            },
            _ => None,
        }
    }
}
