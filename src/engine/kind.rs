//! What one kind of assignment adds to the case engine.

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::audit::{Remark, Target};
use super::suite::Entry;
use super::{Diagnosed, Input, Run, Subject};
use crate::evidence::Evidence;
use crate::files::Files;
use crate::pack::{CaseFile, Pack};
use crate::results::Verdict;

pub trait CaseKind: Send + Sync + Sized + 'static {
    /// What a program is given: the content of a case's files, or a generated input.
    type Given: Clone + Send + Sync;
    /// A `Given` with the output that is expected for it.
    type Case: Clone + Send + Sync;
    /// What the kind keeps of a run, to diagnose mistakes later.
    type Detail: Serialize + DeserializeOwned + Send + Sync;

    /// Of a case's file.
    const EXTENSION: &str;
    /// What messages call a `Given`.
    const NOUN: &str;
    /// The kind has a reference implementation, so it needs no solution, and it can tell from one
    /// output whether a program worked on that very input.
    const KNOWS_THE_RULES: bool;

    fn files(pack: &Pack) -> Result<Vec<CaseFile<'_>>> {
        pack.cases(Self::EXTENSION)
    }

    fn read(&self, pack: &Pack, file: &CaseFile) -> Result<Self::Given>;

    /// What a pack's generator printed. `name` says in an error where it came from.
    fn read_generated(&self, content: Vec<u8>, name: &str) -> Result<Self::Given>;

    /// `name` says in an error which case is meant.
    fn case(&self, given: Self::Given, expected: Expected, name: &str) -> Result<Self::Case>;

    /// Called once, with all of the pack's cases, which it may put in another order.
    fn learn(&mut self, _entries: &mut [Entry<Self>]) -> Result<()> {
        Ok(())
    }

    fn given(case: &Self::Case) -> &Self::Given;

    fn input(given: &Self::Given) -> Input;

    /// The content of its case file.
    fn content(given: &Self::Given) -> Vec<u8>;

    /// The expected output, as a kit stores it.
    fn expected(case: &Self::Case) -> &[u8];

    /// What else a kit must store of the case called `stem`.
    fn stored_files(&self, _case: &Self::Case, _stem: &str) -> Files {
        Files::new()
    }

    /// All that an outcome on this case depends on, besides the program.
    fn key(&self, case: &Self::Case) -> impl Serialize;

    /// Grows with the work that the input asks for.
    fn size(given: &Self::Given) -> usize;

    /// Whether it asks for none of the assignment's real work, as a board that cannot be loaded.
    fn is_trivial(_given: &Self::Given) -> bool {
        false
    }

    /// `program` made the run, and may be asked for others.
    fn compare(
        &self,
        case: &Self::Case,
        run: Run,
        program: Subject,
    ) -> Result<Outcome<Self::Detail>>;

    /// The verdict of `compare` alone, which a kind may reach more quickly.
    fn passes(&self, case: &Self::Case, run: Run, program: Subject) -> Result<bool> {
        Ok(self.compare(case, run, program)?.verdict == Verdict::Pass)
    }

    /// The evidence for a failed run, with the smallest failing input in its place if there is one.
    fn explain(
        &self,
        case: &Self::Case,
        run: Run,
        program: Subject,
        smallest: Option<Evidence>,
    ) -> Result<Vec<Evidence>>;

    /// A command that shows what the run should have written, given the path of the case's file.
    fn replay_command(&self, _case: &Self::Case, _run: Run, _path: &str) -> Option<String> {
        None
    }

    fn known_mistakes(&self) -> Vec<String> {
        Vec::new()
    }

    /// The known mistakes that account for every failure among these.
    fn diagnose(&self, _observed: &[(&Self::Case, &Self::Detail)]) -> Vec<Diagnosed> {
        Vec::new()
    }

    /// Which of the public cases to run under sanitizers, where the kind can tell.
    fn risky(&self, _public: &[&Self::Case]) -> Option<Vec<usize>> {
        None
    }

    /// What the instructor should know about these cases.
    fn warnings(&self, entries: &[Entry<Self>]) -> Vec<String>;

    /// Input number `index` of a seed's endless series, with a word for what it is aimed at.
    fn generate(&self, _seed: u64, _index: u64) -> Option<(&'static str, Self::Given)> {
        None
    }

    /// As `generate`, but aimed at what those inputs seldom reach. It serves the grader's own searches.
    fn generate_rare(&self, _seed: u64, _index: u64) -> Option<Self::Given> {
        None
    }

    /// The ways to make this input smaller, in the order in which to try them.
    fn smaller(&self, _given: &Self::Given) -> Vec<Shrinker<Self::Given>> {
        Vec::new()
    }

    /// How many things in an input a reader must keep track of.
    fn clutter(_given: &Self::Given) -> usize {
        0
    }

    fn fail_alike(_one: &Self::Detail, _other: &Self::Detail) -> bool {
        true
    }

    /// All that a good set of cases tests.
    fn targets(&self) -> Vec<Target<'static, Self::Given>> {
        Vec::new()
    }

    /// What else an audit should say.
    fn remarks(&self, _entries: &[Entry<Self>], _has_solution: bool) -> Vec<Remark> {
        Vec::new()
    }
}

/// Where a case's expected output comes from.
pub enum Expected<'a> {
    Solution(Subject<'a>),
    /// A file under `expected/`, as `export kit` writes it.
    Stored(&'a [u8]),
    /// The pack has neither.
    Missing,
}

/// Lists valid inputs that are each smaller than the given one, the boldest first.
pub type Shrinker<Given> = Box<dyn Fn(&Given) -> Vec<Given>>;

/// The little that is kept of one run on one case.
#[derive(Serialize, serde::Deserialize)]
pub struct Outcome<Detail> {
    pub verdict: Verdict,
    pub message: String,
    /// Of a failed run, the share of the output that was right, from 0 to 1.
    pub right_share: f64,
    /// Whether the output shows some of the assignment's work, right or not.
    pub shows_work: bool,
    /// It failed, but a person might read the output as right.
    pub is_doubtful: bool,
    /// Tells whether two cases drew the same output. `None` if that is not known.
    pub output_hash: Option<String>,
    /// Remarks for the student that cost nothing.
    pub notes: Vec<String>,
    /// The work of the run beyond starting it, in frames of a game or the like. It bounds shrinking.
    pub cost: usize,
    pub detail: Detail,
}
