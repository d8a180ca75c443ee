//! What every request must pass. Localhost is not trusted.

mod headers;
mod heavy;
mod nul;
mod own_site;
mod owner;
mod user;

pub use headers::add_security_headers;
pub use heavy::wait_for_turn;
pub use nul::{refuse_nul_in_address, refuse_nul_in_form};
pub use own_site::require_own_site;
pub use owner::Owner;
pub use user::{WELCOME, bearer_token, needs_token, require_user};
