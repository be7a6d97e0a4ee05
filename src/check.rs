//! What a check is called, and what sort of check it is.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Written `group/name` in every file, such as `case/sample`. The check `build` has no name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct CheckId(String);

/// The groups that more than one stage knows of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Build,
    Case,
    Safety,
    Rule,
    Manual,
    Late,
    /// One that a judge brings along, such as Stratego's `setup`.
    Other,
}

impl CheckId {
    pub fn build() -> Self {
        Self::from("build")
    }

    pub fn case(stem: &str) -> Self {
        Self(format!("case/{stem}"))
    }

    pub fn rule(name: &str) -> Self {
        Self(format!("rule/{name}"))
    }

    pub fn manual(name: &str) -> Self {
        Self(format!("manual/{name}"))
    }

    pub fn group(&self) -> Group {
        match self.group_name() {
            "build" => Group::Build,
            "case" => Group::Case,
            "safety" => Group::Safety,
            "rule" => Group::Rule,
            "manual" => Group::Manual,
            "late" => Group::Late,
            _ => Group::Other,
        }
    }

    /// The part before the slash.
    pub fn group_name(&self) -> &str {
        self.0.split_once('/').map_or(&self.0, |(group, _)| group)
    }

    /// The part after the slash.
    pub fn name(&self) -> &str {
        self.0.split_once('/').map_or(&self.0, |(_, name)| name)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<&str> for CheckId {
    fn from(id: &str) -> Self {
        Self(id.to_owned())
    }
}

impl From<&CheckId> for CheckId {
    fn from(id: &CheckId) -> Self {
        id.clone()
    }
}

impl AsRef<str> for CheckId {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl PartialEq<&str> for CheckId {
    fn eq(&self, other: &&str) -> bool {
        self.0 == *other
    }
}

impl fmt::Display for CheckId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}

/// A check of an assignment, before any submission meets it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckSpec {
    pub id: CheckId,
    /// Students see its verdict and points, and nothing else.
    pub hidden: bool,
    /// It judges what the program does when it runs, not how it is written.
    pub behavioural: bool,
    /// A program that does nothing passes it, so it pays only a real attempt.
    pub needs_real_attempt: bool,
}

impl CheckSpec {
    pub fn new(id: impl Into<CheckId>) -> Self {
        Self { id: id.into(), hidden: false, behavioural: false, needs_real_attempt: false }
    }

    pub fn behavioural(id: impl Into<CheckId>) -> Self {
        Self { behavioural: true, ..Self::new(id) }
    }
}
