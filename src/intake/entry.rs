//! A file or folder that has not been read yet, on disk or in an archive.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use walkdir::WalkDir;

use super::member::{Content, Member};
use super::slice::{Slice, scratch_file};
use crate::text;

#[derive(Clone)]
pub struct Entry {
    pub name: String,
    location: Location,
}

#[derive(Clone)]
enum Location {
    Disk(PathBuf),
    Packed(Arc<Member>),
    /// Its members, and the length of its own path, with which theirs start.
    PackedFolder(Vec<Arc<Member>>, usize),
    /// The LMS says that it was handed in, but the download lacks it.
    Missing,
}

impl Entry {
    /// A path that the user gave, which may be a link.
    pub fn at(path: &Path) -> Result<Self> {
        let real = fs::canonicalize(path)
            .with_context(|| format!("cannot find {}. Check the path", path.display()))?;
        ensure!(
            real.is_dir() || real.is_file(),
            "{} is neither a file nor a folder. Check the path.",
            path.display()
        );
        let name = path.file_name().or(real.file_name()).unwrap_or(path.as_os_str());
        Ok(Self { name: text::decode(name.as_encoded_bytes()), location: Location::Disk(real) })
    }

    pub fn unpacked(members: Vec<Member>) -> Self {
        Self {
            name: String::new(),
            location: Location::PackedFolder(members.into_iter().map(Arc::new).collect(), 0),
        }
    }

    pub fn missing(name: &str) -> Self {
        Self { name: name.to_owned(), location: Location::Missing }
    }

    pub fn renamed(&self, name: &str) -> Self {
        Self { name: name.to_owned(), location: self.location.clone() }
    }

    pub fn shown_name(&self) -> String {
        format!("{}{}", self.name, if self.is_folder() { "/" } else { "" })
    }

    pub fn is_folder(&self) -> bool {
        match &self.location {
            Location::Disk(path) => path.is_dir(),
            Location::PackedFolder(..) => true,
            Location::Packed(_) | Location::Missing => false,
        }
    }

    pub fn is_link(&self) -> bool {
        match &self.location {
            Location::Disk(path) => path.is_symlink(),
            Location::Packed(member) => matches!(member.content, Content::Link),
            Location::PackedFolder(..) | Location::Missing => false,
        }
    }

    /// A pipe, socket or device, which could block whoever opens it.
    pub fn is_special(&self) -> bool {
        matches!(&self.location, Location::Disk(path) if path.exists() && !path.is_file() && !path.is_dir())
    }

    /// Where it lies on disk, with every link followed.
    pub fn real_path(&self) -> Option<PathBuf> {
        match &self.location {
            Location::Disk(path) => fs::canonicalize(path).ok(),
            _ => None,
        }
    }

    /// What a folder holds, by name.
    pub fn children(&self) -> Result<Vec<Self>> {
        match &self.location {
            Location::Disk(path) => {
                let entries = WalkDir::new(path).min_depth(1).max_depth(1).sort_by_file_name();
                let children = entries.into_iter().map(|child| {
                    let child = child.with_context(|| unreadable(path))?;
                    let name = text::decode(child.file_name().as_encoded_bytes());
                    Ok(Self { name, location: Location::Disk(child.into_path()) })
                });
                children.collect()
            }
            Location::PackedFolder(members, start) => Ok(top_of(members, *start)),
            Location::Packed(_) | Location::Missing => Ok(Vec::new()),
        }
    }

    pub fn size(&self) -> Result<u64> {
        match &self.location {
            Location::Disk(path) => Ok(fs::metadata(path).with_context(|| unreadable(path))?.len()),
            Location::Packed(member) => Ok(member.size),
            Location::PackedFolder(..) | Location::Missing => Ok(0),
        }
    }

    pub fn read_with<T>(&self, read: impl FnOnce(&mut dyn Read) -> io::Result<T>) -> Result<T> {
        match &self.location {
            Location::Disk(path) => File::open(path)
                .and_then(|mut file| read(&mut file))
                .with_context(|| unreadable(path)),
            Location::Packed(member) => member.read_with(read),
            Location::PackedFolder(..) | Location::Missing => bail!(
                "`{}` was handed in, but the download does not hold it. Download the class again.",
                self.name
            ),
        }
    }

    /// At most the first `max` bytes.
    pub fn start(&self, max: u64) -> Result<Vec<u8>> {
        let mut content = Vec::with_capacity(self.size()?.min(max) as usize);
        self.read_with(|reader| reader.take(max).read_to_end(&mut content))?;
        Ok(content)
    }

    /// Enough to tell what kind of file it is.
    pub fn head(&self) -> Result<Vec<u8>> {
        self.start(512)
    }

    /// The content, for reading in any order. What is packed goes to a file that has no name, so
    /// that it costs no memory and cannot be left behind.
    pub fn slice(&self) -> Result<Slice> {
        if let Location::Disk(path) = &self.location {
            return File::open(path).and_then(Slice::whole).with_context(|| unreadable(path));
        }
        let mut copy = scratch_file()?;
        self.read_with(|reader| io::copy(reader, &mut copy))?;
        Ok(Slice::whole(copy)?)
    }
}

fn unreadable(path: &Path) -> String {
    format!("cannot read {}. Check that it is there and that you may read it", path.display())
}

/// Groups members by the first part of their paths. Of two files with one name, the later counts.
fn top_of(members: &[Arc<Member>], start: usize) -> Vec<Entry> {
    let mut files = BTreeMap::new();
    let mut folders = BTreeMap::<_, Vec<_>>::new();
    for member in members {
        let path = &member.path[start..];
        match path.split_once('/') {
            Some((folder, _)) if !folder.is_empty() && folder != ".." => {
                folders.entry(folder).or_default().push(member.clone());
            }
            _ if matches!(member.content, Content::Folder) => {}
            _ => drop(files.insert(path, Location::Packed(member.clone()))),
        }
    }
    let folders = folders
        .into_iter()
        .map(|(name, inside)| (name, Location::PackedFolder(inside, start + name.len() + 1)));
    let mut entries: Vec<_> = folders
        .chain(files)
        .map(|(name, location)| Entry { name: name.to_owned(), location })
        .collect();
    entries.sort_by(|a, b| a.name.cmp(&b.name));
    entries
}
