use serde_json::json;

use super::copy_boards;
use crate::support::{TestDir, assert_holds, check_of, repository, student};

#[test]
fn the_sample_class_gets_its_declared_verdicts() {
    const CHECKS: [&str; 7] = [
        "build",
        "case/sample",
        "case/health-one",
        "case/edge-top",
        "case/error-c1-on-rock",
        "case/limit-no-soldiers",
        "safety/bounds",
    ];
    #[rustfmt::skip]
    let class: [(&str, [&str; 7], bool, &[&str]); 6] = [
        // id, the verdicts of CHECKS, whether every case passes, the diagnosis
        ("correct",           ["pass",  "pass",    "pass",    "pass",    "pass",    "pass",    "pass"], true,  &[]),
        ("correct-compact",   ["pass",  "pass",    "pass",    "pass",    "pass",    "pass",    "pass"], true,  &[]),
        ("crashes-at-edge",   ["pass",  "pass",    "pass",    "crash",   "pass",    "pass",    "wrong"], false, &[]),
        ("does-not-compile",  ["wrong", "skipped", "skipped", "skipped", "skipped", "skipped", "skipped"], false, &[]),
        ("health-below-zero", ["pass",  "wrong",   "pass",    "pass",    "pass",    "pass",    "pass"], false, &["health-below-zero"]),
        ("last-tie-wins",     ["pass",  "wrong",   "pass",    "pass",    "pass",    "pass",    "pass"], false, &["last-tie-wins"]),
    ];
    let results = TestDir::new().grade(&["castle", &repository("submissions/castle")]);
    assert_eq!(results["submissions"].as_array().unwrap().len(), class.len());
    for (id, verdicts, all_pass, mistakes) in class {
        let graded = student(&results, id);
        let found = CHECKS.map(|check| check_of(graded, check)["verdict"].as_str().unwrap());
        assert_eq!((id, found, super::failed_cases(graded).is_empty()), (id, verdicts, all_pass));
        assert_eq!(graded["mistakes"], json!(mistakes), "{id}");
    }
}

#[test]
fn check_shows_a_smallest_board_on_which_its_replay_commands_work() {
    let dir = TestDir::new();
    dir.copy("submissions/castle/last-tie-wins", "YOUR-SUBMISSION");
    copy_boards(&dir, "boards", |stem| stem == "sample");
    let arguments = ["castle", "YOUR-SUBMISSION", "--cases", "boards", "--no-sanitize"];
    let evidence = |extra: &[&str]| {
        let graded = dir.check(&[&arguments, extra].concat());
        check_of(&graded, "case/sample")["evidence"].as_array().unwrap().clone()
    };
    let kinds = |extra| Vec::from_iter(evidence(extra).iter().map(|piece| piece["kind"].clone()));
    assert_eq!(kinds(&[]), ["panels", "diff", "smallest_input", "replay"]);
    assert_eq!(kinds(&["--no-shrink"]), ["panels", "diff", "text", "replay"]);

    let smallest = &evidence(&[])[2];
    let content = smallest["content"].as_str().unwrap();
    assert!(content.lines().count() <= 6, "{content}");
    dir.write(smallest["file_name"].as_str().unwrap(), content);
    let replay = |index: usize| {
        dir.run(&Vec::from_iter(smallest["replay"][index].as_str().unwrap().split(' ').skip(1)))
    };
    assert!(replay(0).expect(0).stdout.starts_with("Step: "));
    assert_holds(replay(1).expect(1).stdout.replace("\n  ", " "), "equally near");
}
