//! Precompiled headers: which sets pay for themselves, and which one serves a file best.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{File, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use rayon::prelude::*;
use tempfile::TempPath;

use super::Builder;
use super::toolchain::Variant;
use crate::cache::Key;
use crate::sandbox::SharedFile;

pub type HeaderSet = BTreeSet<&'static str>;

/// Roughly what each header adds to a compile, in milliseconds: a part that it shares with the
/// others, and a part of its own. These only steer the plan.
#[rustfmt::skip]
const COSTS: &[(&str, usize, usize)] = &[
    ("iostream", 300, 5), ("fstream", 300, 25), ("sstream", 300, 15), ("iomanip", 280, 70),
    ("istream", 300, 0), ("ostream", 290, 0), ("iterator", 280, 10), ("string", 170, 0),
    ("stdexcept", 170, 5), ("random", 170, 200), ("bits/stdc++.h", 300, 1000), ("cmath", 30, 60),
    ("math.h", 30, 60), ("algorithm", 50, 60), ("vector", 50, 35), ("map", 50, 50), ("set", 50, 35),
    ("list", 50, 25), ("array", 40, 10), ("chrono", 40, 40), ("thread", 150, 80), ("limits", 0, 10),
    ("utility", 20, 5), ("cstdlib", 0, 5), ("stdlib.h", 0, 5), ("cstdio", 0, 3), ("stdio.h", 0, 3),
    ("cstring", 0, 3), ("string.h", 0, 3), ("ctime", 0, 2), ("time.h", 0, 2), ("cctype", 0, 1),
    ("ctype.h", 0, 1), ("climits", 0, 1), ("limits.h", 0, 1), ("cfloat", 0, 1), ("cstddef", 0, 1),
    ("cstdint", 0, 1), ("unistd.h", 0, 3), ("cassert", 0, 1), ("assert.h", 0, 1),
];
/// Precompiling takes about this many plain compiles of the same headers.
const PRECOMPILE_FACTOR: usize = 3;
const LOAD_COST: usize = 40;
/// Each is some 30 MB on disk.
const MOST_SETS: usize = 12;

pub fn known(header: &str) -> Option<&'static str> {
    COSTS.iter().map(|cost| cost.0).find(|&name| name == header)
}

fn cost(set: &HeaderSet) -> usize {
    let costs = COSTS.iter().filter(|cost| set.contains(cost.0));
    costs.clone().map(|cost| cost.1).max().unwrap_or(0) + costs.map(|cost| cost.2).sum::<usize>()
}

#[derive(Default)]
pub struct Headers(Mutex<Vec<Precompiled>>);

struct Precompiled {
    set: HeaderSet,
    variant: Variant,
    source: SharedFile,
    _compiled: TempPath,
}

impl Headers {
    fn ready(&self) -> MutexGuard<'_, Vec<Precompiled>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The header that saves most, among those that hold nothing but what the file includes.
    pub fn best(&self, included: &HeaderSet, variant: Variant) -> Option<PathBuf> {
        let ready = self.ready();
        let fitting = ready
            .iter()
            .filter(|header| header.variant == variant && header.set.is_subset(included));
        fitting.max_by_key(|header| cost(&header.set)).map(|header| header.source.to_path_buf())
    }

    pub fn prepare(
        &self,
        builder: &Builder,
        wanted: &[(Variant, HeaderSet)],
        builds: usize,
    ) -> Result<()> {
        let key =
            |set: &HeaderSet, variant| Key::of(&("header", builder.toolchain.key(), set, variant));
        let mut jobs = Vec::new();
        for variant in [Variant::Plain, Variant::Sanitized] {
            let of_variant = wanted.iter().filter(|(of, _)| *of == variant).map(|(_, set)| set);
            let is_cached = |set: &HeaderSet| {
                key(set, variant).is_ok_and(|key| builder.cache.seems_to_hold(key))
            };
            let is_ready = |set: &HeaderSet| {
                self.ready().iter().any(|header| header.set == *set && header.variant == variant)
            };
            jobs.extend(
                plan(of_variant, builds, is_cached)
                    .into_iter()
                    .filter(|set| !is_ready(set))
                    .map(|set| (set, variant)),
            );
        }
        jobs.into_par_iter().with_max_len(1).try_for_each(|(set, variant)| {
            let header = fetch_or_build(builder, key(&set, variant)?, set, variant)?;
            self.ready().extend(header);
            Ok(())
        })
    }
}

