//! The castle assignment.
//!
//! A `Case` is a board with the output expected for it, and a `Trial` is one run on it. Whether a
//! run passes is decided in `compare` alone. `reading` then turns a failed output back into a game,
//! which `explain` puts into words and `diagnosis` matches against the known mistakes. `explore`
//! makes, shrinks and audits boards.

mod case;
mod compare;
mod diagnosis;
mod explain;
pub mod explore;
mod judge;
mod reading;
mod suite;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod trial;

use anyhow::{Result, anyhow, ensure};
use gridgrade_reference::castle::Board;

pub use explain::evidence::replay_commands;
pub use suite::Suite;

use super::Kind;
use crate::compile::{Driver, Recipe};
use crate::pack::Pack;
use crate::text;

pub static KIND: Kind = Kind {
    name: "castle",
    recipe: || Recipe {
        expected_files: vec!["castle.h".into(), "castle.cpp".into()],
        driver: Some(Driver {
            function: "defense".into(),
            declaration:
                "#include <string>\nvoid defense(std::string input, std::string output);\n".into(),
            source: include_str!("driver.cpp").into(),
        }),
        ..Recipe::default()
    },
    open: |pack, solution| Ok(Box::new(Suite::open(pack, solution)?)),
};

/// Reads a board file however it was saved. `shown_path` names it in messages.
pub fn read_board(shown_path: &str, content: &[u8]) -> Result<Board> {
    text::decode(content).parse().map_err(|error| anyhow!("{shown_path}, {error}"))
}

/// The ids of the mistakes that leave the game right.
pub fn wording_mistakes() -> impl Iterator<Item = &'static str> {
    reading::Slip::ALL.into_iter().map(reading::Slip::id)
}

/// For a command that only this kind of assignment has.
pub fn require(pack: &Pack, command: &str) -> Result<()> {
    let kind = super::of(pack)?.name;
    ensure!(
        kind == KIND.name,
        "`{command}` works on boards, which only a castle assignment has, and {} is of the kind \
         `{kind}`. To try a submission on it, use `gridgrade check`.",
        pack.argument
    );
    Ok(())
}
