use std::io::{BufRead, BufReader};
use std::process::Stdio;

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

#[test]
fn neither_a_kit_nor_a_bundle_replaces_a_persons_file() {
    let dir = TestDir::new();
    dir.write("notes.zip", "Mine.");
    for format in ["kit", "gradescope"] {
        let error = dir.run(&["export", format, "castle", "--out", "notes.zip"]).expect(2).stderr;
        assert_holds(error, "not an earlier export");
    }
}

const SUM: &str = "#include <cstdio>\nint main() {\n  int a, b;\n  std::scanf(\"%d %d\", &a, &b);\n  std::printf(\"%d\\n\", a + b);\n}\n";

/// A kit for adding two numbers, unpacked as `home/sum-kit`.
fn sum_kit(hints: &str) -> TestDir {
    let dir = TestDir::with_repair();
    let settings = "format = 1\nkind = \"program\"\nname = \"sum\"\nsolution = \"solution\"";
    dir.write(MANIFEST, format!("{settings}\nhints = \"{hints}\"\n"));
    dir.write("pack/solution/main.cpp", SUM);
    for (stem, input) in [("a", "2 3"), ("b", "7 0"), ("c", "10 -4"), ("hidden/secret", "8 8")] {
        dir.write(format!("pack/{stem}.in"), input);
    }
    dir.run(&["export", "kit", "pack", "--out", "kit.zip"]).expect(0);
    unzip(&dir, "kit.zip", "home");
    dir
}

fn in_kit(dir: &TestDir, arguments: &[&str]) -> Command {
    let mut command = Command::new(dir.path("home/sum-kit/gridgrade"));
    command.arg("check").args(arguments).current_dir(dir.path("home/sum-kit"));
    command.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
    command
}

#[test]
fn check_alone_finds_the_pack_and_the_work_or_says_what_it_lacks() {
    let dir = sum_kit("line");
    let check = |arguments: &[&str]| Outcome::of(&mut in_kit(&dir, arguments));
    assert_holds(check(&[]).expect(2).stderr, "Your work was not found");
    dir.write("home/beside/main.cpp", SUM);
    assert_holds(check(&[]).expect(0).stderr, "home/beside");
    dir.write("home/sum-kit/first/src/main.cpp", SUM);
    assert_holds(check(&[]).expect(0).stderr, "sum-kit/first");
    dir.write("home/sum-kit/second/main.cpp", SUM);
    assert_holds(check(&[]).expect(2).stderr, "any of first and second");
    check(&["second"]).expect(0);
    Outcome::of(in_kit(&dir, &[]).current_dir(dir.path("home/beside"))).expect(0);
    let elsewhere = Outcome::of(dir.command(&["check"]).current_dir(dir.path("home/beside")));
    assert_holds(elsewhere.expect(2).stderr, "which assignment");
}

#[test]
fn watching_checks_again_on_a_save_and_keeps_the_page_up_to_date() {
    let dir = sum_kit("line");
    dir.write("home/sum-kit/main.cpp", SUM.replace("a + b", "a - b"));
    dir.write("bin/xdg-open", "#!/bin/sh\necho \"$1\" > ../opened\n");
    dir.set_mode("bin/xdg-open", 0o755);
    let path = format!("{}:{}", dir.path("bin").display(), std::env::var("PATH").unwrap());
    let mut command = in_kit(&dir, &["--watch", "--open"]);
    let mut watcher =
        command.env("PATH", path).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(watcher.stderr.take().unwrap()).lines();
    let mut next_page = || {
        lines.find(|line| line.as_ref().unwrap().starts_with("Waiting"));
        std::fs::read_to_string(dir.path("home/sum-kit/gridgrade-check.html")).unwrap_or_default()
    };
    let failing = next_page();
    dir.write("home/sum-kit/main.cpp", SUM);
    let passing = next_page();
    watcher.kill().unwrap();
    watcher.wait().unwrap();
    assert_holds(failing, "main.cpp, line 5, in main");
    assert_holds(passing, "Passed all");
    assert_holds(dir.read("home/opened"), "sum-kit/gridgrade-check.html");
}

#[test]
fn the_kit_gradescope_and_json_give_the_same_hint_and_no_patch() {
    let dir = sum_kit("function");
    dir.write("autograder/submission/main.cpp", SUM.replace("a + b", "a - b"));
    dir.run(&["export", "gradescope", "pack", "--out", "bundle.zip"]).expect(0);
    unzip(&dir, "bundle.zip", "autograder/source");
    let staff = dir.run(&["autograder", "autograder"]).expect(0).stdout;
    assert_holds(staff, "a + b");

    let kit = Outcome::of(&mut in_kit(&dir, &["../../autograder/submission"])).expect(1).stdout;
    let json = dir.run(&["check", "pack", "autograder/submission", "--json"]).expect(1).stdout;
    assert_holds(&json, "case/hidden case 1");
    for shown in [kit, json, dir.read("autograder/results/results.json")] {
        assert_holds(&shown, "Look at the arithmetic");
        for secret in ["a + b", "a - b", "line 5", "secret"] {
            assert!(!shown.contains(secret), "`{secret}` in {shown}");
        }
    }
}
