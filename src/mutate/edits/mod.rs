//! Proposes edits. Each file here but `copying` undoes one family of slips.
//!
//! The likelihoods are estimates. They decide only the order in which edits are tried, and so
//! which of two edits that both mend a program is reported.

mod calls;
mod conditions;
mod control;
mod copying;
mod declarations;
mod formulas;
mod io;
mod omissions;
mod operands;
mod operators;
mod placement;
mod repeats;
mod text;
mod twins;

use std::collections::HashSet;

use super::edit::{Change, Edit};
use super::scope::Scopes;
use super::sort::Sort;
use super::syntax::{Node, Source};

/// Bounds the memory and time that a huge program can take.
const MAX_EDITS: usize = 60_000;

/// The likeliest first. `outputs` are expected outputs whose wording a literal may be given.
pub fn propose(sources: &[Source], outputs: &[&[u8]]) -> Vec<Edit> {
    let scopes = Scopes::of(sources);
    let functions: Vec<_> = sources
        .iter()
        .flat_map(Source::functions)
        .filter(|&function| !is_stub(function, &scopes))
        .collect();
    let bodies = functions.iter().filter_map(|function| function.field("body"));
    let globals = scopes.variables.iter().filter(|variable| variable.block.is_none());
    let code = bodies.chain(globals.filter_map(|variable| variable.value));
    let nodes = code.flat_map(Node::descendants).collect();
    let mut proposer = Proposer { sources, scopes: &scopes, functions, nodes, edits: Vec::new() };
    for node in proposer.nodes.clone() {
        operators::propose(&mut proposer, node);
        operands::propose(&mut proposer, node);
        formulas::propose(&mut proposer, node);
        control::propose(&mut proposer, node);
        omissions::propose(&mut proposer, node);
        placement::propose(&mut proposer, node);
        io::propose(&mut proposer, node);
    }
    declarations::propose(&mut proposer);
    text::propose(&mut proposer, outputs);
    conditions::propose(&mut proposer, outputs);
    repeats::propose(&mut proposer);
    twins::propose(&mut proposer);
    calls::propose(&mut proposer);

    let mut edits = proposer.edits;
    edits.sort_by(|a, b| b.likelihood.total_cmp(&a.likelihood));
    let mut seen = HashSet::new();
    edits.retain(|edit| {
        let effect =
            |change: &Change| (change.anchor.file, change.range.clone(), change.text.clone());
        seen.insert(edit.changes.iter().map(effect).collect::<Vec<_>>())
    });
    edits
}

/// A function that uses no variable and calls none of the student's own has no slip to find.
fn is_stub(function: Node, scopes: &Scopes) -> bool {
    let mut body = function.field("body").into_iter().flat_map(Node::descendants);
    let is_work = |node: Node| {
        scopes.resolve(node).is_some()
            || scopes.called_by(node).is_some()
            || node.callee() == Some("rand")
    };
    // One that only prints may be a banner with a spelling mistake.
    let is_banner = |node: Node| node.is("string_literal");
    !body.any(|node| is_work(node) || is_banner(node) && scopes.signatures.len() > 1)
}

struct Proposer<'a> {
    sources: &'a [Source],
    scopes: &'a Scopes<'a>,
    functions: Vec<Node<'a>>,
    /// All that may be edited: the functions' bodies, and the initial values of globals.
    nodes: Vec<Node<'a>>,
    edits: Vec<Edit>,
}

impl Proposer<'_> {
    /// The slip is taken to be at the first change.
    fn add(&mut self, sort: Sort, likelihood: f64, changes: impl IntoIterator<Item = Change>) {
        let changes: Vec<_> = changes.into_iter().collect();
        let Some(first) = changes.first() else { return };
        let places = vec![(first.anchor, first.range.start)];
        self.push(Edit { sort, likelihood, changes, places });
    }

    fn add_at(
        &mut self,
        place: Node,
        sort: Sort,
        likelihood: f64,
        changes: impl IntoIterator<Item = Change>,
    ) {
        let places = vec![(place.id(), place.start())];
        self.push(Edit { sort, likelihood, changes: changes.into_iter().collect(), places });
    }

    fn replace(&mut self, sort: Sort, likelihood: f64, node: Node, text: impl Into<String>) {
        let change = Change::replace(node, text);
        if change.text != node.text() {
            self.add(sort, likelihood, [change]);
        }
    }

    fn push(&mut self, edit: Edit) {
        if self.edits.len() < MAX_EDITS && !self.repeats_a_label(&edit) {
            self.edits.push(edit);
        }
    }

    /// Two equal `case` labels do not compile, which would cost their batch a second build.
    fn repeats_a_label(&self, edit: &Edit) -> bool {
        let [change] = &edit.changes[..] else { return false };
        let label = self.sources[change.anchor.file].node(change.anchor.index);
        let switch = label.parent().filter(|it| it.is("case_statement")).and_then(Node::parent);
        let mut labels = switch.into_iter().flat_map(Node::children);
        labels.any(|case| case.field("value").is_some_and(|it| it.text() == change.text))
    }
}

/// How much two names look like a pair, such as `hp1` and `hp2` or `newRow` and `newCol`: 0 to 1.
fn kinship(a: &str, b: &str) -> f64 {
    const PAIRS: [(&str, &str); 10] = [
        ("row", "col"),
        ("row", "column"),
        ("min", "max"),
        ("left", "right"),
        ("up", "down"),
        ("width", "height"),
        ("first", "second"),
        ("one", "two"),
        ("red", "blue"),
        ("old", "new"),
    ];
    let (a, b) = (a.to_lowercase(), b.to_lowercase());
    let is_pair = |(x, y): &(&str, &str)| a.replace(x, y) == b || b.replace(x, y) == a;
    if a.len() == b.len() && strsim::hamming(&a, &b) == Ok(1) {
        return if a.len() == 1 { 0.8 } else { 1.0 };
    }
    if PAIRS.iter().any(is_pair) { 1.0 } else { 0.7 * strsim::normalized_levenshtein(&a, &b) }
}

/// The expression as an operand of any operator.
fn parenthesised(node: Node) -> String {
    match node.kind() {
        "binary_expression" | "conditional_expression" | "assignment_expression" => {
            format!("({})", node.text())
        }
        _ => node.text().to_owned(),
    }
}
