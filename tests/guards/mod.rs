//! Misbehaving agents, one for each thing that the kernel forbids or limits. Each is also played
//! with its guard off, where it must succeed. They aim only at what the test itself has made.
#![cfg(target_os = "linux")]

mod course;
mod files;
mod home;
mod limits;
mod modules;
mod network;
mod own_folder;
mod processes;
mod submissions;
mod teammates;
mod trial;
mod users;
mod warm;
