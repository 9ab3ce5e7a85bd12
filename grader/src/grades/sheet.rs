//! The instructor's exported sheet, and its filled copy.

use std::path::{Path, PathBuf};

use anyhow::Result;
use ares_wid::Problem;
use serde::Serialize;

use super::curve::hundredths;
use super::layout::{Layout, System, is_number};
use super::marks::{Marks, PersonMark};
use super::people::Person;
use super::table::{DELIMITERS, Row, Table};

const LARGEST_BYTES: u64 = 64 << 20;
/// Canvas's word for a student who is excused from the assignment.
const EXCUSED: &str = "EX";

pub struct Sheet {
    path: PathBuf,
    table: Table,
    column: usize,
    title: String,
    maximum: Option<f64>,
    /// Unknown where the sheet shows no sign of it.
    decimal: Option<char>,
    pub(super) system: System,
    pub(super) people: Vec<Person>,
}

#[derive(Serialize)]
pub struct Filled {
    pub file: String,
    pub system: System,
    pub column: String,
    pub maximum: f64,
    pub cells: usize,
}

impl Sheet {
    pub fn read(path: &Path, column: Option<&str>, decimal: Option<char>) -> Result<Self, Problem> {
        let problem = |cause: &str| Problem::new(path.display(), cause);
        if path.metadata().is_ok_and(|it| !it.is_file() || it.len() > LARGEST_BYTES) {
            return Err(problem("a sheet must be a CSV file of at most 64 MiB"));
        }
        let file =
            std::fs::read(path).map_err(|error| problem(&format!("cannot read it: {error}")))?;
        let mut tables =
            DELIMITERS.into_iter().filter_map(|delimiter| Table::parse(&file, delimiter));
        let unknown = || {
            problem(
                "this is no CSV export of Canvas (with `Student` and `ID`), Moodle (a grading \
                 worksheet) or Brightspace (with `OrgDefinedId` or `Username`)",
            )
        };
        let table = tables.find(|it| Layout::recognise(&it.rows).is_some()).ok_or_else(unknown)?;
        let layout = Layout::recognise(&table.rows).ok_or_else(unknown)?;
        let at = |row: &Row, cause: String| problem(&cause).on_line(row.line);

        check_header(&layout).map_err(|cause| at(layout.header, cause))?;
        let column = choose(&layout, column).map_err(|cause| at(layout.header, cause))?;
        let mut people = Vec::new();
        for row in layout.below {
            let person = layout.person(row, column);
            check_row(&table, &layout, row, person.as_ref()).map_err(|cause| at(row, cause))?;
            people.extend(person);
        }
        let stated = layout.maximum(column);
        if let Some((first, maximum)) = stated
            && let Some(row) = layout.row_with_another_maximum(maximum)
        {
            return Err(at(
                row,
                format!("the maximum here differs from the {maximum} on line {}", first.line),
            ));
        }
        let decimal = decimal
            .or_else(|| decimal_sign(stated?.1))
            .or_else(|| common_decimal_sign(layout.below, table.delimiter));
        let maximum = stated.map(|(row, text)| maximum(text, decimal).map_err(|it| at(row, it)));
        let (system, title) = (layout.system, layout.header.cell(column).to_owned());
        let maximum = maximum.transpose()?;
        Ok(Self { path: path.to_owned(), table, column, title, maximum, decimal, system, people })
    }

