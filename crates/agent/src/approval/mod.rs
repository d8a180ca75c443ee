//! Nothing changes without the user. A gated tool proposes a change with a card, and the change is
//! made only when that card is approved. Read `decide.rs` first.

pub mod card;
pub mod cell;
pub mod decide;
pub mod record;
pub mod request;
