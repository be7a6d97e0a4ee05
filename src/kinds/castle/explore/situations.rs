//! The situations that a set of boards should reach, and those that one board does.

use std::collections::BTreeSet;
use std::fmt;

use gridgrade_reference::castle::{
    Action, Board, COLUMNS, Cell, Direction, Game, LoadError, MOST_SOLDIERS, Outcome, Position,
    ROWS, Side, Turn,
};

/// A squared distance that only castles in opposite corners give. Students start their search for
/// the least distance from too small a number.
const VERY_FAR: u64 = 1800;
const EDGES: [Direction; 4] = [Direction::Up, Direction::Down, Direction::Left, Direction::Right];
const CORNERS: [Direction; 4] =
    [Direction::UpLeft, Direction::UpRight, Direction::DownLeft, Direction::DownRight];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Situation {
    Issues(Side, Direction),
    CannotIssue(Side),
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
    DroppedBeyond(Direction),
    DroppedOn(Cell),
    Missing(Side),
    Covered(Side, Cell),
    OffBoard(Side),
    CastleBeyond(Direction),
}

use Situation::*;

impl Situation {
    pub const GROUPS: [&str; 8] = [
        "issuing",
        "moving",
        "ties",
        "edges and corners",
        "attacking",
        "endings",
        "dropped items",
        "load errors",
    ];

    pub fn all() -> BTreeSet<Self> {
        let mut all =
            BTreeSet::from([BothFall, StepLimit, DroppedOn(Cell::Rock), DroppedOn(Cell::Water)]);
        all.extend((0..=MOST_SOLDIERS).map(ArmyLimit));
        all.extend(CORNERS.map(InCorner));
        all.extend(EDGES.into_iter().flat_map(|edge| [DroppedBeyond(edge), CastleBeyond(edge)]));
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
            let once = [CannotIssue, Retreats, Stuck, VeryFar, Overkill, Wins, Missing, OffBoard];
            all.extend(once.map(|situation| situation(side)));
            all.insert(DroppedOn(Cell::Castle(side)));
        }
        all
    }

    /// The heading under which it is counted.
    pub fn group(self) -> &'static str {
        match self {
            Issues(..) | CannotIssue(_) | ArmyLimit(_) => "issuing",
            Moves(..) | Retreats(_) | Stuck(_) | VeryFar(_) => "moving",
            Tie(..) => "ties",
            IssuesAtEdge(..) | MeetsEdge(..) | InCorner(_) => "edges and corners",
            Attacks(..) | Overkill(_) => "attacking",
            Wins(_) | BothFall | StepLimit => "endings",
            DroppedBeyond(_) | DroppedOn(_) => "dropped items",
            Missing(_) | Covered(..) | OffBoard(_) | CastleBeyond(_) => "load errors",
        }
    }
}

impl fmt::Display for Situation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let place =
            |way: &Direction| way.to_string().replace("up", "top").replace("down", "bottom");
        match self {
            Issues(side, way) => write!(out, "{side} issues {way}"),
            CannotIssue(side) => write!(out, "{side} has no free cell"),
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
            DroppedBeyond(edge) => write!(out, "an obstacle is off the {} edge", place(edge)),
            DroppedOn(cell) => write!(out, "an obstacle is dropped on {cell}"),
            Missing(side) => write!(out, "{side} is missing"),
            Covered(side, by) => write!(out, "{side} is placed on {by}"),
            OffBoard(side) => write!(out, "{side} is off the board"),
            CastleBeyond(edge) => write!(out, "a castle is off the {} edge", place(edge)),
        }
    }
}

