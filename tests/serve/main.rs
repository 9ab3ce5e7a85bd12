//! `ares serve`, on a small course and a class of shell agents.
#![cfg(target_os = "linux")]

#[allow(dead_code)]
#[path = "../page/browser.rs"]
mod browser;
mod class;
#[path = "../common/mod.rs"]
mod common;
mod finals;
mod handing_in;
mod nginx;
mod outages;
mod roster;
mod routes;
mod screens;
mod submit;
mod trust;
mod upkeep;
