//! Traces each money amount in a reply to a tool result or to the user's own words.

mod amounts;
pub(crate) mod currencies;
mod evidence;
mod markdown;
pub(crate) mod names;
mod numeral;
mod search;
mod sql;

use agent::Log;
use serde::{Deserialize, Serialize};

/// An amount in a reply.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    pub text: String,
    /// With `end`, its byte range in the reply's Markdown.
    pub start: usize,
    pub end: usize,
    /// `None` when it is not from the user's data.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// The result of the [`agent::Exchange`] with this `reply` and `index`.
    Result {
        reply: usize,
        call: usize,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        row: Option<usize>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        column: Option<usize>,
    },
    User,
    /// Of two traced figures in the same reply, by their text.
    Sum {
        of: [String; 2],
    },
    /// The first less the second.
    Difference {
        of: [String; 2],
    },
}

/// The amounts in a reply that follows `log`, in order.
pub fn trace(log: &Log, text: &str) -> Vec<Figure> {
    let amounts = markdown::amounts_in(text);
    let sources = search::sources(log, text, &amounts);
    let figure = |(amount, source): (amounts::Amount, _)| Figure {
        text: text[amount.range.clone()].to_owned(),
        start: amount.range.start,
        end: amount.range.end,
        source,
    };
    amounts.into_iter().zip(sources).map(figure).collect()
}

/// [`trace`], as it is stored with the reply.
pub fn review(log: &Log, text: &str) -> Option<agent::Review> {
    let figures = Some(trace(log, text)).filter(|figures| !figures.is_empty())?;
    Some(agent::Review::new(&figures))
}
