//! `gridgrade fuzz`.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::audit;
use super::options::{MachineArgs, PackArgs};
use crate::cli::{self, Status};

use crate::engine::{Hunt, Tools};
use crate::pack::Pack;
use crate::pipeline::Environment;
use crate::report::feedback;
use crate::report::terminal::{Printer, Style, plain};
use crate::{files, kinds, text};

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
    let mut printer = Printer::new(cli::colour());
    let status = match &args.against {
        Some(submission) => hunt(&mut printer, &args, &pack, submission)?,
        None => write_cases(&mut printer, &args, &pack)?,
    };
    cli::print(printer.finish())?;
    Ok(status)
}

fn write_cases(printer: &mut Printer, args: &Args, pack: &Pack) -> Result<Status> {
    let judge = kinds::of(pack)?.open(pack, Tools { only_generates: true, ..Tools::default() })?;
    let explorer = audit::explorer(&*judge, pack, "fuzz")?;
    // With a fixed default, any student could make a course's hidden cases.
    let seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(0) % 1_000_000_000);
    let count = args.count.unwrap_or(50);
    let coverage = explorer.write_new(seed, count, &args.out)?;
    let (cases, folder) =
        (text::count(count as usize, explorer.noun()), args.out.to_string_lossy());
    printer.prose(&format!("Wrote {cases} into {folder}, from seed {seed}."), Style::Plain);
    audit::coverage(printer, &coverage);
    printer.gap();
    let (pack, folder) = (shlex::try_quote(&pack.argument)?, shlex::try_quote(&folder)?);
    printer
        .line([plain(format!("To see what they miss: gridgrade audit {pack} --cases {folder}"))]);
    Ok(Status::Done)
}

fn hunt(printer: &mut Printer, args: &Args, pack: &Pack, submission: &Path) -> Result<Status> {
    let environment = Environment::start(pack, &args.machine.options())?;
    environment.warnings.iter().for_each(|warning| cli::warn(warning));
    let judge = environment.open_judge(pack)?;
    let explorer = audit::explorer(&*judge, pack, "fuzz")?;
    let program = &environment.build_path(submission)?;
    files::ensure_writable(&args.out)?;
    let (seed, count, noun) = (args.seed.unwrap_or(0), args.count.unwrap_or(1000), explorer.noun());
    let Some(found) =
        explorer.hunt(Hunt { program, submission, seed, count, folder: &args.out })?
    else {
        let inputs = text::count(count as usize, &format!("new {noun}"));
        let message =
            format!("No failure on {inputs} from seed {seed}. Another --seed gives others.");
        printer.prose(&message, Style::Good);
        return Ok(Status::Done);
    };

    let (tried, path) = (found.inputs_tried, found.path.display());
    let heading = format!("New {noun} {tried} failed. The smallest found that fails is in {path}");
    let lines = |printer: &mut Printer, text: &str| {
        text.lines().for_each(|line| printer.line([plain(line)]))
    };
    printer.section(&heading, |printer| lines(printer, &text::excerpt(&found.content, 60)));
    printer.gap();
    printer.prose(&found.message, Style::Plain);
    printer.gap();
    lines(printer, &feedback::evidence(&found.evidence, false));
    printer.section("To replay it", |printer| lines(printer, &found.replay.join("\n")));
    Ok(Status::Found)
}
