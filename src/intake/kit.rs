//! What a student kit holds. Students work inside the kit's folder, and none of this is their work.

use std::path::Path;

use super::entry::Entry;

pub const PROGRAM: &str = "gridgrade";
pub const PACK: &str = "pack";
pub const README: &str = "README.txt";
pub const README_TITLE: &str = "Check your work before you hand it in";
/// What `check --open` writes.
pub const PAGE: &str = "gridgrade-check.html";

pub fn is_kit(folder: &Path) -> bool {
    folder.join(PROGRAM).is_file() && folder.join(PACK).is_dir()
}

/// Takes the kit's own files out of what a folder holds. A student may have rewritten the how-to.
pub(super) fn leave_out(entries: &mut Vec<Entry>) {
    let has = |name| entries.iter().any(|entry| entry.name == name);
    let is_kit = has(PROGRAM) && has(PACK);
    entries.retain(|entry| match entry.name.as_str() {
        PAGE => false,
        PROGRAM | PACK => !is_kit,
        README if is_kit && !entry.is_link() && !entry.is_special() => {
            !entry.head().is_ok_and(|head| head.starts_with(README_TITLE.as_bytes()))
        }
        _ => true,
    });
}
