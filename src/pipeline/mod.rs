//! The whole path from a submission to its result.

mod workshop;

use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Result, anyhow};
use rayon::prelude::*;

pub use workshop::{Confine, Options, Workshop};

use crate::compile::{Failure, Program, Report};
use crate::evidence::Evidence;
use crate::files::{self, Files};
use crate::intake::{Submission, Upload};
use crate::judge::{CheckName, Finding, Judge, Judgement, safety};
use crate::pack::Pack;
use crate::results::{self, Provenance, Results, Verdict};
use crate::rules::Rules;
use crate::score::{Assessment, Marks, Rubric};
use crate::text;

const BUILD: &str = "build";

pub struct Grader {
    pub rubric: Rubric,
    workshop: Workshop,
    judge: Box<dyn Judge>,
    rules: Rules,
    checks: Vec<CheckName>,
    sanitize: bool,
    options: Options,
    /// The results of a class of nobody.
    blank: Results,
}

impl Grader {
    /// Finds every fault of the pack or the machine that can be found before anyone is graded.
    pub fn start(pack: &Pack, options: &Options) -> Result<Self> {
        let rules = Rules::of(pack)?;
        let mut workshop = Workshop::start(pack, options)?;
        let wanted = options.sanitize && pack.settings.sanitize;
        let (judge, sanitizers) =
            rayon::join(|| workshop.open_judge(pack), || wanted.then(|| workshop.try_sanitizers()));
        let judge = judge?;
        if let Some(Err(cause)) = &sanitizers {
            workshop.warnings.push(format!(
                "Sanitizers cannot run here, so {} is left out for everyone ({cause:#}).",
                safety::CHECK
            ));
        }
        let sanitize = matches!(sanitizers, Some(Ok(())));

        let public = |id: String| CheckName { id, hidden: false };
        let mut checks = vec![public(BUILD.to_owned())];
        checks.extend(judge.checks());
        checks.extend(sanitize.then(|| public(safety::CHECK.to_owned())));
        checks.extend(rules.check_ids().into_iter().map(public));
        let blank = Results {
            format: results::FORMAT,
            assignment: pack.name.clone(),
            title: pack.settings.title.clone().unwrap_or_else(|| pack.name.clone()),
            provenance: Provenance {
                grader_version: env!("CARGO_PKG_VERSION").to_owned(),
                compiler: workshop.builder.compiler_version().to_owned(),
                pack_hash: files::hash(&pack.files),
                isolation: workshop.isolation,
            },
            notices: [workshop.warnings.clone(), judge.warnings()].concat(),
            ..Results::default()
        };
        let rubric = Rubric::of(pack, &checks, &judge.known_mistakes())?;
        Ok(Self { rubric, workshop, judge, rules, checks, sanitize, options: *options, blank })
    }

    /// What an instructor should hear before grading begins. It may name a hidden case.
    pub fn warnings(&self) -> &[String] {
        &self.blank.notices
    }

    /// The part of `warnings` that a student may hear.
    pub fn machine_warnings(&self) -> &[String] {
        &self.workshop.warnings
    }

    /// Calls `progress` as each submission is done.
    pub fn grade(
        &self,
        submissions: &[Submission],
        marks: &Marks,
        progress: impl Fn() + Sync,
    ) -> Results {
        self.precompile(submissions, 1);
        self.grade_each(submissions, marks, progress)
    }

    /// Grades for a student, who will edit and check again: a spare core readies that build.
    pub fn check(&self, submission: &Submission) -> Results {
        const LIKELY_CHECKS: usize = 10;
        let submissions = std::slice::from_ref(submission);
        self.precompile(submissions, 1);
        let (results, _) = rayon::join(
            || self.grade_each(submissions, &Marks::default(), || ()),
            || self.options.cache.then(|| self.precompile(submissions, LIKELY_CHECKS)),
        );
        Results { notices: self.machine_warnings().to_vec(), ..results }
    }

    fn grade_each(
        &self,
        submissions: &[Submission],
        marks: &Marks,
        progress: impl Fn() + Sync,
    ) -> Results {
        // A bridge hands out one submission at a time; idle threads then help with others' cases.
        let graded = submissions.iter().par_bridge().map(|submission| {
            let attempts = self.rubric.attempts_to_assess(submission, marks);
            let assessments =
                attempts.into_iter().map(|attempt| self.assess(submission, attempt)).collect();
            self.rubric.score(submission, assessments, marks)
        });
        let mut submissions: Vec<_> = graded.inspect(|_| progress()).collect();
        submissions.sort_by(|a, b| a.id.cmp(&b.id));
        Results { submissions, ..self.blank.clone() }
    }

    /// Readies the precompiled headers that pay if each submission is built so many times.
    fn precompile(&self, submissions: &[Submission], builds: usize) {
        let uploads =
            submissions.iter().filter_map(|submission| submission.attempts.last()?.open().ok());
        // Without them building is only slower, and a lasting fault will show itself there.
        let _ = self.workshop.builder.precompile(
            uploads.map(|upload| upload.files),
            self.sanitize,
            builds,
        );
    }

