//! What a twin branch or function has, and this one lacks.
//!
//! Beginners write one branch and copy it, so the program itself shows what each copy should hold.

use std::collections::{BTreeMap, HashMap};

use memchr::memmem;

use super::{Change, Node, Proposer, Sort, kinship};
use crate::mutate::scope::{Signature, Variable};

/// A longer statement or test is not copied.
pub const MAX_TOKENS: usize = 60;
/// How many statements or tests are tried in one place.
pub const MAX_COPIES: usize = 8;
/// The bytes on each side of a change that are looked for elsewhere.
const CONTEXT: usize = 7;

pub type Renaming<'a> = HashMap<&'a str, &'a str>;

pub fn propose(proposer: &mut Proposer) {
    favour_familiar_code(proposer);
    missing_statements(proposer);
    missing_calls(proposer);
    arguments_of_twins(proposer);
}

/// A call with the arguments of another call to that function, where they differ in two or three.
fn arguments_of_twins<'a>(proposer: &mut Proposer<'a>) {
    let scopes = proposer.scopes;
    let mut calls = BTreeMap::<&str, Vec<Node<'a>>>::new();
    for &call in &proposer.nodes {
        if let Some(called) = scopes.called_by(call) {
            calls.entry(called.name).or_default().push(call);
        }
    }
    for calls in calls.values() {
        for &call in calls {
            let own = call.arguments();
            for twin in calls.iter().filter(|&&twin| twin != call).take(MAX_COPIES) {
                let pairs = own.iter().zip(twin.arguments());
                let copy = |(&old, new): (&Node, Node)| {
                    Some(Change::replace(old, transplant(proposer, new, call, &Renaming::new())?))
                };
                let differing = pairs.filter(|(old, new)| old.spelling() != new.spelling());
                let changes: Vec<_> =
                    differing.map(copy).collect::<Option<_>>().unwrap_or_default();
                if (2..=3).contains(&changes.len()) && changes.len() < own.len() {
                    proposer.add(Sort::Name, 0.5 / calls.len() as f64, changes);
                }
            }
        }
    }
}

/// An edit is likelier where it turns code that is found nowhere else into code that is.
fn favour_familiar_code(proposer: &mut Proposer) {
    let squeeze =
        |text: &str| text.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect::<Vec<_>>();
    let program: Vec<_> =
        proposer.sources.iter().flat_map(|source| squeeze(&source.text)).collect();
    for edit in &mut proposer.edits {
        let [change] = &edit.changes[..] else { continue };
        if change.range.len() > 20 || change.text.len() > 20 {
            continue;
        }
        let source = &proposer.sources[change.anchor.file];
        let bytes = source.text.as_bytes();
        let is_code = |byte: &&u8| !byte.is_ascii_whitespace();
        let mut before: Vec<_> = bytes[..change.range.start]
            .iter()
            .rev()
            .filter(is_code)
            .take(CONTEXT)
            .copied()
            .collect();
        before.reverse();
        let after: Vec<_> =
            bytes[change.range.end..].iter().filter(is_code).take(CONTEXT).copied().collect();
        let count = |middle: &str| {
            memmem::find_iter(
                &program,
                &[&before, &squeeze(middle), &after].map(Vec::as_slice).concat(),
            )
            .take(2)
            .count()
        };
        edit.likelihood *=
            match (count(&source.text[change.range.clone()]) > 1, count(&change.text) > 0) {
                (false, true) => 2.0,
                (true, false) => 0.6,
                _ => 1.0,
            };
    }
}

/// A statement's outline: what is left when names, values and signs are ignored.
pub fn shape(statement: Node) -> String {
    let outline = statement.tokens().take(MAX_TOKENS).filter_map(|token| match token.kind() {
        "number_literal" | "+" | "-" | "identifier" | "field_identifier" => None,
        "--" | "+=" | "-=" => Some("++"),
        "<=" | ">" | ">=" => Some("<"),
        kind => Some(kind),
    });
    outline.collect()
}

/// The names and values in which two statements of one shape differ.
pub fn renaming<'a>(from: Node<'a>, to: Node<'a>) -> Renaming<'a> {
    let words = |node: Node<'a>| {
        node.tokens()
            .filter(|it| {
                it.kind().ends_with("identifier")
                    || it.is("string_literal")
                    || it.is("char_literal")
            })
            .map(Node::text)
    };
    words(from).zip(words(to)).filter(|(old, new)| old != new).collect()
}

