//! What the evidence could not settle, as questions for the user. The Review page, the `questions`
//! query table and the chat's tool all read [`questions()`].

mod answer;
mod corrections;
mod effect;
mod loans;
mod pairs;
mod pattern;
mod questions;

pub use corrections::{AccountCorrection, Correction, Corrections};
pub use effect::Effect;
pub(crate) use loans::Loans;
pub use pairs::{Suggestion, Suggestions, bank_row_for, suggestions};
pub use pattern::Answer;
pub(crate) use pattern::{Answers, Pattern};
pub use questions::{QuestionKind, ReviewQuestion, questions};
