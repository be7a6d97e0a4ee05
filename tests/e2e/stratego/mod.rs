//! stratego
