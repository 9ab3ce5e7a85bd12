//! The games behind `VectorEnv`. They are played without the GIL, into arrays that Python owns.

use std::sync::Mutex;

use ares_wid::limits;
use numpy::{Element, PyArray4, PyArrayMethods, PyReadonlyArray2, PyReadwriteArrayDyn};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::episode::{Episode, Status};
use crate::error::{Error, Result};
use crate::games::next_seed;
use crate::setup::Setup;
use crate::{state, system};

#[pyclass(module = "ares_gym._native")]
pub struct Batch {
    setup: Py<Setup>,
    /// Never locked: a Python class must be `Sync`, and a built-in agent is not.
    slots: Mutex<Vec<Slot>>,
    workers: Workers,
}

/// One of the games, with all its episodes.
struct Slot {
    episode: Option<Episode>,
    next_seed: u64,
}

/// The Python class of this name.
#[derive(FromPyObject)]
struct Buffers<'py> {
    observation: PyReadwriteArrayDyn<'py, f32>,
    action_mask: PyReadwriteArrayDyn<'py, i8>,
    rewards: PyReadwriteArrayDyn<'py, f32>,
    terminations: PyReadwriteArrayDyn<'py, bool>,
    alive: PyReadwriteArrayDyn<'py, bool>,
    ended: PyReadwriteArrayDyn<'py, bool>,
    score: PyReadwriteArrayDyn<'py, i64>,
}

/// One game's part of the buffers.
struct Row<'a> {
    observation: &'a mut [f32],
    action_mask: &'a mut [i8],
    rewards: &'a mut [f32],
    terminations: &'a mut [bool],
    alive: &'a mut [bool],
    ended: &'a mut bool,
    score: &'a mut [i64],
}

#[pymethods]
impl Batch {
    /// `seed` is for a first `reset` that names none.
    #[new]
    fn new(setup: Py<Setup>, games: usize, threads: usize, seed: u64) -> Self {
        let slots = (0..games).map(|game| Slot { episode: None, next_seed: seed_of(game, seed) });
        Self { setup, slots: Mutex::new(slots.collect()), workers: Workers { threads, pool: None } }
    }

    fn reset(&mut self, py: Python<'_>, seed: Option<u64>, buffers: Buffers<'_>) -> PyResult<()> {
        self.for_each_game(py, buffers, |setup, game, slot, mut row| {
            slot.next_seed = seed.map_or(slot.next_seed, |seed| seed_of(game, seed));
            let episode = slot.start(setup)?;
            row.write_results(episode);
            row.write_observations(setup, episode);
            Ok(())
        })
    }

    fn step(&mut self, actions: PyReadonlyArray2<'_, i64>, buffers: Buffers<'_>) -> PyResult<()> {
        let (py, agents) = (actions.py(), actions.as_array().ncols());
        let actions = self.read_actions(&actions)?;
        self.for_each_game(py, buffers, |setup, game, slot, mut row| {
            let mut episode = slot.episode.as_mut().ok_or(Error::NotStarted)?;
            row.prefetch(setup, episode);
            episode.step(setup, &actions[game * agents..][..agents]);
            row.write_results(episode);
            if episode.is_over() {
                episode = slot.start(setup)?;
            }
            row.write_observations(setup, episode);
            Ok(())
        })
    }

    fn state<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyArray4<f32>>> {
        let (setup, slots) = (self.setup.get(), unlocked(&mut self.slots));
        let (rows, cols, channels) = setup.state_shape();
        let array = PyArray4::zeros(py, (slots.len(), rows, cols, channels), false);
        let mut values = array.readwrite();
        let states = values.as_slice_mut()?.chunks_exact_mut(rows * cols * channels);
        self.workers.run(py, slots.iter_mut().zip(states).collect(), |(slot, values)| {
            state::write(setup, slot.episode.as_ref().ok_or(Error::NotStarted)?.game(), values);
            Ok(())
        })?;
        Ok(array)
    }
}

impl Batch {
    /// Checks them all before any game moves. Those of agents that have left are not looked at.
    fn read_actions(&mut self, actions: &PyReadonlyArray2<'_, i64>) -> Result<Vec<usize>> {
        let (setup, actions) = (self.setup.get(), actions.as_array());
        let mut checked = Vec::with_capacity(actions.len());
        for (game, (slot, row)) in unlocked(&mut self.slots).iter().zip(actions.rows()).enumerate()
        {
            let learners = &slot.episode.as_ref().ok_or(Error::NotStarted)?.learners;
            for (agent, &action) in row.iter().enumerate() {
                checked.push(match setup.actions.check(action) {
                    Ok(action) => action,
                    Err(_) if learners[agent].status != Status::Playing => 0,
                    Err(cause) => {
                        return Err(Error::Invalid(format!("actions[{game}, {agent}] {cause}")));
                    }
                });
            }
        }
        Ok(checked)
    }

