//! The check `safety/bounds`: what the sanitizers saw, in plain words.

use std::sync::LazyLock;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use regex::Regex;

use super::{Ending, Finding, Input, Judgement, Run, Runner, remembered};
use crate::evidence::Evidence;
use crate::files::{self, Files};
use crate::results::{CheckId, CheckSpec, Verdict};
use crate::text::{self, pattern};

pub const CHECK: &str = "safety/bounds";

pub fn spec() -> CheckSpec {
    CheckSpec { needs_real_attempt: true, ..CheckSpec::new(CHECK) }
}

/// Overruns an array if it is given an argument.
pub const TRIAL: &str =
    "int main(int count, char**) { int* cells = new int[2](); return cells[count]; }\n";

/// Fails, with the cause, unless the sanitized `TRIAL` runs cleanly and is caught when it overruns.
pub fn try_sanitizers(trial: &dyn Runner) -> Result<()> {
    let clean = trial.run(&Input::default())?;
    ensure!(
        clean.ending == Ending::Exited(0),
        "a correct program does not run with them: {}",
        text::excerpt(&clean.stderr, 1)
    );
    let overrun = Input { arguments: vec!["overrun".into()], ..Input::default() };
    let caught =
        remembered(
            trial,
            &overrun,
            |trial| Ok(overrun_in(&trial.run(&overrun)?.stderr).is_some()),
        )?;
    ensure!(caught, "they do not notice an overrun");
    Ok(())
}

/// Runs the sanitized program on each input, and reports the first overrun in their order.
pub fn check(
    sanitized: &dyn Runner,
    mut inputs: Vec<(String, Input)>,
    plain: &Judgement,
    files: &Files,
) -> Result<Finding> {
    if inputs.is_empty() {
        return Ok(Finding::new(
            CHECK,
            Verdict::Pending,
            "The pack has no public case to run with the array checks on.",
        ));
    }
    // Where the plain build ran into a limit, so would this one.
    inputs.retain(|(stem, _)| {
        let finding = plain.findings.iter().find(|finding| finding.id == CheckId::case(stem));
        finding.is_none_or(|finding| {
            matches!(finding.verdict, Verdict::Pass | Verdict::Wrong | Verdict::Crash)
        })
    });
    if inputs.is_empty() {
        return Ok(Finding::new(
            CHECK,
            Verdict::Skipped,
            "Not run, because the program does not finish the cases that this check uses.",
        ));
    }
    let run_one = |case: &(String, Input)| {
        remembered(sanitized, case, |sanitized| {
            let run = sanitized.run(&case.1)?;
            Ok(match overrun_in(&run.stderr) {
                Some(overrun) => Some(overrun.finding(&case.0, files)),
                None => shows_no_overrun(&run).then(|| Finding::pass(CHECK)),
            })
        })
    };
    let findings: Vec<_> = inputs.par_iter().with_max_len(1).map(run_one).collect::<Result<_>>()?;
    let worst =
        findings.into_iter().flatten().min_by_key(|finding| finding.verdict == Verdict::Pass);
    Ok(worst.unwrap_or_else(|| {
        Finding::new(CHECK, Verdict::Pending, "With the array checks on, a limit or another memory fault stopped every run, so a person must look.")
    }))
}

/// A run that a limit or the sanitizer cut short, for another cause, shows nothing either way.
fn shows_no_overrun(run: &Run) -> bool {
    static CUT_SHORT: LazyLock<Regex> = LazyLock::new(|| pattern(r"==\d+==.*Sanitizer:? ([\w-]+)"));
    let said = String::from_utf8_lossy(&run.stderr);
    let is_plain_crash = |found: regex::Captures| ["stack-overflow", "FPE"].contains(&&found[1]);
    matches!(run.ending, Ending::Exited(_) | Ending::Signalled(_))
        && CUT_SHORT.captures(&said).is_none_or(is_plain_crash)
}

struct Overrun {
    what: String,
    /// Innermost first.
    places: Vec<(String, usize)>,
}

fn overrun_in(stderr: &[u8]) -> Option<Overrun> {
    static INDEX: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?m)^(.+?):(\d+):\d+: runtime error: index (-?\d+) out of bounds for type '[^'\[]*\[(\d+)\]",
        )
    });
    static ADDRESS: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"ERROR: AddressSanitizer: ([\w-]+)"));
    static FRAME: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?m)^ +#\d+ .*?/scratch/(.+?):(\d+)(?::\d+)?$"));
    let said = String::from_utf8_lossy(stderr);
    let place = |found: &regex::Captures| Some((found[1].to_owned(), found[2].parse().ok()?));
    if let Some(found) = INDEX.captures(&said) {
        let last = found[4].parse::<u64>().ok()?.saturating_sub(1);
        let what = format!(
            "uses index {} of an array whose indexes run from 0 to {last}",
            text::clip(&found[3], 24)
        );
        return Some(Overrun { what, places: place(&found).into_iter().collect() });
    }
    let found = ADDRESS.captures(&said)?;
    // The first paragraph is the access; later ones tell where the memory came from.
    let access = said[found.get(0)?.start()..].split("\n\n").next()?;
    let what = match &found[1] {
        "SEGV" => "uses memory far outside any of its arrays".to_owned(),
        kind if kind.contains("buffer-")
            || ["unknown-crash", "negative-size-param"].contains(&kind) =>
        {
            format!(
                "{} outside an array",
                if access.contains("\nWRITE of size") { "writes" } else { "reads" }
            )
        }
        _ => return None,
    };
    Some(Overrun {
        what,
        places: FRAME.captures_iter(access).filter_map(|frame| place(&frame)).collect(),
    })
}

impl Overrun {
    fn finding(&self, case: &str, files: &Files) -> Finding {
        let own = self.places.iter().find_map(|(path, line)| {
            let (file, content) = files.get_key_value(&files::resolve("", path)?)?;
            let source = text::decode(content);
            let text =
                text::excerpt(source.lines().nth(line.checked_sub(1)?)?.trim().as_bytes(), 1);
            Some((text::printable(file), *line, text))
        });
        let place = own.as_ref().map_or_else(
            || "the program".to_owned(),
            |(file, line, _)| format!("line {line} of {file}"),
        );
        let message = format!(
            "On the case `{}`, {place} {}. The output can look right all the same. Check each index before the array is used.",
            text::printable(case),
            self.what
        );
        let source = own.map(|(file, line, text)| Evidence::Source {
            file,
            line,
            text,
            remark: self.what.clone(),
        });
        Finding::new(CHECK, Verdict::Wrong, message).with_evidence(source)
    }
}
