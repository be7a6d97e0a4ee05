//! Classes as they arrive, through `grade`, `check` and `export sources`.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::path::PathBuf;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::support::{TestDir, assert_holds, check_of, failures, student};

pub const RIGHT: &str = "#include <cstdio>\nint main() { std::puts(\"right\"); }\n";

pub fn wrong() -> String {
    RIGHT.replace("right", "mistaken")
}

/// A folder with `pack`, an assignment of one case, worth 100, that `RIGHT` solves.
pub fn dir_with_pack() -> TestDir {
    let dir = TestDir::new();
    let settings = "format = 1\nkind = \"program\"\nsolution = \"solution\"\nsanitize = false\n";
    dir.write(
        "pack/assignment.toml",
        format!("{settings}[points]\ncase = 100\n[partial]\nshare = 0\n"),
    );
    dir.write("pack/solution/main.cpp", RIGHT);
    dir.write("pack/one.in", "");
    dir
}

pub fn zip(entries: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, content) in entries {
        writer.start_file(*path, SimpleFileOptions::default()).unwrap();
        writer.write_all(content.as_ref()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn contents(dir: &TestDir, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = walkdir::WalkDir::new(dir.path(folder)).into_iter().map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_file());
    files.map(|file| (file.relative_path().into(), std::fs::read(file.path()).unwrap())).collect()
}

#[test]
fn everyone_in_a_messy_class_gets_a_row_and_the_class_is_never_written_to() {
    let dir = dir_with_pack();
    let cluttered = [
        ("My Project\\-o é 作业.cpp", RIGHT),
        ("My Project\\a.out", "#!/bin/sh\necho stale\n"),
        ("My Project\\CMakeFiles\\id.cpp", "int main() {}"),
        ("__MACOSX/._main.cpp", "\0\x05"),
    ];
    dir.write("class/-cluttered é.dat", zip(&cluttered));
    dir.write("class/single.cpp", RIGHT);
    dir.write("class/program", "#!/bin/sh\necho right\n");
    dir.write("class/climbs.zip", zip(&[("../../escaped.cpp", RIGHT)]));
    dir.write("class/cut.zip", &zip(&[("main.cpp", RIGHT)])[..60]);
    dir.write("class/nothing/essay.pdf", "%PDF");
    dir.write("class/README", "About this class");
    let before = contents(&dir, "class");

    let results = dir.grade(&["pack", "class"]);
    for id in ["-cluttered é", "single", "program"] {
        assert_eq!(student(&results, id)["score"], 100.0, "{id}");
    }
    for (id, cause) in
        [("climbs", "points outside"), ("cut", "damaged"), ("nothing", "only `essay.pdf`")]
    {
        assert_eq!(student(&results, id)["score"], 0.0);
        assert_holds(&check_of(student(&results, id), "build")["message"], cause);
    }
    assert_eq!(results["unclaimed_files"], serde_json::json!(["README"]));
    assert_eq!(contents(&dir, "class"), before);
    assert!(failures(&dir.check(&["pack", "class/-cluttered é.dat"])).is_empty());
}

#[test]
fn a_path_that_is_no_class_is_a_clear_error() {
    let dir = dir_with_pack();
    dir.write("empty/README", "");
    for (class, cause) in [
        ("absent", "absent"),
        ("empty", "holds no submissions"),
        ("empty/README", "neither a folder nor"),
    ] {
        assert_holds(dir.run(&["grade", "pack", class]).expect(2).stderr, cause);
    }
}

#[test]
fn exported_sources_are_clean_utf_8_and_stay_inside_their_folder() {
    let dir = dir_with_pack();
    let utf16: Vec<_> = "\u{feff}// é\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    dir.write(
        "class/HW_ann_attempt_2025-02-20-10-00-00_hw.zip",
        zip(&[("hw/a.cpp", &utf16), ("hw/a.pdf", &utf16)]),
    );
    dir.write("class/HW_bob_attempt_2025-02-20-10-00-00_a.cpp", b"// \xe9\n");
    dir.write("class/HW_bob_attempt_2025-02-20-10-00-00.txt", "Name: Sample Student (../../bob)\n");
    dir.write("class/HW_cat_attempt_2025-02-20-10-00-00_a.pdf", "");
    let export = |out| dir.run(&["export", "sources", "pack", "class", "--out", out]);

    assert_holds(export("new/sources").expect(0).stdout, "cat: The submission has no C++ source");
    let written = contents(&dir, "new/sources");
    assert_eq!(written.len(), 2);
    assert_eq!(dir.read("new/sources/ann/a.cpp"), "// é\n");
    assert!(written.values().all(|content| content == "// é\n".as_bytes()));
    assert_holds(export("new/sources").expect(2).stderr, "not an empty folder");
    assert_holds(export("class/sources").expect(2).stderr, "never written to");
}

#[test]
fn exported_sources_can_be_those_of_the_attempt_that_counted() {
    let dir = dir_with_pack();
    dir.write("class/HW_ann_attempt_2025-02-20-10-00-00_a.cpp", RIGHT);
    dir.grade(&["pack", "class"]);
    dir.write("class/HW_ann_attempt_2025-02-21-10-00-00_a.cpp", wrong());
    dir.run(&["export", "sources", "pack", "class", "--out", "last"]).expect(0);
    dir.run(&["export", "sources", "pack", "class", "--out", "counted", "--results", "out"])
        .expect(0);
    assert_eq!(dir.read("last/ann/a.cpp"), wrong());
    assert_eq!(dir.read("counted/ann/a.cpp"), RIGHT);
}
