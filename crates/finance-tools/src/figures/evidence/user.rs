//! The amounts in a user's message, and in what was read from its attachments.

use agent::{Event, Log};

use super::item::Evidence;
use crate::figures::amounts;
use crate::figures::bare::Bare;
use crate::figures::figure::{Source, stored};

/// From the message at `index` in the log.
pub(crate) fn from_user(
    log: &Log,
    index: usize,
    is_wanted: &impl Fn(f64) -> bool,
) -> Vec<Evidence> {
    let Event::User { text, files, .. } = &*log.events()[index] else {
        return Vec::new();
    };
    let mut amounts = amounts::find(text, |_| Bare::Possible);
    for file in files {
        amounts.extend(amounts::find(&file.note, |_| Bare::Likely));
    }
    let mut evidence = Vec::new();
    for amount in amounts {
        for value in amount.readings() {
            if is_wanted(value) && !was_untraced_before(log, index, value) {
                evidence.push(Evidence {
                    value,
                    currencies: amount.currencies,
                    source: Source::User,
                    labels: Vec::new(),
                });
            }
        }
    }
    evidence
}

/// Whether an earlier reply gave the value with no source. A user who then asks about it is only
/// quoting.
fn was_untraced_before(log: &Log, index: usize, value: f64) -> bool {
    let newest_first = log.events()[..index].iter().rev();
    newest_first
        .filter_map(|event| match &**event {
            Event::Reply(reply) => Some(stored(reply)),
            _ => None,
        })
        .flatten()
        .filter(|figure| figure.source.is_none())
        .flat_map(|figure| amounts::find(&figure.text, |_| Bare::Possible))
        .any(|amount| amount.value == value)
}
