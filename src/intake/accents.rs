//! Joins an `#include` to its file where the two spell a name that is not ASCII in other bytes.
//!
//! macOS stores `é` as two characters, and a zip from Windows holds names in the local code page.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use encoding_rs::{BIG5, EUC_KR, GBK, IBM866, SHIFT_JIS, UTF_8, WINDOWS_1251, WINDOWS_1252};
use regex::bytes::Regex;
use unicode_normalization::UnicodeNormalization;

use super::layout::{self, FileKind, Tree};
use crate::files::file_name;
use crate::text;

/// Each included name is compared with every file's.
const MAX_NAMES: usize = 20;

/// Renames each such file to the name that includes it. Gives a note on each name that fits none.
pub fn reconcile(tree: &mut Tree) -> Vec<String> {
    let mut notes = Vec::new();
    for included in included_names(tree).into_iter().take(MAX_NAMES) {
        if tree.keys().any(|path| file_name(path).as_bytes() == included) {
            continue;
        }
        let wanted = readings(&included);
        let fitting = tree.iter().find(|(path, found)| {
            let name = file_name(path);
            let stored = found.entry.stored_name().unwrap_or(name.as_bytes());
            !name.is_ascii()
                && (wanted.contains(&composed(name)) || !wanted.is_disjoint(&readings(stored)))
        });
        let Some(path) = fitting.map(|(path, _)| path.clone()) else {
            notes.push(format!(
                "`{}` is included, but no file has that name. Zipping can change letters other than A to Z, so use only those in the names of your files.",
                text::printable(&included)
            ));
            continue;
        };
        match String::from_utf8(included) {
            Ok(name) => rename(tree, &path, &name),
            // Paths are text, so it is the `#include` that must change.
            Err(included) => respell(tree, included.as_bytes(), file_name(&path)),
        }
    }
    notes
}

static INCLUDE: LazyLock<Regex> = LazyLock::new(|| {
    text::byte_pattern(r#"(?m-u)^(\W*?#[ \t]*include[ \t]*"(?:[^"\n]*/)?)([^"\n]+)""#)
});

fn included_names(tree: &Tree) -> BTreeSet<Vec<u8>> {
    let sources = tree.values().filter_map(|found| found.source());
    let names = sources.filter(|source| !source.is_ascii()).flat_map(|source| {
        let source = text::utf16_to_utf8(source);
        INCLUDE.captures_iter(&source).map(|found| found[2].to_vec()).collect::<Vec<_>>()
    });
    names.filter(|name| !name.is_ascii()).collect()
}

fn composed(name: &str) -> String {
    name.nfc().collect::<String>().to_lowercase()
}

/// What these bytes spell in each of the common code pages.
fn readings(name: &[u8]) -> BTreeSet<String> {
    let pages = [UTF_8, SHIFT_JIS, GBK, BIG5, EUC_KR, IBM866, WINDOWS_1251, WINDOWS_1252];
    let read = pages.map(|page| page.decode_without_bom_handling_and_without_replacement(name));
    read.iter().flatten().map(|name| composed(name)).collect()
}

fn rename(tree: &mut Tree, path: &str, name: &str) {
    let renamed = format!("{}{name}", &path[..path.len() - file_name(path).len()]);
    if !layout::is_taken(tree, &renamed)
        && let Some(found) = tree.remove(path)
    {
        tree.insert(renamed, found);
    }
}

fn respell(tree: &mut Tree, included: &[u8], name: &str) {
    for found in tree.values_mut() {
        if let FileKind::Source(source) = &mut found.kind {
            let respelt = INCLUDE.replace_all(source, |line: &regex::bytes::Captures| {
                let written = if &line[2] == included { name.as_bytes() } else { &line[2] };
                [&line[1], written, b"\""].concat()
            });
            *source = respelt.into_owned();
        }
    }
}
