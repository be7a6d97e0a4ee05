use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;

use super::*;
use crate::files;

const SCRIPT: &[u8] = b"#!/bin/sh\n";

#[test]
fn sources_are_found_among_clutter_and_preferred_to_any_binary() {
    let upload = upload_of(&[
        ("hw/project/castle.cpp", CODE),
        ("hw/project/include/castle.h", b""),
        ("hw/design.pdf", b"%PDF"),
        ("hw/project/a.out", &elf(2)),
        ("hw/project/castle.o", &elf(1)),
        ("hw/project/._castle.cpp", b""),
        ("hw/project/CMakeLists.txt", b""),
        ("hw/project/build/CMakeFiles/CMakeCXXCompilerId.cpp", b""),
        ("hw/project/x64/Debug/hw.vcxproj.FileListAbsolute.txt", b""),
        ("hw/.history/castle_1.cpp", b""),
        ("hw/.git/hooks/update.sample", SCRIPT),
        ("__MACOSX/hw/castle.cpp", b""),
        (".DS_Store", b""),
    ]);
    assert_eq!(paths(&upload), ["castle.cpp", "design.pdf", "include/castle.h"]);
    assert!(upload.notes.is_empty());
}

#[test]
#[cfg(target_os = "linux")]
fn without_sources_only_a_real_program_is_kept() {
    let built: Entries =
        &[("bin/game", &elf(2)), ("a.o", &elf(1)), ("core", &elf(4)), ("lib.so.1", &elf(3))];
    assert_eq!(paths(&upload_of(built)), ["game"]);
}

#[test]
fn whatever_a_source_includes_is_kept_whole() {
    let table = vec![b' '; 100_000];
    let upload = upload_of(&[
        ("a.cpp", b"#include \"helpers\"\n"),
        ("helpers", b" # include \"data/table.txt\"\n"),
        ("data/table.txt", &table),
        ("a.obj", b""),
    ]);
    assert_eq!(paths(&upload), ["a.cpp", "data/table.txt", "helpers"]);
    assert_eq!(upload.files["data/table.txt"], table);
}

#[test]
fn thousands_of_other_files_never_crowd_out_the_document() {
    let folder = Folder::of(&[("a.cpp", CODE), ("z/design.pdf", b""), ("sketch.png", b"")]);
    assert_eq!(paths(&folder.upload("")), ["a.cpp", "sketch.png", "z/design.pdf"]);
    (0..2000).for_each(|number| folder.write(format!("{number}.txt"), b""));
    let upload = folder.upload("");
    assert_eq!(upload.files.len(), 101);
    assert!(upload.files.contains_key("z/design.pdf"));
}

#[test]
fn a_long_document_takes_little_memory_and_still_changes_the_hash() {
    let with =
        |last| upload_of(&[("a.cpp", CODE), ("a.pdf", &[vec![0; 1 << 20], vec![last]].concat())]);
    assert!(with(1).files["a.pdf"].len() < 70_000);
    assert_ne!(files::hash(&with(1).files), files::hash(&with(2).files));
}

#[test]
fn a_student_with_nothing_usable_is_told_what_was_found() {
    let folder =
        Folder::of(&[("ann/design.pdf", b""), ("ann/game.exe", b"MZ"), ("bob/.DS_Store", b"")]);
    let class = folder.class("");
    assert_refused(&last(&class.submissions[0]), "only `design.pdf` and `game.exe`");
    assert_refused(&last(&class.submissions[1]), "no files");
}

#[test]
fn a_link_is_followed_only_inside_the_students_folder_and_a_pipe_is_never_opened() {
    let folder =
        Folder::of(&[("ann/castle.cpp", CODE), ("ann/real.inc", b"// own"), ("bob/note", b"")]);
    symlink("real.inc", folder.path("ann/castle.h")).unwrap();
    symlink(".", folder.path("ann/loop")).unwrap();
    symlink("../ann/castle.cpp", folder.path("bob/castle.cpp")).unwrap();
    symlink("../ann", folder.path("bob/src")).unwrap();
    let made = std::process::Command::new("mkfifo").arg(folder.path("ann/pipe.cpp")).status();
    assert!(made.unwrap().success());
    let (ann, bob) = (folder.upload("ann"), folder.upload("bob"));
    assert_eq!(paths(&ann), ["castle.cpp", "castle.h", "real.inc"]);
    assert_eq!(ann.files["castle.h"], b"// own");
    assert_refused(&bob, "`castle.cpp` is a link");
    assert!(bob.files.is_empty());
}

