//! The deadline, extensions, the allowance and the ladder's worlds.

use ares_grader::grades::{read_deadline, zone};
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use minijinja::{Value, context};
use serde::Deserialize;

use super::change;
use crate::calendar::to_the_minute;
use crate::class::Term;
use crate::queue;
use crate::store::{self, Setting, ladders};
use crate::web::call::Call;
use crate::web::limits::UPLOADS_A_DAY;
use crate::web::reply::{self, Refusal, Reply};
use crate::web::views;

const PAGE: &str = "/staff/term";

pub fn page(call: &Call<'_>) -> Reply {
    let Call { app, class, calendar, course, .. } = call;
    let events = app.store.read(store::events)?.into_iter();
    let extended = class.active_teams().filter_map(|team| {
        let due = calendar.due_for(team).filter(|&own| Some(own) > calendar.due)?;
        Some(context! { id => team.id, name => team.name, due => to_the_minute(due) })
    });
    call.page("term.html", context! {
        due => calendar.due.map(to_the_minute),
        has_zone => class.term.zone.is_some() || calendar.late.zone.is_some(),
        penalty => calendar.late.penalty,
        grace_minutes => calendar.late.grace_minutes,
        extended => extended.collect::<Value>(),
        allowance => class.term.allowance,
        most_allowance => UPLOADS_A_DAY,
        outline => class.ladder.outline,
        begun => views::exact(calendar, class.ladder.begun),
        has_own_worlds => course.course.root.join(ares_grader::course::LADDER).is_dir(),
        events => events.map(|(time, who, what)| context! { time => views::exact(calendar, time), who, what }).collect::<Value>(),
    })
}

fn not_understood(cause: String) -> Refusal {
    Refusal::invalid(format!("Nothing was changed: {cause}."))
}

/// `None` for an empty field.
fn time_in(text: &str, zone: &TimeZone) -> Reply<Option<DateTime>> {
    let text = Some(text.trim()).filter(|text| !text.is_empty());
    text.map(|text| read_deadline(text, zone)).transpose().map_err(not_understood)
}

pub fn set_deadline(call: &Call<'_>) -> Reply {
    #[derive(Deserialize)]
    struct Form {
        due: String,
        zone: String,
    }
    let form: Form = call.form()?;
    let zone = zone(&form.zone).map_err(not_understood)?;
    let (due, zone) = (time_in(&form.due, &zone)?, zone.iana_name().unwrap_or("UTC"));
    let what = match due {
        Some(due) => format!("set the deadline to {} ({zone})", to_the_minute(due)),
        None => "took the deadline off".to_owned(),
    };
    let (due, zone) = (due.map(|due| due.to_string()), Some(zone.to_owned()));
    change(call, &what, |db| Ok(Term::change(db, |term| (term.due, term.zone) = (due, zone))?))?;
    reply::see(PAGE)
}

pub fn set_extension(call: &Call<'_>) -> Reply {
    #[derive(Deserialize)]
    struct Form {
        until: String,
    }
    let (team, until) = (call.team()?, time_in(&call.form::<Form>()?.until, &call.calendar.zone)?);
    let what = match (until, call.calendar.due) {
        (None, _) => format!("took the extension of {} off", team.name),
        (Some(until), Some(due)) if until > due => {
            format!("gave {} until {}", team.name, to_the_minute(until))
        }
        (Some(_), Some(_)) => {
            return Err(not_understood("an extension must end after the deadline".into()));
        }
        (Some(_), None) => return Err(not_understood("set the class's deadline first".into())),
    };
    let row = (until.map(|until| until.to_string()), team.id);
    change(call, &what, |db| Ok(db.execute("UPDATE team SET extension = ? WHERE id = ?", row)?))?;
    reply::see(&format!("/staff/teams/{}", team.id))
}

pub fn set_allowance(call: &Call<'_>) -> Reply {
    #[derive(Deserialize)]
    struct Form {
        allowance: u32,
    }
    let Form { allowance } = call.form()?;
    if !(1..=UPLOADS_A_DAY).contains(&(allowance as usize)) {
        return Err(not_understood(format!("the allowance must be from 1 to {UPLOADS_A_DAY}")));
    }
    let what = format!("set the daily allowance to {allowance}");
    change(call, &what, |db| Ok(Term::change(db, |term| term.allowance = allowance)?))?;
    reply::see(PAGE)
}

pub fn draw_ladder(call: &Call<'_>) -> Reply {
    queue::own_worlds(&call.course).map_err(|mistake| not_understood(format!("{mistake:#}")))?;
    change(call, "drew a fresh ladder", |db| Ok(ladders::begin_fresh(db, &call.course.terms)?))?;
    call.app.queue.retry_now();
    reply::see(PAGE)
}
