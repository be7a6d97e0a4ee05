//! The whole path from a submission to its result.
