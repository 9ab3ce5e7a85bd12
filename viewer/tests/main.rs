//! Every test of the viewer, in one binary.

mod player;
mod terminal;
