//! A replay as the data that `templates/student.js` reads, cut down to what a page can carry.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::evidence::{Colour, Replay, ReplayFrame};
use crate::text;

const MAX_BYTES: usize = 360_000;
const CAPTION_LINES: usize = 6;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Excerpt {
    rows: usize,
    columns: usize,
    blank: String,
    colours: Vec<(String, Colour)>,
    first_step: usize,
    first_difference: usize,
    /// Whether frames were left out at either end.
    is_cut: bool,
    /// Each frame as its changes and its caption.
    expected: Vec<(String, String)>,
    actual: Vec<(String, String)>,
}

/// JSON that is safe inside a `<script>` element. A long game keeps the steps around the first
/// difference.
pub fn data(replay: &Replay) -> serde_json::Result<String> {
    let mut reach = replay.expected.len().max(replay.actual.len());
    loop {
        let json = serde_json::to_string(&excerpt(replay, reach))?.replace('<', "\\u003c");
        if json.len() <= MAX_BYTES || reach == 0 {
            return Ok(json);
        }
        reach = reach * 2 / 3;
    }
}

fn excerpt(replay: &Replay, reach: usize) -> Excerpt {
    let length = replay.expected.len().max(replay.actual.len());
    let centre = replay.first_difference.saturating_sub(replay.first_step).min(length);
    let shorter = replay.expected.len().min(replay.actual.len());
    let start = centre.saturating_sub(reach).min(shorter.saturating_sub(1));
    let end = centre + reach + 1;
    let legend = replay.legend.iter();
    Excerpt {
        rows: replay.rows,
        columns: replay.columns,
        blank: text::printable(&replay.blank),
        colours: legend
            .filter_map(|entry| Some((text::printable(&entry.cell), entry.colour?)))
            .collect(),
        first_step: replay.first_step.saturating_add(start),
        first_difference: replay.first_difference,
        is_cut: start > 0 || end < length,
        expected: frames(&replay.expected, start, end),
        actual: frames(&replay.actual, start, end),
    }
}

/// The first frame kept takes over the changes of all before it.
fn frames(all: &[ReplayFrame], start: usize, end: usize) -> Vec<(String, String)> {
    let kept = all.iter().take(end).skip(start);
    let mut kept: Vec<_> = kept
        .map(|frame| {
            (
                text::printable(&frame.changes),
                text::excerpt(frame.caption.as_bytes(), CAPTION_LINES),
            )
        })
        .collect();
    if let Some(first) = kept.first_mut() {
        let changes = all[..=start].iter().flat_map(|frame| frame.changes.split(' '));
        let latest: BTreeMap<_, _> = changes
            .filter_map(|change| Some((&change[..change.match_indices(',').nth(1)?.0], change)))
            .collect();
        first.0 = latest.into_values().map(text::printable).collect::<Vec<_>>().join(" ");
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_game_starts_from_the_board_as_it_then_stood() {
        let frame = |changes: &str| ReplayFrame { changes: changes.into(), caption: "c".into() };
        let game = ["0,0,A 5,5,R", "0,0,- 0,1,A", "0,1,- 0,2,A", "0,2,-"].map(frame);
        let kept = frames(&game, 1, 3);
        assert_eq!(
            kept,
            [("0,0,- 0,1,A 5,5,R".into(), "c".into()), ("0,1,- 0,2,A".into(), "c".into())]
        );
    }
}
