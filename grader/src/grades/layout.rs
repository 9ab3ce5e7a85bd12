//! What each course system puts where in an exported sheet.

use std::collections::HashSet;

use super::cells::{BlackboardItem, brightspace_item, canvas_assignment, participant};
use super::people::Person;
use super::spelling::{folded, is_number, unformatted};
use super::table::Row;
use crate::submission::System;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Canvas,
    Moodle,
    /// Moodle translates its titles, but not the order of its columns.
    TranslatedMoodle,
    Brightspace,
    Blackboard,
}

const STUDENT_NUMBERS: [&str; 5] =
    ["SIS User ID", "Integration ID", "ID number", "OrgDefinedId", "Student ID"];
const LOGINS: [&str; 4] = ["SIS Login ID", "Username", "Email address", "Email"];
/// Moodle's title for the status, in the languages that are seen most.
const STATUS: [&str; 8] =
    ["Status", "Statut", "Estado", "Stato", "Estat", "Stav", "Tila", "Статус"];
/// The ways in which Blackboard may show a column, other than as points.
const NOT_POINTS: [&str; 4] = ["Percentage", "Letter", "Text", "Complete/Incomplete"];
/// The columns of last name, first name and user name, in Blackboard's sheet in any language.
const BLACKBOARD_COLUMNS: [usize; 3] = [0, 1, 2];

pub struct Layout<'a> {
    pub format: Format,
    pub header: &'a Row,
    pub below: &'a [Row],
    /// The header's cells, folded.
    titles: Vec<String>,
}

impl Format {
    pub fn system(self) -> System {
        match self {
            Self::Canvas => System::Canvas,
            Self::Moodle | Self::TranslatedMoodle => System::Moodle,
            Self::Brightspace => System::Brightspace,
            Self::Blackboard => System::Blackboard,
        }
    }
}

impl<'a> Layout<'a> {
    /// Finds the header, under whatever title lies above it.
    pub fn recognise(rows: &'a [Row]) -> Option<Self> {
        let first_of = |formats: &[Format]| {
            rows.iter().enumerate().find_map(|(at, header)| {
                let titles = header.cells.iter().map(|title| folded(title)).collect();
                let mut layout =
                    Self { format: formats[0], header, below: &rows[at + 1..], titles };
                let fits = |&format: &Format| {
                    layout.format = format;
                    layout.fits()
                };
                formats.iter().any(fits).then_some(layout)
            })
        };
        first_of(&[Format::Canvas, Format::Brightspace, Format::Moodle, Format::Blackboard])
            .or_else(|| first_of(&[Format::TranslatedMoodle]))
    }

    fn fits(&self) -> bool {
        let has = |titles: &[&str]| self.find(titles).is_some();
        match self.format {
            Format::Canvas => has(&["ID"]) && has(&["Student", "SIS User ID", "SIS Login ID"]),
            Format::Moodle => has(&["Identifier"]) && has(&["Grade"]),
            Format::TranslatedMoodle => {
                let starts_with_participant = |row: &Row| participant(row.cell(0)).is_some();
                self.header.cells.iter().filter(|title| !title.is_empty()).count() >= 4
                    && !starts_with_participant(self.header)
                    && self.below.first().is_some_and(starts_with_participant)
            }
            Format::Brightspace => {
                has(&["OrgDefinedId", "Username"])
                    && (has(&["End-of-Line Indicator"]) || !self.mark_columns().is_empty())
            }
            Format::Blackboard => {
                let is_item = |title: &String| BlackboardItem::parse(title).is_some();
                // Read with another separator than its own, the header falls apart elsewhere.
                let is_split = !self.header.cell(0).contains([',', ';', '\t']);
                match self.header.cells.iter().position(is_item) {
                    Some(at) => has(&["Username"]) || (is_split && at >= BLACKBOARD_COLUMNS.len()),
                    None => has(&["Username"]) && has(&["Last Access", "Availability"]),
                }
            }
        }
    }

