//! Which names are visible where, and roughly what type each has.
//!
//! The table only keeps most ill-typed edits from being proposed. The compiler has the last word.

use std::cell::OnceCell;
use std::collections::HashMap;

use super::syntax::{Node, Source};

#[derive(Clone, Debug, PartialEq)]
pub struct Type {
    /// Without `std::` or qualifiers. Every integer type is `int`, and `float` is `double`.
    pub base: String,
    /// How many subscripts or `*` lead to `base`.
    pub rank: usize,
    /// Of an array of arrays, the length of the inner ones as it is written.
    pub row_length: Option<String>,
}

impl Type {
    fn scalar(base: &str) -> Self {
        Self { base: base.to_owned(), rank: 0, row_length: None }
    }

    fn named_by(specifier: Node) -> Self {
        let mut name = specifier.field("name").filter(|_| specifier.kind().ends_with("_specifier"));
        let mut name = name.get_or_insert(specifier).spelling().replace("std::", "");
        let mut rank = 0;
        while let Some(element) = name.strip_prefix("vector<").and_then(|it| it.strip_suffix('>')) {
            (name, rank) = (element.to_owned(), rank + 1);
        }
        let is_integer =
            ["unsigned", "long", "short", "size_t"].iter().any(|word| name.starts_with(word));
        let base = match &*name {
            "float" | "longdouble" => "double",
            "unsignedchar" => "char",
            _ if is_integer => "int",
            name => name,
        };
        Self { rank, ..Self::scalar(base) }
    }

    pub fn is(&self, base: &str) -> bool {
        self.rank == 0 && self.base == base
    }

    pub fn is_number(&self) -> bool {
        self.is("int") || self.is("double")
    }

    pub fn has_builtin_base(&self) -> bool {
        ["int", "double", "char", "bool"].contains(&&*self.base)
    }
}

pub struct Variable<'a> {
    pub name: Node<'a>,
    pub of_type: Type,
    /// The declaration, parameter, enumerator or `#define`.
    pub declaration: Node<'a>,
    /// The part of the declaration that is this variable's own, without its initial value.
    pub declarator: Node<'a>,
    pub value: Option<Node<'a>>,
    pub is_constant: bool,
    pub is_reference: bool,
    /// The block, loop or function that it lives in. `None` for a global or a field.
    pub block: Option<Node<'a>>,
    /// The class or struct that it is a field of.
    pub class: Option<&'a str>,
}

impl Variable<'_> {
    pub fn is_parameter(&self) -> bool {
        self.declaration.kind().ends_with("parameter_declaration")
    }

    /// A local number, character or array of them that starts with whatever its memory held.
    pub fn is_uninitialised(&self) -> bool {
        self.block.is_some()
            && self.declaration.is("declaration")
            && self.value.is_none()
            && self.of_type.has_builtin_base()
            && !self.declaration.mentions("static")
            && !self.declaration.mentions("extern")
            && !self.declaration.mentions("vector")
            && !self.declarator.mentions("*")
            && !self.declarator.mentions("(")
    }

    fn is_visible_at(&self, place: Node) -> bool {
        let is_earlier = self.name.source.index == place.source.index
            && self.value.unwrap_or(self.declarator).end() <= place.start();
        match (self.block, self.class) {
            (Some(block), _) => is_earlier && block.contains(place),
            (None, Some(class)) => place.function().and_then(class_of) == Some(class),
            (None, None) => {
                is_earlier
                    || self.name.source.is_header() && self.name.source.index != place.source.index
            }
        }
    }
}

/// A function's definition or prototype.
pub struct Signature<'a> {
    pub name: &'a str,
    pub node: Node<'a>,
    pub returns: Option<Type>,
    pub parameters: Vec<Node<'a>>,
}

impl Signature<'_> {
    pub fn parameter_types(&self) -> Vec<Option<Type>> {
        self.parameters.iter().map(|&it| declared_type(it, it.field("declarator"))).collect()
    }
}

pub struct Scopes<'a> {
    pub variables: Vec<Variable<'a>>,
    pub signatures: Vec<Signature<'a>>,
    by_name: HashMap<&'a str, Vec<usize>>,
    unused: OnceCell<Vec<usize>>,
}

impl<'a> Scopes<'a> {
    pub fn of(sources: &'a [Source]) -> Self {
        let nodes = || sources.iter().flat_map(Source::nodes);
        let variables: Vec<_> = nodes().flat_map(variables_of).collect();
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for (index, variable) in variables.iter().enumerate() {
            by_name.entry(variable.name.text()).or_default().push(index);
        }
        let signatures = nodes().filter_map(signature_of).collect();
        Self { variables, signatures, by_name, unused: OnceCell::new() }
    }

