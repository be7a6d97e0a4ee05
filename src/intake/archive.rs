//! Lists and reads zip, tar and gzip files. No entry is ever written under its own name.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::io::{self, BufReader, Read};
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use flate2::read::GzDecoder;
use zip::read::ZipArchiveMetadata;
use zip::result::ZipError;
use zip::{ZipArchive, ZipReadOptions};

use super::item::{Item, scratch_file};
use super::limits::{Allowance, Refusal};
use super::names::{self, SEPARATORS};
use super::slice::{Metered, Slice};

pub struct Listing {
    pub members: Vec<Member>,
    pub repeats_a_name: bool,
}

pub struct Member {
    /// With `/` between its parts, and at the end of a folder's.
    pub path: String,
    pub size: u64,
    pub content: Content,
}

pub enum Content {
    Folder,
    Link,
    Zipped(Arc<Zip>, usize),
    /// A tar cannot be read out of order, so its files are copied to one scratch file.
    Copied(Slice),
}

pub struct Zip {
    blame: Blame,
    file: Slice,
    index: Arc<ZipArchiveMetadata>,
}

/// Words a fault in an archive for whoever made it.
struct Blame {
    archive: String,
    is_students: bool,
}

impl Blame {
    fn because(&self, cause: &str) -> anyhow::Error {
        let archive = &self.archive;
        if self.is_students {
            Refusal(format!("`{archive}` {cause}. Make a new, ordinary zip and hand that in."))
                .into()
        } else {
            anyhow!("`{archive}` {cause}. Download it again, or unpack it and grade the folder.")
        }
    }

    fn damaged(&self) -> anyhow::Error {
        self.because("is damaged or incomplete")
    }

    /// An error from the system, such as a full disk, is never the archive's fault.
    fn io(&self, error: io::Error) -> anyhow::Error {
        if error.raw_os_error().is_some() {
            return anyhow!(error).context(format!("cannot unpack `{}`", self.archive));
        }
        error.downcast::<ZipError>().map_or_else(|_| self.damaged(), |error| self.zip(error))
    }

    fn zip(&self, error: ZipError) -> anyhow::Error {
        match error {
            ZipError::Io(error) => self.io(error),
            ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => {
                self.because("is encrypted with a password")
            }
            ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
                self.because("is packed in an unusual way that the grader cannot open")
            }
            _ => self.damaged(),
        }
    }
}

enum Format {
    Zip,
    Tar,
    Gzip,
    Unsupported(&'static str),
}

fn format_of(head: &[u8]) -> Option<Format> {
    match head {
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] | [b'P', b'K', 7, 8, ..] => {
            Some(Format::Zip)
        }
        [0x1f, 0x8b, ..] => Some(Format::Gzip),
        [b'R', b'a', b'r', b'!', 0x1a, ..] => Some(Format::Unsupported("RAR")),
        [b'7', b'z', 0xbc, 0xaf, ..] => Some(Format::Unsupported("7z")),
        [0xfd, b'7', b'z', b'X', b'Z', ..] => Some(Format::Unsupported("xz")),
        [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..] => Some(Format::Unsupported("bzip2")),
        _ => is_tar(head).then_some(Format::Tar),
    }
}

/// The oldest tars have no magic bytes, but every header has a checksum.
fn is_tar(head: &[u8]) -> bool {
    let Some(block) = head.get(..512) else { return false };
    let mut header = tar::Header::from_byte_slice(block).clone();
    let stated = header.cksum().ok();
    header.set_cksum();
    stated.is_some() && stated == header.cksum().ok()
}

pub fn is_archive(head: &[u8]) -> bool {
    format_of(head).is_some()
}

/// Word, LibreOffice and Pages files are zips too.
pub fn is_office_file(item: &Item) -> bool {
    let marks = ["[Content_Types].xml", "mimetype", "Index/Document.iwa", "Index.zip"];
    if !matches!(item.head().as_deref().map(format_of), Ok(Some(Format::Zip))) {
        return false;
    }
    match list(item, &mut Allowance::for_student()) {
        Ok(listing) => listing.members.iter().any(|member| marks.contains(&member.path.as_str())),
        Err(_) => names::is_document(&item.name),
    }
}

pub fn list(item: &Item, allowance: &mut Allowance) -> Result<Listing> {
    let blame = Blame { archive: item.name.clone(), is_students: allowance.is_students };
    let format = format_of(&item.head()?);
    let mut listing = match format {
        Some(Format::Zip) => list_zip(item.slice()?, blame, allowance)?,
        Some(Format::Tar) => list_tar(BufReader::new(item.slice()?), &blame, allowance)?,
        Some(Format::Gzip) => list_gzip(item.slice()?, &blame, allowance)?,
        Some(Format::Unsupported(kind)) => {
            return Err(
                blame.because(&format!("is in the {kind} format, which the grader cannot open"))
            );
        }
        None => return Err(blame.because("is damaged, or is not the archive that its name says")),
    };
    let mut paths = BTreeSet::new();
    for member in &mut listing.members {
        member.path = tidy(&member.path, matches!(member.content, Content::Folder));
        let repeated = !paths.insert(member.path.as_str());
        listing.repeats_a_name |= repeated && !matches!(member.content, Content::Folder);
    }
    Ok(listing)
}

/// Drops `./` and doubled slashes, and keeps what shows that a path climbs out.
fn tidy(path: &str, is_folder: bool) -> String {
    let parts: Vec<_> = path.split(SEPARATORS).filter(|part| !matches!(*part, "" | ".")).collect();
    let root = if path.starts_with(SEPARATORS) { "/" } else { "" };
    format!("{root}{}{}", parts.join("/"), if is_folder { "/" } else { "" })
}

