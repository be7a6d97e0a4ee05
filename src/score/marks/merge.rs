//! Merges everybody's entries. The result does not depend on their order.
//!
//! Each change names the entries that its marker saw and overruled. A value that nobody overruled
//! stands, and two that stand for one key are a conflict, which only a person can end.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde::Serialize;
use serde_json::Value;

use super::entry::{Entry, Key};
use crate::text;

/// What stands for each key, of one student or of the class.
pub type Decisions = BTreeMap<Key, Vec<Given>>;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Given {
    pub entry: String,
    pub by: String,
    pub at: Option<Timestamp>,
    pub value: Value,
    pub version: Option<String>,
    #[serde(skip)]
    pub replaces: Vec<String>,
}

/// The entries that nobody undid, each once however many copies of it came back.
pub fn in_force(entries: &[Entry]) -> impl Iterator<Item = &Entry> {
    let undone: BTreeSet<_> = entries.iter().filter_map(|entry| entry.undoes.as_ref()).collect();
    let mut seen = BTreeSet::new();
    entries.iter().filter(move |entry| !undone.contains(&entry.id) && seen.insert(&entry.id))
}

/// By student, with `None` for the class.
pub fn merge<'a>(entries: impl Iterator<Item = &'a Entry>) -> BTreeMap<Option<String>, Decisions> {
    let mut all = BTreeMap::<_, Decisions>::new();
    for entry in entries {
        for change in &entry.changes {
            let decisions = all.entry(change.student.clone()).or_default();
            decisions.entry(change.key.clone()).or_default().push(Given {
                entry: entry.id.clone(),
                by: entry.by.clone(),
                at: entry.at,
                value: change.value.clone(),
                version: change.version.clone(),
                replaces: change.replaces.clone(),
            });
        }
    }
    for given in all.values_mut().flat_map(BTreeMap::values_mut) {
        let overruled: BTreeSet<_> = given.iter().flat_map(|one| one.replaces.clone()).collect();
        given.retain(|one| !overruled.contains(&one.entry) && !one.value.is_null());
        given.sort_by(|a, b| (a.at, &a.entry).cmp(&(b.at, &b.entry)));
    }
    all.values_mut().for_each(|decisions| decisions.retain(|_, given| !given.is_empty()));
    all
}

/// The one value that stands, or the conflict in words.
pub fn agreed<'a>(key: &Key, given: &'a [Given]) -> Result<&'a Value, String> {
    match given {
        [first, rest @ ..] if rest.iter().all(|one| same(&one.value, &first.value)) => {
            Ok(&first.value)
        }
        _ => {
            let said = given.iter().map(|one| match key {
                Key::Fix => format!("one by {}", one.by),
                _ => format!("{} by {}", in_brief(&one.value), one.by),
            });
            Err(text::printable(format!(
                "Markers disagree on {}: {}. The score is provisional until one is chosen in `gridgrade review`.",
                key.in_words(),
                text::list(said)
            )))
        }
    }
}

/// To JSON, 8 and 8.0 differ.
pub fn same(a: &Value, b: &Value) -> bool {
    a == b || a.is_number() && a.as_f64() == b.as_f64()
}

fn in_brief(value: &Value) -> String {
    let words = value.as_str().or(value["text"].as_str());
    let words = words.map(|words| format!("\"{}\"", text::clip(words, 40)));
    let points = value.as_f64().or(value["points"].as_f64()).map(text::points);
    [words, points].into_iter().flatten().collect::<Vec<_>>().join(", ")
}
