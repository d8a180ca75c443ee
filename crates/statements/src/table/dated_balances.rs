//! What a running balance still says when it breaks, or stops before the latest row.

use std::collections::BTreeMap;

use jiff::civil::Date;

use super::balance::{Fit, Run, Step};
use crate::{DatedBalance, Decimal};

/// Later breaks show as one gap, up to the last balance.
const MAX_BREAKS: usize = 12;

/// The runs to go by: none unless most balances follow from the one before.
pub fn trusted_runs(fit: &Fit, steps: &[Step]) -> Vec<Run> {
    let breaks = fit.runs.len().saturating_sub(1);
    if breaks > 0 && fit.matches <= breaks {
        return Vec::new();
    }
    // A balance that agrees with neither neighbour may only be out of order within its day.
    let is_stray = |run: &Run| {
        let neighbours = [run.first.checked_sub(1), Some(run.first + 1)];
        let mut neighbours = neighbours.into_iter().filter_map(|index| steps.get(index?));
        run.first == run.last && neighbours.any(|step| step.day == steps[run.first].day)
    };
    let mut trusted: Vec<Run> = Vec::new();
    for run in fit.runs.iter().filter(|run| breaks == 0 || !is_stray(run)) {
        match trusted.last_mut() {
            Some(before) if before.opening == run.opening => before.last = run.last,
            _ => trusted.push(*run),
        }
    }
    trusted
}

/// The balances on each side of a break between `runs`, and the last one. Empty if the closing
/// balance says it all.
pub fn of(runs: &[Run], fit: &Fit, steps: &[Step]) -> Vec<DatedBalance> {
    let Some(last_run) = runs.last() else {
        return Vec::new();
    };
    let later_steps = if fit.starts_at_bottom {
        &steps[..last_run.last]
    } else {
        &steps[last_run.last + 1..]
    };
    if fit.first_break.is_none() && later_steps.is_empty() {
        return Vec::new();
    }

    let mut openings = BTreeMap::new();
    for (before, after) in runs.iter().zip(&runs[1..]).take(MAX_BREAKS) {
        if let Some((from, to)) = days_around_break(steps[before.last], steps[after.first]) {
            openings.entry(from).or_insert(before.opening);
            openings.insert(to, after.opening);
        }
    }
    if let Some(day) = last_whole_day(steps[last_run.last], later_steps) {
        openings.insert(day, last_run.opening);
    }
    let balance = |(date, opening): (Date, Decimal)| {
        let so_far = steps.iter().filter(|step| step.day <= Some(date));
        let net: Decimal = so_far.map(|step| step.amount).sum();
        DatedBalance {
            date,
            amount: opening + net,
        }
    };
    openings.into_iter().map(balance).collect()
}

/// The last day that ends before the break, and a day that ends after it: if there is room, the
/// one before the rows resume.
fn days_around_break(before: Step, after: Step) -> Option<(Date, Date)> {
    let from = last_whole_day(before, &[after])?;
    let resumes = after.day?;
    let eve = resumes.yesterday().ok()?;
    Some((from, if eve > from { eve } else { resumes }))
}

/// The day of `step`, or the day before if one of the `later` steps shares it.
fn last_whole_day(step: Step, later: &[Step]) -> Option<Date> {
    let eves = later.iter().filter_map(|step| step.day?.yesterday().ok());
    Some(eves.fold(step.day?, Date::min))
}
