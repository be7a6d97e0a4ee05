use super::*;

fn worth(rubric: &Rubric) -> Vec<f64> {
    rubric.checks.iter().map(|item| item.points).collect()
}

#[test]
fn a_named_check_has_its_own_points_and_the_rest_share_the_groups() {
    let rubric = rubric(&["[points]\ncase = 30\n\"case/C\" = 7\nrule = 8\nsafety = 0\n", STYLE]);
    assert_eq!(worth(&rubric), [0.0, 10.0, 10.0, 7.0, 10.0, 0.0, 4.0, 4.0]);
    assert_eq!(rubric.max_score(), 55.0);
    assert!(rubric.remarks.is_empty());
}

#[test]
fn the_checks_that_fit_a_pattern_share_its_points() {
    let pack = pack("[points]\ncase = 30\n\"case/e*\" = 8\n\"case/err*\" = 1\n\"case/e3\" = 5\n");
    let rubric =
        rubric_for(&pack, &["case/a", "case/e1", "case/e2", "case/e3", "case/err"]).unwrap();
    assert_eq!(worth(&rubric), [30.0, 4.0, 4.0, 5.0, 1.0]);

    let without_err = rubric_for(&pack, &["case/a", "case/e1", "case/e3"]).unwrap();
    assert_eq!(worth(&without_err), [31.0, 8.0, 5.0]);
    assert_holds(&without_err.remarks[0], "No check fits `case/err*`");
}

#[test]
fn swapped_cases_share_all_the_case_points_equally() {
    let mut pack = pack("[points]\ncase = 30\n\"case/a\" = 7\n\"case/gone\" = 3\n");
    pack.cases_swapped = true;
    assert_eq!(
        worth(&rubric_for(&pack, &["build", "case/a", "case/b"]).unwrap()),
        [0.0, 20.0, 20.0]
    );
}

#[test]
fn a_pack_without_points_is_out_of_100() {
    assert_eq!(grade(&rubric(&[]), correct()).score, Some(100.0));
}

#[test]
fn points_without_checks_and_checks_without_points_are_remarked_on() {
    let pack = pack("[points]\ncase = 80\n\"safety/bounds\" = 4\n");
    let rubric = rubric_for(&pack, &["build", "case/a", "rule/no-exit"]).unwrap();
    assert_eq!(rubric.max_score(), 80.0);
    assert_holds(&rubric.remarks[0], "The `rule` checks are worth nothing");
    assert_holds(&rubric.remarks[1], "maximum is lower by 4");
}

#[test]
fn a_wrong_setting_is_an_error_with_its_line_and_a_way_out() {
    for (sections, error) in [
        ("[points]\ncases = 5", "line 3: there is no check or group `cases`. Did you mean `case`?"),
        ("[points]\n\"rule/no-exits\" = 5", "Did you mean `rule/no-exit`?"),
        ("[points]\n\"manual/style\" = 5", "under [manual]"),
        ("[points]\ncase = -1", "line 3: `points.case` is -1"),
        ("[points]\ncase = nan", "is NaN"),
        ("[points]\n\"cases/*\" = 1", "there is no check or group `cases/*`"),
        ("[partial]\nshare = 50", "from 0 to 1"),
        ("[partial]\nshar = 0.5", "Did you mean `share`?"),
        ("[partial.prices]\nraech = 1", "no known mistake `raech`. Did you mean `reach`?"),
        ("[manual]\nstyle = 10", "such as { points = 10"),
        ("[manual]\nstyle = { point = 10 }", "Did you mean `points`?"),
        ("[manual]\n\"a/b\" = { points = 1 }", "letters, digits and hyphens"),
        ("[late]\ndue = \"2026-02-20\"\ntiers = []", "line 3: a due time needs its zone"),
        ("[late]\nzone = \"America/Chicgo\"\ntiers = []", "Did you mean `America/Chicago`?"),
        ("[late]\nzone = \"EST\"\ntiers = []", "Name it by a city"),
        ("[late]\nzone = \"UTC\"\ndue = \"3/4/2026\"\ntiers = []", "day or its month first"),
        ("[late]\nzone = \"UTC\"", "`tiers` is missing"),
        ("[late]\ntiers = [{ up_to_hours = 0, penalty_percent = 5 }]", "more than 0"),
        ("[late]\ntiers = [{ up_to_hours = 1, penalty_percent = 101 }]", "to 100"),
    ] {
        assert_holds(rubric_for(&pack(sections), &CHECKS).err().expect(sections), error);
    }
}
