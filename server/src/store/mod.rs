//! The database. A write is on disk when it returns, and no reader waits for a writer.

pub mod ladders;
pub mod people;
pub mod submissions;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result};
use ares_wid::Problem;
use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Connection, OptionalExtension, Params, Row, ToSql, TransactionBehavior};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::class::Class;
use crate::{locked, now, system};

/// Each takes a database from the version of its position to the next. Never edit a released one.
const MIGRATIONS: [&str; 1] = [include_str!("1.sql")];
/// How long a write waits for another process, such as one that makes a link for staff.
const PATIENCE: Duration = Duration::from_secs(10);

pub struct Store {
    file: PathBuf,
    writer: Mutex<Connection>,
    readers: Mutex<Vec<Connection>>,
    writes: AtomicU64,
    /// With the number of writes that it has.
    class: Mutex<Option<(u64, Arc<Class>)>>,
}

impl Store {
    /// Makes the database, or brings it up to this release's version.
    pub fn open(file: &Path) -> Result<Self> {
        let open = || {
            if !file.exists() {
                // SQLite gives its other files the mode of this one.
                File::create_new(file)?;
                fs::set_permissions(file, ares_files::system::private_file())?;
                file.ancestors().skip(1).take(2).try_for_each(system::sync_folder)?;
            }
            let mut writer = connect(file)?;
            migrate(&mut writer, file, &MIGRATIONS)?;
            writer.pragma_update(None, "journal_mode", "WAL")?;
            anyhow::Ok(writer)
        };
        Ok(Self {
            writer: open().with_context(|| format!("cannot open {}", file.display()))?.into(),
            file: file.to_owned(),
            readers: Mutex::default(),
            writes: AtomicU64::new(0),
            class: Mutex::default(),
        })
    }

    /// All or nothing. Meanwhile, [`Store::class`] gives the class as it was just before.
    pub fn write<T, E: From<rusqlite::Error>>(
        &self,
        change: impl FnOnce(&Connection) -> Result<T, E>,
    ) -> Result<T, E> {
        let mut writer = locked(&self.writer);
        let transaction = writer.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let result = change(&transaction)?;
        let committed = transaction.commit();
        self.writes.fetch_add(1, Ordering::SeqCst);
        committed?;
        Ok(result)
    }

    /// Sees the database at one moment.
    pub fn read<T>(&self, look: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let idle = locked(&self.readers).pop();
        let mut reader = idle.map_or_else(|| connect(&self.file), Ok)?;
        let result = look(&*reader.transaction()?);
        locked(&self.readers).push(reader);
        result
    }

    pub fn class(&self) -> Result<Arc<Class>> {
        let needed = self.writes.load(Ordering::SeqCst);
        let mut kept = locked(&self.class);
        if let Some((_, class)) = kept.as_ref().filter(|(writes, _)| *writes >= needed) {
            return Ok(class.clone());
        }
        let writes = self.writes.load(Ordering::SeqCst);
        let class = Arc::new(self.read(Class::load)?);
        *kept = Some((writes, class.clone()));
        Ok(class)
    }

    /// Copies the database at one moment into an empty file, and returns that copy.
    pub fn copy_to(&self, file: &Path) -> Result<Connection> {
        let file = file.to_str().context("the name of the file is not UTF-8")?;
        connect(&self.file)?.execute("VACUUM INTO ?", [file])?;
        connect(Path::new(file))
    }
}

fn connect(file: &Path) -> Result<Connection> {
    let connection = Connection::open(file)?;
    connection.busy_timeout(PATIENCE)?;
    connection.execute_batch("PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON")?;
    Ok(connection)
}

fn migrate(connection: &mut Connection, file: &Path, migrations: &[&str]) -> Result<()> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let found: i64 = transaction.pragma_query_value(None, "user_version", |row| row.get(0))?;
    if found != 0 {
        Problem::check_version("server database", found, migrations.len() as i64)
            .map_err(|cause| Problem::new(file.display(), cause))?;
    }
    for (migration, version) in migrations.iter().zip(1_i64..).skip(found as usize) {
        transaction.execute_batch(migration)?;
        transaction.pragma_update(None, "user_version", version)?;
    }
    Ok(transaction.commit()?)
}

/// A column that holds JSON.
pub struct Json<T>(pub T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self, column: Assign<'_>) -> rusqlite::Result<()> {
        let failure =
            |error: serde_json::Error| rusqlite::Error::ToSqlConversionFailure(error.into());
        serde_json::to_string(&self.0).map_err(failure)?.to_sql(column)
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?).map(Self).map_err(|it| FromSqlError::Other(it.into()))
    }
}

pub fn rows<T>(
    db: &Connection,
    query: &str,
    params: impl Params,
    read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
) -> Result<Vec<T>> {
    Ok(db.prepare(query)?.query_map(params, read)?.collect::<Result<_, _>>()?)
}

/// The first column of the first row, if there is a row.
pub fn cell<T: FromSql>(db: &Connection, query: &str, params: impl Params) -> Result<Option<T>> {
    Ok(db.query_row(query, params, |row| row.get(0)).optional()?)
}

/// A value of which the database has one.
pub trait Setting: Default + Serialize + DeserializeOwned {
    const NAME: &str;

    fn load(db: &Connection) -> Result<Self> {
        let stored = cell(db, "SELECT value FROM setting WHERE name = ?", [Self::NAME])?;
        Ok(stored.map_or_else(Self::default, |Json(value)| value))
    }

    fn save(&self, db: &Connection) -> Result<()> {
        db.execute("INSERT OR REPLACE INTO setting VALUES (?, ?)", (Self::NAME, Json(self)))?;
        Ok(())
    }

    fn change(db: &Connection, change: impl FnOnce(&mut Self)) -> Result<()> {
        let mut value = Self::load(db)?;
        change(&mut value);
        value.save(db)
    }
}

/// Adds to the record of what was done.
pub fn record(db: &Connection, who: &str, what: &str) -> Result<()> {
    db.execute("INSERT INTO event (time, who, what) VALUES (?, ?, ?)", (now(), who, what))?;
    Ok(())
}

/// The time, the person and the deed of each, the newest first.
pub fn events(db: &Connection) -> Result<Vec<(i64, String, String)>> {
    rows(db, "SELECT time, who, what FROM event ORDER BY id DESC", [], |row| row.try_into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn migrations_run_once_and_all_or_not_at_all() {
        let (mut db, file) = (Connection::open_in_memory().unwrap(), Path::new("class.sqlite"));
        let first = "CREATE TABLE note (text); INSERT INTO note VALUES ('kept')";
        let second = "ALTER TABLE note ADD stars DEFAULT 3";
        migrate(&mut db, file, &[first]).unwrap();
        assert!(migrate(&mut db, file, &[first, second, "nonsense"]).is_err());
        migrate(&mut db, file, &[first, second]).unwrap();
        let notes = rows(&db, "SELECT * FROM note", [], |row| <(String, i64)>::try_from(row));
        assert_eq!(notes.unwrap(), [("kept".to_owned(), 3)]);
        assert!(migrate(&mut db, file, &[first]).unwrap_err().is::<Problem>());
    }
}
