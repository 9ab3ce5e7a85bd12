//! One request that the guard has let through, and all that a handler needs for it.

use std::collections::HashMap;
use std::sync::Arc;

use axum::http::request::Parts;
use minijinja::{Value, context};
use serde::de::DeserializeOwned;

use super::pages::Pages;
use super::reply::{Refusal, Reply};
use crate::App;
use crate::calendar::Calendar;
use crate::class::{Class, Submission, Team};
use crate::course::Reading;
use crate::store::people::Person;

pub struct Call<'a> {
    pub app: &'a App,
    pub pages: &'a Pages,
    pub head: &'a Parts,
    /// The parts of the path that the route names in braces.
    pub path: HashMap<String, String>,
    pub body: Vec<u8>,
    /// When its last byte came.
    pub time: i64,
    pub user: Option<Person>,
    pub class: Arc<Class>,
    pub course: Arc<Reading>,
    pub calendar: Calendar,
}

impl Call<'_> {
    pub fn is_staff(&self) -> bool {
        self.user.as_ref().is_some_and(|user| user.is_staff)
    }

    /// For the record of what was done.
    pub fn who(&self) -> String {
        self.user.as_ref().map(Person::name).unwrap_or_default()
    }

    pub fn own_team(&self) -> Option<&Team> {
        self.class.teams.get(&self.user.as_ref()?.team?)
    }

    pub fn number(&self, name: &str) -> Reply<i64> {
        self.path.get(name).and_then(|text| text.parse().ok()).ok_or_else(Refusal::missing)
    }

    /// The team in the path of a route for staff.
    pub fn team(&self) -> Reply<&Team> {
        let team = self.class.teams.get(&self.number("team")?);
        team.filter(|_| self.is_staff()).ok_or_else(Refusal::missing)
    }

    /// The only way from a path to a submission. A student finds only their own team's.
    pub fn submission(&self) -> Reply<(&Team, &Submission)> {
        let (id, own) = (self.number("submission")?, self.own_team().map(|team| team.id));
        let mut teams =
            self.class.teams.values().filter(|it| self.is_staff() || Some(it.id) == own);
        let found =
            teams.find_map(|team| Some((team, team.submissions.iter().find(|it| it.id == id)?)));
        found.ok_or_else(Refusal::missing)
    }

    pub fn form<T: DeserializeOwned>(&self) -> Reply<T> {
        serde_urlencoded::from_bytes(&self.body)
            .map_err(|error| Refusal::invalid(format!("The form cannot be read: {error}.")))
    }

    pub fn query<T: DeserializeOwned>(&self) -> Reply<T> {
        serde_urlencoded::from_str(self.head.uri.query().unwrap_or_default())
            .map_err(|error| Refusal::invalid(format!("The address cannot be read: {error}.")))
    }

    pub fn page(&self, template: &str, page: Value) -> Reply {
        let page = context! { zone => self.calendar.zone_name(), ..page };
        self.pages.render(template, &self.course, self.user.as_ref(), self.head.uri.path(), page)
    }
}
