//! The points at which the engine can depart from the rules.

use super::Mistake;
use crate::castle::game::Phase;
use crate::castle::{COLUMNS, Direction, Outcome, Position, ROWS, Side};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Switch {
    Manhattan,
    Chebyshev,
    Truncated,
    LastTie,
    OnlyNearer,
    NeverFarther,
    MirroredIssuing,
    MirroredMoving,
    NewestFirst,
    NewSoldierWaits,
    IssuesLast,
    IssuesAfterOwnArmy,
    IssuesBetweenArmies,
    AlwaysFive,
    NoDiagonalReach,
    NoDiagonalDamage,
    AttacksOnArrival,
    MovesAfterAttack,
    NoFloor,
    StopsOnceEnemyFalls,
    SkipsSecondArmy,
    UntilBothFall,
    NoLoadedBoard,
    MovesOntoWater,
    IssuesOntoWater,
    WaterComesBack,
    OverwritesObstacles,
    OverwritesCastles,
    NoMoveToLastRow,
    NoMoveToLastColumn,
    NoIssueToLastRow,
    NoIssueToLastColumn,
    ErrorsSwapped,
    FromZero,
    ShowsLimit,
    NoLastLine,
    NamesLoser,
    ShowsLosersHealth,
}

/// For each side, one bit for each switch that is on.
#[derive(Clone, Copy, Debug)]
pub struct Switches([u64; 2]);

impl Switches {
    pub fn of(mistakes: &[Mistake]) -> Self {
        Self(Side::BOTH.map(|side| {
            let own = mistakes.iter().filter(|mistake| mistake.only != Some(side.enemy()));
            own.flat_map(|mistake| mistake.switches).fold(0, |bits, &on| bits | 1 << on as u8)
        }))
    }

    pub fn has_for(self, side: Side, switch: Switch) -> bool {
        self.0[side] & 1 << switch as u8 != 0
    }

    /// For a switch that belongs to neither side.
    pub fn has(self, switch: Switch) -> bool {
        self.has_for(Side::One, switch)
    }

    pub(in crate::castle) fn phases(self) -> [(Phase, Side); 4] {
        let [issue_1, issue_2] = Side::BOTH.map(|side| (Phase::Issue, side));
        let [act_1, act_2] = Side::BOTH.map(|side| (Phase::Act, side));
        if self.has(Switch::IssuesLast) {
            [act_1, act_2, issue_1, issue_2]
        } else if self.has(Switch::IssuesAfterOwnArmy) {
            [act_1, issue_1, act_2, issue_2]
        } else if self.has(Switch::IssuesBetweenArmies) {
            [issue_1, act_1, issue_2, act_2]
        } else {
            [issue_1, issue_2, act_1, act_2]
        }
    }

    pub(in crate::castle) fn order(self, side: Side, phase: Phase) -> [Direction; 5] {
        use Direction::*;
        let mirrored = phase.pick(Switch::MirroredIssuing, Switch::MirroredMoving);
        if side == Side::Two && self.has(mirrored) {
            [Left, DownLeft, Down, Up, UpLeft]
        } else {
            side.order()
        }
    }

    pub fn distance(self, side: Side, from: Position, to: Position) -> u64 {
        let (rows, columns) = from.gaps(to);
        if self.has_for(side, Switch::Manhattan) {
            rows + columns
        } else if self.has_for(side, Switch::Chebyshev) {
            rows.max(columns)
        } else if self.has_for(side, Switch::Truncated) {
            from.squared_distance(to).isqrt()
        } else {
            from.squared_distance(to)
        }
    }

    pub(in crate::castle) fn enters_water(self, side: Side, phase: Phase) -> bool {
        self.has_for(side, phase.pick(Switch::IssuesOntoWater, Switch::MovesOntoWater))
    }

    pub(in crate::castle) fn shuts(self, side: Side, phase: Phase, at: Position) -> bool {
        let row = phase.pick(Switch::NoIssueToLastRow, Switch::NoMoveToLastRow);
        let column = phase.pick(Switch::NoIssueToLastColumn, Switch::NoMoveToLastColumn);
        at.row == ROWS as i32 - 1 && self.has_for(side, row)
            || at.column == COLUMNS as i32 - 1 && self.has_for(side, column)
    }

    pub fn reported(self, outcome: Outcome, health: [i32; 2]) -> Option<Outcome> {
        match outcome {
            _ if self.has(Switch::NoLastLine) => None,
            Outcome::Won(winner, _) => {
                let side = |mistake| if self.has(mistake) { winner.enemy() } else { winner };
                Some(Outcome::Won(
                    side(Switch::NamesLoser),
                    health[side(Switch::ShowsLosersHealth)],
                ))
            }
            Outcome::Draw(_) => Some(outcome),
        }
    }
}

impl Phase {
    fn pick(self, issuing: Switch, moving: Switch) -> Switch {
        if self == Self::Issue { issuing } else { moving }
    }
}
