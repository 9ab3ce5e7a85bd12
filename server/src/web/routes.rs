//! Every address, and who may use it. The server has no route that is not listed here.

use axum::http::Method;

use super::call::Call;
use super::reply::Reply;
use super::{api, games, login, pages, staff, student, uploads};
use Access::{Anyone, Class, Staff};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Anyone,
    /// Students and staff. The handler gives a student only what is their own team's.
    Class,
    Staff,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lane {
    Quick,
    Upload,
    /// Its handler waits for the disk.
    Form,
    /// Its handler computes or reads much.
    Slow,
}

type Handler = fn(&Call<'_>) -> Reply;

pub struct Route {
    pub method: Method,
    pub path: &'static str,
    pub access: Access,
    pub lane: Lane,
    pub handler: Handler,
}

const fn get(path: &'static str, access: Access, handler: Handler) -> Route {
    Route { method: Method::GET, path, access, lane: Lane::Quick, handler }
}

const fn post(path: &'static str, access: Access, handler: Handler) -> Route {
    Route { method: Method::POST, path, access, lane: Lane::Form, handler }
}

impl Route {
    const fn in_lane(mut self, lane: Lane) -> Self {
        self.lane = lane;
        self
    }

    const fn slow(self) -> Self {
        self.in_lane(Lane::Slow)
    }
}

pub static ROUTES: &[Route] = &[
    get("/assets/{name}", Anyone, pages::asset),
    get("/login", Anyone, login::page),
    post("/login", Anyone, login::log_in),
    post("/logout", Class, login::log_out),
    get("/api/submissions", Class, api::submissions),
    post("/api/submissions", Class, uploads::upload).in_lane(Lane::Upload),
    post("/api/teams/{team}/submissions", Staff, uploads::upload_for_team).in_lane(Lane::Upload),
    get("/api/ladder", Class, api::ladder),
    get("/api/status", Staff, api::status),
    get("/", Class, student::home),
    get("/ladder", Class, student::ladder),
    get("/submissions/{submission}", Class, student::submission),
    post("/submissions/{submission}/choice", Class, student::choose),
    get("/submissions/{submission}/upload", Class, student::upload).slow(),
    get("/submissions/{submission}/feedback", Class, games::feedback),
    get("/submissions/{submission}/games/{game}", Class, games::watch).slow(),
    get("/submissions/{submission}/games/{game}/replay", Class, games::replay).slow(),
    get("/submissions/{submission}/games/{game}/logs", Class, games::logs),
    get("/final/feedback", Class, games::final_feedback),
    get("/watch/{page}", Class, games::watch_final),
    get("/staff", Staff, staff::class::page),
    get("/staff/teams/{team}", Staff, staff::class::team),
    post("/staff/retry", Staff, staff::class::retry),
    get("/staff/copies", Staff, staff::class::copies).slow(),
    get("/staff/term", Staff, staff::term::page),
    post("/staff/deadline", Staff, staff::term::set_deadline),
    post("/staff/teams/{team}/extension", Staff, staff::term::set_extension),
    post("/staff/allowance", Staff, staff::term::set_allowance),
    post("/staff/ladder", Staff, staff::term::draw_ladder),
    get("/staff/roster", Staff, staff::roster::page),
    post("/staff/roster", Staff, staff::roster::read_again),
    post("/staff/people", Staff, staff::roster::add),
    post("/staff/people/{person}/team", Staff, staff::roster::move_to_team),
    post("/staff/people/{person}/link", Staff, staff::roster::replace_link),
    post("/staff/people/{person}/remove", Staff, staff::roster::remove),
    get("/staff/final", Staff, staff::finals::page),
    post("/staff/final", Staff, staff::finals::play),
    post("/staff/release", Staff, staff::finals::release).slow(),
    post("/staff/reopen", Staff, staff::finals::reopen),
    get("/staff/show", Staff, staff::finals::show),
    get("/staff/show/games/{game}", Staff, staff::finals::best_game).slow(),
    get("/staff/results/{*file}", Staff, staff::finals::results_file),
];

/// Each route as its method and its path, for the test that tries them all.
pub fn listed() -> Vec<String> {
    ROUTES.iter().map(|route| format!("{} {}", route.method, route.path)).collect()
}
