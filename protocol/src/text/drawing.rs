//! The `DRAW_…` commands.

use nom::Parser;
use nom::bytes::complete::is_not;
use nom::number::complete::double;

use crate::syntax::{
    Parsed, bracketed, expected, first, list, literal, one_of, rest_as_text, then, token,
};
use crate::{Color, Drawing, Measure, Point, Shape};

type Rest = fn(&[u8], Color) -> Parsed<'_, Shape>;

/// What follows the color in each command.
const SHAPES: [(&str, Option<Rest>); 7] = [
    ("DRAW_POINT", Some(|input, color| place.map(|at| Shape::Point { color, at }).parse(input))),
    ("DRAW_FILL", Some(|input, color| place.map(|at| Shape::Fill { color, at }).parse(input))),
    (
        "DRAW_LINE",
        Some(|input, color| points.map(|points| Shape::Line { color, points }).parse(input)),
    ),
    (
        "DRAW_POLYGON",
        Some(|input, color| points.map(|points| Shape::Polygon { color, points }).parse(input)),
    ),
    (
        "DRAW_CIRCLE",
        Some(|input, color| {
            (place, then("RADIUS", measure))
                .map(|(at, radius)| Shape::Circle { color, at, radius })
                .parse(input)
        }),
    ),
    (
        "DRAW_TEXT",
        Some(|input, color| {
            (place, then("TEXT", rest_as_text))
                .map(|(at, text)| Shape::Text { color, at, text })
                .parse(input)
        }),
    ),
    ("DRAW_CLEAR", None),
];

pub(super) fn is_drawing(line: &[u8]) -> bool {
    literal("DRAW_").parse(line).is_ok()
}

pub(super) fn drawing(input: &[u8]) -> Parsed<'_, Drawing> {
    let (input, rest) = one_of("a command", SHAPES.into_iter()).parse(input)?;
    let shapes = |input| match rest {
        None => Ok((input, Vec::new())),
        Some(rest) => {
            let (input, color) = then("COLOR", color).parse(input)?;
            rest(input, color).map(|(input, shape)| (input, vec![shape]))
        }
    };
    bracketed((first("SET", set_name), shapes))
        .map(|(set, shapes)| Drawing { set, shapes })
        .parse(input)
}

fn bare_word<'a, T>(
    input: &'a [u8],
    wanted: &'static str,
    read: impl Fn(&[u8]) -> Option<T>,
) -> Parsed<'a, T> {
    let (rest, word) = token(wanted, is_not(" \t,()")).parse(input)?;
    read(word).map_or_else(|| expected(input, wanted), |value| Ok((rest, value)))
}

fn set_name(input: &[u8]) -> Parsed<'_, String> {
    bare_word(input, Drawing::NAME_RULE, |name| {
        Drawing::is_name(name).then(|| String::from_utf8_lossy(name).into_owned())
    })
}

fn color(input: &[u8]) -> Parsed<'_, Color> {
    bare_word(input, Color::RULE, Color::read)
}

fn measure(input: &[u8]) -> Parsed<'_, Measure> {
    token("a number", double).map(Measure::from).parse(input)
}

fn place(input: &[u8]) -> Parsed<'_, Point> {
    (then("ROW", measure), then("COL", measure)).map(|(row, col)| Point(row, col)).parse(input)
}

fn points(input: &[u8]) -> Parsed<'_, Vec<Point>> {
    then("POINTS", list((measure, measure).map(|(row, col)| Point(row, col)))).parse(input)
}

/// A line for each shape, without the last line end.
pub(super) fn write(Drawing { set, shapes }: &Drawing, out: &mut Vec<u8>) {
    let place = |Point(row, col): &Point| format!("ROW {} , COL {}", row.grids(), col.grids());
    let path = |points: &[Point]| {
        let pairs: String = points
            .iter()
            .map(|Point(row, col)| format!("{} {} , ", row.grids(), col.grids()))
            .collect();
        format!("POINTS ( {pairs})")
    };
    let line = |shape: &Shape| {
        let (name, color, rest) = match shape {
            Shape::Point { color, at } => ("POINT", color, place(at)),
            Shape::Fill { color, at } => ("FILL", color, place(at)),
            Shape::Line { color, points } => ("LINE", color, path(points)),
            Shape::Polygon { color, points } => ("POLYGON", color, path(points)),
            Shape::Circle { color, at, radius } => {
                ("CIRCLE", color, format!("{} , RADIUS {}", place(at), radius.grids()))
            }
            Shape::Text { color, at, text } => {
                ("TEXT", color, format!("{} , TEXT {}", place(at), text.replace(['\n', '\r'], " ")))
            }
        };
        format!("DRAW_{name} ( SET {set} , COLOR {color} , {rest} )")
    };
    let lines = shapes.iter().map(line).reduce(|lines, line| lines + "\n" + &line);
    out.extend(lines.unwrap_or_else(|| format!("DRAW_CLEAR ( SET {set} )")).bytes());
}