pub fn reached_by(board: &Board) -> BTreeSet<Situation> {
    let mut game = match Game::load(board, &[]) {
        Ok(game) => game,
        Err(errors) => return of_load_errors(&errors),
    };
    let mut reached = BTreeSet::new();
    for (index, item) in board.items.iter().enumerate() {
        let earlier = board.items[..index].iter().find(|other| other.at == item.at);
        reached.extend(edges_beyond(item.at).map(DroppedBeyond));
        // A rock on a rock shows nothing.
        let cover = earlier.filter(|other| item.at.is_on_grid() && other.cell != item.cell);
        reached.extend(cover.map(|other| DroppedOn(other.cell)));
    }
    let mut health = board.health;
    while let Some(frame) = game.next_frame() {
        if frame.soldiers.contains(&board.army_limit) {
            reached.insert(ArmyLimit(board.army_limit));
        }
        for turn in game.turns() {
            let enemy = turn.side.enemy();
            of_turn(turn, game.castles()[enemy], &mut reached);
            health[enemy] -= i32::from(turn.action == Action::Attack);
            reached.extend((health[enemy] < 0).then_some(Overkill(enemy)));
        }
    }
    reached.insert(match Outcome::of(health) {
        Outcome::Won(side, _) => Wins(side),
        Outcome::Draw([..=0, _]) => BothFall,
        Outcome::Draw(_) => StepLimit,
    });
    reached
}

/// Among several errors a program may name any, so such a board tests none of them.
fn of_load_errors(errors: &[LoadError]) -> BTreeSet<Situation> {
    match *errors {
        [LoadError::Missing(side)] => [Missing(side)].into(),
        [LoadError::Covered(side, item)] => [Covered(side, item.cell)].into(),
        [LoadError::OffBoard(side, at)] => {
            edges_beyond(at).map(CastleBeyond).chain([OffBoard(side)]).collect()
        }
        _ => BTreeSet::new(),
    }
}

fn of_turn(turn: &Turn, target: Position, reached: &mut BTreeSet<Situation>) {
    let Turn { side, from, action, .. } = *turn;
    let cells = side.order().into_iter().zip(turn.around);
    if turn.soldier.is_none() {
        let passed_over = cells.take_while(|&(way, _)| action != Action::Go(way));
        let beyond = passed_over.flat_map(|(way, _)| edges_beyond(from.toward(way)));
        reached.extend(beyond.map(|edge| IssuesAtEdge(side, edge)));
        reached.insert(if let Action::Go(way) = action {
            Issues(side, way)
        } else {
            CannotIssue(side)
        });
        return;
    }
    if turn.around.contains(&None) {
        let is_corner = |way: &Direction| edges_beyond(from.toward(*way)).count() == 2;
        reached.extend(CORNERS.into_iter().filter(is_corner).map(InCorner));
    }
    if action == Action::Attack {
        let way = Direction::ALL.into_iter().find(|&way| target.toward(way) == from);
        reached.extend(way.map(|way| Attacks(side, way)));
        return;
    }
    let beyond = cells.clone().filter(|(_, cell)| cell.is_none());
    reached.extend(
        beyond
            .flat_map(|(way, _)| edges_beyond(from.toward(way)))
            .map(|edge| MeetsEdge(side, edge)),
    );
    let Action::Go(chosen) = action else {
        reached.insert(Stuck(side));
        return;
    };
    let distance = |way| from.toward(way).squared_distance(target);
    reached.insert(Moves(side, chosen));
    reached.extend((distance(chosen) > from.squared_distance(target)).then_some(Retreats(side)));
    reached.extend((from.squared_distance(target) >= VERY_FAR).then_some(VeryFar(side)));
    let rivals = cells.filter(|&(way, cell)| way != chosen && cell == Some(Cell::Empty));
    let ties = rivals.filter(|&(way, _)| distance(way) == distance(chosen));
    reached.extend(ties.map(|(way, _)| Tie(side, chosen, way)));
}

fn edges_beyond(at: Position) -> impl Iterator<Item = Direction> {
    let beyond = [at.row < 0, at.row >= ROWS as i32, at.column < 0, at.column >= COLUMNS as i32];
    EDGES.into_iter().zip(beyond).filter_map(|(edge, is_beyond)| is_beyond.then_some(edge))
}
