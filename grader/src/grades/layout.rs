//! What Canvas, Moodle and Brightspace each put where in an exported sheet.

use serde::Serialize;

use super::people::{Person, folded};
use super::table::Row;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum System {
    Canvas,
    Moodle,
    Brightspace,
}

const STUDENT_NUMBERS: [&str; 4] = ["SIS User ID", "Integration ID", "ID number", "OrgDefinedId"];
const LOGINS: [&str; 4] = ["SIS Login ID", "Username", "Email address", "Email"];
const POINTS_GRADE: &str = "points grade";

pub struct Layout<'a> {
    pub system: System,
    pub header: &'a Row,
    pub below: &'a [Row],
}

impl<'a> Layout<'a> {
    /// Finds the header, under whatever title lies above it.
    pub fn recognise(rows: &'a [Row]) -> Option<Self> {
        let layouts = |system| {
            (0..rows.len()).map(move |at| Self {
                system,
                header: &rows[at],
                below: &rows[at + 1..],
            })
        };
        let mut all =
            [System::Canvas, System::Brightspace, System::Moodle].into_iter().flat_map(layouts);
        all.find(Self::has_known_titles).or_else(|| {
            layouts(System::Moodle).find(|layout| layout.looks_like_translated_moodle())
        })
    }

    fn has_known_titles(&self) -> bool {
        let has = |titles: &[&str]| self.find(titles).is_some();
        match self.system {
            System::Canvas => has(&["ID"]) && has(&["Student", "SIS User ID", "SIS Login ID"]),
            System::Moodle => has(&["Identifier"]) && has(&["Grade"]),
            System::Brightspace => {
                has(&["OrgDefinedId", "Username"])
                    && (has(&["End-of-Line Indicator"]) || !self.mark_columns().is_empty())
            }
        }
    }

    /// Moodle translates its titles, but not the order of its columns.
    fn looks_like_translated_moodle(&self) -> bool {
        let starts_with_participant = |row: &Row| participant(row.cell(0)).is_some();
        self.header.cells.iter().filter(|title| !title.is_empty()).count() >= 4
            && !starts_with_participant(self.header)
            && self.below.first().is_some_and(starts_with_participant)
    }

    fn find(&self, titles: &[&str]) -> Option<usize> {
        let titles: Vec<_> = titles.iter().map(|title| folded(title)).collect();
        self.header.cells.iter().position(|cell| titles.contains(&folded(cell)))
    }

