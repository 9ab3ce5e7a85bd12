//! From scores to marks.
