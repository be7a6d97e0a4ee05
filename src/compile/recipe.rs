//! How one kind of assignment turns a student's files into a program.

use serde::Serialize;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Recipe {
    /// The files that the handout asks for, which win over other copies.
    pub expected_files: &'static [&'static str],
    /// `None` where students write `main` themselves.
    pub driver: Option<Driver>,
    /// C++ that is linked into a program built from source, and preloaded into a ready one.
    pub support_code: Option<&'static str>,
}

/// Our own `main` around one function of the student's.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Driver {
    pub function: &'static str,
    /// The function's declaration as the handout has it, after the includes that it needs.
    pub declaration: &'static str,
    /// Defines `int gridgrade_main(int argc, char** argv)`, in C++98. Where the student's signature
    /// differs, it is compiled after their own file in place of `declaration`.
    pub source: &'static str,
}
