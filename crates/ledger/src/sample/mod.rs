//! A fictional two-year ledger.

mod generate;
mod holdings;
mod payback;
mod prices;
mod story;
