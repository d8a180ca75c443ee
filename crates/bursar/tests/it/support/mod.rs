mod browser;
mod client;
mod events;
pub mod html;
mod install;
pub mod text;
pub mod waiting;

pub use browser::Browser;
pub use client::Client;
pub use events::Events;
pub use install::{Install, PASSWORD, Server};
