//! The chat. `view.rs` draws a thread, `commands.rs` acts on it and `live.rs` follows it.

mod chart;
mod commands;
mod edit;
mod evidence;
mod live;
mod markdown;
mod steps;
mod turn;
mod view;

pub use chart::load_chart;
pub use turn::trim_notice;

use crate::Routes;

pub fn routes() -> Routes {
    Routes::new()
        .merge(view::routes())
        .merge(commands::routes())
        .merge(edit::routes())
        .merge(live::routes())
        .merge(chart::routes())
        .merge(evidence::routes())
}
