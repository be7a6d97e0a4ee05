//! Chooses the attempt that counts.

use super::grade::grade;
use super::late::{Arrival, Counts, Lateness};
use super::marks::Row;
use super::{Assessment, Marks, Rubric};
use crate::engine::Judgement;
use crate::intake::{HandedIn, Submission};
use crate::results::Graded;

impl Rubric {
    /// The attempts that could count, as indexes into `submission.attempts`. Never empty.
    pub fn attempts_to_assess(&self, submission: &Submission, marks: &Marks) -> Vec<usize> {
        self.candidates(&handed_in(submission), marks.row(&submission.id))
    }

    /// `assessments` holds one for each of `attempts_to_assess`.
    pub fn score(
        &self,
        submission: &Submission,
        assessments: Vec<Assessment>,
        marks: &Marks,
    ) -> Graded {
        let mut graded =
            self.score_attempts(&handed_in(submission), assessments, marks.row(&submission.id));
        graded.attention.extend(submission.attention.iter().cloned());
        graded.basis.attention.extend(submission.attention.iter().cloned());
        Graded { id: submission.id.clone(), name: submission.name.clone(), ..graded }
    }

    pub(super) fn score_attempts(
        &self,
        handed_in: &[HandedIn],
        assessments: Vec<Assessment>,
        row: &Row,
    ) -> Graded {
        let arrivals = self.arrivals(handed_in, row);
        let last = handed_in.len() - 1;
        let unassessed =
            Assessment { attempt: last, hash: String::new(), judgement: Judgement::default() };
        let counted = self.best(&assessments, &arrivals, row).unwrap_or(&unassessed);
        let mut graded = grade(self, counted, &arrivals[counted.attempt], row);
        graded.attempts = handed_in.len();

        let which = format!("Attempt {} of {} counts", graded.attempt, graded.attempts);
        match row.attempt {
            Some(chosen) if chosen > graded.attempts => {
                graded.provisional = true;
                graded.attention.push(format!(
                    "The marks sheet asks for attempt {chosen}, which is not there. {which}."
                ));
            }
            _ if counted.attempt == last => {}
            Some(_) => graded.notes.push(format!("{which}, as the instructor chose.")),
            None => {
                let note = format!(
                    "{which}: what came after it was late, and earns no more after the penalty."
                );
                graded.attention.push(note.clone());
                graded.notes.push(note);
            }
        }
        graded
    }

    /// The sheet's time is that of the attempt that the sheet chooses, or else of the last.
    fn arrivals(&self, handed_in: &[HandedIn], row: &Row) -> Vec<Arrival> {
        let timed = chosen(row, handed_in.len()).unwrap_or(handed_in.len() - 1);
        let arrival = |(index, &lms): (usize, &HandedIn)| {
            let typed = row.submitted.filter(|_| index == timed);
            Arrival::of(self.late.as_ref(), lms, typed, row.extension)
        };
        handed_in.iter().enumerate().map(arrival).collect()
    }

    pub(super) fn candidates(&self, handed_in: &[HandedIn], row: &Row) -> Vec<usize> {
        let arrivals = self.arrivals(handed_in, row);
        if let Some(index) = chosen(row, arrivals.len()) {
            return vec![index];
        }
        let last = arrivals.len() - 1;
        if self.late.as_ref().is_none_or(|late| late.counts == Counts::Last) {
            return vec![last];
        }
        let on_time = arrivals.iter().rposition(|arrival| arrival.lateness == Lateness::OnTime);
        let can_earn = |&index: &usize| !matches!(arrivals[index].lateness, Lateness::Late { penalty, .. } if penalty >= 1.0);
        let candidates: Vec<_> = (on_time.unwrap_or(0)..=last).filter(can_earn).collect();
        if candidates.is_empty() { vec![last] } else { candidates }
    }

    /// The highest score after the penalty; on a tie, the attempt that came on time, or else the
    /// later. One that the grader failed on wins, since it might have been the best.
    fn best<'a>(
        &self,
        assessments: &'a [Assessment],
        arrivals: &[Arrival],
        row: &Row,
    ) -> Option<&'a Assessment> {
        if let [only] = assessments {
            return Some(only);
        }
        // A score set by hand would make every attempt equal.
        let mut row = row.clone();
        row.score = None;
        assessments.iter().max_by_key(|assessment| {
            let arrival = &arrivals[assessment.attempt];
            let score = grade(self, assessment, arrival, &row).score;
            let hundredths = score.map_or(i64::MAX, |score| (score * 100.0).round() as i64);
            (hundredths, arrival.lateness == Lateness::OnTime, assessment.attempt)
        })
    }
}

fn handed_in(submission: &Submission) -> Vec<HandedIn> {
    submission.attempts.iter().map(|attempt| attempt.handed_in).collect()
}

fn chosen(row: &Row, attempts: usize) -> Option<usize> {
    row.attempt.filter(|number| (1..=attempts).contains(number)).map(|number| number - 1)
}
