//! The standard headers that a file includes before any code that could tell the difference.
//!
//! Only these may be precompiled for it. Any other would declare names early, and a file that lacks
//! an `#include` would build. Reading stops at the first line that is not known to be harmless.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::headers::{self, HeaderSet};
use super::sources::Sources;
use crate::text::pattern;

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
        static GUARD: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"^\s*#\s*ifndef\s+(\w+)\s*#\s*define\s+(\w+)[ \t\r]*\n"));
        static ITEM: LazyLock<Regex> = LazyLock::new(|| pattern(r"#[^\n]*|[^#;\s][^#;]*;?"));
        static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
            pattern(r#"^#\s*(?:include\s*<([^>]+)>|include\s*"([^"]+)"|pragma\s+once|(endif))\s*$"#)
        });
        let source = self
            .sources
            .get(path)
            .filter(|_| self.opened.len() < 20 && self.opened.insert(path))?;
        let code = String::from_utf8_lossy(&source.code);
        let mut code = code.trim_start_matches('\u{feff}');
        let mut guarded = false;
        if let Some(guard) = GUARD.captures(code) {
            // The library's own guards start with an underscore, and so a student's could hide a header.
            let is_own = !guard[1].starts_with('_')
                || guard[1].to_lowercase().trim_start_matches('_').starts_with(&stem(path));
            (guard[1] == guard[2] && is_own && self.names.insert(guard[1].to_owned()))
                .then_some(())?;
            (code, guarded) = (&code[guard[0].len()..], true);
        }
        for item in ITEM.find_iter(code).map(|item| item.as_str()) {
            match DIRECTIVE.captures(item) {
                None => self.is_harmless(item).then_some(())?,
                Some(directive) => {
                    if let Some(header) = directive.get(1) {
                        self.headers.insert(headers::known(header.as_str())?);
                    } else if let Some(name) = directive.get(2) {
                        self.read_file(source.includes.get(name.as_str())?)?;
                    } else if directive.get(3).is_some() {
                        std::mem::take(&mut guarded).then_some(())?;
                    }
                }
            }
        }
        Some(())
    }

    /// Whether a statement means the same before and after any standard header.
    fn is_harmless(&mut self, statement: &str) -> bool {
        static USING: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"^using\s+(?:namespace\s+std|(std::\w+))\s*;$"));
        static CONSTANT: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                r#"^(?:static\s+)?const\s+([\w:]+)\s+(\w+)\s*=\s*(?:-?\d+|"[^"\\]*"|'[^'\\]')\s*;$"#,
            )
        });
        static PROTOTYPE: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"^([\w:]+)\s+(\w+)\s*\(([^()]*)\)\s*;$"));
        if let Some(using) = USING.captures(statement) {
            return using.get(1).is_none_or(|name| self.is_declared_type(name.as_str()));
        }
        if let Some(constant) = CONSTANT.captures(statement) {
            self.names.insert(constant[2].to_owned());
            return self.is_declared_type(&constant[1]);
        }
        PROTOTYPE.captures(statement).is_some_and(|prototype| {
            let (name, parameters) = (&prototype[2], prototype[3].trim());
            // A function of the C library may be declared again after its header, but not before.
            let cannot_be_c = name.contains(char::is_uppercase)
                || ["string", "&", "]["].iter().any(|mark| parameters.contains(mark));
            let all_known = parameters.is_empty()
                || parameters.split(',').all(|parameter| self.is_harmless_parameter(parameter));
            cannot_be_c && all_known && self.is_declared_type(&prototype[1])
        })
    }

    fn is_harmless_parameter(&self, parameter: &str) -> bool {
        static PARAMETER: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"^\s*(?:const\s+)?([\w:]+)[\s&]*\w*\s*((?:\[\w*\])*)\s*$"));
        PARAMETER.captures(parameter).is_some_and(|found| {
            let is_known = |size: &str| {
                size.bytes().all(|byte| byte.is_ascii_digit()) || self.names.contains(size)
            };
            self.is_declared_type(&found[1]) && found[2].split(['[', ']']).all(is_known)
        })
    }

    fn is_declared_type(&self, name: &str) -> bool {
        let declared_by: &[&str] = match name.strip_prefix("std::").unwrap_or(name) {
            "void" | "bool" | "char" | "int" | "long" | "float" | "double" => return true,
            "string" => &["string", "iostream", "fstream", "sstream"],
            "istream" | "ostream" => &["iostream", "fstream", "sstream"],
            "ifstream" | "ofstream" | "fstream" => &["fstream"],
            _ => &[],
        };
        declared_by.iter().any(|header| self.headers.contains(header))
    }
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
        let sources = Sources::read(&files, &Recipe::default());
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
