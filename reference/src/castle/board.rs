//! A board file: read as people type it, written as the handout spells it.

use std::fmt;
use std::iter::Peekable;
use std::str::FromStr;

use super::{Cell, Position, Side};

/// The largest `NumSoldiers`.
pub const MOST_SOLDIERS: usize = 5;

const ITEMS: [(&str, Cell); 4] = [
    ("C1", Cell::Castle(Side::One)),
    ("C2", Cell::Castle(Side::Two)),
    ("Rock", Cell::Rock),
    ("Water", Cell::Water),
];
const SETTINGS: [&str; 3] = ["C1H", "C2H", "NumSoldiers"];

/// What a board file says. Its castles need not be able to load.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    /// In file order.
    pub items: Vec<Item>,
    /// Each castle's health at the start.
    pub health: [i32; 2],
    /// `NumSoldiers`.
    pub army_limit: usize,
}

/// One line that places something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Item {
    /// A castle, a rock or water. A file can hold nothing else, so anything else is ignored.
    pub cell: Cell,
    /// Where the line puts it.
    pub at: Position,
}

/// Why a file is outside the assignment.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
#[non_exhaustive]
pub struct BoardError {
    /// From 1.
    pub line: usize,
    /// What is wrong there, and how to mend it.
    pub cause: String,
}

impl fmt::Display for Board {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for Item { cell, at } in &self.items {
            if let Some((word, _)) = ITEMS.iter().find(|(_, known)| known == cell) {
                writeln!(out, "{word} {}, {}", at.row, at.column)?;
            }
        }
        let [first, second] = self.health;
        writeln!(out, "C1H {first}\nC2H {second}\nNumSoldiers {}", self.army_limit)
    }
}

/// Letter case, line breaks and the punctuation between words are free, and `#` starts a comment.
impl FromStr for Board {
    type Err = BoardError;

    fn from_str(text: &str) -> Result<Self, BoardError> {
        let mut words = words(text).peekable();
        let mut items: Vec<Item> = Vec::new();
        let mut settings = [None; 3];
        let mut last_line = 1;
        while let Some(word) = words.next() {
            last_line = word.line;
            let is = |name: &str| word.text.eq_ignore_ascii_case(name);
            let twice = |name| word.error(format!("`{name}` is given twice. Keep one."));
            if let Some(&(name, cell)) = ITEMS.iter().find(|(name, _)| is(name)) {
                if matches!(cell, Cell::Castle(_)) && items.iter().any(|item| item.cell == cell) {
                    return Err(twice(name));
                }
                let needs = || format!("`{name}` needs a row and a column, as in `{name} 9, 5`.");
                let row = number(&mut words)?.ok_or_else(|| word.error(needs()))?;
                let column = number(&mut words)?.ok_or_else(|| word.error(needs()))?;
                items.push(Item { cell, at: Position { row, column } });
            } else if let Some(index) = SETTINGS.into_iter().position(is) {
                let value = setting(SETTINGS[index], word, &mut words)?;
                if settings[index].replace(value).is_some() {
                    return Err(twice(SETTINGS[index]));
                }
            } else {
                return Err(word.unexpected());
            }
        }
        let [first, second, army_limit] = std::array::from_fn(|index| {
            let name = SETTINGS[index];
            let cause = format!("the file ends without `{name}`. Add a line such as `{name} 5`.");
            settings[index].ok_or(BoardError { line: last_line, cause })
        });
        Ok(Self { items, health: [first?, second?], army_limit: army_limit? as usize })
    }
}

#[derive(Clone, Copy)]
struct Word<'a> {
    text: &'a str,
    line: usize,
}

impl Word<'_> {
    fn error(&self, cause: String) -> BoardError {
        BoardError { line: self.line, cause }
    }

    fn shown(&self) -> String {
        self.text.chars().take(30).collect()
    }

    fn is_numeric(&self) -> bool {
        self.text.starts_with(|first: char| first.is_ascii_digit() || "+-−–".contains(first))
    }

    fn unexpected(&self) -> BoardError {
        let word = self.shown();
        self.error(if self.is_numeric() {
            format!(
                "the number `{word}` belongs to nothing. An item takes two numbers, a setting one."
            )
        } else {
            format!(
                "unknown word `{word}`. A line starts with C1, C2, Rock, Water, C1H, C2H or \
                 NumSoldiers, or with # for a comment."
            )
        })
    }
}

fn words(text: &str) -> impl Iterator<Item = Word<'_>> {
    let separates = |c: char| c.is_whitespace() || ",;:=()\"，\u{1a}\u{200b}\u{feff}".contains(c);
    text.lines().zip(1..).flat_map(move |(content, line)| {
        let content = content.split('#').next().unwrap_or_default();
        content
            .split(separates)
            .filter(|text| !text.is_empty())
            .map(move |text| Word { text, line })
    })
}

/// Takes the next word if it is meant as a number.
fn number<'a>(
    words: &mut Peekable<impl Iterator<Item = Word<'a>>>,
) -> Result<Option<i32>, BoardError> {
    use std::num::IntErrorKind::{NegOverflow, PosOverflow};
    let Some(word) = words.next_if(Word::is_numeric) else {
        return Ok(None);
    };
    word.text.replace(['−', '–'], "-").parse::<i32>().map(Some).map_err(|failure| {
        let fault = match failure.kind() {
            PosOverflow | NegOverflow => "does not fit a C++ int. Give a smaller number",
            _ => "is not a whole number. Write it in digits only",
        };
        word.error(format!("`{}` {fault}.", word.shown()))
    })
}

fn setting<'a>(
    name: &str,
    word: Word,
    words: &mut Peekable<impl Iterator<Item = Word<'a>>>,
) -> Result<i32, BoardError> {
    let (allowed, advice) = match name {
        "NumSoldiers" => (0..=MOST_SOLDIERS as i32, "a number from 0 to 5"),
        _ => (1..=i32::MAX, "a health of 1 or more"),
    };
    match number(words)? {
        Some(value) if allowed.contains(&value) => Ok(value),
        Some(value) => Err(word.error(format!("`{name}` is {value}. Give {advice}."))),
        None => Err(word.error(format!("`{name}` has no number. Give {advice}."))),
    }
}
