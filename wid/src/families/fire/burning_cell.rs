//! One burning cell: what is in it, how hot it is and how long it lasts.

use ares_protocol::{Fact, Location};

use super::features::BLAZE;
use super::{Section, physics};
use crate::luck::Luck;

/// In metres. A cell is one building, this wide and deep.
pub(super) const WIDTH: f64 = 10.0;
pub(super) const HEIGHT: f64 = 8.0;
const FLOOR: f64 = WIDTH * WIDTH;
/// The paper's offices, shops and warehouses, in kW/m².
const HEAT_RELEASES: [u32; 3] = [250, 500, 1000];
/// In °C, where `heat` steps up to 2 and to 3.
const HEAT_STEPS: [f64; 2] = [550.0, 800.0];

/// What a building holds. It follows from the seed and the place, whenever it is asked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contents {
    /// In kg.
    pub fuel: f64,
    /// In MW/m².
    pub heat_release: f64,
}

impl Contents {
    pub fn drawn(seed: u64, at: Location, rules: &Section) -> Self {
        let luck = Luck::named(seed, "fire.fuel").at(at);
        let share = f64::from(luck.with(0).within(50..=150)) / 100.0;
        let heat_release = luck.with(1).pick(&HEAT_RELEASES).unwrap_or(HEAT_RELEASES[0]);
        Self {
            fuel: f64::from(rules.fuel) * share * FLOOR,
            heat_release: f64::from(heat_release) / 1000.0,
        }
    }
}

#[derive(Clone)]
pub(super) struct BurningCell {
    fuel: f64,
    lasts_seconds: f64,
    burnt_seconds: f64,
    /// The degrees that water has taken off the standard curve.
    cooled: f64,
    temperature: f64,
    /// The level that agents were last shown.
    shown: u32,
    /// The buildings that it can ignite, each with its view factor.
    pub exposed: Vec<(Location, f64)>,
}

impl BurningCell {
    pub fn new(contents: Contents, exposed: Vec<(Location, f64)>) -> Self {
        let Contents { fuel, heat_release } = contents;
        Self {
            fuel,
            lasts_seconds: physics::burn_seconds(fuel, FLOOR, heat_release),
            burnt_seconds: 0.0,
            cooled: 0.0,
            temperature: physics::AMBIENT,
            shown: 0,
            exposed,
        }
    }

    pub fn is_burnt_out(&self) -> bool {
        self.burnt_seconds >= self.lasts_seconds
    }

    pub fn burn(&mut self, seconds: u32) {
        self.burnt_seconds += f64::from(seconds);
        self.temperature = physics::temperature(self.burnt_seconds / 60.0) - self.cooled;
    }

    /// Says whether that douses it.
    pub fn cool(&mut self, litres: u32) -> bool {
        let degrees = physics::cooling(litres.into(), self.fuel);
        self.cooled += degrees;
        self.temperature -= degrees;
        self.temperature < physics::IGNITION_TEMPERATURE
    }

    pub fn radiation(&self) -> f64 {
        physics::radiation(self.temperature, physics::AMBIENT)
    }

    /// Its feature, if that is not what agents were last shown.
    pub fn changed_feature(&mut self, at: Location) -> Option<Fact> {
        let heat = 1 + HEAT_STEPS.iter().filter(|&&step| self.temperature >= step).count() as u32;
        (std::mem::replace(&mut self.shown, heat) != heat)
            .then(|| Fact::placed(BLAZE, at).with("heat", heat))
    }
}
