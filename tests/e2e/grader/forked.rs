//! A forked run is as fresh and as confined as an ordinary one.

use super::dir_with_program_pack;
use crate::support::{TestDir, failures};

fn add_case(dir: &TestDir, name: &str, argument: &str, input: &str, output: &str) {
    for (extension, content) in [("args", argument), ("in", input), ("out", output)] {
        dir.write(format!("pack/{name}.{extension}"), content);
    }
}

fn dir_with_child() -> TestDir {
    let dir = dir_with_program_pack("");
    dir.copy("tests/e2e/grader/programs/forked_child.cpp", "work/main.cpp");
    dir
}

#[track_caller]
fn assert_passes(dir: &TestDir, flags: &[&str]) {
    let checked = dir.check(&[&["./pack", "work", "--jobs", "1"], flags].concat());
    assert_eq!(failures(&checked), [""; 0], "{checked:#}");
}

#[test]
fn each_child_starts_afresh_and_can_neither_fork_nor_reach_its_server() {
    let dir = dir_with_child();
    add_case(&dir, "a", "mode", "", "forked");
    add_case(&dir, "kill", "kill", "", "denied");
    // More lengths than there are servers, and several arguments of each.
    let lengths = (1..16).flat_map(|length| ["x".repeat(length), "y".repeat(length)]);
    for argument in lengths.chain(["fork".to_owned()]) {
        let input = &argument[..1];
        add_case(
            &dir,
            &argument,
            &argument,
            input,
            &format!("{argument} {input} runs=1 forks=0 reaches=0 clean=1"),
        );
    }
    assert_passes(&dir, &[]);
}

#[test]
fn ordinary_runs_serve_where_a_server_could_not_be_trusted() {
    let dir = dir_with_child();
    add_case(&dir, "a", "mode", "", "ordinary");
    assert_passes(&dir, &["--no-sandbox"]);

    add_case(&dir, "hidden/b", "mode", "", "ordinary");
    assert_passes(&dir, &[]);

    std::fs::remove_dir_all(dir.path("pack/hidden")).unwrap();
    let resolver = "extern \"C\" void* pick() { return (void*)getchar; }\nint next() __attribute__((ifunc(\"pick\")));\n";
    dir.patch(
        "work/main.cpp",
        "const int first_byte = getchar();",
        &format!("{resolver}const int first_byte = next();"),
    );
    assert_passes(&dir, &[]);
}
