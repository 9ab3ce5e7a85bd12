//! Every test of the protocol, in one binary.

mod arbitrary;
mod facts;
mod framed;
mod json;
mod manual;
mod properties;
mod text;
mod text_reader;
mod wire;
