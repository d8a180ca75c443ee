//! A fictional two-year ledger.

mod generate;
mod holdings;
mod prices;
mod story;
