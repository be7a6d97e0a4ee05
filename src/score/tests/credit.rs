use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

#[test]
fn a_failed_case_earns_a_share_of_what_was_right() {
    let graded = grade(&rubric(&[POINTS, PARTIAL]), judged(&["case/a"], Verdict::Crash, 0.4));
    assert_eq!((check(&graded, "case/a").points, graded.score), (4.0, Some(74.0)));
    let working = "3 of 4 passed: 60; credit for what was right in 1 that failed: 4";
    assert_eq!(graded.arithmetic[0].working, working);
}

#[test]
fn each_diagnosed_mistake_costs_at_most_its_price() {
    let rubric = rubric(&[POINTS, PARTIAL]);
    let with = |mistakes| grade(&rubric, diagnosed(mistakes, judged(&CASES, Verdict::Wrong, 0.0)));
    assert_eq!(with(&[]).score, Some(10.0));
    assert_eq!(with(&["tie"]).score, Some(85.0));
    assert_eq!(with(&["reach"]).score, Some(78.0));
    let both = with(&["tie", "reach"]);
    assert_eq!((both.score, check(&both, "case/a").points), (Some(73.0), 15.75));
    assert_holds(&both.arithmetic[0].working, "capped: 80 - 5 (tie) - 12 (reach)");
}

#[test]
fn a_price_never_raises_the_loss() {
    let slight = diagnosed(&["reach"], judged(&["case/a"], Verdict::Wrong, 0.9));
    assert_eq!(grade(&rubric(&[POINTS, PARTIAL]), slight).score, Some(79.0));
}

#[test]
fn a_crash_is_not_covered_by_a_mistakes_price() {
    let mut judgement = diagnosed(&["tie"], judged(&CASES, Verdict::Wrong, 0.0));
    judgement.findings[1].verdict = Verdict::Crash;
    assert_eq!(grade(&rubric(&[POINTS, PARTIAL]), judgement).score, Some(10.0));
}

#[test]
fn what_a_stub_passes_by_doing_nothing_earns_nothing() {
    let stub = Judgement { real_attempt: false, ..judged(&CASES, Verdict::Wrong, 0.0) };
    let graded = grade(&rubric(&[POINTS]), stub);
    assert_eq!((graded.score, check(&graded, "rule/signature").points), (Some(4.0), 4.0));
    assert_holds(&check(&graded, "rule/no-exit").message, "earns points only once");
}

#[test]
fn a_fault_of_the_grader_is_no_score_and_not_a_zero() {
    let mut silent = correct();
    silent.findings.pop();
    for judgement in [silent, judged(&["rule/no-exit"], Verdict::GraderError, 0.0)] {
        let graded = grade(&rubric(&[POINTS]), judgement);
        assert_eq!((graded.score, graded.max_score), (None, 90.0));
        assert_holds(&graded.attention[0], "The grader failed on rule/no-exit");
    }
}

#[test]
fn an_undecided_rule_asks_for_attention_and_an_unmarked_item_does_not() {
    let rubric = rubric(&[POINTS, STYLE]);
    let unmarked = grade(&rubric, correct());
    assert!(unmarked.provisional && unmarked.attention.is_empty());
    let undecided = grade(&rubric, judged(&["rule/no-exit"], Verdict::Pending, 0.0));
    assert_holds(&undecided.attention[0], "A person must decide rule/no-exit");
}

#[test]
fn the_arithmetic_names_no_hidden_case() {
    let judgement = judged(&["case/secret"], Verdict::Wrong, 0.5);
    let graded = grade_with(&rubric(&[POINTS, PARTIAL]), "id,case/secret\nann,8", judgement);
    assert!(check(&graded, "case/secret").hidden && !check(&graded, "case/a").hidden);
    assert_holds(&graded.arithmetic[0].working, "the instructor's marks: +3");
    assert!(!format!("{:?}", graded.arithmetic).contains("secret"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), ..ProptestConfig::default() })]

    #[test]
    fn checks_sum_to_the_score_and_mending_a_case_never_lowers_it(
        shares in prop::collection::vec(0.0..=1.0, 4),
        total in 1u32..200,
        mistakes in prop::sample::subsequence(vec!["tie", "reach"], 0..=2),
    ) {
        let rubric = rubric(&[&format!("[points]\ncase = {total}.1\nrule = 3.335\n"), PARTIAL]);
        let mut judgement = diagnosed(&mistakes, judged(&CASES, Verdict::Wrong, 0.0));
        for (finding, share) in judgement.findings[1..].iter_mut().zip(shares) {
            finding.right_share = share;
        }
        let mut last = 0.0;
        for case in 1..=4 {
            let graded = grade(&rubric, judgement.clone());
            let (score, sum) = (graded.score.unwrap(), graded.checks.iter().map(|c| c.points).sum::<f64>());
            prop_assert!((score - sum).abs() < 0.0051 && (last..graded.max_score).contains(&score));
            last = score;
            judgement.findings[case].verdict = Verdict::Pass;
        }
        prop_assert_eq!(grade(&rubric, judgement).score, Some(rubric.max_score()));
    }
}
