//! Works out which soldier first went astray in a step, and by which rule.

use gridgrade_reference::castle::{
    Action, Cell, Direction, Frame, Game, MOST_SOLDIERS, Position, Side, Turn,
};

use super::{Account, Topic};
use crate::text;

const ORDINALS: [&str; MOST_SOLDIERS] = ["first", "second", "third", "fourth", "fifth"];

/// One soldier's step, by the rules.
struct Walk<'a> {
    turn: &'a Turn,
    /// The castle's turn, if the soldier is new in this step.
    issue: Option<&'a Turn>,
    end: Position,
}

/// `game` has just played the step that `right` shows.
pub fn first_astray(game: &Game, right: &Frame, given: &Frame) -> Option<Account> {
    Side::BOTH.into_iter().find_map(|side| {
        let [should, are] = [right, given].map(|frame| frame.grid.find(Cell::Soldier(side)));
        if should == are {
            return None;
        }
        let walks = walks(game, side);
        if are.len() != should.len() {
            return wrong_number(game, side, &walks, &are, given.soldiers[side]);
        }
        let (_, ends) = likeliest_ends(&walks, &are)?;
        let (walk, end) = walks.iter().zip(ends).find(|(walk, end)| walk.end != *end)?;
        let target = game.castles()[side.enemy()];
        Some(match walk.issue {
            Some(issue) => wrong_start(walk, issue, end, target),
            None => wrong_move(walk, end, target),
        })
    })
}

fn walks<'a>(game: &'a Game, side: Side) -> Vec<Walk<'a>> {
    let (castle, soldiers): (Vec<&Turn>, Vec<_>) = game
        .turns()
        .iter()
        .filter(|turn| turn.side == side)
        .partition(|turn| turn.soldier.is_none());
    let issue = castle.into_iter().find(|turn| turn.action != Action::Blocked);
    let newest = soldiers.len().checked_sub(1);
    let walk = |turn: &'a Turn| Walk {
        turn,
        issue: issue.filter(|_| turn.soldier == newest),
        end: end_of(turn),
    };
    soldiers.into_iter().map(walk).collect()
}

fn end_of(turn: &Turn) -> Position {
    match turn.action {
        Action::Go(direction) => turn.from.toward(direction),
        Action::Attack | Action::Blocked => turn.from,
    }
}

/// Soldiers look alike, so each is given the place that makes the fewest and mildest departures.
fn likeliest_ends(walks: &[Walk], places: &[Position]) -> Option<(u64, Vec<Position>)> {
    let Some((walk, later)) = walks.split_first() else {
        return Some((0, Vec::new()));
    };
    let order = walk.turn.side.order();
    let starts = match walk.issue {
        Some(issue) => order.map(|direction| issue.from.toward(direction)).to_vec(),
        None => vec![walk.turn.from],
    };
    let cost = |end: Position| {
        let legal =
            |start: &Position| *start == end || order.iter().any(|&way| start.toward(way) == end);
        match end == walk.end {
            true => 0,
            // Among equals, the soldiers that act early are taken to be right.
            false if starts.iter().any(legal) => 100 + later.len() as u64,
            false => 1000 + 100 * walk.turn.from.squared_distance(end),
        }
    };
    let choose = |taken: usize| {
        let (rest, ends) =
            likeliest_ends(later, &[&places[..taken], &places[taken + 1..]].concat())?;
        Some((cost(places[taken]) + rest, [vec![places[taken]], ends].concat()))
    };
    (0..places.len()).filter_map(choose).min()
}

