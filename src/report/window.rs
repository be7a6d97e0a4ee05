//! Cuts a diff's long lines down to the part around their changes.

use crate::evidence::DiffLine;

/// A line's start stays in view, since it often holds a label such as a row's number.
const HEAD: usize = 5;
const CUT: &str = " ... ";

#[derive(Debug, PartialEq)]
pub struct Segment {
    pub text: String,
    pub marked: bool,
}

/// Each line in at most `room` characters. Lines share a window where their changes allow it,
/// so that their columns stay above one another.
pub fn fit(lines: &[DiffLine], room: usize) -> Vec<Vec<Segment>> {
    let view = room.saturating_sub(HEAD + 2 * CUT.len()).max(1);
    let longest = lines.iter().map(|line| line.text.chars().count()).max().unwrap_or(0);
    let first_mark = |line: &DiffLine| line.marks.iter().map(|mark| mark.0).min();
    let around = |mark: usize| {
        mark.saturating_sub(view / 2).min(longest.saturating_sub(view)).max(HEAD + CUT.len())
    };
    let mut starts = vec![around(lines.iter().find_map(first_mark).unwrap_or(0))];
    let mut fitted = Vec::new();
    for line in lines {
        let start = first_mark(line).map_or(starts[0], |mark| {
            let shows = |start: &usize| mark < HEAD || (*start..start + view).contains(&mark);
            starts.iter().copied().find(shows).unwrap_or_else(|| {
                starts.push(around(mark));
                around(mark)
            })
        });
        fitted.push(spans(line, room, start, start + view));
    }
    fitted
}

fn spans(line: &DiffLine, room: usize, start: usize, end: usize) -> Vec<Segment> {
    let length = line.text.chars().count();
    let start = if start <= HEAD + CUT.len() { HEAD } else { start };
    let shown = |at: usize| length <= room || at < HEAD || (start..end).contains(&at);
    let mut spans: Vec<Segment> = Vec::new();
    let mut push = |text: &str, marked: bool| match spans.last_mut() {
        Some(last) if last.marked == marked => last.text += text,
        _ => spans.push(Segment { text: text.to_owned(), marked }),
    };
    for (at, character) in line.text.chars().enumerate() {
        if shown(at) {
            let marked = line.marks.iter().any(|&(from, to)| (from..to).contains(&at));
            push(character.encode_utf8(&mut [0; 4]), marked);
        } else if shown(at - 1) {
            push(if at == HEAD { CUT } else { CUT.trim_end() }, false);
        }
    }
    spans
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changed_at(at: usize) -> DiffLine {
        let text = (0..122).map(|column| if column == at { 'X' } else { '-' }).collect();
        DiffLine { expected_line: Some(1), actual_line: None, text, marks: vec![(at, at + 1)] }
    }

    #[test]
    fn every_line_fits_and_shows_its_change_wherever_that_is() {
        for (first, second) in (0..122).flat_map(|first| (0..122).map(move |other| (first, other)))
        {
            for spans in fit(&[changed_at(first), changed_at(second)], 80) {
                assert!(spans.iter().map(|span| span.text.len()).sum::<usize>() <= 80);
                assert!(spans.contains(&Segment { text: "X".into(), marked: true }));
            }
        }
    }

    #[test]
    fn nearby_changes_keep_their_distance() {
        let fitted = fit(&[changed_at(70), changed_at(76)], 80);
        assert_eq!(fitted[0][0].text.len() + 6, fitted[1][0].text.len());
    }
}
