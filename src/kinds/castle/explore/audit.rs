//! Finds which known mistakes a pack's boards catch and which situations they reach.

use std::collections::BTreeSet;
use std::fmt;

use anyhow::Result;
use gridgrade_reference::castle::{Board, Game, Mistake};
use rayon::prelude::*;

use super::coverage::reached_by;
use super::situations::Situation;
use super::{generate, shrink};
use crate::kinds::castle::case::Case;
use crate::kinds::castle::compare::mismatch;
use crate::kinds::castle::explain;
use crate::kinds::castle::reading::Reading;
use crate::kinds::castle::suite::{Entry, Suite};
use crate::pack::Compare;

/// Far more generated boards than the rarest hole needs.
const MOST_BOARDS: u64 = 20_000;

pub struct Audit {
    /// Every form of every known mistake, with the stems of the cases that catch it.
    pub catches: Vec<(Mistake, Vec<String>)>,
    pub unreached: Vec<Situation>,
    /// Each case on which the pack's solution departs from the built-in rules, and how.
    pub departures: Vec<(String, String)>,
    /// The ids that account for all of those departures, if any do.
    pub solution_mistakes: Vec<String>,
}

/// Something that no case tests.
#[derive(Clone, Copy)]
pub enum Hole {
    Escapes(Mistake),
    Unreached(Situation),
}

impl Audit {
    pub fn of(suite: &Suite) -> Self {
        let entries = &suite.entries;
        let caught = |mistake: Mistake| {
            let catching = entries.iter().filter(|entry| catches(&entry.case.board, mistake));
            (mistake, catching.map(|entry| entry.stem.clone()).collect())
        };
        let reached: BTreeSet<_> =
            entries.iter().flat_map(|entry| reached_by(&entry.case.board)).collect();
        let named = suite.departures().map(|departures| departures.named()).unwrap_or_default();
        Self {
            catches: Mistake::all().into_par_iter().map(caught).collect(),
            unreached: Situation::all().difference(&reached).copied().collect(),
            departures: entries.iter().filter_map(departure).collect(),
            solution_mistakes: named.into_iter().map(|mistake| mistake.id).collect(),
        }
    }

    pub fn holes(&self) -> Vec<Hole> {
        let escapes = self.catches.iter().filter(|(_, stems)| stems.is_empty());
        let unreached = self.unreached.iter().copied().map(Hole::Unreached);
        escapes.map(|&(mistake, _)| Hole::Escapes(mistake)).chain(unreached).collect()
    }
}

fn departure(entry: &Entry) -> Option<(String, String)> {
    let output = &Some(&entry.case).filter(|case| !case.follows_rules)?.expected().text;
    let plain = Case::by_rules(entry.case.board.clone(), Compare::Words);
    let first = mismatch(plain.expected(), plain.compare, output)?;
    let account = explain::first_difference(&plain, true, &Reading::of(output), &first);
    Some((entry.stem.clone(), account.message))
}

/// Whether every program with this mistake fails on the board.
fn catches(board: &Board, mistake: Mistake) -> bool {
    match (Game::load(board, &[]), Game::load(board, &[mistake])) {
        (Ok(mut right), Ok(mut wrong)) => loop {
            match [right.next_frame(), wrong.next_frame()]
                .map(|frame| frame.map(|frame| frame.fingerprint()))
            {
                [None, None] => return right.outcome() != wrong.outcome(),
                [expected, given] if expected != given => return true,
                _ => {}
            }
        },
        (Err(right), Err(wrong)) => {
            wrong.iter().all(|given| right.iter().all(|error| error.line() != given.line()))
        }
        _ => true,
    }
}

impl Hole {
    /// A name for the board that closes it.
    pub fn stem(self) -> String {
        let described = self.to_string().replace("'s", "");
        let words = described.split(|letter: char| !letter.is_ascii_alphanumeric());
        words.filter(|word| !["", "a", "an", "the"].contains(word)).collect::<Vec<_>>().join("-")
    }

    pub fn is_closed_by(self, board: &Board) -> bool {
        match self {
            Self::Escapes(mistake) => catches(board, mistake),
            Self::Unreached(situation) => reached_by(board).contains(&situation),
        }
    }
}

impl fmt::Display for Hole {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Escapes(mistake) => write!(out, "the mistake {mistake}"),
            Self::Unreached(situation) => situation.fmt(out),
        }
    }
}

/// Small boards that close the holes, each with the one that it was made for.
pub fn fill(mut holes: Vec<Hole>) -> Result<Vec<(Hole, Board)>> {
    let mut boards = Vec::new();
    for index in 0..MOST_BOARDS {
        if holes.is_empty() {
            break;
        }
        let (theme, board) = generate::board(0, index);
        let reached = reached_by(&board);
        // A game of 1000 steps costs every student time, so it closes only what no other can.
        let closes = |hole: &Hole| match *hole {
            Hole::Unreached(wanted @ (Situation::StepLimit | Situation::ArmyLimit(0))) => {
                reached.contains(&wanted)
            }
            _ if theme == "stalemate" => false,
            Hole::Unreached(wanted) => reached.contains(&wanted),
            Hole::Escapes(mistake) => catches(&board, mistake),
        };
        while let Some(hole) = holes.iter().copied().find(closes) {
            let small = shrink::shrink(&board, |smaller| Ok(hole.is_closed_by(smaller)))?;
            holes.retain(|other| !other.is_closed_by(&small));
            boards.push((hole, small));
        }
    }
    Ok(boards)
}
