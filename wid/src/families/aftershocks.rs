//! Aftershocks bury people deeper, except where an agent has put up a prop.

use ares_protocol::{AgentId, Energy, Fact, Form, Layer};

use super::{Family, Feature, Paint, Shown, Simulator, Why};
use crate::game::Tracked;
use crate::world::Stacked;

section! {
    aftershocks: Section {
        /// The chance, in each round, that rubble falls on a cell where somebody is alive.
        percent: u32 = 0, 0..=100;
    }
}

pub static FAMILY: Family = Family {
    name: "aftershocks",
    is_on: |rules| rules.aftershocks.percent > 0,
    start: |_| Box::new(Aftershocks),
    commands: &[Form::bare("shore_up")],
    features: &[Feature {
        form: Form::placed("prop"),
        about: "No rubble falls here.",
        symbol: '^',
        glyph: '^',
        paint: Paint::Ink([230, 180, 90]),
        height: 50,
        blocks: false,
        shown: Shown::Briefed,
        droppable: false,
    }],
    ..Family::DEFAULT
};

#[derive(Clone)]
struct Aftershocks;

impl Simulator for Aftershocks {
    fn obey(&mut self, game: &mut Tracked<'_>, agent: AgentId, _: &Fact) -> Result<(), Why> {
        let at = game.agent(agent).at;
        if game.world().features.get(at, "prop").is_some() {
            return Err("already_shored_up");
        }
        game.put(Fact::placed("prop", at));
        Ok(())
    }

    fn simulate(&mut self, game: &mut Tracked<'_>) {
        let luck = game.luck_for("aftershocks.fall").with(game.round());
        for at in game.inhabited().to_vec() {
            let falls = luck.at(at).within(1..=100) <= game.rules().aftershocks.percent;
            if falls && game.world().features.get(at, "prop").is_none() {
                let layer = Layer::Rubble { agents: 1, energy: Energy(5) };
                game.restack(at, |grid| grid.stack.push(Stacked { layer, serial: 0 }));
            }
        }
    }
}
