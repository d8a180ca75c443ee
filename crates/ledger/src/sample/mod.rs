//! A fictional two-year ledger.

mod generate;
mod prices;
mod story;
