//! Importing a statement: a file and options become a [`Preview`], or a question.
//!
//! Every page, tool and command calls [`preview()`], or [`preview_statement`] for rows that are read
//! already. A preview depends only on the file, the options and the ledger. So a caller can show it,
//! keep just its [fingerprint](Preview::fingerprint), and later apply the same thing on any server.
//!
//! | Step | Where |
//! |---|---|
//! | Read the file, with the user's answers | `read` |
//! | Choose an account for each part of it | `accounts` |
//! | Convert its rows | `convert` |
//! | Leave out rows that were imported before | `matching::duplicates` |
//! | Give the rest a payee, a type and a category | `filing` |
//! | Merge them with rows that the user logged | `matching::merges` |
//! | Find refunds | `matching::refunds` |
//! | Pair transfers | `matching::transfers` |
//! | Set opening balances, report, and write the draft | `plan` |
//!
//! Start at `plan/steps.rs`, which runs them in order. `matching` only finds pairs, and `plan` acts
//! on them.

mod accounts;
mod context;
mod convert;
mod days;
mod digest;
mod error;
mod filing;
mod fingerprint;
mod import;
mod input;
mod matching;
mod meanwhile;
mod offer;
mod pdf;
mod plan;
mod precedent;
mod preview;
mod rates;
mod read;
mod report;
mod review;
mod stored;
mod sync;
mod upload;
mod wording;

pub use error::{Error, Result};
pub use import::{import, import_as_shown, preview, preview_statement};
pub use input::{Options, ReadStatement, SourceFile};
pub use offer::{Brief, Offer, OfferKind};
pub use pdf::PDF_JOB;
pub use pdf_text::PdfError;
pub use preview::{Outcome, Preview};
pub use rates::preview_needed_rates;
pub use report::{AccountReport, Question, Report};
pub use review::{
    AccountCorrection, Answer, Correction, Corrections, Effect, QuestionKind, ReviewQuestion,
    Suggestion, Suggestions, bank_row_for, questions, suggestions,
};
pub use statements::{
    AccountKind as StatementKind, AccountStatement, Columns, DateOrder, Decimal, FeesAre,
    MAX_BYTES, Need, PositiveIs, ReadError, Role, Row as StatementRow, Skipped, TableView,
    Transfer, wording as row_wording,
};
pub use sync::{BankList, preview_sync, recognize_accounts, synced_days};
pub use upload::Upload;
