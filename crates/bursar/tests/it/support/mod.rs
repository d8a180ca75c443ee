mod browser;
mod client;
mod html;
mod install;

pub use browser::Browser;
pub use client::{Client, Events};
pub use html::unwrapped;
pub use install::{Install, PASSWORD, Server};
