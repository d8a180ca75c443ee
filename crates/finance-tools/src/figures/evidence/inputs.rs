//! Whether the numbers that a query calculates with came from the thread, or from the model.

use agent::{Event, Exchange, Log};

use super::result::from_ledger;
use crate::figures::amount::HALF_CENT;
use crate::figures::amounts_in;
use crate::figures::numeral::numbers_in;

/// How many of the latest turns are looked through.
const TURNS: usize = 5;
/// Any calculation may use these.
const CONSTANTS: [f64; 12] = [
    0.0, 1.0, 2.0, 3.0, 4.0, 7.0, 12.0, 26.0, 30.0, 52.0, 100.0, 365.0,
];
const RATE_NOISE: f64 = 1e-9;

/// `literals` are those of the query in `exchange`.
pub(super) fn are_known(log: &Log, exchange: &Exchange, literals: &[String]) -> bool {
    let mut inputs: Vec<f64> = literals.iter().flat_map(|it| numbers_of(it)).collect();
    inputs.retain(|number| !CONSTANTS.contains(number));
    if inputs.is_empty() {
        return false;
    }
    let known = known_before(log, exchange);
    inputs
        .iter()
        .all(|&input| known.iter().any(|&value| stands_for(input, value)))
}

/// In SQL, unlike in prose, the point in 1.042 never groups thousands.
fn numbers_of(literal: &str) -> Vec<f64> {
    match literal.parse::<f64>() {
        Ok(number) => vec![number.abs()],
        Err(_) => numbers_in(literal),
    }
}

/// 5% may be written 5, 0.05 or 1.05.
fn stands_for(input: f64, value: f64) -> bool {
    let rate = value / 100.0;
    let mut as_rates = [rate, 1.0 + rate, 1.0 - rate].into_iter();
    (input - value).abs() < HALF_CENT || as_rates.any(|rate| (input - rate).abs() < RATE_NOISE)
}

fn known_before(log: &Log, exchange: &Exchange) -> Vec<f64> {
    let turns = log.standing_turns();
    let mut known = Vec::new();
    for turn in turns.filter(|turn| turn.start < exchange.reply).take(TURNS) {
        if let Event::User { text, .. } = &*log.events()[turn.start] {
            known.extend(numbers_in(text));
            // These know "5k".
            known.extend(amounts_in(text));
        }
        for earlier in log.exchanges(turn.start..turn.end.min(exchange.reply)) {
            known.extend(from_ledger(&earlier).iter().map(|evidence| evidence.value));
        }
    }
    known
}
