//! The ways in: a password, a one-time link, an invitation.

pub mod departures;
mod invitation;
mod pages;

use crate::Routes;

pub fn routes() -> Routes {
    pages::routes().merge(invitation::routes())
}
