//! Any console assignment: a case is fed to standard input, and what the program prints is
//! compared with what the pack's own solution does.

mod case;
mod comparison;
mod outcome;

use std::collections::BTreeSet;

use anyhow::Result;

use case::Case;
use comparison::Comparison;
use outcome::Outcome;

use super::Kind;
use crate::compile::Recipe;
use crate::engine::{Input, Judge, Judgement, Runner, cases, remembered};
use crate::evidence::Evidence;
use crate::files::Files;
use crate::pack::Pack;
use crate::results::{CheckId, CheckSpec, Verdict};
use crate::text;

pub static KIND: Kind = Kind {
    name: "program",
    recipe: Recipe::default,
    open: |pack, solution| {
        Ok(Box::new(Program::open(pack, solution.as_deref().map(|own| own as _))?))
    },
};

/// How many cases run again under sanitizers.
const RISKY_CASES: usize = 8;

struct Program {
    cases: Vec<Case>,
    comparison: Comparison,
}

impl Program {
    fn open(pack: &Pack, solution: Option<&dyn Runner>) -> Result<Self> {
        let comparison = Comparison::of(pack)?;
        Ok(Self { cases: case::read_all(pack, solution, comparison.options)?, comparison })
    }

    fn public_cases(&self) -> impl Iterator<Item = &Case> {
        self.cases.iter().filter(|case| !case.hidden)
    }

    fn judge_case(&self, case: &Case, program: &dyn Runner) -> Result<Outcome> {
        let key = (KIND.name, &case.id, case.hidden, &case.hash, self.comparison);
        remembered(program, &key, |program| {
            Ok(Outcome::of(case, &program.run(&case.input)?, &self.comparison))
        })
    }

    /// A stub prints one thing whatever it is given, and may be right on a case by luck.
    fn is_real_attempt(&self, outcomes: &[&Outcome]) -> bool {
        let outputs: BTreeSet<_> = outcomes.iter().filter_map(|o| o.output_hash.as_ref()).collect();
        let passed = outcomes.iter().filter(|o| o.finding.verdict == Verdict::Pass).count();
        let crashed = outcomes.iter().any(|outcome| outcome.output_hash.is_none());
        let partly_right = outcomes.iter().any(|outcome| outcome.finding.right_share > 0.0);
        passed == self.cases.len() || (outputs.len() > 1 || crashed) && (passed > 0 || partly_right)
    }
}

impl Judge for Program {
    fn checks(&self) -> Vec<CheckSpec> {
        let name =
            |case: &Case| CheckSpec { hidden: case.hidden, ..CheckSpec::behavioural(&case.id) };
        self.cases.iter().map(name).collect()
    }

    fn judge(&self, program: &dyn Runner) -> Result<Judgement> {
        // Opens with three unlike cases: a slow program hangs on the longest input, and a careless
        // one on the shortest, which is often the odd one.
        let mut order: Vec<_> = self.cases.iter().enumerate().collect();
        order.sort_by_key(|(_, case)| (case.input.stdin.is_empty(), case.input.stdin.len()));
        let with_input = order.iter().filter(|(_, case)| !case.input.stdin.is_empty()).count();
        let opening = [0, with_input / 2, with_input.saturating_sub(1)]
            .map(|place| order.get(place).map(|(index, _)| *index));
        order.sort_by_key(|(index, _)| !opening.contains(&Some(*index)));
        let judge = |(_, case): &(usize, &Case)| self.judge_case(case, program);
        let outcomes = cases::judge_each(&order, judge, |outcome| outcome.finding.verdict)?;
        let real_attempt = self.is_real_attempt(&Vec::from_iter(outcomes.iter().flatten()));

        let mut findings: Vec<_> = self.cases.iter().map(|case| cases::skipped(&case.id)).collect();
        for ((index, _), outcome) in order.into_iter().zip(outcomes) {
            if let Some(Outcome { mut finding, .. }) = outcome {
                if !real_attempt {
                    finding.right_share = 0.0;
                }
                findings[index] = finding;
            }
        }
        Ok(Judgement { findings, real_attempt, ..Judgement::default() })
    }

    fn explain(&self, check_id: &CheckId, program: &dyn Runner, _: bool) -> Result<Vec<Evidence>> {
        let Some(case) = self.public_cases().find(|case| case.id == *check_id) else {
            return Ok(Vec::new());
        };
        remembered(program, &("program evidence", &case.hash, self.comparison), |program| {
            Ok(outcome::evidence(case, &program.run(&case.input)?, &self.comparison))
        })
    }

    fn risky_inputs(&self, judgement: &Judgement) -> Vec<(String, Input)> {
        let verdict = |case: &Case| {
            judgement.findings.iter().find(|found| found.id == case.id).map(|found| found.verdict)
        };
        let mut cases: Vec<_> = self.public_cases().collect();
        let telling = [Verdict::Crash, Verdict::Wrong, Verdict::Pass].map(Some);
        cases.sort_by_key(|case| {
            telling.iter().position(|&known| known == verdict(case)).unwrap_or(telling.len())
        });
        cases.iter().take(RISKY_CASES).map(|case| (case.stem.clone(), case.input.clone())).collect()
    }

    fn warnings(&self) -> Vec<String> {
        let silent = self.cases.iter().filter(|case| case.expected.trim_ascii().is_empty());
        let stems: Vec<_> = silent.map(|case| text::printable(&case.stem)).collect();
        let warning = format!(
            "the expected output of {} is empty, so a program that does nothing passes there. Only \
             standard output is compared.",
            text::list(&stems)
        );
        Vec::from_iter((!stems.is_empty()).then_some(warning))
    }

    fn expected_files(&self) -> Files {
        let file = |case: &Case| (case::expected_path(&case.stem), case.expected.clone());
        self.public_cases().map(file).collect()
    }
}
