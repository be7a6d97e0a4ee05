//! One quick question about a program's behaviour, for searches that ask it of many programs.

use anyhow::Result;

use super::kind::CaseKind;
use super::suite::Suite;
use super::{Runner, Subject};
use crate::results::CheckId;

pub trait Test: Send + Sync {
    fn passes(&self, program: &dyn Runner) -> Result<bool>;

    /// The check that a program fails if it fails this. `None` for a generated or shrunk input.
    fn check(&self) -> Option<&CheckId>;

    fn hidden(&self) -> bool {
        false
    }

    /// The text that a right program prints.
    fn expected(&self) -> &[u8];

    /// A test like this one on another input. `None` where its right output cannot be worked out.
    fn with_input(&self, _content: Vec<u8>) -> Option<Box<dyn Test + '_>> {
        None
    }
}

pub(super) struct CaseTest<'a, K: CaseKind> {
    pub suite: &'a Suite<K>,
    pub case: K::Case,
    pub check: Option<&'a CheckId>,
    pub hidden: bool,
}

impl<K: CaseKind> Test for CaseTest<'_, K> {
    fn passes(&self, program: &dyn Runner) -> Result<bool> {
        self.suite.passes(&self.case, program)
    }

    fn check(&self) -> Option<&CheckId> {
        self.check
    }

    fn hidden(&self) -> bool {
        self.hidden
    }

    fn expected(&self) -> &[u8] {
        K::expected(&self.case)
    }

    fn with_input(&self, content: Vec<u8>) -> Option<Box<dyn Test + '_>> {
        let suite = Some(self.suite).filter(|suite| suite.can_judge_new_inputs())?;
        let given = suite.kind.read_generated(content, "a changed input").ok()?;
        Some(suite.test_of(suite.new_case(&given).ok()?))
    }
}

impl<K: CaseKind> Suite<K> {
    pub(super) fn passes(&self, case: &K::Case, program: &dyn Runner) -> Result<bool> {
        self.kind.passes(case, program.run(&K::input(K::given(case)))?, Subject::new(program))
    }

    pub(super) fn test_of(&self, case: K::Case) -> Box<dyn Test + '_> {
        Box::new(CaseTest { suite: self, case, check: None, hidden: false })
    }
}
