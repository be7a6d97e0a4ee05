//! The one reader of C and C++. It runs no program: the caller brings the compiler.
//!
//! `tokens`, `includes` and `parse` read a file as it was written, with byte spans. `Code` holds
//! what a whole program declares and uses once the compiler has preprocessed it. Work is bounded
//! by counting it, not by a clock, so a regrade gives the same answer.

mod code;
mod includes;
mod lexer;
mod outline;
mod syntax;

use serde::{Deserialize, Serialize};
use syntax::TooLarge;

pub use code::*;
pub use includes::{Include, includes, relative_path};
pub use lexer::{Token, TokenKind, code_tokens, directives, tokens};
pub use outline::Outline;
#[expect(unused_imports, reason = "repair reads it")]
pub use syntax::parse;
pub use syntax::{children, walk};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Language {
    #[serde(rename = "c")]
    C,
    #[default]
    #[serde(rename = "c++")]
    Cpp,
}
