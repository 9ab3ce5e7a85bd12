//! Runs each `ares` command that the manual shows, and walks a term through its three guides.
#![cfg(target_os = "linux")]

#[allow(dead_code)]
#[path = "serve/class.rs"]
mod class;
mod common;
#[path = "manual/examples.rs"]
mod examples;
#[path = "manual/guides.rs"]
mod guides;
#[path = "manual/pages.rs"]
mod pages;
#[path = "manual/typing.rs"]
mod typing;
