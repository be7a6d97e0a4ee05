//! Measures how often the judge fails a correct program. It takes minutes, so it runs only by name:
//! `cargo test --bin gridgrade stratego::measure -- --ignored --nocapture`.

use std::process::Command;

use anyhow::Result;
use gridgrade_reference::stratego::{Board, Identity, screen};
use rayon::prelude::*;

use super::tests::{Simulated, failures};
use crate::judge::{Ending, Finding};

fn report(what: &str, students: u64, judge: impl Fn(u64) -> Vec<Finding> + Send + Sync) {
    let failed: Vec<_> =
        (0..students).into_par_iter().map(judge).filter(|f| !f.is_empty()).collect();
    println!("{what}: {} of {students} failed", failed.len());
    assert_eq!(failed.first(), None);
}

#[test]
#[ignore = "a measurement that takes minutes"]
fn no_simulated_correct_student_fails() {
    report("simulated students", 10_000, |student| {
        failures(&Simulated(|second, _| {
            let board = Board::random(student << 32 | second);
            (screen(&Identity::default(), &board, true).into(), Ending::Exited(0))
        }))
    });
}

/// The judge's clocks are fixed, so one program always gets one verdict. Students differ in how
/// they use their numbers: here each first skips another count of them.
#[test]
#[ignore = "a measurement that takes minutes"]
fn no_real_correct_program_fails() -> Result<()> {
    const SKIP: &str = "atoi(getenv(\"STUDENT\"))";
    let with_rand = include_str!("../../../submissions/stratego/correct/homework5.cpp").replace(
        "srand(time(NULL));",
        &format!("srand(time(NULL)); for (int i = {SKIP}; i--;) rand();"),
    );
    let with_engine = |engine: &str, seed: &str| {
        include_str!("../../../submissions/stratego/correct-reworded/homework5.cpp")
            .replace(
                "std::chrono::system_clock::now().time_since_epoch().count());",
                &format!("{seed}); engine.discard({SKIP});"),
            )
            .replace("mt19937", engine)
    };
    let folder = tempfile::tempdir()?;
    let [source, clock, program] = ["a.cpp", "clock.cpp", "a"].map(|name| folder.path().join(name));
    std::fs::write(&clock, include_str!("clock.cpp"))?;
    for (what, code) in [
        ("rand, seeded by time", with_rand),
        ("default_random_engine, by time", with_engine("default_random_engine", "time(0)")),
        (
            "mt19937, by <chrono>",
            with_engine("mt19937", "std::chrono::steady_clock::now().time_since_epoch().count()"),
        ),
    ] {
        assert!(code.contains(SKIP), "the sample no longer seeds as this test expects");
        std::fs::write(&source, code)?;
        assert!(
            Command::new("c++").args([&source, &clock]).arg("-o").arg(&program).status()?.success()
        );
        report(what, 100, |student| {
            failures(&Simulated(|second, _| {
                let settings = [("GRIDGRADE_CLOCK", second), ("STUDENT", student)];
                let settings = settings.map(|(name, value)| (name, value.to_string()));
                let output = Command::new(&program).envs(settings).output().unwrap();
                (output.stdout, Ending::Exited(output.status.code().unwrap()))
            }))
        });
    }
    Ok(())
}
