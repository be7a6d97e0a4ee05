//! Finds a function whose type differs from its declaration in a way that the linker cannot see:
//! in its return type, or, in C, in a parameter. The call would link and give nonsense.
//!
//! It goes by tokens, and passes any type that a `typedef`, a macro or `auto` could disguise.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::objects::Object;
use super::sources::Sources;
use crate::cpp::{self, Language, Token};
use crate::text::lists;

const BASIC_TYPES: &str = "bool char double float int long short signed unsigned void";
const LIBRARY_TYPES: &str = "map pair set size_t string vector";
/// These do not change how a value is passed.
const IGNORED: &str =
    ":: class const constexpr enum extern inline register restrict static std struct";

pub struct Misdeclared {
    name: String,
    in_return_type: bool,
}

impl Misdeclared {
    pub fn complaint(&self) -> String {
        let part = if self.in_return_type { "another return type" } else { "other parameters" };
        format!(
            "Your function `{}` has {part} than the assignment asks for. Compare its heading with the handout's.",
            self.name
        )
    }
}

/// The first function that the pack's objects call, and that the student's define otherwise.
pub fn misdeclared(sources: &Sources, objects: &[Arc<Object>]) -> Option<Misdeclared> {
    let content = |object: &Arc<Object>| -> Vec<&[u8]> {
        let reached = sources.reach(&object.source).into_iter();
        reached.filter_map(|path| Some(&sources.get(path)?.content[..])).collect()
    };
    let (packs, students): (Vec<_>, Vec<_>) =
        objects.iter().partition(|object| sources.is_packs(&object.source));
    let types = Types::of(objects.iter().flat_map(content));
    let mut defined: Vec<_> =
        students.into_iter().flat_map(content).flat_map(|source| types.headings(source)).collect();
    defined.retain(|heading| heading.has_body);

    packs.into_iter().find_map(|caller| {
        let declared: Vec<_> =
            content(caller).into_iter().flat_map(|source| types.headings(source)).collect();
        declared.iter().find_map(|wanted| {
            let namesakes = declared.iter().filter(|other| other.name == wanted.name);
            let overloads: BTreeSet<_> = namesakes.map(|other| &other.parameters).collect();
            // Unless the caller uses every overload, it may not use this one.
            if caller.symbols.calls_of(&wanted.name) < overloads.len() {
                return None;
            }
            let mut found: Vec<_> = defined.iter().filter(|own| own.name == wanted.name).collect();
            let is_c = sources.recipe.language == Language::C;
            // In C++ the linker itself tells other parameters apart.
            found.retain(|own| is_c || own.takes_the_same_as(wanted));
            let returns_it = |own: &&Heading| may_equal(&own.returns, &wanted.returns);
            let fits = found.iter().any(|own| returns_it(own) && own.takes_the_same_as(wanted));
            (!found.is_empty() && !fits).then(|| Misdeclared {
                name: wanted.name.clone(),
                in_return_type: !found.iter().any(returns_it),
            })
        })
    })
}

/// A type in one spelling, or `None` where its tokens do not tell.
type Type = Option<String>;

fn may_equal(a: &Type, b: &Type) -> bool {
    a.is_none() || b.is_none() || a == b
}

struct Heading {
    name: String,
    returns: Type,
    parameters: Vec<Type>,
    has_body: bool,
}

impl Heading {
    /// In C, empty brackets say nothing of the parameters.
    fn takes_the_same_as(&self, other: &Self) -> bool {
        let (own, others) = (&self.parameters, &other.parameters);
        own.is_empty()
            || others.is_empty()
            || own.len() == others.len() && own.iter().zip(others).all(|(a, b)| may_equal(a, b))
    }
}

/// The words that surely name a type, and mean the same in every file.
struct Types(BTreeSet<String>);

