//! `export kit`.
