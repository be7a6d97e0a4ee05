//! The catalogue of mistakes. The ids are stored in results, so they never change.

use super::Switch::{self, *};

#[derive(Debug, PartialEq, Eq)]
pub struct Known {
    pub id: &'static str,
    pub hint: &'static str,
    pub switches: &'static [Switch],
    /// Whether students also make it in one castle's copy of the code alone.
    pub one_sided: bool,
    pub variants: &'static [(&'static str, &'static [Switch])],
}

const PLAIN: Known = Known { id: "", hint: "", switches: &[], one_sided: false, variants: &[] };

pub static KNOWN: &[Known] = &[
    Known {
        id: "manhattan-distance",
        hint: "Your soldiers measure distance as rows plus columns. The rule is the straight-line \
               distance to the enemy castle. The handout's prose leaves this open, but its worked \
               example comes out only this way.",
        switches: &[Manhattan],
        one_sided: true,
        ..PLAIN
    },
    Known {
        id: "chebyshev-distance",
        hint: "Your soldiers measure distance as the larger of the gap in rows and the gap in \
               columns. The rule is the straight-line distance to the enemy castle. The handout's \
               prose leaves this open, but its worked example comes out only this way.",
        switches: &[Chebyshev],
        one_sided: true,
        ..PLAIN
    },
    Known {
        id: "truncated-distance",
        hint: "Your distances lose their fractions, so cells that are 5.1 and 5.8 away look \
               equally near. Look at the type that holds a distance. Squared distances compare \
               exactly.",
        switches: &[Truncated],
        one_sided: true,
        ..PLAIN
    },
    Known {
        id: "last-tie-wins",
        hint: "When two free cells are equally near the enemy castle, your soldier takes the \
               later one in its order. The earliest wins a tie. The handout's prose leaves this \
               open, but its worked example comes out only this way.",
        switches: &[LastTie],
        one_sided: true,
        ..PLAIN
    },
    Known {
        id: "moves-only-closer",
        hint: "Your soldiers stay put when no free cell brings them nearer to the enemy castle. A \
               soldier takes the best of its free cells even when that leads away, and stays only \
               when all five are blocked. The handout's prose leaves this open, but its worked \
               example comes out only this way.",
        switches: &[OnlyNearer],
        one_sided: true,
        variants: &[("but also to an equally near cell", &[NeverFarther])],
    },
    Known {
        id: "mirrored-order",
        hint: "Your castle 2 tries down before up, as castle 1 does. Its order is left, up-left, \
               up, down, down-left, both for issuing and for moving.",
        switches: &[MirroredIssuing, MirroredMoving],
        variants: &[("in issuing only", &[MirroredIssuing]), ("in moving only", &[MirroredMoving])],
        ..PLAIN
    },
    Known {
        id: "newest-moves-first",
        hint: "Your newest soldier acts first, and finds older ones still in its way. An army \
               acts in the order in which it was issued, oldest first.",
        switches: &[NewestFirst],
        one_sided: true,
        ..PLAIN
    },
    Known {
        id: "waits-after-issue",
        hint: "Your new soldiers do nothing until the next step. Issuing comes first, and a new \
               soldier acts in the same step, as step 1 of the handout's worked example shows.",
        switches: &[NewSoldierWaits],
        one_sided: true,
        variants: &[
            ("by issuing at the end of the step", &[IssuesLast]),
            ("by issuing after each army acts", &[IssuesAfterOwnArmy]),
        ],
    },
    Known {
        id: "issues-between-moves",
        hint: "Your castle 1 issues and moves before castle 2 has issued. Both castles issue \
               first, and only then do the soldiers act.",
        switches: &[IssuesBetweenArmies],
        ..PLAIN
    },
    Known {
        id: "always-five-soldiers",
        hint: "Your castle issues five soldiers whatever the board file says. The limit is the \
               file's NumSoldiers, which can be anything from 0 to 5.",
        switches: &[AlwaysFive],
        one_sided: true,
        ..PLAIN
    },
    Known {
        id: "no-diagonal-attack",
        hint: "Your soldiers attack only from the four cells straight above, below and beside the \
               enemy castle. All eight cells around it are in reach. The handout's prose leaves \
               this open, but its worked example comes out only this way.",
        switches: &[NoDiagonalReach],
        one_sided: true,
        variants: &[("though the soldier stays", &[NoDiagonalDamage])],
    },
    Known {
        id: "attacks-on-arrival",
        hint: "Your soldiers attack in the same turn in which they arrive. In one turn a soldier \
               either moves or attacks, and it attacks only if it began the turn in reach. The \
               handout's prose leaves this open, but its worked example comes out only this way.",
        switches: &[AttacksOnArrival],
        one_sided: true,
        ..PLAIN
    },
    Known {
        id: "moves-while-attacking",
        hint: "Your soldiers attack and then move on. A soldier that attacks stays where it is.",
        switches: &[MovesAfterAttack],
        one_sided: true,
        ..PLAIN
    },
    Known {
        id: "health-below-zero",
        hint: "Your castles' health goes below 0. It stops at 0: in the handout's worked example \
               castle 1 is hit more often than it has health left, and still ends on 0.",
        switches: &[NoFloor],
        one_sided: true,
        ..PLAIN
    },
    Known {
        id: "stops-mid-step",
        hint: "Your soldiers stop acting the moment a castle falls. A step always finishes: every \
               soldier of both armies has its turn, so both castles can fall in the same step.",
        switches: &[StopsOnceEnemyFalls, SkipsSecondArmy],
        variants: &[
            ("between the armies only", &[SkipsSecondArmy]),
            ("within an army only", &[StopsOnceEnemyFalls]),
        ],
        ..PLAIN
    },
    Known {
        id: "plays-until-both-fall",
        hint: "Your game goes on after one castle has fallen. It goes on only while both stand. \
               One sentence of the handout says \"either\", but its other sentences and its \
               worked example overrule that.",
        switches: &[UntilBothFall],
        ..PLAIN
    },
    Known {
        id: "no-loaded-board",
        hint: "Your output starts with step 1. The board is also printed once before that, just \
               as it was loaded, without a Step line.",
        switches: &[NoLoadedBoard],
        ..PLAIN
    },
    Known {
        id: "walks-on-water",
        hint: "Your soldiers step onto water. Water blocks a cell just as a rock does: only an \
               empty cell is free.",
        switches: &[MovesOntoWater],
        one_sided: true,
        variants: &[
            ("in issuing too", &[MovesOntoWater, IssuesOntoWater]),
            ("in issuing only", &[IssuesOntoWater]),
            ("and the water comes back", &[MovesOntoWater, WaterComesBack]),
            (
                "in issuing too, and the water comes back",
                &[MovesOntoWater, IssuesOntoWater, WaterComesBack],
            ),
        ],
    },
    Known {
        id: "obstacles-overwrite",
        hint: "While loading, your later rock or water replaces what is already on its cell. The \
               first item keeps the cell, and the later rock or water is dropped.",
        switches: &[OverwritesObstacles, OverwritesCastles],
        variants: &[
            ("castles only", &[OverwritesCastles]),
            ("rocks and water only", &[OverwritesObstacles]),
        ],
        ..PLAIN
    },
    Known {
        id: "last-row-or-column-shut",
        hint: "Your program treats row 19 or column 39 as off the grid. Rows run from 0 to 19 and \
               columns from 0 to 39, both ends included. Look at your test for the grid's edge.",
        switches: &[NoMoveToLastRow, NoMoveToLastColumn, NoIssueToLastRow, NoIssueToLastColumn],
        one_sided: true,
        variants: &[
            ("row 19 only", &[NoMoveToLastRow, NoIssueToLastRow]),
            ("column 39 only", &[NoMoveToLastColumn, NoIssueToLastColumn]),
            ("in moving only", &[NoMoveToLastRow, NoMoveToLastColumn]),
            ("in issuing only", &[NoIssueToLastRow, NoIssueToLastColumn]),
            ("moving to row 19 only", &[NoMoveToLastRow]),
            ("moving to column 39 only", &[NoMoveToLastColumn]),
        ],
    },
    Known {
        id: "errors-swapped",
        hint: "Two of your error lines have changed places. \"Covered cell\" is for a castle on a \
               cell that is taken, and \"off the board\" for one outside the grid.",
        switches: &[ErrorsSwapped],
        ..PLAIN
    },
    Known {
        id: "steps-from-zero",
        hint: "Your Step lines count from 0. The first step is number 1.",
        switches: &[FromZero],
        ..PLAIN
    },
    Known {
        id: "status-shows-limit",
        hint: "Your status line always shows NumSoldiers. It should show how many soldiers each \
               castle has issued so far, from 0.",
        switches: &[ShowsLimit],
        ..PLAIN
    },
    Known {
        id: "no-last-line",
        hint: "Your output stops after the last board. One more line must follow, which names the \
               winner or says Draw. If you do print it, check that it goes to the output file \
               before the file is closed.",
        switches: &[NoLastLine],
        ..PLAIN
    },
    Known {
        id: "loser-in-last-line",
        hint: "Your last line gives the number or the health of the castle that fell. Both belong \
               to the castle that still stands.",
        switches: &[NamesLoser],
        variants: &[
            ("its health", &[ShowsLosersHealth]),
            ("its number and health", &[NamesLoser, ShowsLosersHealth]),
        ],
        ..PLAIN
    },
];
