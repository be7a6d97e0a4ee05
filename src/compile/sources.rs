//! A student's source files, made fit for the compiler, and what their text says of each other.

use std::cmp::Reverse;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use super::{Driver, Recipe};
use crate::cpp::{self, Outline};
use crate::files::{self, Files, file_name};
use crate::text;

pub struct Sources {
    files: BTreeMap<String, Source>,
    recipe: Recipe,
}

pub struct Source {
    pub content: Vec<u8>,
    /// The student's own files that it includes, by the name that it now gives them.
    pub includes: BTreeMap<String, String>,
    pub notes: Vec<String>,
    outline: Outline,
}

impl Sources {
    pub fn read(all: &Files, recipe: &Recipe) -> Self {
        let mut files = BTreeMap::new();
        let mut waiting: Vec<_> = all
            .keys()
            .filter(|path| files::is_cpp(path) || files::is_header(path))
            .cloned()
            .collect();
        while let Some(path) = waiting.pop() {
            if let Entry::Vacant(entry) = files.entry(path) {
                let source = Source::read(entry.key(), all, recipe);
                waiting.extend(source.includes.values().cloned());
                entry.insert(source);
            }
        }
        Self { files, recipe: recipe.clone() }
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    pub fn get(&self, path: &str) -> Option<&Source> {
        self.files.get(path)
    }

    pub fn hash(&self) -> String {
        let with_notes =
            |source: &Source| [source.notes.concat().as_bytes(), b"\0", &source.content].concat();
        files::hash(
            &self.files.iter().map(|(path, source)| (path.clone(), with_notes(source))).collect(),
        )
    }

    /// The file itself and all that it includes, however indirectly.
    pub fn reach<'a>(&'a self, path: &'a str) -> BTreeSet<&'a str> {
        let mut reached = BTreeSet::new();
        let mut waiting = vec![path];
        while let Some(path) = waiting.pop() {
            if let Some(source) = self.get(path).filter(|_| reached.insert(path)) {
                waiting.extend(source.includes.values().map(String::as_str));
            }
        }
        reached
    }

    /// What to put in the compiler's folder. Every file goes, since a macro may name an include.
    pub fn contents(&self) -> Files {
        self.files.iter().map(|(path, source)| (path.clone(), source.content.clone())).collect()
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    pub fn defines_entry(&self, path: &str) -> bool {
        self.defines(path, self.recipe.driver.as_ref().map_or("main", |driver| &driver.function))
    }

    /// The linker cannot tell, and a caller that expects another type may crash.
    pub fn has_return_type_of(&self, driver: &Driver, root: &str) -> bool {
        let wanted = Outline::of([driver.declaration.as_bytes()]).typed;
        let mut reached = self.reach(root).into_iter().filter_map(|path| self.get(path));
        reached.any(|source| !source.outline.typed.is_disjoint(&wanted))
    }

    pub fn defines_main(&self, path: &str) -> bool {
        self.defines(path, "main")
    }

    fn defines(&self, path: &str, function: &str) -> bool {
        self.get(path).is_some_and(|source| source.outline.defined.contains(function))
    }

    /// The files that could give the program its start, the likeliest first.
    pub fn roots(&self) -> Vec<&str> {
        let leads_to_entry =
            |path: &&str| self.reach(path).into_iter().any(|path| self.defines_entry(path));
        let mut roots: Vec<_> = self
            .paths()
            .filter(leads_to_entry)
            .filter(|path| files::is_cpp(path) || self.defines_entry(path))
            .collect();
        if roots.is_empty() {
            // The text misled us, or there is none: the compiler will say which.
            roots.extend(self.paths().filter(|path| files::is_cpp(path)));
        }
        roots.sort_by_key(|path| {
            let (is_copy, is_unexpected, depth, length) = self.unlikeliness(path);
            // An editor's "Hello, world" is shorter than the student's own work.
            let size = Reverse(self.get(path).map(|source| source.content.len()));
            (
                !files::is_cpp(path),
                !self.defines_entry(path),
                is_copy,
                is_unexpected,
                depth,
                size,
                length,
            )
        });
        roots
    }

    /// The other files that `root` may need, the likeliest first. Those with a `main` come last.
    pub fn helpers<'a>(&'a self, root: &'a str) -> Vec<&'a str> {
        let included = self.reach(root);
        let is_rival = |path: &str| {
            self.reach(path).into_iter().any(|path| self.defines_entry(path) && files::is_cpp(path))
        };
        let mut helpers: Vec<_> = self
            .paths()
            .filter(|path| files::is_cpp(path) && !included.contains(path) && !is_rival(path))
            .collect();
        helpers.sort_by_key(|path| (self.defines_main(path), self.unlikeliness(path)));
        helpers
    }

    /// The files that a build compiles when all goes well.
    pub fn likely_units(&self) -> impl Iterator<Item = &str> {
        let root = self.roots().first().copied();
        let helpers = root.into_iter().flat_map(|root| self.helpers(root));
        root.into_iter().chain(helpers.filter(|path| !self.defines_main(path)))
    }

    pub fn is_expected(&self, path: &str) -> bool {
        is_expected(path, &self.recipe)
    }

    fn unlikeliness(&self, path: &str) -> (bool, bool, usize, usize) {
        (
            files::looks_like_a_copy(path),
            !self.is_expected(path),
            path.matches('/').count(),
            path.len(),
        )
    }
}

fn is_expected(path: &str, recipe: &Recipe) -> bool {
    recipe.expected_files.iter().any(|name| name.eq_ignore_ascii_case(file_name(path)))
}

impl Source {
    fn read(path: &str, all: &Files, recipe: &Recipe) -> Self {
        let saved = all.get(path).map_or(&[][..], Vec::as_slice);
        let mut content = text::utf16_to_utf8(saved).into_owned();
        let (mut includes, mut notes) = (BTreeMap::new(), Vec::new());
        for include in Vec::from_iter(cpp::includes(&content)).into_iter().rev() {
            let may_be_meant = |target: &&str| include.is_quoted || is_expected(target, recipe);
            if let Some(target) = include.exact(path, all) {
                includes.insert(include.name, target);
            } else if let Some(target) = include.namesake(path, all).filter(may_be_meant) {
                notes.push(text::printable(format!(
                    "{path} includes {}, but the file is {target}. It was built all the same; another computer may not find it.",
                    String::from_utf8_lossy(&content[include.span.clone()])
                )));
                let mended = cpp::relative_path(path, target);
                content.splice(include.span, format!("\"{mended}\"").into_bytes());
                includes.insert(mended, target.to_owned());
            }
        }
        Self { outline: Outline::of([&content[..]]), content, includes, notes }
    }
}
