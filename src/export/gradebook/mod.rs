//! `export gradebook`.
