//! Tells answers from wording, by setting a program's outputs side by side.
//!
//! What changes from output to output is an answer, unless it changes only because a loop ran for
//! longer or the program stopped early. A label, such as "Year" or "Lowest", is an answer only
//! where another label competes for its value, as "Loss" does with "Gain".

use std::collections::{HashMap, HashSet};

use super::columns::{self, Output};
use super::shapes::{Table, Telling, is_content, out_of_place};
use super::tokens::{Commas, Id, Sort};
use super::{Example, Role};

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
                None => mark_wording(output, phrase),
            }
        }
        join_blocks(output);
    }
    outputs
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

/// A number that changes in a request only says which value is asked for.
fn mark_wording(output: &mut Output, phrase: usize) {
    if output.tokens.phrases[phrase].is_request() {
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
        if output.roles[at] == Role::Constant
            && !telling.has_result
            && !steady.contains(&output.id(at))
        {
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
