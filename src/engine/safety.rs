//! The check `safety/bounds`: what the sanitizers saw, in plain words.

use std::sync::LazyLock;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use regex::Regex;

use super::{Ending, Finding, Input, Judge, Judgement, Run, Runner, Subject};
use crate::compile::{Build, Builder};
use crate::evidence::Evidence;
use crate::files::{self, Files};
use crate::results::{CheckId, CheckSpec, Verdict};
use crate::text::{self, pattern};

pub const CHECK: &str = "safety/bounds";

/// Overruns an array if it is given an argument.
const TRIAL: &str = "#include <stdlib.h>\nint main(int count, char** words) { return ((char*)calloc(2, 1))[count]; }\n";

/// The checks that need a second, sanitized build, and whether this machine can make one.
#[derive(Default)]
pub struct Safety {
    pub checks: Vec<CheckSpec>,
    pub can_run: bool,
    pub warning: Option<String>,
}

impl Safety {
    /// With `fixed_maximum`, a check that cannot run here waits for a person, and is not left out.
    pub fn start(builder: &Builder, fixed_maximum: bool) -> Self {
        let checks = vec![CheckSpec { needs_real_attempt: true, ..CheckSpec::new(CHECK) }];
        let Err(cause) = try_sanitizers(builder) else {
            return Self { checks, can_run: true, warning: None };
        };
        let (checks, fate) = match fixed_maximum {
            true => (checks, "waits for a person unless they run on the grading machine"),
            false => (Vec::new(), "is left out for everyone"),
        };
        let warning = format!("Sanitizers cannot run here, so {CHECK} {fate} ({cause:#}).");
        Self { checks, can_run: false, warning: Some(warning) }
    }

    /// One finding for each of `checks`. `sanitized` is `None` where no such build was tried.
    pub fn judge(
        &self,
        sanitized: Option<Build>,
        judge: &dyn Judge,
        plain: &Judgement,
        files: &Files,
    ) -> Result<Vec<Finding>> {
        let why = match sanitized.map(|build| build.program) {
            Some(Ok(program)) => {
                return Ok(vec![check(
                    (&program).into(),
                    judge.risky_inputs(plain),
                    plain,
                    files,
                )?]);
            }
            Some(Err(_)) => {
                "The program does not build with the array checks on, so a person must look."
            }
            None if self.can_run => "There is no source to build with the array checks on.",
            None => "The array checks cannot run on this machine, which is not your fault.",
        };
        Ok(self.checks.iter().map(|check| Finding::new(&check.id, Verdict::Pending, why)).collect())
    }
}

/// Fails, with the cause, unless the sanitized `TRIAL` runs cleanly and is caught when it overruns.
pub fn try_sanitizers(builder: &Builder) -> Result<()> {
    let trial = builder.sanitized_trial(TRIAL)?;
    let clean = trial.run(&Input::default())?;
    ensure!(
        clean.ending == Ending::Exited(0),
        "a correct program does not run with them: {}",
        text::excerpt(&clean.stderr, 1)
    );
    let overrun = Input { arguments: vec!["overrun".into()], ..Input::default() };
    let caught = Subject::from(&trial)
        .remembered(&overrun, |trial| Ok(overrun_in(&trial.run(&overrun)?.stderr).is_some()))?;
    ensure!(caught, "they do not notice an overrun");
    Ok(())
}

/// Runs the sanitized program on each input, and reports the first overrun in their order.
fn check(
    sanitized: Subject,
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
        sanitized.remembered(case, |sanitized| {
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
