//! One pass over a syntax tree, which notes what the program declares and uses.

use tree_sitter::Node;

use super::calls::Overload;
use super::declarations::{CONTAINERS, Declarations, Declared, unqualified};
use super::names::{Names, Value};
use super::preprocess::Expanded;
use super::tree::Parsed;
use super::{Call, CallForm, Class, Code, Comment, Enum, Feature, Function, Scope, Type, Variable};
use crate::cpp::{self, Language, children};

const SMART_POINTERS: [&str; 6] =
    ["unique_ptr", "shared_ptr", "weak_ptr", "auto_ptr", "make_unique", "make_shared"];

pub fn read(parsed: &Parsed, code: &mut Code) {
    let mut reader =
        Reader { parsed, code, names: Names::default(), body_end: 0, definitions: Vec::new() };
    cpp::walk(parsed.root(), |node, field, ancestors| reader.visit(node, field, ancestors));
}

struct Reader<'r> {
    parsed: &'r Parsed<'r>,
    code: &'r mut Code,
    names: Names,
    /// Where the latest function body ends in the parsed text.
    body_end: usize,
    /// The definitions that are open, the innermost last, and where each ends.
    definitions: Vec<(Overload, usize)>,
}

impl Reader<'_> {
    fn declarations(&self) -> Declarations<'_> {
        Declarations { parsed: self.parsed, names: &self.names }
    }

    /// Gives whether to go inside the node.
    fn visit(&mut self, node: Node, field: &str, ancestors: &[Node]) -> bool {
        self.names.move_to(ancestors.len());
        self.definitions.pop_if(|(_, end)| *end <= node.start_byte());
        let Some(&parent) = ancestors.last() else { return true };
        if field == "declarator" && !self.declarator(node, ancestors) {
            return false;
        }
        let child = |field| node.child_by_field_name(field);
        match node.kind() {
            "compound_statement" => {
                self.body_end = self.body_end.max(node.end_byte());
                self.names.open_block(ancestors.len());
            }
            "function_definition" | "for_statement" | "for_range_loop" | "catch_clause" => {
                self.names.open_block(ancestors.len());
            }
            "lambda_expression" => {
                self.note(Feature::Lambda, "", node);
                self.names.open_block(ancestors.len());
            }
            "class_specifier" | "struct_specifier" if child("body").is_some() => {
                self.class(node, parent);
                self.name_type(child("name"), false);
            }
            "enum_specifier" => self.enumeration(node),
            "alias_declaration" => {
                if let (Some(name), Some(meaning)) = (child("name"), child("type")) {
                    let meaning = self.declarations().type_of(meaning);
                    self.names.types.insert(self.parsed.word(name).to_owned(), meaning);
                }
            }
            "new_expression" => self.note(Feature::Pointer, "new", node),
            "goto_statement" => self.note(Feature::Goto, "goto", node),
            "call_expression" => self.call(node),
            "using_declaration" => return false,
            "identifier" | "type_identifier" if introduces_a_type(field, parent) => {}
            "identifier" | "type_identifier" | "namespace_identifier" => self.mention(node, field),
            _ => {}
        }
        true
    }

    fn note(&mut self, feature: Feature, name: &str, node: Node) {
        self.code.uses.push((feature, name.to_owned(), self.parsed.place(node)));
    }

    fn class(&mut self, node: Node, parent: Node) {
        let declarator = parent.child_by_field_name("declarator");
        let alias = declarator.filter(|_| parent.kind() == "type_definition");
        let names = node.child_by_field_name("name").into_iter().chain(alias);
        self.code.classes.push(Class {
            keyword: self.parsed.word(node).to_owned(),
            at: self.parsed.place(node),
            names: names.map(|name| self.parsed.word(name).to_owned()).collect(),
            has_variable: declarator.is_some() && alias.is_none(),
        });
    }

    fn name_type(&mut self, name: Option<Node>, is_enum: bool) {
        if let Some(name) = name.map(|name| self.parsed.word(name).to_owned()) {
            self.names.types.insert(name.clone(), Type { name, is_enum, ..Type::default() });
        }
    }

    /// Gives whether the parser read the declarator rightly, so that its parts can be believed.
    fn declarator(&mut self, node: Node, ancestors: &[Node]) -> bool {
        let Some(&declaration) = ancestors.last() else { return true };
        let outer = ancestors.iter().rev().nth(1);
        let scope = match declaration.kind() {
            "parameter_declaration" | "optional_parameter_declaration" => Scope::Parameter,
            "field_declaration" => Scope::Member,
            // Old C declares parameters between a function's head and its body.
            "declaration" if outer.is_some_and(|outer| outer.kind() == "function_definition") => {
                Scope::Parameter
            }
            "declaration" | "function_definition" | "type_definition" | "for_range_loop" => {
                if node.start_byte() < self.body_end { Scope::Local } else { Scope::Global }
            }
            _ => return true,
        };
        let declarations = self.declarations();
        if declarations.starts_with_value(declaration) {
            return false;
        }
        let mut declared = declarations.read(declaration, Some(node));
        let has_body = declaration.kind() == "function_definition";
        let is_argument = |parameter: &Node| declarations.starts_with_value(*parameter);
        let misread = !has_body
            && declared.of_type.name != "void"
            && declared.parameters.iter().flatten().any(is_argument);
        let only_announces = declarations.has_specifier(declaration, &["extern"]);
        // Inside a function, `int n(EOF * 2);` is far likelier than a prototype.
        let is_doubtful =
            misread || scope == Scope::Local && !has_body && declared.parameters.is_some();
        if misread {
            declared.parameters = None;
            declared.value = node.child_by_field_name("parameters");
        }

        if declaration.kind() == "type_definition" {
            let name = declared.name.map_or("", |name| self.parsed.word(name));
            self.names.types.insert(name.to_owned(), declared.of_type);
        } else if declared.parameters.is_some() {
            let template = outer.filter(|outer| outer.kind() == "template_declaration");
            self.function(declared, declaration, *template.unwrap_or(&declaration));
        } else if !only_announces || declared.value.is_some() {
            self.variable(declared, scope, node);
        }
        if !has_body {
            // The names of a prototype's parameters end with it.
            self.names.open_block(ancestors.len());
        }
        !is_doubtful
    }

    fn variable(&mut self, declared: Declared, scope: Scope, declarator: Node) {
        let is_qualified = declared.name.is_some_and(|name| name.kind() == "qualified_identifier");
        let name = declared.name.map_or("", |name| self.parsed.word(unqualified(name)));
        let value = declared.value.filter(|_| declared.of_type.depth() == 0);
        let value = value.and_then(|value| self.names.evaluate(self.parsed.tokens_of(value)));
        let at = self.parsed.place(declarator);
        if !at.garbled {
            self.names.declare(name, Value { number: value, is_const: declared.of_type.is_const });
        }
        self.code.variables.push(Variable {
            name: name.to_owned(),
            at,
            of_type: declared.of_type,
            scope: if is_qualified { Scope::Member } else { scope },
            in_main: self.definitions.first().is_some_and(|(function, _)| function.0 == "main"),
            value,
        });
    }

    /// `whole` is the declaration with any `template` line before it.
    fn function(&mut self, declared: Declared, declaration: Node, whole: Node) {
        let Some(name_node) = declared.name else { return };
        let parts = self.parsed.tokens_of(unqualified(name_node)).iter().take(4);
        let name: String = parts.map(|token| &*token.text).collect();
        let body = declaration.child_by_field_name("body");
        let parameters = declared.parameters.into_iter().flatten();
        let parameters: Vec<_> = parameters
            .map(|parameter| self.declarations().type_of(parameter))
            .filter(|of_type| of_type.name != "void" || !of_type.layers.is_empty())
            .collect();
        self.definitions
            .extend(body.map(|body| ((name.clone(), parameters.len()), body.end_byte())));
        self.code.functions.push(Function {
            name,
            at: self.parsed.place(name_node),
            returns: declared.of_type,
            parameters,
            has_body: body.is_some(),
            comment: self.comment_of(whole, body),
        });
    }

    fn comment_of(&self, function: Node, body: Option<Node>) -> Comment {
        let tokens = self.parsed.tokens_of(function);
        let body = body.map_or(&[][..], |body| self.parsed.tokens_of(body));
        let head = &tokens[..tokens.len().saturating_sub(body.len())];
        let comments = head.first().and_then(|first| self.code.comments.get(first.file));
        comments.map_or(Comment::Absent, |comments| comments.of_function(head, body))
    }

    fn enumeration(&mut self, node: Node) {
        let name = node.child_by_field_name("name");
        self.name_type(name, true);
        let Some(body) = node.child_by_field_name("body") else { return };
        let mut names: Vec<_> =
            name.iter().map(|name| self.parsed.word(*name).to_owned()).collect();
        let mut number = Some(0);
        for enumerator in children(body) {
            if let Some(value) = enumerator.child_by_field_name("value") {
                number = self.names.evaluate(self.parsed.tokens_of(value));
            }
            let name = self.parsed.word(enumerator);
            self.names.declare(name, Value { number, is_const: true });
            names.push(name.to_owned());
            number = number.and_then(|number| number.checked_add(1));
        }
        self.code.enums.push(Enum { at: self.parsed.place(node), names });
    }

    fn call(&mut self, node: Node) {
        let Some(callee) = node.child_by_field_name("function") else { return };
        let (plain, arguments) = (unqualified(callee), node.child_by_field_name("arguments"));
        let name = self.parsed.word(plain);
        // The parser takes the declaration `int (*row)[40];` for a cast.
        let is_type = plain.kind() == "primitive_type"
            || name == "string"
            || self.names.types.contains_key(name);
        if let [_, star, _, _, bracket, ..] = &self.parsed.tokens[self.parsed.span(plain).end..]
            && is_type
            && star.is("*")
            && bracket.is("[")
        {
            self.note(Feature::Pointer, "*", node);
        }
        let arguments = arguments.map_or(0, |list| list.named_child_count());
        if let Some(member) = callee.child_by_field_name("field") {
            let form = match &self.parsed.tokens[..self.parsed.span(member).start] {
                [.., object, _] if object.is("this") => CallForm::Plain,
                [.., arrow] if arrow.is("->") => CallForm::ThroughPointer,
                _ => CallForm::Member,
            };
            self.note_call(member, form, arguments);
        } else if matches!(plain.kind(), "identifier" | "template_function")
            && (plain != callee || !self.names.is_value(name))
        {
            let form = if self.is_from_std(plain) { CallForm::Library } else { CallForm::Plain };
            self.note_call(plain, form, arguments);
        }
    }

    fn note_call(&mut self, name: Node, form: CallForm, arguments: usize) {
        self.code.calls.push(Call {
            name: self.parsed.word(name).to_owned(),
            at: self.parsed.place(name),
            form,
            arguments,
            caller: self.definitions.last().map(|(function, _)| function.clone()),
        });
    }

    fn is_from_std(&self, name: Node) -> bool {
        let before = &self.parsed.tokens[..self.parsed.span(name).start];
        matches!(before, [.., scope, colons] if scope.is("std") && colons.is("::"))
    }

    fn mention(&mut self, node: Node, field: &str) {
        let name = self.parsed.word(node);
        if !self.code.mentions.contains(name) && self.code.is_own(self.parsed.place(node)) {
            self.code.mentions.insert(name.to_owned());
        }
        let (before, after) = self.parsed.tokens.split_at(self.parsed.span(node).start);
        let is_one_of = |token: Option<&Expanded>, marks: &str| {
            token.is_some_and(|token| marks.split(' ').any(|mark| token.is(mark)))
        };
        if node.kind() == "identifier"
            && field != "declarator"
            && !self.names.is_value(name)
            && is_one_of(before.last(), "( , = & :: {")
            && is_one_of(after.get(1), ") , ; }")
        {
            self.note_call(node, CallForm::Address, 0);
        }
        let feature = match name {
            _ if self.code.language == Language::C => return,
            _ if CONTAINERS.contains(&name) => Feature::Container,
            _ if SMART_POINTERS.contains(&name) => Feature::Pointer,
            _ => return,
        };
        let is_own = self.names.is_value(name)
            || self.names.types.contains_key(name)
            || self.code.functions.iter().rev().take(256).any(|function| function.name == name);
        let reads_as_type = after
            .get(1)
            .is_some_and(|next| next.is("<") || next.is_name() && node.kind() == "type_identifier");
        if self.is_from_std(node) || reads_as_type && !is_own {
            self.note(feature, name, node);
        }
    }
}

fn introduces_a_type(field: &str, parent: Node) -> bool {
    match parent.kind() {
        "enumerator" => field == "name",
        "enum_specifier" | "class_specifier" | "struct_specifier" => {
            field == "name" && parent.child_by_field_name("body").is_some()
        }
        kind => kind == "type_definition" && field == "declarator",
    }
}
