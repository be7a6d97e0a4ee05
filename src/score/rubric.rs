//! What each check is worth, as a pack's `[points]`, `[partial]` and `[manual]` say.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use jiff::Timestamp;
use serde::Deserialize;

use super::late::LatePolicy;
use super::rounded;
use crate::judge::CheckName;
use crate::pack::Pack;
use crate::results::group_of;
use crate::text;

pub(super) const BOUNDS: &str = "safety/bounds";
/// What the checks share in a pack that has no `[points]`.
const DEFAULT_TOTAL: f64 = 100.0;
const MOST_POINTS: f64 = 1e6;

pub struct Rubric {
    pub(super) checks: Vec<Item>,
    pub(super) manual: Vec<ManualItem>,
    pub(super) partial: Partial,
    pub(super) late: Option<LatePolicy>,
    /// Groups that have checks but no points, or points but no checks.
    pub(super) remarks: Vec<String>,
}

pub(super) struct Item {
    pub id: String,
    pub hidden: bool,
    pub points: f64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as { points = 10, title = \"Style\" }")]
pub(super) struct ManualItem {
    #[serde(skip)]
    pub id: String,
    pub points: f64,
    #[serde(default)]
    pub title: String,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Partial {
    /// What a failed check earns of the part that was right.
    pub share: f64,
    price: Option<f64>,
    prices: BTreeMap<String, f64>,
}

impl Partial {
    /// The most that a known mistake can cost.
    pub fn price_of(&self, mistake: &str) -> Option<f64> {
        self.prices.get(mistake).copied().or(self.price)
    }

    fn of(pack: &Pack, known_mistakes: &[&str]) -> Result<Self> {
        let partial: Self = pack.section("partial")?;
        within(pack, "partial.share", partial.share, 1.0)?;
        within(pack, "partial.price", partial.price.unwrap_or(0.0), MOST_POINTS)?;
        for (id, &price) in &partial.prices {
            let key = format!("partial.prices.{id}");
            if !known_mistakes.contains(&id.as_str()) {
                let advice = text::suggest(id, known_mistakes.iter().copied());
                return Err(pack.error(&key, format!("there is no known mistake `{id}`. {advice}")));
            }
            within(pack, &key, price, MOST_POINTS)?;
        }
        Ok(partial)
    }
}

impl Rubric {
    /// `checks` holds `build`, and `safety/bounds` only where that runs.
    pub fn of(pack: &Pack, checks: &[CheckName], known_mistakes: &[&str]) -> Result<Self> {
        let points = points_table(pack, checks)?;
        let manual = manual_items(pack)?;
        let item = |check: &CheckName| Item {
            id: check.id.clone(),
            hidden: check.hidden,
            points: worth(check, checks, points.as_ref()),
        };
        Ok(Self {
            checks: checks.iter().map(item).collect(),
            manual,
            partial: Partial::of(pack, known_mistakes)?,
            late: LatePolicy::of(pack)?,
            remarks: points.map(|points| remarks(&points, checks)).unwrap_or_default(),
        })
    }

    /// Gives a late policy that has no due time of its own the one that an LMS knows.
    pub fn fall_back_to_due(&mut self, due: Timestamp) {
        if let Some(late) = &mut self.late {
            late.due.get_or_insert(due);
        }
    }

    pub fn max_score(&self) -> f64 {
        rounded(self.markable().map(|(_, points)| points).sum())
    }

    pub fn manual_points(&self) -> f64 {
        self.manual.iter().map(|item| item.points).sum()
    }

