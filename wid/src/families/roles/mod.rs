//! Ambulances, fire brigades, police and centres, as in RoboCup Rescue. See `docs/roles.md`.

mod advice;
mod ambulances;
mod mail;
mod role;
mod simulator;
mod survivors;
mod town;

use ares_protocol::{Form, Key};

use super::{Family, Feature, Paint, People, Shown, WALL};
use crate::limits::{AGENTS, MESSAGES};

/// So that the four together fit a game.
const MOST_OF_A_ROLE: u32 = AGENTS / 4;

section! {
    roles: Section {
        /// Whether agents have roles. Their numbers then take the place of `game.agents`.
        on: bool = false;
        /// Agents of a team that dig survivors out and carry them to a refuge.
        ambulances: u32 = 5, 0..=MOST_OF_A_ROLE;
        /// Agents of a team that fight fire.
        brigades: u32 = 10, 0..=MOST_OF_A_ROLE;
        /// Agents of a team that clear blockades.
        police: u32 = 10, 0..=MOST_OF_A_ROLE;
        /// Agents of a team that stay put and relay: for the ambulances, the brigades and the
        /// police in turn.
        centres: u32 = 3, 0..=MOST_OF_A_ROLE;
        /// Speech and a survivor's call carry this many cells.
        earshot: u32 = 3, 0..=64;
        /// The messages that an agent may send in a round.
        max_sent: u32 = 4, 0..=MESSAGES as u32;
        /// The messages that an agent can hear in a round.
        max_heard: u32 = 4, 0..=MESSAGES as u32;
        /// The rounds that one police agent needs for a blockade with no figure of its own.
        /// Generated ones need from half to one and a half times this.
        blockade_work: u32 = 20, 1..=1_000_000;
        /// In a generated town, the share of street stretches and entrances that have a blockade.
        blockade_percent: u32 = 70, 0..=100;
        /// The most refuges in a generated town, or added to a world that has none.
        refuges: u32 = 7, 1..=1024;
        /// The survivors in a generated town, as far as it has room.
        civilians: u32 = 72, 0..=1_000_000;
    }
}

const WORK: &str = "work";

const REFUGE: Feature = Feature {
    form: Form::placed("refuge"),
    about: "A survivor that an ambulance unloads here is rescued.",
    symbol: 'R',
    glyph: 'R',
    paint: Paint::Ground([46, 139, 87]),
    height: 60,
    blocks: false,
    shown: Shown::Fixed,
    droppable: false,
};

const BLOCKADE: Feature = Feature {
    form: Form::placed("blockade").with(&[Key::number(WORK)]),
    about: "Nobody can enter it until the police have cleared it.",
    symbol: 'B',
    glyph: '▒',
    paint: Paint::Ink([222, 184, 65]),
    height: 180,
    blocks: true,
    shown: Shown::Sighted,
    droppable: false,
};

const UNLOAD: &str = "unload";
const CLEAR: &str = "clear";

pub static FAMILY: Family = Family {
    name: "roles",
    is_on: |rules| rules.roles.on,
    start: simulator::start,
    features: &[WALL, REFUGE, BLOCKADE],
    commands: &[Form::bare(ambulances::LOAD), Form::bare(UNLOAD), Form::placed(CLEAR)],
    handout: include_str!("handout.md"),
    preset: "robocup",
    world: "walled-town",
    team: "dispatch",
    varied: &["roles.max_heard=4,1", "roles.police=10,2"],
    suits_old_clients: false,
    roles: |rules| rules.roles.roles().map(role::Role::word).collect(),
    people: Some(People {
        noun: "civilian",
        rescued: "brought to a refuge",
        died: "died of their injuries",
    }),
    advice: advice::advice,
    gone: &[(BLOCKADE.form.name, "a blockade was cleared")],
    is_dead_load: |badge| badge.name == ambulances::LOAD && badge.number("energy") == Some(0),
    side: 31,
    lay_out: Some(town::lay_out),
    ..Family::DEFAULT
};
