//! `gridgrade play`.

mod castle;
mod stratego;

use anyhow::Result;

use super::Status;

/// Print the reference's output
#[derive(clap::Subcommand)]
#[command(
    after_help = "Examples:\n  gridgrade play castle cases/castle/sample.txt\n  gridgrade play stratego --seed 7"
)]
pub enum Game {
    Castle(castle::Args),
    Stratego(stratego::Args),
}

pub fn run(game: Game) -> Result<Status> {
    match game {
        Game::Castle(args) => castle::run(args),
        Game::Stratego(args) => stratego::run(args),
    }
}
