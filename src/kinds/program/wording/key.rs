//! The answer key: what the solution's outputs show to be their answers.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::columns::Output;
use super::tokens::{Commas, Id, Sort, Tokens};
use super::{Example, Role, roles};

/// The answers in one expected output.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Key {
    pub(super) answers: Vec<Answer>,
    /// Copied input and counters, each with its column. A student may leave them out.
    pub(super) optional: Vec<(Id, Id)>,
    /// What else stands in the phrases that hold answers.
    pub(super) beside: BTreeSet<Id>,
    pub(super) order: Order,
    pub(super) is_public: bool,
    /// The phrases that look like answers, but never change.
    #[serde(skip)]
    pub unchecked: Vec<Range<usize>>,
    /// Its answers are copies or counters, for want of anything else that changes.
    #[serde(skip)]
    pub only_copies: bool,
    /// Whether the output has any word that is not an answer.
    #[serde(skip)]
    pub has_wording: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Answer {
    pub span: Range<usize>,
    pub sort: Sort,
    pub id: Id,
    pub line: usize,
    /// `None` unless it is a value.
    pub column: Option<Id>,
    /// Of its phrase.
    pub shape: Id,
    /// Whether every letter counts, as in a cipher. Otherwise `Yes` will do for `yes`.
    pub is_exact: bool,
}

/// How the words among the answers must stand to the numbers.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Order {
    /// "5 lost" or "Lost: 5".
    #[default]
    Any,
    /// In a loop, a word belongs to the numbers of its own line.
    ByLine,
    AsPrinted,
}

/// What the answers of all cases have in common.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Vocabulary {
    /// The words of each phrase that is an answer somewhere. To print one is to give that answer.
    pub(super) claims: BTreeSet<Vec<Id>>,
    /// The answers are text that the program computes, not a choice among set phrases.
    pub is_text: bool,
    /// Some answers are words from the input.
    pub(super) copies_words: bool,
}

impl Key {
    /// Equal for two keys with the same answers.
    pub fn signature(&self, with_numbers: bool) -> Vec<Id> {
        let answers = self.answers.iter().filter(|a| with_numbers || a.sort != Sort::Number);
        answers.map(|answer| answer.id).collect()
    }

    pub fn spans(&self) -> Vec<Range<usize>> {
        self.answers.iter().map(|answer| answer.span.clone()).collect()
    }
}

/// A key for each example. The first `public` of them may be shown. `source` is the solution's.
pub fn learn(examples: &[Example], public: usize, source: &str) -> (Vec<Key>, Vocabulary) {
    let mut outputs = roles::learn(examples, Commas::Separate);
    // Where nothing else changes, the copy or the count is the whole task.
    let only_copies = !outputs.iter().any(|output| output.roles.contains(&Role::Answer));
    if only_copies {
        let roles = outputs.iter_mut().flat_map(|output| &mut output.roles);
        roles
            .filter(|role| matches!(role, Role::Echo | Role::Counter))
            .for_each(|r| *r = Role::Answer);
    }
    let source = source.to_lowercase().replace("\\n", " ").replace("\\t", " ");
    outputs.iter_mut().for_each(|output| drop_spelt_numbers(output, &source));
    let is_text = is_text(&outputs, &source);
    let spelt: HashSet<_> = source.split(|c: char| !c.is_alphabetic()).collect();
    let is_made = |output: &Output, at: usize| {
        let token = &output.tokens.all[at];
        let word = || String::from_utf8_lossy(output.tokens.text(token)).to_lowercase();
        is_text && token.sort == Sort::Word && (token.span.len() == 1 || !spelt.contains(&*word()))
    };
    let mut vocabulary = Vocabulary { is_text, ..Vocabulary::default() };
    for (index, output) in outputs.iter_mut().enumerate() {
        for phrase in &output.tokens.phrases {
            let words: Vec<_> =
                phrase.tokens.clone().filter(|&at| is_own_answer(output, at)).collect();
            let is_computed = words.iter().any(|&at| is_made(output, at));
            for at in phrase.tokens.clone().filter(|_| is_computed) {
                let is_part = output.tokens.all[at].sort == Sort::Word
                    || output.given.contains(&output.id(at));
                if output.roles[at] == Role::Filler && is_part {
                    output.roles[at] = Role::Answer;
                }
            }
            // A kit holds the claims. A hidden case's own text, unlike a set phrase, is its secret.
            if !words.is_empty() && (index < public || !is_computed) {
                vocabulary.claims.insert(words.iter().map(|&at| output.id(at)).collect());
            }
        }
        vocabulary.copies_words |= (0..output.roles.len()).any(|at| {
            let is_word = output.tokens.all[at].sort == Sort::Word;
            is_word && output.roles[at] == Role::Answer && output.columns[at].is_some()
        });
    }
    let key = |(index, output): (usize, &Output)| Key {
        only_copies,
        is_public: index < public,
        ..key(output, &|at| is_made(output, at))
    };
    (outputs.iter().enumerate().map(key).collect(), vocabulary)
}

