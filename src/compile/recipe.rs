//! How an assignment turns a student's files into a program.

use serde::Serialize;

use crate::pack::Pack;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Recipe {
    /// The files that the handout asks for, which win over other copies.
    pub expected_files: Vec<String>,
    /// `None` where students write `main` themselves.
    pub driver: Option<Driver>,
    /// C++ that is linked into a program built from source, and preloaded into a prebuilt one.
    pub support_code: Option<String>,
    /// Tried in order, until one builds.
    pub standards: Vec<String>,
    pub flags: Vec<String>,
}

/// Our own `main` around one function of the student's.
#[derive(Clone, Debug, Serialize)]
pub struct Driver {
    pub function: String,
    /// The function's declaration as the handout has it, after the includes that it needs.
    pub declaration: String,
    /// Defines `int gridgrade_main(int argc, char** argv)`, in C++98. Where the student's signature
    /// differs, it is compiled after their own file in place of `declaration`.
    pub source: String,
}

impl Recipe {
    /// Adds the pack's settings to what its kind of assignment needs.
    pub fn with_pack(self, pack: &Pack) -> Self {
        let build = pack.settings.build.clone();
        Self { standards: build.standards, flags: build.flags, ..self }
    }

    pub fn expected_names(&self) -> Vec<&str> {
        self.expected_files.iter().map(String::as_str).collect()
    }
}

impl Driver {
    /// The whole driver, given the code that declares the student's function.
    pub(super) fn after(&self, declaring: &str) -> String {
        let entry = "extern \"C\" int __wrap_main(int argc, char** argv) { return gridgrade_main(argc, argv); }";
        format!("{declaring}\n{}\n{entry}\n", self.source)
    }
}
