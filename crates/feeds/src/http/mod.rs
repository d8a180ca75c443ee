//! Every call that this crate makes goes through [`Http`].

mod client;
mod reach;

pub(crate) use client::{Answer, Http};
pub use reach::Reach;
