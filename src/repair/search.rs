//! The search: always the most promising batch of edits next, until a budget of work is spent.
//!
//! An edit that mends some tests and breaks none starts a new version of the program, whose own
//! batches then compete with the rest. Work is estimated from counts of runs, steps and bytes,
//! never from a clock, so the outcome is the same on any machine and under any load.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::baseline::Baseline;
use super::version::{Target, TargetTest, Version};
use super::{Judged, Repairer, glance, patch, stub};
use crate::engine::Test;
use crate::files::Files;
use crate::mutate::{Edit, Mutant, Mutants, Mutator, Place, Sort};

const MAX_SLIPS: usize = 3;
/// In the units of `Trace::work`, which are about a microsecond each.
const MAX_WORK: u64 = 22_000_000;
/// A small program has few edits, so more work would only pile guess upon guess.
const BASE_WORK: u64 = 4_000_000;
const WORK_PER_BYTE: u64 = 8_000;
const MAX_SINGLE_BUILDS: usize = 20;
pub const FRESH_TESTS: u64 = 100;
/// How many edits are run side by side, between looks at the budget.
const CHUNK: usize = 32;
/// Of the edits in one batch that mend only some tests, so many are measured and so many kept.
const MAX_PARTIAL_TRIALS: usize = 24;
const MAX_PARTIALS_KEPT: usize = 3;

pub struct Found {
    pub files: Files,
    pub slips: Vec<Slip>,
}

#[derive(Clone)]
pub struct Slip {
    pub sort: Sort,
    /// In the files that the search began with.
    pub places: Vec<Place>,
    /// What was done in each place. Edits that do the same undo one repeated slip.
    action: String,
}

/// A version whose baseline and edits have not been worked out yet.
struct Partial {
    parent: usize,
    files: Files,
    slips: Vec<Slip>,
    promise: f64,
}

struct Search<'a> {
    repairer: &'a Repairer<'a>,
    judged: &'a Judged<'a>,
    /// The pack's tests, then each fresh one that has caught an edit.
    tests: Vec<Box<dyn Test + 'a>>,
    /// Made when the first edit passes all of `tests`.
    fresh: Option<Vec<Box<dyn Test + 'a>>>,
    has_generator: bool,
    /// Positions in `tests`: first those that most lately rejected an edit.
    order: Vec<usize>,
    partials: Vec<Partial>,
    single_builds: usize,
    candidates: usize,
    work: AtomicU64,
    /// A run could not be judged, so finding nothing proves nothing.
    faulted: AtomicBool,
}

enum Trial {
    PassesAll,
    /// It breaks no test, and mends these.
    Mends(BTreeSet<usize>),
    /// It was given up at a test that the version fails too.
    Unfinished,
    Breaks,
}

pub fn search(repairer: &Repairer, judged: &Judged) -> Result<Option<Found>> {
    let tests = repairer.judge.tests();
    let mut search = Search {
        repairer,
        judged,
        order: (0..tests.len()).collect(),
        tests,
        fresh: None,
        has_generator: false,
        partials: Vec::new(),
        single_builds: 0,
        candidates: 0,
        work: AtomicU64::new(0),
        faulted: AtomicBool::new(false),
    };
    let found = search.run()?;
    tracing::info!(
        found = found.is_some(),
        candidates = search.candidates,
        work = search.spent() / 1000,
        "repair search ended"
    );
    ensure!(found.is_some() || !search.faulted.into_inner(), "a run could not be judged");
    Ok(found)
}

impl<'a> Search<'a> {
    fn run(&mut self) -> Result<Option<Found>> {
        let Some(first) = self.open(self.judged.files.clone(), Vec::new(), 1.0, None)? else {
            return Ok(None);
        };
        let budget = MAX_WORK.min(BASE_WORK + WORK_PER_BYTE * first.mutator.size() as u64);
        let mut versions = vec![first];
        while self.spent() < budget {
            let may_build_singly = self.single_builds < MAX_SINGLE_BUILDS;
            let batches = versions
                .iter()
                .enumerate()
                .filter_map(|(index, it)| Some((it.next_batch(may_build_singly)?, index)));
            let best = batches.min_by(|a, b| b.0.0.total_cmp(&a.0.0));
            self.partials.sort_by(|a, b| a.promise.total_cmp(&b.promise));
            let is_better = |partial: &mut Partial| {
                best.is_none_or(|((promise, _), _)| partial.promise > promise)
            };
            if let Some(Partial { parent, files, slips, promise }) = self.partials.pop_if(is_better)
            {
                if versions.iter().all(|known| known.files != files) {
                    versions.extend(self.open(
                        files,
                        slips,
                        promise,
                        Some(&versions[parent].baseline),
                    )?);
                }
            } else if let Some(((_, batch), version)) = best {
                if let Some(found) =
                    self.try_batch(&mut versions[version], version, batch, budget)?
                {
                    return Ok(Some(found));
                }
            } else {
                break;
            }
        }
        Ok(None)
    }

