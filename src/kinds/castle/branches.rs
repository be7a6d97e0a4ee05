//! The situations that tell apart the ten branches of a program written long-hand: one for each
//! side and direction, each with its own tests for the edges and for what is in the way.

use std::fmt;

use gridgrade_reference::castle::{Action, COLUMNS, Cell, Direction, Position, ROWS, Side, Turn};

pub const EDGES: [Direction; 4] =
    [Direction::Up, Direction::Down, Direction::Left, Direction::Right];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Branch {
    pub is_issuing: bool,
    side: Side,
    way: Direction,
    event: Event,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Event {
    /// Goes this way, from or onto the outermost cells of that edge.
    GoesAt(Direction),
    /// Would go this way, but for that edge.
    StopsAt(Direction),
    /// Would go this way, but for what stands there.
    StopsFor(Cell),
}

impl Branch {
    pub fn all() -> Vec<Self> {
        let mut all = Vec::new();
        for (side, is_issuing) in
            Side::BOTH.into_iter().flat_map(|side| [(side, true), (side, false)])
        {
            for way in side.order() {
                let crossed = EDGES.into_iter().filter(|&edge| leads_over(way, edge));
                let in_the_way =
                    [Cell::Rock, Cell::Water, Cell::Soldier(side), Cell::Soldier(side.enemy())];
                // A soldier never gets behind its own castle.
                let is_vertical = matches!(way, Direction::Up | Direction::Down);
                let own_castle = (!is_issuing && is_vertical).then_some(Cell::Castle(side));
                let events = (EDGES.map(Event::GoesAt).into_iter())
                    .chain(crossed.map(Event::StopsAt))
                    .chain(in_the_way.into_iter().chain(own_castle).map(Event::StopsFor));
                all.extend(events.map(|event| Self { is_issuing, side, way, event }));
            }
        }
        // Castle 2 issues before castle 1's soldiers can take the cell that its last soldier left.
        let event = Event::StopsFor(Cell::Soldier(Side::One));
        all.retain(|branch| {
            *branch != Self { is_issuing: true, side: Side::Two, way: Direction::Left, event }
        });
        all
    }

    /// Those that a turn decides on. `target` is the enemy castle.
    pub fn of(turn: &Turn, target: Position) -> Vec<Self> {
        let Turn { side, from, action, around, .. } = *turn;
        let is_issuing = turn.soldier.is_none();
        let rank = |way: Direction| {
            let distance = if is_issuing { 0 } else { from.toward(way).squared_distance(target) };
            (distance, side.order().iter().position(|&other| other == way))
        };
        let mut branches = Vec::new();
        for (way, cell) in side.order().into_iter().zip(around) {
            let to = from.toward(way);
            let events: Vec<_> = match (action, cell) {
                (Action::Attack, _) => Vec::new(),
                (Action::Go(chosen), _) if chosen == way => {
                    edges_under(from).chain(edges_under(to)).map(Event::GoesAt).collect()
                }
                (Action::Go(chosen), _) if rank(chosen) < rank(way) => Vec::new(),
                (_, Some(cell)) => vec![Event::StopsFor(cell)],
                // Beyond a corner, a test for either edge would do.
                (_, None) if edges_beyond(to).count() > 1 => Vec::new(),
                (_, None) => edges_beyond(to).map(Event::StopsAt).collect(),
            };
            branches.extend(events.into_iter().map(|event| Self { is_issuing, side, way, event }));
        }
        branches
    }
}

impl fmt::Display for Branch {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { is_issuing, side, way, event } = *self;
        let (who, act) = if is_issuing { ("", "issue") } else { ("'s soldier", "move") };
        match event {
            Event::GoesAt(edge) => {
                write!(out, "{side}{who} {act}s {way} at the {} edge", place(edge))
            }
            Event::StopsAt(edge) => {
                write!(out, "{side}{who} would {act} {way} but for the {} edge", place(edge))
            }
            Event::StopsFor(cell) => write!(out, "{side}{who} would {act} {way} but for {cell}"),
        }
    }
}

/// `top` for up, `bottom-left` for down-left.
pub fn place(way: Direction) -> String {
    way.to_string().replace("up", "top").replace("down", "bottom")
}

fn leads_over(way: Direction, edge: Direction) -> bool {
    let [step, outward] = [way, edge].map(|direction| Position::new(0, 0).toward(direction));
    step.row * outward.row + step.column * outward.column > 0
}

pub fn edges_beyond(at: Position) -> impl Iterator<Item = Direction> {
    let beyond = [at.row < 0, at.row >= ROWS as i32, at.column < 0, at.column >= COLUMNS as i32];
    EDGES.into_iter().zip(beyond).filter_map(|(edge, is_beyond)| is_beyond.then_some(edge))
}

/// The edges among whose outermost cells a cell of the grid is.
pub fn edges_under(at: Position) -> impl Iterator<Item = Direction> {
    EDGES.into_iter().filter(move |&edge| at.is_on_grid() && !at.toward(edge).is_on_grid())
}
