//! Reads the instructor's exported sheet.

use std::path::{Path, PathBuf};

use ares_wid::{Problem, Setting};

use super::layout::{Format, Layout};
use super::people::Person;
use super::spelling::is_number;
use super::table::{self, DELIMITERS, Row, Table};
use crate::submission::System;

pub struct Sheet {
    pub(super) path: PathBuf,
    pub(super) table: Table,
    pub(super) column: usize,
    pub(super) title: String,
    pub(super) maximum: Option<f64>,
    /// Unknown where the sheet shows no sign of it.
    pub(super) decimal: Option<char>,
    pub(super) system: System,
    pub(super) people: Vec<Person>,
}

impl Sheet {
    pub fn read(path: &Path, column: Option<&str>, decimal: Option<char>) -> Result<Self, Problem> {
        let problem = |cause: &str| Problem::new(path.display(), cause);
        let file = table::read(path, "a sheet")?;
        let mut tables =
            DELIMITERS.into_iter().filter_map(|delimiter| Table::parse(&file, delimiter));
        let unknown = || {
            problem(
                "this is no CSV export of Canvas (with `Student` and `ID`), Moodle (a grading \
                 worksheet), Brightspace (with `OrgDefinedId` or `Username`) or Blackboard (with \
                 `Username`, and a number after | in the titles)",
            )
        };
        let table = tables.find(|it| Layout::recognise(&it.rows).is_some()).ok_or_else(unknown)?;
        let layout = Layout::recognise(&table.rows).ok_or_else(unknown)?;
        let at = |row: &Row, cause: String| problem(&cause).on_line(row.line);

        check_header(&layout).map_err(|cause| at(layout.header, cause))?;
        let column = choose(&layout, column).map_err(|cause| at(layout.header, cause))?;
        check_points(&layout, Some(column)).map_err(|cause| at(layout.header, cause))?;
        let (mut people, person_in) = (Vec::new(), layout.people(column));
        for row in layout.below {
            let person = person_in(row);
            check_row(&table, &layout, row, person.as_ref()).map_err(|cause| at(row, cause))?;
            people.extend(person);
        }
        drop(person_in);
        let stated = layout.maximum(column);
        if let Some((first, maximum)) = stated
            && let Some(row) = layout.row_with_another_maximum(maximum)
        {
            let cause =
                format!("the maximum here differs from the {maximum} on line {}", first.line);
            return Err(at(row, cause));
        }
        let has_points =
            table.delimiter == b',' || (table.delimiter == b'\t' && layout.is_english_blackboard());
        let decimal = decimal
            .or_else(|| decimal_sign(stated?.1))
            .or_else(|| common_decimal_sign(layout.below, has_points));
        let maximum = stated.map(|(row, text)| maximum(text, decimal).map_err(|it| at(row, it)));
        let (system, title) = (layout.format.system(), layout.header.cell(column).to_owned());
        let maximum = maximum.transpose()?;
        Ok(Self { path: path.to_owned(), table, column, title, maximum, decimal, system, people })
    }

    /// The number in a cell, if it holds one.
    pub(super) fn number(&self, cell: &str) -> Option<f64> {
        number(cell, self.decimal)
    }
}

fn check_header(layout: &Layout<'_>) -> Result<(), String> {
    check_points(layout, None)?;
    layout.repeated_title().map_or(Ok(()), |title| Err(format!("two columns are titled {title}")))
}

fn check_points(layout: &Layout<'_>, column: Option<usize>) -> Result<(), String> {
    match layout.format {
        _ if !layout.lacks_points(column) => Ok(()),
        Format::Blackboard => Err("Blackboard would not read this column as points; show it as \
                                   Score or Points, and download the sheet again"
            .into()),
        _ => Err("this assignment is graded on a scale; set its grade type to points".into()),
    }
}

fn choose(layout: &Layout<'_>, wanted: Option<&str>) -> Result<usize, String> {
    let found = wanted.map_or_else(|| layout.mark_columns(), |it| layout.columns_named(it));
    let titles = |columns: Vec<usize>| -> String {
        columns.iter().map(|&column| format!("\n  {}", layout.header.cell(column))).collect()
    };
    let all = match layout.mark_columns() {
        none if none.is_empty() && layout.format == Format::TranslatedMoodle => {
            (1..layout.header.cells.len()).collect()
        }
        some => some,
    };
    let setting = Setting::Column;
    match found[..] {
        [column] => Ok(column),
        [] if all.is_empty() => Err(format!(
            "no column takes marks; make the assignment in {:?}, then export its points",
            layout.format.system()
        )),
        [] => Err(format!("name the column for the marks with {setting}, one of:{}", titles(all))),
        _ => Err(format!("several columns fit; name one with {setting}:{}", titles(found))),
    }
}

/// A row whose cells have slipped would put a mark into the wrong column.
fn check_row(
    table: &Table,
    layout: &Layout<'_>,
    row: &Row,
    person: Option<&Person>,
) -> Result<(), String> {
    let (cells, titles) = (row.cells.len(), layout.header.cells.len());
    if table.places(row).is_none() || person.is_some_and(|it| it.name.contains(['\n', '\r'])) {
        Err("a quotation mark is not closed on this line, or a name runs over it".to_owned())
    } else if person.is_some() && row.cells.iter().skip(titles).any(|cell| !cell.is_empty()) {
        Err(format!("this row has {cells} cells, but the header has {titles}; export it again"))
    } else {
        Ok(())
    }
}

/// `None` for a whole number, and for `1,000`, which can be read in two ways.
fn decimal_sign(cell: &str) -> Option<char> {
    let at = cell.rfind(['.', ',']).filter(|_| is_number(cell))?;
    let sign = char::from(cell.as_bytes()[at]);
    let (whole, decimals) = (&cell[..at], &cell[at + 1..]);
    (!whole.contains(sign) && (decimals.len() != 3 || whole.len() > 3)).then_some(sign)
}

/// `has_points` says what to assume where no cell has decimals.
fn common_decimal_sign(rows: &[Row], has_points: bool) -> Option<char> {
    let mut signs = rows.iter().flat_map(|row| &row.cells).filter_map(|cell| decimal_sign(cell));
    match signs.next() {
        Some(first) => signs.all(|sign| sign == first).then_some(first),
        None => has_points.then_some('.'),
    }
}

fn number(cell: &str, decimal: Option<char>) -> Option<f64> {
    let cell = cell.replace(char::is_whitespace, "");
    let plain = match decimal_sign(&cell).or(decimal) {
        Some(',') => cell.replace('.', "").replace(',', "."),
        Some(_) => cell.replace(',', ""),
        None if cell.contains(['.', ',']) => return None,
        None => cell,
    };
    plain.parse().ok().filter(|number: &f64| number.is_finite())
}

fn maximum(cell: &str, decimal: Option<char>) -> Result<f64, String> {
    match number(cell, decimal) {
        Some(maximum) if maximum > 0.0 => Ok(maximum),
        None if is_number(cell) && decimal.is_none() => Err(format!(
            "the maximum {cell} can be read in two ways; add {} point or comma",
            Setting::Decimal
        )),
        _ => Err(format!("marks cannot be scaled to a maximum of {cell}; set one above 0")),
    }
}
