//! Follows each shape of phrase through a program's outputs, to see whether the program chooses it.

use std::collections::{BTreeMap, HashSet};

use super::Role;
use super::columns::{BLANK, Output};
use super::tokens::{Id, Sort, is_filler, is_negation};

/// Shapes are compared in pairs. A program with more of them prints free text, not set phrases.
const MAX_COMPARED_SHAPES: usize = 200;
const MAX_COMPARED_TOKENS: usize = 40;

/// What the phrases of one shape have in common.
pub struct Shape {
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

    fn repeats(&self) -> bool {
        self.counts.iter().any(|&count| count > 1)
    }

    /// Whether each stands in some output that lacks the other.
    fn takes_turns(&self, other: &Self) -> bool {
        let pairs = || self.counts.iter().zip(&other.counts);
        pairs().any(|(&own, &theirs)| own > 0 && theirs == 0)
            && pairs().any(|(&own, &theirs)| own == 0 && theirs > 0)
    }

    /// As "Access granted" does "Access denied".
    fn contradicts(&self, other: &Self) -> bool {
        !(self.has_result || other.has_result || other.leads_in)
            && self.blanks() == other.blanks()
            && self.takes_turns(other)
            && differ_by_one(&self.words, &other.words)
    }

    fn is_prompt(&self) -> bool {
        self.leads_in && (self.asks || !self.has_result && self.counts.iter().sum::<usize>() > 1)
    }
}

pub struct Table {
    pub shapes: BTreeMap<Id, Shape>,
    /// The outputs in which the program got as far as a result, as it does not after bad input.
    complete: Vec<usize>,
    /// Shapes that stand in every output, but not in the same place.
    moving: HashSet<Id>,
    reads_words: bool,
}

impl Table {
    pub fn of(outputs: &[Output]) -> Self {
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
        Self {
            shapes,
            complete,
            moving,
            reads_words: outputs.iter().any(|output| output.reads_words),
        }
    }

    fn others(&self, shape: &Shape) -> impl Iterator<Item = &Shape> {
        let is_text =
            self.shapes.len() > MAX_COMPARED_SHAPES || shape.ids.len() > MAX_COMPARED_TOKENS;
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

    pub fn is_wording(&self, id: Id, shape: &Shape) -> bool {
        if shape.is_prompt() {
            return true;
        }
        let has_rival =
            self.others(shape).any(|other| self.compete(shape, other) || shape.contradicts(other));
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
                && (shape.is_heading && shape.blanks() == 0 && !shape.repeats()
                    || self.others(shape).chain(prompts).any(follows))
    }

    /// The tokens of a shape that say something which its values do not.
    pub fn telling(&self, shape: &Shape, steady: &HashSet<Id>) -> Telling {
        let others = self.others(shape);
        let lacks = |other: &Shape| {
            Vec::from_iter(shape.ids.iter().filter(|id| !other.ids.contains(id)).copied())
        };
        let mut ids: HashSet<Id> = HashSet::new();
        let mut negated = None;
        // Seen once, a label may be any text, unless it only adds a result to the usual ones.
        let adds_a_result = !self.reads_words
            && self.others(shape).any(|other| {
                let stands_too = other
                    .counts
                    .iter()
                    .zip(&shape.counts)
                    .all(|(&other, &own)| own == 0 || other > 0);
                other.has_result && other.outputs() > 1 && stands_too
            });
        if shape.has_result && (shape.outputs() > 1 || adds_a_result) {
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
        let share_a_word = one.words.iter().any(|id| *id != BLANK && other.words.contains(id));
        let is_alike = one.blanks() == other.blanks();
        let take_turns = one.takes_turns(other);
        let is_bare = |shape: &Shape| shape.ids == [BLANK];
        // A sentence with a number in it, seen once, is likelier a complaint about the input.
        let is_label =
            one.outputs().min(other.outputs()) > 1 || one.words.len() == other.words.len();
        let in_one_loop = one.repeats() && other.repeats() && !is_bare(one) && !is_bare(other)
            || (one.repeats() || other.repeats()) && differ_by_one(&one.words, &other.words);
        // A result may happen to be the same wherever it is printed.
        let is_result = other.has_result
            || other.has_constant && take_turns && one.words.len() == other.words.len();
        one.has_result
            && is_result
            && (take_turns && (is_alike && is_label || share_a_word)
                || is_alike && in_one_loop && !self.in_step(one, other) && !self.is_regular(one))
    }
}

/// The tokens of a shape that are answers.
pub struct Telling {
    pub ids: HashSet<Id>,
    pub has_result: bool,
}

pub fn is_content(output: &Output, at: usize) -> bool {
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

pub fn out_of_place(orders: &[Vec<Id>]) -> HashSet<Id> {
    let pairs = orders.iter().flat_map(|order| order.iter().zip(&orders[0]));
    pairs.filter(|(a, b)| a != b).flat_map(|(a, b)| [*a, *b]).collect()
}
