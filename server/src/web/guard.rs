//! Decides whom a request is from, and whether its route's handler gets it.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use ares_grader::grades::as_key;
use axum::Router;
use axum::extract::{FromRequestParts, Path, Request};
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode, header};
use axum::middleware::map_response;
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodFilter, on};
use minijinja::context;
use tokio::sync::Semaphore;
use tokio::task::spawn_blocking;

use super::call::Call;
use super::limits::{FORM_BYTES, InHand, UPLOAD_BYTES};
use super::pages::Pages;
use super::reply::{self, Refusal, Reply};
use super::routes::{Access, Lane, ROUTES, Route};
use super::{login, uploads};
use crate::store::people::{self, Person};
use crate::{App, now, secret};

/// The header in which a proxy shows its secret.
const PROOF: &str = "x-ares-proxy";
/// Handlers at once in each lane but the quick one, so that threads are always left for pages.
const LANE_WIDTH: usize = 2;

const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
         connect-src 'self'; frame-src 'self'; base-uri 'none'; form-action 'self'; \
         frame-ancestors 'none'; require-trusted-types-for 'script'",
    ),
    ("referrer-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("cache-control", "no-store"),
];

/// Any user of this machine can send a header to loopback, so the proxy also sends a secret.
pub struct Proxy {
    user_header: HeaderName,
    secret_hash: String,
}

impl Proxy {
    pub fn new(user_header: HeaderName, secret: &str) -> Self {
        Self { user_header, secret_hash: secret::sha256(secret) }
    }

    fn user<'a>(&self, headers: &'a HeaderMap) -> Option<&'a str> {
        let is_proven =
            secret::sha256(only(headers, &HeaderName::from_static(PROOF))?) == self.secret_hash;
        only(headers, &self.user_header).filter(|user| is_proven && !user.is_empty())
    }
}

/// `None` too if the header is there twice, as when a proxy adds its own to a visitor's.
fn only<'a>(headers: &'a HeaderMap, name: &HeaderName) -> Option<&'a str> {
    let [value] = Vec::from_iter(headers.get_all(name))[..] else { return None };
    std::str::from_utf8(value.as_bytes()).ok()
}

struct Guard {
    app: Arc<App>,
    pages: Pages,
    proxy: Option<Proxy>,
    in_hand: InHand,
    uploads: Arc<Semaphore>,
    forms: Arc<Semaphore>,
    slow: Arc<Semaphore>,
}

pub fn router(app: Arc<App>, proxy: Option<Proxy>) -> Result<Router> {
    let [uploads, forms, slow] = [(); 3].map(|()| Arc::new(Semaphore::new(LANE_WIDTH)));
    let guard = Arc::new(Guard {
        app,
        pages: Pages::new()?,
        proxy,
        in_hand: InHand::default(),
        uploads,
        forms,
        slow,
    });
    let mut router = Router::new();
    for route in ROUTES {
        let (guard, method) = (guard.clone(), MethodFilter::try_from(route.method.clone())?);
        router = router.route(route.path, on(method, move |request| guard.answer(route, request)));
    }
    let missing = async move |head: Parts| guard.refuse(&head, None, Refusal::missing());
    Ok(router.fallback(missing).layer(map_response(async |mut response: Response| {
        for (name, value) in HEADERS {
            response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
        }
        response
    })))
}

