use gridgrade_reference::castle::{
    Board, Cell, Frame, Game, Item, Outcome, Position, STEP_LIMIT, Side, check_invariants,
};
use proptest::prelude::*;

use crate::{mistake, play, sample, seeded};

/// Castles anywhere in a window, which may be tiny, crowded or against any edge.
fn boards() -> impl Strategy<Value = Board> {
    let span = |size: i32| {
        prop_oneof![
            Just(0..size),
            Just(0..5),
            Just(size - 5..size),
            Just(-1..size + 1),
            Just(6..14)
        ]
    };
    (span(20), span(40)).prop_flat_map(|(rows, columns)| {
        let room = rows.len() * columns.len();
        let place = (rows, columns).prop_map(|(row, column)| Position::new(row, column));
        let obstacle = (prop_oneof![Just(Cell::Rock), Just(Cell::Water)], place.clone());
        let obstacles = prop::collection::vec(obstacle, 0..room / 2);
        ([place.clone(), place], obstacles, [1..60, 1..60], 0..=5usize).prop_map(
            |(castles, obstacles, health, army_limit)| {
                let castles = Side::BOTH.map(|side| (Cell::Castle(side), castles[side]));
                let items = castles.into_iter().chain(obstacles);
                Board {
                    items: items.map(|(cell, at)| Item { cell, at }).collect(),
                    health,
                    army_limit,
                }
            },
        )
    })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn every_game_keeps_every_invariant(board in boards()) {
        prop_assume!(Game::load(&board, &[]).is_ok());
        let (frames, outcome) = play(&board, &[]).unwrap();
        prop_assert_eq!(check_invariants(&board, &frames, outcome), Ok(()));
        let last = frames.last().unwrap();
        prop_assert!(outcome.is_some() && (last.health.contains(&0) || last.step == Some(STEP_LIMIT)));
    }
}

#[test]
fn the_checker_names_what_each_damaged_game_breaks() {
    type Damage = fn(&mut Frame);
    // In step 2 castle 1's soldiers stand at (9, 8) and (9, 7).
    fn shift(frame: &mut Frame, to: Position) {
        frame.grid.set(Position::new(9, 8), Cell::Empty);
        frame.grid.set(to, Cell::Soldier(Side::One));
    }
    let damages: [(Damage, &str); 10] = [
        (|frame| shift(frame, Position::new(8, 20)), "a soldier stands on the water at (8, 20)"),
        (|frame| shift(frame, Position::new(9, 5)), "a soldier stands on castle 1"),
        (|frame| shift(frame, Position::new(9, 9)), "more than one cell"),
        (|frame| frame.grid.set(Position::new(9, 20), Cell::Empty), "the rock at (9, 20) is gone"),
        (|frame| frame.grid.set(Position::new(0, 0), Cell::Water), "water has appeared at (0, 0)"),
        (|frame| shift(frame, Position::new(9, 7)), "an army of 2, but the grid shows 1"),
        (
            |frame| {
                frame.grid.set(Position::new(9, 6), Cell::Soldier(Side::One));
                frame.soldiers[0] += 1;
            },
            "gained more than one",
        ),
        (
            |frame| {
                frame.grid.0[9][7..9].fill(Cell::Empty);
                frame.soldiers[0] = 0;
            },
            "has vanished",
        ),
        (|frame| frame.health[0] += 1, "risen from 90 to 91"),
        (|frame| frame.health[1] -= 1, "from 100 to 99, with 0 in reach"),
    ];
    for (damage, named) in damages {
        let (mut frames, outcome) = play(&sample(), &[]).unwrap();
        damage(&mut frames[2]);
        let breach = check_invariants(&sample(), &frames, outcome).unwrap_err();
        assert!(breach.frame == 2 && breach.what.contains(named), "{breach:?} for `{named}`");
    }
}

#[test]
fn the_checker_sees_a_move_toward_the_forbidden_side() {
    let board = Board { army_limit: 1, ..sample() };
    let (mut frames, _) = play(&board, &[]).unwrap();
    frames[4].grid = frames[2].grid.clone();
    assert!(check_invariants(&board, &frames, None).unwrap_err().what.contains("to the left"));
}

#[test]
fn the_checker_fails_on_games_played_by_wrong_rules() {
    let board = Board { army_limit: 4, health: [89, 100], ..sample() };
    for (id, named) in [
        ("always-five-soldiers", "an army of 5, and may have 4"),
        ("attacks-on-arrival", "in reach"),
        ("health-below-zero", "below 0"),
        ("plays-until-both-fall", "although a castle has fallen"),
        ("loser-in-last-line", "the last line"),
    ] {
        let (frames, outcome) = play(&board, &[mistake(id)]).unwrap();
        let breach = check_invariants(&board, &frames, outcome).unwrap_err();
        assert!(breach.what.contains(named), "{breach:?} for {id}");
    }
}

#[test]
fn the_checker_sees_a_game_that_outlasts_the_limit() {
    let board = Board { army_limit: 0, ..sample() };
    let (mut frames, outcome) = play(&board, &[]).unwrap();
    assert_eq!(outcome, Some(Outcome::Draw([90, 100])));
    frames.push(frames[STEP_LIMIT].clone());
    assert_eq!(check_invariants(&board, &frames, outcome).unwrap_err().frame, STEP_LIMIT + 1);
}