    pub fn named(&self, name: &str) -> impl Iterator<Item = &Variable<'a>> {
        self.by_name.get(name).into_iter().flatten().map(|&index| &self.variables[index])
    }

    /// The innermost variable of this name.
    pub fn find(&self, name: &str, place: Node) -> Option<&Variable<'a>> {
        let visible = self.named(name).filter(|variable| variable.is_visible_at(place));
        visible.max_by_key(|variable| variable.block.map(|block| block.index))
    }

    /// The variable that an identifier stands for.
    pub fn resolve(&self, name: Node) -> Option<&Variable<'a>> {
        match name.kind() {
            "identifier" => self.find(name.text(), name),
            "field_identifier" => self.named(name.text()).find(|field| field.class.is_some()),
            _ => None,
        }
    }

    pub fn visible_at(&self, place: Node) -> impl Iterator<Item = &Variable<'a>> {
        self.variables.iter().filter(move |variable| {
            variable.is_visible_at(place)
                && self.find(variable.name.text(), place).is_some_and(|it| it.name == variable.name)
        })
    }

    /// The locals and parameters that are declared and then never named.
    pub fn unused_at(&self, place: Node) -> impl Iterator<Item = &Variable<'a>> {
        let is_unused = |&index: &usize| {
            let Variable { name, block, .. } = self.variables[index];
            block.is_some_and(|it| !it.tokens().any(|it| it != name && it.text() == name.text()))
        };
        let unused =
            self.unused.get_or_init(|| (0..self.variables.len()).filter(is_unused).collect());
        unused.iter().map(|&index| &self.variables[index]).filter(move |it| it.is_visible_at(place))
    }

    pub fn called_by(&self, call: Node) -> Option<&Signature<'a>> {
        let (name, count) = (call.callee()?, call.arguments().len());
        self.signatures.iter().find(|it| it.name == name && it.parameters.len() == count)
    }

    /// The parameter of the student's own function that `argument` is passed to.
    pub fn parameter_for(&self, argument: Node) -> Option<Node<'a>> {
        let call = argument.parent().filter(|list| list.is("argument_list"))?.parent()?;
        let position = call.arguments().iter().position(|&other| other == argument)?;
        self.called_by(call)?.parameters.get(position).copied()
    }

    /// Whether the expression is assigned to, read into or passed by reference.
    pub fn is_written(&self, node: Node) -> bool {
        let Some(parent) = node.parent() else { return false };
        match parent.kind() {
            "assignment_expression" => node.role() == "left",
            "update_expression" => true,
            "pointer_expression" => parent.operator() == "&",
            "binary_expression" => parent.operator() == ">>" && node.role() == "right",
            "argument_list" => {
                matches!(parent.parent().and_then(Node::callee), Some("swap" | "getline" | "get"))
                    || self
                        .parameter_for(node)
                        .is_some_and(|it| it.mentions("&") && !it.mentions("const"))
            }
            _ => false,
        }
    }

    pub fn type_of(&self, node: Node) -> Option<Type> {
        let of_field = |name| self.type_of(node.field(name)?);
        match node.kind() {
            "identifier" | "field_identifier" => Some(self.resolve(node)?.of_type.clone()),
            "field_expression" => of_field("field"),
            "number_literal" => Some(Type::scalar(number_type(node.text()))),
            "char_literal" => Some(Type::scalar("char")),
            "string_literal" => Some(Type { rank: 1, ..Type::scalar("char") }),
            "true" | "false" => Some(Type::scalar("bool")),
            "parenthesized_expression" => self.type_of(node.children().next()?),
            "assignment_expression" => of_field("left"),
            "conditional_expression" => of_field("consequence"),
            "cast_expression" => Some(Type::named_by(node.field("type")?.field("type")?)),
            "unary_expression" if node.operator() == "!" => Some(Type::scalar("bool")),
            "unary_expression" | "update_expression" => of_field("argument"),
            "pointer_expression" if node.operator() == "&" => {
                of_field("argument").map(|inner| Type { rank: inner.rank + 1, ..inner })
            }
            "subscript_expression" | "pointer_expression" => match of_field("argument")? {
                whole if whole.is("string") => Some(Type::scalar("char")),
                whole => Some(Type { rank: whole.rank.checked_sub(1)?, row_length: None, ..whole }),
            },
            "binary_expression" if node.is_logical() || node.is_comparison() => {
                Some(Type::scalar("bool"))
            }
            "binary_expression" => match (of_field("left")?, of_field("right")?) {
                (left, right) if left.is("double") || right.is("double") => {
                    left.has_builtin_base().then(|| Type::scalar("double"))
                }
                (left, right) if left.rank + right.rank == 0 && left.has_builtin_base() => {
                    Some(if right.is("string") { right } else { Type::scalar("int") })
                }
                (left, _) => Some(left),
            },
            "call_expression" => match (self.called_by(node), node.callee()?) {
                (Some(signature), _) => signature.returns.clone(),
                (_, "abs" | "min" | "max") => self.type_of(*node.arguments().first()?),
                (_, "sqrt" | "pow" | "fabs" | "floor" | "ceil" | "round" | "hypot" | "stod") => {
                    Some(Type::scalar("double"))
                }
                (
                    _,
                    "size" | "length" | "strlen" | "rand" | "stoi" | "atoi" | "find" | "strcmp",
                ) => Some(Type::scalar("int")),
                _ => None,
            },
            _ => None,
        }
    }

    pub fn has_type(&self, node: Node, base: &str) -> bool {
        self.type_of(node).is_some_and(|found| found.is(base))
    }

    pub fn is_number(&self, node: Node) -> bool {
        self.type_of(node).is_some_and(|found| found.is_number())
    }
}

