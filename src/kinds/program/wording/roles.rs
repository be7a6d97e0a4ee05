//! Tells answers from wording, by setting a program's outputs side by side.
//!
//! What changes from output to output is an answer, unless it changes only because a loop ran for
//! longer or the program stopped early. A label, such as "Year" or "Lowest", is an answer only
//! where another label competes for its value, as "Loss" does with "Gain".

use std::collections::{BTreeMap, HashMap, HashSet};

use super::columns::{self, BLANK, Output};
use super::tokens::{Commas, Id, Sort, is_filler, is_negation};
use super::{Example, Role};

/// Shapes are compared in pairs. A program with more of them prints free text, not set phrases.
const MAX_COMPARED_SHAPES: usize = 200;
const MAX_COMPARED_TOKENS: usize = 40;

/// What the phrases of one shape have in common.
struct Shape {
    /// Its tokens, with a `BLANK` for each list of values.
    ids: Vec<Id>,
    /// The same without fillers and symbols.
    words: Vec<Id>,
    /// How often it stands in each output.
    counts: Vec<usize>,
    leads_in: bool,
    asks: bool,
    /// It holds a value that is neither constant, nor copied, nor a counter.
    has_result: bool,
    has_constant: bool,
    /// It stands above rows of bare values.
    is_heading: bool,
}

impl Shape {
    fn outputs(&self) -> usize {
        self.counts.iter().filter(|&&count| count > 0).count()
    }

    fn blanks(&self) -> usize {
        self.ids.iter().filter(|&&id| id == BLANK).count()
    }

    fn is_prompt(&self) -> bool {
        self.leads_in && (self.asks || !self.has_result && self.counts.iter().sum::<usize>() > 1)
    }
}

pub fn learn<'a>(examples: &[Example<'a>], commas: Commas) -> Vec<Output<'a>> {
    let mut outputs = columns::find(examples, commas);
    let table = Table::of(&outputs);
    let is_wording: HashSet<_> = table
        .shapes
        .iter()
        .filter(|(id, s)| table.is_wording(**id, s))
        .map(|(id, _)| *id)
        .collect();
    let steady = steady_tokens(&outputs, &is_wording);
    let varying = table.shapes.iter().filter(|(id, _)| !is_wording.contains(id));
    let telling: HashMap<_, _> =
        varying.map(|(id, shape)| (*id, table.telling(shape, &steady))).collect();
    for output in &mut outputs {
        for phrase in 0..output.shapes.len() {
            let id = output.shapes[phrase];
            match telling.get(&id) {
                Some(telling) => mark(output, phrase, telling, &steady),
                None => mark_wording(output, phrase, &table.shapes[&id]),
            }
        }
        join_blocks(output);
    }
    outputs
}

struct Table {
    shapes: BTreeMap<Id, Shape>,
    /// The outputs in which the program got as far as a result, as it does not after bad input.
    complete: Vec<usize>,
    /// Shapes that stand in every output, but not in the same place.
    moving: HashSet<Id>,
}

