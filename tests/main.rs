//! Every test of the program, in one binary, which is quick to link and keeps all cores busy.
// Many helpers serve only the tests that need Linux.
#![cfg_attr(not(target_os = "linux"), allow(unused))]

mod app;
mod architecture;
mod assignment;
mod builder;
mod builds;
mod ceiling;
mod check;
mod common;
mod copies;
mod courses;
mod drawings;
mod finding;
mod framed;
mod game;
mod grades;
mod guards;
mod json_files;
mod languages;
mod manual;
mod page;
mod path;
mod report;
mod rerun;
mod robustness;
mod roles;
mod serve;
mod studio;
mod teams;
mod tournament;
mod tutorial;
mod usage_hints;
mod viewer;
mod wine;