    /// Every check that a person can give points for, with the most that it can have.
    pub(super) fn markable(&self) -> impl Iterator<Item = (&str, f64)> {
        let manual = self.manual.iter().map(|item| (item.id.as_str(), item.points));
        manual.chain(self.checks.iter().map(|item| (item.id.as_str(), item.points)))
    }
}

/// Points by group or by check id, in lower case.
type Points = BTreeMap<String, f64>;

fn points_table(pack: &Pack, checks: &[CheckName]) -> Result<Option<Points>> {
    let Some(given) = pack.section::<Option<Points>>("points")? else {
        return Ok(None);
    };
    let ids: Vec<_> = checks.iter().map(|check| check.id.to_lowercase()).collect();
    let mut known: BTreeSet<_> = ids.iter().flat_map(|id| [id, group_of(id)]).collect();
    let rules_are_off = !known.contains("rule");
    known.extend(["rule", "safety", BOUNDS]);

    let mut points = Points::new();
    for (name, &value) in &given {
        let key = format!("points.{name}");
        within(pack, &key, value, MOST_POINTS)?;
        let group = group_of(name);
        let pooled = group == "case" && pack.cases_swapped || group == "rule" && rules_are_off;
        let name = if pooled { group } else { name };
        if !known.contains(name) {
            let advice = match group {
                "manual" => "Give a manual item its points under [manual].".to_owned(),
                _ => {
                    let alike = |other: &&str| other.contains('/') == name.contains('/');
                    text::suggest(name, known.iter().copied().filter(alike))
                }
            };
            return Err(pack.error(&key, format!("there is no check or group `{name}`. {advice}")));
        }
        *points.entry(name.to_owned()).or_default() += value;
    }
    for (group, _) in points.iter().filter(|&(name, &value)| name != "build" && value > 0.0) {
        let mut members = ids.iter().filter(|id| group_of(id) == group).peekable();
        if members.peek().is_some() && members.all(|id| points.contains_key(id)) {
            let cause = format!(
                "every `{group}` check has points of its own, so none is left to share these. Remove this line."
            );
            return Err(pack.error(&format!("points.{group}"), cause));
        }
    }
    Ok(Some(points))
}

/// A check's own points, or else an equal share of its group's.
fn worth(check: &CheckName, checks: &[CheckName], points: Option<&Points>) -> f64 {
    let Some(points) = points else {
        let sharing = checks.iter().filter(|other| other.id != "build").count();
        return if check.id == "build" { 0.0 } else { DEFAULT_TOTAL / sharing as f64 };
    };
    let own = |check: &CheckName| points.get(&check.id.to_lowercase()).copied();
    own(check).unwrap_or_else(|| {
        let group = group_of(&check.id);
        let sharing =
            checks.iter().filter(|other| group_of(&other.id) == group && own(other).is_none());
        points.get(group).map_or(0.0, |total| total / sharing.count() as f64)
    })
}

fn remarks(points: &Points, checks: &[CheckName]) -> Vec<String> {
    let checked: BTreeSet<_> = checks.iter().map(|check| group_of(&check.id)).collect();
    let paid: BTreeSet<_> = points.keys().map(|name| group_of(name)).collect();
    let unpaid = checked.difference(&paid).filter(|&&group| group != "build").map(|group| {
        format!(
            "The `{group}` checks are worth nothing, as [points] does not name them. Add `{group} = 0` there if that is meant."
        )
    });
    let unchecked = paid.difference(&checked).filter_map(|&group| {
        let own = points.iter().filter(|(name, _)| group_of(name) == group);
        let lost: f64 = own.map(|(_, value)| value).sum();
        (lost > 0.0).then(|| {
            let lost = text::points(lost);
            format!("No `{group}` check ran, so everybody's maximum is lower by {lost}.")
        })
    });
    unpaid.chain(unchecked).collect()
}

fn manual_items(pack: &Pack) -> Result<Vec<ManualItem>> {
    let items: BTreeMap<String, ManualItem> = pack.section("manual")?;
    let checked = items.into_iter().map(|(name, item)| {
        let key = format!("manual.{name}");
        if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c)) {
            let cause = format!(
                "`{name}` cannot head a column of the marks sheet. Use letters, digits and hyphens."
            );
            return Err(pack.error(&key, cause));
        }
        within(pack, &format!("{key}.points"), item.points, MOST_POINTS)?;
        let title = if item.title.is_empty() { name.clone() } else { text::printable(item.title) };
        Ok(ManualItem { id: format!("manual/{name}"), title, ..item })
    });
    checked.collect()
}

fn within(pack: &Pack, key: &str, value: f64, most: f64) -> Result<()> {
    if (0.0..=most).contains(&value) {
        return Ok(());
    }
    Err(pack.error(key, format!("`{key}` is {value}. Give a number from 0 to {most}.")))
}
