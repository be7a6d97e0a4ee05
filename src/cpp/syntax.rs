//! Syntax trees, from tree-sitter.

use std::ops::ControlFlow;

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use super::Language;

/// The sources are beyond any student's program in size or in nesting.
pub struct TooLarge;

/// The work left for one submission, in steps of about one token.
pub(super) struct Budget(usize);

impl Default for Budget {
    /// Enough for some 20,000 lines.
    fn default() -> Self {
        Self(1_000_000)
    }
}

impl Budget {
    pub fn spend(&mut self, steps: usize) -> Result<(), TooLarge> {
        self.0 = self.0.checked_sub(steps).ok_or(TooLarge)?;
        Ok(())
    }

    pub fn parse(&mut self, source: &[u8], language: Language) -> Option<Tree> {
        /// The parser reports after each 100 of its own steps.
        const STEPS_PER_REPORT: usize = 50;
        let grammar = match language {
            Language::C => tree_sitter_c::LANGUAGE,
            Language::Cpp => tree_sitter_cpp::LANGUAGE,
        };
        let mut parser = Parser::new();
        parser.set_language(&grammar.into()).ok()?;
        let mut report = |state: &ParseState| {
            // Recovering from an error costs far more than reading on.
            match self.spend(STEPS_PER_REPORT * if state.has_error() { 20 } else { 1 }) {
                Ok(()) => ControlFlow::Continue(()),
                Err(TooLarge) => ControlFlow::Break(()),
            }
        };
        let options = ParseOptions::new().progress_callback(&mut report);
        let mut from = |byte: usize, _| source.get(byte..).unwrap_or_default();
        parser.parse_with_options(&mut from, None, Some(options))
    }
}

/// The tree of a source as it was written, so that a node's byte range is a span of `source`.
/// `None` for one far beyond a student's program in size.
pub fn parse(source: &[u8], language: Language) -> Option<Tree> {
    Budget::default().parse(source, language)
}

/// Visits named and missing nodes in source order, each with the field that it fills and its
/// ancestors. `visit` says whether to go inside. There is no recursion, since trees can be very deep.
pub fn walk<'t>(root: Node<'t>, mut visit: impl FnMut(Node<'t>, &str, &[Node<'t>]) -> bool) {
    let mut cursor = root.walk();
    let mut ancestors = Vec::new();
    loop {
        let node = cursor.node();
        if (node.is_named() || node.is_missing())
            && visit(node, cursor.field_name().unwrap_or(""), &ancestors)
            && cursor.goto_first_child()
        {
            ancestors.push(node);
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return;
            }
            ancestors.pop();
        }
    }
}

pub fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).collect()
}
