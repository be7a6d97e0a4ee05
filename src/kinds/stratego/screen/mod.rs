//! Reads what a program printed: its text, and the board in it, however that is drawn.

mod grid;
mod search;
mod strip;
mod terminal;
#[cfg(test)]
mod tests;

pub use grid::Grid;
use strip::Strip;

pub struct Screen {
    /// Without escape codes.
    pub lines: Vec<String>,
    pub grid: Option<Grid>,
}

impl Screen {
    pub fn read(output: &[u8]) -> Self {
        let lines = terminal::lines(output);
        let strips: Vec<_> = lines.iter().map(|line| Strip::of(line)).collect();
        let plain =
            |line: &Vec<terminal::Glyph>| line.iter().map(|glyph| glyph.character).collect();
        Self { grid: search::board(&strips), lines: lines.iter().map(plain).collect() }
    }

    /// The lines above row A, or all of them where there is no board.
    pub fn before_board(&self) -> &[String] {
        &self.lines[..self.grid.as_ref().map_or(self.lines.len(), |grid| grid.lines.start)]
    }
}
