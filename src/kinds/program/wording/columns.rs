//! Finds the values in a program's outputs, and tells results from copied input and loop counters.
//!
//! A value is a number, or a word that the program took from its input. A phrase's shape is the
//! phrase with each list of values blanked out. A column is one place in a shape, followed through
//! every output.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use super::tokens::{Commas, Id, Phrase, Sort, Token, Tokens, hash};
use super::{Example, Role};

/// Stands for a list of values in a shape.
pub const BLANK: Id = 0;
/// How far into the input a copy may start, and how far apart its items may lie.
const MAX_START: usize = 16;
const MAX_STRIDE: usize = 8;

pub struct Output<'a> {
    pub tokens: Tokens<'a>,
    /// The numbers and words of the input.
    pub input: Vec<Id>,
    /// The same, for each of its first lines.
    input_lines: Vec<Vec<Id>>,
    /// Every token of the input.
    pub given: HashSet<Id>,
    pub reads_words: bool,
    /// One for each phrase.
    pub shapes: Vec<Id>,
    /// One for each token; `None` unless it is a value.
    pub columns: Vec<Option<Id>>,
    /// One for each token.
    pub roles: Vec<Role>,
    /// The tokens of each list of values, with its phrase.
    pub lists: Vec<(usize, Vec<usize>)>,
}

/// Gives each value its column and a first role. Other tokens are left as wording.
pub fn find<'a>(examples: &[Example<'a>], commas: Commas) -> Vec<Output<'a>> {
    let shared = |example: &Example| {
        example.output.iter().zip(examples[0].output).take_while(|(a, b)| a == b).count()
    };
    let opening = examples.iter().skip(1).map(shared).min().unwrap_or(0);
    let mut outputs: Vec<_> =
        examples.iter().map(|example| Output::new(example, commas, opening)).collect();
    // A banner is left out here, since its author may share a name with somebody in the input.
    let spellings: Vec<_> =
        outputs.iter().map(|output| HashSet::<Id>::from_iter(output.spellings())).collect();
    let is_fixed =
        |spelling: &Id| outputs.len() > 1 && spellings.iter().all(|own| own.contains(spelling));
    let fixed: HashSet<_> = spellings.iter().flatten().copied().filter(is_fixed).collect();
    let own_words = outputs.iter().flat_map(|output| {
        let phrases = output.tokens.phrases.iter().zip(output.spellings());
        let tokens = phrases
            .filter(|(_, spelling)| !fixed.contains(spelling))
            .flat_map(|(p, _)| p.tokens.clone());
        tokens.map(|at| output.id(at)).filter(|id| !output.given.contains(id))
    });
    let own_words: HashSet<_> = own_words.collect();
    outputs.iter_mut().for_each(|output| output.find_lists(&own_words, &fixed));
    set_apart_standing_numbers(&mut outputs);

    let mut places: HashMap<Id, Vec<(usize, Vec<usize>)>> = HashMap::new();
    for (index, output) in outputs.iter().enumerate() {
        for in_phrase in output.lists.chunk_by(|a, b| a.0 == b.0) {
            for (ordinal, (phrase, list)) in in_phrase.iter().enumerate() {
                let place = hash((output.shapes[*phrase], ordinal));
                places.entry(place).or_default().push((index, list.clone()));
            }
        }
    }
    for (place, lists) in places {
        let width = lists[0].1.len();
        let is_row = lists.len() > 1 && lists.iter().all(|(_, list)| list.len() == width);
        for offset in 0..if is_row { width } else { 1 } {
            let part = if is_row { offset..offset + 1 } else { 0..usize::MAX };
            assign(&mut outputs, hash((place, offset)), &lists, part);
        }
    }
    pool_by_start(&mut outputs);
    outputs
}

/// "3 is odd" and "8 is even" have two shapes, but together their numbers copy the input. So values
/// are also followed through all the phrases that start alike.
fn pool_by_start(outputs: &mut [Output]) {
    let mut pools: BTreeMap<Id, Vec<(usize, usize)>> = BTreeMap::new();
    for (index, output) in outputs.iter().enumerate() {
        for (_, phrase) in
            output.tokens.phrases.iter().enumerate().filter(|(at, _)| !output.is_bare(*at))
        {
            let mut start = BLANK;
            for at in phrase.tokens.clone() {
                let is_value = |at: usize| output.columns[at].is_some();
                if is_value(at) && phrase.tokens.contains(&(at + 1)) && !is_value(at + 1) {
                    pools.entry(start).or_default().push((index, at));
                    pools
                        .entry(hash((start, output.id(at + 1), "next")))
                        .or_default()
                        .push((index, at));
                }
                start = hash((start, if is_value(at) { BLANK } else { output.id(at) }));
            }
        }
    }
    for (&column, pool) in &pools {
        let columns: HashSet<_> =
            pool.iter().map(|&(index, at)| outputs[index].columns[at]).collect();
        let in_output =
            |cells: &[(usize, usize)]| (cells[0].0, cells.iter().map(|cell| cell.1).collect());
        let cells: Vec<_> = pool.chunk_by(|a, b| a.0 == b.0).map(in_output).collect();
        if columns.len() < 2 || cells.len() < 2 {
            continue;
        }
        let first = outputs[pool[0].0].id(pool[0].1);
        let is_constant = cells.len() == outputs.len()
            && pool.iter().all(|&(index, at)| outputs[index].id(at) == first);
        let role = if is_constant { Role::Constant } else { role_of(outputs, &cells, true) };
        if role != Role::Answer {
            for &(index, at) in pool {
                (outputs[index].columns[at], outputs[index].roles[at]) = (Some(column), role);
            }
        }
    }
}

