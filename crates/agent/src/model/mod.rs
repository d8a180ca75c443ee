//! Model providers: which one a user has chosen, and talking to it through rig.

mod cause;
pub(crate) mod choice;
pub(crate) mod client;
mod complaint;
mod connection;
pub(crate) mod failure;
mod limits;
mod local;
pub(crate) mod models;
pub(crate) mod provider;
pub(crate) mod reasoning;
pub(crate) mod thinking;
mod transport;

pub use choice::{Choice, KeySource, Selection, ServerSettings};
pub use local::{Found, LocalModel, LocalServer};
pub use models::Models;
pub use provider::Provider;
pub use store::SecretKey;
