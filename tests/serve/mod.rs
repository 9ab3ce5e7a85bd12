//! `ares serve`, on a small course and a class of shell agents.
#![cfg(target_os = "linux")]

pub mod class;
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
