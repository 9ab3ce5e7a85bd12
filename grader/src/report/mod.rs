//! The pages of a finished tournament.
