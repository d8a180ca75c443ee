//! The amounts in a user's message, and in what was read from its attachments.

use std::cell::OnceCell;
use std::collections::HashMap;

use agent::{Event, Log};

use super::item::Evidence;
use crate::figures::amounts;
use crate::figures::bare::Bare;
use crate::figures::figure::{Source, stored};
use crate::figures::word_lists::is_in;

const ASKING: &str = "did is are was were have has do does why check confirm verify";
/// "Do I have enough for a $450 bike?" gives the price, and asks something else.
const WEIGHING: &str = "enough afford affordable can could should would if worth too realistic \
    possible reasonable ok okay good room need";
const ASKING_ENDS: [&str; 3] = [", right?", ", correct?", "didn't I?"];
const SENTENCE_REACH_BYTES: usize = 200;

/// From the message at `index` in the log.
pub(crate) fn from_user(
    log: &Log,
    index: usize,
    is_wanted: &impl Fn(f64) -> bool,
    untraced: &Untraced,
) -> Vec<Evidence> {
    let Event::User { text, files, .. } = &*log.events()[index] else {
        return Vec::new();
    };
    let mut amounts = amounts::find(text, |_| Bare::Possible);
    let in_message = amounts.len();
    for file in files {
        amounts.extend(amounts::find(&file.note, |_| Bare::Likely));
    }
    let mut evidence = Vec::new();
    for (position, amount) in amounts.iter().enumerate() {
        for value in amount.readings() {
            if is_wanted(value) && !untraced.was_given_before(index, value) {
                evidence.push(Evidence {
                    value,
                    currencies: amount.currencies,
                    source: Source::User,
                    labels: Vec::new(),
                    is_only_asked: position < in_message
                        && is_in_question(text, amount.range.start),
                });
            }
        }
    }
    evidence
}

/// Whether the sentence at `offset` asks about a fact. "Can I afford" asks about a plan.
fn is_in_question(text: &str, offset: usize) -> bool {
    let start = text.ceil_char_boundary(offset.saturating_sub(SENTENCE_REACH_BYTES));
    let before = text[start..offset].replace(". ", "\n").to_lowercase();
    let sentence = before.rsplit(['\n', '?', '!']).next().unwrap_or("");
    let first_word = sentence.split_whitespace().next().unwrap_or("");
    let after = &text[offset..text.floor_char_boundary(offset + SENTENCE_REACH_BYTES)];
    let wants_agreement = ASKING_ENDS.iter().any(|end| after.contains(end));
    let rest = after.split(['\n', '?', '!']).next().unwrap_or("");
    let whole = format!("{sentence} {}", rest.to_lowercase());
    let mut words = whole.split(|c: char| !c.is_alphabetic());
    let weighs_a_plan = words.any(|word| is_in(WEIGHING, word));
    (is_in(ASKING, first_word) || wants_agreement) && !weighs_a_plan
}

/// The values that replies gave with no source. A user who then asks about one is only quoting.
pub(crate) struct Untraced<'a> {
    log: &'a Log,
    /// By the value's bits, the index of the first such reply. Most traces never need it.
    first_given: OnceCell<HashMap<u64, usize>>,
}

impl<'a> Untraced<'a> {
    pub fn new(log: &'a Log) -> Self {
        Self {
            log,
            first_given: OnceCell::new(),
        }
    }

    fn was_given_before(&self, index: usize, value: f64) -> bool {
        let first_given = self.first_given.get_or_init(|| first_given(self.log));
        first_given
            .get(&value.to_bits())
            .is_some_and(|&first| first < index)
    }
}

fn first_given(log: &Log) -> HashMap<u64, usize> {
    let mut first_given = HashMap::new();
    for (index, event) in log.events().iter().enumerate() {
        let Event::Reply(reply) = &**event else {
            continue;
        };
        // The user never saw it, so cannot be quoting it.
        if reply.is_sent_back() {
            continue;
        }
        for figure in stored(reply).iter().filter(|it| it.source.is_none()) {
            for amount in amounts::find(&figure.text, |_| Bare::Possible) {
                first_given.entry(amount.value.to_bits()).or_insert(index);
            }
        }
    }
    first_given
}
