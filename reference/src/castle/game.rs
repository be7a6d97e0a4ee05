//! The rules of play. Wherever `self.mistakes` is asked, the answer is no for the true rules.

use super::mistakes::{Switch, Switches};
use super::{
    Board, Cell, Direction, Frame, Grid, LoadError, MOST_SOLDIERS, Mistake, Outcome, Position,
    Side, loading,
};

/// A game in which both castles still stand after this step is a draw.
pub const STEP_LIMIT: usize = 1000;

/// What a castle or a soldier did in a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Turn {
    /// Whose turn it was.
    pub side: Side,
    /// The soldier, from 0 for the oldest. `None` is the castle, with a soldier to issue.
    pub soldier: Option<usize>,
    /// Where it stood.
    pub from: Position,
    /// What its five cells held at that moment, in its side's order. `None` is off the grid.
    pub around: [Option<Cell>; 5],
    /// What it did.
    pub action: Action,
}

/// What a turn came to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// The castle put a new soldier on this neighbour, or the soldier moved to it.
    Go(Direction),
    /// The soldier attacked.
    Attack,
    /// None of the five cells was free.
    Blocked,
}

/// A game in progress.
#[derive(Clone, Debug)]
pub struct Game {
    frame: Frame,
    terrain: Grid,
    castles: [Position; 2],
    /// Oldest first.
    armies: [Vec<Position>; 2],
    army_limit: usize,
    steps: usize,
    started: bool,
    turns: Vec<Turn>,
    mistakes: Switches,
}

impl Game {
    /// Loads a board as a program with these mistakes would; with none, by the rules.
    ///
    /// # Errors
    /// Every load error that applies, in file order and with missing castles last.
    pub fn load(board: &Board, mistakes: &[Mistake]) -> Result<Self, Vec<LoadError>> {
        let mistakes = Switches::of(mistakes);
        let (grid, castles) = loading::load(board, mistakes)?;
        Ok(Self {
            terrain: grid.clone(),
            frame: Frame { step: None, grid, health: board.health, soldiers: [0; 2] },
            castles,
            armies: Default::default(),
            army_limit: board.army_limit,
            steps: 0,
            started: mistakes.has(Switch::NoLoadedBoard),
            turns: Vec::new(),
            mistakes,
        })
    }

    /// The loaded board at first, then the board after each step, then `None`.
    pub fn next_frame(&mut self) -> Option<&Frame> {
        if std::mem::replace(&mut self.started, true) {
            if self.is_over() {
                return None;
            }
            self.play_step();
            self.frame.step = Some(self.steps - usize::from(self.mistakes.has(Switch::FromZero)));
        }
        self.frame.soldiers = match self.mistakes.has(Switch::ShowsLimit) {
            false => self.armies.each_ref().map(Vec::len),
            true => [self.army_limit; 2],
        };
        Some(&self.frame)
    }

    /// How many steps have been played.
    pub fn steps(&self) -> usize {
        self.steps
    }

    /// The turns of the latest step, in order.
    pub fn turns(&self) -> &[Turn] {
        &self.turns
    }

    /// Where each castle stands.
    pub fn castles(&self) -> [Position; 2] {
        self.castles
    }

    /// The last line, were the game to stop now. Only a mistake makes it `None`.
    pub fn outcome(&self) -> Option<Outcome> {
        self.mistakes.reported(Outcome::of(self.frame.health), self.frame.health)
    }

    fn is_over(&self) -> bool {
        let enough = if self.mistakes.has(Switch::UntilBothFall) { 2 } else { 1 };
        self.steps >= STEP_LIMIT || self.fallen() >= enough
    }

    fn fallen(&self) -> usize {
        self.frame.health.iter().filter(|&&health| health <= 0).count()
    }

    fn play_step(&mut self) {
        self.steps += 1;
        self.turns.clear();
        let veterans = self.armies.each_ref().map(Vec::len);
        for (phase, side) in self.mistakes.phases() {
            match phase {
                Phase::Issue => self.issue(side),
                Phase::Act => self.act_with_army(side, veterans[side]),
            }
        }
    }

    fn issue(&mut self, side: Side) {
        let ignores_limit = self.mistakes.has_for(side, Switch::AlwaysFive);
        if self.armies[side].len() >= if ignores_limit { MOST_SOLDIERS } else { self.army_limit } {
            return;
        }
        let castle = self.castles[side];
        let first_free = self.free_directions(side, castle, Phase::Issue).next();
        self.record(side, None, castle, first_free.map_or(Action::Blocked, Action::Go));
        if let Some(direction) = first_free {
            self.frame.grid.set(castle.toward(direction), Cell::Soldier(side));
            self.armies[side].push(castle.toward(direction));
        }
    }

