//! Turns a student's files into a program.

mod recipe;

pub use recipe::{Driver, Recipe};