/// `said` is the army's size on the program's status line.
fn wrong_number(
    game: &Game,
    side: Side,
    walks: &[Walk],
    places: &[Position],
    said: usize,
) -> Option<Account> {
    let castle = game.castles()[side];
    let (is, should) = (places.len(), walks.len());
    let issued = walks.last().and_then(|walk| walk.issue);
    let had_turn = game.turns().iter().any(|turn| turn.side == side && turn.soldier.is_none());
    let why = match issued {
        Some(_) if is > should => {
            "A castle issues one soldier a step, and a soldier that moves leaves its cell empty."
                .to_owned()
        }
        _ if is > should && said != is => "A soldier that moves leaves its cell empty.".to_owned(),
        _ if is > should && had_turn => {
            "None of its five cells was free, so it issues none.".to_owned()
        }
        _ if is > should => format!("NumSoldiers is {should}, so it issues no more."),
        Some(issue) if said == is => {
            format!("It issues one on {}, the first free cell in its order.", end_of(issue))
        }
        _ => "Soldiers never die or share a cell.".to_owned(),
    };
    let soldiers = text::count(is, "soldier");
    let message = format!("{side} has {soldiers} on the grid; the rules give {should}. {why}");
    let lost = walks.iter().map(|walk| walk.end).find(|end| !places.contains(end));
    let stray = places.iter().copied().find(|&at| walks.iter().all(|walk| walk.end != at));
    Some(match said == is {
        true => Account::new(Topic::Issuing, message).at(castle),
        false => Account::new(Topic::Moving, message).at(lost.or(stray)?),
    })
}

fn wrong_start(walk: &Walk, issue: &Turn, end: Position, target: Position) -> Account {
    let (side, start) = (issue.side, walk.turn.from);
    let then = match walk.turn.action {
        Action::Go(_) => format!("moves to {} in the same step", walk.end),
        Action::Attack => "attacks from there in the same step".to_owned(),
        Action::Blocked => "finds no free cell to move to".to_owned(),
    };
    let order = side.order().map(|direction| direction.to_string()).join(", ");
    let mut message = format!(
        "{side}'s new soldier ended on {end}; the rules give {}. It is issued on {start}, the \
         first free cell in its castle's order ({order}), and {then}.",
        walk.end
    );
    if end.touches(start) && matches!(walk.turn.action, Action::Go(_)) {
        message += &format!(" {}", reason(walk, end, target));
    }
    Account::new(Topic::Issuing, message).at(issue.from)
}

fn wrong_move(walk: &Walk, end: Position, target: Position) -> Account {
    let Turn { side, from, action, .. } = *walk.turn;
    let ordinal = walk.turn.soldier.and_then(|index| ORDINALS.get(index)).unwrap_or(&"last");
    let did = if end == from { "stayed".to_owned() } else { format!("moved to {end}") };
    let should =
        if walk.end == from { "keep it there".to_owned() } else { format!("give {}", walk.end) };
    let why = reason(walk, end, target);
    let message = format!("{side}'s {ordinal} soldier at {from} {did}; the rules {should}. {why}");
    Account::new(if action == Action::Attack { Topic::Attacking } else { Topic::Moving }, message)
        .at(from)
}

/// Why the rules do not take the soldier to `end`.
fn reason(walk: &Walk, end: Position, target: Position) -> String {
    let Turn { side, from, action, around, .. } = *walk.turn;
    let enemy = side.enemy();
    let [right, given, own] = [walk.end, end, from].map(|at| at.squared_distance(target));
    if action == Action::Attack {
        return format!(
            "It began its turn on one of the eight cells around {enemy}, so it attacks and stays."
        );
    }
    if end == from {
        return match right < own {
            true => "It is not in reach of the enemy castle, and that cell was free at its turn.",
            false => "A soldier moves whenever one of its five cells is free, even if that brings it no nearer.",
        }
        .to_owned();
    }
    let Some(direction) = Direction::ALL.into_iter().find(|&way| from.toward(way) == end) else {
        return "A soldier moves one cell in a turn.".to_owned();
    };
    match (
        side.order().iter().position(|&way| way == direction).and_then(|place| around[place]),
        action,
    ) {
        (None, _) => format!("The soldiers of {side} never move {direction}."),
        (Some(Cell::Soldier(_)), _) => format!(
            "At its turn another soldier stood on {end}. Both castles issue, then castle 1's \
             soldiers act, then castle 2's, each army oldest first."
        ),
        (Some(Cell::Empty), Action::Go(chosen)) if right == given => {
            format!("Both are equally near {enemy}, and {chosen} comes first.")
        }
        (Some(Cell::Empty), _) => format!(
            "In a straight line {} is nearer to {enemy} at {target}: its squared distance is \
             {right}, against {given}.",
            walk.end
        ),
        (Some(held), _) => format!("Only an empty cell is free, and {end} holds {held}."),
    }
}