impl<'a> Output<'a> {
    fn new(example: &Example<'a>, commas: Commas, opening: usize) -> Self {
        let tokens = Tokens::with_opening(example.output, commas, opening);
        let input = Tokens::of(example.input, Commas::Separate).all;
        let ids = |tokens: &[Token]| {
            tokens.iter().filter(|t| t.sort != Sort::Symbol).map(|t| t.id).collect()
        };
        Self {
            input: ids(&input),
            input_lines: input.chunk_by(|a, b| a.line == b.line).take(MAX_START).map(ids).collect(),
            given: input.iter().map(|token| token.id).collect(),
            reads_words: input.iter().any(|token| token.sort == Sort::Word),
            shapes: Vec::new(),
            columns: vec![None; tokens.all.len()],
            roles: vec![Role::Wording; tokens.all.len()],
            lists: Vec::new(),
            tokens,
        }
    }

    /// One for each phrase, equal for two that are alike to the last token.
    fn spellings(&self) -> Vec<Id> {
        let ids = |phrase: &Phrase| Vec::from_iter(phrase.tokens.clone().map(|at| self.id(at)));
        self.tokens.phrases.iter().map(|phrase| hash(ids(phrase))).collect()
    }

    fn find_lists(&mut self, own_words: &HashSet<Id>, fixed: &HashSet<Id>) {
        let (all, spellings) = (&self.tokens.all, self.spellings());
        for (number, phrase) in self.tokens.phrases.iter().enumerate() {
            let is_value = |token: &Token| match token.sort {
                Sort::Number => true,
                Sort::Word => !own_words.contains(&token.id) && !fixed.contains(&spellings[number]),
                Sort::Symbol => false,
            };
            let (mut shape, mut gap, mut in_list) = (Vec::new(), 0..0, false);
            for index in phrase.tokens.clone() {
                if !is_value(&all[index]) {
                    gap = if gap.is_empty() { index } else { gap.start }..index + 1;
                    shape.push(all[index].id);
                    continue;
                }
                let separator = all[gap.clone()].iter().flat_map(|token| self.tokens.text(token));
                let separator: Vec<u8> = separator.take(3).copied().collect();
                let goes_on =
                    matches!(&*separator, b"" | b"," | b";" | b"|" | b"*" | b"x" | b"+" | b"->");
                match self.lists.last_mut() {
                    Some((_, list)) if in_list && goes_on => {
                        shape.truncate(shape.len() - gap.len());
                        list.push(index);
                    }
                    _ => {
                        shape.push(BLANK);
                        self.lists.push((number, vec![index]));
                    }
                }
                (gap, in_list) = (0..0, true);
            }
            self.shapes.push(hash(shape));
        }
    }

    /// Whether a phrase is values and nothing else.
    pub fn is_bare(&self, phrase: usize) -> bool {
        self.shapes.get(phrase) == Some(&hash(vec![BLANK]))
    }

    pub fn id(&self, token: usize) -> Id {
        self.tokens.all[token].id
    }
}

/// A student's id on a line of its own has the shape of a bare answer, but is no part of it.
fn set_apart_standing_numbers(outputs: &mut [Output]) {
    const ID_DIGITS: usize = 5;
    let standing = |output: &Output| {
        let first = (0..output.shapes.len()).find(|&phrase| output.is_bare(phrase));
        let alone = output.lists.iter().filter(|(phrase, list)| {
            let in_block = output.is_bare(phrase + 1) || output.is_bare(phrase.wrapping_sub(1));
            let is_long = output.tokens.all[list[0]].span.len() >= ID_DIGITS;
            output.is_bare(*phrase)
                && (is_long && list.len() == 1 || !in_block && Some(*phrase) == first)
        });
        let id = |list: &[usize]| hash(Vec::from_iter(list.iter().map(|&at| output.id(at))));
        HashMap::<Id, usize>::from_iter(alone.map(|(phrase, list)| (id(list), *phrase)))
    };
    let found: Vec<_> = outputs.iter().map(standing).collect();
    for (output, own) in outputs.iter_mut().zip(&found) {
        for (id, phrase) in own.iter().filter(|(id, _)| found.iter().all(|f| f.contains_key(id))) {
            output.shapes[*phrase] = *id;
        }
    }
}

