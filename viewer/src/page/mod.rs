//! A replay as one page that works offline.