    fn spent(&self) -> u64 {
        self.work.load(Ordering::Relaxed)
    }

    fn spend(&self, work: u64) {
        self.work.fetch_add(work, Ordering::Relaxed);
    }

    fn open(
        &self,
        files: Files,
        slips: Vec<Slip>,
        promise: f64,
        parent: Option<&Baseline>,
    ) -> Result<Option<Version<'a>>> {
        let Some(mutator) = Mutator::new(self.repairer.builder, &files, self.judged.report)? else {
            return Ok(None);
        };
        let baseline = Baseline::of(&mutator, &self.tests, self.judged.judgement, parent);
        self.spend(mutator.take_work() + baseline.work);
        let mut version = Version {
            mutator,
            files,
            slips,
            promise,
            baseline,
            targets: Vec::new(),
            batches: Vec::new(),
        };
        self.spend(version.aim(self.repairer.judge, &self.tests)?);
        // Text is never copied from a hidden case.
        let public = self.tests.iter().filter(|test| !test.hidden());
        version.rank(&public.map(|test| test.expected()).collect::<Vec<_>>());
        let edits: usize = version.batches.iter().map(|batch| batch.edits.len()).sum();
        self.spend(20 * edits as u64);
        tracing::info!(mended = ?version.slips.iter().map(|it| &it.action).collect::<Vec<_>>(), failing = version.baseline.failing().count(), edits, "searching");
        Ok(Some(version))
    }

    fn passes(&self, test: &dyn Test, program: Mutant) -> bool {
        let passes = test.passes(&program);
        self.spend(program.into_trace().work);
        self.faulted.fetch_or(passes.is_err(), Ordering::Relaxed);
        passes.unwrap_or(false)
    }

    /// Tries each edit of a batch on its next target, and those that mend it on the other tests.
    fn try_batch(
        &mut self,
        version: &mut Version<'a>,
        position: usize,
        index: usize,
        budget: u64,
    ) -> Result<Option<Found>> {
        let mutants = match version.batches[index].mutants.take() {
            Some(mutants) => mutants,
            None => {
                self.single_builds += usize::from(version.batches[index].edits.len() == 1);
                version.mutator.build(&version.batches[index].edits)?
            }
        };
        self.spend(version.mutator.take_work());
        let batch = &version.batches[index];
        tracing::info!(
            slips = version.slips.len(),
            edits = batch.edits.len(),
            round = batch.rounds,
            work = self.spent() / 1000,
            "trying a batch"
        );
        let waiting: Vec<_> =
            (0..batch.edits.len()).filter(|number| !batch.settled.contains(number)).collect();
        let (mut settled, mut unfinished, mut partial) = (Vec::new(), Vec::new(), Vec::new());
        for chunk in waiting.chunks(CHUNK) {
            if self.spent() >= budget {
                return Ok(None);
            }
            self.candidates += if batch.rounds == 0 { chunk.len() } else { 0 };
            let mends_target = |&number: &usize| {
                let target = version.target_for(&batch.edits[number], batch.rounds);
                target.is_some_and(|target| self.mends(version, target, &mutants, number))
            };
            for number in chunk.par_iter().copied().filter(mends_target).collect::<Vec<_>>() {
                let edit = &batch.edits[number];
                settled.push(number);
                match self.trial(version, &mutants, number, edit, false) {
                    Trial::PassesAll if self.verify(version, edit)? => {
                        return Ok(Some(self.found(version, edit)));
                    }
                    // What is left shows only on a fresh input, or only in a plain build.
                    Trial::PassesAll => {
                        partial.push((number, version.baseline.failing().map(|it| it.0).collect()))
                    }
                    Trial::Unfinished => unfinished.push(number),
                    Trial::Mends(_) | Trial::Breaks => {}
                }
                if self.spent() >= budget {
                    return Ok(None);
                }
            }
        }
        if version.slips.len() + 1 < MAX_SLIPS {
            for &number in unfinished.iter().take(MAX_PARTIAL_TRIALS) {
                if let Trial::Mends(mended) =
                    self.trial(version, &mutants, number, &batch.edits[number], true)
                {
                    partial.push((number, mended));
                }
            }
            self.keep_partials(version, position, &batch.edits, partial);
        }
        let batch = &mut version.batches[index];
        batch.rounds += 1;
        batch.settled.extend(settled);
        batch.mutants = Some(mutants);
        Ok(None)
    }

    fn mends(&self, version: &Version, target: &Target, mutants: &Mutants, number: usize) -> bool {
        let test = match &target.test {
            TargetTest::Listed(index) => &*self.tests[*index],
            TargetTest::Shrunk(test) => &**test,
        };
        let mutant = || mutants.get(number, target.conditions);
        if glance::is_worthwhile(&target.trace)
            && let Some(mutant) = mutant()
        {
            let outcomes = self.tests.iter().zip(&version.baseline.outcomes);
            let passing = outcomes.filter(|(_, it)| it.as_ref().is_some_and(|it| it.passes));
            let is_hopeless =
                glance::is_hopeless(&mutant, &target.trace, passing.map(|(test, _)| &**test));
            self.spend(mutant.into_trace().work);
            if is_hopeless {
                return false;
            }
        }
        mutant().is_some_and(|mutant| self.passes(test, mutant))
    }

    /// Runs a mutant on each test that reaches it. Unless `to_the_end`, any failure ends the trial.
    fn trial(
        &mut self,
        version: &Version,
        mutants: &Mutants,
        number: usize,
        edit: &Edit,
        to_the_end: bool,
    ) -> Trial {
        let mut mended = BTreeSet::new();
        for (position, index) in self.order.clone().into_iter().enumerate() {
            let test = &*self.tests[index];
            let (passed_before, is_reached) = match version.baseline.outcomes.get(index) {
                Some(Some(it)) => (it.passes, version.mutator.reached_by(edit, [&it.trace])[0]),
                Some(None) => continue,
                // A fresh test that was added since this version's baseline.
                None => (false, true),
            };
            let run = || {
                mutants
                    .get(number, version.baseline.conditions(test, Some(index)))
                    .is_some_and(|it| self.passes(test, it))
            };
            if if is_reached { run() } else { passed_before } {
                mended.extend((!passed_before).then_some(index));
            } else if passed_before || !to_the_end {
                self.order[..=position].rotate_right(1);
                return if passed_before { Trial::Breaks } else { Trial::Unfinished };
            }
        }
        if to_the_end { Trial::Mends(mended) } else { Trial::PassesAll }
    }

    /// Whether the plainly built program passes every test and every fresh one.
    fn verify(&mut self, version: &Version, edit: &Edit) -> Result<bool> {
        let program = version.mutator.build_plainly(edit)?;
        self.spend(version.mutator.take_work());
        let Some(program) = program else { return Ok(false) };
        let first_failure = |search: &Self, tests: &[Box<dyn Test + 'a>]| {
            tests.iter().position(|test| !search.passes(&**test, Mutant::plain(&program)))
        };
        if first_failure(self, &self.tests).is_some() {
            return Ok(false);
        }
        let mut fresh = match self.fresh.take() {
            Some(fresh) => fresh,
            None => self.repairer.judge.fresh_tests(FRESH_TESTS)?,
        };
        self.has_generator |= !fresh.is_empty();
        let failure = first_failure(self, &fresh);
        if let Some(index) = failure {
            self.order.insert(0, self.tests.len());
            self.tests.push(fresh.remove(index));
        }
        self.fresh = Some(fresh);
        if failure.is_some() || self.has_generator {
            return Ok(failure.is_none());
        }
        let mutants = version.mutator.build(std::slice::from_ref(edit))?;
        let program = mutants.get(0, version.baseline.any_input());
        program.map_or(Ok(false), |it| stub::computes_its_answers(&it, &version.baseline))
    }

    fn slips_after(&self, version: &Version, edit: &Edit) -> Vec<Slip> {
        let mut places = version.mutator.places(edit);
        for place in &mut places {
            place.line =
                patch::original_line(self.judged.files, &version.files, &place.file, place.line);
        }
        let mut slips = version.slips.clone();
        slips.push(Slip { sort: edit.sort, places, action: version.mutator.describe(edit) });
        slips
    }

    fn found(&self, version: &Version, edit: &Edit) -> Found {
        let mut slips = Vec::<Slip>::new();
        for slip in self.slips_after(version, edit) {
            match slips.iter_mut().find(|earlier| earlier.action == slip.action) {
                Some(earlier) => earlier.places.extend(slip.places),
                None => slips.push(slip),
            }
        }
        Found { files: version.mutator.apply(edit), slips }
    }

    /// Keeps the edits that mend most, and of those that mend the same tests the likeliest.
    fn keep_partials(
        &mut self,
        version: &Version,
        parent: usize,
        edits: &[Edit],
        mut partial: Vec<(usize, BTreeSet<usize>)>,
    ) {
        let failures = version.baseline.failing().count().max(1) as f64;
        let promise = |(number, mended): &(usize, BTreeSet<usize>)| {
            let share = (mended.len() as f64 / failures).min(1.0);
            version.promise * (0.1 + 0.5 * share) * edits[*number].likelihood.min(1.0).sqrt()
        };
        partial.sort_by(|a, b| promise(b).total_cmp(&promise(a)));
        let mut seen = BTreeSet::new();
        for mending in
            partial.iter().filter(|(_, mended)| seen.insert(mended)).take(MAX_PARTIALS_KEPT)
        {
            let edit = &edits[mending.0];
            let (files, slips) = (version.mutator.apply(edit), self.slips_after(version, edit));
            self.partials.push(Partial { parent, files, slips, promise: promise(mending) });
        }
    }
}
