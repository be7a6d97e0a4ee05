//! Finds the pack and the student's work when `check` is not given them, or asks.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Result, bail};
use walkdir::WalkDir;

use crate::intake::kit;
use crate::pack::{MANIFEST, Pack};
use crate::{files, text};

const MAX_DEPTH: usize = 4;
/// Keeps the search quick in a home folder.
const MAX_ENTRIES: usize = 2000;
const MAX_CHOICES: usize = 9;

/// One argument is the assignment if it names a pack, and otherwise the work.
pub fn both(first: Option<String>, second: Option<PathBuf>) -> Result<(String, PathBuf)> {
    let names_pack = |given: &String| is_pack(Path::new(given)) || Pack::open(given).is_ok();
    match (first, second) {
        (Some(assignment), Some(work)) => Ok((assignment, work)),
        (Some(assignment), None) if names_pack(&assignment) => Ok((assignment, work()?)),
        (Some(work), None) => Ok((assignment()?, work.into())),
        (None, _) => Ok((assignment()?, work()?)),
    }
}

fn is_pack(folder: &Path) -> bool {
    folder.join(MANIFEST).is_file()
}

/// The kit's pack: here, or beside this program.
fn assignment() -> Result<String> {
    let beside = env::current_exe().ok().map(|program| program.with_file_name(kit::PACK));
    let found = [PathBuf::from(kit::PACK)].into_iter().chain(beside).find(|folder| is_pack(folder));
    match found {
        Some(folder) => Ok(folder.to_string_lossy().into_owned()),
        None => ask(
            "There is no `pack` folder here, so it is not clear which assignment to check.",
            "Type `castle`, `stratego` or the path of the pack",
            "Go into the unpacked kit, or run: gridgrade check ASSIGNMENT YOUR-WORK",
        ),
    }
}

fn work() -> Result<PathBuf> {
    let mut found = candidates(Path::new("."));
    if found.is_empty() && kit::is_kit(Path::new(".")) {
        // The kit may have been unpacked into the project, or beside it. Archives there are downloads.
        found = candidates(Path::new(".."));
        found.retain(|path| path.is_dir());
    }
    let trouble = match &found[..] {
        [only] => return Ok(only.clone()),
        [] => {
            "Your work was not found: there is no .cpp file, and no folder or zip with one, here."
                .to_owned()
        }
        several => {
            let names = several.iter().map(|path| path.to_string_lossy());
            format!("Your work could be any of {}.", text::some_of(names, MAX_CHOICES))
        }
    };
    let answer = ask(
        &trouble,
        "Type the path of your folder, zip or .cpp file, or drag it into this window",
        "Name your folder, zip or .cpp file: gridgrade check PATH/TO/YOUR/WORK",
    )?;
    Ok(typed_path(&answer))
}

/// The folder itself if it has sources, and otherwise what it holds that could be a project.
fn candidates(folder: &Path) -> Vec<PathBuf> {
    let children = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut children: Vec<_> = children.map(|child| child.path()).collect();
    children.retain(|path| !is_skipped(path));
    children.sort();
    if children.iter().any(|path| is_source(path)) {
        return vec![folder.to_owned()];
    }
    children.retain(|path| {
        let is_archive =
            files::has_extension(&path.to_string_lossy(), &["zip", "tgz", "gz", "tar"]);
        let inside = WalkDir::new(path).max_depth(MAX_DEPTH).into_iter();
        let mut inside = inside.filter_entry(|entry| !is_skipped(entry.path())).take(MAX_ENTRIES);
        is_archive || inside.any(|entry| entry.is_ok_and(|entry| is_source(entry.path())))
    });
    children.iter().map(|path| path.strip_prefix(".").unwrap_or(path).to_owned()).collect()
}

fn is_source(path: &Path) -> bool {
    files::is_cpp(&path.to_string_lossy()) && path.is_file()
}

fn is_skipped(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with('.') || name.contains("-kit.") || is_pack(path)
}

/// Without a terminal there is nobody to ask, so the question becomes an error.
fn ask(trouble: &str, question: &str, remedy: &str) -> Result<String> {
    let mut answer = String::new();
    if io::stdin().is_terminal() {
        write!(io::stderr(), "{trouble}\n{question}: ")?;
        io::stdin().read_line(&mut answer)?;
    }
    if answer.trim().is_empty() {
        bail!("{trouble}\n{remedy}");
    }
    Ok(answer.trim().to_owned())
}

/// No shell has seen the answer, and a terminal quotes a path that is dragged into it.
fn typed_path(answer: &str) -> PathBuf {
    let unquoted =
        shlex::split(answer).filter(|words| words.len() == 1 && !Path::new(answer).exists());
    let path = PathBuf::from(unquoted.map_or(answer.to_owned(), |words| words.concat()));
    match (path.strip_prefix("~"), env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path,
    }
}
