//! The standard headers that a file includes before any code that could tell the difference.
//!
//! Only these may be precompiled for it. Any other would declare names early, and a file that lacks
//! an `#include` would build. Reading stops at the first line that is not known to be harmless.

use std::collections::BTreeSet;

use super::headers::{self, HeaderSet};
use super::sources::Sources;
use crate::cpp::{self, Include};

pub fn of(sources: &Sources, unit: &str) -> HeaderSet {
    let mut reader = Reader {
        sources,
        headers: HeaderSet::new(),
        opened: BTreeSet::new(),
        names: BTreeSet::new(),
    };
    reader.read_file(unit);
    reader.headers
}

struct Reader<'a> {
    sources: &'a Sources,
    headers: HeaderSet,
    opened: BTreeSet<&'a str>,
    /// The constants and include guards so far.
    names: BTreeSet<String>,
}

impl<'a> Reader<'a> {
    /// `None` once it meets what it does not understand.
    fn read_file(&mut self, path: &'a str) -> Option<()> {
        let source = self
            .sources
            .get(path)
            .filter(|_| self.opened.len() < 20 && self.opened.insert(path))?;
        let mut tokens = cpp::code_tokens(&source.content).peekable();
        let (mut index, mut guard, mut is_guarded) = (0, None, false);
        while let Some(first) = tokens.next() {
            // One directive, or one statement without its semicolon.
            let is_directive = first.in_directive;
            let mut item = vec![first];
            item.extend(std::iter::from_fn(|| {
                tokens.next_if(|next| if is_directive { !next.starts_line } else { !next.is(";") })
            }));
            tokens.next_if(|_| !is_directive);
            let words: Vec<_> = item.iter().map(|token| &*token.text).collect();
            match (&words[..], guard.take()) {
                (["#", "ifndef", name], _) if index == 0 => guard = Some(name.to_string()),
                (["#", "define", name], Some(guard)) if *name == guard => {
                    // The library's own guards start with an underscore, and so a student's could hide a header.
                    let is_own = !name.starts_with('_')
                        || name.to_lowercase().trim_start_matches('_').starts_with(&stem(path));
                    is_guarded = (is_own && self.names.insert(guard)).then_some(true)?;
                }
                (_, Some(_)) => return None,
                (["#", "pragma", "once"], _) => {}
                (["#", "endif"], _) => std::mem::take(&mut is_guarded).then_some(())?,
                (["#", _, _], _) => match Include::of(&item)? {
                    own if own.is_quoted => self.read_file(source.includes.get(&own.name)?)?,
                    library => drop(self.headers.insert(headers::known(&library.name)?)),
                },
                _ => self.is_harmless(&words).then_some(())?,
            }
            index += 1;
        }
        Some(())
    }

    /// Whether a statement means the same before and after any standard header.
    fn is_harmless(&mut self, statement: &[&str]) -> bool {
        let is_std = |at: usize| statement[at..].starts_with(&["std", "::"]);
        let kept = (0..statement.len()).filter(|&at| !is_std(at) && !is_std(at.saturating_sub(1)));
        let words: Vec<_> = kept.map(|at| statement[at]).collect();
        match words.strip_prefix(&["static"]).unwrap_or(&words) {
            ["using", "namespace", "std"] => true,
            ["using", name] => self.is_declared_type(name),
            ["const", of_type, name, "=", value] | ["const", of_type, name, "=", "-", value] => {
                self.names.insert(name.to_string());
                self.is_declared_type(of_type)
                    && (is_digits(value) || value.starts_with(['"', '\'']))
            }
            [returns, name, "(", parameters @ .., ")"] => {
                // A function of the C library may be declared again after its header, but not before.
                let cannot_be_c = name.contains(char::is_uppercase)
                    || ["string", "&", "]["].iter().any(|mark| parameters.concat().contains(mark));
                let all_known = parameters.is_empty()
                    || parameters.split(|word| *word == ",").all(|p| self.is_harmless_parameter(p));
                cannot_be_c && all_known && self.is_declared_type(returns)
            }
            _ => false,
        }
    }

    fn is_harmless_parameter(&self, parameter: &[&str]) -> bool {
        let (named, sizes) =
            parameter.split_at(parameter.iter().take_while(|word| **word != "[").count());
        let is_name = |word: &str| word.starts_with(char::is_alphabetic);
        let of_type = match named.strip_prefix(&["const"]).unwrap_or(named) {
            [of_type] | [of_type, "&"] => of_type,
            [of_type, name] | [of_type, "&", name] if is_name(name) => of_type,
            _ => return false,
        };
        let is_known = |word: &&str| {
            matches!(*word, "[" | "]") || is_digits(word) || self.names.contains(*word)
        };
        self.is_declared_type(of_type) && sizes.iter().all(is_known)
    }

    fn is_declared_type(&self, name: &str) -> bool {
        let declared_by: &[&str] = match name {
            "void" | "bool" | "char" | "int" | "long" | "float" | "double" => return true,
            "string" => &["string", "iostream", "fstream", "sstream"],
            "istream" | "ostream" => &["iostream", "fstream", "sstream"],
            "ifstream" | "ofstream" | "fstream" => &["fstream"],
            _ => &[],
        };
        declared_by.iter().any(|header| self.headers.contains(header))
    }
}

fn is_digits(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

fn stem(path: &str) -> String {
    crate::files::file_name(path).split('.').next().unwrap_or_default().to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compile::Recipe;
    use crate::files::Files;

    fn leading(header: &str, unit: &str) -> String {
        let files =
            Files::from([("a.h".to_owned(), header.into()), ("a.cpp".to_owned(), unit.into())]);
        let sources = Sources::read(&files, &Recipe::default().into());
        Vec::from_iter(of(&sources, "a.cpp")).join(" ")
    }

    const UNIT: &str = "// Notes\r\n#include \"a.h\"\r\n#include <fstream> /* files */\r\nint x;\r\n#include <map>\r\n";

    #[test]
    fn reading_goes_on_through_an_ordinary_header() {
        let header = "#ifndef A_H\n#define A_H\n#include <string>\nusing namespace std;\nconst int N = 4;\n\
                      void show(const string grid[][N], int &n);\n#endif\n";
        assert_eq!(leading(header, UNIT), "fstream string");
    }

    #[test]
    fn reading_stops_where_a_later_header_could_change_the_verdict() {
        for (header, expected) in [
            ("void run(std::string name);\n", ""),
            ("#include <string>\nvoid show(std::ofstream& out);\n", "string"),
            ("#include <string>\nvoid Show(int cells[BUFSIZ]);\n", "string"),
            ("#include <string>\ndouble sqrt(double x);\n", "string"),
            ("#include <string>\n#define open 1\n", "string"),
            ("#ifdef _WIN32\n#include <string>\n#endif\n", ""),
            ("#ifndef _GLIBCXX_FSTREAM\n#define _GLIBCXX_FSTREAM\n#endif\n", ""),
        ] {
            assert_eq!(leading(header, UNIT), expected, "{header}");
        }
    }

    #[test]
    fn an_include_inside_a_comment_does_not_count() {
        assert_eq!(
            leading("", "/*\n#include <map>\n*/\n// C:\\\n#include <set>\n#include <cmath>\n"),
            "cmath"
        );
    }
}