    /// `veterans` is how many of its soldiers are older than this step.
    fn act_with_army(&mut self, side: Side, veterans: usize) {
        let mistakes = self.mistakes;
        let has = |switch| mistakes.has_for(side, switch);
        if has(Switch::SkipsSecondArmy) && self.fallen() > 0 {
            return;
        }
        let acting = if has(Switch::NewSoldierWaits) { veterans } else { self.armies[side].len() };
        for place in 0..acting {
            if has(Switch::StopsOnceEnemyFalls) && self.frame.health[side.enemy()] <= 0 {
                return;
            }
            self.act(side, if has(Switch::NewestFirst) { acting - 1 - place } else { place });
        }
    }

    fn act(&mut self, side: Side, soldier: usize) {
        let mistakes = self.mistakes;
        let has = |switch| mistakes.has_for(side, switch);
        let (from, target) = (self.armies[side][soldier], self.castles[side.enemy()]);
        let in_reach = |at: Position| {
            at.touches(target) && !(has(Switch::NoDiagonalReach) && is_diagonal(at, target))
        };
        if in_reach(from) {
            self.attack(side, soldier);
            if has(Switch::MovesAfterAttack) {
                self.advance(side, soldier);
            }
        } else {
            self.advance(side, soldier);
            if has(Switch::AttacksOnArrival) && in_reach(self.armies[side][soldier]) {
                self.attack(side, soldier);
            }
        }
    }

    fn attack(&mut self, side: Side, soldier: usize) {
        let from = self.armies[side][soldier];
        self.record(side, Some(soldier), from, Action::Attack);
        let harmless = self.mistakes.has_for(side, Switch::NoDiagonalDamage)
            && is_diagonal(from, self.castles[side.enemy()]);
        let floor = if self.mistakes.has_for(side.enemy(), Switch::NoFloor) { i32::MIN } else { 0 };
        let health = &mut self.frame.health[side.enemy()];
        if *health > floor && !harmless {
            *health -= 1;
        }
    }

    fn advance(&mut self, side: Side, soldier: usize) {
        let (from, target) = (self.armies[side][soldier], self.castles[side.enemy()]);
        let distance = |at| self.mistakes.distance(side, at, target);
        let has = |switch| self.mistakes.has_for(side, switch);
        let mut best = None;
        for direction in self.free_directions(side, from, Phase::Act) {
            let far = distance(from.toward(direction));
            if best.is_none_or(|(_, least)| far < least || far == least && has(Switch::LastTie)) {
                best = Some((direction, far));
            }
        }
        let refuses = |far| {
            has(Switch::OnlyNearer) && far >= distance(from)
                || has(Switch::NeverFarther) && far > distance(from)
        };
        let choice = best.filter(|&(_, far)| !refuses(far)).map(|(direction, _)| direction);
        let uncovers_water =
            has(Switch::WaterComesBack) && self.terrain.get(from) == Some(Cell::Water);

        self.record(side, Some(soldier), from, choice.map_or(Action::Blocked, Action::Go));
        if let Some(direction) = choice {
            self.frame.grid.set(from, if uncovers_water { Cell::Water } else { Cell::Empty });
            self.frame.grid.set(from.toward(direction), Cell::Soldier(side));
            self.armies[side][soldier] = from.toward(direction);
        }
    }

    fn free_directions(
        &self,
        side: Side,
        from: Position,
        phase: Phase,
    ) -> impl Iterator<Item = Direction> {
        self.mistakes.order(side, phase).into_iter().filter(move |&direction| {
            let to = from.toward(direction);
            match self.frame.grid.get(to) {
                Some(Cell::Empty) => !self.mistakes.shuts(side, phase, to),
                Some(Cell::Water) => {
                    self.mistakes.enters_water(side, phase) && !self.mistakes.shuts(side, phase, to)
                }
                _ => false,
            }
        })
    }

    fn record(&mut self, side: Side, soldier: Option<usize>, from: Position, action: Action) {
        let around = side.order().map(|direction| self.frame.grid.get(from.toward(direction)));
        self.turns.push(Turn { side, soldier, from, around, action });
    }
}

/// The two things that a side does in a step.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Phase {
    Issue,
    Act,
}

fn is_diagonal(from: Position, to: Position) -> bool {
    from.row != to.row && from.column != to.column
}
