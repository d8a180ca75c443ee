//! Gives each column a role, from its header and its values.
//!
//! Each step chooses among the columns that have no role yet. Where several would do, a `Rank`
//! struct compares them: each of its fields counts for more than all those below it.

mod account;
mod assignment;
mod codes;
mod currency;
mod date;
mod detect;
mod named_money;
mod texts;
mod unnamed_money;

pub use detect::detect;
