use super::*;
use crate::results::Repair;

const PRICES: &str = "[partial]\nprice = 5\nrepair_price = 12\nbuild_repair_price = 20\n";

fn repaired(slips: usize, build_slips: usize, judgement: Judgement) -> Judgement {
    let repair = Repair { slips, build_slips, complete: true, ..Repair::default() };
    Judgement { repair: Some(repair), ..judgement }
}

fn unbuilt() -> Judgement {
    let mut judgement = judged(&CASES, Verdict::Skipped, 0.0);
    judgement.findings[0].verdict = Verdict::Wrong;
    Judgement { real_attempt: false, ..judgement }
}

#[test]
fn each_slip_costs_at_most_its_price_and_no_verdict_changes() {
    let rubric = rubric(&[POINTS, PRICES]);
    let crashes = judged(&CASES, Verdict::Crash, 0.0);
    for (judgement, score, working) in [
        (
            repaired(1, 0, crashes.clone()),
            78.0,
            "one slip explains every failure, so the loss is capped: 80 - 12 (1 slip)",
        ),
        (repaired(3, 0, crashes), 54.0, "80 - 36 (3 slips, at 12 each)"),
        (repaired(1, 1, unbuilt()), 58.0, "80 - 20 (1 slip that stopped the build) - 12 (1 slip)"),
    ] {
        let graded = grade(&rubric, judgement.clone());
        assert_eq!(graded.score, Some(score));
        assert_holds(&graded.arithmetic[0].working, working);
        assert!(graded.checks.iter().zip(judgement.findings).all(|(c, f)| c.verdict == f.verdict));
    }
}

#[test]
fn a_repair_never_lowers_a_score() {
    let rubric = rubric(&[POINTS, PRICES]);
    let known = diagnosed(&["tie"], judged(&CASES, Verdict::Wrong, 0.0));
    assert_eq!(grade(&rubric, repaired(1, 0, known)).score, Some(85.0));
    let one_case = judged(&["case/a"], Verdict::Wrong, 0.0);
    assert_eq!(grade(&rubric, repaired(3, 0, one_case)).score, Some(70.0));
}

#[test]
fn a_repair_without_its_price_changes_no_point() {
    for partial in ["", "[partial]\nrepair_price = 12\n"] {
        let rubric = rubric(&[POINTS, partial]);
        assert_eq!(
            grade(&rubric, repaired(1, 1, unbuilt())).checks,
            grade(&rubric, unbuilt()).checks
        );
    }
}

#[test]
fn staff_are_told_what_a_program_would_earn_that_builds_once_repaired() {
    let rubric = rubric(&[POINTS, PRICES]);
    let judgement = Judgement {
        repair: Some(Repair { build_slips: 1, ..Repair::default() }),
        repaired: Some(Box::new(judged(&["case/a"], Verdict::Wrong, 0.0))),
        ..unbuilt()
    };
    let graded = grade(&rubric, judgement);
    assert_eq!(graded.score, grade(&rubric, unbuilt()).score);
    assert_holds(graded.attention.join(" "), "would earn 70 of the 90 automatic points");
}
