//! Which of a student's numbers, and words taken from the input, are answers.

use std::collections::HashSet;

use super::{Counts, Page, Reading, Record, tokens_by_phrase};
use crate::kinds::program::wording::Role;
use crate::kinds::program::wording::tokens::{Id, Sort};

impl Page<'_> {
    pub(super) fn read_values(&mut self, reading: Reading) {
        let (output, student) = (self.output, self.student);
        let (optional, copied_columns): (HashSet<_>, HashSet<_>) =
            self.key.optional.iter().copied().unzip();
        let rare = self.rare_phrases();
        // "You gave 3, 1 and 9" holds no answer, unless no value comes after it.
        let last = output.lists.last().map_or(0, |(phrase, _)| *phrase);
        let recites = output.tokens.phrases.iter().enumerate().map(|(number, phrase)| {
            let roles = &output.roles[phrase.tokens.clone()];
            let copies = roles.iter().filter(|role| **role == Role::Echo).count();
            copies > 1 && (number < last || roles.contains(&Role::Answer))
        });
        let recites: Vec<_> = recites.collect();
        // Without a prompt or anything that changes, "Homework 3" could be taken for an answer.
        let is_banner = |phrase: usize| {
            let mut tokens = output.tokens.phrases[phrase].tokens.clone();
            let is_label = |at: usize| {
                output.tokens.all[at].sort == Sort::Word && self.key.beside.contains(&output.id(at))
            };
            !output.is_bare(phrase) && !tokens.any(is_label)
        };
        let is_lifeless =
            output.roles.iter().all(|role| matches!(role, Role::Wording | Role::Constant))
                && !output.tokens.phrases.iter().any(|phrase| phrase.asks || phrase.leads_in);
        for (phrase, at) in tokens_by_phrase(output) {
            let Some(column) = output.columns[at] else { continue };
            let (id, record) = (output.id(at), self.record(phrase, at));
            let is_word = output.tokens.all[at].sort == Sort::Word;
            // The solution prints it too, though not as an answer.
            let is_spare = optional.contains(&id) || self.key.beside.contains(&id);
            let unless_spare = if is_spare { Counts::May } else { Counts::Must };
            let is_always_right = record.hits == record.printed;
            self.counts[at] = match output.roles[at] {
                Role::Answer if is_word && !student.vocabulary.copies_words => Counts::May,
                Role::Answer if rare.contains(&phrase) => Counts::May,
                Role::Answer if record.outputs.len() > 1 && record.hit_rate() >= 0.5 => {
                    Counts::Must
                }
                Role::Answer => unless_spare,
                _ if is_lifeless && is_banner(phrase) && !student.steady.contains(&id) => {
                    Counts::Never
                }
                _ if output.tokens.phrases[phrase].is_request() => Counts::Never,
                // In the solution's own words, a wrong copy is a wrong number: "0 is prime".
                Role::Constant
                    if copied_columns.contains(&column) && !is_spare && !output.is_bare(phrase) =>
                {
                    Counts::Must
                }
                Role::Constant if reading == Reading::WithConstants && phrase >= self.start => {
                    Counts::Must
                }
                Role::Echo if recites[phrase] => Counts::Never,
                _ if reading == Reading::Every && phrase >= self.start && !is_word => Counts::Must,
                Role::Constant if is_always_right && student.steady.contains(&id) => Counts::May,
                Role::Constant => Counts::Never,
                // A copy that happens to be right must not stand in for a result that is set aside.
                _ if is_always_right && !reading.is_guess() => Counts::May,
                // "The first is larger: 5" is a copy of the input, but only when it is printed.
                Role::Echo
                    if record.hit_rate() > 0.5 && record.outputs.len() < student.outputs.len() =>
                {
                    unless_spare
                }
                _ => Counts::Never,
            };
        }
        if self.answer_is_given() {
            self.count_repeated_labels();
        }
    }

    /// The phrases that give an answer which no other case has, so that nothing shows which of their
    /// numbers are wording: "Overtime at 1.5 times: 75".
    fn rare_phrases(&self) -> HashSet<usize> {
        let others = self.student.keys.iter().filter(|key| !std::ptr::eq(**key, self.key));
        let common: HashSet<_> =
            others.flat_map(|key| &key.answers).map(|answer| answer.shape).collect();
        let rare = self
            .key
            .answers
            .iter()
            .filter(|a| a.sort == Sort::Number && !common.contains(&a.shape));
        let rare: Vec<_> = rare.map(|answer| answer.id).collect();
        let output = self.output;
        let gives_it = |lists: &&[(usize, Vec<usize>)]| {
            let is_single = |(phrase, list): &(usize, Vec<usize>)| {
                list.len() == 1 && self.record(*phrase, list[0]).printed == 1
            };
            lists.iter().all(is_single)
                && lists.iter().any(|(_, list)| rare[..] == [output.id(list[0])])
        };
        let has_others = self.student.keys.len() > 1;
        output
            .lists
            .chunk_by(|a, b| a.0 == b.0)
            .filter(|_| has_others)
            .filter(gives_it)
            .map(|lists| lists[0].0)
            .collect()
    }

    fn answer_is_given(&self) -> bool {
        let mut values = self.key.answers.iter().filter(|answer| answer.column.is_some());
        values.any(|answer| self.output.given.contains(&answer.id))
    }

    /// "91 is an A" names what its answer is about, where the solution's answer is the word alone.
    pub(super) fn drop_subjects(&mut self) {
        let (output, all) = (self.output, &self.output.tokens.all);
        let (numbers, words): (Vec<_>, Vec<_>) =
            self.key.answers.iter().partition(|a| a.sort == Sort::Number);
        let shapes: HashSet<_> = words.iter().map(|answer| answer.shape).collect();
        if self.lacks_copy || numbers.iter().any(|answer| shapes.contains(&answer.shape)) {
            return;
        }
        for phrase in &output.tokens.phrases {
            let is_word_answer =
                |at: usize| self.counts[at] == Counts::Must && all[at].sort == Sort::Word;
            if phrase.tokens.clone().any(is_word_answer) {
                let is_copy = |&at: &usize| {
                    all[at].sort == Sort::Number && output.given.contains(&all[at].id)
                };
                phrase
                    .tokens
                    .clone()
                    .filter(is_copy)
                    .for_each(|at| self.counts[at] = self.counts[at].min(Counts::May));
            }
        }
    }

    fn is_usual(&self, record: &Record) -> bool {
        2 * record.outputs.len() > self.student.outputs.len()
    }

    /// "1 is the smallest 2 is the smallest" gives two answers, although both are copies.
    fn count_repeated_labels(&mut self) {
        let output = self.output;
        let label = |phrase: usize, at: usize| -> Option<[Id; 2]> {
            let tokens = &output.tokens.phrases[phrase].tokens;
            let is_word = |&at: &usize| tokens.contains(&at) && output.columns[at].is_none();
            let words = [[at + 1, at + 2], [at.wrapping_sub(2), at.wrapping_sub(1)]];
            words
                .into_iter()
                .find(|pair| pair.iter().all(is_word))
                .map(|pair| pair.map(|at| output.id(at)))
        };
        let values = || tokens_by_phrase(output).filter(|&(_, at)| output.columns[at].is_some());
        let answers = values().filter(|&(_, at)| {
            self.counts[at] != Counts::Never && self.due.contains(&output.id(at))
        });
        let labels: HashSet<_> = answers.filter_map(|(phrase, at)| label(phrase, at)).collect();
        for (phrase, at) in values() {
            let is_repeat = label(phrase, at).is_some_and(|label| labels.contains(&label));
            if is_repeat
                && output.roles[at] == Role::Echo
                && !self.is_usual(self.record(phrase, at))
            {
                self.counts[at] = Counts::Must;
            }
        }
    }

    /// Lets go of the changing numbers that this reading takes for the student's own.
    pub(super) fn drop_asides(&mut self, reading: Reading) {
        let output = self.output;
        let all = &output.tokens.all;
        let is_result =
            |at: usize| output.roles[at] == Role::Answer && all[at].sort == Sort::Number;
        let results = tokens_by_phrase(output).filter(|&(_, at)| is_result(at));
        let usual =
            results.map(|(phrase, at)| self.record(phrase, at)).filter(|r| self.is_usual(r));
        let best = usual.map(Record::hit_rate).fold(0.0, f64::max);
        let labels: HashSet<_> = self.key.answers.iter().map(|answer| answer.shape).collect();
        let has_labels = labels.is_subset(&output.shapes.iter().copied().collect());
        let is_seldom_right = |phrase: usize, at: usize| match reading {
            Reading::Best if has_labels => !labels.contains(&output.shapes[phrase]),
            Reading::Best => self.record(phrase, at).hit_rate() < best,
            _ => self.record(phrase, at).hit_rate() <= 0.5,
        };

        let (mut with_numbers, mut with_words) = (HashSet::new(), HashSet::new());
        for (phrase, at) in
            tokens_by_phrase(output).filter(|&(_, at)| self.counts[at] == Counts::Must)
        {
            if all[at].sort != Sort::Number {
                with_words.insert(all[at].line);
            } else if !is_seldom_right(phrase, at) {
                with_numbers.insert(all[at].line);
            }
        }
        let guesses = reading.is_guess();
        let answer_is_given = self.answer_is_given();
        let lines = |numbers: bool| {
            let due = self.key.answers.iter().filter(|a| (a.sort == Sort::Number) == numbers);
            HashSet::<usize>::from_iter(due.map(|answer| answer.line))
        };
        let messages_have_no_number = lines(true).is_disjoint(&lines(false));
        let is_aside = |phrase: usize, at: usize| {
            let (record, line) = (self.record(phrase, at), all[at].line);
            let is_copy = output.given.contains(&output.id(at)) && !answer_is_given;
            let is_apart = self.is_usual(record)
                && !with_numbers.contains(&line)
                && !with_words.contains(&line);
            // "Invalid: give 1 to 100".
            let is_in_message = messages_have_no_number
                && with_words.contains(&line)
                && !self.is_usual(record)
                && record.hits == 0
                && !labels.contains(&output.shapes[phrase]);
            is_seldom_right(phrase, at)
                && (guesses && is_copy
                    || !self.lacks_copy && (is_in_message || guesses && is_apart))
        };
        let asides = output.lists.iter().filter(|(phrase, list)| {
            let mut musts = list.iter().filter(|&&at| self.counts[at] == Counts::Must);
            !output.is_bare(*phrase) && musts.all(|&at| is_result(at) && is_aside(*phrase, at))
        });
        let asides: Vec<_> = asides
            .flat_map(|(_, list)| list)
            .filter(|&&at| self.counts[at] == Counts::Must)
            .collect();
        asides.into_iter().for_each(|&at| self.counts[at] = Counts::Never);
    }
}
