//! A student's source files, made fit for the compiler, and what their text says of each other.

use std::cmp::Reverse;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::{Driver, Recipe};
use crate::files::{self, Files, file_name};
use crate::text::{self, byte_pattern};

static INCLUDE: LazyLock<Regex> = LazyLock::new(|| {
    byte_pattern(r#"(?m-u)^(?:\xEF\xBB\xBF)?[ \t]*#[ \t]*include[ \t]*(["<][^">\n]+[">])"#)
});

pub struct Sources {
    files: BTreeMap<String, Source>,
    recipe: Recipe,
}

pub struct Source {
    pub content: Vec<u8>,
    /// The content with its comments blanked out.
    pub code: Vec<u8>,
    /// The student's own files that it includes, by the name that it now gives them.
    pub includes: BTreeMap<String, String>,
    pub notes: Vec<String>,
    defines_main: bool,
    defines_entry: bool,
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
        self.get(path).is_some_and(|source| source.defines_entry)
    }

    /// The linker cannot tell, and a caller that expects another type may crash.
    pub fn has_return_type_of(&self, driver: &Driver, root: &str) -> bool {
        static TYPED: LazyLock<Regex> = LazyLock::new(|| byte_pattern(r"(?-u)(\w+)\s+(\w+)\s*\("));
        let types = |code: &[u8]| -> Vec<_> {
            let named =
                TYPED.captures_iter(code).filter(|found| &found[2] == driver.function.as_bytes());
            named.map(|found| found[1].to_vec()).collect()
        };
        let wanted = types(driver.declaration.as_bytes());
        let mut reached = self.reach(root).into_iter().filter_map(|path| self.get(path));
        reached.any(|source| types(&source.code).iter().any(|found| wanted.contains(found)))
    }

    pub fn defines_main(&self, path: &str) -> bool {
        self.get(path).is_some_and(|source| source.defines_main)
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

    pub fn looks_like_a_copy(path: &str) -> bool {
        static SPARE: LazyLock<Regex> = LazyLock::new(|| {
            byte_pattern(
                r"(?i-u)(^|[^a-z])(copy|old|backup|bak|draft)([^a-z]|$)|(^|/)(tmp|temp|tests?)\d*[./]|\(\d+\)",
            )
        });
        SPARE.is_match(path.as_bytes())
    }

    fn unlikeliness(&self, path: &str) -> (bool, bool, usize, usize) {
        (
            Self::looks_like_a_copy(path),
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
        let code = without_comments(&content);
        let (mut includes, mut notes) = (BTreeMap::new(), Vec::new());
        let directives: Vec<_> =
            INCLUDE.captures_iter(&code).filter_map(|found| found.get(1)).collect();
        for directive in directives.into_iter().rev() {
            let written =
                String::from_utf8_lossy(&code[directive.start() + 1..directive.end() - 1])
                    .into_owned();
            let quoted = code[directive.start()] == b'"';
            if let Some(target) =
                files::resolve(path, &written).filter(|target| quoted && all.contains_key(target))
            {
                includes.insert(written, target);
            } else if let Some(target) =
                namesake(path, &written, all).filter(|target| quoted || is_expected(target, recipe))
            {
                let mended = relative(path, target);
                content.splice(directive.range(), format!("\"{mended}\"").into_bytes());
                notes.push(text::printable(format!(
                    "{path} includes {}, but the file is {target}. It was built all the same; another computer may not find it.",
                    String::from_utf8_lossy(directive.as_bytes())
                )));
                includes.insert(mended, target.to_owned());
            }
        }
        let code = without_comments(&content);
        let defines_main = defines(&code, "main");
        let defines_entry =
            recipe.driver.as_ref().map_or(defines_main, |driver| defines(&code, &driver.function));
        Self { content, code, includes, notes, defines_main, defines_entry }
    }
}

fn defines(code: &[u8], function: &str) -> bool {
    static DEFINITION: LazyLock<Regex> = LazyLock::new(|| {
        byte_pattern(r"(?-u)(\w+)\s*\([^;{}()]*\)\s*(?:try\s*|noexcept\s*|->\s*\w+\s*)?\{")
    });
    DEFINITION.captures_iter(code).any(|found| &found[1] == function.as_bytes())
}

/// Blanks each comment with as many spaces, so that every position stays as it is.
fn without_comments(content: &[u8]) -> Vec<u8> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        byte_pattern(
            r#"(?s-u)#[ \t]*include[ \t]*"[^"\n]*"|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|//(?:\\[ \t\r]*\n|[^\r\n])*|/\*.*?\*/"#,
        )
    });
    let mut code = content.to_vec();
    for comment in TOKEN.find_iter(content).filter(|token| token.as_bytes().starts_with(b"/")) {
        code[comment.range()].fill(b' ');
    }
    code
}

/// The nearest file that the name would find on the student's computer, whose editor knew the
/// folders and whose disk ignored letter case.
fn namesake<'a>(from: &str, written: &str, all: &'a Files) -> Option<&'a str> {
    let name = written.rsplit(['/', '\\']).next()?.to_lowercase();
    let candidates =
        all.keys().filter(|path| file_name(path).to_lowercase() == name && *path != from);
    candidates
        .min_by_key(|path| (Sources::looks_like_a_copy(path), relative(from, path).len()))
        .map(String::as_str)
}

fn relative(from: &str, to: &str) -> String {
    let folders: Vec<_> = from.split('/').collect();
    let folders = &folders[..folders.len() - 1];
    let shared =
        folders.iter().zip(to.split('/')).take_while(|(ours, theirs)| *ours == theirs).count();
    "../".repeat(folders.len() - shared) + &to.split('/').skip(shared).collect::<Vec<_>>().join("/")
}