    /// `marks` must have been worked out with this sheet. It gains the warnings.
    pub fn fill(&self, marks: &mut Marks, copy: Option<&Path>) -> Result<Filled> {
        let copy = &copy.map_or_else(|| self.default_copy(), Path::to_owned);
        let problem = |cause: String| Problem::new(self.path.display(), cause);
        if ares_wid::disk::same_file(copy, &self.path) {
            return Err(
                problem("the export is never overwritten; name another --out".into()).into()
            );
        }
        let maximum = self.maximum.unwrap_or(marks.points);
        if self.maximum.is_none() {
            let cause = format!("it states no maximum, so the marks are out of {maximum}");
            marks.warnings.push(problem(cause).to_string());
        }
        if marks.has_fixed_points && maximum != marks.points {
            let points = marks.points;
            let cause = format!(
                "its column is out of {maximum}, but overrides and penalties count out of {points} \
                 and are scaled too; if you meant the sheet's points, set `points = {maximum}`"
            );
            marks.warnings.push(problem(cause).to_string());
        }
        let mut numbers = Vec::new();
        for row in &self.table.rows {
            let person = marks.people.iter_mut().find(|person| person.line == Some(row.line));
            let Some(PersonMark { name, mark: Some(mark), in_sheet, .. }) = person else {
                continue;
            };
            let mut warn =
                |cause| marks.warnings.push(problem(cause).on_line(row.line).to_string());
            let (old, new) = (row.cell(self.column), hundredths(*mark * maximum / marks.points));
            if old.eq_ignore_ascii_case(EXCUSED) {
                warn(format!("{name} stays excused, and does not get the mark of {new}"));
                continue;
            }
            if !old.is_empty() && number(old, self.decimal) != Some(new) {
                warn(format!("{name} had {old}, and now has {new}"));
            }
            *in_sheet = Some(new);
            numbers.push((row, self.written(new)?));
        }
        ares_wid::disk::write_private(copy, &self.table.with_column(self.column, &numbers))?;
        let (file, column) = (copy.display().to_string(), self.title.clone());
        Ok(Filled { file, system: self.system, column, maximum, cells: numbers.len() })
    }

    fn default_copy(&self) -> PathBuf {
        let mut name = self.path.file_stem().unwrap_or_default().to_owned();
        name.push("-marked.");
        name.push(self.path.extension().unwrap_or("csv".as_ref()));
        self.path.with_file_name(name)
    }

    fn written(&self, mark: f64) -> Result<String, Problem> {
        match self.decimal {
            Some(sign) => Ok(mark.to_string().replace('.', &sign.to_string())),
            None if mark.fract() == 0.0 => Ok(mark.to_string()),
            None => Err(Problem::new(
                self.path.display(),
                format!(
                    "it does not show how to write {mark}; add --decimal point or --decimal comma"
                ),
            )),
        }
    }
}

fn check_header(layout: &Layout<'_>) -> Result<(), String> {
    if layout.grades_by_scale() {
        return Err("this assignment is graded on a scale; set its grade type to points".into());
    }
    layout.repeated_title().map_or(Ok(()), |title| Err(format!("two columns are titled {title}")))
}

fn choose(layout: &Layout<'_>, wanted: Option<&str>) -> Result<usize, String> {
    let found = wanted.map_or_else(|| layout.mark_columns(), |it| layout.columns_named(it));
    let titles = |columns: Vec<usize>| -> String {
        columns.iter().map(|&column| format!("\n  {}", layout.header.cell(column))).collect()
    };
    let all = match layout.mark_columns() {
        none if none.is_empty() && layout.system == System::Moodle => {
            (1..layout.header.cells.len()).collect()
        }
        some => some,
    };
    match found[..] {
        [column] => Ok(column),
        [] if all.is_empty() => Err(format!(
            "no column takes marks; make the assignment in {:?}, then export its points",
            layout.system
        )),
        [] => Err(format!("name the column for the marks with --column, one of:{}", titles(all))),
        _ => Err(format!("several columns fit; name one with --column:{}", titles(found))),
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

fn common_decimal_sign(rows: &[Row], delimiter: u8) -> Option<char> {
    let mut signs = rows.iter().flat_map(|row| &row.cells).filter_map(|cell| decimal_sign(cell));
    match signs.next() {
        Some(first) => signs.all(|sign| sign == first).then_some(first),
        None => (delimiter == b',').then_some('.'),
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
        None if is_number(cell) && decimal.is_none() => {
            Err(format!("the maximum {cell} can be read in two ways; add --decimal point or comma"))
        }
        _ => Err(format!("marks cannot be scaled to a maximum of {cell}; set one above 0")),
    }
}