/// The code as it would be written at `place`: renamed, and with each name that is not visible
/// there exchanged for the likest that is. `None` if there is none.
pub fn transplant(
    proposer: &Proposer,
    code: Node,
    place: Node,
    renaming: &Renaming,
) -> Option<String> {
    let scopes = proposer.scopes;
    let (mut text, mut done) = (String::new(), code.start());
    for token in code.tokens() {
        let mut word = renaming.get(token.text()).copied().unwrap_or(token.text());
        if let Some(used) =
            scopes.resolve(token).filter(|it| token.is("identifier") && !code.contains(it.name))
        {
            let fits = |other: &&Variable| {
                other.of_type == used.of_type && other.is_constant == used.is_constant
            };
            if scopes.find(word, place).filter(fits).is_none() {
                let others = scopes
                    .visible_at(place)
                    .filter(fits)
                    .map(|it| (kinship(token.text(), it.name.text()), it.name.text()));
                word = others
                    .filter(|(kinship, _)| *kinship >= 0.8)
                    .max_by(|a, b| a.0.total_cmp(&b.0))?
                    .1;
            }
        } else if !token.is("string_literal")
            && !token.is("char_literal")
            && !token.is("field_identifier")
        {
            word = token.text();
        }
        text += &code.source.text[done..token.start()];
        text += word;
        done = token.end();
    }
    Some(text)
}

/// A statement with its neighbours, and their shapes.
struct Slot<'a> {
    statement: Node<'a>,
    shape: String,
    previous: Option<usize>,
    next: Option<usize>,
}

fn slots<'a>(proposer: &Proposer<'a>) -> Vec<Slot<'a>> {
    let is_list = |it: &&Node| {
        matches!(it.kind(), "compound_statement" | "case_statement")
            || it.is("expression_statement") && !it.is_in_list()
    };
    let mut slots = Vec::new();
    for statements in proposer.nodes.iter().filter(is_list).map(|list| list.statements()) {
        let indices = slots.len()..slots.len() + statements.len();
        for (index, statement) in indices.clone().zip(statements) {
            let within = |index: usize| indices.contains(&index).then_some(index);
            let (previous, next) = (within(index.wrapping_sub(1)), within(index + 1));
            slots.push(Slot { statement, shape: shape(statement), previous, next });
        }
    }
    slots
}

fn is_copyable(statement: Node) -> bool {
    (statement.is("expression_statement")
        || statement.is("if_statement")
        || statement.is("for_statement"))
        && statement.tokens().nth(MAX_TOKENS).is_none()
        && !statement.mentions("break")
        && !statement.mentions("continue")
}

