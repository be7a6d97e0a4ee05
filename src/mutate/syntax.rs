//! A source file's syntax tree, flattened so that parents and descendants are cheap to reach.

use std::ops::Range;

use tree_sitter::Tree;

use crate::files;

/// A function nested deeper than this is left alone, which bounds every recursion over a tree.
const MAX_DEPTH: usize = 150;

pub struct Source {
    pub path: String,
    /// The position of this file among the program's sources.
    pub index: usize,
    pub is_c: bool,
    pub bytes: Vec<u8>,
    /// `bytes` with each invalid one replaced by `?`, so that offsets agree.
    pub text: String,
    /// In source order, each node before its descendants. Comments are left out.
    entries: Vec<Entry>,
    line_starts: Vec<usize>,
}

struct Entry {
    kind: String,
    field: String,
    is_named: bool,
    has_error: bool,
    range: Range<usize>,
    parent: Option<usize>,
    depth: usize,
    /// The index after this node's last descendant.
    end: usize,
}

impl Source {
    pub fn new(path: &str, index: usize, bytes: &[u8], is_c: bool, tree: &Tree) -> Self {
        let text = bytes
            .utf8_chunks()
            .map(|chunk| chunk.valid().to_owned() + &"?".repeat(chunk.invalid().len()));
        let line_ends = memchr::memchr_iter(b'\n', bytes).map(|end| end + 1);
        Self {
            path: path.to_owned(),
            index,
            is_c,
            bytes: bytes.to_vec(),
            text: text.collect(),
            entries: flatten(tree),
            line_starts: [0].into_iter().chain(line_ends).collect(),
        }
    }

    pub fn is_header(&self) -> bool {
        files::is_header(&self.path)
    }

    pub fn node(&self, index: usize) -> Node<'_> {
        Node { source: self, index }
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        self.node(0).descendants()
    }

    /// The function definitions that were understood and may run statements.
    pub fn functions(&self) -> impl Iterator<Item = Node<'_>> {
        self.nodes().filter(|node| {
            node.is("function_definition")
                && node.field("body").is_some_and(|body| body.is("compound_statement"))
                && !node.entry().has_error
                && !node.has_word("constexpr")
                && node.parent().and_then(Node::function).is_none()
                && node.descendants().all(|inner| inner.entry().depth < MAX_DEPTH)
        })
    }

    /// Counted from 1.
    pub fn line(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    pub fn line_start(&self, offset: usize) -> usize {
        self.line_starts[self.line(offset) - 1]
    }

    pub fn line_end(&self) -> &'static str {
        if self.text.contains("\r\n") { "\r\n" } else { "\n" }
    }
}

fn flatten(tree: &Tree) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::new();
    let mut open = Vec::new();
    let mut cursor = tree.walk();
    loop {
        let node = cursor.node();
        if node.kind() != "comment" {
            entries.push(Entry {
                kind: node.kind().to_owned(),
                field: cursor.field_name().unwrap_or("").to_owned(),
                is_named: node.is_named(),
                has_error: node.has_error(),
                range: node.byte_range(),
                parent: open.last().copied(),
                depth: open.len(),
                end: entries.len() + 1,
            });
            let is_token = matches!(node.kind(), "string_literal" | "char_literal");
            if !is_token && cursor.goto_first_child() {
                open.push(entries.len() - 1);
                continue;
            }
        }
        while !cursor.goto_next_sibling() {
            let Some(parent) = open.pop() else { return entries };
            entries[parent].end = entries.len();
            cursor.goto_parent();
        }
    }
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub source: &'a Source,
    pub index: usize,
}

