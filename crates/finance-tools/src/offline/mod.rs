//! The `offline` provider: a strict phrase reader that stands in for a model.
//!
//! It keeps no state. Each step reads the user's latest message again and looks at the calls made
//! since. A message is acted on only if every word of it is understood. Start with `step.rs`, which
//! offers the message to `importing/`, `logging/` and `questions/` in turn.

mod importing;
mod language;
mod logging;
mod markdown;
mod questions;
mod step;
mod turn;

pub(crate) use step::step;
