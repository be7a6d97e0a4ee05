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
    /// The last of the fullest boards. A program may print an example, an empty board or a
    /// half-filled one first, and one with BLUE's pieces hidden afterwards.
    pub grid: Option<Grid>,
    /// The line at which the first of the fullest boards starts.
    first_board: usize,
}

impl Screen {
    pub fn read(output: &[u8]) -> Self {
        let lines = terminal::lines(output);
        let strips: Vec<_> = lines.iter().map(|line| Strip::of(line)).collect();
        let plain =
            |line: &Vec<terminal::Glyph>| line.iter().map(|glyph| glyph.character).collect();
        let mut grids = search::boards(&strips);
        let fullest = grids.iter().map(Grid::fullness).max();
        grids.retain(|grid| Some(grid.fullness()) == fullest);
        grids.sort_by_key(|grid| grid.lines.start);
        let first_board = grids.first().map_or(lines.len(), |grid| grid.lines.start);
        Self { lines: lines.iter().map(plain).collect(), grid: grids.pop(), first_board }
    }

    /// The lines above row A, or all of them where there is no board.
    pub fn before_board(&self) -> &[String] {
        &self.lines[..self.grid.as_ref().map_or(self.lines.len(), |grid| grid.lines.start)]
    }

    /// As `before_board`, for a program that prints its board more than once.
    pub fn before_first_board(&self) -> &[String] {
        &self.lines[..self.first_board]
    }
}