/// Names a node without borrowing its source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId {
    pub file: usize,
    pub index: usize,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl<'a> Node<'a> {
    fn entry(self) -> &'a Entry {
        &self.source.entries[self.index]
    }

    pub fn id(self) -> NodeId {
        NodeId { file: self.source.index, index: self.index }
    }

    pub fn kind(self) -> &'a str {
        &self.entry().kind
    }

    pub fn is(self, kind: &str) -> bool {
        self.kind() == kind
    }

    /// The field of its parent that this node fills, or "".
    pub fn role(self) -> &'a str {
        &self.entry().field
    }

    pub fn range(self) -> Range<usize> {
        self.entry().range.clone()
    }

    pub fn start(self) -> usize {
        self.entry().range.start
    }

    pub fn end(self) -> usize {
        self.entry().range.end
    }

    pub fn text(self) -> &'a str {
        self.source.text.get(self.range()).unwrap_or("")
    }

    pub fn parent(self) -> Option<Self> {
        self.entry().parent.map(|index| self.source.node(index))
    }

    pub fn parent_is(self, kind: &str) -> bool {
        self.parent().is_some_and(|parent| parent.is(kind))
    }

    /// This node, then its parent, and so on.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |node| node.parent())
    }

    /// This node and all within it, in source order.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        (self.index..self.entry().end).map(|index| self.source.node(index))
    }

    pub fn contains(self, other: Self) -> bool {
        self.source.index == other.source.index
            && (self.index..self.entry().end).contains(&other.index)
    }

    /// Punctuation and keywords too.
    fn all_children(self) -> impl Iterator<Item = Self> {
        let within = move |index| (index < self.entry().end).then(|| self.source.node(index));
        std::iter::successors(within(self.index + 1), move |child| within(child.entry().end))
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        self.all_children().filter(|child| child.entry().is_named)
    }

    pub fn field(self, name: &str) -> Option<Self> {
        self.all_children().find(|child| child.role() == name)
    }

    /// The keyword, qualifier or punctuation mark `word` among this node's children.
    pub fn word(self, word: &str) -> Option<Self> {
        self.all_children().find(|child| child.text() == word)
    }

    pub fn has_word(self, word: &str) -> bool {
        self.word(word).is_some()
    }

    pub fn tokens(self) -> impl Iterator<Item = Self> {
        self.descendants().filter(|node| node.entry().end == node.index + 1)
    }

    pub fn mentions(self, name: &str) -> bool {
        self.tokens().any(|token| token.text() == name)
    }

    /// The text without its spacing and comments, for comparing pieces of code.
    pub fn spelling(self) -> String {
        self.tokens().map(Node::text).collect()
    }

    pub fn function(self) -> Option<Self> {
        self.ancestors().find(|node| node.is("function_definition"))
    }

    /// `&&` for `and` too.
    pub fn operator(self) -> &'a str {
        match self.field("operator").map_or("", Node::text) {
            "and" => "&&",
            "or" => "||",
            "not" => "!",
            operator => operator,
        }
    }

    pub fn operands(self) -> Option<(Self, Self)> {
        self.field("left").zip(self.field("right"))
    }

    /// This node, then its left operand, and so on: the links of `out << a << b`, last first.
    pub fn leftwards(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |node| node.field("left"))
    }

    pub fn is_binary(self, operators: &[&str]) -> bool {
        self.is("binary_expression") && operators.contains(&self.operator())
    }

    pub fn is_logical(self) -> bool {
        self.is_binary(&["&&", "||"])
    }

    pub fn is_comparison(self) -> bool {
        self.is_binary(&["<", "<=", ">", ">=", "==", "!="])
    }

    pub fn is_literal(self) -> bool {
        matches!(
            self.kind(),
            "number_literal" | "string_literal" | "char_literal" | "true" | "false"
        )
    }

    pub fn is_loop(self) -> bool {
        matches!(
            self.kind(),
            "for_statement" | "for_range_loop" | "while_statement" | "do_statement"
        )
    }

    /// A declaration does not count: it cannot be put in braces without hiding its names.
    pub fn is_statement(self) -> bool {
        self.is_loop()
            || matches!(
                self.kind(),
                "expression_statement"
                    | "compound_statement"
                    | "if_statement"
                    | "switch_statement"
                    | "return_statement"
                    | "break_statement"
                    | "continue_statement"
            )
    }

    pub fn without_parentheses(self) -> Self {
        let inner = |node: &Self| {
            node.is("parenthesized_expression").then(|| node.children().next()).flatten()
        };
        std::iter::successors(Some(self), inner).last().unwrap_or(self)
    }

    /// What an `if`, a loop or a `?:` tests.
    pub fn condition(self) -> Option<Self> {
        let clause = self.field("condition")?;
        match (self.kind(), clause.kind()) {
            ("switch_statement" | "preproc_if" | "preproc_elif", _) => None,
            ("for_statement" | "conditional_expression", _) => Some(clause),
            (_, "condition_clause") => clause.field("value").filter(|it| !it.is("declaration")),
            _ => clause.children().next(),
        }
    }

    pub fn is_condition(self) -> bool {
        self.ancestors().skip(1).take(2).any(|owner| owner.condition() == Some(self))
    }

    /// Whether only the truth of this expression is used.
    pub fn is_tested(self) -> bool {
        self.is_condition()
            || self.parent().is_some_and(|parent| {
                parent.is_logical() && self.role() != "operator"
                    || parent.operator() == "!" && self.role() == "argument"
                    || parent.is("parenthesized_expression")
                        && self.entry().is_named
                        && parent.is_tested()
            })
    }

    /// The statement after an `if`'s `else`.
    pub fn alternative(self) -> Option<Self> {
        self.field("alternative").filter(|_| self.is("if_statement"))?.children().next()
    }

    /// The index in `array[index]`.
    pub fn subscript(self) -> Option<Self> {
        self.field("index").or_else(|| self.field("indices")?.children().next())
    }

    pub fn is_subscript(self) -> bool {
        self.ancestors().skip(1).take(2).any(|owner| owner.subscript() == Some(self))
    }

    /// The name that a call uses, without `std::` or an object.
    pub fn callee(self) -> Option<&'a str> {
        let function = self.field("function").filter(|_| self.is("call_expression"))?;
        function.tokens().last().map(Node::text)
    }

    pub fn arguments(self) -> Vec<Self> {
        self.field("arguments").into_iter().flat_map(Node::children).collect()
    }

    /// What a block or a `case` holds. Any other statement stands for itself.
    pub fn statements(self) -> Vec<Self> {
        match self.kind() {
            "compound_statement" | "case_statement" => {
                self.children().filter(|child| child.role() != "value").collect()
            }
            _ => vec![self],
        }
    }

    /// Whether a statement can be added beside this one without adding braces.
    pub fn is_in_list(self) -> bool {
        self.parent_is("compound_statement") || self.parent_is("case_statement")
    }

    /// A line break with this statement's indentation, or a space if it shares its line.
    pub fn separator(self) -> String {
        let before = &self.source.text[self.source.line_start(self.start())..self.start()];
        match before.trim() {
            "" => format!("{}{before}", self.source.line_end()),
            _ => " ".to_owned(),
        }
    }
}
