//! `gridgrade fuzz`.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::audit;
use super::options::{MachineArgs, PackArgs};
use crate::cli::{self, Status};

use crate::kinds::castle::explore::coverage::reached_by;
use crate::kinds::castle::explore::situations::Situation;
use crate::kinds::castle::explore::{Arena, generate, saving};
use crate::kinds::castle::{self, Suite};
use crate::pack::Pack;
use crate::pipeline::Workshop;
use crate::report::feedback;
use crate::report::terminal::{Printer, Style, plain};
use crate::{files, text};

/// Write new boards, or hunt for the smallest one that a submission fails
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  gridgrade fuzz castle --out my-pack/hidden --count 20\n  \
                        gridgrade fuzz castle --against my-folder --out smallest")]
pub struct Args {
    #[command(flatten)]
    pack: PackArgs,
    /// The folder for the boards. No file in it is overwritten
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Run this submission on new boards until one fails, and write only the smallest such board
    #[arg(long, value_name = "SUBMISSION")]
    against: Option<PathBuf>,
    /// How many boards to write [default: 50], or to try with --against [default: 1000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    count: Option<u64>,
    /// One seed gives the same boards on every machine [default: a new one, or 0 with --against]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    machine: MachineArgs,
}

pub fn run(args: Args) -> Result<Status> {
    let pack = args.pack.open()?;
    castle::require(&pack, "fuzz")?;
    let mut screen = Printer::new(cli::colour());
    let status = match &args.against {
        Some(submission) => hunt(&mut screen, &args, &pack, submission)?,
        None => write_boards(&mut screen, &args)?,
    };
    cli::print(screen.finish())?;
    Ok(status)
}

fn write_boards(screen: &mut Printer, args: &Args) -> Result<Status> {
    // With a fixed default, any student could make a course's hidden boards.
    let seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(0) % 1_000_000_000);
    let count = args.count.unwrap_or(50);
    let mut reached = BTreeSet::new();
    for index in 0..count {
        let (theme, board) = generate::board(seed, index);
        // Students see the names of hidden cases, so a name does not give the seed away.
        let mark = &blake3::hash(board.to_string().as_bytes()).to_hex()[..4];
        saving::save(&args.out, &format!("{:03}-{theme}-{mark}", index + 1), &board)?;
        reached.extend(reached_by(&board));
    }
    let (boards, folder) = (text::count(count as usize, "board"), args.out.display().to_string());
    screen.prose(&format!("Wrote {boards} into {folder}, from seed {seed}."), Style::Plain);
    audit::coverage(screen, &Situation::all().difference(&reached).copied().collect::<Vec<_>>());
    screen.gap();
    let folder = shlex::try_quote(&folder)?;
    screen.line([plain(format!("To see what they miss: gridgrade audit castle --cases {folder}"))]);
    Ok(Status::Done)
}

fn hunt(screen: &mut Printer, args: &Args, pack: &Pack, submission: &Path) -> Result<Status> {
    let workshop = Workshop::start(pack, &args.machine.options())?;
    workshop.warnings.iter().for_each(|warning| cli::warn(warning));
    let suite = Suite::open(pack, workshop.solution()?)?;
    let program = workshop.build_path(submission)?;
    files::ensure_writable(&args.out)?;

    let (seed, count) = (args.seed.unwrap_or(0), args.count.unwrap_or(1000));
    let Some((tried, failure)) = Arena::new(&suite, &program)?.hunt(seed, count)? else {
        let boards = text::count(count as usize, "new board");
        let message =
            format!("No failure on {boards} from seed {seed}. Another --seed gives others.");
        screen.prose(&message, Style::Good);
        return Ok(Status::Done);
    };
    let path = saving::save(&args.out, "smallest", failure.board())?.display().to_string();
    let heading = format!("New board {tried} failed. The smallest found that fails is in {path}");
    screen.section(&heading, |screen| {
        failure.board().to_string().lines().for_each(|line| screen.line([plain(line)]));
    });
    screen.gap();
    screen.prose(failure.message(), Style::Plain);
    screen.gap();
    for line in feedback::evidence(&failure.evidence(), false).lines() {
        screen.line([plain(line)]);
    }
    let [submission, folder] = [submission, &args.out].map(|path| path.display().to_string());
    screen.section("To replay it", |screen| {
        for command in
            castle::replay_commands(&failure, &pack.argument, &submission, &folder, &path)
        {
            screen.line([plain(command)]);
        }
    });
    Ok(Status::Found)
}