impl Guard {
    async fn answer(self: Arc<Self>, route: &'static Route, request: Request) -> Response {
        let (mut head, body) = request.into_parts();
        let path = Path::from_request_parts(&mut head, &()).await;
        let path: HashMap<String, String> = path.map(|Path(path)| path).unwrap_or_default();
        let (head, mut known) = (Arc::new(head), None);
        let reply = async {
            self.check_origin(route, &head)?;
            let (guard, own_head) = (self.clone(), head.clone());
            let user = spawn_blocking(move || guard.identify(&own_head.headers)).await??;
            known.clone_from(&user);
            check_access(route, user.as_ref())?;
            let mut share = self.in_hand.admit(user.as_ref().map(|it| it.id))?;
            if route.lane == Lane::Upload && route.access != Access::Staff {
                let (app, user) = (self.app.clone(), user.clone());
                spawn_blocking(move || uploads::admit_upload(&app, user.as_ref(), now(), 0))
                    .await??;
            }
            let most = if route.lane == Lane::Upload { UPLOAD_BYTES } else { FORM_BYTES };
            // The time of an upload is that of its last byte, however long it then waits here.
            let (body, time) = (share.read(body, most).await?, now());
            let permit = match route.lane {
                Lane::Quick => None,
                Lane::Upload => Some(self.uploads.clone().acquire_owned().await?),
                Lane::Form => Some(self.forms.clone().acquire_owned().await?),
                Lane::Slow => Some(self.slow.clone().acquire_owned().await?),
            };
            let (guard, head) = (self.clone(), head.clone());
            let handle = move || {
                // The handler goes on even if its client leaves, so it holds the lane itself.
                let _permit = permit;
                let Guard { app, pages, .. } = &*guard;
                let (class, course) = (app.store.class()?, app.course.get());
                let calendar = course.calendar(&class);
                let call = Call {
                    app,
                    pages,
                    head: &head,
                    path,
                    body,
                    time,
                    user,
                    class,
                    course,
                    calendar,
                };
                let reply = (route.handler)(&call);
                if route.method == Method::POST {
                    app.queue.wake();
                }
                reply
            };
            spawn_blocking(handle).await?
        };
        let reply = reply.await;
        reply.unwrap_or_else(|refusal| self.refuse(&head, known.as_ref(), refusal))
    }

    /// A browser names the origin of every POST. A script that sends a secret itself names none.
    fn check_origin(&self, route: &Route, head: &Parts) -> Reply<()> {
        let is_own = match head.headers.get(header::ORIGIN) {
            _ if route.method == Method::GET => true,
            None => bearer(&head.headers).is_some() || route.access == Access::Anyone,
            Some(origin) => {
                // The machine may have other names, as through `ssh -L`.
                let host = only(&head.headers, &header::HOST)
                    .filter(|_| !self.app.url.starts_with("https:"));
                *origin == self.app.url
                    || host.is_some_and(|host| *origin == format!("http://{host}"))
            }
        };
        let text = format!("The server takes forms only from its own pages, at {}.", self.app.url);
        if is_own { Ok(()) } else { Err(Refusal::forbidden(text)) }
    }

    fn identify(&self, headers: &HeaderMap) -> Result<Option<Person>> {
        self.app.store.read(|db| {
            if let Some(secret) = bearer(headers) {
                return people::with_link(db, secret);
            }
            if let Some(key) = self.proxy.as_ref().and_then(|proxy| proxy.user(headers)).map(as_key)
            {
                let mut named = people::all(db)?;
                named.retain(|person| person.details.keys.iter().any(|own| as_key(own) == key));
                let (staff, students): (Vec<_>, Vec<_>) =
                    named.into_iter().partition(|it| it.is_staff);
                if let ([person], _) | ([], [person]) = (&staff[..], &students[..]) {
                    return Ok(Some(person.clone()));
                }
            }
            login::session(&self.app, headers).map_or(Ok(None), |it| people::with_session(db, it))
        })
    }

    fn refuse(&self, head: &Parts, user: Option<&Person>, refusal: Refusal) -> Response {
        let Refusal { status, text, cause } = refusal;
        if let Some(cause) = &cause {
            (self.app.warn)(&format!("a request failed: {cause}"));
        }
        let cause = cause.filter(|_| user.is_some_and(|user| user.is_staff));
        let answer = if head.uri.path().starts_with("/api/") {
            reply::json(serde_json::json!({ "error": text }))
        } else {
            let name =
                if status == StatusCode::UNAUTHORIZED { "login.html" } else { "refusal.html" };
            let page = context! { text, cause, status => status.as_u16() };
            self.pages.render(name, &self.app.course.get(), user, head.uri.path(), page)
        };
        let mut response = answer.unwrap_or_else(|_| text.into_response());
        *response.status_mut() = status;
        if status == StatusCode::UNAUTHORIZED {
            response
                .headers_mut()
                .insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response
    }
}

fn bearer(headers: &HeaderMap) -> Option<&str> {
    only(headers, &header::AUTHORIZATION)?.strip_prefix("Bearer ")
}

fn check_access(route: &Route, user: Option<&Person>) -> Reply<()> {
    match (route.access, user) {
        (Access::Anyone, _) | (Access::Class, Some(_)) => Ok(()),
        (Access::Staff, Some(user)) if user.is_staff => Ok(()),
        (Access::Staff, Some(_)) => Err(Refusal::forbidden("This page is for staff.")),
        (_, None) => Err(Refusal::new(StatusCode::UNAUTHORIZED, login::NEEDS_A_LINK)),
    }
}
