//! Shows results to people, one file for each format. Reports read nothing but the results.

mod drawing;
pub mod feedback;
mod grades;
mod outline;
mod summary;
pub mod table;
mod terminal;
mod window;
mod wording;

use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;

use crate::files;
use crate::results::{Graded, Results};

/// Writes `grades.csv` and each student's feedback into `out`.
pub fn write_all(out: &Path, results: &Results) -> Result<()> {
    results.submissions.par_iter().try_for_each(|graded| {
        let path = out.join(format!("students/{}.txt", files::safe_name(&graded.id)));
        files::write_whole(&path, feedback::full(results, graded, false))
    })?;
    grades::write(&out.join("grades.csv"), results)
}

/// Removes all that could tell a student what a hidden case holds. Its verdict and points stay.
pub fn conceal_hidden(graded: &mut Graded) {
    graded.attention.clear();
    graded.basis = Default::default();
    for check in graded.checks.iter_mut().filter(|check| check.hidden) {
        check.message.clear();
        check.evidence.clear();
    }
}
