//! Turns a program's output into the lines that a terminal would show, with their colours.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use crate::evidence::Colour;

/// One column of a line. Any colour but blue and red is `None`.
#[derive(Clone, Copy)]
pub struct Glyph {
    pub character: char,
    pub colour: Option<Colour>,
}

const SPACE: Glyph = Glyph { character: ' ', colour: None };
/// The cursor is not followed further to the right.
const WIDEST: usize = 200;

pub fn lines(output: &[u8]) -> Vec<Vec<Glyph>> {
    let text = String::from_utf8_lossy(output);
    let text = without_mistyped_codes(&text);
    let text = with_prompts_answered(&text);
    let mut terminal = Terminal::default();
    let mut parser = anstyle_parse::Parser::<anstyle_parse::DefaultCharAccumulator>::new();
    for byte in text.bytes() {
        parser.advance(&mut terminal, byte);
    }
    terminal.end_used_line();
    terminal.lines
}

/// A colour code with a mistyped escape, such as `/033[1;34m`, must not hide the piece after it.
fn without_mistyped_codes(text: &str) -> Cow<'_, str> {
    static MISTYPED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?:[\\/](?:0?33|e|x1[bB])|0?33|27|ESC|([^\x1b]))\[[0-9;]+m").unwrap()
    });
    if text.contains("\x1b[") { text.into() } else { MISTYPED.replace_all(text, "$1") }
}

/// At a terminal, the Enter that answers a prompt ends its line. Here nobody presses it, so what
/// is printed next follows the prompt directly.
fn with_prompts_answered(text: &str) -> Cow<'_, str> {
    static PROMPT: LazyLock<Regex> = LazyLock::new(|| {
        let asks = r"(?i:\b(?:press|hit|push|tap)\b[^\n.]{0,20}?\b(?:enter|return|key))";
        // It ends at punctuation, at a wide gap or a colour code, or where two words run together.
        let goes_on = r"[a-zA-Z,'\]>\x22) ]{0,50}?";
        let ends = r"(?<stop>[.:!?]+)|\B(?<next>[A-Z][a-z])|(?<gap>  |\x1b| ?[\[*+=-])|(?<word>(?i:continue|begin|proceed|start))(?<glued>[a-zA-Z]{4})";
        Regex::new(&format!("(?<prompt>{asks}{goes_on})(?:{ends})")).unwrap()
    });
    PROMPT.replace_all(text, "$prompt$stop$word\n$next$gap$glued")
}

#[derive(Default)]
struct Terminal {
    lines: Vec<Vec<Glyph>>,
    line: Vec<Glyph>,
    /// A carriage return came last. What a program then overwrites was shown, so it is kept.
    returned: bool,
    addressed_row: u16,
    foreground: Option<Colour>,
    background: Option<Colour>,
}

impl Terminal {
    fn end_line(&mut self) {
        self.lines.push(std::mem::take(&mut self.line));
        self.returned = false;
    }

    fn end_used_line(&mut self) {
        if !self.line.is_empty() {
            self.end_line();
        }
        self.returned = false;
    }

    fn advance_to(&mut self, column: usize) {
        let column = column.min(WIDEST).max(self.line.len() + 1);
        self.line.resize(column, SPACE);
    }

    fn set_colours<'a>(&mut self, mut codes: impl Iterator<Item = &'a [u16]>) {
        while let Some([code, joined @ ..]) = codes.next() {
            match code {
                0 => (self.foreground, self.background) = (None, None),
                30..=37 | 90..=97 => self.foreground = from_palette(code % 10),
                40..=47 | 100..=107 => self.background = from_palette(code % 10),
                39 => self.foreground = None,
                49 => self.background = None,
                38 => self.foreground = extended(joined, &mut codes),
                48 => self.background = extended(joined, &mut codes),
                _ => {}
            }
        }
    }
}

impl anstyle_parse::Perform for Terminal {
    fn print(&mut self, character: char) {
        if self.returned {
            self.end_used_line();
        }
        self.line.push(Glyph { character, colour: self.foreground.or(self.background) });
    }

    fn execute(&mut self, control: u8) {
        match control {
            b'\n' | 0x0b | 0x0c => self.end_line(),
            b'\r' => self.returned = true,
            b'\t' => self.advance_to(self.line.len() / 8 * 8 + 8),
            0x08 => drop(self.line.pop()),
            _ => {}
        }
    }

    fn csi_dispatch(&mut self, codes: &anstyle_parse::Params, _: &[u8], _: bool, action: u8) {
        let number = |index| codes.iter().nth(index).and_then(<[u16]>::first).map_or(1, |n| *n);
        let column = match action {
            b'm' => return self.set_colours(codes.iter()),
            b'C' => self.line.len() + usize::from(number(0).max(1)),
            b'G' => usize::from(number(0).saturating_sub(1)),
            b'H' | b'f' => {
                let rows_down = number(0).saturating_sub(self.addressed_row);
                if number(0) != self.addressed_row || number(1) <= 1 {
                    self.end_used_line();
                }
                if rows_down > 1 {
                    self.end_line();
                }
                self.addressed_row = number(0);
                usize::from(number(1).saturating_sub(1))
            }
            _ => return,
        };
        if column > self.line.len() {
            self.advance_to(column);
        }
    }
}

/// The colour after 38 or 48, whose numbers are `joined` to it by colons or else follow it.
fn extended<'a>(joined: &[u16], following: impl Iterator<Item = &'a [u16]>) -> Option<Colour> {
    let mut following = following.flatten().copied();
    match *joined {
        [5, index] => from_palette(index),
        [2, .., red, green, blue] => from_mix([red, green, blue]),
        [] if following.next()? == 5 => from_palette(following.next()?),
        [] => from_mix([following.next()?, following.next()?, following.next()?]),
        _ => None,
    }
}

fn from_palette(index: u16) -> Option<Colour> {
    const LEVELS: [u16; 6] = [0, 95, 135, 175, 215, 255];
    match index {
        1 | 9 => Some(Colour::Red),
        4 | 12 => Some(Colour::Blue),
        16..=231 => from_mix([36, 6, 1].map(|place| LEVELS[usize::from((index - 16) / place % 6)])),
        _ => None,
    }
}

/// Goes by hue: sky blue to indigo is blue, and crimson to tomato is red.
fn from_mix(mix: [u16; 3]) -> Option<Colour> {
    let [red, green, blue] = mix.map(f32::from);
    let brightest = red.max(green).max(blue);
    let chroma = brightest - red.min(green).min(blue);
    let hue_near = |lean: f32, range: std::ops::RangeInclusive<f32>| {
        chroma >= 40.0 && range.contains(&(60.0 * lean / chroma))
    };
    if brightest == blue && hue_near(red - green, -46.0..=25.0) {
        Some(Colour::Blue)
    } else if brightest == red && hue_near(green - blue, -24.0..=24.0) {
        Some(Colour::Red)
    } else {
        None
    }
}
