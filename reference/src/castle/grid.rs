//! Places, directions, and what a cell can hold.

use std::fmt;
use std::ops::{Index, IndexMut};

/// The grid's height.
pub const ROWS: usize = 20;
/// The grid's width.
pub const COLUMNS: usize = 40;

/// A castle and its soldiers. It indexes any pair, such as the two healths.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    /// Castle 1, whose soldiers never move left.
    One,
    /// Castle 2, whose soldiers never move right.
    Two,
}

impl Side {
    /// Both, in the order in which they act.
    pub const BOTH: [Self; 2] = [Self::One, Self::Two];

    /// The other side.
    pub fn enemy(self) -> Self {
        [Self::Two, Self::One][self]
    }

    /// 1 or 2.
    pub fn number(self) -> u8 {
        [1, 2][self]
    }

    /// The five directions in which it issues and moves, the most preferred first.
    pub fn order(self) -> [Direction; 5] {
        use Direction::*;
        [[Right, DownRight, Down, Up, UpRight], [Left, UpLeft, Up, Down, DownLeft]][self]
    }
}

impl fmt::Display for Side {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "castle {}", self.number())
    }
}

impl<T> Index<Side> for [T; 2] {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        &self[side as usize]
    }
}

impl<T> IndexMut<Side> for [T; 2] {
    fn index_mut(&mut self, side: Side) -> &mut T {
        &mut self[side as usize]
    }
}

/// The way to one of a cell's eight neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Direction {
    Right,
    DownRight,
    Down,
    DownLeft,
    Left,
    UpLeft,
    Up,
    UpRight,
}

impl Direction {
    /// All eight, clockwise.
    pub const ALL: [Self; 8] = {
        use Direction::*;
        [Right, DownRight, Down, DownLeft, Left, UpLeft, Up, UpRight]
    };
}

impl fmt::Display for Direction {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let names =
            ["right", "down-right", "down", "down-left", "left", "up-left", "up", "up-right"];
        out.write_str(names[*self as usize])
    }
}

/// A place, which may be off the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    /// From 0 at the top.
    pub row: i32,
    /// From 0 at the left.
    pub column: i32,
}

impl Position {
    /// The place at `row`, `column`.
    pub const fn new(row: i32, column: i32) -> Self {
        Self { row, column }
    }

    /// Whether the grid has a cell here.
    pub fn is_on_grid(self) -> bool {
        (0..ROWS as i32).contains(&self.row) && (0..COLUMNS as i32).contains(&self.column)
    }

    /// The neighbour in that direction.
    pub fn toward(self, direction: Direction) -> Self {
        let offsets = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)];
        let (down, right) = offsets[direction as usize];
        Self::new(self.row.saturating_add(down), self.column.saturating_add(right))
    }

    /// Whether `other` is one of the eight cells around this one.
    pub fn touches(self, other: Self) -> bool {
        let (rows, columns) = self.gaps(other);
        rows.max(columns) == 1
    }

    /// The square of the straight-line distance.
    pub fn squared_distance(self, other: Self) -> u64 {
        let (rows, columns) = self.gaps(other);
        (rows * rows).saturating_add(columns * columns)
    }

    pub(super) fn gaps(self, other: Self) -> (u64, u64) {
        (self.row.abs_diff(other.row).into(), self.column.abs_diff(other.column).into())
    }
}

impl fmt::Display for Position {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "({}, {})", self.row, self.column)
    }
}

/// What a cell holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cell {
    /// `-`
    Empty,
    /// `**`
    Rock,
    /// `~~`
    Water,
    /// `C1` or `C2`
    Castle(Side),
    /// `1S` or `2S`
    Soldier(Side),
}

impl Cell {
    /// How the screen shows it.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Empty => "-",
            Self::Rock => "**",
            Self::Water => "~~",
            Self::Castle(side) => ["C1", "C2"][side],
            Self::Soldier(side) => ["1S", "2S"][side],
        }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Empty => out.write_str("nothing"),
            Self::Rock => out.write_str("a rock"),
            Self::Water => out.write_str("water"),
            Self::Castle(side) => side.fmt(out),
            Self::Soldier(side) => write!(out, "a soldier of {side}"),
        }
    }
}

/// Every cell, row by row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid(pub [[Cell; COLUMNS]; ROWS]);

impl Grid {
    /// A grid with nothing on it.
    pub const EMPTY: Self = Self([[Cell::Empty; COLUMNS]; ROWS]);

    /// `None` off the grid.
    pub fn get(&self, at: Position) -> Option<Cell> {
        at.is_on_grid().then(|| self.0[at.row as usize][at.column as usize])
    }

    /// Does nothing off the grid.
    pub fn set(&mut self, at: Position, cell: Cell) {
        if at.is_on_grid() {
            self.0[at.row as usize][at.column as usize] = cell;
        }
    }

    /// The places that hold `cell`, in reading order.
    pub fn find(&self, cell: Cell) -> Vec<Position> {
        let cells = self.0.as_flattened().iter().enumerate();
        cells.filter(|(_, held)| **held == cell).map(|(index, _)| position_of(index)).collect()
    }

    /// The places where `other` holds something else, in reading order.
    pub fn differences(&self, other: &Self) -> Vec<Position> {
        let pairs = self.0.as_flattened().iter().zip(other.0.as_flattened()).enumerate();
        pairs
            .filter(|(_, (own, other))| own != other)
            .map(|(index, _)| position_of(index))
            .collect()
    }
}

fn position_of(index: usize) -> Position {
    Position::new((index / COLUMNS) as i32, (index % COLUMNS) as i32)
}
