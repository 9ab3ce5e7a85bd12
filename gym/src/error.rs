//! What can go wrong, and the Python exception that each cause raises.

use ares_wid::Problem;
use ares_wid::generator::RecipeError;
use ares_wid::limits::OverLimit;
use pyo3::PyErr;
use pyo3::exceptions::{PyRuntimeError, PyValueError};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Invalid(String),
    #[error(transparent)]
    Problem(#[from] Problem),
    #[error(transparent)]
    Recipe(#[from] RecipeError),
    #[error(transparent)]
    OverLimit(#[from] OverLimit),
    #[error(transparent)]
    Page(#[from] ares_page::ReplayError),
    #[error("no game has started; call reset() first")]
    NotStarted,
    #[error("the episode is over; call reset() to start another")]
    Over,
    #[error("the episode is not over; step until env.agents is empty, and then save it")]
    NotOver,
}

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        match error {
            Error::NotStarted | Error::Over | Error::NotOver => {
                PyRuntimeError::new_err(error.to_string())
            }
            _ => PyValueError::new_err(error.to_string()),
        }
    }
}
