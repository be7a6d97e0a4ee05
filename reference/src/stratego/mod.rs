//! The Stratego board set-up.