fn number_type(literal: &str) -> &'static str {
    if literal.contains(['.', 'e']) && !literal.starts_with("0x") { "double" } else { "int" }
}

/// A declarator, then each one inside it, down to the name.
fn nested(declarator: Node) -> impl Iterator<Item = Node> {
    std::iter::successors(Some(declarator), |outer| match outer.kind() {
        "reference_declarator" | "parenthesized_declarator" => outer.children().next(),
        _ => outer.field("declarator"),
    })
}

pub fn declared_type(declaration: Node, declarator: Option<Node>) -> Option<Type> {
    let base = Type::named_by(declaration.field("type")?);
    let adds_rank = |part: &Node| {
        part.kind().ends_with("array_declarator") || part.kind().ends_with("pointer_declarator")
    };
    let rank = declarator.into_iter().flat_map(nested).filter(adds_rank).count();
    let last_size = declarator.into_iter().flat_map(nested).find_map(|part| part.field("size"));
    let row_length = last_size.filter(|_| rank > 1).map(Node::spelling);
    Some(Type { rank: base.rank + rank, row_length, ..base })
}

pub fn function_name<'a>(function: Node<'a>) -> Option<&'a str> {
    Some(nested(function.field("declarator")?).last()?.text())
}

fn class_of<'a>(member: Node<'a>) -> Option<&'a str> {
    let inside = member.ancestors().find(|node| node.is("field_declaration_list"));
    match inside.and_then(Node::parent) {
        Some(class) => Some(class.field("name").map_or("", Node::text)),
        None => function_name(member)?.split_once("::").map(|(class, _)| class.trim()),
    }
}

fn signature_of(node: Node) -> Option<Signature> {
    let is_outside = node.parent()?.function().is_none();
    if !matches!(node.kind(), "function_definition" | "declaration" | "field_declaration")
        || !is_outside
    {
        return None;
    }
    let declarator = node.field("declarator")?;
    let function = nested(declarator).find(|part| part.is("function_declarator"))?;
    let parameters = function.field("parameters")?.children().filter(|it| it.text() != "void");
    Some(Signature {
        name: function.field("declarator")?.tokens().last()?.text(),
        node,
        returns: declared_type(node, Some(declarator)),
        parameters: parameters.collect(),
    })
}

fn variables_of(declaration: Node) -> Vec<Variable> {
    match declaration.kind() {
        "enumerator" | "preproc_def" => named_constant(declaration).into_iter().collect(),
        "declaration"
        | "field_declaration"
        | "for_range_loop"
        | "parameter_declaration"
        | "optional_parameter_declaration" => declaration
            .children()
            .filter(|child| child.role() == "declarator")
            .filter_map(|declarator| variable(declaration, declarator))
            .collect(),
        _ => Vec::new(),
    }
}

fn named_constant(declaration: Node) -> Option<Variable> {
    let (name, value) = (declaration.field("name")?, declaration.field("value"));
    let base = match declaration.kind() {
        "enumerator" => declaration.parent()?.parent()?.field("name").map_or("int", Node::text),
        _ => number_type(
            value?.text().split_whitespace().next().filter(|it| it.parse::<f64>().is_ok())?,
        ),
    };
    Some(Variable {
        name,
        of_type: Type::scalar(base),
        declaration,
        declarator: name,
        value,
        is_constant: true,
        is_reference: false,
        block: None,
        class: None,
    })
}

fn variable<'a>(declaration: Node<'a>, whole: Node<'a>) -> Option<Variable<'a>> {
    let declarator = if whole.is("init_declarator") { whole.field("declarator")? } else { whole };
    let function = declaration.function();
    let block = match declaration.kind() {
        "parameter_declaration" | "optional_parameter_declaration" => {
            Some(function.filter(|it| {
                it.field("declarator").is_some_and(|head| head.contains(declaration))
            })?)
        }
        _ => declaration.ancestors().find(|node| node.is_statement()),
    };
    // Inside a function, `ifstream in(name);` reads as a prototype but is a variable.
    if function.is_none() && nested(declarator).any(|part| part.is("function_declarator")) {
        return None;
    }
    Some(Variable {
        name: nested(declarator).last().filter(|name| name.kind().ends_with("identifier"))?,
        of_type: declared_type(declaration, Some(declarator))?,
        declaration,
        declarator,
        value: whole.field("value"),
        is_constant: declaration.has_word("const") || declaration.has_word("constexpr"),
        is_reference: nested(declarator).any(|part| part.is("reference_declarator")),
        block,
        class: declaration.is("field_declaration").then(|| class_of(declaration)).flatten(),
    })
}
