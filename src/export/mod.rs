//! Files for other systems.

mod archive;
pub mod binary;
pub mod gradebook;
pub mod gradescope;
pub mod kit;
pub mod sources;
