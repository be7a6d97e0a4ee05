//! `gridgrade grade`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};

use super::options::{GradingArgs, PackArgs};
use super::{Status, colour, print, warn};
use crate::pipeline::{Confine, Grader};
use crate::score::{Marks, regrade, stored};
use crate::{files, intake, kinds, report, text};

/// Grade a folder of submissions, or a download from Canvas, Blackboard or Moodle
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gridgrade grade castle submissions/castle\n  gridgrade grade my-pack submissions.zip --out results/lab-3"
)]
pub struct Args {
    #[command(flatten)]
    pack: PackArgs,
    /// The folder or archive that holds the class
    class: PathBuf,
    /// Where to write the results and reports [default: results/ASSIGNMENT]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The sheet of manual marks, overrides and extensions [default: marks.csv in DIR]
    #[arg(long, value_name = "FILE")]
    marks: Option<PathBuf>,
    /// Leave out students who are in the earlier results but not in this class
    #[arg(long)]
    drop_absent: bool,
    #[command(flatten)]
    grading: GradingArgs,
}

pub fn run(args: Args) -> Result<Status> {
    let pack = args.pack.open()?;
    let class = intake::read_class(&args.class, &kinds::recipe(&pack)?.expected_names())?;
    let out = args.out.unwrap_or_else(|| Path::new("results").join(&pack.name));
    let sheet = args.marks.unwrap_or_else(|| out.join("marks.csv"));
    files::ensure_outside(&out, &args.class)?;
    files::ensure_outside(&sheet, &args.class)?;
    let mut previous = stored::previous(&out, &pack.name)?;
    if let Some(previous) = previous.as_mut().filter(|_| args.drop_absent) {
        previous.submissions.retain(|old| class.submissions.iter().any(|new| new.id == old.id));
    }

    let mut options = args.grading.options();
    if options.confine == Confine::IfPossible {
        options.confine = Confine::Required;
    }
    let grader = Grader::start(&pack, &options)?;
    let marks = Marks::read(&sheet, &grader.rubric)?.matched_to(&class, previous.as_ref())?;
    let class_notices = [class.notices.clone(), grader.rubric.notices(&class, &marks)].concat();
    files::ensure_writable(&out)?;
    grader.warnings().iter().chain(&class_notices).for_each(|notice| warn(notice));

    let style = ProgressStyle::with_template("Grading [{bar:30}] {pos}/{len}  {elapsed}")?
        .progress_chars("=> ");
    let bar = ProgressBar::new(class.submissions.len() as u64).with_style(style);
    bar.enable_steady_tick(std::time::Duration::from_millis(250));
    let mut results = grader.grade(&class.submissions, &marks, || bar.inc(1));
    bar.finish_and_clear();
    results.notices.extend(class_notices);
    results.unclaimed_files = class.unclaimed;
    let changes =
        previous.map(|previous| regrade::merge(&mut results, previous, &grader.rubric, &marks));

    stored::save(&out, &results, &grader.rubric)?;
    report::write_all(&out, &results)?;
    let sheet_updated = Marks::update_sheet(&sheet, &grader.rubric, &results);
    print(changes.map(|changes| report::table::changes(&changes, colour())).unwrap_or_default())?;
    print(report::table::class(&results, colour()))?;
    super::note(&format!(
        "Wrote {0}/results.json, grades.csv and students/. Open {0}/index.html.",
        out.display()
    ));
    sheet_updated?;

    let unscored = results.submissions.iter().filter(|graded| graded.score.is_none()).count();
    ensure!(
        unscored == 0,
        "the grader failed on {}, left without a score. Mend the cause above and grade again.",
        text::count(unscored, "submission")
    );
    Ok(Status::Done)
}
