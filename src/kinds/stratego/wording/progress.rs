//! `output/progress`: lines about initialising, BLUE and RED come just before the board.
//!
//! The rules speak of BLUE, RED and setting up too, so the work lies in telling the two apart.

use super::{Missing, pattern};
use crate::kinds::stratego::screen::Screen;
use crate::text;

/// Room for a line about each piece that is placed, and for a legend.
const MAX_LINES: usize = 60;
/// A remark may stand between the progress lines and the board, but the rules may not.
const MAX_REMARKS: usize = 2;

pub fn progress(screen: &Screen) -> Option<Missing> {
    missing_from(screen.before_first_board()).and_then(|_| missing_from(screen.before_board()))
}

fn missing_from(before_board: &[String]) -> Option<Missing> {
    let reports = reports(before_board);
    let clauses = || reports.iter().flat_map(|line| pattern!(r"\.\.+|…|[,;.!] ").split(line));
    let (blue, red) = (pattern!(r"\bblue"), pattern!(r"\breds?\b"));
    let is_about_blue = |clause: &str| {
        blue.is_match(clause)
            || !red.is_match(clause)
                && pattern!(r"\b(computer|cpu|opponent|enemy)").is_match(clause)
    };
    let is_about_red = |clause: &str| {
        red.is_match(clause)
            || !is_about_blue(clause) && pattern!(r"\b(player|human|user|your)").is_match(clause)
    };
    let is_about_start = |clause: &str| {
        let prepares = pattern!(
            r"\b(set(ting|s)?[ -]?up|prepar|creat|clear|clean|empt|blank|reset|build|generat|load"
            r"|start|mak|ready|wip|new\b)|^[^a-z]*[a-z]+ing\b.*\b(board|grid|game|field)"
        );
        pattern!(r"\bini?t(\b|[ia]+l|iat)").is_match(clause)
            || prepares.is_match(clause)
                && !blue.is_match(clause)
                && !red.is_match(clause)
                && !pattern!(r"\b(pieces|army|display|print|show)").is_match(clause)
    };
    let parts = [
        (clauses().any(is_about_start), "initializing the board", "initializing"),
        (clauses().any(is_about_blue), "BLUE's pieces", "assigningblue"),
        (clauses().any(is_about_red), "RED's pieces", "assigningred"),
    ];
    let absent = parts.into_iter().filter(|(found, ..)| !found);
    let (names, in_reference): (Vec<_>, Vec<_>) =
        absent.map(|(_, name, sample)| (name, sample.to_owned())).unzip();
    (!names.is_empty()).then(|| Missing {
        message: format!(
            "Just before the board, {} missing: {}.",
            if names.len() == 1 { "a progress line is" } else { "progress lines are" },
            text::list(names.iter().map(|name| format!("one about {name}")))
        ),
        in_reference,
    })
}

/// The lines that report on work, from the board back to the rules.
fn reports(before_board: &[String]) -> Vec<&str> {
    let has_words = |line: &&String| pattern!("[a-z]{3}").is_match(line);
    let mut reports = Vec::new();
    let mut remarks = 0;
    for line in before_board.iter().rev().filter(has_words).take(MAX_LINES) {
        if is_of_the_rules(line) {
            remarks += 1;
        } else if tells_of_work(line) {
            reports.push(line.as_str());
        }
        if remarks > MAX_REMARKS {
            break;
        }
    }
    reports
}

fn trails_off(line: &str) -> bool {
    pattern!(r"\. ?\.|…").is_match(line)
}

fn is_of_the_rules(line: &str) -> bool {
    let starts_with_a_deed = pattern!(r"^[^a-z]*(now |[a-z]+: *)?[a-z]{3,}ing\b").is_match(line);
    let states_a_rule = pattern!(
        r"\b(can|cannot|may|must|will|if|except|always|never|first|moves?|strikes?|striking|captur"
        r"[a-z]*|turns?|wins?|against|between|versus|vs|either|highe(r|st)|science|welcome)\b"
    );
    let is_long = pattern!("[a-z]+").find_iter(line).count() > 11;
    let is_striking = pattern!(r"\b(striking|capturing|moving)\b").is_match(line);
    let is_report = trails_off(line) || starts_with_a_deed && !is_striking;
    !is_report && (is_long || states_a_rule.is_match(line))
}

fn tells_of_work(line: &str) -> bool {
    let work = pattern!(
        r"[a-z]{2}(ing|ed)\b|\b(init|set|place|assign|deal|deploy|ready|done|ok|complete|pieces"
        r"|army|board|side|team|step)"
    );
    trails_off(line) || work.is_match(line)
}
