//! All of the ledger's SQL.

mod filter;
mod kept_files;
mod log;
mod lookups;
mod members;
mod old_rows;
mod reader;
mod sharing;
mod writer;

pub use filter::TransactionFilter;
pub use kept_files::KeptFile;
pub use log::{Activity, Applied, Origin};
pub(crate) use log::{NewChange, Reversal, Which};
pub use lookups::Filing;
pub(crate) use lookups::home_and_facts;
pub use members::Revision;
pub(crate) use members::{lock_ledger, set_new_epoch};
pub use old_rows::ImportedFiling;
pub use reader::Reader;
pub(crate) use writer::Writer;
