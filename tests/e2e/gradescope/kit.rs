use super::*;
use crate::support::assert_holds;

/// Runs the kit's own binary as its how-to says.
fn check_with(dir: &TestDir, kit: &str, work: &str) -> Outcome {
    let mut command = Command::new(dir.path(kit).join("gridgrade"));
    command.args(["check", "pack"]).arg(dir.path(work)).current_dir(dir.path(kit));
    Outcome::of(command.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR")))
}

/// The name and the text of every file in a kit's pack.
fn contents(dir: &TestDir, kit: &str) -> String {
    let entries = walkdir::WalkDir::new(dir.path(kit).join("pack")).into_iter().flatten();
    let show = |entry: walkdir::DirEntry| {
        let text = std::fs::read_to_string(entry.path()).unwrap_or_default();
        format!("{}\n{text}\n", entry.file_name().display())
    };
    entries.map(show).collect()
}

#[test]
fn a_castle_kit_holds_the_solutions_output_and_nothing_secret() {
    let dir = small_pack();
    dir.copy("submissions/castle/correct", "pack/solution");
    dir.patch("pack/solution/castle.cpp", "It's health", "Its health");
    dir.copy("submissions/castle/correct", "pack/last-year");
    dir.write("pack/notes.md", "ambush is the hard one");
    dir.write("pack/hidden/ambush.txt", SECRET_BOARD);
    dir.patch(MANIFEST, "# solution = ", "solution = ");
    dir.patch(MANIFEST, "# \"case/sample\" = 5", "\"case/Ambush\" = 5\n\"case/ambush-*\" = 2");
    dir.write("pack/hidden/ambush-2.txt", SECRET_BOARD);
    dir.run(&["export", "kit", "pack", "--out", "kit.zip"]).expect(0);
    unzip(&dir, "kit.zip", "home");

    let all = contents(&dir, "home/castle-kit").to_lowercase();
    for secret in ["ambush", "7717", "hidden", "solution", "movesoldier"] {
        assert!(!all.contains(secret), "the kit holds `{secret}`");
    }
    assert_holds(dir.read("home/castle-kit/README.txt"), "wsl --install");
    check_with(&dir, "home/castle-kit", "pack/solution").expect(0);
    assert_holds(
        check_with(&dir, "home/castle-kit", "pack/last-year").expect(1).stdout,
        "Its health",
    );
}

#[test]
fn a_program_kit_checks_work_without_the_solution() {
    let dir = TestDir::new();
    dir.run(&["init", "program", "lab"]).expect(0);
    dir.copy("cases/program/solution/main.cpp", "lab/one-score.cpp");
    dir.write("wrong.cpp", "int main() {}");
    dir.run(&["export", "kit", "lab", "--out", "kit.tar.gz"]).expect(0);
    let archive =
        flate2::read::GzDecoder::new(std::fs::File::open(dir.path("kit.tar.gz")).unwrap());
    tar::Archive::new(archive).unpack(dir.path("home")).unwrap();

    let all = contents(&dir, "home/lab-kit");
    assert!(!all.contains("main(") && !all.contains("below-zero"), "{all}");
    check_with(&dir, "home/lab-kit", "lab/solution").expect(0);
    check_with(&dir, "home/lab-kit", "wrong.cpp").expect(1);
}

#[test]
fn a_pack_of_hidden_cases_alone_makes_no_kit() {
    let dir = TestDir::new();
    dir.copy("cases/castle/assignment.toml", MANIFEST);
    dir.write("pack/hidden/ambush.txt", SECRET_BOARD);
    let error = dir.run(&["export", "kit", "pack", "--out", "kit.zip"]).expect(2).stderr;
    assert_holds(error, "every case of pack is hidden");
}
