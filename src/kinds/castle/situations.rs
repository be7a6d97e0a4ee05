//! The situations that a set of boards should reach.

use std::collections::BTreeSet;
use std::fmt;

use gridgrade_reference::castle::{Cell, Direction, MOST_SOLDIERS, Side};

use super::branches::{self, Branch, EDGES};

pub const CORNERS: [Direction; 4] =
    [Direction::UpLeft, Direction::UpRight, Direction::DownLeft, Direction::DownRight];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Situation {
    Issues(Side, Direction),
    CannotIssue(Side),
    /// Issues in a later step than one in which it could not.
    IssuesLate(Side),
    IssuesPastEnemy(Side),
    /// Looks beyond the grid for a cell on which to issue.
    IssuesAtEdge(Side, Direction),
    Moves(Side, Direction),
    /// The first direction wins over the second.
    Tie(Side, Direction, Direction),
    Retreats(Side),
    Stuck(Side),
    /// Has a cell beyond this edge among its five.
    MeetsEdge(Side, Direction),
    InCorner(Direction),
    VeryFar(Side),
    /// The direction is from the attacked castle to the soldier.
    Attacks(Side, Direction),
    Overkill(Side),
    ArmyLimit(usize),
    Wins(Side),
    BothFall,
    StepLimit,
    Takes(Branch),
    /// The soldier stands on this edge.
    AttacksAt(Side, Direction),
    /// A castle or an obstacle is loaded onto this edge.
    PlacedAt(Cell, Direction),
    /// An obstacle lies just beyond this edge.
    DroppedBeyond(Cell, Direction),
    /// The first is dropped, as the second is there.
    DroppedOn(Cell, Cell),
    Missing(Side),
    Covered(Side, Cell),
    OffBoard(Side),
    CastleBeyond(Direction),
}

use Situation::*;

impl Situation {
    pub const GROUPS: [&str; 10] = [
        "issuing",
        "moving",
        "ties",
        "edges and corners",
        "issuing, branch by branch",
        "moving, branch by branch",
        "attacking",
        "endings",
        "loading",
        "load errors",
    ];

    pub fn all() -> BTreeSet<Self> {
        let mut all = BTreeSet::from([BothFall, StepLimit]);
        all.extend(Branch::all().into_iter().map(Takes));
        for (obstacle, other) in [(Cell::Rock, Cell::Water), (Cell::Water, Cell::Rock)] {
            let covers = [other, Cell::Castle(Side::One), Cell::Castle(Side::Two)];
            all.extend(covers.map(|cover| DroppedOn(obstacle, cover)));
            all.extend(
                EDGES
                    .into_iter()
                    .flat_map(|edge| [DroppedBeyond(obstacle, edge), PlacedAt(obstacle, edge)]),
            );
        }
        all.extend((0..=MOST_SOLDIERS).map(ArmyLimit));
        all.extend(CORNERS.map(InCorner));
        all.extend(EDGES.map(CastleBeyond));
        for side in Side::BOTH {
            let order = side.order();
            all.extend(order.into_iter().flat_map(|way| [Issues(side, way), Moves(side, way)]));
            // Only cells of one colour on a chessboard can be equally far from a third.
            all.extend(
                [(0, 2), (0, 3), (2, 3), (1, 4)].map(|(a, b)| Tie(side, order[a], order[b])),
            );
            for edge in EDGES.into_iter().filter(|edge| order.contains(edge)) {
                all.extend([IssuesAtEdge(side, edge), MeetsEdge(side, edge)]);
            }
            // The cell straight behind a castle can be entered only from cells already in reach.
            let reachable = Direction::ALL.into_iter().filter(|&from| from != order[0]);
            all.extend(reachable.map(|from| Attacks(side, from)));
            all.extend(
                [Cell::Rock, Cell::Water, Cell::Castle(side.enemy())].map(|by| Covered(side, by)),
            );
            let once = [
                CannotIssue,
                IssuesLate,
                IssuesPastEnemy,
                Retreats,
                Stuck,
                VeryFar,
                Overkill,
                Wins,
                Missing,
                OffBoard,
            ];
            all.extend(once.map(|situation| situation(side)));
            all.extend(
                EDGES
                    .into_iter()
                    .flat_map(|edge| [AttacksAt(side, edge), PlacedAt(Cell::Castle(side), edge)]),
            );
        }
        all
    }

    /// The heading under which it is counted.
    pub fn group(self) -> &'static str {
        match self {
            Issues(..) | CannotIssue(_) | IssuesLate(_) | IssuesPastEnemy(_) | ArmyLimit(_) => {
                "issuing"
            }
            Moves(..) | Retreats(_) | Stuck(_) | VeryFar(_) => "moving",
            Tie(..) => "ties",
            IssuesAtEdge(..) | MeetsEdge(..) | InCorner(_) => "edges and corners",
            Takes(branch) if branch.is_issuing => "issuing, branch by branch",
            Takes(_) => "moving, branch by branch",
            Attacks(..) | AttacksAt(..) | Overkill(_) => "attacking",
            Wins(_) | BothFall | StepLimit => "endings",
            PlacedAt(..) | DroppedBeyond(..) | DroppedOn(..) => "loading",
            Missing(_) | Covered(..) | OffBoard(_) | CastleBeyond(_) => "load errors",
        }
    }
}

impl fmt::Display for Situation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let place = |way: &Direction| branches::place(*way);
        match self {
            Issues(side, way) => write!(out, "{side} issues {way}"),
            CannotIssue(side) => write!(out, "{side} has no free cell"),
            IssuesLate(side) => write!(out, "{side} issues after having no free cell"),
            IssuesPastEnemy(side) => write!(out, "{side} issues past an enemy soldier"),
            IssuesAtEdge(side, edge) => write!(out, "{side} issues at the {} edge", place(edge)),
            Moves(side, way) => write!(out, "{side}'s soldier moves {way}"),
            Tie(side, first, other) => {
                write!(out, "{side}'s soldier has a tie of {first} and {other}")
            }
            Retreats(side) => write!(out, "{side}'s soldier retreats"),
            Stuck(side) => write!(out, "{side}'s soldier is stuck"),
            MeetsEdge(side, edge) => write!(out, "{side}'s soldier meets the {} edge", place(edge)),
            InCorner(corner) => write!(out, "a soldier acts in the {} corner", place(corner)),
            VeryFar(side) => write!(out, "{side}'s soldier starts at the longest distance"),
            Attacks(side, from) => write!(out, "{side}'s soldier attacks from the {}", place(from)),
            Overkill(side) => write!(out, "{side} is hit after it has fallen"),
            ArmyLimit(limit) => write!(out, "armies reach a limit of {limit}"),
            Wins(side) => write!(out, "{side} wins"),
            BothFall => write!(out, "both castles fall"),
            StepLimit => write!(out, "both castles outlast the step limit"),
            Takes(branch) => branch.fmt(out),
            AttacksAt(side, edge) => {
                write!(out, "{side}'s soldier attacks at the {} edge", place(edge))
            }
            PlacedAt(cell, edge) => write!(out, "{cell} stands at the {} edge", place(edge)),
            DroppedBeyond(cell, edge) => write!(out, "{cell} is just off the {} edge", place(edge)),
            DroppedOn(cell, cover) => write!(out, "{cell} is dropped on {cover}"),
            Missing(side) => write!(out, "{side} is missing"),
            Covered(side, by) => write!(out, "{side} is placed on {by}"),
            OffBoard(side) => write!(out, "{side} is off the board"),
            CastleBeyond(edge) => write!(out, "a castle is off the {} edge", place(edge)),
        }
    }
}
