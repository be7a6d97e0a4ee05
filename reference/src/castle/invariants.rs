//! What holds in every game, checked on printed frames without playing it.

use super::{Board, Cell, Frame, Game, Grid, Outcome, Position, STEP_LIMIT, Side};

/// An invariant that a game breaks.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Breach {
    /// The index of the frame that shows it. The loaded board is 0.
    pub frame: usize,
    /// A clause such as "a soldier stands on the water at (8, 20)".
    pub what: String,
}

/// Checks a game's frames, which start with the loaded board, and its last line if it has one.
///
/// # Errors
/// The first breach.
pub fn check_invariants(
    board: &Board,
    frames: &[Frame],
    outcome: Option<Outcome>,
) -> Result<(), Breach> {
    let breach = |frame, what: &str| Breach { frame, what: what.to_owned() };
    let mut game = Game::load(board, &[])
        .map_err(|_| breach(0, "a game is played although a castle cannot be loaded"))?;
    let castles = game.castles();
    let Some(loaded) = game.next_frame() else {
        return Ok(());
    };
    let mut before = State { health: board.health, armies: Default::default() };
    for (index, frame) in frames.iter().enumerate() {
        let check = || {
            let now = State { health: frame.health, armies: armies(&loaded.grid, &frame.grid)? };
            Side::BOTH.into_iter().try_for_each(|side| {
                check_count(side, frame, &now, if index == 0 { 0 } else { board.army_limit })?;
                check_army(side, castles, &before.armies[side], &now.armies[side])?;
                check_health(side, castles, &before, &now)
            })?;
            require(index <= STEP_LIMIT, || format!("the game goes on after step {STEP_LIMIT}"))?;
            require(before.health.iter().all(|&health| health > 0), || {
                "the game goes on although a castle has fallen".to_owned()
            })?;
            Ok(now)
        };
        before = check().map_err(|what| Breach { frame: index, what })?;
    }
    match outcome {
        Some(outcome) if outcome != Outcome::of(before.health) => Err(breach(
            frames.len().saturating_sub(1),
            "the last line does not agree with the healths",
        )),
        _ => Ok(()),
    }
}

struct State {
    health: [i32; 2],
    armies: [Vec<Position>; 2],
}

fn require(holds: bool, what: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(what()) }
}

/// Where the soldiers are, provided that nothing else differs from the loaded grid.
fn armies(loaded: &Grid, grid: &Grid) -> Result<[Vec<Position>; 2], String> {
    let mut armies: [Vec<_>; 2] = Default::default();
    for at in loaded.differences(grid) {
        let [was, is] = [loaded, grid].map(|grid| grid.get(at).unwrap_or(Cell::Empty));
        let ground = match was {
            Cell::Rock => "the rock".to_owned(),
            Cell::Water => "the water".to_owned(),
            _ => was.to_string(),
        };
        match (was, is) {
            (Cell::Empty, Cell::Soldier(side)) => armies[side].push(at),
            (_, Cell::Soldier(_)) => return Err(format!("a soldier stands on {ground} at {at}")),
            (Cell::Empty, _) => return Err(format!("{is} has appeared at {at}")),
            (_, Cell::Empty) => return Err(format!("{ground} at {at} is gone")),
            _ => return Err(format!("{ground} at {at} has turned into {is}")),
        }
    }
    Ok(armies)
}

fn check_count(side: Side, frame: &Frame, now: &State, limit: usize) -> Result<(), String> {
    let (seen, said) = (now.armies[side].len(), frame.soldiers[side]);
    require(seen <= limit, || format!("{side} has an army of {seen}, and may have {limit}"))?;
    require(seen == said, || {
        format!("the status line gives {side} an army of {said}, but the grid shows {seen}")
    })
}

fn check_army(
    side: Side,
    castles: [Position; 2],
    before: &[Position],
    now: &[Position],
) -> Result<(), String> {
    require(now.len() >= before.len(), || {
        format!("a soldier of {side} has vanished, or shares a cell with another")
    })?;
    require(now.len() <= before.len() + 1, || {
        format!("{side} has gained more than one soldier in a step")
    })?;
    let one_turn = |from: Position, to| {
        from == to || side.order().into_iter().any(|direction| from.toward(direction) == to)
    };
    let could_reach = |soldier: usize, to| match before.get(soldier) {
        Some(&from) => one_turn(from, to),
        None => side.order().into_iter().any(|way| one_turn(castles[side].toward(way), to)),
    };
    require(can_pair(0, now, &could_reach), || {
        let back = ["left", "right"][side];
        format!("a soldier of {side} has moved more than one cell, or to the {back}")
    })
}

/// Soldiers look alike, so any way to give each from `soldier` on a place of its own will do.
fn can_pair(soldier: usize, places: &[Position], fits: &impl Fn(usize, Position) -> bool) -> bool {
    places.is_empty()
        || (0..places.len()).any(|taken| {
            fits(soldier, places[taken])
                && can_pair(soldier + 1, &[&places[..taken], &places[taken + 1..]].concat(), fits)
        })
}

/// Checks the health of the castle that `side` attacks.
fn check_health(
    side: Side,
    castles: [Position; 2],
    before: &State,
    now: &State,
) -> Result<(), String> {
    let enemy = side.enemy();
    let (was, is) = (before.health[enemy], now.health[enemy]);
    require(is >= 0, || format!("{enemy}'s health is {is}, below 0"))?;
    require(is <= was, || format!("{enemy}'s health has risen from {was} to {is}"))?;
    let in_reach = |at: Position| at.touches(castles[enemy]);
    let attackers = before.armies[side].iter().filter(|&&at| in_reach(at)).count() as i32;
    let new_one_may_attack = now.armies[side].len() > before.armies[side].len()
        && side.order().into_iter().any(|way| in_reach(castles[side].toward(way)));
    let after = |hits: i32| was.saturating_sub(hits).max(0);
    require(is == after(attackers) || new_one_may_attack && is == after(attackers + 1), || {
        format!("{enemy}'s health went from {was} to {is}, with {attackers} in reach to attack it")
    })
}
