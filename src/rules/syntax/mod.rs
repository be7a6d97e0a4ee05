//! Reads C++ sources into the plain facts that rules ask about.
//!
//! Sources are preprocessed first, so that a rule sees what the compiler saw: macros expanded, the
//! student's headers in place, and no comments, string contents or `#if 0` blocks. The work is
//! bounded by counting it, not by a clock, so a regrade gives the same answer.

mod arithmetic;
mod declarations;
mod macros;
mod names;
mod preprocess;
mod reader;
mod tokens;
mod tree;
mod types;

use std::collections::{BTreeMap, BTreeSet};

pub use declarations::CONTAINERS;
pub use types::{Size, Type};

use crate::files;
use preprocess::{Budget, Unit};
use tree::Parsed;

pub struct Source {
    pub path: String,
    pub text: String,
}

/// A line of one of the program's sources.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub file: usize,
    pub line: usize,
    /// Whether a syntax error here may have misled the parser.
    pub garbled: bool,
}

#[derive(Default)]
pub struct Program {
    pub sources: Vec<Source>,
    /// For each source that is part of the program, how it starts.
    pub openings: BTreeMap<usize, Comment>,
    /// Which source includes which.
    pub includes: BTreeSet<(usize, usize)>,
    pub has_code: bool,
    pub variables: Vec<Variable>,
    /// Prototypes as well as definitions.
    pub functions: Vec<Function>,
    pub calls: Vec<Call>,
    pub enums: Vec<Enum>,
    /// Macros that stand for a whole number.
    pub number_macros: Vec<(String, i64, Place)>,
    pub uses: Vec<(Feature, String, Place)>,
    /// Every name that is used, not counting where an enum introduces it.
    pub mentions: BTreeSet<String>,
    /// Each word that stands in a statement with a syntax error, and the first such place.
    pub garbled_words: BTreeMap<String, Place>,
    /// A syntax error that hides where functions start and end.
    pub broken_outline: Option<Place>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Feature {
    Class,
    Container,
    /// One that no `Variable` shows, such as that of a `new`.
    Pointer,
    Goto,
    Lambda,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    Global,
    Local,
    Parameter,
    Member,
}

pub struct Variable {
    pub name: String,
    pub at: Place,
    pub of_type: Type,
    pub scope: Scope,
    pub in_main: bool,
    /// What it starts as, where that is a whole number that can be worked out.
    pub value: Option<i64>,
}

pub struct Function {
    pub name: String,
    pub at: Place,
    pub returns: Type,
    pub parameters: Vec<Type>,
    pub has_body: bool,
    pub comment: Comment,
}

/// Whether a comment heads a file or a function.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Comment {
    Absent,
    /// One stands a little further in, and may be meant as the heading.
    Nearby,
    Heading,
}

/// A call by name, which is neither of a member nor of a variable.
pub struct Call {
    pub name: String,
    pub at: Place,
    pub arguments: usize,
    pub in_main: bool,
}

pub struct Enum {
    pub at: Place,
    /// Its own name, if it has one, and those of its values.
    pub names: Vec<String>,
}

/// The sources are beyond any student's program in size or in nesting.
#[derive(Debug)]
pub struct TooLarge;

impl Program {
    /// Reads the `roots` among `sources`, and whatever they include.
    pub fn read(sources: Vec<Source>, roots: &[usize]) -> Result<Self, TooLarge> {
        let mut program = Self::default();
        let mut budget = Budget::default();
        for &root in roots {
            if !program.openings.contains_key(&root) {
                let tokens = Unit::read(&sources, root, &mut budget, &mut program)?.tokens;
                program.has_code |= !tokens.is_empty();
                let parsed = Parsed::of(tokens, &mut budget)?;
                parsed.report_errors(&mut program);
                reader::read(&parsed, &mut program);
            }
        }
        Ok(Self { sources, ..program })
    }

    pub fn path(&self, place: Place) -> &str {
        &self.sources[place.file].path
    }

    /// The source of this name, in any letter case, that is part of the program.
    pub fn file_named(&self, name: &str) -> Option<usize> {
        let is_named =
            |file: &usize| files::file_name(&self.sources[*file].path).eq_ignore_ascii_case(name);
        self.openings.keys().copied().find(is_named)
    }

    /// A source and all that it includes, directly or not.
    pub fn reached_from(&self, file: usize) -> BTreeSet<usize> {
        let mut reached = BTreeSet::new();
        let mut waiting = vec![file];
        while let Some(file) = waiting.pop() {
            if reached.insert(file) {
                waiting.extend(self.includes.range((file, 0)..(file + 1, 0)).map(|edge| edge.1));
            }
        }
        reached
    }

    pub fn definitions(&self) -> impl Iterator<Item = &Function> {
        self.functions.iter().filter(|function| function.has_body)
    }

    pub fn main(&self) -> Option<&Function> {
        self.definitions().find(|function| function.name == "main")
    }

    pub fn uses_of(&self, wanted: Feature) -> impl Iterator<Item = (&str, Place)> {
        let uses = self.uses.iter().filter(move |(feature, ..)| *feature == wanted);
        uses.map(|(_, name, place)| (name.as_str(), *place))
    }

    /// A syntax error in a statement that holds one of these words.
    pub fn error_near<'a>(&self, words: impl IntoIterator<Item = &'a str>) -> Option<Place> {
        words.into_iter().filter_map(|word| self.garbled_words.get(word)).min().copied()
    }
}

/// The words of a name, in lower case: `RED_TEAM` and `redTeam` give `red` and `team`.
pub fn words_of(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut after_lower_case = false;
    for letter in name.chars() {
        if after_lower_case && letter.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphabetic() { letter } else { ' ' });
        after_lower_case = letter.is_lowercase();
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}
