//! Reads a CSV file of who is in which team: a plain one, or Canvas's export of a group set.

use std::path::Path;

use ares_wid::Problem;

use super::people::Person;
use super::spelling::{folded, unformatted};
use super::table::{self, DELIMITERS, Row, Table};

const TEAM: [&str; 4] = ["team", "team name", "group_name", "group"];
const NAME: [&str; 4] = ["name", "full name", "student", "student name"];
const LAST_NAME: [&str; 2] = ["last name", "surname"];
const FIRST_NAME: [&str; 2] = ["first name", "given name"];
/// Canvas's `user_id` is the student number.
const KEYS: [&str; 8] = [
    "email",
    "email address",
    "login_id",
    "login",
    "username",
    "user_id",
    "student id",
    "student number",
];

pub struct RosterFile {
    file: String,
    pub entries: Vec<Entry>,
}

pub struct Entry {
    /// Their `id` is Canvas's.
    pub person: Person,
    /// Empty for one who is in no team.
    pub team: String,
    /// Canvas's id for the group, since two may have one name.
    pub team_id: String,
    pub line: usize,
}

impl RosterFile {
    pub fn read(path: &Path) -> Result<Self, Problem> {
        let bytes = table::read(path, "a roster")?;
        let mut roster = Self { file: path.display().to_string(), entries: Vec::new() };
        let with_header = |table: Table| {
            let mut rows = table.rows.iter().enumerate();
            let (at, columns) = rows.find_map(|(at, row)| Some((at, Columns::of(row)?)))?;
            Some((table, at, columns))
        };
        let tables = DELIMITERS.into_iter().filter_map(|delimiter| Table::parse(&bytes, delimiter));
        let Some((table, at, columns)) = tables.filter_map(with_header).next() else {
            let cause = "a roster needs a header with `team`, and `name` or `email`; Canvas's \
                         export of a group set will do too";
            return Err(Problem::new(&roster.file, cause));
        };
        let header = &table.rows[at];
        if let [first, second, ..] = columns.teams[..] {
            let (first, second) = (header.cell(first), header.cell(second));
            let cause = format!("both {first:?} and {second:?} could name the team; rename one");
            return Err(roster.problem(header.line, cause));
        }
        // A table that was copied from a chat or a wiki ends in a code fence.
        let is_entry = |row: &&Row| row.cells != header.cells && !row.cell(0).starts_with("```");
        for row in table.rows[at + 1..].iter().filter(is_entry) {
            let entry = columns.entry(row);
            check(&table, header, row, &entry).map_err(|cause| roster.problem(row.line, cause))?;
            roster.entries.extend(Some(entry).filter(|entry| !entry.is_nobody()));
        }
        Ok(roster)
    }

    pub fn problem(&self, line: usize, cause: impl std::fmt::Display) -> Problem {
        Problem::new(&self.file, cause).on_line(line)
    }
}

impl Entry {
    fn is_nobody(&self) -> bool {
        self.person.label().is_empty()
    }
}

/// A row whose cells have slipped would put someone into the wrong team.
fn check(table: &Table, header: &Row, row: &Row, entry: &Entry) -> Result<(), &'static str> {
    let is_broken = |cell: &String| cell.contains(['\n', '\r']);
    if table.places(row).is_none() || is_broken(&entry.person.name) || is_broken(&entry.team) {
        Err("a quotation mark is not closed on this line, or a name runs over it")
    } else if row.cells.iter().skip(header.cells.len()).any(|cell| !cell.is_empty()) {
        Err("this row has more cells than the header; put a name with a comma in quotation marks")
    } else {
        Ok(())
    }
}

struct Columns {
    teams: Vec<usize>,
    team_id: Option<usize>,
    names: Vec<usize>,
    id: Option<usize>,
    keys: Vec<usize>,
}

impl Columns {
    fn of(header: &Row) -> Option<Self> {
        let titles = Vec::from_iter(header.cells.iter().map(|title| folded(title)));
        let all = |wanted: &[&str]| {
            let wanted = Vec::from_iter(wanted.iter().map(|title| folded(title)));
            Vec::from_iter((0..titles.len()).filter(|&at| wanted.contains(&titles[at])))
        };
        // A `group` beside a `team` is something else, such as a lab group.
        let teams = TEAM.iter().map(|title| all(&[title])).find(|found| !found.is_empty())?;
        let id = all(&["canvas_user_id"]).pop();
        let names = match (all(&NAME).first(), id) {
            (Some(&name), _) => vec![name],
            // Canvas translates this title, and puts it just before the id.
            (None, Some(1)) if teams != [0] => vec![0],
            (None, _) => [all(&LAST_NAME), all(&FIRST_NAME)].concat(),
        };
        let (keys, team_id) = (all(&KEYS), all(&["canvas_group_id"]).pop());
        let names_people = id.is_some() || !names.is_empty() || !keys.is_empty();
        names_people.then_some(Self { teams, team_id, names, id, keys })
    }

    fn entry(&self, row: &Row) -> Entry {
        let cells = |columns: &[usize]| {
            Vec::from_iter(columns.iter().map(|&at| row.cell(at)).filter(|cell| !cell.is_empty()))
        };
        let plain = |columns: &[usize]| Vec::from_iter(cells(columns).into_iter().map(unformatted));
        let person = Person {
            name: cells(&self.names).join(", "),
            id: plain(self.id.as_slice()).pop(),
            keys: plain(&self.keys),
            ..Person::default()
        };
        let team_id = plain(self.team_id.as_slice()).concat();
        Entry { person, team: row.cell(self.teams[0]).to_owned(), team_id, line: row.line }
    }
}
