//! The checks on how the board is drawn: `output/labels` and `output/colors`.

use gridgrade_reference::stratego::{Position, Side};

use super::runs::Runs;
use super::screen::Grid;
use super::setup::{Breach, first_breach};
use super::wording;
use crate::engine::Finding;
use crate::evidence::Colour;
use crate::results::Verdict;

pub fn labels(id: &str, runs: &Runs) -> Finding {
    let Some((_, grid)) = runs.boards().next() else {
        return runs.unfinished(id, &runs.all[0]);
    };
    let spaced = |labels: &str| String::from_iter(labels.chars().flat_map(|label| [' ', label]));
    let rows = match grid.row_labels {
        Some("ABCDE") => None,
        Some(other) => Some(format!("The rows are labelled{}, not A to E.", spaced(other))),
        None => Some("The rows lack their letters, A to E from the top.".to_owned()),
    };
    let columns = match grid.heading {
        Some("12345") => None,
        Some(other) => Some(format!("The columns are labelled{}, not 1 to 5.", spaced(other))),
        None => Some("The columns lack their numbers, 1 to 5.".to_owned()),
    };
    let faults: Vec<_> = rows.into_iter().chain(columns).collect();
    if faults.is_empty() {
        return Finding::pass(id);
    }
    let drawn = runs.sample().and_then(|(_, screen)| wording::board_as_printed(screen));
    Finding::new(id, Verdict::Wrong, faults.join(" ")).with_evidence(drawn)
}

pub fn colours(id: &str, runs: &Runs) -> Finding {
    if runs.boards().next().is_none() {
        return runs.unfinished(id, &runs.all[0]);
    }
    if runs.boards().all(|(_, grid)| Position::all().all(|at| grid.at(at).is_none())) {
        return Finding::new(id, Verdict::Wrong, "The board has no pieces to show in colour.");
    }
    first_breach(id, runs, breach_of_colours).unwrap_or_else(|| Finding::pass(id))
}

fn breach_of_colours(grid: &Grid) -> Option<Breach> {
    let is_amiss = |at: &Position| match (grid.at(*at), at.side()) {
        (Some(cell), Some(Side::Blue)) => cell.colour != Some(Colour::Blue),
        (Some(cell), Some(Side::Red)) => cell.colour != Some(Colour::Red),
        _ => false,
    };
    let squares: Vec<_> = Position::all().filter(is_amiss).collect();
    let first = *squares.first()?;
    let colour = match grid.at(first)?.colour {
        Some(Colour::Blue) => "blue",
        Some(Colour::Red) => "red",
        None => "neither blue nor red",
    };
    let rule = format!(
        "the piece on {first} is {colour}. Rows A and B must be blue, and rows D and E red. Look \
         at the colour code that is printed before each piece."
    );
    Some((rule, squares))
}
