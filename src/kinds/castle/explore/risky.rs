//! Chooses the few boards that are worth running again under sanitizers.

use std::cmp::Reverse;

use crate::kinds::castle::case::{Case, LONG_GAME};
use crate::kinds::castle::situations::Situation;

/// Each run under sanitizers costs every student some twenty milliseconds.
const MAX: usize = 8;

/// How likely a program is to index outside its grid in this situation.
fn risk(situation: &Situation) -> usize {
    match situation {
        Situation::IssuesAtEdge(..) | Situation::MeetsEdge(..) | Situation::DroppedBeyond(..) => 5,
        Situation::InCorner(_) | Situation::CastleBeyond(_) => 1,
        _ => 0,
    }
}

/// The indices of short cases that together run the most risks. At least one, if there is a case.
pub fn choose(cases: &[&Case]) -> Vec<usize> {
    let reached =
        |case: &&Case| (case.summary.steps <= LONG_GAME).then(|| case.situations().clone());
    let mut left: Vec<_> = cases.iter().map(|case| reached(case).unwrap_or_default()).collect();
    let mut chosen = Vec::new();
    while chosen.len() < MAX {
        let rank = |index: usize| {
            (left[index].iter().map(risk).sum::<usize>(), Reverse(cases[index].summary.steps))
        };
        let best = (0..cases.len()).max_by_key(|&index| rank(index));
        let Some(best) = best.filter(|&best| chosen.is_empty() || rank(best).0 > 0) else {
            break;
        };
        let covered = left[best].clone();
        left.iter_mut().for_each(|situations| *situations = &*situations - &covered);
        chosen.push(best);
    }
    chosen
}
