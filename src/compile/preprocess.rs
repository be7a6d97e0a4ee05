//! Lets the reader of C++ use the compiler's preprocessor, as the build did.

use anyhow::Result;

use super::{Builder, Report};
use crate::cache::Key;
use crate::cpp::{Language, Preprocessed, Preprocessor};
use crate::files::{self, Files};

pub struct BuildPreprocessor<'a> {
    builder: &'a Builder,
    standard: &'a str,
}

impl Builder {
    /// Works under the standard that served, or under the first where the program did not build.
    pub fn preprocessor<'a>(&'a self, report: &'a Report) -> BuildPreprocessor<'a> {
        let served = report.choice.as_ref().map(|choice| &choice.standard);
        BuildPreprocessor {
            builder: self,
            standard: served.unwrap_or(&self.toolchain.standards[0]),
        }
    }
}

impl Preprocessor for BuildPreprocessor<'_> {
    fn language(&self, _: &str) -> Language {
        Language::Cpp
    }

    fn preprocess(&self, files: &Files, path: &str) -> Result<Option<Preprocessed>> {
        let Self { builder: Builder { toolchain, cache, .. }, standard } = self;
        let key = Key::of(&("preprocess", toolchain.key(), standard, files::hash(files), path))?;
        if let Some(known) = cache.get_json(key) {
            return Ok(known);
        }
        let output = toolchain.preprocess(files, path, standard)?;
        cache.put_json(key, &output);
        Ok(output)
    }
}
