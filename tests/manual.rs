//! Runs each `ares` command that the manual shows, and walks a term through its three guides.
#![cfg(target_os = "linux")]

mod examples;
mod guides;
mod pages;
mod typing;
