//! Draws a course's worlds until each suits the rules and tells teams apart.

use anyhow::{Context, Result, bail};
use ares_grader::plan::draw_seeds;
use ares_grader::text::count;
use ares_runner::{RunOptions, in_process};
use ares_wid::generator::of_kind;
use ares_wid::rules::Rules;
use ares_wid::world::World;
use ares_wid::{GameSpec, Problem};

use super::anchors::LEAST_GAP;
use super::assignment::Kinds;

/// For one world of a course.
const MOST_DRAWS: u32 = 8;

/// Where the seeds of worlds come from.
#[derive(Clone, Copy)]
pub enum Source {
    /// The numbers from 1, which tell nothing of the secret.
    Public,
    /// A world names its seed, so one that is shown must not give away the secret or the others.
    Secret(u64),
}

pub struct Drawn {
    pub name: String,
    pub world: World,
    /// Of the points on offer, for each team that played it.
    pub shares: Vec<f64>,
}

pub struct Drawer<'a> {
    pub rules: &'a Rules,
    /// Built-in teams, of which the first is the weakest.
    pub teams: &'a [&'static str],
    pub options: &'a RunOptions<'a>,
}

/// One world of a course, with the seeds to try for it.
struct Place {
    kind: &'static str,
    name: String,
    seeds: Vec<u64>,
}

impl Source {
    fn places(self, kind: &'static str, worlds: u32) -> Vec<Place> {
        let seeds = match self {
            Self::Public => Vec::from_iter(1..=u64::from(worlds * MOST_DRAWS)),
            Self::Secret(secret) => draw_seeds(kind, secret, worlds * MOST_DRAWS),
        };
        let place = |index: usize| Place {
            kind,
            name: format!("{kind}-{}", index + 1),
            seeds: seeds[index..].iter().copied().step_by(worlds as usize).collect(),
        };
        (0..worlds as usize).map(place).collect()
    }
}

impl Drawer<'_> {
    /// A world for which no draw will do is left out. Too few of the first kind refuse the rules.
    pub fn draw(&self, kinds: &Kinds, source: Source) -> Result<Vec<Drawn>> {
        let places = kinds.iter().flat_map(|&(kind, worlds)| source.places(kind, worlds));
        let places = Vec::from_iter(places);
        let outcomes = self.options.stage("trying worlds", &places, |place| self.fill(place))?;
        let (mut worlds, mut left_out, mut redrawn) = (Vec::new(), Vec::new(), 0);
        for (place, outcome) in places.iter().zip(outcomes) {
            match outcome {
                Ok((world, draws)) => {
                    redrawn += u64::from(draws > 1);
                    worlds.push(world);
                }
                Err(why) => left_out.push((place, why)),
            }
        }
        let (needed, wanted) = kinds[0];
        let lacking = Vec::from_iter(left_out.iter().filter(|(place, _)| place.kind == needed));
        if let Some((_, why)) = lacking.first().filter(|_| 2 * lacking.len() > wanted as usize) {
            let cause = format!("they make no course, since in nearly every {needed} {why}");
            bail!(Problem::new("the rules", cause));
        }
        let whose =
            if matches!(source, Source::Public) { "practice world" } else { "hidden world" };
        if redrawn > 0 {
            let cause = "the first draw told no teams apart, or did not suit the rules";
            self.options.note(format!("drawn again: {}; {cause}", count(redrawn, whose)));
        }
        for (Place { name, .. }, why) in left_out {
            self.options.note(format!("left out: the {whose} {name}, where {why}"));
        }
        Ok(worlds)
    }

    /// Worlds that suit the rules. No mark hangs on these, so no team plays them.
    pub fn untried(&self, kinds: &[(&'static str, u32)], source: Source) -> Vec<Drawn> {
        let places = kinds.iter().flat_map(|&(kind, worlds)| source.places(kind, worlds));
        let drawn = |Place { kind, name, seeds }| {
            let world = seeds.into_iter().find_map(|seed| self.suited(kind, seed).ok())?;
            Some(Drawn { name, world, shares: Vec::new() })
        };
        places.filter_map(drawn).collect()
    }

    /// The first draw that will do and its number, or else what was wrong with the last.
    fn fill(&self, place: &Place) -> Result<Result<(Drawn, u32), String>> {
        let mut why = String::new();
        for (number, &seed) in (1..).zip(&place.seeds) {
            why = match self.suited(place.kind, seed) {
                Err(why) => why,
                Ok(world) => {
                    let shares = self.shares(&world, seed)?;
                    match fault(&shares, self.teams[0]) {
                        Some(why) => why,
                        None => {
                            return Ok(Ok((
                                Drawn { name: place.name.clone(), world, shares },
                                number,
                            )));
                        }
                    }
                }
            };
        }
        Ok(Err(why))
    }

    /// The world with no rubble heavier than a team can lift, unless it would warn of the rules.
    fn suited(&self, kind: &str, seed: u64) -> Result<World, String> {
        let mut world = of_kind(kind, seed, self.rules).map_err(|error| error.to_string())?;
        world.limit_lift(self.rules.heaviest_lift());
        match world.advice(self.rules).into_iter().next() {
            Some((_, warning)) => Err(warning),
            None => Ok(world),
        }
    }

    fn shares(&self, world: &World, seed: u64) -> Result<Vec<f64>> {
        let spec = GameSpec::unnamed(world, self.rules, seed);
        let share = |&team: &&str| {
            let factory = ares_teams::factory(team).with_context(|| format!("no team {team}"))?;
            let points = in_process::play(&spec, team, factory).outcome().teams[0].score;
            Ok(points as f64 / world.most_points(self.rules).max(1.0))
        };
        self.teams.iter().map(share).collect()
    }
}

/// Why a world with these shares, the `weakest` team's first, is of no use for marks.
fn fault(shares: &[f64], weakest: &str) -> Option<String> {
    let best = shares.iter().copied().fold(0.0, f64::max);
    if best == 0.0 {
        Some("no built-in team scores".to_owned())
    } else if best - shares[0] < LEAST_GAP {
        Some(format!("no built-in team does clearly better than builtin:{weakest}"))
    } else {
        None
    }
}