#[test]
fn a_file_that_cannot_be_read_is_our_fault() {
    let folder = Folder::of(&[("ann.cpp", CODE)]);
    let class = folder.class("");
    fs::remove_file(folder.path("ann.cpp")).unwrap();
    assert!(class.submissions[0].attempts[0].open().is_err());
}

#[test]
fn a_class_is_folders_archives_sources_and_programs_and_the_rest_is_listed() {
    let folder = Folder::of(&[
        ("ann.b/castle.cpp", CODE),
        ("bob.tar.gz", &gzip(&tar(PROJECT))),
        ("cat.cpp", CODE),
        ("cat.pdf", b""),
        ("dan", SCRIPT),
        ("eve.dat", &zip(PROJECT)),
        ("README", b"hello"),
        ("marks.xlsx", &zip(&[("[Content_Types].xml", b"")])),
        (".DS_Store", b""),
    ]);
    let class = folder.class("");
    assert_eq!(ids(&class), ["ann.b", "bob", "cat", "dan", "eve"]);
    assert_eq!(paths(&last(&class.submissions[2])), ["cat.cpp", "cat.pdf"]);
    assert_eq!(class.unclaimed, ["README", "marks.xlsx"]);
    assert!(class.notices.is_empty());
}

#[test]
#[cfg(target_os = "linux")]
fn two_submissions_of_one_id_are_both_graded_and_flagged() {
    let folder =
        Folder::of(&[("ann/a.cpp", CODE), ("ann.zip", &zip(PROJECT)), ("zoé/a.cpp", CODE)]);
    folder.write(OsStr::from_bytes(b"zo\xe9/caf\xe9.cpp"), CODE);
    let class = folder.class("");
    assert_eq!(ids(&class), ["ann", "ann.zip", "zoé", "zoé+"]);
    assert!(class.submissions.iter().all(|twin| twin.attention[0].contains("same id")));
    assert_eq!(paths(&last(&class.submissions[3])), ["café.cpp"]);
}

#[test]
fn a_folder_one_level_too_high_or_too_low_draws_a_warning() {
    let folder = Folder::of(&[
        ("hw/ann/castle.cpp", CODE),
        ("hw/ann/castle.h", b""),
        ("hw/bob/a.cpp", CODE),
    ]);
    assert!(folder.class("").notices[0].contains("may hold a whole class"));
    assert!(folder.class("hw").notices.is_empty());
    assert!(folder.class("hw/ann").notices[0].contains("one student's files"));
}

#[test]
fn a_source_file_given_alone_brings_the_headers_beside_it() {
    let folder = Folder::of(&[PROJECT[0], PROJECT[1], ("other.cpp", b"")]);
    assert_eq!(paths(&folder.upload("castle.cpp")), ["castle.cpp", "castle.h"]);
    assert_eq!(paths(&folder.upload("other.cpp")), ["other.cpp"]);
}

#[test]
fn a_kit_around_the_work_is_no_part_of_it() {
    let how_to = include_bytes!("../../export/kit/README.txt");
    let kit: Entries =
        &[("gridgrade", &elf(2)), ("pack/provided/a.cpp", b""), ("gridgrade-check.html", b"")];
    let with = |readme: &[u8]| upload_of(&[kit, PROJECT, &[("README.txt", readme)]].concat());
    assert_eq!(paths(&with(how_to)), ["castle.cpp", "castle.h"]);
    assert_eq!(paths(&with(b"My design")), ["README.txt", "castle.cpp", "castle.h"]);
}