    fn find(&self, titles: &[&str]) -> Option<usize> {
        let titles: Vec<_> = titles.iter().map(|title| folded(title)).collect();
        self.titles.iter().position(|title| titles.contains(title))
    }

    /// A title that says who a row is must not be there twice.
    pub fn repeated_title(&self) -> Option<&'static str> {
        let count = |title| self.titles.iter().filter(|it| **it == folded(title)).count();
        let titles = ["ID", "Identifier"].into_iter().chain(STUDENT_NUMBERS).chain(LOGINS);
        titles.into_iter().find(|title| count(title) > 1)
    }

    /// The columns that could take the marks.
    pub fn mark_columns(&self) -> Vec<usize> {
        let titled = |fits: &dyn Fn(&str) -> bool| -> Vec<usize> {
            (0..self.header.cells.len()).filter(|&at| fits(self.header.cell(at))).collect()
        };
        match self.format {
            Format::Canvas => titled(&|title| canvas_assignment(title).is_some()),
            Format::Brightspace => titled(&|title| brightspace_item(title).is_some()),
            Format::Blackboard => {
                titled(&|title| BlackboardItem::parse(title).is_some_and(|it| !it.is_total()))
            }
            Format::Moodle => titled(&|title| folded(title) == "grade"),
            Format::TranslatedMoodle => {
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
        let among = match self.format {
            Format::TranslatedMoodle => (1..self.header.cells.len()).collect(),
            _ => self.mark_columns(),
        };
        let fits = |&at: &usize| {
            let title = self.header.cell(at);
            is_wanted(title)
                || canvas_assignment(title)
                    .is_some_and(|(name, id)| is_wanted(name) || is_wanted(id))
                || brightspace_item(title).is_some_and(is_wanted)
                || BlackboardItem::parse(title)
                    .is_some_and(|it| is_wanted(it.name) || is_wanted(it.id))
        };
        among.into_iter().filter(fits).collect()
    }

    /// The column's maximum as it is written, and the row that states it.
    pub fn maximum(&self, column: usize) -> Option<(&'a Row, &'a str)> {
        let stated = match self.format {
            Format::Canvas => {
                let is_points =
                    |row: &&Row| row.cells.iter().any(|it| folded(it) == "pointspossible");
                let id = self.find(&["ID"])?;
                let mut preamble = self.below.iter().take_while(|row| row.cell(id).is_empty());
                let row = self.below.iter().find(is_points);
                let row = row.or_else(|| preamble.find(|row| is_number(row.cell(column))))?;
                (row, row.cell(column))
            }
            Format::Moodle | Format::TranslatedMoodle => match self.find(&["Maximum grade"]) {
                Some(at) => {
                    let row = self.participants().find(|row| !row.cell(at).is_empty())?;
                    (row, row.cell(at))
                }
                None => self.same_number_throughout(column + 1)?,
            },
            Format::Brightspace => {
                let title = self.header.cell(column);
                let mut labels = title.match_indices(':').map(|(at, _)| title.split_at(at + 1));
                let (_, rest) = labels.find(|(label, _)| folded(label).ends_with("maxpoints"))?;
                (self.header, rest.trim_start().split([' ', '>']).next()?)
            }
            Format::Blackboard => {
                (self.header, BlackboardItem::parse(self.header.cell(column))?.maximum)
            }
        };
        Some(stated).filter(|(_, maximum)| !maximum.is_empty())
    }

    /// Moodle repeats the maximum in every row.
    pub fn row_with_another_maximum(&self, stated: &str) -> Option<&'a Row> {
        let column = self.find(&["Maximum grade"])?;
        self.participants().find(|row| !["", stated].contains(&row.cell(column)))
    }

    /// Whether the course system would take a number in this column for something else than points.
    pub fn lacks_points(&self, column: Option<usize>) -> bool {
        let item = column.and_then(|column| BlackboardItem::parse(self.header.cell(column)));
        match self.format {
            Format::Moodle => self.find(&["Scale"]).is_some(),
            _ => item.is_some_and(|item| NOT_POINTS.contains(&item.shown_as)),
        }
    }

    /// Blackboard writes numbers as its language does, whatever separates the cells.
    pub fn is_english_blackboard(&self) -> bool {
        self.format == Format::Blackboard && self.find(&["Username"]).is_some()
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

    /// Reads a row. It gives `None` for one that is about nobody, such as Canvas's points possible.
    pub fn people(&self, mark_column: usize) -> impl Fn(&Row) -> Option<Person> {
        let columns =
            |titles: &[&str]| Vec::from_iter(titles.iter().filter_map(|it| self.find(&[it])));
        let whole_name = self.find(&["Student", "Full name"]);
        let mut names =
            whole_name.map_or_else(|| columns(&["Last Name", "First Name"]), |at| vec![at]);
        let mut keys = [columns(&LOGINS), columns(&STUDENT_NUMBERS)].concat();
        let (mut groups, mut login, mut id) = (columns(&["Group"]), None, None);
        match self.format {
            Format::Canvas => id = self.find(&["ID"]),
            Format::Moodle => id = self.find(&["Identifier"]),
            Format::TranslatedMoodle => {
                id = Some(0);
                names = Vec::from_iter(self.shows_names(mark_column).then_some(1));
                groups = Vec::from_iter(2..mark_column);
                keys = if names.is_empty() { Vec::new() } else { groups.clone() };
            }
            Format::Brightspace => {}
            Format::Blackboard if self.is_english_blackboard() => login = self.find(&["Username"]),
            Format::Blackboard => {
                let [last, first, user] = BLACKBOARD_COLUMNS;
                let is_number = |at: &usize| BlackboardItem::parse(self.header.cell(*at)).is_none();
                (names, login) = (vec![last, first], Some(user));
                keys = [user].into_iter().chain(Some(user + 1).filter(is_number)).collect();
            }
        }
        let time = columns(&["Last modified (submission)"]);
        move |row| {
            let cells = |columns: &[usize]| {
                let cells = columns.iter().map(|&at| row.cell(at)).filter(|it| !it.is_empty());
                Vec::from_iter(cells.map(str::to_owned))
            };
            let plain = |columns: &[usize]| {
                let values = columns.iter().map(|&at| row.cell(at).trim_start_matches('#'));
                Vec::from_iter(values.filter(|value| !value.is_empty()).map(unformatted))
            };
            let mut person = Person {
                name: cells(&names).join(", "),
                id: plain(id.as_slice()).pop(),
                alias: String::new(),
                login: plain(login.as_slice()).pop(),
                keys: plain(&keys),
                groups: cells(&groups),
                handed_in: cells(&time).pop().filter(|cell| cell != "-"),
                line: Some(row.line),
            };
            if self.format.system() == System::Moodle {
                as_participant(&mut person);
            }
            let is_known = person.id.is_some()
                || (!person.keys.is_empty() && self.format != Format::TranslatedMoodle);
            (is_known && row.cells != self.header.cells).then_some(person)
        }
    }

    /// Under blind marking, the status may follow the identifier in place of the name.
    fn shows_names(&self, mark_column: usize) -> bool {
        let values = HashSet::<_>::from_iter(self.participants().map(|row| row.cell(1)));
        let repeats = values.len() * 2 <= self.participants().count();
        let has_email = |row: &Row| (2..mark_column).any(|at| row.cell(at).contains('@'));
        self.participants().any(has_email)
            || (mark_column > 2 && !repeats && self.find(&STATUS) != Some(1))
    }
}

/// Takes Moodle's identifier apart. A teacher who may see through blind marking gets the name as
/// `Participant 17 (Ada Lovelace)`.
fn as_participant(person: &mut Person) {
    let identifier = person.id.take().unwrap_or_default();
    let Some(id) = participant(&identifier) else { return };
    person.id = Some(id.to_owned());
    person.alias = identifier[..identifier.len() - id.len()].trim().to_owned();
    let (shown, hidden) = person.name.split_once('(').unwrap_or((&person.name, ""));
    if participant(shown.trim()) == Some(id) {
        person.name = hidden.strip_suffix(')').unwrap_or(hidden).to_owned();
    }
}
