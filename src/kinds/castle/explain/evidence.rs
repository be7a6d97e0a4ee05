//! What a report shows beneath the first failed case.

use gridgrade_reference::castle::{COLUMNS, Cell, Frame, Grid, Position, ROWS, Side};

use crate::evidence::{Colour, Evidence, LegendEntry, Panel, Replay, ReplayFrame};
use crate::kinds::castle::case::Case;
use crate::kinds::castle::compare::mismatch;
use crate::kinds::castle::outcome::Examined;
use crate::kinds::castle::reading::Reading;
use crate::results::Verdict;
use crate::text;

/// How many cells a panel shows on each side of the one in question.
const REACH: i32 = 2;
const REPLAY_STEPS: usize = 120;

pub fn gather(case: &Case, examined: &Examined, smallest: Option<Evidence>) -> Vec<Evidence> {
    let board = smallest.unwrap_or_else(|| Evidence::Text {
        title: "The board".to_owned(),
        text: text::excerpt(case.board.to_string().as_bytes(), 60),
    });
    let replay = replay(&case.expected().reading, &examined.reading);
    [panels(case, examined), diff(case, examined), Some(board), replay]
        .into_iter()
        .flatten()
        .collect()
}

fn diff(case: &Case, examined: &Examined) -> Option<Evidence> {
    let first = mismatch(case.expected(), case.compare, &examined.output)?;
    let shows_something = examined.outcome.verdict == Verdict::Wrong && !examined.output.is_empty();
    shows_something.then(|| first.evidence("Where the output first differs"))
}

/// The few cells around the first difference: before the step, expected and actual.
fn panels(case: &Case, examined: &Examined) -> Option<Evidence> {
    let focus = examined.focus?;
    let expected = &case.expected().reading;
    let index = expected.common_frames(&examined.reading);
    let (right, given) = (expected.frames.get(index)?, examined.reading.frames.get(index)?);
    let differing = right.grid.differences(&given.grid);
    let panel = |title: &str, frame, marked| Panel {
        title: title.to_owned(),
        lines: window(frame, focus, marked),
    };
    let before = expected.frames[..index].last().map(|frame| panel("Before", frame, &[][..]));
    let after = [panel("Expected", right, &differing), panel("Your program", given, &differing)];
    let title = format!("{}, around {focus}", super::frame_name(index));
    Some(Evidence::Panels { title, panels: before.into_iter().chain(after).collect() })
}

fn window(frame: &Frame, focus: Position, marked: &[Position]) -> Vec<String> {
    let around = |centre: i32, size: usize| {
        let first = (centre - REACH).clamp(0, size as i32 - 2 * REACH - 1);
        first..=first + 2 * REACH
    };
    let columns = around(focus.column, COLUMNS);
    let line = |label: String, cell: &dyn Fn(i32) -> String| {
        format!("{label:>2}{}", String::from_iter(columns.clone().map(cell))).trim_end().to_owned()
    };
    let mut lines = vec![line(String::new(), &|column| format!("{column:3} "))];
    lines.extend(around(focus.row, ROWS).map(|row| {
        line(row.to_string(), &|column| {
            let at = Position::new(row, column);
            let symbol = frame.grid.get(at).map_or("", Cell::symbol);
            if marked.contains(&at) { format!("[{symbol:>2}]") } else { format!("{symbol:>3} ") }
        })
    }));
    lines.push(format!("Healths {} and {}", frame.health[0], frame.health[1]));
    lines
}

fn replay(expected: &Reading, actual: &Reading) -> Option<Evidence> {
    let (expected, actual) = (&expected.frames, &paired_by_step(&actual.frames));
    let first_difference = expected.iter().zip(actual).take_while(|(a, b)| a == b).count();
    let same_frames = expected.len().max(actual.len()) == first_difference;
    if expected.is_empty() || actual.is_empty() || same_frames {
        return None;
    }
    let first_step = first_difference.saturating_sub(REPLAY_STEPS / 2);
    let entry = |cell: Cell, colour| LegendEntry {
        cell: cell.symbol().to_owned(),
        meaning: cell.to_string(),
        colour,
    };
    let sides = Side::BOTH.into_iter().flat_map(|side| {
        [Cell::Castle(side), Cell::Soldier(side)]
            .map(|cell| entry(cell, Some([Colour::Blue, Colour::Red][side])))
    });
    Some(Evidence::Replay(Replay {
        title: "Both games, step by step".to_owned(),
        rows: ROWS,
        columns: COLUMNS,
        blank: Cell::Empty.symbol().to_owned(),
        legend: sides.chain([Cell::Rock, Cell::Water].map(|cell| entry(cell, None))).collect(),
        first_step,
        first_difference,
        expected: replay_frames(&expected[first_step..]),
        actual: replay_frames(&actual[first_step..]),
    }))
}

/// Stands for a loaded board that the program did not print.
const MISSING_FRAME: Frame =
    Frame { step: None, grid: Grid::EMPTY, health: [0; 2], soldiers: [0; 2] };

/// A game that starts with step 1 gets an empty frame first, so that each frame's place is its step.
fn paired_by_step(frames: &[Frame]) -> Vec<Frame> {
    let lacks_loaded_board = frames.first().is_some_and(|first| first.step == Some(1));
    lacks_loaded_board.then_some(MISSING_FRAME).into_iter().chain(frames.iter().cloned()).collect()
}

fn replay_frames(frames: &[Frame]) -> Vec<ReplayFrame> {
    // A game moves ten soldiers at most, so this cuts short only a grid that is garbage.
    const MAX_CHANGES: usize = ROWS * COLUMNS + 20 * REPLAY_STEPS;
    let mut before = &Grid::EMPTY;
    let mut changed = 0;
    let shown = frames.iter().take(REPLAY_STEPS).map_while(|frame| {
        let places = std::mem::replace(&mut before, &frame.grid).differences(&frame.grid);
        changed += places.len();
        let change = |at: Position| {
            format!("{},{},{}", at.row, at.column, frame.grid.get(at).map_or("", Cell::symbol))
        };
        let changes = places.into_iter().map(change).collect::<Vec<_>>().join(" ");
        let caption = match *frame == MISSING_FRAME {
            true => "The loaded board was not printed.".to_owned(),
            false => frame.status_line(),
        };
        (changed <= MAX_CHANGES).then_some(ReplayFrame { changes, caption })
    });
    shown.collect()
}
