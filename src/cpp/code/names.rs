//! What the student's names mean at one point of a source. Namespaces are not told apart.

use std::collections::HashMap;

use super::preprocess::Expanded;
use super::{Size, Type, arithmetic};

#[derive(Default)]
pub struct Names {
    pub types: HashMap<String, Type>,
    /// Innermost meaning last.
    values: HashMap<String, Vec<Value>>,
    /// For each open block, its depth in the tree and the names declared in it.
    blocks: Vec<(usize, Vec<String>)>,
}

/// A variable or an enum's value.
#[derive(Clone, Copy)]
pub struct Value {
    pub number: Option<i64>,
    pub is_const: bool,
}

impl Names {
    pub fn open_block(&mut self, depth: usize) {
        self.blocks.push((depth, Vec::new()));
    }

    /// Closes the blocks that a node at this depth lies outside of.
    pub fn move_to(&mut self, depth: usize) {
        while let Some((_, names)) = self.blocks.pop_if(|block| block.0 >= depth) {
            for name in names {
                self.values.get_mut(&name).and_then(Vec::pop);
            }
        }
    }

    pub fn declare(&mut self, name: &str, value: Value) {
        self.values.entry(name.to_owned()).or_default().push(value);
        if let Some((_, names)) = self.blocks.last_mut() {
            names.push(name.to_owned());
        }
    }

    fn value(&self, name: &str) -> Option<Value> {
        self.values.get(name)?.last().copied()
    }

    /// Whether the name can only be a value here, though the parser may have taken it for a type.
    pub fn is_value(&self, name: &str) -> bool {
        self.value(name).is_some() && !self.types.contains_key(name)
    }

    pub fn evaluate(&self, expression: &[Expanded]) -> Option<i64> {
        arithmetic::evaluate(expression, &|name| self.value(name)?.number)
    }

    pub fn size(&self, expression: &[Expanded]) -> Size {
        let Some(value) = self.evaluate(expression) else { return Size::default() };
        let values = || expression.iter().filter_map(|token| self.value(&token.text));
        Size {
            value: Some(value),
            may_vary: values().any(|value| !value.is_const),
            is_named: values().any(|value| value.is_const)
                || expression.iter().any(|token| token.from_macro),
        }
    }
}
