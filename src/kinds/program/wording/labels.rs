//! Pairs a student's numbers with the solution's by their labels, where they use the same ones.
//!
//! So "Lowest" may come before "Highest", and the right numbers under each other's labels are wrong.

use std::collections::{BTreeSet, HashSet};

use super::key::Key;
use super::reading::Counts;
use super::tokens::{Commas, Id, Phrase, Sort, Tokens, is_filler};

/// More answers than this are rows of a table.
pub const MAX_LABELLED: usize = 30;

/// The numbers of the student's phrases, in the order in which to compare them with the key.
pub fn phrase_order(key: &Key, expected: &[u8], actual: &Tokens, counts: &[Counts]) -> Vec<usize> {
    let mut order = Vec::from_iter(0..actual.phrases.len());
    let due = || key.answers.iter().filter(|answer| answer.sort == Sort::Number);
    let ids: HashSet<_> = due().map(|answer| answer.id).collect();
    let gives = |at: usize| {
        let token = &actual.all[at];
        let is_meant =
            counts[at] == Counts::Must || counts[at] == Counts::May && ids.contains(&token.id);
        token.sort == Sort::Number && is_meant
    };
    let results: Vec<_> = order
        .iter()
        .copied()
        .filter(|&phrase| actual.phrases[phrase].tokens.clone().any(gives))
        .collect();
    if results.len() < 2 || key.answers.len() > MAX_LABELLED {
        return order;
    }
    let labels =
        labels(&Tokens::of(expected, Commas::Separate), &due().map(|a| a.span.start).collect());
    let label_of = |(place, &phrase): (usize, &usize)| {
        let words = words(actual, &actual.phrases[phrase]);
        let mut fitting = (0..labels.len()).filter(|&label| !labels[label].is_disjoint(&words));
        fitting.next().filter(|_| fitting.next().is_none()).unwrap_or(place)
    };
    let places: Vec<_> = results.iter().enumerate().map(label_of).collect();
    // A label that is only mentioned, as in "Taken from the gross", claims a place twice.
    if labels.len() == results.len() && BTreeSet::from_iter(&places).len() == places.len() {
        places.iter().zip(&results).for_each(|(&place, &phrase)| order[results[place]] = phrase);
    }
    order
}

/// For each phrase in which an answer starts, the words that no other such phrase has.
fn labels(expected: &Tokens, starts: &HashSet<usize>) -> Vec<BTreeSet<Id>> {
    let has_answer = |phrase: &&Phrase| {
        expected.all[phrase.tokens.clone()].iter().any(|token| starts.contains(&token.span.start))
    };
    let results = expected.phrases.iter().filter(has_answer);
    let all: Vec<_> = results.map(|phrase| words(expected, phrase)).collect();
    let is_unique = |id: &&Id| all.iter().filter(|words| words.contains(id)).count() == 1;
    all.iter().map(|words| words.iter().filter(is_unique).copied().collect()).collect()
}

fn words(tokens: &Tokens, phrase: &Phrase) -> BTreeSet<Id> {
    let own = tokens.all[phrase.tokens.clone()].iter();
    let content = own.filter(|token| token.sort == Sort::Word && !is_filler(tokens.text(token)));
    content.map(|token| token.id).collect()
}
