//! Chooses what to leave out when a history outgrows the context window.

use crate::history::{Cut, History, Window};
use crate::{Event, Log};

/// Trimming goes well under the budget, so that the cached prefix then lasts for many turns.
const TARGET_PERCENT: usize = 70;

/// Drops old tool results, then the oldest turns, then this turn's results.
/// `None` if even the latest message alone does not fit.
pub(crate) fn plan(log: &Log, window: &Window, budget: usize) -> Option<Event> {
    let current = Cut::of(log, window);
    let tokens = |cut: Cut| History::build_with(log, window, cut).tokens;
    let latest_turn = log.turn_start();
    let results_before = current.results_before.max(latest_turn);

    let later_turns = log.turns().skip(1).filter(|&place| place > current.turns_before);
    let by_turns: Vec<Cut> = [current.turns_before]
        .into_iter()
        .chain(later_turns)
        .map(|turns_before| Cut { results_before, turns_before })
        .collect();
    let enough = by_turns.partition_point(|&cut| tokens(cut) > budget * TARGET_PERCENT / 100);
    let mut cut = by_turns[enough.min(by_turns.len() - 1)];

    let latest_reply =
        log.0.iter().rposition(|event| matches!(**event, Event::Reply(_))).unwrap_or(0);
    for place in [cut.results_before, latest_reply, log.0.len()] {
        cut.results_before = cut.results_before.max(place);
        if tokens(cut) <= budget {
            let Cut { results_before, turns_before } = cut;
            return Some(Event::Trimmed { results_before, turns_before, window: window.tokens });
        }
    }
    None
}