/// Beside each statement, tries those that stand beside its twins, and its own counterpart.
fn missing_statements(proposer: &mut Proposer) {
    let slots = slots(proposer);
    let mut by_shape = HashMap::<&str, Vec<&Slot>>::new();
    for slot in &slots {
        by_shape.entry(&slot.shape).or_default().push(slot);
    }
    for slot in
        slots.iter().filter(|it| it.statement.is_statement() || it.statement.is("declaration"))
    {
        let here = slot.statement;
        let siblings: Vec<_> =
            here.parent().filter(|_| here.is_in_list()).map_or(vec![here], Node::statements);
        let present: Vec<String> =
            siblings.iter().map(|it| it.text().split_whitespace().collect()).collect();
        for is_after in [true, false] {
            let beside = |slot: &Slot| {
                if is_after { slot.next } else { slot.previous }.map(|index| &slots[index])
            };
            let place = if is_after { here.tokens().last().unwrap_or(here) } else { here };
            let place = if here.is("declaration") { place } else { here };
            let mut copies = BTreeMap::<String, f64>::new();
            let mut offer = |text: Option<String>, likelihood: f64| {
                if let Some(text) =
                    text.filter(|it| !present.contains(&it.split_whitespace().collect()))
                {
                    let best = copies.entry(text).or_default();
                    *best = best.max(likelihood) + 0.01;
                }
            };
            for twin in by_shape[&*slot.shape]
                .iter()
                .filter(|twin| twin.statement != here)
                .take(4 * MAX_COPIES)
            {
                let Some(model) = beside(twin).filter(|it| is_copyable(it.statement)) else {
                    continue;
                };
                // Likeliest where the gap closes: what follows the model follows here too.
                let closes = beside(model).map(|it| &it.shape) == beside(slot).map(|it| &it.shape);
                let is_same = twin.statement.spelling() == here.spelling();
                let likelihood = if closes { 0.4 } else { 0.06 } * if is_same { 1.5 } else { 1.0 };
                offer(transplant(proposer, model.statement, place, &Renaming::new()), likelihood);
                offer(
                    transplant(proposer, model.statement, place, &renaming(twin.statement, here)),
                    likelihood,
                );
            }
            if is_copyable(here) {
                for renaming in counterparts(proposer, here) {
                    let mut unused = proposer.scopes.unused_at(here).map(|it| it.name.text());
                    let is_called_for = unused.any(|name| renaming.values().any(|it| *it == name));
                    let likelihood =
                        if is_after { 0.12 } else { 0.1 } * if is_called_for { 6.0 } else { 1.0 };
                    offer(transplant(proposer, here, here, &renaming), likelihood);
                }
            }
            if is_after && slot.next.is_none() {
                for (update, likelihood) in updates(proposer, here) {
                    offer(Some(update), likelihood);
                }
            }
            for (text, likelihood) in likeliest(copies) {
                let change = if is_after {
                    Change::insert_after(here, &text)
                } else {
                    Change::insert_before(here, &text)
                };
                proposer.add(Sort::MissingStatement, likelihood, [change]);
            }
        }
    }
}

pub fn likeliest(copies: BTreeMap<String, f64>) -> Vec<(String, f64)> {
    let mut copies: Vec<_> = copies.into_iter().collect();
    copies.sort_by(|a, b| b.1.total_cmp(&a.1));
    copies.truncate(MAX_COPIES);
    copies
}

/// Renamings that turn code about `hp1` into code about `hp2`, or about rows into columns: one
/// for each way in which names pair up.
pub fn counterparts<'a>(proposer: &Proposer<'a>, code: Node<'a>) -> Vec<Renaming<'a>> {
    let scopes = proposer.scopes;
    let mut by_difference = BTreeMap::<String, Renaming>::new();
    for used in
        code.tokens().filter(|it| it.is("identifier")).filter_map(|name| scopes.resolve(name))
    {
        let name = used.name.text();
        for other in scopes.visible_at(code).filter(|it| it.of_type == used.of_type) {
            let other = other.name.text();
            if other != name && kinship(name, other) >= 1.0 {
                let pairs = name.chars().zip(other.chars());
                let difference = pairs.filter(|(a, b)| a != b).take(1).flat_map(|(a, b)| [a, b]);
                by_difference
                    .entry(difference.collect::<String>().to_lowercase())
                    .or_default()
                    .insert(name, other);
            }
        }
    }
    let mut renamings: Vec<_> = by_difference.into_values().collect();
    renamings.extend(Some(onto_unused(proposer, code)).filter(|it| !it.is_empty()));
    renamings
}

/// Gives each variable that is never used the part of the nearest earlier one of its type.
fn onto_unused<'a>(proposer: &Proposer<'a>, code: Node<'a>) -> Renaming<'a> {
    let scopes = proposer.scopes;
    let model = |unused: &Variable<'a>| {
        let used =
            code.tokens().filter(|it| it.is("identifier")).filter_map(|it| scopes.resolve(it));
        let alike =
            used.filter(|it| it.of_type == unused.of_type && it.name.start() < unused.name.start());
        Some((alike.max_by_key(|it| it.name.start())?.name.text(), unused.name.text()))
    };
    scopes.unused_at(code).filter_map(model).collect()
}

