//! Finds the submissions in a folder or a course system's download.
