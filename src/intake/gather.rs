//! Walks what a student handed in, through folders and archives, and finds the files.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::archive::{self, Content};
use super::item::Item;
use super::layout::{self, Found, Kind, Tree};
use super::limits::{self, Allowance, Refusal, catch_refusal};
use super::names::{self, SEPARATORS};
use crate::files;

pub struct Gatherer {
    pub allowance: Allowance,
    pub notes: Vec<String>,
    /// Why some part was left out. It is a refusal unless there is code elsewhere.
    pub problems: Vec<String>,
    /// The student's folders on disk, which no link may lead out of.
    roots: Vec<PathBuf>,
}

/// The loose files of one folder tree, and its archives, by the folder in which each lies.
#[derive(Default)]
struct Level {
    tree: Tree,
    archives: Vec<(String, Item)>,
}

impl Gatherer {
    pub fn new(items: &[Item]) -> Self {
        let roots = items.iter().filter_map(Item::real_path).collect();
        Self { allowance: Allowance::for_student(), notes: Vec::new(), problems: Vec::new(), roots }
    }

    /// A folder among `items` is the student's own, so its name is no part of any path.
    pub fn gather(&mut self, items: &[Item], nesting: usize) -> Result<Tree> {
        let mut level = Level::default();
        for item in items {
            if item.is_folder() {
                self.walk(item, "", &mut level)?;
            } else if item.is_link() && item.real_path().is_none() {
                self.problems.push(link_problem(&item.name));
            } else {
                self.add_file(item, "", &mut level)?;
            }
        }
        for (folder, item) in level.archives {
            match catch_refusal(self.unpack(&item, nesting + 1))? {
                Ok(inner) => {
                    layout::merge(&mut level.tree, &folder, names::stem(&item.name), inner)
                }
                Err(cause) => self.problems.push(cause),
            }
        }
        Ok(layout::unwrapped(level.tree))
    }

    fn walk(&mut self, folder: &Item, path: &str, level: &mut Level) -> Result<()> {
        if path.matches('/').count() > limits::FOLDER_DEPTH || path.len() > 600 {
            bail!(Refusal(format!(
                "The folders around `{}` are nested too deep. Put your files in one folder.",
                folder.name
            )));
        }
        for item in folder.children()? {
            if names::lies_in_clutter(&item.name) {
                continue;
            }
            if item.real_path().is_some() {
                self.allowance.entries.spend(1, &item.name)?;
            }
            if item.is_link() && !item.real_path().is_some_and(|target| self.is_own_file(&target)) {
                self.problems.push(link_problem(&format!("{path}{}", item.name)));
            } else if item.is_folder() {
                self.walk(&item, &format!("{}/", joined(path, &item.name)?), level)?;
            } else {
                self.add_file(&item, path, level)?;
            }
        }
        Ok(())
    }

    fn is_own_file(&self, target: &Path) -> bool {
        target.is_file() && self.roots.iter().any(|root| target.starts_with(root))
    }

    fn add_file(&mut self, item: &Item, folder: &str, level: &mut Level) -> Result<()> {
        let path = joined(folder, &item.name)?;
        if item.is_special() {
            self.problems
                .push(format!("`{path}` is not an ordinary file. Hand in the file itself."));
            return Ok(());
        }
        let head = item.head()?;
        let kind = if archive::is_archive(&head) || names::is_named_as_archive(&path) {
            if item.size()? > limits::UNPACKED_BYTES {
                self.problems.push(self.allowance.unpacked.passed_by(&path).0);
                return Ok(());
            }
            if names::is_named_as_archive(&path) || !archive::is_office_file(item) {
                level.archives.push((folder.to_owned(), item.clone()));
                return Ok(());
            }
            if names::is_document(&path) { Kind::Document } else { Kind::Other }
        } else if names::is_source(&path) {
            self.allowance.sources.spend(1, &path)?;
            Kind::Source(read_source(item, &mut self.allowance)?)
        } else if names::is_document(&path) {
            Kind::Document
        } else if names::is_program(&item.name, &head) {
            Kind::Program
        } else if names::is_build_product(&item.name, &head) {
            Kind::BuildProduct
        } else {
            Kind::Other
        };
        layout::insert(&mut level.tree, path, Found { kind, item: item.clone() });
        Ok(())
    }

    fn unpack(&mut self, item: &Item, nesting: usize) -> Result<Tree> {
        let name = &item.name;
        if nesting > limits::ARCHIVE_DEPTH {
            bail!(Refusal(format!(
                "`{name}` lies inside {} other archives, which is too deep. Hand in one zip.",
                limits::ARCHIVE_DEPTH
            )));
        }
        self.allowance.archives.spend(1, name)?;
        let listing = archive::list(item, &mut self.allowance)?;
        for member in &listing.members {
            let path = &member.path;
            match member.content {
                Content::Folder => {}
                _ if names::climbs_out(path) => bail!(Refusal(format!(
                    "`{name}` holds `{path}`, which points outside the archive. Put your files in one folder and zip that."
                ))),
                Content::Link if names::is_source(path) => {
                    bail!(Refusal(format!("In `{name}`, {}", link_problem(path))))
                }
                _ => {}
            }
        }
        if listing.repeats_a_name {
            self.notes
                .push(format!("`{name}` holds two files of one name. The later one was used."));
        }
        self.gather(&[Item::unpacked(listing.members)], nesting)
    }
}

pub fn read_source(item: &Item, allowance: &mut Allowance) -> Result<Vec<u8>> {
    let size = item.size()?;
    allowance.source_bytes.spend(size, files::file_name(&item.name))?;
    // Reading to the very end is what makes a zip verify its checksum.
    item.start(size + 2)
}

fn link_problem(path: &str) -> String {
    format!("`{path}` is a link, which the grader does not follow. Hand in the file itself.")
}

/// A name on disk may hold `\` between folders, where a zip from Windows was unpacked badly.
fn joined(folder: &str, name: &str) -> Result<String> {
    if names::climbs_out(name) {
        bail!(Refusal(format!(
            "`{folder}{name}` points outside the submission. Put your files in one folder and hand that in."
        )));
    }
    let parts = name.split(SEPARATORS).filter(|part| !matches!(*part, "" | "."));
    let path = parts.map(names::writable).collect::<Vec<_>>().join("/");
    Ok(format!("{folder}{}", if path.is_empty() { "_" } else { &path }))
}
