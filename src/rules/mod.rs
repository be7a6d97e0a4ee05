//! The handouts' code rules, checked on a C++ syntax tree.

use anyhow::Result;

use crate::files::Files;
use crate::judge::Finding;
use crate::pack::Pack;

/// The rules that a pack lists under `[rules]`.
pub struct Rules;

impl Rules {
    pub fn of(_pack: &Pack) -> Result<Self> {
        Ok(Self)
    }

    /// Such as `rule/no-globals`, in the order of `check`'s findings.
    pub fn check_ids(&self) -> Vec<String> {
        Vec::new()
    }

    /// `files` is all that was handed in. `program` names the sources among them that make up the
    /// program, headers included; it is empty for a ready executable or when there is no source.
    pub fn check(&self, _files: &Files, _program: &[String]) -> Vec<Finding> {
        Vec::new()
    }
}
