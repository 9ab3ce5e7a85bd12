//! The native half of the Python package `ares_gym`. `docs/gym.md` says what it must do.

mod actions;
mod batch;
mod episode;
mod error;
mod games;
mod kit;
mod line_game;
mod observer;
mod picture;
mod recording;
mod setup;
mod shaping;
mod single;
mod state;
mod system;

use ares_wid::Setting;
use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    Setting::spell_with(|setting| setting.name().to_owned());
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("LARGEST_SEED", ares_wid::limits::SEED)?;
    module.add_function(wrap_pyfunction!(kit::policy_files, module)?)?;
    module.add_class::<batch::Batch>()?;
    module.add_class::<games::Games>()?;
    module.add_class::<line_game::LineGame>()?;
    module.add_class::<setup::Setup>()?;
    module.add_class::<single::Single>()
}
