//! Files for other systems.

pub mod archive;
pub mod binary;
pub mod feedback;
pub mod gradebook;
pub mod gradescope;
pub mod kit;
pub mod sources;
