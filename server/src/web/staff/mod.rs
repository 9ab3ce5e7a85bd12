//! The pages and actions of staff.

pub mod class;
pub mod finals;
pub mod roster;
pub mod term;

use anyhow::Context;
use rusqlite::Connection;

use super::call::Call;
use super::reply::Reply;
use crate::store;

/// Makes a change, and records `what` it was.
fn change<T>(call: &Call<'_>, what: &str, make: impl FnOnce(&Connection) -> Reply<T>) -> Reply<T> {
    let made = call.app.store.write(|db| {
        store::record(db, &call.who(), what)?;
        make(db)
    })?;
    let followed = crate::finals::follow_changes(call.app);
    followed.context("the change is made, but the results folder does not have it yet")?;
    Ok(made)
}
