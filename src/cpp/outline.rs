//! The functions that a source names, going by its tokens alone. This is quick, needs no compiler
//! and survives syntax errors, but is only a guess: macros and `#if` are not followed.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::code_tokens;

#[derive(Default)]
pub struct Outline {
    pub defined: BTreeSet<String>,
    /// Called, declared or defined.
    pub named: BTreeSet<String>,
    /// Each function with the word before it, which in a declaration ends its return type.
    pub typed: BTreeSet<(String, String)>,
}

impl Outline {
    pub fn of<'a>(sources: impl IntoIterator<Item = &'a [u8]>) -> Self {
        const KEYWORDS: [&str; 5] = ["if", "for", "while", "switch", "catch"];
        let mut outline = Self::default();
        for source in sources {
            let (mut last, mut before_last) = (None::<Cow<str>>, None::<Cow<str>>);
            // The function whose parameters are open, and the one whose parameters have just ended.
            let (mut open, mut closed) = (None, None);
            for token in code_tokens(source).filter(|token| !token.in_directive) {
                match &*token.text {
                    "(" => {
                        open = last
                            .as_deref()
                            .filter(|name| !KEYWORDS.contains(name))
                            .map(String::from);
                        outline.named.extend(open.clone());
                        outline.typed.extend(open.clone().zip(before_last.map(String::from)));
                    }
                    ")" => closed = open.take(),
                    "{" => outline.defined.extend(closed.take()),
                    // `const`, `noexcept` or `-> int` may stand before the body.
                    _ if token.is_name() || token.is("->") => {}
                    _ => closed = None,
                }
                before_last = last;
                last = token.is_name().then_some(token.text);
            }
        }
        outline
    }
}
