//! Classes as they arrive, through `grade`, `check` and `export sources`.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::path::PathBuf;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::support::{Desk, assert_holds, check_of, failures, student};

pub const RIGHT: &str = "#include <cstdio>\nint main() { std::puts(\"right\"); }\n";

pub fn wrong() -> String {
    RIGHT.replace("right", "mistaken")
}

/// A desk with `pack`, an assignment of one case, worth 100, that `RIGHT` solves.
pub fn desk_with_pack() -> Desk {
    let desk = Desk::new();
    let settings = "format = 1\nkind = \"program\"\nsolution = \"solution\"\nsanitize = false\n";
    desk.write(
        "pack/assignment.toml",
        format!("{settings}[points]\ncase = 100\n[partial]\nshare = 0\n"),
    );
    desk.write("pack/solution/main.cpp", RIGHT);
    desk.write("pack/one.in", "");
    desk
}

pub fn zip(entries: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, content) in entries {
        writer.start_file(*path, SimpleFileOptions::default()).unwrap();
        writer.write_all(content.as_ref()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn contents(desk: &Desk, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = walkdir::WalkDir::new(desk.path(folder)).into_iter().map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_file());
    files.map(|file| (file.relative_path().into(), std::fs::read(file.path()).unwrap())).collect()
}

#[test]
fn everyone_in_a_messy_class_gets_a_row_and_the_class_is_never_written_to() {
    let desk = desk_with_pack();
    let cluttered = [
        ("My Project\\-o é 作业.cpp", RIGHT),
        ("My Project\\a.out", "#!/bin/sh\necho stale\n"),
        ("My Project\\CMakeFiles\\id.cpp", "int main() {}"),
        ("__MACOSX/._main.cpp", "\0\x05"),
    ];
    desk.write("class/-cluttered é.dat", zip(&cluttered));
    desk.write("class/single.cpp", RIGHT);
    desk.write("class/program", "#!/bin/sh\necho right\n");
    desk.write("class/climbs.zip", zip(&[("../../escaped.cpp", RIGHT)]));
    desk.write("class/cut.zip", &zip(&[("main.cpp", RIGHT)])[..60]);
    desk.write("class/nothing/essay.pdf", "%PDF");
    desk.write("class/README", "About this class");
    let before = contents(&desk, "class");

    let results = desk.grade(&["pack", "class"]);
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
    assert_eq!(contents(&desk, "class"), before);
    assert!(failures(&desk.check(&["pack", "class/-cluttered é.dat"])).is_empty());
}

#[test]
fn a_path_that_is_no_class_is_a_clear_error() {
    let desk = desk_with_pack();
    desk.write("empty/README", "");
    for (class, cause) in [
        ("absent", "absent"),
        ("empty", "holds no submissions"),
        ("empty/README", "neither a folder nor"),
    ] {
        assert_holds(desk.run(&["grade", "pack", class]).expect(2).stderr, cause);
    }
}

#[test]
fn exported_sources_are_clean_utf_8_and_stay_inside_their_folder() {
    let desk = desk_with_pack();
    let utf16: Vec<_> = "\u{feff}// é\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    desk.write(
        "class/HW_ann_attempt_2025-02-20-10-00-00_hw.zip",
        zip(&[("hw/a.cpp", &utf16), ("hw/a.pdf", &utf16)]),
    );
    desk.write("class/HW_bob_attempt_2025-02-20-10-00-00_a.cpp", b"// \xe9\n");
    desk.write(
        "class/HW_bob_attempt_2025-02-20-10-00-00.txt",
        "Name: Sample Student (../../bob)\n",
    );
    desk.write("class/HW_cat_attempt_2025-02-20-10-00-00_a.pdf", "");
    let export = |out| desk.run(&["export", "sources", "pack", "class", "--out", out]);

    assert_holds(export("new/sources").expect(0).stdout, "cat: The submission has no C++ source");
    let written = contents(&desk, "new/sources");
    assert_eq!(written.len(), 2);
    assert_eq!(desk.read("new/sources/ann/a.cpp"), "// é\n");
    assert!(written.values().all(|content| content == "// é\n".as_bytes()));
    assert_holds(export("new/sources").expect(2).stderr, "not an empty folder");
    assert_holds(export("class/sources").expect(2).stderr, "never written to");
}

#[test]
fn exported_sources_can_be_those_of_the_attempt_that_counted() {
    let desk = desk_with_pack();
    desk.write("class/HW_ann_attempt_2025-02-20-10-00-00_a.cpp", RIGHT);
    desk.grade(&["pack", "class"]);
    desk.write("class/HW_ann_attempt_2025-02-21-10-00-00_a.cpp", wrong());
    desk.run(&["export", "sources", "pack", "class", "--out", "last"]).expect(0);
    desk.run(&["export", "sources", "pack", "class", "--out", "counted", "--results", "out"])
        .expect(0);
    assert_eq!(desk.read("last/ann/a.cpp"), wrong());
    assert_eq!(desk.read("counted/ann/a.cpp"), RIGHT);
}
