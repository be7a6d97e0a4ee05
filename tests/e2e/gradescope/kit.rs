use super::*;
use crate::support::assert_holds;

/// Runs the kit's own binary as its how-to says.
fn check_with(desk: &Desk, kit: &str, work: &str) -> Outcome {
    let mut command = Command::new(desk.path(kit).join("gridgrade"));
    command.args(["check", "pack"]).arg(desk.path(work)).current_dir(desk.path(kit));
    Outcome::of(command.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR")))
}

/// The name and the text of every file in a kit's pack.
fn contents(desk: &Desk, kit: &str) -> String {
    let entries = walkdir::WalkDir::new(desk.path(kit).join("pack")).into_iter().flatten();
    let show = |entry: walkdir::DirEntry| {
        let text = std::fs::read_to_string(entry.path()).unwrap_or_default();
        format!("{}\n{text}\n", entry.file_name().display())
    };
    entries.map(show).collect()
}

#[test]
fn a_castle_kit_holds_the_solutions_output_and_nothing_secret() {
    let desk = small_pack();
    desk.copy("submissions/castle/correct", "pack/solution");
    desk.patch("pack/solution/castle.cpp", "It's health", "Its health");
    desk.copy("submissions/castle/correct", "pack/last-year");
    desk.write("pack/notes.md", "ambush is the hard one");
    desk.write("pack/hidden/ambush.txt", SECRET_BOARD);
    desk.patch(MANIFEST, "# solution = ", "solution = ");
    desk.patch(MANIFEST, "# \"case/sample\" = 5", "\"case/Ambush\" = 5\n\"case/ambush-*\" = 2");
    desk.write("pack/hidden/ambush-2.txt", SECRET_BOARD);
    desk.run(&["export", "kit", "pack", "--out", "kit.zip"]).expect(0);
    unzip(&desk, "kit.zip", "home");

    let all = contents(&desk, "home/castle-kit").to_lowercase();
    for secret in ["ambush", "7717", "hidden", "solution", "movesoldier"] {
        assert!(!all.contains(secret), "the kit holds `{secret}`");
    }
    assert_holds(desk.read("home/castle-kit/README.txt"), "wsl --install");
    check_with(&desk, "home/castle-kit", "pack/solution").expect(0);
    assert_holds(
        check_with(&desk, "home/castle-kit", "pack/last-year").expect(1).stdout,
        "Its health",
    );
}

#[test]
fn a_program_kit_checks_work_without_the_solution() {
    let desk = Desk::new();
    desk.run(&["init", "program", "lab"]).expect(0);
    desk.copy("cases/program/solution/main.cpp", "lab/one-score.cpp");
    desk.write("wrong.cpp", "int main() {}");
    desk.run(&["export", "kit", "lab", "--out", "kit.tar.gz"]).expect(0);
    let archive =
        flate2::read::GzDecoder::new(std::fs::File::open(desk.path("kit.tar.gz")).unwrap());
    tar::Archive::new(archive).unpack(desk.path("home")).unwrap();

    let all = contents(&desk, "home/lab-kit");
    assert!(!all.contains("main(") && !all.contains("below-zero"), "{all}");
    check_with(&desk, "home/lab-kit", "lab/solution").expect(0);
    check_with(&desk, "home/lab-kit", "wrong.cpp").expect(1);
}

#[test]
fn a_pack_of_hidden_cases_alone_makes_no_kit() {
    let desk = Desk::new();
    desk.copy("cases/castle/assignment.toml", MANIFEST);
    desk.write("pack/hidden/ambush.txt", SECRET_BOARD);
    let error = desk.run(&["export", "kit", "pack", "--out", "kit.zip"]).expect(2).stderr;
    assert_holds(error, "every case of pack is hidden");
}
