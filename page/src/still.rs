//! A world without a game, in the form that the map draws.

use std::collections::BTreeMap;

use ares_wid::families::Feature;
use ares_wid::rules::Rules;
use ares_wid::world::World;
use serde::Serialize;

use crate::ground::{Ground, Look};
use crate::head::Head;
use crate::summary::Summary;

/// `film.js` takes it as the first piece of a game that has no agents.
#[derive(Serialize)]
pub struct Still {
    head: Head,
    summary: Summary,
    /// Of every kind of feature, on the map or not.
    looks: BTreeMap<&'static str, Look>,
}

impl Still {
    pub fn of(world: &World, rules: &Rules) -> Self {
        let (mut ground, mut summary) = (Ground::default(), Summary::default());
        let head = Head::of_world(world, rules, ground.open(world));
        summary.ground = ground.changes;
        let looks = Feature::all().map(|kind| (kind.form.name, Look::of(kind))).collect();
        Self { head, summary, looks }
    }
}
