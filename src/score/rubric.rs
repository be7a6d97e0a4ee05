//! What each check is worth, as a pack's `[points]`, `[partial]` and `[manual]` say.

use std::collections::BTreeMap;

use anyhow::Result;
use jiff::Timestamp;
use serde::Deserialize;

use super::late::LatePolicy;
use super::points::{Allotment, MOST_POINTS, within};
use super::rounded;
use crate::pack::Pack;
use crate::results::{CheckId, CheckSpec};
use crate::text;

pub struct Rubric {
    pub(super) checks: Vec<Item>,
    pub(super) manual: Vec<ManualItem>,
    pub(super) partial: Partial,
    pub(super) late: Option<LatePolicy>,
    /// Groups that have checks but no points, or points but no checks.
    pub(super) remarks: Vec<String>,
}

pub(super) struct Item {
    pub spec: CheckSpec,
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
    pub fn of(pack: &Pack, checks: &[CheckSpec], known_mistakes: &[&str]) -> Result<Self> {
        let Allotment { points, remarks } = Allotment::of(pack, checks)?;
        let manual = manual_items(pack)?;
        let item = |(check, points): (&CheckSpec, f64)| Item { spec: check.clone(), points };
        Ok(Self {
            checks: checks.iter().zip(points).map(item).collect(),
            manual,
            partial: Partial::of(pack, known_mistakes)?,
            late: LatePolicy::of(pack)?,
            remarks,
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
        manual.chain(self.checks.iter().map(|item| (item.spec.id.as_str(), item.points)))
    }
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
        Ok(ManualItem { id: CheckId::manual(&name).to_string(), title, ..item })
    });
    checked.collect()
}
