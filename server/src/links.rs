//! The students' personal links, and `links.csv`, which alone holds their secrets.

use std::collections::HashMap;
use std::fs;

use anyhow::Result;
use ares_files::disk;
use ares_grader::text::cell;
use rusqlite::Connection;

use crate::store::{people, rows};
use crate::{App, secret, system};

/// A browser sends no part after `#`, so the secret reaches no log and no `Referer`.
pub fn address(url: &str, secret: &str) -> String {
    format!("{url}/login#{secret}")
}

/// Gives a link to each student who has none, and returns the new links by person. The file is
/// written before `db` commits, so no link is ever in force that the instructor cannot send.
pub fn issue(app: &App, db: &Connection) -> Result<HashMap<i64, String>> {
    let file = app.state.links();
    let old = fs::read(&file).unwrap_or_default();
    // A spreadsheet may have saved the file in any dialect of CSV.
    let text = String::from_utf8_lossy(&old);
    let secrets = text.split('#').skip(1).filter_map(|rest| rest.get(..secret::LENGTH));
    let known = HashMap::<_, _>::from_iter(secrets.map(|it| (secret::sha256(it), it)));
    let teams = rows(db, "SELECT id, name FROM team", [], |row| <(i64, String)>::try_from(row))?;
    let teams = HashMap::<_, _>::from_iter(teams);

    let (mut table, mut fresh) = (csv::Writer::from_writer(Vec::new()), HashMap::new());
    table.write_record(["name", "email", "team", "link"])?;
    for student in people::all(db)?.into_iter().filter(|person| !person.is_staff) {
        let link = match student.link.as_ref().map(|hash| known.get(hash)) {
            Some(Some(secret)) => address(&app.url, secret),
            // The instructor has sent that link, and deleted its row.
            Some(None) => continue,
            None => {
                let secret = secret::fresh();
                people::set_link(db, student.id, Some(&secret))?;
                fresh.entry(student.id).or_insert(address(&app.url, &secret)).clone()
            }
        };
        let team = student.team.and_then(|team| teams.get(&team)).map_or("", String::as_str);
        let details = &student.details;
        table.write_record([cell(&details.name), cell(details.email()), cell(team), link])?;
    }
    let new = table.into_inner()?;
    if new != old {
        disk::write_private(&file, &new)?;
        system::sync_folder(app.state.root())?;
    }
    Ok(fresh)
}
