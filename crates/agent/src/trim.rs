//! Chooses what to leave out when a history outgrows the context window.

use crate::history::{Cut, History, Window};
use crate::{Event, Log};

/// How much of the room for earlier turns stays in use. The rest is freed, so that the cached
/// prefix then lasts for many turns.
const KEPT_PERCENT: usize = 60;

/// Drops old tool results, then the oldest turns, then this turn's results.
/// `None` if even the latest message alone does not fit.
pub(crate) fn plan(log: &Log, window: &Window, budget: usize) -> Option<Event> {
    let current = Cut::of(log, window);
    let tokens = |cut: Cut| History::build_with(log, window, cut).tokens;
    let latest_turn = log.turn_start();
    let results_before = current.results_before.max(latest_turn);

    let later_turns = log
        .turns()
        .skip(1)
        .filter(|&place| place > current.turns_before);
    let by_turns: Vec<Cut> = [current.turns_before]
        .into_iter()
        .chain(later_turns)
        .map(|turns_before| Cut {
            results_before,
            turns_before,
        })
        .collect();
    let least = tokens(*by_turns.last()?);
    let target = least + budget.saturating_sub(least) * KEPT_PERCENT / 100;
    let enough = by_turns.partition_point(|&cut| tokens(cut) > target);
    let mut cut = by_turns[enough.min(by_turns.len() - 1)];

    let latest_reply = log
        .0
        .iter()
        .rposition(|event| matches!(**event, Event::Reply(_)))
        .unwrap_or(0);
    for place in [cut.results_before, latest_reply, log.0.len()] {
        cut.results_before = cut.results_before.max(place);
        if tokens(cut) <= budget {
            let Cut {
                results_before,
                turns_before,
            } = cut;
            return Some(Event::Trimmed {
                results_before,
                turns_before,
                window: window.tokens,
            });
        }
    }
    None
}
