//! The intake, on downloads that the tests pack themselves.
#![cfg_attr(not(target_os = "linux"), allow(unused))]

mod attempts;
mod cleaning;
mod layouts;
mod pack;
mod refusals;
mod uploads;