/// Makes one column of this part of each list.
fn assign(outputs: &mut [Output], column: Id, lists: &[(usize, Vec<usize>)], part: Range<usize>) {
    let items = |list: &[usize]| list[part.start..part.end.min(list.len())].to_vec();
    let in_output = |lists: &[(usize, Vec<usize>)]| {
        (lists[0].0, Vec::from_iter(lists.iter().flat_map(|(_, list)| items(list))))
    };
    let cells: Vec<_> = lists.chunk_by(|a, b| a.0 == b.0).map(in_output).collect();
    let ids = |(index, list): &(usize, Vec<usize>)| {
        Vec::from_iter(items(list).into_iter().map(|at| outputs[*index].id(at)))
    };
    let first = ids(&lists[0]);
    let in_order = |(index, tokens): &(usize, Vec<usize>)| {
        Vec::from_iter(tokens.iter().map(|&at| outputs[*index].id(at)))
    };
    // The labels of a table's rows, such as 25c, 10c and 5c.
    let is_fixed_series =
        cells.len() > 2 && cells.iter().all(|cell| in_order(cell) == in_order(&cells[0]));
    let is_single = lists.iter().all(|(_, list)| items(list).len() == 1);
    let is_constant = cells.len() > 1 && lists.iter().all(|list| ids(list) == first);
    let role = match role_of(outputs, &cells, is_single) {
        _ if is_constant => Role::Constant,
        Role::Answer if is_fixed_series => Role::Constant,
        role => role,
    };
    for (index, tokens) in cells {
        for at in tokens {
            (outputs[index].columns[at], outputs[index].roles[at]) = (Some(column), role);
        }
    }
}

/// Of changing values, given as the tokens of each output that has any.
fn role_of(outputs: &[Output], cells: &[(usize, Vec<usize>)], may_count: bool) -> Role {
    let seen = Vec::from_iter(cells.iter().map(|(index, tokens)| (&outputs[*index], &tokens[..])));
    if may_count && (is_counter(&seen) || is_index_in_prompt(&seen)) {
        Role::Counter
    } else if is_copy(&seen) {
        Role::Echo
    } else {
        Role::Answer
    }
}

/// Whether it counts the rounds of a loop, from 0 or 1, beside something else.
fn is_counter(seen: &[(&Output, &[usize])]) -> bool {
    let counts_from = |start: usize| {
        seen.iter().all(|(output, tokens)| {
            tokens.iter().zip(start..).all(|(&at, count)| {
                let text = output.tokens.text(&output.tokens.all[at]);
                super::tokens::digits(text).parse() == Ok(count)
            })
        })
    };
    let (output, tokens) = seen[0];
    let is_alone =
        |(phrase, list): &(usize, Vec<usize>)| list[..] == tokens[..1] && output.is_bare(*phrase);
    seen.iter().any(|(_, tokens)| tokens.len() > 1)
        && (counts_from(1) || counts_from(0))
        && !output.lists.iter().any(is_alone)
}

/// As in "Row 2, column 1: ", where nested loops repeat a count or start it again.
fn is_index_in_prompt(seen: &[(&Output, &[usize])]) -> bool {
    seen.iter().all(|(output, tokens)| {
        let Tokens { all, phrases, .. } = &output.tokens;
        let index = |&at: &usize| {
            let phrase = &phrases[phrases.partition_point(|phrase| phrase.tokens.end <= at)];
            let number = super::tokens::digits(output.tokens.text(&all[at])).parse::<u32>();
            number.ok().filter(|_| phrase.leads_in)
        };
        let Some(counts) = tokens.iter().map(index).collect::<Option<Vec<_>>>() else {
            return false;
        };
        let steps = |pair: &[u32]| {
            pair[1] == counts[0] || matches!(pair[1].checked_sub(pair[0]), Some(0 | 1))
        };
        counts[0] <= 1 && counts.windows(2).all(steps)
    }) && seen.iter().any(|(_, tokens)| tokens.len() > 1)
}

/// Whether it repeats the same places of every input. A copy that stops early, at a place that
/// the program chose, is a result.
fn is_copy(seen: &[(&Output, &[usize])]) -> bool {
    let length = seen[0].1.len();
    let is_fixed_length = seen.iter().all(|(_, tokens)| tokens.len() == length);
    let copies = |start: usize, stride: usize| {
        seen.iter().all(|(output, tokens)| {
            let places = (0..).map(|round| output.input.get(start + round * stride));
            tokens.iter().zip(places).all(|(&at, given)| given == Some(&output.id(at)))
                && (is_fixed_length
                    || stride == 0
                    || start + tokens.len() * stride + 1 >= output.input.len())
        })
    };
    // A name, of any number of words.
    let copies_line = |line: usize| {
        seen.iter().all(|(output, tokens)| {
            let ids = Vec::from_iter(tokens.iter().map(|&at| output.id(at)));
            output.tokens.all[tokens[0]].sort == Sort::Word
                && output.input_lines.get(line) == Some(&ids)
        })
    };
    (0..MAX_START)
        .any(|start| copies_line(start) || (0..MAX_STRIDE).any(|stride| copies(start, stride)))
}
