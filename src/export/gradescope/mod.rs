//! `export gradescope`.
