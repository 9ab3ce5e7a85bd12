//! The intake, on downloads that the tests pack themselves.
#![cfg(target_os = "linux")]

mod attempts;
mod cleaning;
mod layouts;
mod pack;
mod refusals;
mod sdk;
mod uploads;
