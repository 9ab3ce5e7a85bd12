//! Public top layers, whole stacks nearby, and scans from afar. `docs/survey.md` has the rules.

mod simulator;

use ares_protocol::{Energy, Form};

use super::Family;
use crate::limits::{FIGURE, ROUNDS};

section! {
    survey: Section {
        /// Whether agents know every cell's top layer, and see whole stacks nearby.
        on: bool = false;
        /// For how many rounds a scan shows its cell to the team. With 0 there are no scans.
        scan_rounds: u32 = 4, 0..=ROUNDS;
        /// What a scan costs, beyond energy.action.
        scan_cost: Energy = Energy(2), 0..=FIGURE;
    }
}

const TOP: &str = "top";

pub static FAMILY: Family = Family {
    name: "survey",
    is_on: |rules| rules.survey.on,
    start: simulator::start,
    commands: &[Form::placed("scan")],
    news: &[TOP],
    handout: include_str!("handout.md"),
    preset: "aegis-game",
    varied: &["survey.scan_rounds=4,0", "briefing.move_costs=true,false"],
    ..Family::DEFAULT
};
