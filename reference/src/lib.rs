//! The two games that gridgrade grades. Everything here is pure: no files, clock or processes.

pub mod castle;
pub mod stratego;
