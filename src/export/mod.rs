//! Files for other systems.

pub mod gradebook;
pub mod gradescope;
pub mod kit;
pub mod sources;
