//! Model providers: which one a user has chosen, and talking to it through rig.

pub(crate) mod choice;
pub(crate) mod client;
mod connection;
pub(crate) mod failure;
mod limits;
pub(crate) mod models;
pub(crate) mod provider;
mod secret;
pub(crate) mod thinking;

pub use choice::{Choice, KeySource, Selection, ServerSettings};
pub use models::Models;
pub use provider::Provider;
pub use secret::SecretKey;
