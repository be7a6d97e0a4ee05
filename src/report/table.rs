//! The class at a glance, as `grade` prints it.

use super::summary;
use super::terminal::{Align, Cell, Screen, Style, plain, styled};
use super::wording::{self, GroupCount};
use crate::results::{Graded, Results};
use crate::text;

const LONGEST_NAME: usize = 40;
const MOST_LISTED: usize = 20;
const COMMONEST: usize = 5;

/// What a regrade changed, a line for each student.
pub fn changes(changes: &[String], colour: bool) -> String {
    let mut screen = Screen::new(colour);
    if changes.is_empty() {
        screen.prose("No score has changed since the last run.", Style::Plain);
    } else {
        screen.section("Since the last run", |screen| {
            changes.iter().for_each(|change| screen.item(plain("- "), change))
        });
    }
    screen.finish() + "\n"
}

pub fn class(results: &Results, colour: bool) -> String {
    let mut screen = Screen::new(colour);
    let size = text::count(results.submissions.len(), "submission");
    screen.prose(&format!("{}: {size}", wording::title(results)), Style::Strong);
    screen.gap();
    students(&mut screen, results);
    screen.gap();
    totals(&mut screen, results);
    needing_a_look(&mut screen, results);
    if !results.unclaimed_files.is_empty() {
        screen.section("Files that belong to nobody", |screen| {
            listed(screen, &results.unclaimed_files, |screen, file| screen.line([plain(file)]));
        });
    }
    commonest_mistakes(&mut screen, results);
    screen.finish()
}

fn students(screen: &mut Screen, results: &Results) {
    let (class, groups) = (&results.submissions, summary::groups(results));
    let named = class.iter().any(|graded| graded.name.is_some());

    let mut headings = vec![("student", Align::Left)];
    headings.extend(named.then_some(("name", Align::Left)));
    headings.push(("score ", Align::Right));
    headings.extend(groups.iter().map(|group| (*group, Align::Right)));
    headings.push(("remarks", Align::Left));
    let (headings, aligns): (Vec<_>, Vec<_>) = headings.into_iter().unzip();

    let mut rows = vec![headings.iter().map(|heading| styled(heading, Style::Faint)).collect()];
    for graded in class {
        let name = |name: &str| plain(text::clip(&text::printable(name), LONGEST_NAME));
        let mut row = vec![name(&graded.id)];
        row.extend(named.then(|| name(graded.name.as_deref().unwrap_or(""))));
        row.push(score(graded));
        row.extend(summary::counts(graded, &groups).into_iter().map(passed));
        row.push(plain(summary::remarks(graded)));
        rows.push(row);
    }
    screen.table(rows, &aligns, "  ");
}

fn score(graded: &Graded) -> Cell {
    match graded.score {
        Some(score) => plain(format!("{score:.2}{}", if graded.provisional { '*' } else { ' ' })),
        None => styled("none ", Style::Bad),
    }
}

fn passed(count: Option<GroupCount>) -> Cell {
    match count {
        None => plain("-"),
        Some(count) if count.passed == count.total => styled(count.in_brief(), Style::Good),
        Some(count) if count.failed == 0 => styled(count.in_brief(), Style::Waiting),
        Some(count) => styled(count.in_brief(), Style::Bad),
    }
}

fn totals(screen: &mut Screen, results: &Results) {
    if let (Some(spread), Some(first)) = (summary::spread(results), results.submissions.first()) {
        let [most, mean, median] = [first.max_score, spread.mean, spread.median].map(text::points);
        screen.prose(&format!("Out of {most}: mean {mean}, median {median}."), Style::Plain);
    }
    if results.submissions.iter().any(|graded| graded.provisional) {
        let key = "* Provisional: some points wait for a person's entry in the marks sheet.";
        screen.prose(key, Style::Plain);
    }
}

fn needing_a_look(screen: &mut Screen, results: &Results) {
    let reasons = summary::needing_a_look(results);
    if !reasons.is_empty() {
        screen.section("Needs a person's look", |screen| {
            listed(screen, &reasons, |screen, (reason, students)| {
                let ids: Vec<_> = students.iter().map(|student| &student.id).collect();
                screen.item(plain("- "), &format!("{}: {reason}", text::some_of(&ids, 5)));
            });
        });
    }
}

fn listed<T>(screen: &mut Screen, items: &[T], show: impl Fn(&mut Screen, &T)) {
    items.iter().take(MOST_LISTED).for_each(|item| show(screen, item));
    if items.len() > MOST_LISTED {
        let left = items.len() - MOST_LISTED;
        screen.line([plain(format!("... and {left} more, which index.html lists"))]);
    }
}

/// Where nothing was diagnosed, the checks that most students failed are the best guide.
fn commonest_mistakes(screen: &mut Screen, results: &Results) {
    let mistakes = summary::mistakes(results);
    let (heading, mut counts): (_, Vec<_>) = if mistakes.is_empty() {
        let rates = summary::rates(results);
        ("Most failed checks", rates.iter().map(|rate| (rate.failed, rate.id)).collect())
    } else {
        ("Commonest mistakes", mistakes.iter().map(|one| (one.students, one.id)).collect())
    };
    counts.sort_by_key(|(students, _)| std::cmp::Reverse(*students));
    let rows = counts.iter().filter(|(students, _)| *students > 0).take(COMMONEST);
    let rows: Vec<_> = rows
        .map(|(students, id)| vec![plain(id), plain(text::count(*students, "student"))])
        .collect();
    if !rows.is_empty() {
        screen.section(heading, |screen| screen.table(rows, &[Align::Left], "  "));
    }
}
