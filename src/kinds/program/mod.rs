//! Any console assignment: a case is fed to standard input, and what the program prints is
//! compared with what the pack's own solution does.

mod case;
mod comparison;
mod outcome;

use anyhow::Result;
use serde::Serialize;

use case::{Case, Given};
use comparison::Comparison;

use super::Kind;
use crate::compile::Recipe;
use crate::engine::{CaseKind, Entry, Expected, Input, Outcome, Run, Subject, Suite};
use crate::evidence::Evidence;
use crate::pack::{CaseFile, Pack};
use crate::text;

pub static KIND: Kind = Kind {
    name: "program",
    recipe: Recipe::default,
    judge: |pack, tools| {
        if !tools.only_generates {
            case::refuse_strays(pack, &pack.cases(Console::EXTENSION)?)?;
        }
        Ok(Box::new(Suite::open(pack, Console { comparison: Comparison::of(pack)? }, tools)?))
    },
};

struct Console {
    comparison: Comparison,
}

impl CaseKind for Console {
    type Given = Given;
    type Case = Case;
    type Detail = ();

    const EXTENSION: &str = "in";
    const NOUN: &str = "input";
    const KNOWS_THE_RULES: bool = false;

    fn read(&self, pack: &Pack, file: &CaseFile) -> Result<Given> {
        Given::read(pack, file)
    }

    fn read_generated(&self, content: Vec<u8>, _: &str) -> Result<Given> {
        Ok(Given::generated(content))
    }

    fn case(&self, given: Given, expected: Expected, name: &str) -> Result<Case> {
        Case::of(given, expected, name, self.comparison.options)
    }

    fn given(case: &Case) -> &Given {
        &case.given
    }

    fn input(given: &Given) -> Input {
        given.input.clone()
    }

    fn content(given: &Given) -> Vec<u8> {
        given.input.stdin.clone()
    }

    fn expected(case: &Case) -> &[u8] {
        &case.expected
    }

    fn key(&self, case: &Case) -> impl Serialize {
        (case.hash.clone(), case.given.hidden, self.comparison)
    }

    fn size(given: &Given) -> usize {
        given.input.stdin.len()
    }

    fn compare(&self, case: &Case, run: Run, _: Subject) -> Result<Outcome<()>> {
        Ok(outcome::of(case, &run, &self.comparison))
    }

    fn explain(
        &self,
        case: &Case,
        run: Run,
        _: Subject,
        smallest: Option<Evidence>,
    ) -> Result<Vec<Evidence>> {
        Ok(outcome::evidence(case, &run, &self.comparison).into_iter().chain(smallest).collect())
    }

    fn warnings(&self, entries: &[Entry<Self>]) -> Vec<String> {
        let silent = entries.iter().filter(|entry| entry.case.expected.trim_ascii().is_empty());
        let stems: Vec<_> = silent.map(|entry| text::printable(entry.id.name())).collect();
        let warning = format!(
            "the expected output of {} is empty, so a program that does nothing passes there. Only \
             standard output is compared.",
            text::list(&stems)
        );
        Vec::from_iter((!stems.is_empty()).then_some(warning))
    }
}
