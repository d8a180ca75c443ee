//! Chooses what to leave out when a history outgrows the context window.

use crate::thread::event::Event;
use crate::thread::history::{Cut, History, Window};
use crate::thread::log::Log;

/// How much of the room for earlier turns stays in use. The rest is freed, so that the cached
/// prefix then lasts for many turns.
const KEPT_PERCENT: usize = 60;

/// Drops old tool results, then the oldest turns, then this turn's results.
/// `None` if even the latest message alone does not fit.
pub fn plan(log: &Log, window: &Window, budget: usize) -> Option<Event> {
    let mut cut = cut_earlier_turns(log, window, budget);

    let latest_reply = log
        .events()
        .iter()
        .rposition(|event| matches!(**event, Event::Reply(_)))
        .unwrap_or(0);
    // Keep all of this turn's results if they fit, else those of its latest reply, else none.
    for results_before in [cut.results_before, latest_reply, log.len()] {
        cut.results_before = cut.results_before.max(results_before);
        if History::build_with(log, window, cut).tokens <= budget {
            return Some(Event::Trimmed {
                results_before: cut.results_before,
                turns_before: cut.turns_before,
                window: window.tokens,
            });
        }
    }
    None
}

/// Leaves out the results of all earlier turns, and as few whole turns as free enough room.
fn cut_earlier_turns(log: &Log, window: &Window, budget: usize) -> Cut {
    let tokens = |cut: Cut| History::build_with(log, window, cut).tokens;
    let current = Cut::in_force(log, window);
    let results_before = current.results_before.max(log.turn_start());

    // Each candidate leaves out one turn more than the one before it.
    let mut candidates = vec![Cut {
        results_before,
        ..current
    }];
    for turn in log.turns().skip(1) {
        if turn > current.turns_before {
            candidates.push(Cut {
                results_before,
                turns_before: turn,
            });
        }
    }

    let latest_turn_only = candidates[candidates.len() - 1];
    let least = tokens(latest_turn_only);
    let room = budget.saturating_sub(least);
    let target = least + room * KEPT_PERCENT / 100;
    let first_to_fit = candidates.partition_point(|&cut| tokens(cut) > target);
    candidates
        .get(first_to_fit)
        .copied()
        .unwrap_or(latest_turn_only)
}
