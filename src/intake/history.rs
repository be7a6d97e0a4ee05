//! Which files of an earlier attempt a later one still needs.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::layout::{self, FoundFile, Tree};
use super::limits::Quotas;
use crate::files;
use crate::text::{self, pattern};

/// Adds the older files that the newer ones do not replace, and gives their paths.
pub fn inherit(tree: &mut Tree, older: Tree, quotas: &mut Quotas) -> Vec<String> {
    let name = |path: &String| files::file_name(path).to_lowercase();
    let names: BTreeSet<_> = tree.keys().map(name).collect();
    let newer = Functions::of(tree.values().filter_map(FoundFile::source));
    let mut inherited = Vec::new();
    for (path, found) in older {
        let source = found.source().unwrap_or_default();
        let is_replaced = names.contains(&name(&path))
            || files::is_cpp(&path) && newer.supersede(&Functions::of([source]));
        if !is_replaced
            && !layout::is_taken(tree, &path)
            && quotas.entries.spend(1, &path).is_ok()
            && quotas.source_bytes.spend(source.len() as u64, &path).is_ok()
        {
            inherited.push(path.clone());
            tree.insert(path, found);
        }
    }
    inherited
}

/// The functions in some sources, as far as their text shows.
#[derive(Default)]
struct Functions {
    defined: BTreeSet<String>,
    /// Called or declared.
    named: BTreeSet<String>,
}

impl Functions {
    fn of<'a>(sources: impl IntoIterator<Item = &'a [u8]>) -> Self {
        static DEFINED: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"\w[\s>*&]+([\w:]+)\s*\([^;{}()]*\)(?:\s|const|//.*\n)*\{"));
        static NAMED: LazyLock<Regex> = LazyLock::new(|| pattern(r"(\w+)\s*\("));
        let mut functions = Self::default();
        for source in sources.into_iter().map(text::decode) {
            let is_keyword =
                |name: &str| matches!(name, "if" | "for" | "while" | "switch" | "catch");
            let names = |form: &Regex| {
                let names = form.captures_iter(&source).map(|found| found[1].to_owned());
                names.filter(|name| !is_keyword(name)).collect::<BTreeSet<_>>()
            };
            functions.defined.extend(names(&DEFINED));
            functions.named.extend(names(&NAMED));
        }
        functions
    }

    /// Whether these are a new version of `older` under another name, such as `homework5(1).cpp`.
    /// If both were kept, the build would prefer the old one for its proper name.
    fn supersede(&self, older: &Self) -> bool {
        let shared = older.defined.intersection(&self.defined).count();
        let both_are_programs = self.defined.contains("main") && older.defined.contains("main");
        let still_needed =
            older.defined.difference(&self.defined).any(|name| self.named.contains(name));
        (both_are_programs || 2 * shared > older.defined.len()) && !still_needed
    }
}