impl Table {
    fn of(outputs: &[Output]) -> Self {
        let mut shapes = BTreeMap::new();
        for (index, output) in outputs.iter().enumerate() {
            for (number, phrase) in output.tokens.phrases.iter().enumerate() {
                let shape = shapes.entry(output.shapes[number]).or_insert_with(|| {
                    let ids = |keep: &dyn Fn(usize) -> bool| {
                        let kept = phrase.tokens.clone().filter(|&at| keep(at));
                        let id = |at: usize| output.columns[at].map_or(output.id(at), |_| BLANK);
                        let mut ids: Vec<_> = kept.map(id).collect();
                        ids.dedup_by(|a, b| *a == BLANK && *b == BLANK);
                        ids
                    };
                    Shape {
                        ids: ids(&|_| true),
                        words: ids(&|at| output.columns[at].is_some() || is_content(output, at)),
                        counts: vec![0; outputs.len()],
                        leads_in: phrase.leads_in,
                        asks: phrase.asks,
                        has_result: false,
                        has_constant: false,
                        is_heading: phrase.tokens.len() > 1,
                    }
                });
                shape.counts[index] += 1;
                shape.has_result |= output.roles[phrase.tokens.clone()].contains(&Role::Answer);
                shape.has_constant |= output.roles[phrase.tokens.clone()].contains(&Role::Constant);
                shape.is_heading &= output.is_bare(number + 1) || output.is_bare(number + 2);
            }
        }
        let results = || shapes.values().filter(|s| s.has_result && !s.is_prompt());
        let most = results().map(Shape::outputs).max().unwrap_or(0);
        let has_result = |&index: &usize| {
            most == 0 || results().any(|s| s.counts[index] > 0 && (s.outputs() > 1 || most == 1))
        };
        let complete = (0..outputs.len()).filter(has_result).collect();
        let is_fixed = |id: &&Id| {
            let shape = &shapes[*id];
            shape.blanks() == 0 && shape.counts.iter().all(|&count| count == shape.counts[0])
        };
        let order = |output: &Output| output.shapes.iter().filter(is_fixed).copied().collect();
        let moving = out_of_place(&Vec::from_iter(outputs.iter().map(order)));
        Self { shapes, complete, moving }
    }

    fn others(&self, shape: &Shape) -> impl Iterator<Item = &Shape> {
        let is_text = self.shapes.len() > MAX_COMPARED_SHAPES || shape.ids.len() > MAX_COMPARED_TOKENS;
 let limit = if is_text { 0 } else { MAX_COMPARED_SHAPES };
        self.shapes.values().take(limit).filter(|other| other.ids != shape.ids && !other.asks)
    }

    /// Whether the two stand equally often in each complete output, give or take a fixed number.
    fn in_step(&self, one: &Shape, other: &Shape) -> bool {
        let lead = |&index: &usize| one.counts[index] as isize - other.counts[index] as isize;
        self.complete.iter().all(|index| Some(lead(index)) == self.complete.first().map(lead))
    }

    fn is_regular(&self, shape: &Shape) -> bool {
        let count = |&index: &usize| shape.counts[index];
        let first = self.complete.first().map_or(0, count);
        first > 0 && self.complete.iter().all(|index| count(index) == first)
    }

    fn is_wording(&self, id: Id, shape: &Shape) -> bool {
        if shape.is_prompt() {
            return true;
        }
        let has_rival = self.others(shape).any(|other| self.compete(shape, other));
        if shape.outputs() < 2 || self.moving.contains(&id) || has_rival {
            return false;
        }
        let is_everywhere = self.complete.iter().all(|&index| shape.counts[index] > 0);
        let prompts = self.shapes.values().filter(|other| is_everywhere && other.is_prompt());
        let follows = |other: &Shape| {
            let is_lead = other.has_result && shape.blanks() > 0
                || is_everywhere && (other.has_result || other.is_prompt());
            is_lead && other.outputs() > 1 && self.in_step(shape, other)
        };
        // "yes" before a result is an answer, if other outputs say something else there.
        let is_verdict = shape.ids.len() == 1 && shape.words.len() == 1 && shape.blanks() == 0;
        if is_verdict && shape.outputs() < shape.counts.len() {
            return false;
        }
        self.is_regular(shape)
            || !shape.has_result
                && (shape.is_heading && shape.blanks() == 0 && !shape.counts.contains(&2)
                    || self.others(shape).chain(prompts).any(follows))
    }

