//! The amounts that a tool result or a user's message vouches for.

mod columns;
mod inputs;
mod item;
mod result;
mod typed;
mod user;

pub(super) use item::Evidence;
pub(super) use result::from_result;
pub(super) use user::{Untraced, from_user};
