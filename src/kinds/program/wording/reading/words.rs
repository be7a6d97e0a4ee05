//! Which of a student's words and symbols are answers.

use std::collections::{HashMap, HashSet};

use super::{Counts, Page, tokens_by_phrase};
use crate::kinds::program::wording::Role;
use crate::kinds::program::wording::columns::Output;
use crate::kinds::program::wording::key::{Key, Vocabulary};
use crate::kinds::program::wording::tokens::{Id, Sort, is_filler, is_negation};

/// How a student's program uses a word that is an answer somewhere.
pub struct Usage {
    /// How often the changing phrases of every output have it as a mere label.
    as_label: usize,
    /// Some output has it in a changing phrase.
    is_supplied: bool,
    is_due_in_public: bool,
}

pub fn usage(outputs: &[Output], keys: &[&Key], vocabulary: &Vocabulary) -> HashMap<Id, Usage> {
    fn tally(ids: impl Iterator<Item = Id>) -> HashMap<Id, usize> {
        let mut counts = HashMap::new();
        ids.for_each(|id| *counts.entry(id).or_default() += 1);
        counts
    }
    let changing = |output: &Output| {
        let tokens = (0..output.roles.len()).filter(|&at| output.roles[at] != Role::Wording);
        tally(tokens.map(|at| output.id(at)))
    };
    let printed: Vec<_> = outputs.iter().map(changing).collect();
    let words =
        |key: &&Key| tally(key.answers.iter().filter(|a| a.sort != Sort::Number).map(|a| a.id));
    let due: Vec<_> = keys.iter().map(words).collect();
    let usage = |id: &Id| {
        let count = |counts: &HashMap<Id, usize>| counts.get(id).copied().unwrap_or(0);
        let spare = printed.iter().zip(&due).map(|(p, d)| count(p).saturating_sub(count(d)));
        let usage = Usage {
            as_label: spare.min().unwrap_or(0),
            is_supplied: printed.iter().any(|counts| count(counts) > 0),
            is_due_in_public: keys
                .iter()
                .zip(&due)
                .any(|(key, due)| key.is_public && count(due) > 0),
        };
        (*id, usage)
    };
    vocabulary
        .claims
        .iter()
        .flatten()
        .chain(due.iter().flat_map(HashMap::keys))
        .map(usage)
        .collect()
}

impl Page<'_> {
    pub(super) fn read_words(&mut self) {
        let output = self.output;
        let first_request = output.tokens.phrases.iter().position(|phrase| phrase.is_request());
        let mut seen: HashMap<Id, usize> = HashMap::new();
        for (number, phrase) in output.tokens.phrases.iter().enumerate() {
            let is_prompt = phrase.is_request() || Some(number) < first_request;
            let mut candidates = Vec::new();
            for at in phrase.tokens.clone() {
                let Some(usage) = self.student.words.get(&output.id(at)) else { continue };
                let is_candidate = if output.roles[at] == Role::Wording {
                    !is_prompt && self.read_fixed_word(number, at, usage)
                } else {
                    let is_copy = output.columns[at].is_some() && self.counts[at] == Counts::Never;
                    let times = seen.entry(output.id(at)).or_default();
                    *times += 1;
                    *times > usage.as_label && !(is_copy && self.student.vocabulary.copies_words)
                };
                candidates.extend(is_candidate.then_some(at));
            }
            self.read_claims(&candidates);
        }
        self.read_additions();
    }

    /// A word of the student's fixed wording can still be an answer. Tells whether the program
    /// seems to give this one whatever the input.
    fn read_fixed_word(&mut self, phrase: usize, at: usize, usage: &Usage) -> bool {
        let record = self.record(phrase, at);
        let is_everywhere = record.outputs.len() == self.student.outputs.len();
        if record.hits == record.printed && !(is_everywhere && usage.is_supplied) {
            self.counts[at] = Counts::May;
        }
        let is_late = phrase >= self.start && !self.output.tokens.phrases[phrase].leads_in;
        let mut beside =
            self.output.tokens.phrases[phrase].tokens.clone().map(|at| self.output.id(at));
        let is_word = self.output.tokens.all[at].sort == Sort::Word;
        let hedges = is_word
            && beside.any(|id| {
                id != self.output.id(at)
                    && self.due.contains(&id)
                    && self.student.words.contains_key(&id)
            });
        is_late && !usage.is_supplied && (usage.is_due_in_public || hedges)
    }

    /// Where these words of one phrase spell an answer of any case, the program gives that answer.
    fn read_claims(&mut self, candidates: &[usize]) {
        let ids: Vec<_> = candidates.iter().map(|&at| self.output.id(at)).collect();
        let claims = HashSet::<&Id>::from_iter(&ids).into_iter().flat_map(|&first| {
            self.student
                .vocabulary
                .claims
                .range(vec![first]..)
                .take_while(move |claim| claim[0] == first)
        });
        let is_spelt = |claim: &&Vec<Id>| {
            let mut rest = ids.iter();
            claim.iter().all(|id| rest.any(|other| other == id))
        };
        let claimed: HashSet<_> = claims.filter(is_spelt).flatten().collect();
        for (&at, id) in candidates.iter().zip(&ids) {
            let is_claim =
                claimed.contains(id) && (self.due.contains(id) || !self.key.beside.contains(id));
            self.counts[at] =
                self.counts[at].max(if is_claim { Counts::Must } else { Counts::May });
        }
    }

    /// What changes an answer by standing beside it: a "not", more text, or a row of a drawing.
    fn read_additions(&mut self) {
        let (output, all) = (self.output, &self.output.tokens.all);
        let is_due = |at: usize| all[at].sort != Sort::Number && self.due.contains(&all[at].id);
        let text = self.key.answers.iter().filter(|a| a.is_exact && a.sort == Sort::Word);
        let text: HashSet<_> = text.map(|answer| answer.id).collect();
        let lines_due: HashSet<_> =
            all.iter().filter(|t| text.contains(&t.id)).map(|t| t.line).collect();
        let draws = self.key.answers.iter().any(|a| a.sort == Sort::Symbol && a.span.len() > 1);
        let adds = |&(phrase, at): &(usize, usize)| {
            let (token, tokens) = (&all[at], &output.tokens.phrases[phrase].tokens);
            if token.sort == Sort::Symbol {
                return draws && tokens.len() == 1;
            }
            let next = || (at + 1..tokens.end).find(|&at| !is_filler(output.tokens.text(&all[at])));
            let mut beside =
                [at.wrapping_sub(1), at + 1].into_iter().filter(|at| tokens.contains(at));
            let is_in_text = lines_due.contains(&token.line)
                || self.due.is_empty()
                || self.lacks_copy && !text.is_empty();
            is_negation(token.id) && next().is_some_and(is_due)
                || self.student.vocabulary.is_text && is_in_text
                || self.student.words.contains_key(&token.id) && beside.any(is_due)
        };
        let changing = tokens_by_phrase(output).filter(|&(_, at)| {
            output.roles[at] == Role::Answer
                && output.columns[at].is_none()
                && !self.key.beside.contains(&all[at].id)
        });
        let additions: Vec<_> = changing.filter(adds).collect();
        additions.into_iter().for_each(|(_, at)| self.counts[at] = Counts::Must);
    }
}
