//! Routes, pages, the JSON API and sign-in.
//!
//! Start at `router.rs`, which lists each feature's routes and the layers around them.

mod activity;
mod api;
mod app;
mod approvals;
mod assets;
mod cells;
mod chat;
mod dates;
mod error;
mod fields;
mod guard;
mod health;
mod import;
mod insights;
mod mcp;
mod page;
mod pager;
mod reply;
mod router;
mod routes;
mod rows;
mod save;
mod session;
mod settings;
mod sign_in;
mod skills;
mod tasks;
mod transactions;
mod upload;

pub use app::{LocalCommand, Services};
pub use mcp::McpServer;
pub use router::{route_paths, router};
pub use sign_in::departures;

use app::App;
use assets::icon;
use error::{Error, Result};
use routes::Routes;
