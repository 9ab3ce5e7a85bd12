//! Every test of the studio, in one binary.

mod ceiling;
mod champion;
mod common;
mod defaults;
mod dungeon;
mod fire;
mod hunt;
mod roles;
mod silent;
mod teams;
mod worlds;
