//! From a personal link to a session. A link is never used up, so a mail scanner can do it no harm.

use axum::http::header::{COOKIE, SET_COOKIE};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Redirect};
use minijinja::context;
use serde::Deserialize;

use super::call::Call;
use super::reply::{Refusal, Reply};
use crate::store::people::{self, SESSION_SECONDS};
use crate::{App, secret};

pub const NEEDS_A_LINK: &str = "Use the personal link that your instructor sent you. If it no \
                                longer works, ask them for a new one.";

fn is_secure(app: &App) -> bool {
    app.url.starts_with("https:")
}

/// Ports of one host share their cookies, so each server has a name of its own. The prefix keeps
/// other hosts of the campus from setting it.
fn cookie_name(app: &App) -> String {
    let prefix = if is_secure(app) { "__Host-" } else { "" };
    format!("{prefix}ares-{:.8}", secret::sha256(app.state.root().as_os_str().as_encoded_bytes()))
}

pub fn session<'a>(app: &App, headers: &'a HeaderMap) -> Option<&'a str> {
    let name = cookie_name(app);
    let cookies =
        headers.get_all(COOKIE).iter().flat_map(|line| line.to_str().unwrap_or("").split(';'));
    cookies
        .filter_map(|cookie| cookie.trim().split_once('='))
        .find(|it| it.0 == name)
        .map(|it| it.1)
}

fn with_cookie(app: &App, secret: &str, seconds: i64, next: &str) -> Reply {
    let (name, secure) = (cookie_name(app), if is_secure(app) { "; Secure" } else { "" });
    let cookie =
        format!("{name}={secret}; Max-Age={seconds}; Path=/; HttpOnly; SameSite=Lax{secure}");
    Ok(([(SET_COOKIE, cookie)], Redirect::to(next)).into_response())
}

pub fn page(call: &Call<'_>) -> Reply {
    call.page(
        "login.html",
        context! { text => "Open the personal link that your instructor sent you." },
    )
}

#[derive(Deserialize)]
struct Form {
    /// The whole link, or only its secret.
    link: String,
    #[serde(default)]
    switch: bool,
}

pub fn log_in(call: &Call<'_>) -> Reply {
    let Form { link, switch } = call.form()?;
    let secret = link.trim().rsplit('#').next().unwrap_or_default();
    let Some(person) = call.app.store.read(|db| people::with_link(db, secret))? else {
        let text = "This link does not work. Copy all of it, or ask your instructor for a new one.";
        return Err(Refusal::new(StatusCode::UNAUTHORIZED, text));
    };
    // Another student could send their own link, so that its reader hands in to the wrong team.
    if !switch && call.user.as_ref().is_some_and(|user| user.id != person.id) {
        return call.page("switch.html", context! { other => person.name(), secret });
    }
    let session = call.app.store.write(|db| {
        session(call.app, &call.head.headers).map(|old| people::log_out(db, old)).transpose()?;
        people::log_in(db, person.id)
    })?;
    with_cookie(call.app, &session, SESSION_SECONDS, "/")
}

pub fn log_out(call: &Call<'_>) -> Reply {
    if let Some(session) = session(call.app, &call.head.headers) {
        call.app.store.write(|db| people::log_out(db, session))?;
    }
    with_cookie(call.app, "", 0, "/login")
}
