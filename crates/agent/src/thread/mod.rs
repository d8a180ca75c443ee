//! A thread is an append-only log of events. What the user sees and what the model sees are both
//! worked out from it. Read `event.rs`, then `log.rs` and `history.rs`.

pub mod event;
pub mod follow;
pub mod history;
pub mod live;
pub mod log;
mod messages;
pub mod review;
pub mod threads;
pub mod trim;
pub mod writer;
