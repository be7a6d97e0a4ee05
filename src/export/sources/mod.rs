//! `export sources`.
