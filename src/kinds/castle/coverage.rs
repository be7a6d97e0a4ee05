//! Plays a board and notes the situations that it reaches.

use std::collections::BTreeSet;

use gridgrade_reference::castle::{
    Action, Board, Cell, Direction, Game, LoadError, Outcome, Position, Turn,
};

use super::branches::{Branch, EDGES, edges_beyond, edges_under};
use super::situations::CORNERS;
use super::situations::Situation::{self, *};

/// A squared distance that only castles in opposite corners give. Students start their search for
/// the least distance from too small a number.
const VERY_FAR: u64 = 1800;

pub fn reached_by(board: &Board) -> BTreeSet<Situation> {
    let mut game = match Game::load(board, &[]) {
        Ok(game) => game,
        Err(errors) => return of_load_errors(&errors),
    };
    let mut reached = BTreeSet::new();
    for (index, item) in board.items.iter().enumerate() {
        let earlier = board.items[..index].iter().find(|other| other.at == item.at);
        let is_just_beyond = |edge: &Direction| {
            let mut inward = EDGES.into_iter().map(|way| item.at.toward(way));
            edges_beyond(item.at).eq([*edge]) && inward.any(Position::is_on_grid)
        };
        reached.extend(
            EDGES.into_iter().filter(is_just_beyond).map(|edge| DroppedBeyond(item.cell, edge)),
        );
        reached.extend(
            edges_under(item.at)
                .filter(|_| earlier.is_none())
                .map(|edge| PlacedAt(item.cell, edge)),
        );
        // A rock on a rock shows nothing.
        let cover = earlier.filter(|other| item.at.is_on_grid() && other.cell != item.cell);
        reached.extend(cover.map(|other| DroppedOn(item.cell, other.cell)));
    }
    let mut health = board.health;
    while let Some(frame) = game.next_frame() {
        if frame.soldiers.contains(&board.army_limit) {
            reached.insert(ArmyLimit(board.army_limit));
        }
        for turn in game.turns() {
            let enemy = turn.side.enemy();
            reached.extend(Branch::of(turn, game.castles()[enemy]).into_iter().map(Takes));
            match turn.soldier {
                None => of_castles_turn(turn, &mut reached),
                Some(_) => of_soldiers_turn(turn, game.castles()[enemy], &mut reached),
            }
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

fn of_castles_turn(turn: &Turn, reached: &mut BTreeSet<Situation>) {
    let Turn { side, from, action, .. } = *turn;
    let cells = side.order().into_iter().zip(turn.around);
    for (way, cell) in cells.take_while(|&(way, _)| action != Action::Go(way)) {
        reached.extend(edges_beyond(from.toward(way)).map(|edge| IssuesAtEdge(side, edge)));
        reached
            .extend((cell == Some(Cell::Soldier(side.enemy()))).then_some(IssuesPastEnemy(side)));
    }
    if let Action::Go(way) = action {
        reached.extend(reached.contains(&CannotIssue(side)).then_some(IssuesLate(side)));
        reached.insert(Issues(side, way));
    } else {
        reached.insert(CannotIssue(side));
    }
}

fn of_soldiers_turn(turn: &Turn, target: Position, reached: &mut BTreeSet<Situation>) {
    let Turn { side, from, action, .. } = *turn;
    let cells = side.order().into_iter().zip(turn.around);
    if turn.around.contains(&None) {
        let is_corner = |way: &Direction| edges_beyond(from.toward(*way)).count() == 2;
        reached.extend(CORNERS.into_iter().filter(is_corner).map(InCorner));
    }
    if action == Action::Attack {
        let way = Direction::ALL.into_iter().find(|&way| target.toward(way) == from);
        reached.extend(way.map(|way| Attacks(side, way)));
        reached.extend(edges_under(from).map(|edge| AttacksAt(side, edge)));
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