    /// The tokens of a shape that say something which its values do not.
    fn telling(&self, shape: &Shape, steady: &HashSet<Id>) -> Telling {
        let others = self.others(shape);
        let lacks = |other: &Shape| {
            Vec::from_iter(shape.ids.iter().filter(|id| !other.ids.contains(id)).copied())
        };
        let mut ids: HashSet<Id> = HashSet::new();
        let mut negated = None;
        if shape.has_result && shape.outputs() > 1 {
            let rivals = others.filter(|other| self.compete(shape, other));
            ids.extend(rivals.flat_map(lacks));
        } else {
            let siblings: Vec<_> =
                others.filter(|o| differ_by_one(&shape.words, &o.words)).collect();
            negated = siblings.iter().find_map(|other| negated_word(&shape.words, &other.words));
            ids.extend(siblings.iter().flat_map(|other| lacks(other)));
            // Two texts may share a word by chance. Three, or a value beside it, make a pattern.
            if siblings.is_empty()
                || matches!(siblings[..], [other] if shape.blanks() + other.blanks() == 0)
                    && negated.is_none()
            {
                ids.extend(&shape.ids);
            }
        }
        ids.retain(|id| !steady.contains(id));
        ids.extend(negated.filter(|_| !shape.has_result));
        Telling { ids, has_result: shape.has_result }
    }

    /// Whether the program chooses between these two ways to label a value.
    fn compete(&self, one: &Shape, other: &Shape) -> bool {
        let without = |one: &Shape, other: &Shape| {
            one.counts.iter().zip(&other.counts).any(|(&own, &theirs)| own > 0 && theirs == 0)
        };
        let repeats = |shape: &Shape| shape.counts.iter().any(|&count| count > 1);
        let share_a_word = one.words.iter().any(|id| *id != BLANK && other.words.contains(id));
        let is_alike = one.blanks() == other.blanks();
        let take_turns = without(one, other) && without(other, one);
        let is_bare = |shape: &Shape| shape.ids == [BLANK];
        // A sentence with a number in it, seen once, is likelier a complaint about the input.
        let is_label =
            one.outputs().min(other.outputs()) > 1 || one.words.len() == other.words.len();
        let in_one_loop = repeats(one) && repeats(other) && !is_bare(one) && !is_bare(other)
            || (repeats(one) || repeats(other)) && differ_by_one(&one.words, &other.words);
        // A result may happen to be the same wherever it is printed.
        let is_result = other.has_result
            || other.has_constant && take_turns && one.words.len() == other.words.len();
        one.has_result
            && is_result
            && (take_turns && (is_alike && is_label || share_a_word)
                || is_alike && in_one_loop && !self.in_step(one, other))
    }
}

struct Telling {
    ids: HashSet<Id>,
    has_result: bool,
}

fn is_content(output: &Output, at: usize) -> bool {
    let token = &output.tokens.all[at];
    token.sort == Sort::Word && !is_filler(output.tokens.text(token))
}

/// Whether one word replaced, added or dropped turns one into the other, and some word is left.
fn differ_by_one(one: &[Id], other: &[Id]) -> bool {
    let (short, long) = if one.len() <= other.len() { (one, other) } else { (other, one) };
    let start = short.iter().zip(long).take_while(|(a, b)| a == b).count();
    let end =
        short[start..].iter().rev().zip(long.iter().rev()).take_while(|(a, b)| a == b).count();
    start + end > 0 && start + end + 1 == long.len()
}

/// "prime", where one says "is prime" and the other "is not prime". Were "not" the whole answer,
/// then silence would be right for every prime.
fn negated_word(one: &[Id], other: &[Id]) -> Option<Id> {
    let (short, long) = if one.len() < other.len() { (one, other) } else { (other, one) };
    let at = short.iter().zip(long).take_while(|(a, b)| a == b).count();
    let is_negated = short.len() < long.len() && is_negation(long[at]);
    long.get(at + 1).copied().filter(|&next| is_negated && next != BLANK)
}

