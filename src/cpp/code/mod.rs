//! Reads a program into the plain facts that rules ask about.
//!
//! The compiler preprocesses the sources first, so that a rule sees what it saw: macros expanded,
//! the student's headers in place, and no comments or `#if 0` blocks.

mod arithmetic;
mod calls;
mod comments;
mod declarations;
mod names;
mod preprocess;
mod reader;
mod tree;
mod types;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

pub use calls::{Call, CallForm, CallGraph};
pub use comments::Comment;
pub use declarations::CONTAINERS;
pub use preprocess::{Preprocessed, Preprocessor};
pub use types::{Size, Type};

use super::syntax::Budget;
use super::{Language, TooLarge};
use crate::files;
use comments::Comments;
use preprocess::{Expanded, Input};
use tree::Parsed;

pub struct Source {
    pub path: String,
    pub text: String,
    /// The instructor's file, which shapes the student's code but is no part of it.
    pub is_provided: bool,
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
pub struct Code {
    pub sources: Vec<Source>,
    /// The student's sources that the compiler read.
    pub files: BTreeSet<usize>,
    provided: BTreeSet<usize>,
    pub language: Language,
    comments: Vec<Comments>,
    /// Which source includes which.
    includes: BTreeSet<(usize, usize)>,
    pub has_code: bool,
    pub variables: Vec<Variable>,
    /// Prototypes as well as definitions.
    pub functions: Vec<Function>,
    pub calls: Vec<Call>,
    pub enums: Vec<Enum>,
    /// Those of provided files too, since the student may be asked to use them.
    pub classes: Vec<Class>,
    /// What each `#include` names that is no file of the program's.
    pub library_headers: Vec<(String, Place)>,
    /// Macros that stand for a whole number.
    pub number_macros: Vec<(String, i64, Place)>,
    pub uses: Vec<(Feature, String, Place)>,
    /// Every name that is used, not counting where an enum, a class or a `typedef` introduces it.
    pub mentions: BTreeSet<String>,
    /// Each word that stands in a statement with a syntax error, and the first such place.
    pub garbled_words: BTreeMap<String, Place>,
    /// A syntax error that hides where functions start and end.
    pub broken_outline: Option<Place>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Feature {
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

/// The definition of a class or a struct.
pub struct Class {
    pub keyword: String,
    pub at: Place,
    /// Its own name, and any that a `typedef` around it gives.
    pub names: Vec<String>,
    /// Whether the definition also declares a variable.
    pub has_variable: bool,
}

pub struct Enum {
    pub at: Place,
    /// Its own name, if it has one, and those of its values.
    pub names: Vec<String>,
}

impl Code {
    /// Reads the `roots` among `sources`, and whatever they include. Only those for which `is_built`
    /// holds are found by `#include <name>`. `None` where the sources are too large or too tangled.
    pub fn read(
        sources: Vec<Source>,
        roots: &[usize],
        is_built: impl Fn(&str) -> bool,
        preprocessor: &dyn Preprocessor,
    ) -> Result<Option<Self>> {
        let (mut code, mut budget) = (Self::default(), Budget::default());
        let Ok(input) = Input::new(&sources, is_built, &mut code, &mut budget) else {
            return Ok(None);
        };
        code.provided = (0..sources.len()).filter(|&file| sources[file].is_provided).collect();
        code.comments = sources.iter().map(|source| Comments::of(&source.text)).collect();
        for &root in roots {
            let path = &sources[root].path;
            if !code.files.contains(&root) {
                let Some(output) = preprocessor.preprocess(&input.files, path)? else {
                    return Ok(None);
                };
                let tokens = input.read(&output, &mut code, &mut budget);
                let language = preprocessor.language(path);
                if tokens.and_then(|tokens| code.add(tokens, language, &mut budget)).is_err() {
                    return Ok(None);
                }
            }
        }
        code.forget_provided();
        Ok(Some(Self { sources, ..code }))
    }

    fn forget_provided(&mut self) {
        let is_own = |at: &Place| !self.provided.contains(&at.file);
        self.files.retain(|file| !self.provided.contains(file));
        self.variables.retain(|variable| is_own(&variable.at));
        self.functions.retain(|function| is_own(&function.at));
        self.calls.retain(|call| is_own(&call.at));
        self.enums.retain(|found| is_own(&found.at));
        self.library_headers.retain(|(_, at)| is_own(at));
        self.number_macros.retain(|(.., at)| is_own(at));
        self.uses.retain(|(.., at)| is_own(at));
    }

    pub fn is_own(&self, place: Place) -> bool {
        !self.provided.contains(&place.file)
    }

    /// Reads a declaration such as `int area(int, int);`, which holds no macro.
    pub fn prototype(text: &str) -> Option<Function> {
        let plain = |token| Expanded { token, file: 0, from_macro: false };
        [Language::Cpp, Language::C].into_iter().find_map(|language| {
            let tokens = super::code_tokens(text.as_bytes()).map(plain).collect();
            let mut code = Self::default();
            code.add(tokens, language, &mut Budget::default()).ok()?;
            code.functions.pop().filter(|_| code.broken_outline.is_none())
        })
    }

    fn add(
        &mut self,
        tokens: Vec<Expanded>,
        language: Language,
        budget: &mut Budget,
    ) -> Result<(), TooLarge> {
        self.has_code |= tokens.iter().any(|token| !self.provided.contains(&token.file));
        self.language = language;
        let parsed = Parsed::of(tokens, language, budget)?;
        parsed.report_errors(self);
        reader::read(&parsed, self);
        Ok(())
    }

    pub fn opening_comment(&self, file: usize) -> Comment {
        self.comments[file].opening
    }

    pub fn path(&self, place: Place) -> &str {
        &self.sources[place.file].path
    }

    /// The source of this name, in any letter case, that is part of the program.
    pub fn file_named(&self, name: &str) -> Option<usize> {
        let is_named =
            |file: &usize| files::file_name(&self.sources[*file].path).eq_ignore_ascii_case(name);
        self.files.iter().copied().find(is_named)
    }

    pub fn is_provided(&self, name: &str) -> bool {
        let paths = self.provided.iter().map(|&file| &self.sources[file].path);
        paths.map(|path| files::file_name(path)).any(|known| known.eq_ignore_ascii_case(name))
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
