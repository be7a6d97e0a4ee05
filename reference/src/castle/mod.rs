//! The castle-defence simulation.