/// A phrase that one case alone prints cannot show which of its numbers never change. The source
/// does, where it spells one among its words: "Overtime at 1.5 times: ".
fn drop_spelt_numbers(output: &mut Output, source: &str) {
    let Tokens { bytes, all, phrases } = &output.tokens;
    for phrase in phrases {
        let is_spelt = |&at: &usize| {
            let around =
                &all[at.saturating_sub(1).max(phrase.tokens.start)..phrase.tokens.end.min(at + 2)];
            let text = || {
                String::from_utf8_lossy(
                    &bytes[around[0].span.start..around[around.len() - 1].span.end],
                )
            };
            all[at].sort == Sort::Number
                && around.iter().any(|token| token.sort == Sort::Word)
                && source.contains(&text().to_lowercase())
        };
        let answers = phrase.tokens.clone().filter(|&at| output.roles[at] == Role::Answer);
        let (spelt, others): (Vec<_>, Vec<_>) = answers.partition(is_spelt);
        // Alone, it may be a result that the solution prints as fixed text.
        if others.iter().any(|&at| all[at].sort == Sort::Number) {
            spelt.into_iter().for_each(|at| output.roles[at] = Role::Label);
        }
    }
}

/// A word or a symbol that is an answer, and is not taken from the input.
fn is_own_answer(output: &Output, at: usize) -> bool {
    output.roles[at] == Role::Answer && output.columns[at].is_none()
}

/// Whether most answers hold a word that no other case has, and that the solution does not spell.
fn is_text(outputs: &[Output], source: &str) -> bool {
    let words = |output: &Output| {
        let own = (0..output.roles.len()).filter(|&at| is_own_answer(output, at));
        let own = own.map(|at| &output.tokens.all[at]).filter(|token| token.sort == Sort::Word);
        let text = |token| String::from_utf8_lossy(output.tokens.text(token)).to_lowercase();
        BTreeSet::from_iter(own.map(text))
    };
    let words: Vec<_> = outputs.iter().map(words).filter(|words| !words.is_empty()).collect();
    let mut cases: HashMap<&str, usize> = HashMap::new();
    words.iter().flatten().for_each(|word| *cases.entry(word).or_default() += 1);
    let is_made = |word: &String| cases[&**word] == 1 && !source.contains(word);
    let with_made_word = words.iter().filter(|words| words.iter().any(is_made)).count();
    // With no source to look in, only a program that reads words is taken to make them.
    let reads_words = outputs.iter().any(|output| output.reads_words);
    2 * with_made_word >= words.len()
        && if source.is_empty() { reads_words && with_made_word > 1 } else { with_made_word > 0 }
}

/// `is_made` tells a word that the program computed from one that it has spelt out.
fn key(output: &Output, is_made: &dyn Fn(usize) -> bool) -> Key {
    let mut key = Key::default();
    let mut shapes = HashSet::new();
    let mut loops = false;
    for (number, (phrase, &shape)) in output.tokens.phrases.iter().zip(&output.shapes).enumerate() {
        let roles = &output.roles[phrase.tokens.clone()];
        let has_answer = roles.contains(&Role::Answer);
        loops |= has_answer && !shapes.insert(shape);
        key.unchecked.extend(unchecked(output, number, !key.answers.is_empty()));
        for at in phrase.tokens.clone() {
            let token = &output.tokens.all[at];
            let is_fixed = matches!(output.roles[at], Role::Wording | Role::Label);
            key.has_wording |= is_fixed && token.sort == Sort::Word;
            match (output.roles[at], output.columns[at]) {
                (Role::Answer, column) => key.answers.push(Answer {
                    span: token.span.clone(),
                    sort: token.sort,
                    id: token.id,
                    line: token.line,
                    column,
                    shape,
                    is_exact: is_made(at) || column.is_some(),
                }),
                (Role::Echo | Role::Counter, Some(column)) => key.optional.push((token.id, column)),
                _ if has_answer => _ = key.beside.insert(token.id),
                _ => {}
            }
        }
    }
    let touch = |pair: &[Answer]| pair[0].span.end == pair[1].span.start;
    let has_text = key.answers.iter().any(|answer| answer.is_exact && answer.column.is_none());
    if has_text || key.answers.windows(2).any(touch) {
        key.order = Order::AsPrinted;
    } else if loops {
        key.order = Order::ByLine;
    }
    key
}

/// The phrase, if it reads like a result although it is wording: "Count: 3", or "Overtime: no".
fn unchecked(output: &Output, number: usize, follows_an_answer: bool) -> Option<Range<usize>> {
    let (phrases, all) = (&output.tokens.phrases, &output.tokens.all);
    let phrase = &phrases[number];
    let (first, last) = (&all[phrase.tokens.start], &all[phrase.tokens.end - 1]);
    let roles = &output.roles[phrase.tokens.clone()];
    let is_menu_item = roles[0] == Role::Constant
        && roles.len() > 2
        && all[phrase.tokens.start + 1].sort == Sort::Symbol;
    if phrase.leads_in || phrase.asks || is_menu_item {
        return None;
    }
    if let Some(at) = roles.iter().position(|role| *role == Role::Constant) {
        let follows_a_prompt = phrases[..number].iter().any(|earlier| earlier.is_request());
        let is_labelled =
            at > 0 && b":=".contains(&output.tokens.text(&all[phrase.tokens.start + at - 1])[0]);
        let is_short = all[phrase.tokens.start + at].span.len() < 4 && at + 1 == roles.len();
        let reads_like_result = follows_an_answer || follows_a_prompt || is_labelled && is_short;
        return reads_like_result.then_some(first.span.start..last.span.end);
    }
    let label = &phrases[number.checked_sub(1)?];
    let start = &all[label.tokens.start];
    let is_labelled = label.leads_in && !label.asks && start.line == first.line;
    (follows_an_answer && is_labelled && roles == [Role::Wording] && first.sort == Sort::Word)
        .then_some(start.span.start..last.span.end)
}