    fn for_each_game(
        &mut self,
        py: Python<'_>,
        mut buffers: Buffers<'_>,
        work: impl Fn(&Setup, usize, &mut Slot, Row<'_>) -> Result<()> + Sync,
    ) -> PyResult<()> {
        let (setup, slots) = (self.setup.get(), unlocked(&mut self.slots));
        let rows = buffers.rows(slots.len())?;
        let jobs = slots.iter_mut().zip(rows).enumerate().collect();
        self.workers.run(py, jobs, |(game, (slot, row))| work(setup, game, slot, row))
    }
}

fn unlocked(slots: &mut Mutex<Vec<Slot>>) -> &mut Vec<Slot> {
    slots.get_mut().expect("it is never locked")
}

fn seed_of(game: usize, first: u64) -> u64 {
    first.wrapping_add(game as u64) & limits::SEED
}

impl Slot {
    fn start(&mut self, setup: &Setup) -> Result<&mut Episode> {
        let seed = self.next_seed;
        (self.episode, self.next_seed) = (None, next_seed(seed));
        Ok(self.episode.insert(Episode::new(setup, seed)?))
    }
}

impl Buffers<'_> {
    fn rows(&mut self, games: usize) -> PyResult<impl Iterator<Item = Row<'_>>> {
        fn split<'a, T: Element>(
            array: &'a mut PyReadwriteArrayDyn<'_, T>,
            games: usize,
        ) -> PyResult<std::slice::ChunksExactMut<'a, T>> {
            let values = array.as_slice_mut()?;
            Ok(values.chunks_exact_mut(values.len() / games))
        }
        let mut observation = split(&mut self.observation, games)?;
        let mut action_mask = split(&mut self.action_mask, games)?;
        let mut rewards = split(&mut self.rewards, games)?;
        let mut terminations = split(&mut self.terminations, games)?;
        let mut alive = split(&mut self.alive, games)?;
        let mut ended = self.ended.as_slice_mut()?.iter_mut();
        let mut score = split(&mut self.score, games)?;
        Ok(std::iter::from_fn(move || {
            Some(Row {
                observation: observation.next()?,
                action_mask: action_mask.next()?,
                rewards: rewards.next()?,
                terminations: terminations.next()?,
                alive: alive.next()?,
                ended: ended.next()?,
                score: score.next()?,
            })
        }))
    }
}

impl Row<'_> {
    /// Many games do not fit the processor's cache. This fills it while the round is played.
    fn prefetch(&self, setup: &Setup, episode: &Episode) {
        let rows = self.observation.chunks_exact(setup.observation_size);
        for (learner, values) in episode.learners.iter().zip(rows) {
            if learner.status == Status::Playing {
                learner.observer.prefetch();
                system::prefetch(values);
            }
        }
    }

    fn write_results(&mut self, episode: &Episode) {
        *self.ended = episode.is_over();
        for (agent, learner) in episode.learners.iter().enumerate() {
            self.rewards[agent] = learner.reward as f32;
            self.terminations[agent] = learner.status == Status::Terminated;
            self.score[agent] = learner.score.try_into().unwrap_or(i64::MAX);
        }
    }

    fn write_observations(&mut self, setup: &Setup, episode: &Episode) {
        let (size, actions) = (setup.observation_size, setup.actions.count());
        for (agent, learner) in episode.learners.iter().enumerate() {
            self.alive[agent] = learner.status == Status::Playing;
            // The step in which it died has blanked its rows.
            if learner.status == Status::Gone {
                continue;
            }
            let values = &mut self.observation[agent * size..][..size];
            let mask = &mut self.action_mask[agent * actions..][..actions];
            learner.observe(setup, values, mask);
        }
    }
}

struct Workers {
    threads: usize,
    /// With the id of the process that started its threads.
    pool: Option<(u32, ThreadPool)>,
}

impl Workers {
    fn run<T: Send>(
        &mut self,
        py: Python<'_>,
        jobs: Vec<T>,
        work: impl Fn(T) -> Result<()> + Sync,
    ) -> PyResult<()> {
        if self.threads == 1 {
            return Ok(py.detach(|| jobs.into_iter().try_for_each(&work))?);
        }
        let pool = self.pool()?;
        Ok(py.detach(|| pool.install(|| jobs.into_par_iter().try_for_each(&work)))?)
    }

    fn pool(&mut self) -> PyResult<&ThreadPool> {
        let process = std::process::id();
        // A forked process has none of its parent's threads, and would wait for them for ever.
        std::mem::forget(self.pool.take_if(|(owner, _)| *owner != process));
        let pool = match self.pool.take() {
            Some((_, pool)) => pool,
            None => {
                ThreadPoolBuilder::new().num_threads(self.threads).build().map_err(|error| {
                    PyRuntimeError::new_err(format!(
                        "cannot start {} threads: {error}",
                        self.threads
                    ))
                })?
            }
        };
        Ok(&self.pool.insert((process, pool)).1)
    }
}
