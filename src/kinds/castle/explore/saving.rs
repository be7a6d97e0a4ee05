//! Writes a board into a folder, never over another file.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use gridgrade_reference::castle::Board;

/// Saves the board as `STEM.txt`, or `STEM-2.txt` and so on where that name is another file's. A
/// file that holds this very board already is left as it is.
pub fn save(folder: &Path, stem: &str, board: &Board) -> Result<PathBuf> {
    let content = board.to_string();
    let write = || {
        fs::create_dir_all(folder)?;
        let mut path = folder.join(format!("{stem}.txt"));
        for copy in 2.. {
            match File::create_new(&path) {
                Ok(mut file) => {
                    file.write_all(content.as_bytes())
                        .inspect_err(|_| drop(fs::remove_file(&path)))?;
                    break;
                }
                Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(error),
                Err(_)
                    if path.is_file()
                        && fs::read(&path).is_ok_and(|old| old == content.as_bytes()) =>
                {
                    break;
                }
                Err(_) => path = folder.join(format!("{stem}-{copy}.txt")),
            }
        }
        Ok(path)
    };
    write().with_context(|| {
        format!(
            "cannot write a board into {}. Name a folder that you may write to",
            folder.display()
        )
    })
}
