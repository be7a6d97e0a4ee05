//! The castle reference, through its public interface.

mod board_files;
mod invariants;
mod worked_example;

use gridgrade_reference::castle::{Board, Frame, Game, Mistake, Outcome};
use proptest::test_runner::{Config, RngSeed};

const SAMPLE: &str = include_str!("sample/board.txt");

fn sample() -> Board {
    SAMPLE.parse().unwrap()
}

fn mistake(id: &str) -> Mistake {
    Mistake::all().into_iter().find(|mistake| mistake.id() == id).unwrap()
}

/// `None` for a board that does not load.
fn play(board: &Board, mistakes: &[Mistake]) -> Option<(Vec<Frame>, Option<Outcome>)> {
    let mut game = Game::load(board, mistakes).ok()?;
    let frames = std::iter::from_fn(|| game.next_frame().cloned()).collect();
    Some((frames, game.outcome()))
}

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
