//! Finds what a pack's cases fail to test, and makes small cases that test it.

use std::path::{Path, PathBuf};

use anyhow::Result;
use rayon::prelude::*;

use super::fuzz::{Generated, Series};
use super::kind::CaseKind;
pub use super::mutation::EditReport;
use super::saving::save;
use super::suite::{Entry, Suite};
use crate::mutate::Mutator;

/// Far more generated inputs than the rarest hole needs.
const MAX_INPUTS: u64 = 20_000;
/// Each of these takes several runs of programs.
const MAX_INPUTS_OF_A_GENERATOR: u64 = 1_000;

/// Something that a good set of cases tests. While none does, it is a hole.
pub struct Target<'a, Given> {
    pub description: String,
    pub sort: Sort,
    /// A long run costs every student time, so it closes only a hole that no other can.
    pub needs_long_run: bool,
    pub is_met_by: Box<dyn Fn(&Given) -> bool + Sync + 'a>,
}

#[derive(PartialEq)]
pub enum Sort {
    /// A known mistake, by its id.
    Mistake(String),
    /// A rarer way to make a known mistake.
    MistakeVariant,
    /// One that an input should bring about, with the heading under which it is counted.
    Situation(&'static str),
}

impl<Given> Target<'_, Given> {
    pub fn is_situation(&self) -> bool {
        matches!(self.sort, Sort::Situation(_))
    }

    /// A name for the case that closes it.
    fn stem(&self) -> String {
        let described = self.description.replace("'s", "");
        let words = described.split(|letter: char| !letter.is_ascii_alphanumeric());
        words.filter(|word| !["", "a", "an", "the"].contains(word)).collect::<Vec<_>>().join("-")
    }
}

pub struct AuditOptions<'a> {
    /// Of the pack's solution.
    pub mutator: Option<&'a Mutator<'a>>,
    /// How many generated inputs to try on the edits that the cases miss.
    pub inputs: Option<u64>,
    /// Where to write small cases that close the holes.
    pub fill: Option<&'a Path>,
}

pub struct Audit {
    /// Each known mistake, with the stems of the cases that catch it.
    pub catches: Vec<(String, Vec<String>)>,
    pub coverage: Vec<Coverage>,
    pub holes: Vec<String>,
    pub edits: Option<EditReport>,
    pub unnameable: Option<Remark>,
    pub remarks: Vec<Remark>,
    /// The cases that were written to close the holes.
    pub written: Vec<PathBuf>,
    /// The holes that no generated input closes.
    pub unfilled: Vec<String>,
}

/// How many situations under one heading were reached.
pub struct Coverage {
    pub heading: &'static str,
    pub reached: usize,
    pub total: usize,
}

/// A passage of an audit's report. Any part may be empty.
pub struct Remark {
    pub heading: String,
    pub items: Vec<String>,
    pub text: String,
}

impl Remark {
    pub fn plain(text: impl Into<String>) -> Self {
        Self { heading: String::new(), items: Vec::new(), text: text.into() }
    }
}

impl Coverage {
    pub(super) fn of<Given>(all: &[Target<Given>], unreached: &[Target<Given>]) -> Vec<Self> {
        let count = |heading| {
            let under = |targets: &[Target<Given>]| {
                targets.iter().filter(|target| target.sort == Sort::Situation(heading)).count()
            };
            Self { heading, reached: under(all) - under(unreached), total: under(all) }
        };
        let headings = all.chunk_by(|a, b| a.sort == b.sort).map(|alike| &alike[0].sort);
        headings
            .filter_map(|sort| {
                if let Sort::Situation(heading) = sort { Some(count(*heading)) } else { None }
            })
            .collect()
    }
}

impl Audit {
    pub(super) fn of<K: CaseKind>(suite: &Suite<K>, options: AuditOptions) -> Result<Self> {
        if options.fill.is_some() {
            // Says at once if there is no generator.
            suite.generate(Series::Audit, 0)?;
        }
        let targets = suite.kind.targets();
        let stems: Vec<_> =
            targets.par_iter().map(|target| suite.cases_that_meet(target)).collect();
        let (mut catches, mut holes) = (Vec::new(), Vec::new());
        for (target, stems) in targets.into_iter().zip(stems) {
            if let Sort::Mistake(id) = &target.sort {
                catches.push((id.clone(), stems.clone()));
            }
            holes.extend(stems.is_empty().then_some(target));
        }
        catches
            .extend(suite.mistakes.iter().map(|mistake| (mistake.id.clone(), mistake.caught_by())));
        holes.extend(suite.escaping_mistakes());
        let edits = options
            .mutator
            .map(|mutator| suite.audit_edits(mutator, options.inputs, options.fill.is_some()));
        let (edits, closing) = edits.transpose()?.unzip();
        let mut audit = Self {
            catches,
            coverage: Coverage::of(&suite.kind.targets(), &holes),
            holes: holes.iter().map(|hole| hole.description.clone()).collect(),
            edits,
            unnameable: suite.unnameable_mistakes()?,
            remarks: suite.kind.remarks(&suite.entries, suite.solution.is_some()),
            written: Vec::new(),
            unfilled: Vec::new(),
        };
        if let Some(folder) = options.fill {
            let mut inputs = closing.unwrap_or_default();
            holes.retain(|hole| !inputs.iter().any(|(_, given)| (hole.is_met_by)(given)));
            inputs.extend(suite.fill(&mut holes)?);
            audit.unfilled = holes.into_iter().map(|hole| hole.description).collect();
            for (stem, given) in inputs {
                audit.written.push(save(folder, &stem, K::EXTENSION, &K::content(&given))?);
            }
        }
        Ok(audit)
    }
}

impl<K: CaseKind> Suite<K> {
    pub fn cases_that_meet(&self, target: &Target<K::Given>) -> Vec<String> {
        let meets = |entry: &&Entry<K>| (target.is_met_by)(K::given(&entry.case));
        self.entries.iter().filter(meets).map(|entry| entry.id.name().to_owned()).collect()
    }

    /// Small inputs that close the holes, each named after the one that it was made for. The
    /// holes that none closes stay.
    pub fn fill(&self, holes: &mut Vec<Target<K::Given>>) -> Result<Vec<(String, K::Given)>> {
        let mut inputs = Vec::new();
        for index in
            0..if self.generator.is_some() { MAX_INPUTS_OF_A_GENERATOR } else { MAX_INPUTS }
        {
            if holes.is_empty() {
                break;
            }
            let Generated { given, origin, .. } = self.generate(Series::Audit, index)?;
            let is_long = K::input(&given).long;
            let closes = |hole: &&Target<K::Given>| {
                (hole.needs_long_run || !is_long) && (hole.is_met_by)(&given)
            };
            while let Some(hole) = holes.iter().find(closes) {
                let small = self.shrink(&given, origin, |smaller| Ok((hole.is_met_by)(smaller)))?;
                let stem = hole.stem();
                holes.retain(|other| !(other.is_met_by)(&small));
                inputs.push((stem, small));
            }
        }
        Ok(inputs)
    }
}
