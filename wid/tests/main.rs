//! Every test of the WID, in one binary.

mod aegis_files;
mod aegis_rules;
mod arbitrary;
mod dungeon;
mod energy;
mod families;
mod film;
mod fire;
mod frozen;
mod kernel;
mod mail;
mod manual;
mod paper_rules;
mod percept_logs;
mod percepts;
mod properties;
mod replays;
mod roles;
mod rule_files;
mod scene;
mod scoring;
mod stages;
mod starts;
mod survey;
mod world_errors;
mod world_formats;
