//! The castle assignment.

use super::Kind;
use crate::compile::Recipe;

pub static KIND: Kind = Kind {
    name: "castle",
    recipe: Recipe { expected_files: &[], driver: None, support_code: None },
    open: |_, _| anyhow::bail!("this kind of assignment has no judge yet"),
};
