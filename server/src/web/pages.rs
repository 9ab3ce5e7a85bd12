//! The templates and the files that the pages load.

use anyhow::Result;
use ares_grader::plan::Scoring;
use axum::http::header::CONTENT_TYPE;
use axum::response::{Html, IntoResponse};
use minijinja::{Environment, Value, context};

use super::call::Call;
use super::reply::{Refusal, Reply};
use crate::course::Reading;
use crate::store::people::Person;

macro_rules! files {
    ($folder:literal: $($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../web/", $folder, "/", $name)))),*]
    };
}

const TEMPLATES: &[(&str, &str)] = files!["templates":
    "frame.html",
    "parts.html",
    "login.html",
    "switch.html",
    "refusal.html",
    "team.html",
    "submission.html",
    "logs.html",
    "ladder.html",
    "class.html",
    "term.html",
    "roster.html",
    "link.html",
    "copies.html",
    "final.html",
    "show.html",
];
const ASSETS: &[(&str, &str)] =
    files!["static": "server.css", "show.css", "live.js", "login.js", "upload.js", "show.js"];
const TYPES: [(&str, &str); 3] = [
    (".css", "text/css; charset=utf-8"),
    (".js", "text/javascript; charset=utf-8"),
    (".svg", "image/svg+xml"),
];

pub struct Pages(Environment<'static>);

impl Pages {
    pub fn new() -> Result<Self> {
        let mut environment = ares_grader::escaping_environment();
        environment.add_filter("score", |score: f64, scoring: &str| {
            serde_json::from_value::<Scoring>(scoring.into()).unwrap_or_default().show(score)
        });
        // Takes a time as RFC 3339 spells it, on the course's clocks.
        environment.add_filter("minute", |time: &str| format!("{:.16}", time.replace('T', " ")));
        environment.add_filter("second", |time: &str| format!("{:.19}", time.replace('T', " ")));
        environment.add_filter("mark", |mark: f64| format!("{mark:.0}"));
        for (name, source) in TEMPLATES {
            environment.add_template(name, source)?;
        }
        Ok(Self(environment))
    }

    pub fn render(
        &self,
        template: &str,
        course: &Reading,
        user: Option<&Person>,
        path: &str,
        page: Value,
    ) -> Reply {
        let user = user.map(|user| context! { name => user.name(), is_staff => user.is_staff });
        let page = context! { course => course.name(), user, path, ..page };
        Ok(Html(self.0.get_template(template)?.render(page)?).into_response())
    }
}

pub fn asset(call: &Call<'_>) -> Reply {
    let name = call.path.get("name").map_or("", String::as_str);
    let shared = ares_page::ASSETS.iter().filter(|(name, _)| *name == "theme.css");
    let icon = &("icon.svg", include_str!("../../../ui/web/icon.svg"));
    let text = ASSETS.iter().chain(shared).chain([icon]).find(|(own, _)| *own == name);
    let kind = TYPES.into_iter().find(|(ending, _)| name.ends_with(ending));
    let ((_, text), (_, kind)) = text.zip(kind).ok_or_else(Refusal::missing)?;
    Ok(([(CONTENT_TYPE, kind)], *text).into_response())
}
