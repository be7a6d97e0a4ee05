//! One student's feedback as text: what `check` prints, and what goes into the LMS.

use super::drawing::draw;
use super::outline::{CheckGroup, Outline};
use super::terminal::{Align, Printer, Style, plain, styled};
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
    let mut printer = Printer::new(colour);
    let heading = format!("{}: {}", wording::title(results), wording::student(graded));
    printer.prose(&heading, Style::Strong);
    bullets(&mut printer, "What to look at", &graded.hints);
    printer.gap();
    printer.prose(&outline.passed(), Style::Plain);
    if let Some(first) = outline.first_failure() {
        let heading = format!("First failure: {} ({})", first.id, first.verdict.in_words());
        printer.section(&heading, |printer| {
            printer.prose(&first.message, Style::Plain);
            draw(printer, &first.evidence);
        });
    }
    let heading = if outline.first_failure().is_some() { "Other failures" } else { "Failures" };
    let mut drawn: Vec<_> = outline.first_failure().iter().flat_map(|c| &c.evidence).collect();
    groups(&mut printer, heading, outline.other_failures(), &mut drawn);
    groups(&mut printer, "Faults of the grader, not yours", outline.grader_errors(), &mut drawn);
    bullets(&mut printer, "Notes, which cost nothing", &graded.notes);
    groups(&mut printer, "Waiting for a person", outline.pending(), &mut drawn);
    if let Some(comment) = &graded.comment {
        printer
            .section("Your instructor's comment", |printer| printer.prose(comment, Style::Plain));
    }
    arithmetic(&mut printer, &outline);
    printer.finish()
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
    let mut printer = Printer::new(colour);
    draw(&mut printer, evidence);
    printer.finish()
}

fn bullets(printer: &mut Printer, heading: &str, remarks: &[String]) {
    if !remarks.is_empty() {
        printer.section(heading, |printer| {
            remarks.iter().for_each(|remark| printer.item(plain("- "), remark));
        });
    }
}

fn groups<'a>(
    printer: &mut Printer,
    heading: &str,
    groups: Vec<CheckGroup<'a>>,
    drawn: &mut Vec<&'a Evidence>,
) {
    let Some(widest) = groups.iter().map(|group| group.verdict.in_words().len()).max() else {
        return;
    };
    let max_drawn = drawn.len() + LATER_DRAWINGS;
    printer.section(heading, |printer| {
        for group in groups {
            let style = if group.verdict == Verdict::Pending { Style::Waiting } else { Style::Bad };
            printer.item(
                styled(format!("{:widest$}  ", group.verdict.in_words()), style),
                &group.names,
            );
            printer.indented(|printer| {
                if !group.message.is_empty() {
                    printer.prose(&group.message, Style::Plain);
                }
                let (sources, drawings): (Vec<_>, Vec<_>) = group
                    .evidence
                    .iter()
                    .partition(|piece| matches!(piece, Evidence::Source { .. }));
                source_lines(printer, &sources);
                for drawing in drawings {
                    if drawn.len() < max_drawn && !drawn.contains(&drawing) {
                        draw(printer, [drawing]);
                        printer.gap();
                        drawn.push(drawing);
                    }
                }
            });
        }
    });
}

fn source_lines(printer: &mut Printer, sources: &[&Evidence]) {
    let (shown, left) = sources.split_at(sources.len().min(SOURCE_LINES_FOR_A_RULE));
    draw(printer, shown.iter().copied());
    if !left.is_empty() {
        printer.line([plain(format!("  ... and {}", text::count(left.len(), "more place")))]);
    }
}

fn arithmetic(printer: &mut Printer, outline: &Outline) {
    let terms = &outline.graded.arithmetic;
    let sums = terms.iter().map(|term| {
        let max = term.max_points.map(|max| format!("/ {}", text::points(max)));
        let label = plain(format!("{} ", term.label));
        vec![label, plain(text::points(term.points)), plain(max.unwrap_or_default())]
    });
    printer.section(&outline.score(), |printer| {
        let mut table = Printer::new(false);
        table.table(sums.collect(), &[Align::Left, Align::Right, Align::Left], " ");
        let table = table.finish();
        let widest = table.lines().map(|line| plain(line).width()).max().unwrap_or(0);
        for (line, term) in table.lines().zip(terms) {
            let padding = " ".repeat(widest + 3 - plain(line).width());
            printer.item(plain(format!("{line}{padding}")), &term.working);
        }
        for remark in outline.circumstances() {
            printer.prose(&remark, Style::Plain);
        }
    });
}
