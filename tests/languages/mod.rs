//! The student's kit, in each language whose toolchain is installed.
#![cfg(target_os = "linux")]

mod built;
mod class;
mod commands;
mod failures;
mod families;
mod hosts;
pub mod language;
mod layouts;
mod lines;
mod mistakes;
mod mixed;
mod play;
mod released;
mod reports;
mod starters;
mod stubs;
mod windows;
