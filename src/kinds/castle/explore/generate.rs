//! Makes boards that are each aimed at something, since uniform noise tests little.

use gridgrade_reference::castle::{
    Board, COLUMNS, Cell, Direction, Item, Position, ROWS, STEP_LIMIT, Side,
};

use super::dice::Dice;
use crate::kinds::castle::case::Course;

const LAST_ROW: i32 = ROWS as i32 - 1;
const LAST_COLUMN: i32 = COLUMNS as i32 - 1;
const MOST_STEPS: usize = 80;
/// A game of 1000 steps costs as much as fifty others.
const STALEMATE_EVERY: u64 = 3 * THEMES.len() as u64;

type Theme = (&'static str, fn(&mut Sketch));

const THEMES: [Theme; 17] = [
    ("edge", edge),
    ("tie", tie),
    ("pocket", pocket),
    ("blocked-castle", blocked_castle),
    ("load-error", load_error),
    ("near", near),
    ("dropped-items", dropped_items),
    ("corridor", corridor),
    ("race", race),
    ("load-error", load_error),
    ("corner", corner),
    ("swapped", swapped),
    ("draw", draw),
    ("crowded", crowded),
    ("load-error", load_error),
    ("far", far),
    ("gate", gate),
];

/// Board number `index` of a seed's endless series, with its theme. None is disputable.
pub fn board(seed: u64, index: u64) -> (&'static str, Board) {
    let is_stalemate = index % STALEMATE_EVERY == STALEMATE_EVERY / 2;
    let slot = (index % THEMES.len() as u64) as usize;
    let (name, shape): Theme = if is_stalemate { ("stalemate", stalemate) } else { THEMES[slot] };
    let alike = |themes: &[Theme]| themes.iter().filter(|theme| theme.0 == name).count() as u64;
    let turn = index / THEMES.len() as u64 * alike(&THEMES) + alike(&THEMES[..slot]);
    let mut dice = Dice::new(seed, index);
    loop {
        let mut sketch = Sketch::new(&mut dice, turn);
        shape(&mut sketch);
        let board = sketch.finish();
        let Course { loads, steps, dispute } = Course::of(&board);
        let length_fits = if is_stalemate { steps == STEP_LIMIT } else { steps <= MOST_STEPS };
        if dispute.is_none() && length_fits && loads != (name == "load-error") {
            return (name, board);
        }
    }
}

/// A board in the making. It starts as two castles some way apart on an empty grid.
struct Sketch<'a> {
    dice: &'a mut Dice,
    /// How many boards of this theme came before.
    turn: u64,
    castles: [Position; 2],
    missing: Option<Side>,
    /// The items before the castles' lines, and those after.
    early: Vec<Item>,
    late: Vec<Item>,
    health: [i32; 2],
    army_limit: usize,
}

impl<'a> Sketch<'a> {
    fn new(dice: &'a mut Dice, turn: u64) -> Self {
        let gap = dice.roll(4..=14);
        let first = Position::new(dice.roll(0..=LAST_ROW), dice.roll(0..=LAST_COLUMN - gap));
        let row = (first.row + dice.roll(-5..=5)).clamp(0, LAST_ROW);
        Self {
            castles: [first, Position::new(row, first.column + gap)],
            missing: None,
            early: Vec::new(),
            late: Vec::new(),
            health: [dice.roll(1..=25), dice.roll(1..=25)],
            army_limit: dice.pick([1, 2, 3, 4, 5, 5]),
            dice,
            turn,
        }
    }

    fn obstacle(&mut self, at: Position) -> Item {
        Item { cell: self.dice.pick([Cell::Rock, Cell::Water]), at }
    }

    fn block(&mut self, at: Position) {
        if at.is_on_grid()
            && !self.castles.contains(&at)
            && self.late.iter().all(|item| item.at != at)
        {
            let item = self.obstacle(at);
            self.late.push(item);
        }
    }

