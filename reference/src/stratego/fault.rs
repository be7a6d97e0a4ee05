//! The ways in which a board can break the rules of the set-up.

use super::board::{Board, Position, SIZE, Side};
use super::piece::{ARMY, Piece};

/// One broken rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// A square of a side's rows is empty.
    Gap(Side, Position),
    /// A piece stands in the middle row.
    Stray(Position),
    /// A side's rows hold this many flags, not one.
    FlagCount(Side, usize),
    /// A side's flag is on its front row.
    FlagOffRow(Side, Position),
    /// A side has too many or too few pieces of some kinds.
    PieceCount {
        /// Whose pieces they are.
        side: Side,
        /// The kinds that are counted together.
        kinds: &'static [Piece],
        /// How many its rows hold.
        found: usize,
        /// How many the rules give it.
        wanted: usize,
    },
}

impl Board {
    /// Every rule that this board breaks. A legal board has none.
    pub fn faults(&self) -> Vec<Fault> {
        let middle = Position::along(SIZE / 2);
        let mut faults: Vec<_> =
            middle.clone().filter(|&at| self[at].is_some()).map(Fault::Stray).collect();
        for side in Side::BOTH {
            let gaps = side.squares().filter(|&at| self[at].is_none());
            faults.extend(gaps.map(|at| Fault::Gap(side, at)));

            let flags: Vec<_> =
                side.squares().filter(|&at| self[at] == Some(Piece::Flag)).collect();
            match flags[..] {
                [at] if at.row == side.rows()[0] => {}
                [at] => faults.push(Fault::FlagOffRow(side, at)),
                _ => faults.push(Fault::FlagCount(side, flags.len())),
            }

            for (wanted, kinds) in ARMY {
                let counts = |at: &Position| self[*at].is_some_and(|piece| kinds.contains(&piece));
                let found = side.squares().filter(counts).count();
                // A piece in the middle row is misplaced, not missing as well.
                let strays = middle.clone().filter(counts).count();
                if !(found..=found + strays).contains(&wanted) {
                    faults.push(Fault::PieceCount { side, kinds, found, wanted });
                }
            }
        }
        faults
    }
}
