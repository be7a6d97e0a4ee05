//! A fix that staff put under `fixes/` by hand.

use super::{ADDS, dir_with_small_class, export_to, score, uploaded};
use crate::support::{assert_holds, student};

pub const PATCH: &str = "--- a/main.cpp\n+++ b/main.cpp\n@@ -5 +5 @@\n-    printf(\"%d\\n\", a - b);\n+    printf(\"%d\\n\", (b) + (a));\n";

#[test]
fn a_fix_is_graded_while_the_files_stay_the_same_and_then_set_aside() {
    let dir = dir_with_small_class();
    dir.write("out/marks.csv", "id,style\n1,10\n2,10\n");
    dir.grade(&["pack", "class"]);
    dir.write("out/fixes/2.patch", format!("Price: 5\n{PATCH}"));
    assert_holds(export_to(&dir, "out", "upload.csv", &[]).expect(2).stderr, "provisional");
    for _ in 0..2 {
        dir.grade(&["pack", "class"]);
        assert_eq!(uploaded(&dir), ["100", "95"]);
    }
    assert_holds(dir.read("out/students/2.txt"), "made a fix to your program");
    assert!(!dir.read("out/students/2.html").contains("(b) + (a)"));

    dir.write("class/bob_2_12_main.cpp", ADDS.replace("a + b", "a - b") + "// Again.\n");
    for _ in 0..2 {
        let results = dir.grade(&["pack", "class"]);
        assert_eq!(score(&results, "2"), 10.0);
        assert_holds(&student(&results, "2")["attention"], "set aside");
    }
}

#[test]
fn a_fix_that_does_not_fit_or_is_nobodys_is_reported() {
    let dir = dir_with_small_class();
    dir.write("out/fixes/1.patch", PATCH);
    dir.write("out/fixes/bob.patch", PATCH);
    let results = dir.grade(&["pack", "class"]);
    assert_holds(&student(&results, "1")["attention"], "The fix was not used");
    assert_holds(&results["notices"], "bob.patch was not used");
    assert_eq!(score(&results, "1"), 90.0);
}

#[test]
fn a_fix_that_does_harm_is_not_used() {
    let dir = dir_with_small_class();
    for (line, cause) in [("a * b);", "makes the program worse"), ("a + b)", "does not build")] {
        dir.write(
            "out/fixes/1.patch",
            PATCH.replace("a - b", "a + b").replace("(b) + (a));", line),
        );
        let results = dir.grade(&["pack", "class"]);
        assert_holds(&student(&results, "1")["attention"], cause);
        assert_eq!(score(&results, "1"), 90.0);
    }
}