    /// A place in or beside the rectangle that the castles span.
    fn between(&mut self) -> Position {
        let [one, two] = self.castles;
        let mut within = |a: i32, b: i32| self.dice.roll(a.min(b) - 1..=a.max(b) + 1);
        Position::new(within(one.row, two.row), within(one.column, two.column))
    }

    fn scatter(&mut self, most: i32) {
        for _ in 0..self.dice.roll(most / 3..=most) {
            let at = self.between();
            self.block(at);
        }
    }

    fn off_grid(&mut self, edge: u64) -> Position {
        let (Position { row, column }, beyond) = (self.between(), self.dice.pick([1, 1, 1, 2, 60]));
        let (row, column) = (row.clamp(0, LAST_ROW), column.clamp(0, LAST_COLUMN));
        match edge % 4 {
            0 => Position::new(LAST_ROW + beyond, column),
            1 => Position::new(row, LAST_COLUMN + beyond),
            2 => Position::new(-beyond, column),
            _ => Position::new(row, -beyond),
        }
    }

    fn finish(self) -> Board {
        let mut sides =
            if self.dice.one_in(4) { vec![Side::Two, Side::One] } else { Side::BOTH.to_vec() };
        sides.retain(|&side| Some(side) != self.missing);
        let castles =
            sides.into_iter().map(|side| Item { cell: Cell::Castle(side), at: self.castles[side] });
        let items = self.early.into_iter().chain(castles).chain(self.late).collect();
        Board { items, health: self.health, army_limit: self.army_limit }
    }
}

fn edge(sketch: &mut Sketch) {
    if sketch.turn % 4 < 2 {
        let row = [0, LAST_ROW][sketch.turn as usize % 2];
        sketch.castles.iter_mut().for_each(|castle| castle.row = row);
    } else {
        let columns = [[0, 1], [LAST_COLUMN - 1, LAST_COLUMN]][sketch.turn as usize % 2];
        for side in Side::BOTH {
            sketch.castles[side] =
                Position::new(sketch.dice.roll(0..=LAST_ROW), sketch.dice.pick(columns));
        }
    }
    sketch.scatter(6);
}

fn corner(sketch: &mut Sketch) {
    let (row, down) = sketch.dice.pick([(0, 1), (LAST_ROW, -1)]);
    let (column, across) = sketch.dice.pick([(0, 1), (LAST_COLUMN, -1)]);
    let side = sketch.dice.pick(Side::BOTH);
    for (side, most) in [(side, 1), (side.enemy(), 7)] {
        let (rows, columns) = (sketch.dice.roll(0..=most), sketch.dice.roll(0..=most));
        sketch.castles[side] = Position::new(row + down * rows, column + across * columns);
    }
    sketch.scatter(5);
}

/// Something in the way of castles on one row or one diagonal leaves two equally good ways round.
fn tie(sketch: &mut Sketch) {
    let (slope, gap) = (sketch.dice.roll(-1..=1), sketch.dice.roll(6..=9));
    let first =
        Position::new(sketch.dice.roll(0..=LAST_ROW), sketch.dice.roll(0..=LAST_COLUMN - gap));
    let along = |cells| Position::new(first.row + slope * cells, first.column + cells);
    sketch.castles = [first, along(gap)];
    for _ in 0..sketch.dice.roll(1..=3) {
        let at = along(sketch.dice.roll(2..=gap - 2));
        sketch.block(at);
        if slope == 0 && sketch.dice.one_in(2) {
            sketch.block(at.toward(Direction::Up));
            sketch.block(at.toward(Direction::Down));
        }
    }
}

/// A cup in the soldiers' way, which turns them back or holds one fast.
fn pocket(sketch: &mut Sketch) {
    let side = sketch.dice.pick(Side::BOTH);
    sketch.castles[side.enemy()].row = sketch.castles[side].row;
    let ahead = |at: Position| at.toward(side.order()[0]);
    let inside = ahead(ahead(ahead(sketch.castles[side])));
    for direction in side.order() {
        if !sketch.dice.one_in(6) {
            sketch.block(inside.toward(direction));
        }
    }
}

