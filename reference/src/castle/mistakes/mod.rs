//! Mistakes that students make, each a set of switches on the one engine.

mod known;
mod switches;

use std::fmt;

pub(super) use switches::{Switch, Switches};

use super::Side;

/// One way to get the game wrong. Several ways may share an id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mistake {
    known: &'static known::Known,
    /// How this differs from the mistake's main form; empty for that form.
    variant: &'static str,
    switches: &'static [Switch],
    only: Option<Side>,
}

impl Mistake {
    /// Every form of every known mistake. The forms of one id stand together, the main one first.
    pub fn all() -> Vec<Self> {
        let mut all = Vec::new();
        for known in known::KNOWN {
            let main = Self { known, variant: "", switches: known.switches, only: None };
            all.push(main);
            if known.one_sided {
                all.extend(Side::BOTH.map(|side| Self { only: Some(side), ..main }));
            }
            let variants = known.variants.iter();
            all.extend(variants.map(|&(variant, switches)| Self { variant, switches, ..main }));
        }
        all
    }

    /// Its lasting name, such as `last-tie-wins`.
    pub fn id(&self) -> &'static str {
        self.known.id
    }

    /// What the program does and what the rule is, without code.
    pub fn hint(&self) -> &'static str {
        self.known.hint
    }

    /// Whether this is the mistake made in full, for both castles.
    pub fn is_main_form(&self) -> bool {
        self.variant.is_empty() && self.only.is_none()
    }
}

/// The id, and then which form this is unless it is the main one.
impl fmt::Display for Mistake {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match (self.only, self.variant) {
            (Some(side), _) => write!(out, "{} ({side} only)", self.id()),
            (None, "") => out.write_str(self.id()),
            (None, variant) => write!(out, "{} ({variant})", self.id()),
        }
    }
}
