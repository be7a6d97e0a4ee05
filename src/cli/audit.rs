//! `gridgrade audit`.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::options::{MachineArgs, PackArgs};
use crate::cli::{self, Status};
use crate::engine::Judge;
use crate::kinds::castle::explore::audit::{self, Audit, Hole};
use crate::kinds::castle::explore::saving;
use crate::kinds::castle::explore::situations::Situation;
use crate::kinds::castle::{self, Suite};
use crate::pack::Pack;
use crate::pipeline::Workshop;
use crate::report::terminal::{Align, Printer, Style, plain, styled};
use crate::text;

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
    castle::require(&pack, "audit")?;
    let suite = open(&pack, &args.machine)?;
    suite.warnings().iter().for_each(|warning| cli::warn(warning));
    let audit = Audit::of(&suite);

    let mut screen = Printer::new(cli::colour());
    let escaping = mistakes(&mut screen, &audit, args.all);
    coverage(&mut screen, &audit.unreached);
    let holes = audit.holes();
    if !holes.is_empty() {
        screen.section("No case tests these", |screen| {
            holes.iter().for_each(|hole| screen.item(plain("- "), &hole.to_string()));
        });
    }
    if pack.settings.solution.is_some() || !audit.departures.is_empty() {
        solution(&mut screen, &audit, args.all);
    }
    screen.gap();
    match escaping {
        0 => screen.prose("The cases catch every known mistake.", Style::Good),
        _ => screen.prose(
            &format!("The cases let {} escape.", text::count(escaping, "known mistake")),
            Style::Bad,
        ),
    }
    match &args.fill {
        Some(folder) => fill(&mut screen, holes, folder)?,
        None if holes.is_empty() => {}
        None => screen.prose("To write boards that close the holes, add --fill DIR.", Style::Plain),
    }
    cli::print(screen.finish())?;
    Ok(if escaping == 0 { Status::Done } else { Status::Found })
}

/// Only a pack with a solution needs a compiler.
fn open(pack: &Pack, machine: &MachineArgs) -> Result<Suite> {
    if pack.settings.solution.is_none() {
        return Suite::open(pack, None);
    }
    let workshop = Workshop::start(pack, &machine.options())?;
    workshop.warnings.iter().for_each(|warning| cli::warn(warning));
    Suite::open(pack, workshop.solution()?)
}

/// Gives the number of mistakes that no case catches.
fn mistakes(screen: &mut Printer, audit: &Audit, all: bool) -> usize {
    let main_forms: Vec<_> =
        audit.catches.iter().filter(|(mistake, _)| mistake.is_main_form()).collect();
    let mut rows =
        vec![["Mistake", "Cases", "Caught by"].map(|title| styled(title, Style::Strong)).to_vec()];
    for (mistake, stems) in &main_forms {
        let shown = if all { stems.len() } else { stems.len().min(2) };
        let names = match stems.len() - shown {
            _ if stems.is_empty() => styled("ESCAPES", Style::Bad),
            0 => plain(stems.join(", ")),
            _ => plain(format!("{}, ...", stems[..shown].join(", "))),
        };
        rows.push(vec![plain(mistake.id()), plain(stems.len().to_string()), names]);
    }
    screen.table(rows, &[Align::Left, Align::Right, Align::Left], "  ");
    screen.gap();
    let slips = text::list(castle::wording_mistakes());
    screen.prose(
        &format!("Any case that prints the line in question catches {slips}."),
        Style::Faint,
    );
    main_forms.iter().filter(|(_, stems)| stems.is_empty()).count()
}

pub(super) fn coverage(screen: &mut Printer, unreached: &[Situation]) {
    let all = Situation::all();
    let rows = Situation::GROUPS.map(|group| {
        let total = all.iter().filter(|situation| situation.group() == group).count();
        let missed = unreached.iter().filter(|situation| situation.group() == group).count();
        let style = if missed == 0 { Style::Plain } else { Style::Waiting };
        vec![
            plain(group),
            styled((total - missed).to_string(), style),
            plain(format!("of {total}")),
        ]
    });
    screen.section("Situations reached", |screen| {
        screen.table(rows.to_vec(), &[Align::Left, Align::Right, Align::Left], " ");
    });
}

fn solution(screen: &mut Printer, audit: &Audit, all: bool) {
    if audit.departures.is_empty() {
        screen.gap();
        return screen
            .prose("The pack's solution keeps the built-in rules on every case.", Style::Good);
    }
    let cases = text::count(audit.departures.len(), "case");
    screen.section(&format!("The pack's solution departs from the built-in rules on {cases}"), |screen| {
        let shown = if all { usize::MAX } else { 5 };
        for (stem, message) in audit.departures.iter().take(shown) {
            screen.item(plain("- "), &format!("{stem}: {message}"));
        }
        if audit.departures.len() > shown {
            screen.prose("Add --all to see the rest.", Style::Faint);
        }
        screen.gap();
        let effect = match &audit.solution_mistakes[..] {
            [] => "No known mistake accounts for that, so students get no diagnosis.".to_owned(),
            ids => format!("It behaves as {}, which no student is then told of.", text::list(ids)),
        };
        let limit = "Students are held to the solution, but the tables above follow the built-in rules.";
        screen.prose(&format!("{effect} {limit}"), Style::Plain);
    });
}

fn fill(screen: &mut Printer, holes: Vec<Hole>, folder: &Path) -> Result<()> {
    let mut paths = Vec::new();
    for (hole, board) in audit::fill(holes)? {
        paths.push(saving::save(folder, &hole.stem(), &board)?);
    }
    let heading = match paths.len() {
        0 => "There is no hole to fill.".to_owned(),
        boards => format!("Wrote {} to close the holes", text::count(boards, "board")),
    };
    screen.section(&heading, |screen| {
        paths.iter().for_each(|path| screen.line([plain(path.display().to_string())]));
    });
    Ok(())
}