/// What stands equally often, and in the same order, in the varying phrases of every output.
fn steady_tokens(outputs: &[Output], is_wording: &HashSet<Id>) -> HashSet<Id> {
    let ids = |output: &Output| {
        let phrases = output.tokens.phrases.iter().zip(&output.shapes);
        let varying = phrases.filter(|(_, shape)| !is_wording.contains(shape));
        Vec::from_iter(
            varying.flat_map(|(phrase, _)| phrase.tokens.clone()).map(|at| output.id(at)),
        )
    };
    let mut orders: Vec<_> = outputs.iter().map(ids).collect();
    let mut counts: HashMap<Id, Vec<usize>> = HashMap::new();
    for (index, order) in orders.iter().enumerate() {
        for id in order {
            counts.entry(*id).or_insert_with(|| vec![0; outputs.len()])[index] += 1;
        }
    }
    counts.retain(|_, counts| counts.len() > 1 && counts.iter().all(|&count| count == counts[0]));
    orders.iter_mut().for_each(|order| order.retain(|id| counts.contains_key(id)));
    let moving = out_of_place(&orders);
    counts.into_keys().filter(|id| !moving.contains(id)).collect()
}

fn out_of_place(orders: &[Vec<Id>]) -> HashSet<Id> {
    let pairs = orders.iter().flat_map(|order| order.iter().zip(&orders[0]));
    pairs.filter(|(a, b)| a != b).flat_map(|(a, b)| [*a, *b]).collect()
}

fn mark_wording(output: &mut Output, phrase: usize, shape: &Shape) {
    if shape.leads_in && shape.asks {
        let tokens = output.tokens.phrases[phrase].tokens.clone();
        let values = output.roles[tokens].iter_mut().filter(|role| **role == Role::Answer);
        values.for_each(|role| *role = Role::Counter);
    }
}

fn mark(output: &mut Output, phrase: usize, telling: &Telling, steady: &HashSet<Id>) {
    let tokens = output.tokens.phrases[phrase].tokens.clone();
    let words = tokens.clone().filter(|&at| output.columns[at].is_none());
    let words: Vec<_> = words.filter(|&at| telling.ids.contains(&output.id(at))).collect();
    let has_content = words.iter().any(|&at| is_content(output, at));
    let has_word = words.iter().any(|&at| output.tokens.all[at].sort == Sort::Word);
    for at in tokens.clone() {
        // "Not found: -1" is as constant as a prompt, but is printed for some inputs only.
        if output.roles[at] == Role::Constant && !steady.contains(&output.id(at)) {
            output.roles[at] = Role::Answer;
        }
    }
    let has_value = tokens.clone().any(|at| output.columns[at].is_some());
    let has_answer = output.roles[tokens.clone()].contains(&Role::Answer);
    for at in tokens.filter(|&at| output.columns[at].is_none()) {
        let is_symbol = output.tokens.all[at].sort == Sort::Symbol;
        let is_copied = is_symbol && has_value && output.given.contains(&output.id(at));
        let only_sign = !has_word && !is_copied && (telling.has_result || !has_answer);
        output.roles[at] = match words.binary_search(&at) {
            Err(_) => Role::Label,
            Ok(_) if is_content(output, at) => Role::Answer,
            Ok(_) if is_symbol && only_sign => Role::Answer,
            Ok(_) if !is_symbol && !has_content && !has_answer => Role::Answer,
            Ok(_) => Role::Filler,
        };
    }
}

/// What never changes is still an answer where it is one item of a changing list or drawing, as 1
/// is among a number's divisors.
fn join_blocks(output: &mut Output) {
    for (_, list) in &output.lists {
        if list.iter().any(|&at| output.roles[at] == Role::Answer) {
            for &at in list {
                if output.roles[at] == Role::Constant {
                    output.roles[at] = Role::Answer;
                }
            }
        }
    }
    let rows = output.tokens.phrases.iter().map(|phrase| {
        let token = &output.tokens.all[phrase.tokens.start];
        let is_row = phrase.tokens.len() == 1 && token.sort == Sort::Symbol && !phrase.leads_in;
        is_row.then(|| (phrase.tokens.start, output.tokens.text(token)[0]))
    });
    let rows: Vec<_> = rows.collect();
    for drawing in rows.chunk_by(|a, b| a.zip(*b).is_some_and(|(a, b)| a.1 == b.1)) {
        if drawing.iter().flatten().any(|(at, _)| output.roles[*at] == Role::Answer) {
            drawing.iter().flatten().for_each(|(at, _)| output.roles[*at] = Role::Answer);
        }
    }
}
