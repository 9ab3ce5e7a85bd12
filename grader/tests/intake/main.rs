//! The intake, on downloads that the tests pack themselves.

mod attempts;
mod cleaning;
mod layouts;
mod pack;
mod refusals;
mod uploads;
