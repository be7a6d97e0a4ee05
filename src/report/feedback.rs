//! One student's feedback as text: what `check` prints, and what goes into the LMS.

use super::drawing::draw;
use super::outline::{Item, Outline};
use super::terminal::{Align, Screen, Style, plain, styled};
use super::wording;
use crate::evidence::Evidence;
use crate::results::{Graded, Results, Verdict};
use crate::text;

/// After the first failure, so many more may show a board or a diff.
const LATER_DRAWINGS: usize = 2;
const SOURCE_LINES_FOR_A_RULE: usize = 3;

/// Safe for the student to read, whatever the results hold.
pub fn full(results: &Results, graded: &Graded, colour: bool) -> String {
    let outline = Outline::of(graded);
    let graded = &outline.graded;
    let mut screen = Screen::new(colour);
    let heading = format!("{}: {}", wording::title(results), wording::student(graded));
    screen.prose(&heading, Style::Strong);
    bullets(&mut screen, "What to look at", &graded.hints);
    screen.gap();
    screen.prose(&outline.passed(), Style::Plain);
    if let Some(first) = outline.first_failure() {
        let heading = format!("First failure: {} ({})", first.id, first.verdict.in_words());
        screen.section(&heading, |screen| {
            screen.prose(&first.message, Style::Plain);
            draw(screen, &first.evidence);
        });
    }
    let heading = if outline.first_failure().is_some() { "Other failures" } else { "Failures" };
    let mut drawn: Vec<_> = outline.first_failure().iter().flat_map(|c| &c.evidence).collect();
    items(&mut screen, heading, outline.other_failures(), &mut drawn);
    items(&mut screen, "Faults of the grader, not yours", outline.grader_errors(), &mut drawn);
    bullets(&mut screen, "Notes, which cost nothing", &graded.notes);
    items(&mut screen, "Waiting for a person", outline.pending(), &mut drawn);
    if let Some(comment) = &graded.comment {
        screen.section("Your instructor's comment", |screen| screen.prose(comment, Style::Plain));
    }
    arithmetic(&mut screen, &outline);
    screen.finish()
}

/// A few lines for the comment field of an LMS, as safe as `full`.
pub fn short(graded: &Graded) -> String {
    let outline = Outline::of(graded);
    let mut lines = vec![outline.score(), outline.passed()];
    lines.extend(outline.graded.hints.iter().cloned());
    if let Some(first) = outline.first_failure() {
        let message = text::clip(first.message.lines().next().unwrap_or(""), 300);
        lines.push(format!("First failure, {}: {message}", first.id));
    }
    lines.extend(outline.circumstances());
    lines.extend(outline.graded.comment.iter().flat_map(|all| all.lines().map(str::to_owned)));
    lines.iter().map(text::printable).collect::<Vec<_>>().join("\n")
}

/// Evidence alone, with no check around it.
pub fn evidence(evidence: &[Evidence], colour: bool) -> String {
    let mut screen = Screen::new(colour);
    draw(&mut screen, evidence);
    screen.finish()
}

fn bullets(screen: &mut Screen, heading: &str, remarks: &[String]) {
    if !remarks.is_empty() {
        screen.section(heading, |screen| {
            remarks.iter().for_each(|remark| screen.item(plain("- "), remark));
        });
    }
}

fn items<'a>(
    screen: &mut Screen,
    heading: &str,
    items: Vec<Item<'a>>,
    drawn: &mut Vec<&'a Evidence>,
) {
    let Some(widest) = items.iter().map(|item| item.verdict.in_words().len()).max() else {
        return;
    };
    let most_drawn = drawn.len() + LATER_DRAWINGS;
    screen.section(heading, |screen| {
        for item in items {
            let style = if item.verdict == Verdict::Pending { Style::Waiting } else { Style::Bad };
            screen
                .item(styled(format!("{:widest$}  ", item.verdict.in_words()), style), &item.names);
            screen.indented(|screen| {
                if !item.message.is_empty() {
                    screen.prose(&item.message, Style::Plain);
                }
                let (sources, drawings): (Vec<_>, Vec<_>) = item
                    .evidence
                    .iter()
                    .partition(|piece| matches!(piece, Evidence::Source { .. }));
                source_lines(screen, &sources);
                for drawing in drawings {
                    if drawn.len() < most_drawn && !drawn.contains(&drawing) {
                        draw(screen, [drawing]);
                        screen.gap();
                        drawn.push(drawing);
                    }
                }
            });
        }
    });
}

fn source_lines(screen: &mut Screen, sources: &[&Evidence]) {
    let (shown, left) = sources.split_at(sources.len().min(SOURCE_LINES_FOR_A_RULE));
    draw(screen, shown.iter().copied());
    if !left.is_empty() {
        screen.line([plain(format!("  ... and {}", text::count(left.len(), "more place")))]);
    }
}

fn arithmetic(screen: &mut Screen, outline: &Outline) {
    let terms = &outline.graded.arithmetic;
    let sums = terms.iter().map(|term| {
        let most = term.max_points.map(|most| format!("/ {}", text::points(most)));
        let label = plain(format!("{} ", term.label));
        vec![label, plain(text::points(term.points)), plain(most.unwrap_or_default())]
    });
    screen.section(&outline.score(), |screen| {
        let mut table = Screen::new(false);
        table.table(sums.collect(), &[Align::Left, Align::Right, Align::Left], " ");
        let table = table.finish();
        let widest = table.lines().map(|line| plain(line).width()).max().unwrap_or(0);
        for (line, term) in table.lines().zip(terms) {
            let padding = " ".repeat(widest + 3 - plain(line).width());
            screen.item(plain(format!("{line}{padding}")), &term.working);
        }
        for remark in outline.circumstances() {
            screen.prose(&remark, Style::Plain);
        }
    });
}
