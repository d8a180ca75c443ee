//! What an earlier version imported, and today's importer would make something else of. The files are
//! gone, so `refiling` runs an import's steps on the stored rows, once `accounts` has put their
//! accounts right and `decided` has told what is the user's.

mod accounts;
mod change;
mod decided;
mod refiling;

pub use accounts::AccountCorrection;
pub use change::{Correction, Corrections};
pub(super) use refiling::find;
