//! Every test of the WID, in one binary.

mod arbitrary;
mod frozen;
mod kernel;
mod mail;
mod manual;
mod paper_rules;
mod percepts;
mod properties;
mod replays;
mod rule_files;
mod scene;
mod scoring;
mod stages;
mod starts;
mod world_errors;
mod world_formats;
