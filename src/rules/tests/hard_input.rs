use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn verdicts(work: &Work) -> Vec<Verdict> {
    let mut verdicts: Vec<_> = work.findings().iter().map(|finding| finding.verdict).collect();
    verdicts.dedup();
    verdicts
}

#[test]
fn a_built_program_is_pending_and_nothing_at_all_is_skipped() {
    let nothing = || Work { assignment: "castle", files: Files::new() };
    assert_eq!(verdicts(&nothing().with("a.out", "#!/bin/sh")), [Verdict::Pending]);
    for work in [nothing(), nothing().with("a.pdf", "%PDF"), nothing().with("a.cpp", "// soon")] {
        assert_eq!(verdicts(&work), [Verdict::Skipped]);
    }
    let only_design = Work::sample("stratego", "correct").without("homework5.cpp");
    assert_eq!(verdicts(&only_design), [Verdict::Skipped, Verdict::Pass]);
}

#[test]
fn a_source_gives_the_same_findings_however_it_was_saved() {
    let work = at_top_level("int* café; // é");
    let text = work.text("castle.cpp");
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    let latin1 = text.chars().map(|character| character as u8).collect();
    assert_eq!(work.lost(), "no-globals no-pointers");
    for saved in [utf16, latin1, text.replace('\n', "\r\n").into_bytes()] {
        assert_eq!(work.clone().with("castle.cpp", saved).findings(), work.findings());
    }
}

#[test]
fn a_syntax_error_leaves_pending_only_the_rules_that_it_could_affect() {
    assert_each_loses("", &["a = 1\nb = 2;", "a = (b + ;", "cout << \"open;\na++;"], in_a_function);
    assert_eq!(in_a_function("a = b * ;").lost(), "no-pointers?");
    assert_eq!(in_a_function("exit(1);\na = (b + ;").lost(), "no-exit");
    assert_eq!(in_a_function("}\nint local = 0;").lost(), "no-globals?");
}

#[test]
fn no_missing_punctuation_mark_brings_an_accusation() {
    let mut accusations = Vec::new();
    for (assignment, path) in
        [("stratego", "homework5.cpp"), ("castle", "castle.cpp"), ("castle", "castle.h")]
    {
        let work = Work::sample(assignment, "correct");
        let text = work.text(path);
        let pack = Pack::open(assignment).unwrap();
        for (at, _) in text.match_indices(['{', '}', '(', ')', '[', ']', ';', ',']).step_by(5) {
            let broken = work.clone().with(path, [&text[..at], &text[at + 1..]].concat());
            let lost = summary(&broken.findings_by(&pack));
            if lost.split_whitespace().any(|rule| !rule.ends_with('?')) {
                accusations.push(format!("{lost} after `{}`", &text[at.saturating_sub(40)..at]));
            }
        }
    }
    assert!(accusations.is_empty(), "{accusations:#?}");
}

#[test]
fn deep_nesting_is_read_without_recursion() {
    let nest = |open: &str, inside: &str, close: &str| {
        format!("{}{inside}{}", open.repeat(20_000), close.repeat(20_000))
    };
    let deep = [
        nest("{", "exit(1);", "}"),
        format!("int n = {}; exit(1);", nest("(", "1", ")")),
        nest("if (a) ; else ", "exit(1);", ""),
        format!("int n{}; exit(1);", "[1]".repeat(20_000)),
    ];
    for code in deep {
        assert_eq!(in_a_function(&code).lost(), "no-exit");
    }
}

#[test]
fn code_without_end_is_pending() {
    let doubling: String = (0..50).map(|n| format!("#define M{} M{n} M{n}\n", n + 1)).collect();
    let endless = [format!("{doubling}M50"), "a;".repeat(1_000_000), " ".repeat(9 << 20)];
    for code in endless {
        assert_eq!(verdicts(&at_top_level(&code)), [Verdict::Pending]);
    }
    assert_eq!(at_top_level("#define A B\n#define B A\nconst int A = 1;").lost(), "");
}

#[test]
fn evidence_is_short_and_printable() {
    let line = format!("int {}; // \x1b[2J\n", "n".repeat(5000));
    let finding =
        at_top_level(&format!("int a; // \x1b\n{}", line.repeat(40))).finding("no-globals");
    assert!(finding.message.ends_with("and 40 more lines."), "{}", finding.message);
    let shown = serde_json::to_string(&finding).unwrap();
    assert!(shown.len() < 3000 && shown.contains(r"\\x1b"), "{shown}");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_text_gets_a_finding_for_every_rule(
        code in r#"(#define |#if |#include |#else|defined|enum |int |main|R"|std::|/\*|é| F|\n|[-(){}\[\];,*#<>"'\\=1]){0,60}"#
    ) {
        for assignment in ["castle", "stratego"] {
            let work = Work { assignment, files: Files::new() }.with("castle.h", &code);
            prop_assert!(work.findings().len() >= 9);
        }
    }
}
