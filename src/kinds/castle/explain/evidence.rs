//! What a report shows beneath the first failed case.

use anyhow::Result;
use gridgrade_reference::castle::{COLUMNS, Cell, Frame, Grid, Position, ROWS, Side};

use crate::engine::Runner;
use crate::evidence::{Colour, Evidence, LegendEntry, Panel, Replay, ReplayFrame};
use crate::kinds::castle::case::Case;
use crate::kinds::castle::compare::mismatch;
use crate::kinds::castle::explore::{Arena, Budget, Tried};
use crate::kinds::castle::reading::Reading;
use crate::kinds::castle::suite::{Entry, Suite};
use crate::kinds::castle::trial::{Examined, examine};
use crate::results::Verdict;
use crate::text;

/// How many cells a panel shows on each side of the one in question.
const REACH: i32 = 2;
const REPLAY_STEPS: usize = 120;
const SMALLEST_FOLDER: &str = "smallest";

pub fn gather(
    suite: &Suite,
    entry: &Entry,
    program: &dyn Runner,
    shrink: bool,
) -> Result<Vec<Evidence>> {
    let case = &entry.case;
    let examined = examine(case, program, suite.follows_rules)?;
    let mut evidence: Vec<_> =
        panels(case, &examined).into_iter().chain(diff(case, &examined)).collect();
    let replay = replay(&case.expected().reading, &examined.reading);
    // Each run of a program that hangs costs seconds.
    if shrink && !matches!(examined.trial.verdict, Verdict::Pass | Verdict::Timeout) {
        let failure = Tried { case: case.clone(), examined };
        let smallest = Arena::new(suite, program)?.shrink(failure, Budget::FOR_FEEDBACK)?;
        let path = format!("{SMALLEST_FOLDER}/board.txt");
        evidence.push(Evidence::SmallestInput {
            title: "The smallest board found that fails in the same way".to_owned(),
            content: smallest.case.board.to_string(),
            message: smallest.examined.trial.message.clone(),
            replay: replay_commands(
                &smallest,
                &suite.argument,
                "YOUR-SUBMISSION",
                SMALLEST_FOLDER,
                &path,
            ),
            file_name: path,
        });
    } else {
        let text = text::excerpt(case.board.to_string().as_bytes(), 60);
        evidence.push(Evidence::Text { title: "The board".to_owned(), text });
    }
    evidence.extend(replay);
    Ok(evidence)
}

/// The commands that show the right frame and judge the submission on a board saved at `path`.
pub fn replay_commands(
    failure: &Tried,
    assignment: &str,
    submission: &str,
    folder: &str,
    path: &str,
) -> Vec<String> {
    let quote = |word| text::printable(&*shlex::try_quote(word).unwrap_or_default());
    let expected = &failure.case.expected().reading;
    let step = expected.common_frames(&failure.examined.reading).min(failure.case.course.steps);
    let step = if failure.case.course.loads { format!(" --step {step}") } else { String::new() };
    let play = format!("gridgrade play castle {}{step}", quote(path));
    let check = format!(
        "gridgrade check {} {} --cases {}",
        quote(assignment),
        quote(submission),
        quote(folder)
    );
    failure.case.follows_rules.then_some(play).into_iter().chain([check]).collect()
}

pub fn diff(case: &Case, examined: &Examined) -> Option<Evidence> {
    let first = mismatch(case.expected(), case.compare, &examined.output)?;
    let shows_something = examined.trial.verdict == Verdict::Wrong && !examined.output.is_empty();
    shows_something.then(|| first.evidence("Where the output first differs"))
}

/// The few cells around the first difference: before the step, expected and actual.
pub fn panels(case: &Case, examined: &Examined) -> Option<Evidence> {
    let focus = examined.account.as_ref()?.focus?;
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
    let first_difference = expected.common_frames(actual);
    let same_frames = expected.frames.len().max(actual.frames.len()) == first_difference;
    if expected.frames.is_empty() || actual.frames.is_empty() || same_frames {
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
        expected: replay_frames(&expected.frames[first_step..]),
        actual: replay_frames(&actual.frames[first_step..]),
    }))
}

fn replay_frames(frames: &[Frame]) -> Vec<ReplayFrame> {
    // A game moves ten soldiers at most, so this cuts short only a grid that is garbage.
    const MOST_CHANGES: usize = ROWS * COLUMNS + 20 * REPLAY_STEPS;
    let mut before = &Grid::EMPTY;
    let mut changed = 0;
    let shown = frames.iter().take(REPLAY_STEPS).map_while(|frame| {
        let places = std::mem::replace(&mut before, &frame.grid).differences(&frame.grid);
        changed += places.len();
        let change = |at: Position| {
            format!("{},{},{}", at.row, at.column, frame.grid.get(at).map_or("", Cell::symbol))
        };
        let changes = places.into_iter().map(change).collect::<Vec<_>>().join(" ");
        (changed <= MOST_CHANGES).then(|| ReplayFrame { changes, caption: frame.status_line() })
    });
    shown.collect()
}
