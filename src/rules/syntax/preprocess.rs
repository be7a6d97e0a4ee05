//! Follows `#include`, `#define` and `#if` as a compiler on Linux would, without system headers.

use std::collections::BTreeSet;

use super::macros::Macros;
use super::tokens::{self, Token};
use super::{Comment, Place, Program, Source, TooLarge, arithmetic};
use crate::files::file_name;

const PREDEFINED: [(&str, &str); 4] =
    [("__cplusplus", "201703L"), ("__GNUC__", "11"), ("__linux__", "1"), ("__unix__", "1")];
const DEEPEST_INCLUDE: usize = 32;

/// The work left for one submission, in steps of about one token.
pub struct Budget(usize);

impl Default for Budget {
    /// Enough for some 20,000 lines.
    fn default() -> Self {
        Self(1_000_000)
    }
}

impl Budget {
    pub fn spend(&mut self, steps: usize) -> Result<(), TooLarge> {
        self.0 = self.0.checked_sub(steps).ok_or(TooLarge)?;
        Ok(())
    }
}

/// One source with all that it includes.
pub struct Unit<'a, 'b> {
    pub tokens: Vec<Token<'a>>,
    sources: &'a [Source],
    macros: Macros<'a>,
    included: BTreeSet<usize>,
    budget: &'b mut Budget,
    program: &'b mut Program,
}

/// Where the reading of one `#if` ... `#endif` stands.
#[derive(Clone, Copy, PartialEq)]
enum Branch {
    Taken,
    Seeking,
    Done,
}

impl<'a, 'b> Unit<'a, 'b> {
    pub fn read(
        sources: &'a [Source],
        root: usize,
        budget: &'b mut Budget,
        program: &'b mut Program,
    ) -> Result<Self, TooLarge> {
        let mut macros = Macros::default();
        for (name, value) in PREDEFINED {
            macros.define(name, &tokens::split(value, root, 1));
        }
        let (tokens, included) = Default::default();
        let mut unit = Self { tokens, sources, macros, included, budget, program };
        unit.read_file(root, 0)?;
        Ok(unit)
    }

    fn read_file(&mut self, file: usize, depth: usize) -> Result<(), TooLarge> {
        if depth > DEEPEST_INCLUDE {
            return Err(TooLarge);
        }
        if !self.included.insert(file) {
            return Ok(());
        }
        let text = &self.sources[file].text;
        self.budget.spend(text.len() / 16)?;
        let all = tokens::split(text, file, self.budget.0 + 1);
        self.budget.spend(all.len())?;
        self.program.openings.insert(file, opening(&all));

        let mut branches = Vec::new();
        let mut rest = &all[..];
        while let Some(first) = rest.first() {
            let is_directive = first.starts_directive();
            let ends = |t: &Token| if is_directive { t.starts_line } else { t.starts_directive() };
            let length = rest[1..].iter().position(ends).map_or(rest.len(), |at| at + 1);
            let (part, after) = rest.split_at(length);
            rest = after;
            let is_live = branches.last().is_none_or(|branch| *branch == Branch::Taken);
            match part {
                _ if !is_directive && is_live => {
                    self.tokens.extend(self.macros.expand(part, self.budget)?);
                }
                [_, word, operands @ ..] if is_directive => {
                    self.branch(word, operands, is_live, &mut branches)?;
                    if is_live {
                        self.obey(word, operands, depth)?;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn branch(
        &mut self,
        word: &Token,
        operands: &[Token<'a>],
        is_live: bool,
        branches: &mut Vec<Branch>,
    ) -> Result<(), TooLarge> {
        let may_take = match &*word.text {
            "if" | "ifdef" | "ifndef" => is_live,
            "elif" | "else" => branches.pop() == Some(Branch::Seeking),
            "endif" => {
                branches.pop();
                return Ok(());
            }
            _ => return Ok(()),
        };
        branches.push(match may_take {
            false => Branch::Done,
            true if self.holds(word, operands)? => Branch::Taken,
            true => Branch::Seeking,
        });
        Ok(())
    }

    fn holds(&mut self, word: &Token, mut rest: &[Token<'a>]) -> Result<bool, TooLarge> {
        let is_defined =
            |name: Option<&Token>| name.is_some_and(|n| self.macros.is_defined(&n.text));
        match &*word.text {
            "else" => return Ok(true),
            "ifdef" => return Ok(is_defined(rest.first())),
            "ifndef" => return Ok(!is_defined(rest.first())),
            _ => {}
        }
        let mut condition = Vec::new();
        while let Some(token) = rest.split_off_first() {
            if token.is("defined") {
                condition.extend(rest.first().filter(|next| next.is("(")).cloned());
                let name = std::iter::from_fn(|| rest.split_off_first()).find(|next| !next.is("("));
                let text = if is_defined(name) { "1" } else { "0" }.into();
                condition.push(Token { text, ..*token });
            } else {
                condition.push(token.clone());
            }
        }
        let value =
            arithmetic::evaluate(&self.macros.expand(&condition, self.budget)?, &|_| Some(0));
        if value.is_none() {
            // The branch is left out, so nothing in it is held against the student.
            let place = Place { file: word.file, line: word.line, garbled: true };
            self.program.broken_outline.get_or_insert(place);
        }
        Ok(value.is_some_and(|value| value != 0))
    }

    fn obey(&mut self, word: &Token, operands: &[Token<'a>], depth: usize) -> Result<(), TooLarge> {
        match (&*word.text, operands) {
            ("define", [name, rest @ ..]) => {
                self.macros.define(&name.text, rest);
                if let Some(value) = arithmetic::evaluate(rest, &|_| None) {
                    let place = Place { file: name.file, line: name.line, garbled: false };
                    self.program.number_macros.push((name.text.to_string(), value, place));
                }
            }
            ("undef", [name, ..]) => self.macros.undefine(&name.text),
            ("include", _) => {
                self.budget.spend(self.sources.len())?;
                let written: String = operands.iter().map(|token| &*token.text).collect();
                if let Some(file) = self.find(written.trim_matches(['"', '<', '>', ';']), word.file)
                {
                    self.program.includes.insert((word.file, file));
                    self.read_file(file, depth + 1)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// The source beside the one that asks for it, or else the first of that name anywhere.
    fn find(&self, written: &str, from: usize) -> Option<usize> {
        let written = written.replace('\\', "/");
        let asking = &self.sources[from].path;
        let beside = format!("{}{written}", &asking[..asking.len() - file_name(asking).len()]);
        let paths = || self.sources.iter().map(|source| &source.path);
        paths().position(|path| *path == beside).or_else(|| {
            paths().position(|path| file_name(path).eq_ignore_ascii_case(file_name(&written)))
        })
    }
}

/// A block of comment that follows only `#include` and `using` lines may be meant as the heading.
fn opening(tokens: &[Token]) -> Comment {
    const BLOCK_LINES: usize = 3;
    for (index, token) in tokens.iter().filter(|token| token.starts_line).enumerate() {
        match token.comment_lines_above {
            1.. if index == 0 => return Comment::Heading,
            BLOCK_LINES.. => return Comment::Nearby,
            _ if token.is("#") || token.is("using") => {}
            _ => break,
        }
    }
    Comment::Absent
}