fn fetch_or_build(
    builder: &Builder,
    key: Key,
    set: HeaderSet,
    variant: Variant,
) -> Result<Option<Precompiled>> {
    let text: String = set.iter().map(|header| format!("#include <{header}>\n")).collect();
    let source = builder.sandbox.share(text.as_bytes())?;
    let compiled = TempPath::try_from_path(source.with_extension("gch"))?;
    let mut file = File::create(&compiled)?;
    file.set_permissions(Permissions::from_mode(0o644))?;
    if builder.cache.copy_out(key, &mut file).is_none() {
        if !builder.toolchain.precompile(&set, variant, &compiled)? {
            return Ok(None);
        }
        builder.cache.put(key, File::open(&compiled)?);
    }
    Ok(Some(Precompiled { set, variant, source, _compiled: compiled }))
}

/// Picks sets greedily, each time the one that saves most beyond its own cost.
fn plan<'a>(
    wanted: impl IntoIterator<Item = &'a HeaderSet>,
    builds: usize,
    is_cached: impl Fn(&HeaderSet) -> bool,
) -> Vec<HeaderSet> {
    let mut users = BTreeMap::<&HeaderSet, usize>::new();
    for set in wanted {
        *users.entry(set).or_default() += builds;
    }
    let mut commonest: Vec<_> = users.keys().copied().collect();
    commonest.sort_by_key(|set| std::cmp::Reverse(users[set]));
    commonest.truncate(40);
    let shared: BTreeSet<HeaderSet> =
        commonest.iter().flat_map(|a| commonest.iter().map(move |b| *a & *b)).collect();
    let price = |set: &HeaderSet| {
        if is_cached(set) { LOAD_COST } else { LOAD_COST + PRECOMPILE_FACTOR * cost(set) }
    };
    let candidates: Vec<_> = shared.into_iter().map(|set| (price(&set), cost(&set), set)).collect();

    // For each set of includes: how many builds have it, and what they would spend on it anyway.
    let mut groups: Vec<_> =
        users.into_iter().map(|(set, count)| (set, count, LOAD_COST)).collect();
    let mut chosen = Vec::new();
    while chosen.len() < MOST_SETS {
        let gain = |(price, saves, set): &(usize, usize, HeaderSet)| {
            let served = groups.iter().filter(|group| set.is_subset(group.0));
            served
                .map(|(_, count, saved)| count * saves.saturating_sub(*saved))
                .sum::<usize>()
                .saturating_sub(*price)
        };
        let best = candidates.iter().map(|candidate| (gain(candidate), candidate)).max();
        let Some((1.., (_, saves, set))) = best else { break };
        for group in groups.iter_mut().filter(|group| set.is_subset(group.0)) {
            group.2 = group.2.max(*saves);
        }
        chosen.push(set.clone());
    }
    chosen
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_header_is_built_only_when_it_pays() {
        let one = [HeaderSet::from(["iostream", "string"])];
        assert!(plan(&one, 1, |_| false).is_empty());
        assert_eq!(plan(&one, 1, |_| true), one);
        assert_eq!(plan(&one, 10, |_| false), one);
    }

    #[test]
    fn varied_lists_share_what_they_have_in_common() {
        let varied = ["cmath", "ctime", "vector", "cstdlib", "cstring"]
            .map(|extra| HeaderSet::from(["fstream", extra]));
        assert_eq!(plan(&varied, 1, |_| false), [HeaderSet::from(["fstream"])]);
    }
}
