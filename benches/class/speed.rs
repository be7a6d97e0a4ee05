//! How long grading takes, beside the other ways to do it.

use std::fs;

use anyhow::Result;

use crate::bench::{Bench, median};
use crate::{rivals, students};

const CLASS: usize = 100;
const QUICK: [&str; 2] = ["--no-sanitize", "--no-shrink"];

fn row(work: &str, seconds: f64, remark: impl AsRef<str>) {
    println!("| {work} | {seconds:.2} s | {} |", remark.as_ref());
}

pub fn class(bench: &Bench) -> Result<()> {
    students::write_class(bench, "class", CLASS)?;
    rivals::prepare(bench)?;
    // In turns, so that a slow spell of the machine falls on all three.
    let (mut floors, mut in_memory) = (Vec::new(), Vec::new());
    let quick = median(3, |_| {
        floors.push(rivals::seconds(bench, "floor", "class")?);
        in_memory.push(rivals::floor_in_memory(bench, "class")?);
        Ok(bench.grade_afresh("class", &QUICK)?.seconds)
    })?;
    students::ensure_graded_rightly(bench, CLASS)?;
    let (floor, in_memory) =
        (median(3, |turn| Ok(floors[turn]))?, median(3, |turn| Ok(in_memory[turn]))?);
    row("The floor", floor, "");
    row("The floor, with its files in memory", in_memory, "");
    let ratios = format!("{:.2} and {:.2} times those", quick / floor, quick / in_memory);
    row("`grade --no-sanitize --no-shrink`", quick, ratios);
    let regrade = median(5, |_| Ok(bench.grade("class", &QUICK)?.seconds))?;
    row(
        "The same again, nothing changed",
        regrade,
        format!("{:.0} times as fast", quick / regrade),
    );
    let shell = rivals::seconds(bench, "loop", "class")?;
    row("The shell loop", shell, format!("{:.2} times the quick `grade`", shell / quick));

    let full = bench.grade_afresh("class", &[])?.seconds;
    students::ensure_graded_rightly(bench, CLASS)?;
    row("`grade`, every default on", full, format!("{:.2} times the shell loop", full / shell));
    let regrade = |work: &str| {
        let seconds = bench.grade("class", &[])?.seconds;
        row(work, seconds, format!("{:.0} times as fast", full / seconds));
        anyhow::Ok(())
    };
    regrade("The same again, nothing changed")?;
    let pack = fs::read_to_string(bench.path("pack/assignment.toml"))?;
    bench.write("pack/assignment.toml", students::patched(&pack, "\nrule = ", "\nrule = 1")?)?;
    regrade("The same again, points changed")?;
    bench.write(
        "pack/zigzag.txt",
        "C1 4, 10\nC2 12, 25\nRock 8, 14\nC1H 12\nC2H 14\nNumSoldiers 3\n",
    )?;
    regrade("The same again, one new board")?;
    students::write_class(bench, "class", CLASS + 1)?;
    regrade("The same again, one new submission")?;

    fs::remove_file(bench.path("pack/zigzag.txt"))?;
    fs::remove_dir_all(bench.path(&format!("class/{}", students::id(CLASS))))?;
    if rivals::has_check50() {
        let check50 = rivals::seconds(bench, "check50", "class")?;
        row("check50", check50, format!("{:.1} times the quick `grade`", check50 / quick));
    } else {
        println!("SKIPPED: check50 is not on PATH (`pip install check50`).");
    }
    Ok(())
}

pub fn check(bench: &Bench) -> Result<()> {
    rivals::prepare(bench)?;
    let source = students::source(0)?;
    let check = |edit: usize| {
        students::write(
            bench,
            "one/student",
            &format!("{source}int edit() {{ return {edit}; }}\n"),
        )?;
        Ok(bench.gridgrade(&["check", "castle", "one/student", "--no-sanitize"])?.seconds)
    };
    row("`check --no-sanitize`, empty cache", check(0)?, "");
    let shell = median(9, |_| rivals::seconds(bench, "loop", "one"))?;
    row("The shell loop on that submission", shell, "");
    let edited = median(9, |edit| check(edit + 1))?;
    row(
        "`check --no-sanitize` after an edit",
        edited,
        format!("{:.2} times as fast", shell / edited),
    );

    let stratego = crate::bench::repository("submissions/stratego/correct");
    let arguments = ["check", "stratego", &stratego.to_string_lossy(), "--no-cache"];
    row(
        "`check stratego --no-cache`",
        median(9, |_| Ok(bench.gridgrade(&arguments)?.seconds))?,
        "",
    );
    Ok(())
}

/// The same 2,000 tiny runs, one at a time, with and without the sandbox.
pub fn sandbox(bench: &Bench) -> Result<()> {
    const RUNS: usize = 2000;
    students::write_class(bench, "one", 1)?;
    for number in 0..RUNS {
        bench.write(
            &format!("boards/{number}.txt"),
            format!("C1 0, 0\nC1H {}\nC2H 1\nNumSoldiers 1\n", number + 1),
        )?;
    }
    let flags = [&QUICK[..], &["--cases", "boards", "--jobs", "1"]].concat();
    let on = median(5, |_| Ok(bench.grade_afresh("one", &flags)?.seconds))?;
    let off = median(5, |_| {
        Ok(bench.grade_afresh("one", &[&flags[..], &["--no-sandbox"]].concat())?.seconds)
    })?;
    row("2,000 runs, `--no-sandbox`", off, "");
    row(
        "2,000 runs in the sandbox",
        on,
        format!("{:.2} ms more for each", (on - off) * 1000.0 / RUNS as f64),
    );
    Ok(())
}

pub fn scale(bench: &Bench) -> Result<()> {
    let mut first = None;
    for size in [CLASS, 10 * CLASS] {
        students::write_class(bench, "class", size)?;
        let cost = bench.grade_afresh("class", &QUICK)?;
        students::ensure_graded_rightly(bench, size)?;
        let times = cost.seconds / *first.get_or_insert(cost.seconds);
        row(
            &format!("{size} submissions"),
            cost.seconds,
            format!("{times:.1} times; peak memory {} MB", cost.peak_mb),
        );
    }
    let cost = bench.grade("class", &QUICK)?;
    row("The same again", cost.seconds, format!("peak memory {} MB", cost.peak_mb));
    Ok(())
}
