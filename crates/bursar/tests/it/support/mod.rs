mod browser;
mod client;
mod install;

pub use browser::Browser;
pub use client::{Client, Events};
pub use install::{Install, PASSWORD, Server};
