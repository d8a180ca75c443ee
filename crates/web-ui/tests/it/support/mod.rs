//! A [`Site`] to test, and people who use it.
//!
//! ```ignore
//! let site = Site::new().await;
//! let owner = site.member("owner").await;
//! owner.submit("/settings/memory", &[("fact", "I rent")]).await;
//! site.model.then([says("Noted.")]);
//! assert_eq!(owner.say("Hello").await.text(), "Noted.");
//! ```

mod client;
mod events;
mod member;
mod site;

pub use client::{Client, Request};
pub use events::Events;
pub use member::{Member, PASSWORD};
pub use site::Site;