impl Types {
    fn of<'a>(sources: impl Iterator<Item = &'a [u8]>) -> Self {
        let mut known: BTreeSet<_> =
            BASIC_TYPES.split(' ').chain(LIBRARY_TYPES.split(' ')).map(String::from).collect();
        let mut disguised = BTreeSet::new();
        for source in sources {
            let tokens: Vec<_> = cpp::code_tokens(source).collect();
            let mut in_typedef = false;
            for pair in tokens.windows(2) {
                let [first, second] = [&*pair[0].text, &*pair[1].text];
                match (first, second) {
                    ("struct" | "class", _) => drop(known.insert(second.to_owned())),
                    ("define" | "using", _) => drop(disguised.insert(second.to_owned())),
                    (_, ";") if in_typedef => drop(disguised.insert(first.to_owned())),
                    _ => {}
                }
                in_typedef = (in_typedef || first == "typedef") && first != ";";
            }
        }
        Self(&known - &disguised)
    }

    /// Those of the functions that stand outside any class or function.
    fn headings(&self, source: &[u8]) -> Vec<Heading> {
        let (mut headings, mut statement, mut depth) = (Vec::new(), Vec::<Token>::new(), 0_usize);
        for token in cpp::code_tokens(source).filter(|token| !token.in_directive) {
            if !matches!(&*token.text, ";" | "{" | "}") {
                statement.extend((depth == 0).then_some(token));
                continue;
            }
            let only_groups = match &statement[..] {
                [first, second] if first.is("extern") => !second.is_name(),
                tokens => tokens.first().is_some_and(|first| first.is("namespace")),
            };
            headings.extend(self.heading(&statement, token.is("{")));
            statement.clear();
            depth += usize::from(token.is("{") && !only_groups);
            depth = depth.saturating_sub(usize::from(token.is("}")));
        }
        headings
    }

    fn heading(&self, statement: &[Token], has_body: bool) -> Option<Heading> {
        let words: Vec<_> = statement.iter().map(|token| &*token.text).collect();
        let open = words.iter().position(|&word| word == "(")?;
        let (name, before) = words[..open].split_last()?;
        if before.contains(&"=") || before.last() == Some(&"::") {
            return None;
        }
        let inside = words[open + 1..].iter().rposition(|&word| word == ")")?;
        let mut depth = 0_isize;
        let parameters = words[open + 1..][..inside].split(|&word| {
            depth += word.matches(['(', '<']).count() as isize;
            depth -= word.matches([')', '>']).count() as isize;
            word == "," && depth == 0
        });
        let parameters = parameters.filter(|words| !words.is_empty());
        Some(Heading {
            name: (*name).to_owned(),
            returns: self.spelling(before),
            parameters: parameters.map(|words| self.parameter(words)).collect(),
            has_body,
        })
    }

    fn parameter(&self, words: &[&str]) -> Type {
        let words = words.split(|&word| word == "=").next()?;
        let mut parts = words.split(|&word| word == "[");
        let mut words = parts.next()?.to_vec();
        words.retain(|word| !lists(IGNORED, word));
        let is_name = |word: &&str| word.ends_with(|c: char| c.is_alphanumeric() || c == '_');
        if words.len() > 1
            && words.last().is_some_and(|last| is_name(last) && !lists(BASIC_TYPES, last))
        {
            words.pop();
        }
        match parts.count() {
            0 => {}
            1 => words.push("*"),
            _ => return None,
        }
        self.spelling(&words)
    }

    fn spelling(&self, words: &[&str]) -> Type {
        let words = words.iter().filter(|word| !lists(IGNORED, word) && !word.starts_with('"'));
        let (mut basic, mut rest) = (Vec::new(), String::new());
        for &word in words {
            match word {
                "*" | "&" | "<" | ">" | ">>" | "," => rest += word,
                _ if !self.0.contains(word) => return None,
                "size_t" => basic.extend(["unsigned", "long"]),
                // These can be left out, as in `unsigned` for `unsigned int`.
                "int" | "signed" => {}
                _ if lists(BASIC_TYPES, word) => basic.push(word),
                _ => rest += word,
            }
        }
        basic.sort_unstable();
        Some(format!("{} {rest}", basic.join(" ")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fits(declared: &str, defined: &str) -> bool {
        let types = Types::of([declared, defined].into_iter().map(str::as_bytes));
        let [wanted, own] =
            [declared, defined].map(|source| types.headings(source.as_bytes()).pop().unwrap());
        may_equal(&own.returns, &wanted.returns) && own.takes_the_same_as(&wanted)
    }

    #[test]
    fn other_spellings_and_disguises_of_a_type_fit() {
        for (declared, defined) in [
            ("unsigned f(long);", "unsigned int f(long int n) {}"),
            ("std::vector<std::string> f();", "using namespace std; vector< string > f() {}"),
            ("size_t f(const char *s);", "unsigned long f(char s[]) {}"),
            ("int f(void);", "f() {}"),
            ("double f(int);", "typedef double real; real f(int n) {}"),
            ("double f(int);", "auto f(int n) -> double {}"),
            ("long long f();", "#define int long long\nint f() {}"),
            ("int f(int a[][3], int n = 2);", "int f(int (*a)[3], int n) {}"),
            ("struct P {}; extern \"C\" { P* f(P); }", "struct P *f(struct P p) {}"),
        ] {
            assert!(fits(declared, defined), "{defined}");
        }
    }

    #[test]
    fn another_type_does_not_fit() {
        for (declared, defined) in [
            ("double f(int);", "int f(int n) { if (n) { return 1; } }"),
            ("double f(int);", "float f(int n) {}"),
            ("int& f();", "int f() {}"),
            ("vector<int> f();", "vector<double> f() {}"),
            ("struct P {}; P f();", "void f() {}"),
            ("void f(int *, int *);", "void f(int a, int b) {}"),
            ("namespace lab { int f(int); }", "namespace lab { int f(int a, int b) {} }"),
        ] {
            assert!(!fits(declared, defined), "{defined}");
        }
    }
}
