//! Runs a program on new boards until one fails, and shrinks a board that does.

use anyhow::{Result, ensure};
use gridgrade_reference::castle::Board;
use rayon::prelude::*;

use super::{generate, shrink};
use crate::engine::Runner;
use crate::evidence::Evidence;
use crate::kinds::castle::case::Case;
use crate::kinds::castle::explain::evidence;
use crate::kinds::castle::suite::Suite;
use crate::kinds::castle::trial::{Examined, examine};

use crate::results::Verdict;

/// A board with more rocks and waters than this is hard to follow, so the hunt looks for another.
const FEW_OBSTACLES: usize = 4;
const MOST_FAILURES: usize = 4;
const BATCH: usize = 8;

/// How much running a shrink may do. It is counted in frames, not time, so that results repeat.
#[derive(Clone, Copy)]
pub struct Budget(usize);

impl Budget {
    pub const FOR_FEEDBACK: Self = Self(3_000);
    const FOR_HUNT: Self = Self(15_000);

    fn spend(&mut self, run: &Examined, case: &Case) {
        const STARTING_A_PROGRAM: usize = 25;
        let frames = match run.trial.verdict {
            Verdict::Timeout => 5_000,
            Verdict::MemoryLimit | Verdict::OutputLimit => 1_500,
            _ => run.reading.frames.len().max(case.course.steps),
        };
        self.0 = self.0.saturating_sub(STARTING_A_PROGRAM + frames);
    }
}

/// A program, and what it is held to on boards that are not the pack's.
pub struct Arena<'a> {
    suite: &'a Suite,
    program: &'a dyn Runner,
}

/// A board, and how the program did on it.
pub struct Tried {
    pub case: Case,
    pub examined: Examined,
}

impl Tried {
    pub fn board(&self) -> &Board {
        &self.case.board
    }

    pub fn message(&self) -> &str {
        &self.examined.trial.message
    }

    pub fn evidence(&self) -> Vec<Evidence> {
        let Self { case, examined } = self;
        evidence::panels(case, examined).into_iter().chain(evidence::diff(case, examined)).collect()
    }

    fn obstacles(&self) -> usize {
        shrink::obstacles(self.board()).count()
    }
}

impl<'a> Arena<'a> {
    pub fn new(suite: &'a Suite, program: &'a dyn Runner) -> Result<Self> {
        ensure!(
            suite.can_judge_new_boards(),
            "{} holds the expected output of its own boards only, so it cannot judge new ones. To \
             use the built-in rules, name the assignment `castle`.",
            suite.argument
        );
        Ok(Self { suite, program })
    }

    /// Tries up to `count` boards. Gives the smallest failure, and how many boards the first took.
    pub fn hunt(&self, seed: u64, count: u64) -> Result<Option<(u64, Tried)>> {
        let mut found: Vec<(u64, Tried)> = Vec::new();
        for first in (0..count).step_by(BATCH) {
            let batch: Vec<_> = (first..count).take(BATCH).collect();
            let attempt =
                |&index: &u64| self.attempt(self.case_for(&generate::board(seed, index).1)?);
            let runs: Vec<_> = batch.par_iter().map(attempt).collect::<Result<_>>()?;
            let mut runs = batch.into_iter().zip(runs);
            if let Some((index, failure)) =
                runs.find(|(_, run)| run.examined.trial.verdict != Verdict::Pass)
            {
                let smallest = self.shrink(failure, Budget::FOR_HUNT)?;
                let is_enough = smallest.obstacles() <= FEW_OBSTACLES
                    || smallest.examined.trial.verdict == Verdict::Timeout;
                found.push((index + 1, smallest));
                if is_enough || found.len() == MOST_FAILURES {
                    break;
                }
            }
        }
        let tried = found.first().map(|(tried, _)| *tried);
        Ok(tried.zip(found.into_iter().map(|(_, failure)| failure).min_by_key(Tried::obstacles)))
    }

    /// The smallest board found on which the verdict and the topic of the message are the same.
    pub fn shrink(&self, mut smallest: Tried, mut budget: Budget) -> Result<Tried> {
        let way = |failure: &Tried| (failure.examined.trial.verdict, failure.examined.trial.topic);
        let (start, wanted) = (smallest.board().clone(), way(&smallest));
        shrink::shrink(&start, |board| {
            // A board that the pack's solution cannot play shows nothing about the student.
            let Some(Ok(case)) = (budget.0 > 0).then(|| self.case_for(board)) else {
                return Ok(false);
            };
            let run = self.attempt(case)?;
            budget.spend(&run.examined, &run.case);
            let fails_alike = way(&run) == wanted;
            if fails_alike {
                smallest = run;
            }
            Ok(fails_alike)
        })?;
        Ok(smallest)
    }

    fn case_for(&self, board: &Board) -> Result<Case> {
        let case = Case::by_rules(board.clone(), self.suite.compare);
        let Some(solution) = &self.suite.solution else {
            return Ok(case);
        };
        let name = format!("the board `{}`", board.to_string().trim_end().replace('\n', "  "));
        let output = case.output_of(&**solution, &name)?;
        Ok(case.expecting(output))
    }

    fn attempt(&self, case: Case) -> Result<Tried> {
        let examined =
            examine(&case, self.program, self.suite.follows_rules && case.follows_rules)?;
        Ok(Tried { case, examined })
    }
}
