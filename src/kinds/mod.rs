//! The kinds of assignment. All that is known of one stands in its module and in the reference.

pub mod castle;
mod program;
mod stratego;
pub mod unused;

use anyhow::Result;

use crate::compile::Recipe;
use crate::engine::{Judge, Tools};
use crate::files::Files;
use crate::pack::Pack;
use crate::text;

/// Reads and checks a pack's cases.
type OpenJudge = fn(&Pack, Tools) -> Result<Box<dyn Judge>>;

pub struct Kind {
    pub name: &'static str,
    /// What the kind adds to a pack's recipe.
    recipe: fn() -> Recipe,
    /// Of a case's file, and then of the files and folders that may lie beside it.
    case_endings: &'static [&'static str],
    reads_judge_section: bool,
    judge: OpenJudge,
}

impl Kind {
    pub fn open(&self, pack: &Pack, tools: Tools) -> Result<Box<dyn Judge>> {
        (self.judge)(pack, tools)
    }
}

static KINDS: [&Kind; 3] = [&castle::KIND, &stratego::KIND, &program::KIND];

pub fn of(pack: &Pack) -> Result<&'static Kind> {
    let name = &pack.settings.kind;
    KINDS.into_iter().find(|kind| kind.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
        let advice = text::suggest(name, KINDS.map(|kind| kind.name));
        pack.error("kind", format!("there is no kind of assignment called `{name}`. {advice}"))
    })
}

pub fn recipe(pack: &Pack) -> Result<Recipe> {
    (of(pack)?.recipe)().with_pack(pack)
}

/// The sources of the pack's checker, if it names one.
pub fn checker(pack: &Pack) -> Result<Option<Files>> {
    if std::ptr::eq(of(pack)?, &program::KIND) { program::checker_sources(pack) } else { Ok(None) }
}