/// Steps that are often forgotten at the end of a block: counting on, and noting a new best.
fn updates(proposer: &Proposer, last: Node) -> Vec<(String, f64)> {
    let scopes = proposer.scopes;
    let is_variable =
        |it: Node| scopes.resolve(it).is_some_and(|it| !it.is_constant && it.of_type.is_number());
    let mut updates = Vec::new();
    for owner in last.ancestors().skip(1).filter(|it| it.condition().is_some()).take(2) {
        let tests = owner
            .condition()
            .into_iter()
            .flat_map(Node::descendants)
            .filter(|it| it.is_comparison());
        let sides = tests
            .filter_map(Node::operands)
            .flat_map(|(left, right)| [(left, right), (right, left)]);
        for (target, other) in sides.filter(|(target, _)| is_variable(*target)) {
            let name = target.text();
            let is_changed = owner.tokens().any(|it| it.text() == name && scopes.is_written(it));
            let is_stuck = owner.is_loop() && !is_changed && target.role() == "left";
            let likelihood = if is_stuck { 1.0 } else { 0.1 };
            updates.extend(["++", "--"].map(|step| (format!("{name}{step};"), likelihood)));
            updates.extend(
                (!other.is_literal()).then(|| (format!("{name} = {};", other.text()), 0.1)),
            );
        }
    }
    updates
}

/// A call that the function makes elsewhere, or one to a function that nothing calls.
fn missing_calls<'a>(proposer: &mut Proposer<'a>) {
    let scopes = proposer.scopes;
    let is_called = |name| proposer.nodes.iter().any(|node| node.callee() == Some(name));
    let unused: Vec<_> = scopes
        .signatures
        .iter()
        .filter(|it| it.node.is("function_definition") && it.name != "main" && !is_called(it.name))
        .collect();
    for function in proposer.functions.clone() {
        let is_call = |it: &Node| {
            it.is("expression_statement")
                && it.children().any(|call| scopes.called_by(call).is_some())
        };
        let statements: Vec<_> = function.descendants().filter(is_call).collect();
        let calls: BTreeMap<_, _> = statements.iter().map(|&it| (it.spelling(), it)).collect();
        for here in function.descendants().filter(|it| it.is_statement() && it.is_in_list()) {
            let is_outermost = here.parent().and_then(Node::parent) == Some(function);
            let copies = calls.values().filter(|&&call| call != here).take(MAX_COPIES);
            let copy = |call| transplant(proposer, call, here, &Renaming::new());
            let precedes_a_loop = here.is_loop() && is_outermost;
            // What a loop prints in each round may be due once before it, and take two calls.
            let pairs = statements.windows(2).filter(|pair| {
                precedes_a_loop && here.contains(pair[0]) && pair[0].parent() == pair[1].parent()
            });
            let pairs = pairs
                .filter_map(|pair| Some([copy(pair[0])?, copy(pair[1])?].join(&here.separator())));
            let copies = copies.filter_map(|&call| copy(call)).chain(pairs);
            let copies = copies.map(|call| (call, if precedes_a_loop { 0.3 } else { 0.03 }));
            let is_elsewhere = |it: &&&Signature| it.node != function;
            let first_calls = unused
                .iter()
                .filter(is_elsewhere)
                .filter_map(|it| call_of(proposer, it, here))
                .map(|call| (call, 0.4));
            for (call, likelihood) in copies.chain(first_calls).collect::<Vec<_>>() {
                proposer.add(
                    Sort::MissingStatement,
                    likelihood,
                    [Change::insert_before(here, &call)],
                );
                if here.parent().and_then(|block| block.children().last()) == Some(here) {
                    proposer.add(
                        Sort::MissingStatement,
                        likelihood,
                        [Change::insert_after(here, &call)],
                    );
                }
            }
        }
    }
}

/// A call that passes, for each parameter, the variable of its type with the likest name.
fn call_of(proposer: &Proposer, function: &Signature, place: Node) -> Option<String> {
    let scopes = proposer.scopes;
    let argument = |parameter: &Node| {
        let wanted = scopes.variables.iter().find(|it| it.declaration == *parameter)?;
        let likeness = |name: &str| {
            if name == wanted.name.text() { 2.0 } else { kinship(name, wanted.name.text()) }
        };
        let names = scopes
            .visible_at(place)
            .filter(|it| it.of_type == wanted.of_type)
            .map(|it| it.name.text());
        names.max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
    };
    let arguments: Vec<_> = function.parameters.iter().map(argument).collect::<Option<_>>()?;
    Some(format!("{}({});", function.name, arguments.join(", ")))
}
