//! The formulas of Bertinshaw, Teutenberg and Skinner's fire simulator, under their numbers.

/// In °C, of the air and of all that does not burn.
pub const AMBIENT: f64 = 20.0;
/// In °C. Water that brings a blaze below it douses it.
pub const IGNITION_TEMPERATURE: f64 = 300.0;

/// In MJ/kg.
const CALORIFIC_VALUE: f64 = 18.0;
/// In kW/m²K⁴.
const STEFAN: f64 = 56.7e-12;
/// In kJ/kgK.
const SPECIFIC_HEAT_OF_WATER: f64 = 4.186;
const SPECIFIC_HEAT_OF_FUEL: f64 = 1.7;
/// In kJ/kg.
const LATENT_HEAT_OF_WATER: f64 = 2257.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Material {
    Wood,
    Plastic,
}

impl Material {
    /// In kW/m². More radiation than this ignites it.
    pub fn threshold(self) -> f64 {
        match self {
            Self::Wood => 12.5,
            Self::Plastic => 10.0,
        }
    }
}

/// Equation 1, from kg, m² and MW/m².
pub fn burn_seconds(fuel: f64, area: f64, heat_release: f64) -> f64 {
    CALORIFIC_VALUE * fuel / (area * heat_release)
}

/// Equation 2's Φ, of a rectangle seen square on from a point opposite its centre.
pub fn view_factor(width: f64, height: f64, distance: f64) -> f64 {
    let (x, y) = (height / (2.0 * distance), width / (2.0 * distance));
    let term = |a: f64, b: f64| {
        let root = libm::sqrt(1.0 + a * a);
        a / root * libm::atan(b / root)
    };
    (term(x, y) + term(y, x)) * std::f64::consts::FRAC_2_PI
}

/// Equation 2 in kW/m², for a view factor, glazing factor and emissivity of 1.
pub fn radiation(emitter: f64, receiver: f64) -> f64 {
    let fourth_power = |celsius: f64| {
        let square = (273.0 + celsius) * (273.0 + celsius);
        square * square
    };
    STEFAN * (fourth_power(emitter) - fourth_power(receiver))
}

/// Equation 4, the standard fire curve, in °C.
pub fn temperature(minutes: f64) -> f64 {
    345.0 * libm::log10(8.0 * minutes + 1.0) + AMBIENT
}

/// Equation 6: the degrees that `fuel` kg lose by bringing `water` litres to the boil.
pub fn cooling_by_warming(water: f64, fuel: f64) -> f64 {
    (100.0 - AMBIENT) * water * SPECIFIC_HEAT_OF_WATER / (fuel * SPECIFIC_HEAT_OF_FUEL)
}

/// Equation 6, and the boiling away that the paper describes but leaves out of it.
pub fn cooling(water: f64, fuel: f64) -> f64 {
    cooling_by_warming(water, fuel) + water * LATENT_HEAT_OF_WATER / (fuel * SPECIFIC_HEAT_OF_FUEL)
}
