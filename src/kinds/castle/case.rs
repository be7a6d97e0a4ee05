//! A board, and the output that is expected for it.

use std::sync::{Arc, OnceLock};

use anyhow::Result;
use gridgrade_reference::castle::{self, Action, Board, Game, STEP_LIMIT};

use super::compare;
use super::reading::{Reading, Signature};
use crate::engine::solution::expected_run;
use crate::engine::{Input, OutputFile, Runner};
use crate::files::Files;
use crate::pack::Compare;

/// A game of more steps than this gets the longer time limits.
pub const LONG_GAME: usize = 200;

#[derive(Clone)]
pub struct Case {
    pub board: Board,
    pub compare: Compare,
    pub course: Course,
    /// Whether the expected output is one that the built-in rules accept.
    pub follows_rules: bool,
    /// Stands for all that a verdict depends on besides the program.
    pub key: String,
    /// Made on first use, since a class whose verdicts are remembered never needs it.
    expected: OnceLock<Arc<Expected>>,
}

pub struct Expected {
    pub text: Vec<u8>,
    pub reading: Reading,
    pub signature: Option<Signature>,
    /// Where any of several load errors will do, the line of each.
    pub load_errors: Vec<&'static str>,
}

impl Case {
    pub fn by_rules(board: Board, compare: Compare) -> Self {
        let key = blake3::hash(format!("{compare:?} {board}").as_bytes()).to_string();
        let course = Course::of(&board);
        Self { board, compare, course, follows_rules: true, key, expected: OnceLock::new() }
    }

    /// Expects what a pack's own solution wrote.
    pub fn expecting(mut self, output: Vec<u8>) -> Self {
        self.key += &blake3::hash(&output).to_hex();
        self.follows_rules = compare::mismatch(self.expected(), Compare::Words, &output).is_none();
        // A solution that makes one of the accepted choices does not rule out the others.
        if !self.follows_rules || self.compare == Compare::Exact {
            self.expected = Arc::new(Expected::of(output, Vec::new())).into();
        }
        self
    }

    pub fn output_of(&self, solution: &dyn Runner, case_name: &str) -> Result<Vec<u8>> {
        Ok(match expected_run(solution, &self.input(), case_name)?.output_file {
            OutputFile::Written(output) => output,
            OutputFile::Missing | OutputFile::NotPlain => Vec::new(),
        })
    }

    pub fn expected(&self) -> &Expected {
        self.expected.get_or_init(|| {
            let errors = Game::load(&self.board, &[]).err().unwrap_or_default();
            let lines = errors.into_iter().map(|error| error.line()).collect();
            Arc::new(Expected::of(castle::transcript(&self.board, &[]).into_bytes(), lines))
        })
    }

    pub fn input(&self) -> Input {
        let [board, output] = ["board.txt", "output.txt"].map(String::from);
        Input {
            arguments: vec![board.clone(), output.clone()],
            files: Files::from([(board, self.board.to_string().into_bytes())]),
            output_file: Some(output),
            long: self.course.steps > LONG_GAME || !self.follows_rules,
            ..Input::default()
        }
    }
}

impl Expected {
    fn of(text: Vec<u8>, load_errors: Vec<&'static str>) -> Self {
        let reading = Reading::of(&text);
        Self { signature: reading.signature(), reading, text, load_errors }
    }
}

/// How a board plays by the rules, in brief.
#[derive(Clone, Copy, Default)]
pub struct Course {
    pub loads: bool,
    pub steps: usize,
    /// Why honest readings of the handout differ on this board, if they do.
    pub dispute: Option<&'static str>,
}

impl Course {
    pub fn of(board: &Board) -> Self {
        let Ok(mut game) = Game::load(board, &[]) else {
            return Self::default();
        };
        let castles = game.castles();
        let mut dispute = None;
        while let Some(has_fallen) = game.next_frame().map(|frame| frame.health.contains(&0)) {
            for turn in game.turns().iter().filter(|turn| turn.soldier.is_none()) {
                if let Action::Go(direction) = turn.action
                    && turn.from.toward(direction).touches(castles[turn.side.enemy()])
                {
                    dispute = Some("a soldier is issued already within reach of the enemy castle");
                }
            }
            if has_fallen && game.steps() == STEP_LIMIT {
                dispute = Some("a castle falls in step 1000 itself");
            }
        }
        Self { loads: true, steps: game.steps(), dispute }
    }
}