fn list_zip(file: Slice, blame: Blame, allowance: &mut Allowance) -> Result<Listing> {
    let left = Cell::new(allowance.index_bytes);
    let archive =
        match ZipArchive::new(Metered { inner: BufReader::new(file.clone()), left: &left }) {
            Err(_) if left.get() == 0 => bail!(allowance.entries.passed_by(&blame.archive)),
            Err(error) => return Err(blame.zip(error)),
            // The end is cut off, and what was found is the end of a zip inside it.
            Ok(archive) if archive.offset() > 4 => return Err(blame.damaged()),
            Ok(archive) => archive,
        };
    let zip = Arc::new(Zip { blame, file, index: archive.metadata() });
    let mut members = Vec::new();
    for at in 0..zip.index.len() {
        let entry = zip.index.entry(at).map_err(|error| zip.blame.zip(error))?;
        let path = entry.name().map_err(|error| zip.blame.zip(error))?.into_owned();
        if allowance.is_students && names::lies_in_clutter(&path) {
            continue;
        }
        let content = match (entry.is_dir(), entry.is_symlink()) {
            (true, _) => Content::Folder,
            (_, true) => Content::Link,
            _ => Content::Zipped(zip.clone(), at),
        };
        members.push(Member { path, size: entry.size(), content });
    }
    let total = members.iter().fold(0, |total, member| member.size.saturating_add(total));
    allowance.unpacked.spend(total, &zip.blame.archive)?;
    allowance.entries.spend(members.len() as u64, &zip.blame.archive)?;
    Ok(Listing { members, repeats_a_name: zip.index.has_duplicate_names() })
}

fn list_gzip(file: Slice, blame: &Blame, allowance: &mut Allowance) -> Result<Listing> {
    let mut head = Vec::new();
    GzDecoder::new(file.clone())
        .take(512)
        .read_to_end(&mut head)
        .map_err(|error| blame.io(error))?;
    if matches!(format_of(&head), Some(Format::Tar)) {
        return list_tar(GzDecoder::new(file), blame, allowance);
    }
    let mut copy = scratch_file()?;
    let mut content = GzDecoder::new(file).take(allowance.unpacked.left + 1);
    let size = io::copy(&mut content, &mut copy).map_err(|error| blame.io(error))?;
    allowance.unpacked.spend(size.min(allowance.unpacked.left), &blame.archive)?;
    if content.limit() == 0 {
        bail!(allowance.unpacked.passed_by(&blame.archive));
    }
    let path = names::stem(&blame.archive).to_owned();
    let member = Member { path, size, content: Content::Copied(Slice::whole(copy)?) };
    Ok(Listing { members: vec![member], repeats_a_name: false })
}

fn list_tar(reader: impl Read, blame: &Blame, allowance: &mut Allowance) -> Result<Listing> {
    /// The tar library holds an entry's headers in memory, however long they claim to be.
    const HEADER_BYTES: u64 = 1 << 20;
    const LONGEST_PATH: usize = 1024;
    let left = Cell::new(HEADER_BYTES);
    let mut tar = tar::Archive::new(Metered { inner: reader, left: &left });
    let copy = Arc::new(scratch_file()?);
    let (mut members, mut copied) = (Vec::new(), 0);
    for entry in tar.entries().map_err(|error| blame.io(error))? {
        let mut entry = entry.map_err(|error| blame.io(error))?;
        let (path, size) = (names::decode(&entry.path_bytes()), entry.size());
        allowance.unpacked.spend(size.saturating_add(HEADER_BYTES - left.get()), &blame.archive)?;
        left.set(size.saturating_add(HEADER_BYTES));
        let is_kept = !(allowance.is_students && names::lies_in_clutter(&path));
        let read = if is_kept {
            io::copy(&mut entry, &mut &*copy)
        } else {
            io::copy(&mut entry, &mut io::sink())
        };
        if read.map_err(|error| blame.io(error))? != size || path.len() > LONGEST_PATH {
            return Err(blame.damaged());
        }
        left.set(HEADER_BYTES);
        if !is_kept {
            continue;
        }
        copied += size;
        let content = match entry.header().entry_type() {
            kind if kind.is_dir() => Content::Folder,
            kind if kind.is_symlink() || kind.is_hard_link() => Content::Link,
            kind if kind.is_pax_global_extensions() => continue,
            _ => Content::Copied(Slice::new(copy.clone(), copied - size, size)),
        };
        allowance.entries.spend(1, &blame.archive)?;
        members.push(Member { path, size, content });
    }
    // gzip's checksum comes last.
    let mut padding = tar.into_inner().inner.take(HEADER_BYTES);
    io::copy(&mut padding, &mut io::sink()).map_err(|error| blame.io(error))?;
    Ok(Listing { members, repeats_a_name: false })
}

impl Member {
    pub fn read_with<T>(&self, read: impl FnOnce(&mut dyn Read) -> io::Result<T>) -> Result<T> {
        match &self.content {
            Content::Folder | Content::Link => Ok(read(&mut io::empty())?),
            Content::Copied(slice) => Ok(read(&mut slice.clone())?),
            Content::Zipped(zip, at) => {
                let mut file = zip.file.clone();
                let entry = zip.index.entry(*at);
                let opened =
                    entry.and_then(|entry| entry.with_reader(&mut file, ZipReadOptions::new()));
                let inner = opened.map_err(|error| zip.blame.zip(error))?;
                // The limits went by the size that the entry claims, so it may not give more.
                let left = Cell::new(self.size.saturating_add(1));
                read(&mut Metered { inner, left: &left }).map_err(|error| zip.blame.io(error))
            }
        }
    }
}
