//! Drawings on the viewer's map.

use crate::json::quoted;
use crate::Location;

const COLORS: [&str; 10] =
    ["red", "orange", "yellow", "green", "cyan", "blue", "magenta", "white", "gray", "black"];

/// A place that may have fractions: a [`Location`], or `(row, col)` as floats.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point(f64, f64);

impl From<(f64, f64)> for Point {
    fn from((row, col): (f64, f64)) -> Point {
        Point(row, col)
    }
}

impl From<Location> for Point {
    fn from(at: Location) -> Point {
        Point(at.row.into(), at.col.into())
    }
}

/// Draws on the viewer's map, for your eyes only. It is `game.draw`.
///
/// Each shape goes into a set with a dotted name, such as "plan.path". What a turn draws in a set
/// replaces all that the set held, and stays until a later turn draws in it or clears it. A color is
/// "#rrggbb", or one of red, orange, yellow, green, cyan, blue, magenta, white, gray and black.
#[derive(Debug)]
pub struct Easel {
    sets: Vec<(String, Vec<String>)>,
}

impl Easel {
    /// A dot.
    #[track_caller]
    pub fn point(&mut self, set: &str, at: impl Into<Point>, color: &str) {
        self.add(set, "point", color, format!(r#""at":{}"#, pair(at.into())));
    }

    /// A line through all of `points`.
    #[track_caller]
    pub fn line(&mut self, set: &str, points: &[impl Into<Point> + Copy], color: &str) {
        self.add(set, "line", color, pairs(points));
    }

    /// A ring, with its radius in cells.
    #[track_caller]
    pub fn circle(&mut self, set: &str, at: impl Into<Point>, radius: f64, color: &str) {
        let rest = format!(r#""at":{},"radius":{:?}"#, pair(at.into()), finite(radius));
        self.add(set, "circle", color, rest);
    }

    /// A closed shape with these corners.
    #[track_caller]
    pub fn polygon(&mut self, set: &str, points: &[impl Into<Point> + Copy], color: &str) {
        self.add(set, "polygon", color, pairs(points));
    }

    /// A tint over one cell.
    #[track_caller]
    pub fn fill(&mut self, set: &str, at: impl Into<Point>, color: &str) {
        self.add(set, "fill", color, format!(r#""at":{}"#, pair(at.into())));
    }

    /// A label.
    #[track_caller]
    pub fn text(&mut self, set: &str, at: impl Into<Point>, text: &str, color: &str) {
        let rest = format!(r#""at":{},"text":{}"#, pair(at.into()), quoted(text));
        self.add(set, "text", color, rest);
    }

    /// Empties a set, of this turn's shapes too.
    #[track_caller]
    pub fn clear(&mut self, set: &str) {
        self.shapes(set).clear();
    }

    pub(crate) fn new() -> Easel {
        Easel { sets: Vec::new() }
    }

    /// The turn's sets, in about `room` bytes. A longer line would lose its action too.
    pub(crate) fn take(&mut self, mut room: usize) -> String {
        let mut kept = Vec::new();
        for (name, shapes) in self.sets.drain(..) {
            let drawn = format!(r#""{name}":[{}]"#, shapes.join(","));
            if drawn.len() < room {
                room -= drawn.len() + 1;
                kept.push(drawn);
            } else {
                eprintln!("[ares] {name} was dropped: too much was sent or drawn");
            }
        }
        kept.join(",")
    }

    #[track_caller]
    fn add(&mut self, set: &str, shape: &str, color: &str, rest: String) {
        let is_rgb =
            |hex: &str| hex.len() == 6 && hex.bytes().all(|digit| digit.is_ascii_hexdigit());
        assert!(
            COLORS.contains(&color) || color.strip_prefix('#').is_some_and(is_rgb),
            "{color:?} is no color; write #rrggbb or {}",
            COLORS.join(", ")
        );
        self.shapes(set).push(format!(r#"{{"shape":"{shape}","color":"{color}",{rest}}}"#));
    }

    #[track_caller]
    fn shapes(&mut self, set: &str) -> &mut Vec<String> {
        let index = self.sets.iter().position(|(name, _)| name == set).unwrap_or(self.sets.len());
        if index == self.sets.len() {
            let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"_-".contains(&byte);
            let is_part = |part: &str| !part.is_empty() && part.bytes().all(is_allowed);
            assert!(
                set.len() <= 64 && set.split('.').all(is_part),
                "{set:?} is no name for a set; write up to 64 letters, digits, _ and -, \
                 with dots between the parts"
            );
            self.sets.push((set.to_owned(), Vec::new()));
        }
        &mut self.sets[index].1
    }
}

#[track_caller]
fn finite(measure: f64) -> f64 {
    assert!(measure.is_finite(), "cannot draw with {measure}, which is no finite number");
    measure
}

#[track_caller]
fn pair(Point(row, col): Point) -> String {
    format!("[{:?},{:?}]", finite(row), finite(col))
}

#[track_caller]
fn pairs(points: &[impl Into<Point> + Copy]) -> String {
    let mut pairs = Vec::new();
    for &point in points {
        pairs.push(pair(point.into()));
    }
    format!(r#""points":[{}]"#, pairs.join(","))
}
