//! What makes Bursar safe to host: sign-in, privacy, several servers and backups.

mod backups;
mod browser_hostile_text;
mod crashes;
pub mod household;
mod packaging;
mod privacy;
mod servers;
mod sign_in;
mod upgrades;
