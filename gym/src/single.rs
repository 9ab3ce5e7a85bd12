//! The game behind `parallel_env`. It builds PettingZoo's dictionaries here, where that is cheap.

use std::io::Cursor;
use std::sync::Mutex;

use ares_wid::film::Film;
use ares_wid::game::Orders;
use ares_wid::replay::{Reader, TurnRecord};
use numpy::{PyArray1, PyArray3, PyArrayMethods};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyInt, PyString};

use crate::episode::{Episode, Learner, Status};
use crate::error::{Error, Result};
use crate::games::next_seed;
use crate::setup::Setup;
use crate::{picture, recording, state};

type Dict<'py> = Bound<'py, PyDict>;

#[pyclass(module = "ares_gym._native")]
pub struct Single {
    setup: Py<Setup>,
    /// By learner.
    names: Vec<Py<PyString>>,
    /// Never locked: a Python class must be `Sync`, and a built-in agent is not.
    episode: Mutex<Option<Episode>>,
    next_seed: u64,
}

#[pymethods]
impl Single {
    /// `seed` is for a first `reset` that names none.
    #[new]
    fn new(py: Python<'_>, setup: Py<Setup>, seed: u64) -> Self {
        let names = setup.get().agents();
        let names = names.iter().map(|name| PyString::intern(py, name).unbind()).collect();
        Self { setup, names, episode: Mutex::new(None), next_seed: seed }
    }

    /// Returns the observations.
    fn reset<'py>(&mut self, py: Python<'py>, seed: Option<u64>) -> PyResult<Dict<'py>> {
        let (setup, seed) = (self.setup.get(), seed.unwrap_or(self.next_seed));
        self.next_seed = next_seed(seed);
        let mut episode = Episode::new(setup, seed)?;
        episode.history = Some(Vec::new());
        let observations = PyDict::new(py);
        for (name, learner) in self.names.iter().zip(&episode.learners) {
            observations.set_item(name, observation(py, setup, learner)?)?;
        }
        self.episode = Mutex::new(Some(episode));
        Ok(observations)
    }

    /// Returns the observations, rewards, terminations, truncations and infos.
    fn step<'py>(
        &mut self,
        actions: &Dict<'py>,
    ) -> PyResult<(Dict<'py>, Dict<'py>, Dict<'py>, Dict<'py>, Dict<'py>)> {
        let (py, setup) = (actions.py(), self.setup.get());
        let episode = started(&mut self.episode)?;
        if episode.is_over() {
            return Err(Error::Over.into());
        }
        let actions = read_actions(setup, &self.names, episode, actions)?;
        episode.step(setup, &actions);

        let [observations, rewards, terminations, truncations, infos] =
            [(); 5].map(|()| PyDict::new(py));
        let learners = self.names.iter().zip(&episode.learners);
        for (name, learner) in learners.filter(|(_, learner)| learner.status != Status::Gone) {
            let (has_ended, info) = (learner.status == Status::Terminated, PyDict::new(py));
            if has_ended {
                info.set_item("score", learner.score)?;
            }
            observations.set_item(name, observation(py, setup, learner)?)?;
            rewards.set_item(name, learner.reward)?;
            terminations.set_item(name, has_ended)?;
            truncations.set_item(name, false)?;
            infos.set_item(name, info)?;
        }
        Ok((observations, rewards, terminations, truncations, infos))
    }

    fn state<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyArray3<f32>>> {
        let (setup, episode) = (self.setup.get(), started(&mut self.episode)?);
        let array = PyArray3::zeros(py, setup.state_shape(), false);
        state::write(setup, episode.game(), array.readwrite().as_slice_mut()?);
        Ok(array)
    }

    fn picture<'py>(&mut self, py: Python<'py>) -> Result<Bound<'py, PyArray3<u8>>> {
        Ok(PyArray3::from_owned_array(py, picture::draw(started(&mut self.episode)?.game())))
    }

    /// The content of the replay file of an episode that is over.
    fn replay(&mut self) -> PyResult<Vec<u8>> {
        if !started(&mut self.episode)?.is_over() {
            return Err(Error::NotOver.into());
        }
        self.replay_so_far()
    }

    /// The replay page of the rounds so far.
    fn page(&mut self) -> PyResult<String> {
        let reader = Reader::new("the episode", Cursor::new(self.replay_so_far()?));
        let film = reader.and_then(Film::read).map_err(Error::from)?;
        Ok(ares_page::html(&film).map_err(Error::from)?)
    }
}

impl Single {
    fn replay_so_far(&mut self) -> PyResult<Vec<u8>> {
        let (setup, episode) = (self.setup.get(), started(&mut self.episode)?);
        let spec = setup.games().spec(episode.game().seed())?;
        let turn = |orders: &Orders| TurnRecord { orders: orders.clone(), ..TurnRecord::default() };
        let rounds = episode.history.iter().flatten().map(|all| all.iter().map(turn).collect());
        recording::replay(&spec, &setup.team_names, &Vec::from_iter(rounds))
    }
}

fn started(episode: &mut Mutex<Option<Episode>>) -> Result<&mut Episode> {
    episode.get_mut().ok().and_then(Option::as_mut).ok_or(Error::NotStarted)
}

/// By learner. The action of an agent that has left the game is not looked at.
fn read_actions(
    setup: &Setup,
    names: &[Py<PyString>],
    episode: &Episode,
    actions: &Dict<'_>,
) -> PyResult<Vec<usize>> {
    let mut given = Vec::with_capacity(names.len());
    for name in names {
        given.push(actions.get_item(name)?);
    }
    if given.iter().flatten().count() < actions.len() {
        let known = setup.agents();
        let is_known = |key: &Bound<'_, PyAny>| key.extract().is_ok_and(|it| known.contains(&it));
        if let Some(key) = actions.keys().iter().find(|key| !is_known(key)) {
            let cause = format!("{key:?} is not one of the agents, {}", known.join(", "));
            return Err(PyValueError::new_err(cause));
        }
    }
    let read =
        |((name, learner), action): ((&Py<PyString>, &Learner), Option<Bound<'_, PyAny>>)| {
            let worded = |cause| format!("the action of {name} {cause}");
            let action = match action {
                _ if learner.status != Status::Playing => return Ok(0),
                None => return Err(PyValueError::new_err(worded("is missing".to_owned()))),
                Some(action) => action,
            };
            let Ok(number) = action.extract::<i64>() else {
                let cause = worded(setup.actions.refusal(action.repr()?));
                let is_wrong_value = action.is_instance_of::<PyInt>()
                    || action.getattr("ndim").and_then(|axes| axes.gt(0)).unwrap_or(false);
                return Err(match is_wrong_value {
                    true => PyValueError::new_err(cause),
                    false => PyTypeError::new_err(cause),
                });
            };
            setup.actions.check(number).map_err(|cause| PyValueError::new_err(worded(cause)))
        };
    names.iter().zip(&episode.learners).zip(given).map(read).collect()
}

fn observation<'py>(py: Python<'py>, setup: &Setup, learner: &Learner) -> PyResult<Dict<'py>> {
    let (mut values, mut mask) =
        (vec![0.0; setup.observation_size], vec![0; setup.actions.count()]);
    learner.observe(setup, &mut values, &mut mask);
    let observation = PyDict::new(py);
    observation.set_item(intern!(py, "observation"), PyArray1::from_slice(py, &values))?;
    observation.set_item(intern!(py, "action_mask"), PyArray1::from_slice(py, &mask))?;
    Ok(observation)
}
