//! A file or folder that has not been read yet, on disk or in an archive.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use walkdir::WalkDir;

use super::archive::{Content, Member};
use super::names;
use super::slice::Slice;

#[derive(Clone)]
pub struct Item {
    pub name: String,
    place: Place,
}

#[derive(Clone)]
enum Place {
    Disk(PathBuf),
    Packed(Arc<Member>),
    /// Its members, and the length of its own path, with which theirs start.
    PackedFolder(Vec<Arc<Member>>, usize),
    /// The LMS says that it was handed in, but the download lacks it.
    Missing,
}

impl Item {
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
        Ok(Self { name: names::decode(name.as_encoded_bytes()), place: Place::Disk(real) })
    }

    pub fn unpacked(members: Vec<Member>) -> Self {
        Self {
            name: String::new(),
            place: Place::PackedFolder(members.into_iter().map(Arc::new).collect(), 0),
        }
    }

    pub fn missing(name: &str) -> Self {
        Self { name: name.to_owned(), place: Place::Missing }
    }

    pub fn renamed(&self, name: &str) -> Self {
        Self { name: name.to_owned(), place: self.place.clone() }
    }

    pub fn shown_name(&self) -> String {
        format!("{}{}", self.name, if self.is_folder() { "/" } else { "" })
    }

    pub fn is_folder(&self) -> bool {
        match &self.place {
            Place::Disk(path) => path.is_dir(),
            Place::PackedFolder(..) => true,
            Place::Packed(_) | Place::Missing => false,
        }
    }

    pub fn is_link(&self) -> bool {
        match &self.place {
            Place::Disk(path) => path.is_symlink(),
            Place::Packed(member) => matches!(member.content, Content::Link),
            Place::PackedFolder(..) | Place::Missing => false,
        }
    }

    /// A pipe, socket or device, which could block whoever opens it.
    pub fn is_special(&self) -> bool {
        matches!(&self.place, Place::Disk(path) if path.exists() && !path.is_file() && !path.is_dir())
    }

    /// Where it lies on disk, with every link followed.
    pub fn real_path(&self) -> Option<PathBuf> {
        match &self.place {
            Place::Disk(path) => fs::canonicalize(path).ok(),
            _ => None,
        }
    }

    /// What a folder holds, by name.
    pub fn children(&self) -> Result<Vec<Self>> {
        match &self.place {
            Place::Disk(path) => {
                let entries = WalkDir::new(path).min_depth(1).max_depth(1).sort_by_file_name();
                let children = entries.into_iter().map(|entry| {
                    let entry = entry.with_context(|| unreadable(path))?;
                    let name = names::decode(entry.file_name().as_encoded_bytes());
                    Ok(Self { name, place: Place::Disk(entry.into_path()) })
                });
                children.collect()
            }
            Place::PackedFolder(members, start) => Ok(top_of(members, *start)),
            Place::Packed(_) | Place::Missing => Ok(Vec::new()),
        }
    }

    pub fn size(&self) -> Result<u64> {
        match &self.place {
            Place::Disk(path) => Ok(fs::metadata(path).with_context(|| unreadable(path))?.len()),
            Place::Packed(member) => Ok(member.size),
            Place::PackedFolder(..) | Place::Missing => Ok(0),
        }
    }

    pub fn read_with<T>(&self, read: impl FnOnce(&mut dyn Read) -> io::Result<T>) -> Result<T> {
        match &self.place {
            Place::Disk(path) => File::open(path)
                .and_then(|mut file| read(&mut file))
                .with_context(|| unreadable(path)),
            Place::Packed(member) => member.read_with(read),
            Place::PackedFolder(..) | Place::Missing => bail!(
                "`{}` was handed in, but the download does not hold it. Download the class again.",
                self.name
            ),
        }
    }

    /// At most the first `most` bytes.
    pub fn start(&self, most: u64) -> Result<Vec<u8>> {
        let mut content = Vec::with_capacity(self.size()?.min(most) as usize);
        self.read_with(|reader| reader.take(most).read_to_end(&mut content))?;
        Ok(content)
    }

    /// Enough to tell what kind of file it is.
    pub fn head(&self) -> Result<Vec<u8>> {
        self.start(512)
    }

    /// The content, for reading in any order. What is packed goes to a file that has no name, so
    /// that it costs no memory and cannot be left behind.
    pub fn slice(&self) -> Result<Slice> {
        if let Place::Disk(path) = &self.place {
            return File::open(path).and_then(Slice::whole).with_context(|| unreadable(path));
        }
        let mut copy = scratch_file()?;
        self.read_with(|reader| io::copy(reader, &mut copy))?;
        Ok(Slice::whole(copy)?)
    }
}

pub fn scratch_file() -> Result<File> {
    tempfile::tempfile().context("cannot make a scratch file. Check that $TMPDIR is writable")
}

fn unreadable(path: &Path) -> String {
    format!("cannot read {}. Check that it is there and that you may read it", path.display())
}

/// Groups members by the first part of their paths. Of two files with one name, the later counts.
fn top_of(members: &[Arc<Member>], start: usize) -> Vec<Item> {
    let mut files = BTreeMap::new();
    let mut folders = BTreeMap::<_, Vec<_>>::new();
    for member in members {
        let path = &member.path[start..];
        match path.split_once('/') {
            Some((folder, _)) if !folder.is_empty() && folder != ".." => {
                folders.entry(folder).or_default().push(member.clone());
            }
            _ if matches!(member.content, Content::Folder) => {}
            _ => drop(files.insert(path, Place::Packed(member.clone()))),
        }
    }
    let folders = folders
        .into_iter()
        .map(|(name, inside)| (name, Place::PackedFolder(inside, start + name.len() + 1)));
    let mut items: Vec<_> =
        folders.chain(files).map(|(name, place)| Item { name: name.to_owned(), place }).collect();
    items.sort_by(|a, b| a.name.cmp(&b.name));
    items
}
