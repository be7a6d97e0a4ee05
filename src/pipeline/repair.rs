//! Adds a repair to the judgement of a program that fails.

use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Result, anyhow};

use super::Grader;
use crate::cache::Key;
use crate::files::{self, Files};
use crate::pack::{MANIFEST, Pack};
use crate::repair::Repairer;
use crate::results::Judgement;

/// The parts of `assignment.toml` that have no bearing on whether a program passes.
const SCORING_KEYS: [&str; 8] =
    ["name", "title", "hints", "rules", "points", "partial", "manual", "late"];

/// Stands for all in the pack that a search depends on, so that new points repeat none.
pub fn pack_key(pack: &Pack) -> Result<Key> {
    let mut settings: toml::Table = pack.all_sections()?;
    settings.retain(|key, _| !SCORING_KEYS.contains(&key));
    let mut files = pack.files.clone();
    files.remove(MANIFEST);
    Key::of(&(settings, files::hash(&files)))
}

impl Grader {
    /// A fault in the search, even a panic, changes no verdict. Staff are told of it.
    pub(super) fn add_repair(&self, files: &Files, wrapper: &str, judgement: &mut Judgement) {
        let repairer = Repairer { builder: &self.environment.builder, judge: &*self.judge };
        if !self.options.repair || !repairer.is_needed(judgement) {
            return;
        }
        let search = AssertUnwindSafe(|| self.cached_repair(&repairer, files, wrapper, judgement));
        match catch_unwind(search).unwrap_or_else(|_| Err(anyhow!("a bug in gridgrade"))) {
            Ok(repair) => judgement.repair = repair,
            Err(error) => judgement.attention.push(format!(
                "The search for a repair broke off ({}), so a slip may cost more than its price. Grade again to repeat it.",
                crate::text::excerpt(format!("{error:#}").as_bytes(), 1)
            )),
        }
    }

    fn cached_repair(
        &self,
        repairer: &Repairer,
        files: &Files,
        wrapper: &str,
        judgement: &Judgement,
    ) -> Result<Option<crate::results::Repair>> {
        let cache = &self.environment.cache;
        let provenance = &self.blank.provenance;
        let key = Key::of(&(
            "repair",
            self.pack_key,
            &provenance.compiler,
            provenance.isolation,
            files::hash(files),
            wrapper,
        ))?;
        if let Some(known) = cache.get_json(key) {
            return Ok(known);
        }
        let repair = repairer.repair(files, wrapper, judgement)?;
        cache.put_json(key, &repair);
        Ok(repair)
    }
}
