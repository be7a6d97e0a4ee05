//! Decides which tokens of a student's output are meant as answers.

mod values;
mod words;

use std::collections::{HashMap, HashSet};

use super::Role;
use super::columns::Output;
use super::key::{Key, Vocabulary};
use super::tokens::Id;

/// Whether a token counts as one of the program's answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Counts {
    Never,
    /// Where an answer like it is due. Otherwise it is wording.
    May,
    Must,
}

/// The ways to read a program's numbers, in the order in which they are tried.
#[derive(Clone, Copy, PartialEq)]
pub enum Reading {
    /// The numbers that change, and are not copied from the input, are the answers.
    Plain,
    /// So are the constants after the prompts: a program that always says 0 is right sometimes.
    WithConstants,
    /// So are the copies too, for a program that always picks the first number.
    Every,
    /// The program also prints numbers of its own, which are seldom the answer: a trace or a time.
    WithAsides,
    /// The same, where only its best column, or the one with the solution's label, is the answer.
    Best,
}

impl Reading {
    pub const ALL: [Self; 5] =
        [Self::Plain, Self::WithConstants, Self::Every, Self::WithAsides, Self::Best];

    /// Whether it leaves changing numbers aside, which most of the other cases must bear out.
    pub fn is_guess(self) -> bool {
        matches!(self, Self::WithAsides | Self::Best)
    }
}

/// A student's outputs on several cases, each with the key of that case.
pub struct Student<'a> {
    outputs: &'a [Output<'a>],
    keys: &'a [&'a Key],
    vocabulary: &'a Vocabulary,
    /// For each column of values, and each word of a shape.
    records: HashMap<Id, Record>,
    /// For each word that is an answer somewhere.
    words: HashMap<Id, words::Usage>,
    /// The answers that happen to be the same in all of these cases.
    steady: HashSet<Id>,
}

#[derive(Default)]
struct Record {
    outputs: HashSet<usize>,
    printed: usize,
    /// How often what was printed is among the answers of its case.
    hits: usize,
}

impl Record {
    fn hit_rate(&self) -> f64 {
        self.hits as f64 / self.printed as f64
    }
}

/// One of the outputs, as it is being read.
struct Page<'a> {
    student: &'a Student<'a>,
    output: &'a Output<'a>,
    key: &'a Key,
    due: HashSet<Id>,
    /// The solution copies something from the input that this output does not.
    lacks_copy: bool,
    /// The first phrase that comes after the banner and the prompts.
    start: usize,
    /// One for each token.
    counts: Vec<Counts>,
}

impl<'a> Student<'a> {
    pub fn new(outputs: &'a [Output<'a>], keys: &'a [&'a Key], vocabulary: &'a Vocabulary) -> Self {
        let mut records: HashMap<Id, Record> = HashMap::new();
        for (index, (output, key)) in outputs.iter().zip(keys).enumerate() {
            let due: HashSet<_> = key.answers.iter().map(|answer| answer.id).collect();
            for (phrase, at) in tokens_by_phrase(output) {
                let record = records.entry(place(output, phrase, at)).or_default();
                record.outputs.insert(index);
                record.printed += 1;
                record.hits += usize::from(due.contains(&output.id(at)));
            }
        }
        let mut columns: HashMap<_, HashSet<Id>> = HashMap::new();
        for answer in keys.iter().flat_map(|key| &key.answers) {
            columns.entry(answer.column).or_default().insert(answer.id);
        }
        let steady = columns.into_values().filter(|ids| ids.len() == 1).flatten().collect();
        let words = words::usage(outputs, keys, vocabulary);
        Self { outputs, keys, vocabulary, records, words, steady }
    }

    /// One for each token of output number `index`.
    pub fn read(&self, index: usize, reading: Reading) -> Vec<Counts> {
        let (output, key) = (&self.outputs[index], self.keys[index]);
        let printed: HashSet<_> = output.tokens.all.iter().map(|token| token.id).collect();
        let mut page = Page {
            student: self,
            output,
            key,
            due: key.answers.iter().map(|answer| answer.id).collect(),
            lacks_copy: key.optional.iter().any(|(id, _)| !printed.contains(id)),
            start: after_prompts(output),
            counts: vec![Counts::Never; output.roles.len()],
        };
        page.read_values(reading);
        page.read_words();
        page.drop_subjects();
        page.drop_asides(reading);
        if self.outputs.len() == 1 {
            page.excuse_other_phrases();
        }
        page.counts
    }
}

impl<'a> Page<'a> {
    fn record(&self, phrase: usize, at: usize) -> &'a Record {
        &self.student.records[&place(self.output, phrase, at)]
    }

    /// With no other output to show the wording, only a phrase that gives an answer is held to it.
    fn excuse_other_phrases(&mut self) {
        for phrase in &self.output.tokens.phrases {
            if !phrase.tokens.clone().any(|at| self.due.contains(&self.output.id(at))) {
                self.counts[phrase.tokens.clone()]
                    .iter_mut()
                    .for_each(|c| *c = Counts::May.min(*c));
            }
        }
    }
}

fn tokens_by_phrase<'a>(output: &'a Output) -> impl Iterator<Item = (usize, usize)> + 'a {
    let phrases = output.tokens.phrases.iter().enumerate();
    phrases.flat_map(|(number, phrase)| phrase.tokens.clone().map(move |at| (number, at)))
}

fn place(output: &Output, phrase: usize, at: usize) -> Id {
    output.columns[at].unwrap_or(output.shapes[phrase] ^ output.id(at))
}

fn after_prompts(output: &Output) -> usize {
    let phrases = &output.tokens.phrases;
    let changes = |role: &Role| matches!(role, Role::Answer | Role::Echo);
    let first_change =
        phrases.iter().position(|p| output.roles[p.tokens.clone()].iter().any(changes));
    let before = &phrases[..first_change.unwrap_or(phrases.len())];
    match before.iter().rposition(|phrase| phrase.asks) {
        Some(prompt) => prompt + 1,
        None => first_change.unwrap_or(phrases.len().saturating_sub(1)),
    }
}
