//! What an observation holds under some rules, and in which order.

use ares_protocol::Fact;
use ares_wid::families::{Feature, Shown};
use ares_wid::rules::Rules;

/// The *level* of a channel that stands for 1. Levels are bytes, so that a whole map stays small.
pub const FULL: u8 = 64;

pub const BLOCKED: usize = 0;
pub const DEADLY: usize = 1;
pub const CHARGING: usize = 2;
pub const COST: usize = 3;
pub const LIFE: usize = 4;
pub const SEEN: usize = 5;
pub const RUBBLE: usize = 6;
pub const PEOPLE: usize = 7;
pub const MATES: usize = 8;
pub const RIVALS: usize = 9;
pub const CLASSIC_CHANNELS: usize = 10;
const CHANNELS: [&str; CLASSIC_CHANNELS] = [
    "blocked", "deadly", "charging", "cost", "life", "seen", "rubble", "people", "mates", "rivals",
];

/// How many of the nearest leads the vector shows.
pub const LEADS: usize = 3;
pub const ROLES: [&str; 4] = ["ambulance", "brigade", "police", "centre"];
const LANDMARKS: [&str; 8] =
    ["hydrant", "blaze", "refuge", "blockade", "key", "weapon", "goal", "hunter"];
const PLACE: [&str; 3] = ["near", "down", "right"];

pub struct Layout {
    pub radius: usize,
    pub words: usize,
    /// The number of channels.
    pub channels: usize,
    /// Each kind of feature has a channel, after those of the classic game.
    pub features: Vec<&'static Feature>,
    /// The channels whose nearest cell the vector shows.
    pub landmarks: Vec<usize>,
    /// The channels that masks ask for most.
    pub smoke: Option<usize>,
    pub blaze: Option<usize>,
    pub has_fire: bool,
    pub has_roles: bool,
    pub has_dungeon: bool,
    has_survey: bool,
    team_size: usize,
}

impl Layout {
    pub fn new(rules: &Rules, radius: usize, words: usize) -> Self {
        let features = Vec::from_iter(rules.features());
        let mut layout = Self {
            radius,
            words,
            channels: CHANNELS.len() + features.len(),
            features,
            landmarks: vec![CHARGING],
            smoke: None,
            blaze: None,
            has_fire: rules.has_feature("blaze"),
            has_roles: rules.roles.on,
            has_dungeon: rules.dungeon.on,
            has_survey: rules.survey.on,
            team_size: rules.game.agents as usize,
        };
        (layout.smoke, layout.blaze) = (layout.channel_of("smoke"), layout.channel_of("blaze"));
        let of_families = LANDMARKS.map(|name| layout.channel_of(name));
        layout.landmarks.extend(of_families.into_iter().flatten());
        layout
    }

    /// The rows, and the columns, of the window.
    pub fn side(&self) -> usize {
        2 * self.radius + 1
    }

    pub fn has_family(&self) -> bool {
        self.has_fire || self.has_roles || self.has_dungeon || self.has_survey
    }

    pub fn channel_of(&self, feature: &str) -> Option<usize> {
        self.feature_channels().find(|(_, kind)| kind.form.name == feature).map(|(it, _)| it)
    }

    pub fn feature_channels(&self) -> impl Iterator<Item = (usize, &'static Feature)> {
        (CHANNELS.len()..).zip(self.features.iter().copied())
    }

    /// The channels of the features that a turn tells anew.
    pub fn changing_channels(&self) -> impl Iterator<Item = usize> {
        self.feature_channels().filter(|(_, kind)| kind.shown != Shown::Fixed).map(|(it, _)| it)
    }

    pub fn channel_names(&self) -> Vec<&'static str> {
        CHANNELS.into_iter().chain(self.features.iter().map(|kind| kind.form.name)).collect()
    }

    /// One for each number of an observation.
    pub fn names(&self) -> Vec<String> {
        let mut own = vec!["energy", "time", "row", "col", "rank", "looked", "enough"];
        own.extend(self.has_family().then_some("refused"));
        own.extend(self.has_fire.then_some("water"));
        if self.has_roles {
            own.push("loaded");
            own.extend(ROLES);
        }
        own.extend(self.has_dungeon.then_some("arms"));
        let mut names = Vec::from_iter(own.into_iter().map(str::to_owned));
        let mut add = |group: &str, parts: &[&str]| {
            names.extend(parts.iter().map(|part| format!("{group}.{part}")));
        };
        for lead in (1..=LEADS).map(|rank| format!("lead_{rank}")).chain(["richest".to_owned()]) {
            add(&lead, &PLACE);
            add(&lead, &["life", "rubble"]);
        }
        let channels = self.channel_names();
        for &channel in &self.landmarks {
            add(if channel == CHARGING { "charger" } else { channels[channel] }, &PLACE);
        }
        for mate in (1..self.team_size).map(|rank| format!("mate_{rank}")) {
            add(&mate, &PLACE);
            add(&mate, &["fresh"]);
            (1..=self.words).for_each(|word| add(&mate, &[&format!("word_{word}")]));
        }
        for at in ares_protocol::Location::default().square(self.radius as u32) {
            add(&format!("{},{}", at.row, at.col), &channels);
        }
        names
    }
}

/// The level of `count / most`. `most` divides [`FULL`].
pub fn level(count: u32, most: u32) -> u8 {
    (count.min(most) * (u32::from(FULL) / most)) as u8
}

pub fn cost_level(cost: u32) -> u8 {
    level(cost, 16)
}

pub fn rubble_level(agents: u32) -> u8 {
    level(agents, 8)
}

pub fn crowd_level(agents: u32) -> u8 {
    level(agents, 4)
}

pub fn flag_level(is_set: bool) -> u8 {
    FULL * u8::from(is_set)
}

/// Never 0, which means that the feature is not there.
pub fn feature_level(feature: &Fact) -> u8 {
    let (key, most) = match &*feature.name {
        "blaze" => ("heat", 4),
        "blockade" => ("work", 64),
        "trap" => ("damage", 64),
        "hunter" => ("health", 64),
        _ => return FULL,
    };
    level(feature.number(key).unwrap_or(0), most).max(1)
}

#[inline(always)]
pub fn value_of(level: u8) -> f32 {
    f32::from(level) / f32::from(FULL)
}

/// `part / whole`, which stops at 1, and is 0 if `whole` is 0.
pub fn share(part: u32, whole: u32) -> f32 {
    (f64::from(part.min(whole)) / f64::from(whole.max(1))) as f32
}
