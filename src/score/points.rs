//! Shares out a pack's `[points]` among the checks.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use crate::engine::safety;
use crate::pack::Pack;
use crate::results::CheckSpec;
use crate::text;

pub(super) const MAX_POINTS: f64 = 1e6;
/// What the checks share in a pack that has no `[points]`.
const DEFAULT_TOTAL: f64 = 100.0;

/// Points by group, by check id or by pattern (`case/error-*`), in lower case.
type Table = BTreeMap<String, f64>;

pub(super) struct Weights {
    /// One for each check.
    pub points: Vec<f64>,
    /// On points that have no checks, and checks that have no points.
    pub remarks: Vec<String>,
}

impl Weights {
    pub fn of(pack: &Pack, checks: &[CheckSpec]) -> Result<Self> {
        let ids: Vec<_> = checks.iter().map(|check| check.id.as_str().to_lowercase()).collect();
        let Some(given) = pack.section::<Option<Table>>("points")? else {
            let share = DEFAULT_TOTAL / ids.iter().filter(|id| *id != "build").count() as f64;
            let points = ids.iter().map(|id| if id == "build" { 0.0 } else { share }).collect();
            return Ok(Self { points, remarks: Vec::new() });
        };
        let mut remarks = Vec::new();
        let table = resolved(pack, &given, &ids, &mut remarks)?;
        let keys: Vec<_> = ids.iter().map(|id| key_for(&table, id)).collect();
        let share = |key: &str| {
            let sharing = keys.iter().filter(|other| **other == key).count();
            table.get(key).map_or(0.0, |total| total / sharing as f64)
        };

        let named: BTreeSet<_> = table.keys().map(|key| group_of(key)).chain(["build"]).collect();
        let groups: BTreeSet<_> = ids.iter().map(|id| group_of(id)).collect();
        remarks.extend(groups.difference(&named).map(|group| {
            format!(
                "The `{group}` checks are worth nothing, as [points] does not name them. Add `{group} = 0` there if that is meant."
            )
        }));
        for (key, &value) in &table {
            if value > 0.0 && !keys.contains(&key.as_str()) {
                let lost = text::points(value);
                remarks.push(format!(
                    "No check takes the points for `{key}`, so everybody's maximum is lower by {lost}."
                ));
            }
        }
        Ok(Self { points: keys.iter().map(|key| share(key)).collect(), remarks })
    }
}

/// The group that a key of `[points]` is about.
fn group_of(key: &str) -> &str {
    key.split_once('/').map_or(key, |(group, _)| group)
}

/// The key that gives a check its points: its id, else the longest pattern, else its group.
fn key_for<'a>(table: &'a Table, id: &'a str) -> &'a str {
    if table.contains_key(id) {
        return id;
    }
    let longest = table.keys().filter(|key| fits(key, id)).max_by_key(|key| key.len());
    longest.map_or(group_of(id), String::as_str)
}

/// Whether a key of `[points]` is this check's id, or a pattern that covers it.
pub fn fits(key: &str, id: &str) -> bool {
    key.strip_suffix('*').map_or(key == id, |start| id.starts_with(start))
}

/// Refuses unknown keys, and gives a group the points of its members that are not in this run.
fn resolved(
    pack: &Pack,
    given: &Table,
    ids: &[String],
    remarks: &mut Vec<String>,
) -> Result<Table> {
    let mut known: BTreeSet<_> = ids.iter().flat_map(|id| [id, group_of(id)]).collect();
    let rules_are_off = !known.contains("rule");
    known.extend(["rule", "safety"].into_iter().chain(safety::CHECKS));

    let mut table = Table::new();
    for (name, &value) in given {
        let key = format!("points.{name}");
        within(pack, &key, value, MAX_POINTS)?;
        let group = group_of(name);
        let is_pattern = name.ends_with('*') && known.contains(group);
        let name = if group == "case" && pack.cases_swapped || group == "rule" && rules_are_off {
            group
        } else if is_pattern && !ids.iter().any(|id| fits(name, id)) {
            remarks.push(format!(
                "No check fits `{name}` in [points], so its points go to `{group}`."
            ));
            group
        } else if is_pattern || known.contains(name.as_str()) {
            name
        } else {
            let alike = |other: &&str| other.contains('/') == name.contains('/');
            let advice = match group {
                "manual" => "Give a manual item its points under [manual].".to_owned(),
                _ => text::suggest(name, known.iter().copied().filter(alike)),
            };
            return Err(pack.error(&key, format!("there is no check or group `{name}`. {advice}")));
        };
        *table.entry(name.to_owned()).or_default() += value;
    }
    Ok(table)
}

pub(super) fn within(pack: &Pack, key: &str, value: f64, max: f64) -> Result<()> {
    if (0.0..=max).contains(&value) {
        return Ok(());
    }
    Err(pack.error(key, format!("`{key}` is {value}. Give a number from 0 to {max}.")))
}
