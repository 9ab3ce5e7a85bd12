//! What an agent draws on the map for its author. Drawings never change the game.

use std::collections::BTreeMap;
use std::fmt;

use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Deserialize, Serialize, Serializer};

/// Sets by their dotted names. An empty set is one that was cleared.
pub type Drawings = BTreeMap<String, Vec<Shape>>;

const SET_NAME_BYTES: usize = 64;

/// Shapes for one set. All that a turn gives a set replaces what the set held.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Drawing {
    pub set: String,
    pub shapes: Vec<Shape>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[derive(Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(tag = "shape", rename_all = "snake_case")]
pub enum Shape {
    Point {
        color: Color,
        at: Point,
    },
    Line {
        color: Color,
        points: Vec<Point>,
    },
    Circle {
        color: Color,
        at: Point,
        radius: Measure,
    },
    Polygon {
        color: Color,
        points: Vec<Point>,
    },
    /// Tints the grid that `at` lies in.
    Fill {
        color: Color,
        at: Point,
    },
    Text {
        color: Color,
        at: Point,
        text: String,
    },
}

/// Row and column. Whole numbers are the centres of grids.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[derive(Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
pub struct Point(pub Measure, pub Measure);

/// A length in grids, kept to a hundredth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(from = "f64")]
pub struct Measure(i32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[derive(Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Color(pub [u8; 3]);

impl Drawing {
    pub(crate) const NAME_RULE: &str =
        "a set's name of up to 64 letters, digits, _ and -, with dots between its parts";

    pub fn is_name(name: &[u8]) -> bool {
        let is_part = |part: &[u8]| {
            !part.is_empty()
                && part.iter().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(byte))
        };
        name.len() <= SET_NAME_BYTES && name.split(|&byte| byte == b'.').all(is_part)
    }
}

impl Shape {
    /// What it counts against the caps: one for each point, and for each eight bytes of text.
    pub fn weight(&self) -> usize {
        match self {
            Self::Line { points, .. } | Self::Polygon { points, .. } => points.len().max(1),
            Self::Text { text, .. } => 1 + text.len() / 8,
            _ => 1,
        }
    }
}

impl Measure {
    pub fn grids(self) -> f64 {
        f64::from(self.0) / 100.0
    }
}

impl From<f64> for Measure {
    /// Far enough past the largest map, and near enough for a viewer to draw quickly.
    fn from(grids: f64) -> Self {
        Self((grids.clamp(-4096.0, 4096.0) * 100.0).round() as i32)
    }
}

impl Serialize for Measure {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if self.0 % 100 == 0 {
            to.serialize_i32(self.0 / 100)
        } else {
            to.serialize_f64(self.grids())
        }
    }
}

impl Color {
    pub(crate) const RULE: &str =
        "a color: #rrggbb, red, orange, yellow, green, cyan, blue, magenta, white, gray or black";

    const NAMED: [(&str, u32); 10] = [
        ("red", 0xff5252),
        ("orange", 0xffa030),
        ("yellow", 0xffe34d),
        ("green", 0x4cd964),
        ("cyan", 0x4de1f0),
        ("blue", 0x5b8cff),
        ("magenta", 0xf06ce8),
        ("white", 0xffffff),
        ("gray", 0x999999),
        ("black", 0x000000),
    ];

    pub(crate) fn read(text: &[u8]) -> Option<Self> {
        if let Some(digits) = text.strip_prefix(b"#") {
            return hex::FromHex::from_hex(digits).ok().map(Self);
        }
        let (_, value) =
            Self::NAMED.iter().find(|(name, _)| text.eq_ignore_ascii_case(name.as_bytes()))?;
        let [_, rgb @ ..] = value.to_be_bytes();
        Some(Self(rgb))
    }
}

impl TryFrom<String> for Color {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Self::read(text.as_bytes()).ok_or_else(|| format!("expected {}", Self::RULE))
    }
}

impl From<Color> for String {
    fn from(color: Color) -> Self {
        color.to_string()
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", hex::encode(self.0))
    }
}
