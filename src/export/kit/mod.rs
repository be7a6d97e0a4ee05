//! A student kit: the binary, a how-to, and the part of a pack that students may see.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use toml::{Table, Value};

use super::archive::{Archive, Format};
use super::binary::Binary;
use crate::engine::Judge;
use crate::files::{self, Files};
use crate::intake::kit::{PACK, PROGRAM, README};
use crate::pack::{self, MANIFEST, Pack};
use crate::results::Group;
use crate::score;

/// Takes only what belongs to a public case. Whatever else lies in an instructor's folder, such
/// as notes or an old copy of the solution, stays behind.
pub fn public_pack(pack: &Pack, judge: &dyn Judge) -> Result<Pack> {
    let checks = judge.checks();
    let shown = checks.iter().filter(|check| !check.hidden);
    let public: BTreeSet<_> = shown
        .filter(|check| check.id.group() == Group::Case)
        .map(|check| check.id.name().to_lowercase())
        .collect();
    let belongs = |path: &str| {
        let inside = path.strip_prefix("cases/").unwrap_or(path).to_lowercase();
        let name = inside.split('/').next().unwrap_or(&inside);
        name.rsplit_once('.').is_some_and(|(stem, _)| public.contains(stem))
    };
    // A source named after a case is likelier a solution than an input, unless in the case's folder.
    let is_source = |path: &str| {
        (files::is_cpp(path) || files::is_header(path)) && !path.to_lowercase().contains(".files/")
    };
    let is_secret = |path: &str| pack::is_hidden(path) || pack.is_solution(path) || is_source(path);
    let mut kept: Files = pack.files.clone();
    let is_public_main =
        |path: &str| pack.case_mains().any(|main| main.path == path && !main.hidden);
    let is_provided = |path: &str| pack::is_provided(path) && !pack.is_solution(path);
    kept.retain(|path, _| {
        belongs(path) && !is_secret(path) || is_public_main(path) || is_provided(path)
    });
    kept.extend(judge.expected_files()?);
    kept.insert(MANIFEST.to_owned(), manifest(pack, &public)?.into_bytes());
    Pack::from_files(PACK, kept)
}

/// Written afresh, which also drops the instructor's comments.
fn manifest(pack: &Pack, public: &BTreeSet<String>) -> Result<String> {
    let mut settings: Table = pack.all_sections()?;
    settings.remove("solution");
    settings.remove("generator");
    if let Some(Value::Table(points)) = settings.get_mut("points") {
        let fits = |key: &str, stem: &str| score::points::fits(key, &format!("case/{stem}"));
        points.retain(|key, _| {
            !key.starts_with("case/") || public.iter().any(|stem| fits(key, stem))
        });
        // The group's points were those of the hidden cases alone.
        if public.iter().all(|stem| points.keys().any(|key| fits(key, stem))) {
            points.remove("case");
        }
    }
    Ok(toml::to_string(&settings)?)
}

/// A tar.gz where `out` is named so, and otherwise a zip.
pub fn write(out: &Path, public: &Pack, binary: Binary) -> Result<()> {
    let folder = format!("{}-kit", files::safe_name(&public.name.to_lowercase()));
    let mut kit = Archive::default();
    kit.add(&format!("{folder}/{README}"), include_str!("README.txt"));
    kit.add_program(&format!("{folder}/{PROGRAM}"), binary.content);
    kit.add_folder(&format!("{folder}/{PACK}"), public.files.clone());
    kit.write(out, Format::named(&out.to_string_lossy()).unwrap_or(Format::Zip))
}
