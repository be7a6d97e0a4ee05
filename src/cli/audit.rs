//! `gridgrade audit`.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::options::{MachineArgs, PackArgs};
use crate::cli::{self, Status};
use crate::engine::audit::{Audit, Coverage, Remark};
use crate::engine::{Explore, Judge, Tools};
use crate::pack::Pack;
use crate::pipeline::Environment;
use crate::report::terminal::{Align, Printer, Style, plain, styled};
use crate::{kinds, text};

/// Show which known mistakes the cases catch, and which situations they never reach
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gridgrade audit castle\n  gridgrade audit my-pack --fill my-pack"
)]
pub struct Args {
    #[command(flatten)]
    pack: PackArgs,
    /// Write small boards that close the holes into this folder. No file in it is overwritten
    #[arg(long, value_name = "DIR")]
    fill: Option<PathBuf>,
    /// Name every case that catches a mistake, and not only the first few
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    machine: MachineArgs,
}

pub fn run(args: Args) -> Result<Status> {
    let pack = args.pack.open()?;
    let judge = open(&pack, &args.machine)?;
    let explorer = explorer(&*judge, &pack, "audit")?;
    judge.warnings().iter().for_each(|warning| cli::warn(warning));
    let audit = explorer.audit(args.fill.as_deref())?;

    let mut printer = Printer::new(cli::colour());
    mistakes(&mut printer, &audit, args.all);
    coverage(&mut printer, &audit.coverage);
    if !audit.holes.is_empty() {
        printer.section("No case tests these", |printer| {
            audit.holes.iter().for_each(|hole| printer.item(plain("- "), hole));
        });
    }
    audit.remarks.iter().for_each(|passage| remark(&mut printer, passage, args.all));
    printer.gap();
    let escaping = audit.catches.iter().filter(|(_, stems)| stems.is_empty()).count();
    match escaping {
        0 => printer.prose("The cases catch every known mistake.", Style::Good),
        _ => printer.prose(
            &format!("The cases let {} escape.", text::count(escaping, "known mistake")),
            Style::Bad,
        ),
    }
    if args.fill.is_some() {
        written(&mut printer, &audit.written, explorer.noun());
    } else if !audit.holes.is_empty() {
        let advice = format!("To write {}s that close the holes, add --fill DIR.", explorer.noun());
        printer.prose(&advice, Style::Plain);
    }
    cli::print(printer.finish())?;
    Ok(if escaping == 0 { Status::Done } else { Status::Found })
}

/// Only a pack with a solution needs a compiler.
fn open(pack: &Pack, machine: &MachineArgs) -> Result<Box<dyn Judge>> {
    if pack.settings.solution.is_none() {
        return kinds::of(pack)?.open(pack, Tools::default());
    }
    let environment = Environment::start(pack, &machine.options())?;
    environment.warnings.iter().for_each(|warning| cli::warn(warning));
    environment.open_judge(pack)
}

pub(super) fn explorer<'a>(
    judge: &'a dyn Judge,
    pack: &Pack,
    command: &str,
) -> Result<&'a dyn Explore> {
    judge.explorer().with_context(|| {
        format!(
            "`{command}` works on cases, and {} has none. To try a submission on it, use `gridgrade check`.",
            pack.argument
        )
    })
}

fn mistakes(printer: &mut Printer, audit: &Audit, all: bool) {
    let mut rows =
        vec![["Mistake", "Cases", "Caught by"].map(|title| styled(title, Style::Strong)).to_vec()];
    for (id, stems) in &audit.catches {
        let shown = if all { stems.len() } else { stems.len().min(2) };
        let names = match stems.len() - shown {
            _ if stems.is_empty() => styled("ESCAPES", Style::Bad),
            0 => plain(stems.join(", ")),
            _ => plain(format!("{}, ...", stems[..shown].join(", "))),
        };
        rows.push(vec![plain(id), plain(stems.len().to_string()), names]);
    }
    printer.table(rows, &[Align::Left, Align::Right, Align::Left], "  ");
}

pub(super) fn coverage(printer: &mut Printer, coverage: &[Coverage]) {
    let row = |&Coverage { heading, reached, total }: &Coverage| {
        let style = if reached == total { Style::Plain } else { Style::Waiting };
        vec![plain(heading), styled(reached.to_string(), style), plain(format!("of {total}"))]
    };
    if !coverage.is_empty() {
        printer.section("Situations reached", |printer| {
            let rows = coverage.iter().map(row).collect();
            printer.table(rows, &[Align::Left, Align::Right, Align::Left], " ");
        });
    }
}

fn remark(printer: &mut Printer, remark: &Remark, all: bool) {
    if remark.heading.is_empty() {
        printer.gap();
        return printer.prose(&remark.text, Style::Plain);
    }
    printer.section(&remark.heading, |printer| {
        let shown = if all { usize::MAX } else { 5 };
        remark.items.iter().take(shown).for_each(|item| printer.item(plain("- "), item));
        if remark.items.len() > shown {
            printer.prose("Add --all to see the rest.", Style::Faint);
        }
        if !remark.text.is_empty() {
            printer.gap();
            printer.prose(&remark.text, Style::Plain);
        }
    });
}

fn written(printer: &mut Printer, paths: &[PathBuf], noun: &str) {
    let heading = match paths.len() {
        0 => "There is no hole to fill.".to_owned(),
        cases => format!("Wrote {} to close the holes", text::count(cases, noun)),
    };
    printer.section(&heading, |printer| {
        paths.iter().for_each(|path| printer.line([plain(path.display().to_string())]));
    });
}
