//! Compares two outputs line by line, and shows where they first differ.
