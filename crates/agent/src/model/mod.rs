//! Model providers: which one a user has chosen, and talking to it through rig.

mod choice;
mod client;
mod failure;
mod provider;
mod secret;

pub use choice::{Choice, KeySource, Models, Selection, ServerSettings};
pub(crate) use client::Model;
pub(crate) use failure::{Failure, FailureKind};
pub use provider::Provider;
pub use secret::SecretKey;

/// The text after a leading `<think>` block, which small models write into their answers.
/// A prefix of the input gives a prefix of the output, so this works on a stream too.
pub(crate) fn without_thinking(text: &str) -> &str {
    let text = text.trim_start();
    for (open, close) in [("<think>", "</think>"), ("<thinking>", "</thinking>")] {
        if open.starts_with(text) || text.starts_with(open) {
            return text
                .split_once(close)
                .map_or("", |(_, answer)| answer.trim_start());
        }
    }
    text
}

/// Also drops thinking whose opening tag was in the chat template. Only a whole text shows that.
pub(crate) fn answer_in(text: &str) -> &str {
    let text = without_thinking(text);
    text.split_once("\n</think>")
        .map_or(text, |(_, answer)| answer.trim_start())
}
