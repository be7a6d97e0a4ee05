//! What an object file defines and needs, which decides the set of files that make a program.

use std::collections::BTreeSet;

use object::{Object, ObjectSymbol};

#[derive(Default)]
pub struct Symbols {
    /// Those that no other object may define too.
    strong: BTreeSet<String>,
    defined: BTreeSet<String>,
    needed: BTreeSet<String>,
}

impl Symbols {
    pub fn of(object_file: &[u8]) -> Self {
        let mut symbols = Self::default();
        let Ok(file) = object::File::parse(object_file) else { return symbols };
        for symbol in file.symbols().filter(|symbol| symbol.is_global()) {
            let name = symbol.name().unwrap_or_default().to_owned();
            if symbol.is_undefined() {
                symbols.needed.insert(name);
            } else if !symbol.is_weak() {
                symbols.strong.insert(name.clone());
                symbols.defined.insert(name);
            } else if !is_from_library(&name) {
                symbols.defined.insert(name);
            }
        }
        symbols
    }

    /// Whether this defines something that `others` need and lack.
    pub fn resolves_any_of(&self, others: &[&Self]) -> bool {
        let is_lacking = |name: &&String| !others.iter().any(|other| other.defined.contains(*name));
        others
            .iter()
            .flat_map(|other| &other.needed)
            .filter(is_lacking)
            .any(|name| self.defined.contains(name))
    }

    pub fn clashes_with(&self, others: &[&Self]) -> bool {
        others.iter().any(|other| !self.strong.is_disjoint(&other.strong))
    }
}

/// Every object holds its own copies of the standard library's inline functions.
fn is_from_library(mangled: &str) -> bool {
    let name = mangled.trim_start_matches(['_', 'Z', 'N', 'K']);
    name.starts_with('S') || name.starts_with("9__gnu_cxx")
}
