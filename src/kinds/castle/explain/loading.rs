//! Describes what went wrong before step 1.

use gridgrade_reference::castle::{Board, Cell, Frame, Game, LoadError, Side};

use super::{Account, Topic};
use crate::kinds::castle::case::Case;
use crate::kinds::castle::reading::Reading;

/// For a case on which the rules or the program report a load error. `None` for one of wording.
pub fn wrong_error(case: &Case, actual: &Reading) -> Option<Account> {
    let errors = Game::load(&case.board, &[]).err().unwrap_or_default();
    let applies = |kind: usize| errors.iter().any(|error| error.line() == LoadError::LINES[kind]);
    let unfounded = (0..3).find(|&kind| actual.errors[kind] > 0 && !applies(kind));
    let claim = unfounded.map(|kind| ["missing", "on a covered cell", "off the board"][kind]);
    let message = match (errors.first(), claim) {
        (None, claim) => format!(
            "The program reports a castle as {}, but both are on the grid, on cells that were \
             free when their lines were read. The game should be played.",
            claim?
        ),
        (Some(&error), Some(claim)) => format!(
            "The program reports a castle as {claim}, but {}. The line should be \"{}\"",
            cause(error),
            error.line()
        ),
        (Some(&error), None) if !actual.frames.is_empty() => format!(
            "The program prints a board, but {}. The whole output should be \"{}\"",
            cause(error),
            error.line()
        ),
        (Some(_), None) => return None,
    };
    Some(Account::new(Topic::LoadError, message))
}

fn cause(error: LoadError) -> String {
    match error {
        LoadError::Missing(side) => format!("the file has no line for {side}"),
        LoadError::Covered(side, item) => {
            format!("{side}'s cell {} already holds {}", item.at, item.cell)
        }
        LoadError::OffBoard(side, at) => {
            format!("{side} at {at} is outside rows 0 to 19 and columns 0 to 39")
        }
    }
}

pub fn wrong_board(board: &Board, right: &Frame, given: &Frame) -> Option<Account> {
    let Some(&at) = right.grid.differences(&given.grid).first() else {
        let side = Side::BOTH.into_iter().find(|&side| right.health[side] != given.health[side])?;
        let (is, should) = (given.health[side], right.health[side]);
        let message = format!("{side}'s health is {is}; the file gives {should}.");
        return Some(Account::new(Topic::Loading, message));
    };
    let (should, is) = (right.grid.get(at)?, given.grid.get(at)?);
    let why = if board.items.iter().filter(|item| item.at == at).count() > 1 {
        " The first item on a cell keeps it, and a later rock or water is dropped."
    } else if matches!(is, Cell::Soldier(_)) {
        " No soldier is issued before step 1."
    } else if board.items.iter().any(|item| item.cell == is && !item.at.is_on_grid()) {
        " A rock or water that is off the grid is dropped."
    } else {
        " A line gives the row first, and both row and column count from 0."
    };
    let message = format!("the cell {at} holds {is}; the file puts {should} there.{why}");
    Some(Account::new(Topic::Loading, message).at(at))
}