    /// A title that says who a row is must not be there twice.
    pub fn repeated_title(&self) -> Option<&'static str> {
        let count =
            |title| self.header.cells.iter().filter(|it| folded(it) == folded(title)).count();
        let titles = ["ID", "Identifier"].into_iter().chain(STUDENT_NUMBERS).chain(LOGINS);
        titles.into_iter().find(|title| count(title) > 1)
    }

    /// The columns that could take the marks.
    pub fn mark_columns(&self) -> Vec<usize> {
        let titled = |fits: &dyn Fn(&str) -> bool| -> Vec<usize> {
            (0..self.header.cells.len()).filter(|&at| fits(self.header.cell(at))).collect()
        };
        match self.system {
            System::Canvas => titled(&|title| canvas_assignment(title).is_some()),
            System::Brightspace => titled(&|title| brightspace_item(title).is_some()),
            System::Moodle if self.has_known_titles() => titled(&|title| folded(title) == "grade"),
            System::Moodle => {
                let holds_marks = |at| {
                    self.participants()
                        .all(|row| row.cell(at).is_empty() || is_number(row.cell(at)))
                };
                (1..self.header.cells.len())
                    .filter(|&at| holds_marks(at) && self.same_number_throughout(at + 1).is_some())
                    .collect()
            }
        }
    }

    /// By its whole title, or failing that by the assignment's name or id.
    pub fn columns_named(&self, wanted: &str) -> Vec<usize> {
        let is_wanted = |title: &str| title.trim().to_lowercase() == wanted.trim().to_lowercase();
        let among = match self.system {
            System::Moodle if !self.has_known_titles() => (1..self.header.cells.len()).collect(),
            _ => self.mark_columns(),
        };
        let fits = |&at: &usize| {
            let title = self.header.cell(at);
            is_wanted(title)
                || canvas_assignment(title)
                    .is_some_and(|(name, id)| is_wanted(name) || is_wanted(id))
                || brightspace_item(title).is_some_and(is_wanted)
        };
        among.into_iter().filter(fits).collect()
    }

    /// The column's maximum as it is written, and the row that states it.
    pub fn maximum(&self, column: usize) -> Option<(&'a Row, &'a str)> {
        let stated = match self.system {
            System::Canvas => {
                let is_points =
                    |row: &&Row| row.cells.iter().any(|it| folded(it) == "pointspossible");
                let mut preamble =
                    self.below.iter().take_while(|row| self.person(row, column).is_none());
                let row = self.below.iter().find(is_points);
                let row = row.or_else(|| preamble.find(|row| is_number(row.cell(column))))?;
                (row, row.cell(column))
            }
            System::Moodle => match self.find(&["Maximum grade"]) {
                Some(at) => self
                    .participants()
                    .map(|row| (row, row.cell(at)))
                    .find(|it| !it.1.is_empty())?,
                None => self.same_number_throughout(column + 1)?,
            },
            System::Brightspace => {
                let title = self.header.cell(column);
                let mut labels = title.match_indices(':').map(|(at, _)| title.split_at(at + 1));
                let (_, rest) = labels.find(|(label, _)| folded(label).ends_with("maxpoints"))?;
                (self.header, rest.trim_start().split([' ', '>']).next()?)
            }
        };
        Some(stated).filter(|(_, maximum)| !maximum.is_empty())
    }

    /// Moodle repeats the maximum in every row.
    pub fn row_with_another_maximum(&self, stated: &str) -> Option<&'a Row> {
        let column = self.find(&["Maximum grade"])?;
        self.participants().find(|row| !["", stated].contains(&row.cell(column)))
    }

    pub fn grades_by_scale(&self) -> bool {
        self.system == System::Moodle && self.find(&["Scale"]).is_some()
    }

    fn participants(&self) -> impl Iterator<Item = &'a Row> {
        let column = self.find(&["Identifier"]).unwrap_or(0);
        self.below.iter().filter(move |row| participant(row.cell(column)).is_some())
    }

    fn same_number_throughout(&self, column: usize) -> Option<(&'a Row, &'a str)> {
        let first = self.participants().next()?;
        let number = first.cell(column);
        let same = self.participants().all(|row| row.cell(column) == number);
        (same && is_number(number)).then_some((first, number))
    }

    /// `None` for a row that is about nobody, such as Canvas's points possible.
    pub fn person(&self, row: &Row, mark_column: usize) -> Option<Person> {
        let cell = |titles: &[&str]| self.find(titles).map_or("", |column| row.cell(column));
        let cells = |titles: &[&str]| -> Vec<String> {
            let values = titles.iter().map(|title| cell(&[title]).trim_start_matches('#'));
            values.filter(|value| !value.is_empty()).map(unformatted).collect()
        };
        if row.cells == self.header.cells {
            return None;
        }
        let name = match cell(&["Student", "Full name"]) {
            "" => cells(&["Last Name", "First Name"]).join(", "),
            name => name.to_owned(),
        };
        let mut person = Person {
            name,
            keys: [cells(&LOGINS), cells(&STUDENT_NUMBERS)].concat(),
            groups: Vec::from_iter(Some(cell(&["Group"]).to_owned()).filter(|it| !it.is_empty())),
            line: Some(row.line),
            id: None,
        };
        match self.system {
            System::Canvas => person.id = cells(&["ID"]).pop(),
            System::Brightspace => {}
            System::Moodle if self.has_known_titles() => {
                person.id = participant(cell(&["Identifier"])).map(str::to_owned);
            }
            System::Moodle => {
                person.id = Some(participant(row.cell(0))?.to_owned());
                person.name = row.cell(1).to_owned();
                let details = (2..mark_column).map(|at| row.cell(at)).filter(|it| !it.is_empty());
                person.keys = details.clone().map(unformatted).collect();
                person.groups = details.map(str::to_owned).collect();
            }
        }
        (person.id.is_some() || !person.keys.is_empty()).then_some(person)
    }
}

pub fn is_number(cell: &str) -> bool {
    cell.contains(|c: char| c.is_ascii_digit())
        && cell.chars().all(|c| c.is_ascii_digit() || matches!(c, '.' | ','))
}

/// A spreadsheet may have saved the id 30004 as `30004.0` or `30,004`.
pub fn unformatted(id: &str) -> String {
    let whole = id.strip_suffix(".0").or(id.strip_suffix(",0")).unwrap_or(id);
    let groups: Vec<_> =
        whole.split(|c: char| matches!(c, ',' | '.' | '\'') || c.is_whitespace()).collect();
    let digits = groups.concat();
    let is_grouped = groups[1..].iter().all(|group| group.len() == 3);
    if is_grouped && digits.parse::<u64>().is_ok() { digits } else { id.to_owned() }
}

/// The number of `Participant 17`, in any language.
fn participant(cell: &str) -> Option<&str> {
    let (word, number) = cell.split_at(cell.find(|c: char| c.is_ascii_digit())?);
    let fits = word.starts_with(char::is_alphabetic) && number.bytes().all(|b| b.is_ascii_digit());
    fits.then_some(number)
}

/// The parts of `Title (1234)`.
fn canvas_assignment(title: &str) -> Option<(&str, &str)> {
    title.strip_suffix(')')?.rsplit_once('(').filter(|(_, id)| id.parse::<u64>().is_ok())
}

/// The item of `Item Points Grade <Numeric MaxPoints:20>`.
fn brightspace_item(title: &str) -> Option<&str> {
    let at = title.to_ascii_lowercase().rfind(POINTS_GRADE)?;
    let rest = title[at + POINTS_GRADE.len()..].trim_start();
    (rest.is_empty() || rest.starts_with('<')).then_some(&title[..at])
}