    /// A fault of ours, even a panic, is this student's grader error and stops nobody else.
    fn assess(&self, submission: &Submission, attempt: usize) -> Assessment {
        let mut hash = String::new();
        let judged = catch_unwind(AssertUnwindSafe(|| {
            let upload = submission.attempts[attempt].open()?;
            hash = files::hash(&upload.files);
            self.examine(upload)
        }));
        let judgement =
            judged.unwrap_or_else(|_| Err(anyhow!("a bug in gridgrade"))).unwrap_or_else(|error| {
                let cause =
                    text::clip(&text::printable(format!("{error:#}").replace('\n', " ")), 400);
                let message =
                    format!("The grader failed, which is not the student's fault: {cause}");
                let findings = self
                    .checks
                    .iter()
                    .map(|check| Finding::new(&check.id, Verdict::GraderError, &message));
                Judgement { findings: findings.collect(), ..Judgement::default() }
            });
        Assessment { attempt, hash, judgement }
    }

    /// Compile, judge, explain: one finding for each check.
    fn examine(&self, upload: Upload) -> Result<Judgement> {
        let (program, report) = match upload.refusal {
            Some(refusal) => (Err(Failure::new(refusal)), Report::default()),
            None => self
                .workshop
                .builder
                .build(&upload.files)
                .map(|build| (build.program, build.report))?,
        };
        let mut judgement = match &program {
            Ok(program) => self.run(program, &upload.files, &report)?,
            Err(_) => self.not_run(),
        };
        judgement.findings.insert(0, build_finding(program.err()));
        judgement.findings.extend(self.rules.check(&upload.files, &report.files));
        judgement.attention.extend(report.doubt);
        judgement.notes.splice(0..0, upload.notes.into_iter().chain(report.notes));
        Ok(judgement)
    }

    fn run(&self, program: &Program, files: &Files, report: &Report) -> Result<Judgement> {
        let wanted = self.sanitize && program.is_from_source();
        let (judgement, sanitized) = rayon::join(
            || self.judge.judge(program).map(|judgement| self.explain(judgement, program)),
            || wanted.then(|| self.workshop.builder.build_sanitized(files, report)).transpose(),
        );
        let mut judgement = judgement?;
        if self.sanitize {
            let sanitized = sanitized?.map(|build| build.program);
            judgement.findings.push(self.check_bounds(sanitized, &judgement, files)?);
        }
        Ok(judgement)
    }

    /// `sanitized` is `None` for a ready executable.
    fn check_bounds(
        &self,
        sanitized: Option<Result<Program, Failure>>,
        judgement: &Judgement,
        files: &Files,
    ) -> Result<Finding> {
        let undecided = |why| Ok(Finding::new(safety::CHECK, Verdict::Pending, why));
        match sanitized {
            None => undecided("There is no source to build with the array checks on."),
            Some(Err(_)) => undecided(
                "The program does not build with the array checks on, so a person must look.",
            ),
            Some(Ok(sanitized)) => {
                safety::check(&sanitized, self.judge.risky_inputs(judgement), judgement, files)
            }
        }
    }

    /// Adds evidence to the first public failure. It cannot change a verdict, even by failing.
    fn explain(&self, mut judgement: Judgement, program: &Program) -> Judgement {
        let is_public = |id: &str| self.checks.iter().any(|check| check.id == id && !check.hidden);
        let ran_and_failed = |verdict: Verdict| verdict.is_failure() && verdict != Verdict::Skipped;
        if let Some(first) = judgement
            .findings
            .iter_mut()
            .find(|finding| ran_and_failed(finding.verdict) && is_public(&finding.id))
        {
            match self.judge.explain(&first.id, program, self.options.shrink) {
                Ok(evidence) => first.evidence.extend(evidence),
                Err(_) => judgement.notes.push(
                    "The grader could not work out more detail on the first failure.".to_owned(),
                ),
            }
        }
        judgement
    }

    fn not_run(&self) -> Judgement {
        let ids = self
            .judge
            .checks()
            .into_iter()
            .map(|check| check.id)
            .chain(self.sanitize.then(|| safety::CHECK.to_owned()));
        let findings = ids.map(|id| {
            Finding::new(id, Verdict::Skipped, "Not run, because there is no program to run.")
        });
        Judgement { findings: findings.collect(), ..Judgement::default() }
    }
}

fn build_finding(failure: Option<Failure>) -> Finding {
    let Some(Failure { verdict, message, details }) = failure else { return Finding::pass(BUILD) };
    let title = "The compiler's first messages".to_owned();
    Finding::new(BUILD, verdict, message)
        .with_evidence((!details.is_empty()).then_some(Evidence::Text { title, text: details }))
}
