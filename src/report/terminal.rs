//! Lays out lines for a terminal or a text file. Whatever goes in comes out printable.

use std::sync::LazyLock;

use colored::{ColoredString, Colorize};
use regex::Regex;
use textwrap::core::Word;
use textwrap::{WordSeparator, WordSplitter};
use unicode_width::UnicodeWidthStr;

use crate::text;

pub const WIDTH: usize = 100;

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Plain,
    Strong,
    Faint,
    Good,
    Bad,
    Waiting,
    Blue,
    Red,
    /// The changed part of a line.
    Marked,
}

impl Style {
    fn paint(self, text: &str) -> ColoredString {
        match self {
            Self::Plain => text.normal(),
            Self::Strong => text.bold(),
            Self::Faint => text.dimmed(),
            Self::Good => text.green(),
            Self::Bad => text.red(),
            Self::Waiting => text.yellow(),
            Self::Blue => text.blue().bold(),
            Self::Red => text.red().bold(),
            Self::Marked => text.bold().underline(),
        }
    }
}

/// A piece of a line.
#[derive(Clone)]
pub struct Styled {
    text: String,
    style: Style,
}

pub fn styled(text: impl AsRef<str>, style: Style) -> Styled {
    Styled { text: text::printable(text.as_ref()), style }
}

pub fn plain(text: impl AsRef<str>) -> Styled {
    styled(text, Style::Plain)
}

impl Styled {
    pub fn width(&self) -> usize {
        self.text.width()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Align {
    Left,
    Right,
}

pub struct Printer {
    text: String,
    colour: bool,
    indent: usize,
}

impl Printer {
    pub fn new(colour: bool) -> Self {
        Self { text: String::new(), colour, indent: 0 }
    }

    pub fn finish(self) -> String {
        let mut text = self.text;
        text.truncate(text.trim_end().len());
        if !text.is_empty() {
            text.push('\n');
        }
        text
    }

    /// The columns left at the present indentation.
    pub fn room(&self) -> usize {
        WIDTH.saturating_sub(self.indent)
    }

    pub fn indented(&mut self, write: impl FnOnce(&mut Self)) {
        self.indent += 2;
        write(self);
        self.indent -= 2;
    }

    pub fn section(&mut self, heading: &str, write: impl FnOnce(&mut Self)) {
        self.gap();
        self.prose(heading, Style::Strong);
        self.indented(write);
    }

    /// One empty line, however often it is asked for.
    pub fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    pub fn line(&mut self, cells: impl IntoIterator<Item = Styled>) {
        let mut line = " ".repeat(self.indent);
        for Styled { text, style } in cells {
            if self.colour && !text.trim().is_empty() {
                line += &style.paint(&text).to_string();
            } else {
                line += &text;
            }
        }
        self.text += line.trim_end();
        self.text.push('\n');
    }

    pub fn prose(&mut self, prose: &str, style: Style) {
        for line in wrap(prose, self.room()) {
            self.line([styled(line, style)]);
        }
    }

    /// Prose that hangs from a label or a bullet.
    pub fn item(&mut self, label: Styled, prose: &str) {
        let mut lead = label;
        let hang = " ".repeat(lead.width());
        for line in wrap(prose, self.room().saturating_sub(hang.len()).max(WIDTH / 4)) {
            self.line([std::mem::replace(&mut lead, plain(&hang)), plain(line)]);
        }
    }

    /// Columns beyond those in `aligns` take the last one's alignment.
    pub fn table(&mut self, rows: Vec<Vec<Styled>>, aligns: &[Align], between: &str) {
        let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
        for (column, cell) in rows.iter().flat_map(|row| row.iter().enumerate()) {
            widths[column] = widths[column].max(cell.width());
        }
        for row in rows {
            self.line(row.into_iter().enumerate().flat_map(|(column, cell)| {
                let padding = plain(" ".repeat(widths[column] - cell.width()));
                match aligns.get(column).or(aligns.last()) {
                    Some(Align::Right) => [padding, cell, plain(between)],
                    _ => [cell, padding, plain(between)],
                }
            }));
        }
    }
}

/// Keeps the text's own line breaks and runs of spaces, which may be what a message is about.
fn wrap(prose: &str, width: usize) -> Vec<String> {
    let options = textwrap::Options::new(width)
        .break_words(false)
        .word_splitter(WordSplitter::NoHyphenation)
        .word_separator(WordSeparator::Custom(words));
    let lines: Vec<_> =
        prose.trim_end().split('\n').map(|line| text::printable(line.trim_end())).collect();
    textwrap::wrap(&lines.join("\n"), options).into_iter().map(String::from).collect()
}

/// A short group in brackets is one word.
fn words(line: &str) -> Box<dyn Iterator<Item = Word<'_>> + '_> {
    static WORD: LazyLock<Regex> = LazyLock::new(|| text::pattern(r"(\([^()]{1,12}\)|[^ ])* *"));
    Box::new(WORD.find_iter(line).map(|word| Word::from(word.as_str())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapping_keeps_brackets_whole_and_spacing_as_it_was() {
        assert_eq!(wrap("it is at (9, 19) `a  b`", 15), ["it is at", "(9, 19) `a  b`"]);
    }

    #[test]
    fn a_table_aligns_wide_characters_and_spelt_out_escapes() {
        let mut printer = Printer::new(false);
        let rows = ["学生", "\x1b", "é"].map(|name| vec![plain(name), plain("|")]);
        printer.table(rows.to_vec(), &[Align::Left], " ");
        assert_eq!(printer.finish(), "学生 |\n\\x1b |\né    |\n");
    }
}
