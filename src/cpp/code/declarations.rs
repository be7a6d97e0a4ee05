//! Takes one declaration apart into its name and its type.

use tree_sitter::Node;

use super::Type;
use super::names::Names;
use super::tree::Parsed;
use super::types::Layer;
use crate::cpp::children;
use crate::text;

pub const CONTAINERS: [&str; 16] = [
    "vector",
    "array",
    "deque",
    "list",
    "forward_list",
    "stack",
    "queue",
    "priority_queue",
    "set",
    "multiset",
    "map",
    "multimap",
    "unordered_set",
    "unordered_multiset",
    "unordered_map",
    "unordered_multimap",
];

const TAGS: [&str; 4] = ["struct", "class", "union", "enum"];

/// More than any real type has. It keeps a chain of typedefs from growing without end.
const MAX_LAYERS: usize = 16;
/// How many of a declaration's first children may be words such as `static` and `const`.
const MAX_SPECIFIERS: u32 = 8;

pub struct Declared<'t> {
    pub name: Option<Node<'t>>,
    /// For a function, what it returns.
    pub of_type: Type,
    /// `Some` for a function.
    pub parameters: Option<Vec<Node<'t>>>,
    pub value: Option<Node<'t>>,
}

pub struct Declarations<'r> {
    pub parsed: &'r Parsed<'r>,
    pub names: &'r Names,
}

impl Declarations<'_> {
    /// `declarator` is one of those of `declaration`, such as `*b[3]` in `int a, *b[3];`.
    pub fn read<'t>(&self, declaration: Node<'t>, declarator: Option<Node<'t>>) -> Declared<'t> {
        let mut of_type = self.base_type(declaration);
        let (mut name, mut parameters, mut value) = (None, None, None);
        let mut next = declarator;
        while let Some(node) = next {
            next = node.child_by_field_name("declarator");
            let layer = match node.kind().trim_start_matches("abstract_") {
                "init_declarator" => {
                    value = node.child_by_field_name("value");
                    continue;
                }
                "parenthesized_declarator" | "attributed_declarator" => {
                    next = node.named_child(0);
                    continue;
                }
                "reference_declarator" => {
                    next = node.named_child(0);
                    Layer::Reference
                }
                "pointer_declarator" => {
                    of_type.is_const |= self.has_specifier(node, &["const"]);
                    Layer::Pointer
                }
                "array_declarator" => {
                    let size = node.child_by_field_name("size");
                    Layer::Array(self.names.size(size.map_or(&[], |n| self.parsed.tokens_of(n))))
                }
                "function_declarator" => {
                    parameters = node.child_by_field_name("parameters").map(children);
                    Layer::Function
                }
                _ => {
                    name = Some(node);
                    break;
                }
            };
            of_type.layers.insert(0, layer);
            of_type.layers.truncate(MAX_LAYERS);
        }
        if of_type.layers.first() == Some(&Layer::Function) {
            of_type.layers.remove(0);
        } else {
            parameters = None;
        }
        let is_address = |value| self.parsed.word(value) == "&";
        if of_type.name == "auto" && value.is_some_and(is_address) {
            of_type.layers.push(Layer::Pointer);
        }
        Declared { name, of_type, parameters, value }
    }

    /// For a parameter, or for the right side of a `using`.
    pub fn type_of(&self, node: Node) -> Type {
        self.read(node, node.child_by_field_name("declarator")).of_type
    }

    /// Whether what the parser took for a type is a value, as in `a * b;`. That also tells the
    /// variable `ifstream in(name);` from a prototype.
    pub fn starts_with_value(&self, declaration: Node) -> bool {
        let Some(node) = declaration.child_by_field_name("type").map(unqualified) else {
            return false;
        };
        let name = self.parsed.word(node);
        let is_system_constant = name.starts_with("M_")
            || name.ends_with("_MAX")
            || name.ends_with("_MIN")
            || name == "npos";
        self.names.is_value(name) || is_system_constant
    }

    pub fn has_specifier(&self, node: Node, words: &[&str]) -> bool {
        (0..MAX_SPECIFIERS).map_while(|index| node.child(index)).any(|child| {
            matches!(child.kind(), "type_qualifier" | "storage_class_specifier")
                && words.contains(&self.parsed.word(child))
        })
    }

    fn base_type(&self, declaration: Node) -> Type {
        let named = |name: &str| Type { name: name.to_owned(), ..Type::default() };
        let mut base = match declaration.child_by_field_name("type").map(unqualified) {
            None => Type::default(),
            Some(node)
                if node.kind().ends_with("_specifier")
                    && TAGS.contains(&self.parsed.word(node)) =>
            {
                let name = self.parsed.word(node.child_by_field_name("name").unwrap_or(node));
                Type { is_enum: node.kind() == "enum_specifier", ..named(name) }
            }
            Some(node) if node.kind() == "sized_type_specifier" => {
                let inner = node.child_by_field_name("type");
                // `unsigned const n` keeps its `const` inside the type.
                let is_const = self.has_specifier(node, &["const"]);
                let words = self.parsed.tokens_of(node).iter().map(|token| &*token.text);
                let mut sizes: Vec<_> =
                    words.filter(|w| ["long", "short", "unsigned"].contains(w)).collect();
                sizes.sort_unstable();
                Type {
                    is_const,
                    detail: sizes.join(" "),
                    ..named(inner.map_or("int", |inner| self.parsed.word(inner)))
                }
            }
            Some(node) => {
                let name =
                    Some(self.parsed.word(node)).filter(|name| *name != "_Bool").unwrap_or("bool");
                let mut base = self.names.types.get(name).cloned().unwrap_or_else(|| named(name));
                base.alias = (base.name != name).then(|| (name.to_owned(), base.layers.len()));
                if node.kind() == "template_type" {
                    base.detail = self.template_arguments(node);
                }
                if node.kind() == "template_type" && CONTAINERS.contains(&name) {
                    let mut arguments = self.parsed.tokens_of(node).iter().skip(1).take(8);
                    base.is_nested = arguments.any(|token| self.is_container(&token.text));
                }
                base
            }
        };
        base.is_const |= self.has_specifier(declaration, &["const", "constexpr"]);
        base
    }

    /// Without `std::`, and with each plain alias as what it stands for.
    fn template_arguments(&self, template: Node) -> String {
        let tokens = self.parsed.tokens_of(template).iter().skip(1).take(4 * MAX_LAYERS);
        let words = tokens.map(|token| &*token.text).filter(|word| !["std", "::"].contains(word));
        let meaning = |word: &str| match self.names.types.get(word) {
            Some(of)
                if of.is_enum
                    || !of.layers.is_empty()
                    || TAGS.contains(&&*of.name)
                    || self.names.types.contains_key(&of.name) =>
            {
                word.to_owned()
            }
            Some(of) => text::clip(&format!("{}{}", of.name, of.detail), 200),
            None => word.to_owned(),
        };
        words.map(meaning).collect()
    }

    fn is_container(&self, name: &str) -> bool {
        CONTAINERS.contains(&self.names.types.get(name).map_or(name, |alias| &alias.name))
    }
}

/// `c` of `a::b::c`.
pub fn unqualified(mut node: Node) -> Node {
    while node.kind() == "qualified_identifier"
        && let Some(name) = node.child_by_field_name("name")
    {
        node = name;
    }
    node
}
