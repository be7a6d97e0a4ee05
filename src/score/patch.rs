//! Applies a unified diff, as a tool wrote it or as a person typed it, to a student's files.

use std::path::Path;
use std::sync::LazyLock;

use diffy::patch_set::{FileOperation, ParseOptions, PatchSet};
use regex::bytes::Regex;

use crate::files::{self, Files};
use crate::text;

/// The error says what does not fit.
pub fn patched(files: &Files, patch: &[u8]) -> Result<Files, String> {
    // A patch typed into an editor or a browser has lost the file's line ends, the spaces before
    // them, and its encoding.
    let as_text = |bytes: &[u8]| {
        text::decode(bytes)
            .lines()
            .flat_map(|line| [line.trim_end(), "\n"])
            .collect::<String>()
            .into_bytes()
    };
    let fixed = apply_diff(files, patch, <[u8]>::to_vec)
        .or_else(|_| apply_diff(files, &as_text(patch), as_text));
    let fixed = fixed.map_err(|cause| text::printable(text::clip(&cause, 300)))?;
    let is_same = |(old, new): (&Vec<u8>, &Vec<u8>)| as_text(old) == as_text(new);
    if files.keys().eq(fixed.keys()) && files.values().zip(fixed.values()).all(is_same) {
        return Err("it changes nothing.".to_owned());
    }
    Ok(fixed)
}

fn apply_diff(
    files: &Files,
    patch: &[u8],
    read: impl Fn(&[u8]) -> Vec<u8>,
) -> Result<Files, String> {
    let mut fixed = files.clone();
    for part in PatchSet::parse_bytes(&recounted(patch), ParseOptions::unidiff()) {
        let part = part
            .map_err(|cause| format!("it is not a unified diff, as `diff -u` writes ({cause})."))?;
        let hunks = part.patch().as_text().ok_or("it changes a file that is not text.")?;
        let path = match part.operation() {
            FileOperation::Modify { original, modified } => {
                find(&fixed, modified).or_else(|_| find(&fixed, original))?
            }
            FileOperation::Delete(name) => {
                fixed.remove(&find(&fixed, name)?);
                continue;
            }
            FileOperation::Create(name) => {
                let name = String::from_utf8_lossy(name);
                files::resolve("", name.strip_prefix("b/").unwrap_or(&name))
                    .filter(|path| !path.is_empty())
                    .ok_or(format!("`{name}` lies outside the student's folder."))?
            }
            _ => return Err("it renames a file.".to_owned()),
        };
        let old = fixed.get(&path).map(|old| read(old)).unwrap_or_default();
        let new = diffy::apply_bytes(&old, hunks)
            .map_err(|cause| format!("its lines are not those of `{path}` ({cause})."))?;
        fixed.insert(path, new);
    }
    Ok(fixed)
}

/// A patch may name a file under folders that intake left out, such as `a/` or the student's own.
fn find(files: &Files, name: &[u8]) -> Result<String, String> {
    let name = String::from_utf8_lossy(name);
    let fitting = files.keys().filter(|path| Path::new(&*name).ends_with(path));
    let longest = fitting.max_by_key(|path| path.len()).cloned();
    longest.ok_or_else(|| format!("the student has no file `{name}`."))
}

/// A person who adds a line to a hunk does not mend its counts, and the line would be dropped.
fn recounted(patch: &[u8]) -> Vec<u8> {
    static HUNK: LazyLock<Regex> = LazyLock::new(|| {
        text::byte_pattern(r"(?m-u)^@@ -([0-9]+)(?:,[0-9]+)? \+([0-9]+)(?:,[0-9]+)? @@.*\n")
    });
    static END: LazyLock<Regex> = LazyLock::new(|| {
        text::byte_pattern(r"(?m-u)^(@@ |--- .*\n\+\+\+ |diff |Only in |Index: |-- ?$|[\r\n]*\z)")
    });
    let header = |hunk: &regex::bytes::Captures| {
        let rest = &patch[hunk.get_match().end()..];
        let body = &rest[..END.find(rest).map_or(rest.len(), |end| end.start())];
        let count = |other: u8| {
            let lines = body.split_inclusive(|&byte| byte == b'\n');
            lines.filter(|line| !line.starts_with(&[other]) && !line.starts_with(b"\\")).count()
        };
        let (old, new) = (hunk[1].escape_ascii(), hunk[2].escape_ascii());
        format!("@@ -{old},{} +{new},{} @@\n", count(b'+'), count(b'-'))
    };
    HUNK.replace_all(patch, header).into_owned()
}
