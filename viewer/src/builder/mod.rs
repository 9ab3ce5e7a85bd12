//! The world builder.
