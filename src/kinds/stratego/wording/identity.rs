//! `output/identity`: the department, the course and the student come first.

use gridgrade_reference::stratego::{Identity, Piece};
use regex::Regex;

use super::{Missing, pattern};
use crate::kinds::stratego::screen::Screen;
use crate::kinds::stratego::terms::{Terms, squash};
use crate::text;

/// Words of an identity box that are nobody's name.
const NOT_A_NAME: &str = "address and assignment at author by campus class college computer course \
    created cs csce cse date department dept due email engineering euid fall for full game homework hw \
    id ii intro introduction mail my name no north number of program programming project science \
    sec section semester spring summer texas the to university unt written";

fn email() -> &'static Regex {
    pattern!(r"[^\s@|:]+ ?@ ?[a-z0-9-]+(\.[a-z0-9-]+)+")
}

/// The first thing on a line that is shaped like a campus id, or labelled as one.
fn euid(line: &str) -> Option<&str> {
    let shaped = pattern!(r"\b[a-z]{2,4}[0-9]{3,6}\b").find_iter(line).map(|found| found.as_str());
    let is_other = |word: &&str| pattern!("^(csce|fall)").is_match(word);
    shaped.into_iter().find(|word| !is_other(word)).or_else(|| {
        let labelled = pattern!(r"\b(?:eu|net ?)?id *[:=#-] *([a-z0-9]+)(?:[ |*,;)]|$)");
        Some(labelled.captures(line)?.get(1)?.as_str())
    })
}

pub fn identity(screen: &Screen, terms: &Terms) -> Option<Missing> {
    let lines = opening(screen.before_board());
    let without_email: Vec<_> = lines.iter().map(|line| email().replace_all(line, " ")).collect();
    let without_euid =
        |line: &str| euid(line).map_or(line.to_owned(), |euid| line.replacen(euid, " ", 1));
    let rest: Vec<_> = without_email.iter().map(|line| without_euid(line)).collect();
    let said = squash(&rest.concat());

    let sample = Identity::default();
    let (department, course) = (&terms.department, &terms.course);
    let parts = [
        (
            department.is_in(&said),
            format!("the department ({})", department.name()),
            sample.department,
        ),
        (course.is_in(&said), format!("the course number ({})", course.name()), sample.course),
        (rest.iter().any(|line| holds_name(line, terms)), "your name".to_owned(), sample.name),
        (
            without_email.iter().any(|line| euid(line).is_some()),
            format!("your EUID (such as {})", sample.euid),
            sample.euid,
        ),
        (
            lines.iter().any(|line| email().is_match(line)),
            "your e-mail address".to_owned(),
            sample.email,
        ),
    ];
    let absent = parts.into_iter().filter(|(found, ..)| !found);
    let (names, in_reference): (Vec<_>, Vec<_>) =
        absent.map(|(_, name, sample)| (text::printable(name), squash(&sample))).unzip();
    (!names.is_empty()).then(|| Missing {
        message: format!("The top of the screen, before the rules, lacks {}.", text::list(names)),
        in_reference,
    })
}

/// The lines that come first: up to the EUID and the address, and on to the title or the rules.
fn opening(lines: &[String]) -> &[String] {
    // One or two names of pieces may be a person's: Marshall, "Major: Physics".
    let mut unnamed: Vec<_> = Piece::ALL.iter().map(|piece| squash(&piece.to_string())).collect();
    let rules = lines.iter().position(|line| {
        let line = squash(line);
        unnamed.retain(|name| !line.contains(name));
        unnamed.len() + 3 <= Piece::ALL.len()
    });
    let lines = &lines[..rules.unwrap_or(lines.len())];
    let address = lines.iter().position(|line| email().is_match(line));
    let id = lines.iter().position(|line| euid(line).is_some());
    let known = address.max(id).map_or(0, |line| line + 1);
    let goes_on = |line: &&String| !is_title(line) && line.split_whitespace().count() <= 12;
    &lines[..known + lines[known..].iter().take_while(goes_on).count()]
}

fn is_title(line: &str) -> bool {
    let names_the_work = pattern!(r"\b(homework|hw|assignment|project|course)").is_match(line);
    !names_the_work && pattern!("stratego|welcome|initiali").is_match(&squash(line))
}

fn holds_name(line: &str, terms: &Terms) -> bool {
    if squash(line).contains("welcome") && !pattern!(r"\b(by|name)\b").is_match(line) {
        return false;
    }
    let line = pattern!(r"student('s)? *[a-z-]* *[:=#]|stratego|welcome").replace_all(line, " ");
    let of_the_course = |word: &str| {
        let mut spellings = terms.department.spellings().chain(terms.course.spellings());
        word.len() > 3 && spellings.any(|spelling| spelling.contains(word))
    };
    line.to_lowercase().split(|c: char| !c.is_alphabetic()).any(|word| {
        // One letter, or a border made of one, is no name, except in a script without an alphabet.
        let is_word = !word.is_ascii() || word.bytes().any(|letter| letter != word.as_bytes()[0]);
        is_word && !NOT_A_NAME.split(' ').any(|known| known == word) && !of_the_course(word)
    })
}
