//! gradescope
