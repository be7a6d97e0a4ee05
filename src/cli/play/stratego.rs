//! `gridgrade play stratego`.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, IsTerminal};

use anyhow::Result;
use gridgrade_reference::stratego::{Board, Identity, screen};

use crate::cli::{Status, print};
use crate::text;

/// Print the Stratego screen, with a random legal board
///
/// The colour codes are part of the assignment, so they are kept in a pipe or a file.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  gridgrade play stratego --seed 7 --name 'Sample Student' --euid ss0001"
)]
pub struct Args {
    /// Print the same board every time, on every machine
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The student's name
    #[arg(long, default_value_t = Identity::default().name)]
    name: String,
    /// The student's campus id
    #[arg(long, default_value_t = Identity::default().euid)]
    euid: String,
    /// The student's e-mail address
    #[arg(long, default_value_t = Identity::default().email)]
    email: String,
    /// The department's name
    #[arg(long, default_value_t = Identity::default().department)]
    department: String,
    /// The course's code
    #[arg(long, default_value_t = Identity::default().course)]
    course: String,
    /// Leave the colour codes out
    #[arg(long)]
    no_color: bool,
}

pub fn run(args: Args) -> Result<Status> {
    let mut identity = Identity::default();
    identity.name = text::printable(args.name);
    identity.euid = text::printable(args.euid);
    identity.email = text::printable(args.email);
    identity.department = text::printable(args.department);
    identity.course = text::printable(args.course);
    let seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(()));
    let plain_terminal =
        io::stdout().is_terminal() && !colored::control::SHOULD_COLORIZE.should_colorize();
    print(screen(&identity, &Board::random(seed), !args.no_color && !plain_terminal))?;
    Ok(Status::Done)
}