fn corridor(sketch: &mut Sketch) {
    let [one, two] = sketch.castles;
    let (row, width) = (sketch.between().row, sketch.dice.roll(1..=2));
    for column in one.column + 2..two.column - 1 {
        sketch.block(Position::new(row - 1, column));
        sketch.block(Position::new(row + width, column));
    }
}

fn blocked_castle(sketch: &mut Sketch) {
    for side in Side::BOTH {
        let blocked = sketch.dice.roll(1..=5) as usize;
        for direction in side.order().into_iter().take(blocked) {
            sketch.block(sketch.castles[side].toward(direction));
        }
    }
}

/// A castle with one way out, where its soldiers queue.
fn gate(sketch: &mut Sketch) {
    let side = sketch.dice.pick(Side::BOTH);
    let (castle, open) = (sketch.castles[side], sketch.dice.pick(side.order()));
    for direction in side.order() {
        if direction != open {
            sketch.block(castle.toward(direction));
        }
        if sketch.dice.one_in(2) {
            sketch.block(castle.toward(open).toward(direction));
        }
    }
    sketch.army_limit = 5;
    sketch.scatter(20);
}

/// The armies meet while both castles are still issuing.
fn near(sketch: &mut Sketch) {
    let Position { row, column } = sketch.castles[0];
    sketch.castles[1] =
        Position::new(row + sketch.dice.roll(-3..=3), column + sketch.dice.roll(0..=6));
    sketch.scatter(3);
}

fn swapped(sketch: &mut Sketch) {
    let Position { row, column } = sketch.castles[0];
    sketch.castles[1] =
        Position::new(row + sketch.dice.roll(-8..=8), column - sketch.dice.roll(0..=1));
    sketch.scatter(3);
}

fn race(sketch: &mut Sketch) {
    sketch.health[1] = (sketch.health[0] + sketch.dice.roll(-2..=2)).max(1);
    sketch.scatter(4);
}

/// Armies that are each other's mirror image often arrive together.
fn draw(sketch: &mut Sketch) {
    sketch.health[1] = sketch.health[0];
}

fn crowded(sketch: &mut Sketch) {
    sketch.scatter(36);
}

fn far(sketch: &mut Sketch) {
    let rows = sketch.dice.pick([[0, LAST_ROW], [LAST_ROW, 0]]);
    sketch.castles = [Position::new(rows[0], 0), Position::new(rows[1], LAST_COLUMN)];
    sketch.scatter(24);
}

fn dropped_items(sketch: &mut Sketch) {
    sketch.scatter(4);
    let taken: Vec<_> = sketch.late.iter().map(|item| item.at).chain(sketch.castles).collect();
    let off_grid = [0, 1, 2, 3].map(|edge| sketch.off_grid(edge));
    for at in taken.into_iter().chain(off_grid) {
        if sketch.dice.one_in(2) {
            let item = sketch.obstacle(at);
            sketch.late.push(item);
        }
    }
}

fn stalemate(sketch: &mut Sketch) {
    match sketch.dice.roll(0..=2) {
        0 => sketch.army_limit = 0,
        1 => sketch.castles.reverse(),
        _ => sketch.health = sketch.health.map(|health| health + 5000),
    }
}

fn load_error(sketch: &mut Sketch) {
    sketch.scatter(3);
    let (side, round) = (Side::BOTH[sketch.turn as usize % 2], sketch.turn / 2);
    let at = sketch.castles[side];
    match round % 7 {
        0 => sketch.missing = Some(side),
        1 => sketch.early.push(Item { cell: Cell::Rock, at }),
        3 => sketch.early.push(Item { cell: Cell::Water, at }),
        5 => {
            sketch.missing = Some(side.enemy());
            sketch.early.push(Item { cell: Cell::Castle(side.enemy()), at });
        }
        _ => sketch.castles[side] = sketch.off_grid(round / 2 + side as u64),
    }
}
