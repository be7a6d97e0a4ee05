//! Makes new boards, hunts for one that a program fails, shrinks it, and audits a pack's boards.

pub mod audit;
pub mod coverage;
mod dice;
pub mod generate;
mod hunt;
pub mod risky;
pub mod saving;
mod shrink;
pub mod situations;
mod sketch;
#[cfg(test)]
mod tests;

pub use hunt::{Arena, Budget, Tried};
