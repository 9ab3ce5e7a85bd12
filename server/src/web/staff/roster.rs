//! The roster, and people's links.

use ares_grader::grades::{Student, as_key};
use minijinja::{Value, context};
use serde::Deserialize;

use super::change;
use crate::store::people::{self, Person};
use crate::web::call::Call;
use crate::web::reply::{self, Refusal, Reply};
use crate::{links, roster, secret};

const PAGE: &str = "/staff/roster";

pub fn page(call: &Call<'_>) -> Reply {
    let mut people = call.app.store.read(people::all)?;
    let team_of = |person: &Person| {
        person.team.and_then(|it| call.class.teams.get(&it)).map_or("", |it| &it.name)
    };
    people.sort_by_cached_key(|person| {
        (person.is_staff, team_of(person).to_lowercase(), person.name())
    });
    let row = |person: &Person| {
        let (id, is_staff, email) = (person.id, person.is_staff, person.details.email());
        context! { id, is_staff, email, name => person.name(), team => team_of(person) }
    };
    call.page(
        "roster.html",
        context! {
            people => people.iter().map(row).collect::<Value>(),
            teams => call.class.teams.values().map(|team| team.name.as_str()).collect::<Value>(),
            file => call.app.roster.display().to_string(),
            links => call.app.state.links().display().to_string(),
        },
    )
}

pub fn read_again(call: &Call<'_>) -> Reply {
    let students = roster::read(&call.app.roster);
    let students =
        students.map_err(|mistake| Refusal::invalid(format!("Nothing was changed: {mistake}.")))?;
    change(call, "read the roster file again", |db| {
        roster::apply(db, &students)?;
        Ok(links::issue(call.app, db)?)
    })?;
    reply::see(PAGE)
}

fn person(call: &Call<'_>) -> Reply<Person> {
    let id = call.number("person")?;
    call.app.store.read(|db| people::with_id(db, id))?.ok_or_else(Refusal::missing)
}

/// A roster file can hold no line break in a name.
fn one_line(text: &str) -> String {
    Vec::from_iter(text.split(char::is_control)).join(" ").trim().to_owned()
}

pub fn add(call: &Call<'_>) -> Reply {
    #[derive(Deserialize)]
    struct Form {
        name: String,
        email: String,
        team: String,
    }
    let form: Form = call.form()?;
    let [name, email, team] = [form.name, form.email, form.team].map(|text| one_line(&text));
    if name.is_empty() || email.is_empty() {
        return Err(Refusal::invalid("Give the student's name and email."));
    }
    let mut keys =
        call.class.people.iter().filter(|it| !it.is_staff).flat_map(|it| &it.details.keys);
    if keys.any(|key| as_key(key) == as_key(&email)) {
        return Err(Refusal::invalid(format!("{email} is on the roster already.")));
    }
    let student = Student { name, keys: vec![email], canvas_id: None };
    let link = change(call, &roster::placed(&student.label(), &team), |db| {
        let id = people::put(db, &student, false)?;
        people::set_link(db, id, None)?;
        roster::place(db, &[(id, &team)])?;
        Ok(links::issue(call.app, db)?.remove(&id))
    })?;
    call.page("link.html", context! { name => student.name, link, is_staff => false })
}

pub fn move_to_team(call: &Call<'_>) -> Reply {
    #[derive(Deserialize)]
    struct Form {
        team: String,
    }
    let (person, team) = (person(call)?, one_line(&call.form::<Form>()?.team));
    if person.is_staff {
        return Err(Refusal::invalid("Staff are in no team."));
    }
    change(call, &roster::placed(&person.details.label(), &team), |db| {
        roster::place(db, &[(person.id, &team)])?;
        Ok(links::issue(call.app, db)?)
    })?;
    reply::see(PAGE)
}

pub fn replace_link(call: &Call<'_>) -> Reply {
    let person = person(call)?;
    let link = change(call, &format!("revoked the link of {}", person.details.label()), |db| {
        // The link of a member of staff is shown once, and written nowhere.
        let own = person.is_staff.then(secret::fresh);
        people::set_link(db, person.id, own.as_deref())?;
        let listed = links::issue(call.app, db)?.remove(&person.id);
        Ok(own.map(|secret| links::address(&call.app.url, &secret)).or(listed))
    })?;
    call.page("link.html", context! { name => person.name(), link, is_staff => person.is_staff })
}

pub fn remove(call: &Call<'_>) -> Reply {
    let person = person(call)?;
    change(call, &format!("removed {}", person.details.label()), |db| {
        people::remove(db, person.id)?;
        Ok(links::issue(call.app, db)?)
    })?;
    reply::see(PAGE)
}
