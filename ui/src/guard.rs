//! Decides which requests are answered. The app runs programs, so only its own page may ask.

use std::sync::{Arc, Mutex, PoisonError};

use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use constant_time_eq::constant_time_eq;

const OWN_NAMES: [&str; 2] = ["127.0.0.1", "localhost"];

const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
         connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
         require-trusted-types-for 'script'",
    ),
    // The token is in the address, which a link to another site must not pass on.
    ("referrer-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("cache-control", "no-store"),
];

pub struct Guard {
    /// The first part of every path. A cookie would also go to every other port of this machine.
    token: String,
    /// Leads to the token, once.
    ticket: Mutex<Option<String>>,
}

fn secret() -> String {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).expect("the system has a random source");
    hex::encode(bytes)
}

fn is_same(secret: &str, given: &str) -> bool {
    constant_time_eq(secret.as_bytes(), given.as_bytes())
}

impl Guard {
    pub fn new() -> Self {
        Self { token: secret(), ticket: Mutex::default() }
    }

    pub fn token(&self) -> &str {
        &self.token
    }

    pub fn new_ticket(&self) -> String {
        self.ticket.lock().unwrap_or_else(PoisonError::into_inner).insert(secret()).clone()
    }

    fn takes_ticket(&self, given: &str) -> bool {
        let mut ticket = self.ticket.lock().unwrap_or_else(PoisonError::into_inner);
        ticket.take_if(|ticket| is_same(ticket, given)).is_some()
    }

    fn judge(&self, request: &Request) -> Verdict {
        let headers = request.headers();
        let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or("");
        if !is_own_host(host) {
            return Verdict::Refuse("ARES answers only at 127.0.0.1 and localhost.");
        }
        if !is_own_origin(headers, host) {
            return Verdict::Refuse("ARES answers only its own page.");
        }
        let path = request.uri().path_and_query().and_then(|it| it.as_str().strip_prefix('/'));
        let path = path.unwrap_or_default();
        let (first, rest) = path.split_at(path.find('/').unwrap_or(path.len()));
        if self.takes_ticket(first) {
            return Verdict::LeadToFront;
        }
        if !is_same(&self.token, first) {
            return Verdict::Refuse("Open the whole address that `ares ui` printed.");
        }
        rest.parse().map_or(Verdict::LeadToFront, Verdict::Answer)
    }
}

enum Verdict {
    /// With the address less its token.
    Answer(Uri),
    LeadToFront,
    Refuse(&'static str),
}

/// Another site can point its own name at this machine. The port may differ, as through `ssh -L`.
fn is_own_host(host: &str) -> bool {
    let (name, port) = host.split_once(':').unwrap_or((host, "80"));
    OWN_NAMES.contains(&name) && port.parse::<u16>().is_ok()
}

/// A browser names the origin whenever a page of another one could read or change anything.
fn is_own_origin(headers: &HeaderMap, host: &str) -> bool {
    headers.get_all(header::ORIGIN).iter().all(|origin| *origin == format!("http://{host}"))
}

pub async fn admit(State(guard): State<Arc<Guard>>, mut request: Request, next: Next) -> Response {
    let mut response = match guard.judge(&request) {
        Verdict::Answer(uri) => {
            *request.uri_mut() = uri;
            next.run(request).await
        }
        Verdict::LeadToFront => Redirect::to(&format!("/{}/", guard.token)).into_response(),
        Verdict::Refuse(why) => (StatusCode::FORBIDDEN, why).into_response(),
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judge(guard: &Guard, path: &str) -> Verdict {
        let request = Request::builder().uri(path).header("host", "localhost:1");
        guard.judge(&request.body(axum::body::Body::empty()).unwrap())
    }

    #[test]
    fn a_ticket_works_once_and_opens_no_route() {
        let guard = Guard::new();
        let path = format!("/{}/api/catalog", guard.new_ticket());
        assert!(matches!(judge(&guard, "/wrong/"), Verdict::Refuse(_)));
        assert!(matches!(judge(&guard, &path), Verdict::LeadToFront));
        assert!(matches!(judge(&guard, &path), Verdict::Refuse(_)));
    }
}
